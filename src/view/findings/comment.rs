//! A run as Markdown for a pull request's comment.

use super::{Finding, disclaimer, findings, gaps, scaffold_name};
use crate::journal::Run;
use crate::support::text::{plural, show};
use crate::view::literal::{MAX_CHARS, block, code};
use crate::view::run::status_line;

/// GitHub refuses a comment of over 65,536 characters. The rest is room for what follows the list.
const MAX_BYTES: usize = 55_000;

pub(crate) fn comment(run: &Run) -> String {
    let (found, gaps) = (findings(run), gaps(run));
    let count = found.as_ref().map(Vec::len);
    let outcome = match (count, gaps.is_empty()) {
        (None | Some(0), false) => "incomplete".into(),
        (None, true) => "completed".into(),
        (Some(0), true) => "no findings".into(),
        (Some(count), true) => plural(count, "finding"),
        (Some(count), false) => format!("incomplete, with {}", plural(count, "finding")),
    };
    let outcome = run.header.evidence.label_after(&outcome);
    let mut blocks = vec![format!("## {}: {outcome}", code(&scaffold_name(run)))];
    blocks.extend(disclaimer(run).map(|text| format!("> **Note.** {text}")));
    if !gaps.is_empty() {
        blocks.push(format!("> **Incomplete.** {}", gaps.join(" ")));
    }
    blocks.extend(run.error().map(|error| block(&error.message)));
    if let Some(gate) = run.gate() {
        let verdict = if gate.passed { "passed" } else { "failed" };
        blocks.push(format!("**The gate {verdict}.** {}", code(&gate.reason())));
    }
    blocks.extend(run.result().get("why").map(|why| code(&show(why))));

    let found = found.unwrap_or_default();
    if found.is_empty() && !run.answer().is_null() {
        blocks.push(block(&show(run.answer())));
    }
    let mut bytes: usize = blocks.iter().map(String::len).sum();
    for (index, finding) in found.iter().enumerate() {
        let item = item(finding);
        bytes += item.len() + 2;
        if bytes > MAX_BYTES {
            let left_out = found.len() - index;
            blocks.push(format!("The run's report has {left_out} more."));
            break;
        }
        blocks.push(item);
    }
    let (id, agents) = (code(&run.header.run), code(&run.agents()));
    blocks.push(format!("Run {id} on {agents}, {}.\n", status_line(run)));
    blocks.join("\n\n")
}

fn item(finding: &Finding) -> String {
    let place = finding.place().map(|place| format!(" at {}", code(&place)));
    let (severity, place) = (finding.severity.name(), place.unwrap_or_default());
    let mut item = format!("- **{severity}**{place}\n\n  {}", code(&finding.claim));
    match finding.evidence_within(MAX_CHARS - 3) {
        Some(output) if output.contains('\n') => {
            let indented = block(&output).replace('\n', "\n  ");
            item += &format!("\n\n  Evidence:\n\n  {indented}");
        }
        Some(evidence) => item += &format!("\n\n  Evidence: {}", code(&evidence)),
        None => {}
    }
    item
}
