//! A run's output: its files, its `--json` object and its closing lines.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::Context;
use super::flags::Flags;
use super::output::{self, BAD, BOLD, DIM, GOOD, NOTICE};
use crate::book::index;
use crate::journal::{
    self, CallCounts, Changes, Code, Evidence, Failure, REPORT_FILE, Run, Status,
};
use crate::run::Plan;
use crate::support::language::Language;
use crate::support::text::{clip, did_you_mean, one_line, show};
use crate::support::whole_file::replace_file;
use crate::view;
use crate::view::run::{NextStep, Overview};
use crate::work::record;

pub(super) struct RunOutput<'a> {
    run: &'a Run,
    dir: &'a Path,
    chapter: Option<PathBuf>,
    changes: Changes,
    context: &'a Context,
}

impl<'a> RunOutput<'a> {
    /// Writes the files that are made from the journal. They can be made again, so a failure here
    /// is a warning and leaves the run's status alone.
    pub(super) fn publish(run: &'a Run, dir: &'a Path, context: &'a Context) -> Self {
        let workspace = &context.workspace;
        let chapter = workspace.chapter(&run.header.script.name);
        let changes = record::changes(run, dir, workspace).context("cannot read the run's changes");
        let published = Self {
            changes: changes.map_err(output::warn).unwrap_or_default(),
            chapter: chapter.map_err(output::warn).unwrap_or_default(),
            run,
            dir,
            context,
        };
        let written = published
            .write_files()
            .and_then(|()| index::update(workspace, Some(run)));
        written.unwrap_or_else(output::warn);
        published
    }

