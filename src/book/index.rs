//! `.lab/runs.js`: a line for each run and bench, which chapters load to list the reader's own.
//!
//! The file is only a cache of the journals. It is a script because pages opened from disk can load
//! nothing else.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bench::BenchRow;
use crate::classroom::imports;
use crate::journal::{self, CallCounts, Event, REPORT_FILE, Run, Status};
use crate::support::folders::lock_folder;
use crate::support::language::Language;
use crate::support::whole_file::replace_file;
use crate::view;
use crate::view::run::mostly_failed;
use crate::workspace::{INDEX_FILE, Row, Workspace};

const END: &str = "];\n";

/// Lists a run that is starting. The other lines are kept unread, since its end updates them all.
pub(crate) fn add(workspace: &Workspace, run: &Run, dir: &Path) -> Result<()> {
    let (lab, id) = (workspace.make_lab()?, &run.header.run);
    let lock_file = lock_folder(&lab)?;
    let script = fs::read_to_string(lab.join(INDEX_FILE)).unwrap_or_default();
    let Some(others) = script.strip_suffix(END).filter(|_| !script.contains(id)) else {
        drop(lock_file);
        return update(workspace, Some(run));
    };
    let script = [others, &line(Row::of(id, run, dir))?, END].concat();
    Ok(replace_file(&lab.join(INDEX_FILE), &script)?)
}

/// Rewrites the index, and writes the reports that killed runs could not. `known` is a run already in
/// memory, whose journal need not be read.
pub(crate) fn update(workspace: &Workspace, known: Option<&Run>) -> Result<()> {
    let lab = workspace.make_lab()?;
    let mut unreported = Vec::new();
    let mut update = || {
        // Runs that start or end together must not lose each other's lines.
        let _lock_file = lock_folder(&lab)?;
        let (mut script, imported) = (String::new(), imports::rows(workspace));
        if !imported.is_empty() {
            // On one line, so that `rows` cannot take one for the user's own run of that id.
            let imported = json!(Vec::from_iter(imported.iter().map(listed_import)));
            script += &format!("window.labImported = {imported};\n");
        }
        script += "window.labBenches = [\n";
        for row in BenchRow::all(workspace).flatten() {
            script += &(serde_json::to_string(&row)? + ",\n");
        }
        script += "];\nwindow.labRuns = [\n";
        for mut row in workspace.rows(known).0 {
            if row.status == Status::Interrupted && !has_report(&workspace.run_dir(&row.run)) {
                row.report = Some(format!("runs/{}/{REPORT_FILE}", row.run));
                unreported.push(workspace.run_dir(&row.run));
            }
            script += &line(row)?;
        }
        replace_file(&lab.join(INDEX_FILE), &(script + END))
    };
    update().with_context(|| format!("cannot write {}", lab.join(INDEX_FILE).display()))?;
    // Only now, since finding a report's chapter takes the same lock.
    for dir in unreported {
        let run = journal::read_in(&dir).ok();
        if let Some(report) = run.and_then(|run| unwritten_report(&run, &dir, workspace)) {
            replace_file(&dir.join(REPORT_FILE), &report).ok();
        }
    }
    Ok(())
}

/// The report of a run that is still going or was killed. Any other has written its own.
pub(crate) fn unwritten_report(run: &Run, dir: &Path, workspace: &Workspace) -> Option<String> {
    let (path, last) = (dir.join(REPORT_FILE), &run.entries.last()?.event);
    if matches!(last, Event::RunEnded(_)) && path.is_file() {
        return None;
    }
    let chapter = workspace.chapter_href(&run.header.script.name, &path);
    Language::of_workspace(&workspace.root).scope(|| view::report(run, chapter.as_deref()).ok())
}

/// Whether the run has a report that is newer than its last event.
fn has_report(dir: &Path) -> bool {
    let modified = |name| fs::metadata(dir.join(name)).ok()?.modified().ok();
    modified(REPORT_FILE) > modified(journal::FILE_NAME)
}

/// A row, with a warning if it is a run that completed although most calls failed.
#[derive(Serialize)]
struct Listed<R> {
    #[serde(flatten)]
    row: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

fn line(row: Row) -> serde_json::Result<String> {
    let warning = mostly_failed(row.status, row.calls);
    Ok(serde_json::to_string(&Listed { row, warning })? + ",\n")
}

fn listed_import(row: &Value) -> Listed<&Value> {
    let status = Status::deserialize(&row["status"]).ok();
    let calls = CallCounts::deserialize(&row["calls"]).ok();
    let warning = (status.zip(calls)).and_then(|(status, calls)| mostly_failed(status, calls));
    Listed { row, warning }
}
