//! A bench's output: its files, its `--json` object and its table.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::copies::Copies;
use super::table;
use crate::bench::{self, Bench, CSV_FILE, Summary};
use crate::book::index;
use crate::journal::{Evidence, REPORT_FILE, Status};
use crate::support::language::Language;
use crate::support::text::dollars;
use crate::support::whole_file::replace_file;
use crate::ui::cli::flags::Flags;
use crate::ui::cli::output::{self, BAD, BOLD, NOTICE};
use crate::ui::cli::{Context, Exit};
use crate::view;

pub(super) struct BenchOutput<'a> {
    bench: &'a Bench,
    summary: Summary,
    context: &'a Context,
}

impl<'a> BenchOutput<'a> {
    /// These files can be made again, so a failure here is a warning.
    pub(super) fn publish(bench: &'a Bench, context: &'a Context) -> Self {
        let published = Self {
            summary: Summary::of(bench),
            bench,
            context,
        };
        let written = published.write_files();
        let indexed = written.and_then(|()| index::update(&context.workspace, None));
        indexed.unwrap_or_else(output::warn);
        published
    }

    fn write_files(&self) -> Result<()> {
        let (bench, summary) = (self.bench, &self.summary);
        let write = |path: PathBuf, contents: String| {
            replace_file(&path, &contents)
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let chapter_href =
            |name: &str, page: &Path| self.context.workspace.chapter_href(name, page);
        for (name, contents) in Language::of_workspace(&self.context.workspace.root)
            .scope(|| view::bench::files(view::Location::Local, bench, summary, &chapter_href))?
        {
            write(bench.dir.join(name), contents)?;
        }
        if let Some(path) = self.recording().filter(|path| !path.exists()) {
            write(path, bench::recording(bench)?)?;
        }
        Ok(())
    }

    pub(super) fn markdown(&self) -> String {
        view::bench::markdown(&self.summary)
    }

    pub(super) fn junit(&self) -> Result<String> {
        view::bench::junit(self.bench, &self.summary)
    }

    /// Prints the result, and writes its copies.
    pub(super) fn finish(&self, flags: &Flags, copies: &Copies) -> Exit {
        let exit = self.print(flags, copies);
        match self.write_copies(copies).map_err(output::warn) {
            Err(()) if exit == Exit::Done => Exit::Failed,
            _ => exit,
        }
    }

    fn write_copies(&self, copies: &Copies) -> Result<()> {
        let write = |path: &Path, text: String| {
            let written = std::fs::write(self.context.workspace.cwd.join(path), text + "\n");
            written.with_context(|| format!("cannot write {}", path.display()))
        };
        if let Some(path) = &copies.markdown {
            write(path, self.markdown())?;
        }
        if let Some(path) = &copies.junit {
            write(path, self.junit()?)?;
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

    fn print(&self, flags: &Flags, copies: &Copies) -> Exit {
        let (summary, report) = (&self.summary, self.bench.dir.join(REPORT_FILE));
        output::say("");
        output::json_or_text(self.context.json, &self.json(), &table::sheet(summary));
        output::say("");
        for note in &summary.notes {
            output::field(NOTICE, "Note", note);
        }
        for check in summary.gate.iter().flat_map(|gate| &gate.checks) {
            match check.passed {
                true => output::field(BOLD, "Passed", &check.why),
                false => output::field(BAD, "Failed", &check.why),
            }
        }
        let spent = (summary.usage.cost_usd)
            .filter(|_| summary.evidence == Evidence::Live)
            .map(|usd| format!(", {} in all", dollars(usd)));
        let status = format!("{}{}", summary.status, spent.unwrap_or_default());
        output::field(output::status_style(summary.status), "Status", &status);
        if let Some(failure) = &summary.error {
            output::field(BAD, "Cause", &failure.message);
        }
        output::field(BOLD, "Report", &report.to_string_lossy());
        let csv = self.bench.dir.join(CSV_FILE);
        output::field(BOLD, "CSV", &csv.to_string_lossy());
        if let Some(path) = self.recording() {
            output::field(BOLD, "Recorded", &path.to_string_lossy());
        }
        if !matches!(
            summary.status,
            Status::Completed | Status::Failed | Status::Running
        ) {
            output::field(BOLD, "Continue", &self.resume_command(flags, copies));
        } else if summary.status.is_final() && self.bench.outages().next().is_some() {
            output::field(BOLD, "Retry", &self.resume_command(flags, copies));
        }
        if flags.open {
            output::open_in_browser(&report);
        }
        match &summary.gate {
            Some(gate) if !gate.passed => Exit::GateFailed,
            _ => summary.status.into(),
        }
    }

    fn resume_command(&self, flags: &Flags, copies: &Copies) -> String {
        let (design, workspace) = (&self.bench.design, &self.context.workspace);
        let target = match std::env::current_dir().is_ok_and(|start| start == workspace.root) {
            true => design.bench.clone(),
            false => self.bench.dir.display().to_string(),
        };
        let trust = flags.trust_workspace.then(|| "--trust-workspace".into());
        let words = design.resume_flags().into_iter().chain(trust);
        view::run::resume_command(&target, words.chain(copies.flags(workspace)))
    }
}