    fn write_files(&self) -> Result<()> {
        let (scaffold, workspace) = (&self.run.header.script.name, &self.context.workspace);
        let chapter = workspace.chapter_href(scaffold, &self.report());
        let report = Language::of_workspace(&workspace.root).scope(|| {
            view::report_with(
                &self.changes,
                view::Location::Local,
                self.run,
                chapter.as_deref(),
            )
        })?;
        for (name, contents) in [
            (REPORT_FILE, report),
            ("summary.md", view::summary(self.run, &self.changes)),
            ("result.json", format!("{:#}\n", self.run.result())),
        ] {
            let path = self.dir.join(name);
            replace_file(&path, &contents)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    pub(super) fn report(&self) -> PathBuf {
        self.dir.join(REPORT_FILE)
    }

    pub(super) fn json(&self) -> Value {
        let run = Overview::of(self.run, self.dir);
        let usage = run.usage;
        let branches = self.changes.branches.iter();
        let changes = branches.map(|it| json!({"branch": it.branch, "files": it.files}));
        json!({
            "run": run.run,
            "scaffold": run.scaffold,
            "status": run.status,
            "evidence": run.evidence,
            "result": self.run.result(),
            "error": run.error,
            "gate": self.run.gate(),
            "calls": run.calls,
            "usage": {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens, "cost_usd": usage.cost_usd},
            "dir": run.dir,
            "journal": self.dir.join(journal::FILE_NAME).to_string_lossy(),
            "report": self.report().to_string_lossy(),
            "chapter": self.chapter.as_deref().map(Path::to_string_lossy),
            "changes": Vec::from_iter(changes),
        })
    }

    /// `plan` and its flags are given if this process ran the script.
    pub(super) fn print(&self, plan: Option<(&Plan, &Flags)>) {
        let run = self.run;
        if self.context.json {
            output::json(&self.json());
        } else if run.status == Status::Completed || !run.result().is_null() {
            output::data(&show(run.result()));
        }
        output::say("");
        if run.status == Status::Completed && run.result().get("answer").is_some() {
            let answer = show(run.answer());
            let answer = run.header.evidence.label_before(&clip(&answer, 1200));
            output::field(BOLD, "Answer", &answer);
            if let Some(why) = run.result()["why"].as_str() {
                output::field(BOLD, "Why", &one_line(why, 400));
            }
        }
        let status = view::run::status_line(run);
        match view::run::warning(run) {
            Some(warning) => {
                output::field(NOTICE.bold(), "Status", &status);
                output::field(BAD, "Warning", &warning.to_string());
            }
            None => output::field(output::status_style(run.status), "Status", &status),
        }
        if let Some(failure) = run.error() {
            output::field(BAD, "Cause", &failure.message);
        }
        match (run.gate(), &run.settings.fail_if) {
            (Some(gate), _) => output::field(
                if gate.passed { GOOD } else { BAD },
                "Gate",
                &gate.to_string(),
            ),
            (None, Some(_)) => {
                output::field(NOTICE, "Gate", "not checked: the run has not completed")
            }
            (None, None) => {}
        }
        if run.status == Status::Completed {
            note_unused_routes(run);
        }
        if let Some(branches) = view::run::branches(run) {
            output::field(BOLD, "Branches", &branches);
        }
        output::field(BOLD, "Report", &self.report().to_string_lossy());
        if let Some(chapter) = self.context.workspace.chapter_url(&run.header.script.name) {
            output::field(BOLD, "Chapter", chapter.as_str());
        }
        if run.is_simulated() {
            output::field(NOTICE, "Simulated", &self.simulation_notice());
        }
        if run.header.evidence == Evidence::Recorded {
            let notice = "No model was called: the replies come from a task file.";
            output::field(BOLD, "Recorded", notice);
        }
        self.print_changes();
        match NextStep::of(run) {
            Some(NextStep::Cancel) => {
                output::field(DIM, "Stop it", &format!("lab cancel {}", run.header.run))
            }
            Some(NextStep::Retry) => output::field(BOLD, "Retry", &self.resume_command(plan)),
            Some(NextStep::Resume) => output::field(BOLD, "Continue", &self.resume_command(plan)),
            None => {}
        }
    }

    fn print_changes(&self) {
        let Some(diffstat) = view::changes::overview(&self.changes) else {
            return;
        };
        output::field(BOLD, "Changes", &diffstat);
        if let Some(warning) = &self.changes.warning {
            output::field(NOTICE, "Warning", warning);
        }
        let commands = view::changes::commands(self.run, &self.changes, &self.target());
        for (heading, command) in ["See it", "Take it"].into_iter().zip(commands) {
            output::field(BOLD, heading, &command);
        }
    }

    /// The run's id, or its folder if the id would not find it from here.
    fn target(&self) -> String {
        let (id, workspace) = (&self.run.header.run, &self.context.workspace);
        let is_here = std::env::current_dir().is_ok_and(|start| start == workspace.root);
        match is_here && workspace.run_dir(id) == self.dir {
            true => id.clone(),
            false => self.dir.to_string_lossy().into(),
        }
    }

    fn simulation_notice(&self) -> String {
        let replies = match self.run.header.simulator {
            Some(_) => {
                "No model was called: a script played one, so this run is no evidence about real models."
            }
            None => {
                "No model was called: the simulated replies are placeholders that ignore your input."
            }
        };
        format!(
            "{replies}\nFor a real agent, add --agent claude, or --agent-command 'YOUR PROGRAM'."
        )
    }

    /// The full command that resumes or retries this run.
    fn resume_command(&self, plan: Option<(&Plan, &Flags)>) -> String {
        let (run, workspace) = (self.run, &self.context.workspace);
        // Flags that the journal did not record must be given again.
        let unrecorded = plan.filter(|(plan, _)| !plan.is_recorded_in(run));
        let mut words = unrecorded.map_or(Vec::new(), |(_, flags)| flags.remembered(self.context));
        if let Some(fail_if) = unrecorded.and_then(|(plan, _)| plan.settings.fail_if.clone()) {
            words.extend(["--fail-if".into(), fail_if]);
        }
        let needs_trust = || run.enters_workspace() && !workspace.is_trusted();
        if plan.map_or_else(needs_trust, |(_, flags)| flags.trust_workspace) {
            words.push("--trust-workspace".into());
        }
        words.extend(run.resume_flags());
        let other_choice = match run.calls_in_doubt().next() {
            Some(call) if call.is_doubted => "\n(or --in-doubt keep, if it must not run twice)",
            Some(_) => "\n(or --in-doubt fail, if it must not run twice)",
            None => "",
        };
        view::run::resume_command(&self.target(), words) + other_choice
    }
}

fn note_unused_routes(run: &Run) {
    let agents = run.all_calls().filter_map(|call| call.agent());
    let roles = Vec::from_iter(agents.map(|agent| agent.role()));
    for role in run.settings.agent.routes.keys() {
        if !roles.iter().any(|used| used.to_lowercase() == *role) {
            let nearest = did_you_mean(role, &roles);
            let note =
                format!("no call had the role `{role}`, so its --route did nothing.{nearest}");
            output::field(NOTICE, "Note", &note);
        }
    }
}

/// The `--json` object for a run that never began.
pub(super) fn print_bad_input(message: &str) {
    output::json(&json!({
        "run": null,
        "scaffold": null,
        "status": Status::Failed,
        "evidence": null,
        "result": null,
        "error": Failure::new(Code::BadInput, message),
        "gate": null,
        "calls": CallCounts::default(),
        "usage": {"input_tokens": 0, "output_tokens": 0, "cost_usd": null},
        "dir": null,
        "journal": null,
        "report": null,
        "chapter": null,
        "changes": [],
    }));
}
