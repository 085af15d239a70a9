//! A bench as Markdown, for a pull request's comment or a CI job's summary.

use super::table::columns;
use crate::bench::Summary;
use crate::journal::Status;
use crate::support::text::{one_line, plural};
use crate::view::literal::{block, code};

pub(crate) fn markdown(summary: &Summary) -> String {
    let outcome = match (&summary.gate, summary.status) {
        (Some(gate), _) if gate.passed => "the gate passed".into(),
        (Some(_), _) => "the gate failed".into(),
        (None, Status::Completed) => "completed".into(),
        (None, status) => format!("{status}, so incomplete"),
    };
    let outcome = summary.evidence.label_after(&outcome);
    let mut blocks = vec![
        format!("## Bench on {}: {outcome}", code(&summary.task_set)),
        block(&textwrap::fill(&summary.verdict, 100)),
    ];
    for check in summary.gate.iter().flat_map(|gate| &gate.checks) {
        let mark = if check.passed { "Passed" } else { "Failed" };
        blocks.push(format!("- **{mark}.** {}", code(&check.why)));
    }
    blocks.extend((summary.tasks > 0).then(|| table(summary)));
    blocks.extend(summary.error.as_ref().map(|error| block(&error.message)));
    blocks.extend(summary.notes.iter().map(|note| block(note)));
    blocks.push(format!(
        "Bench {} of {} on {}, scored by {}. Calls, tokens, cost and time are means for one run.",
        code(&summary.bench),
        plural(summary.tasks, "task"),
        code(&summary.agent),
        code(&summary.scorer),
    ));
    blocks.join("\n\n")
}

fn table(summary: &Summary) -> String {
    let (headings, rows) = columns(summary);
    let mut lines = vec![
        format!("| Arm | {} |", headings.join(" | ")),
        format!("|---|{}", "--:|".repeat(headings.len())),
    ];
    for (arm, cells) in summary.arms.iter().zip(rows) {
        // A bar ends a cell even inside code, and a backslash could undo its escape.
        let label = one_line(&arm.label, 120)
            .replace('\\', "⧵")
            .replace('|', "\\|");
        lines.push(format!("| {} | {} |", code(&label), cells.join(" | ")));
    }
    lines.join("\n")
}
