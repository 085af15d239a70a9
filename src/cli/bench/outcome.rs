//! What a bench leaves behind: its files, its `--json` object and its table.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use crate::bench::{self, ArmSummary, Bench, CSV_FILE, Summary};
use crate::cli::flags::Flags;
use crate::cli::output::{self, BAD, BOLD, NOTICE};
use crate::cli::{Context, Exit};
use crate::journal::{Code, Status};
use crate::render;
use crate::text::{command_line, dollars, duration, percent};
use crate::whole_file::replace_file;
use crate::workspace::REPORT_FILE;

pub(super) struct Outcome<'a> {
    bench: &'a Bench,
    summary: Summary,
    context: &'a Context,
}

impl<'a> Outcome<'a> {
    /// These files can be made again, so a failure here is a warning.
    pub(super) fn publish(bench: &'a Bench, context: &'a Context) -> Self {
        let outcome = Self {
            summary: Summary::of(bench),
            bench,
            context,
        };
        let written = outcome.write_files();
        if let Err(error) = written.and_then(|()| context.workspace.update_index(None)) {
            output::warning(&format!("{error:#}"));
        }
        outcome
    }

    fn write_files(&self) -> Result<()> {
        let (bench, summary) = (self.bench, &self.summary);
        let write = |path: PathBuf, contents: String| {
            replace_file(&path, &contents)
                .with_context(|| format!("cannot write {}", path.display()))
        };
        for (name, contents) in render::bench::files(None, bench, summary, &self.context.workspace)?
        {
            write(bench.dir.join(name), contents)?;
        }
        if let Some(path) = self.recording().filter(|path| !path.exists()) {
            write(path, bench::recording(bench)?)?;
        }
        Ok(())
    }

    fn recording(&self) -> Option<PathBuf> {
        let path = self.bench.dir.join(self.bench.design.record.as_ref()?);
        (self.summary.status == Status::Completed).then_some(path)
    }

    pub(super) fn json(&self) -> Value {
        let (mut value, dir) = (json!(self.summary), &self.bench.dir);
        value["dir"] = json!(dir.to_string_lossy());
        value["report"] = json!(dir.join(REPORT_FILE).to_string_lossy());
        value["csv"] = json!(dir.join(CSV_FILE).to_string_lossy());
        value["recording"] = json!(self.recording().map(|path| path.display().to_string()));
        value
    }

    pub(super) fn print(&self, flags: &Flags) -> Exit {
        let (summary, report) = (&self.summary, self.bench.dir.join(REPORT_FILE));
        output::say("");
        match self.context.json {
            true => output::json(&self.json()),
            false => output::data(&self.table()),
        }
        output::say("");
        for note in &summary.notes {
            output::field(NOTICE, "Note", note);
        }
        let spent = summary
            .usage
            .cost_usd
            .map(|usd| format!(", {} in all", dollars(usd)));
        let status = format!("{}{}", summary.status, spent.unwrap_or_default());
        output::field(output::status_style(summary.status), "Status", &status);
        if let Some(error) = &summary.error {
            output::field(BAD, "Cause", &error.message);
        }
        output::field(BOLD, "Report", &report.to_string_lossy());
        output::field(
            BOLD,
            "CSV",
            &self.bench.dir.join(CSV_FILE).to_string_lossy(),
        );
        if let Some(path) = self.recording() {
            output::field(BOLD, "Recorded", &path.to_string_lossy());
        }
        if !matches!(
            summary.status,
            Status::Completed | Status::Failed | Status::Running
        ) {
            output::field(BOLD, "Go on", &self.resume_command(flags));
        }
        if flags.open {
            output::open_in_browser(&report);
        }
        summary.status.into()
    }

    fn table(&self) -> String {
        let summary = &self.summary;
        if summary.tasks == 0 {
            return summary.verdict.clone();
        }
        let head = [
            "ARM",
            "ACCURACY",
            "95% INTERVAL",
            "WON-LOST",
            "P",
            "FAILED",
            "CALLS",
            "TOKENS",
            "COST",
            "TIME",
        ];
        let mut rows = vec![head.map(String::from)];
        rows.extend(summary.arms.iter().map(cells));
        let key = "Calls, tokens, cost and time are means for one run.";
        format!("{}{key}\n\n{}", output::table(&rows), summary.verdict)
    }

    /// Grants are never remembered, so it repeats them.
    fn resume_command(&self, flags: &Flags) -> String {
        let (design, workspace) = (&self.bench.design, &self.context.workspace);
        let target = match std::env::current_dir().is_ok_and(|start| start == workspace.root) {
            true => design.bench.clone(),
            false => self.bench.dir.display().to_string(),
        };
        let mut words = vec!["lab".into(), "resume".into(), target];
        let (limits, grants) = (design.settings.limits, &design.settings.grants);
        let is_spent = (design.error.as_ref()).is_some_and(|e| e.code == Code::BudgetExhausted);
        let raised = [
            (
                "--budget-usd",
                limits.budget_usd.map(|usd| (2.0 * usd).to_string()),
            ),
            (
                "--budget-tokens",
                limits
                    .budget_tokens
                    .map(|n| n.saturating_mul(2).to_string()),
            ),
        ];
        let allow = ("--allow", (!grants.is_empty()).then(|| grants.to_string()));
        for (flag, value) in raised.into_iter().filter(|_| is_spent).chain([allow]) {
            words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
        }
        words.extend(flags.trust_workspace.then(|| "--trust-workspace".into()));
        command_line(&words)
    }
}

fn cells(arm: &ArmSummary) -> [String; 10] {
    let or_dash = |cell: Option<String>| cell.unwrap_or("-".into());
    let (versus, tokens) = (arm.versus_baseline, arm.usage.tokens());
    [
        arm.label.clone(),
        percent(arm.accuracy),
        arm.ci95.map(percent).join(" to "),
        or_dash(versus.map(|versus| format!("{}-{}", versus.wins, versus.losses))),
        or_dash(versus.map(|versus| match versus.p_value {
            ..0.001 => "<0.001".into(),
            p => format!("{p:.3}"),
        })),
        arm.failed_runs.to_string(),
        format!("{:.1}", arm.per_run(arm.calls as f64)),
        or_dash((tokens > 0).then(|| format!("{:.0}", arm.per_run(tokens as f64)))),
        or_dash(arm.usage.cost_usd.map(|usd| dollars(arm.per_run(usd)))),
        or_dash(
            arm.duration_ms
                .map(|ms| duration(arm.per_run(ms as f64) as u64)),
        ),
    ]
}
