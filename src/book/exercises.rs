//! Trying an author's exercises, so that a reader is not the first to find one broken.

use anyhow::Result;
use tokio::runtime::Builder;

use super::sources::Sources;
use crate::classroom::exercises::{self, Exercise};
use crate::classroom::marking::{self, Verdict};
use crate::support::parallel::map_in_order;
use crate::workspace::Workspace;

/// A warning for each fault in the exercises that the book shows.
pub(super) fn warnings(workspace: &Workspace, sources: &Sources) -> Result<Vec<String>> {
    if !sources.usage.has_exercises {
        return Ok(Vec::new());
    }
    let mut own = exercises::all(workspace)?;
    own.retain(|exercise| exercise.is_own && !is_copy_of_bundled(exercise, workspace));
    let found = map_in_order(&own, |exercise| {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let marked = runtime.block_on(marking_fault(exercise, workspace));
        let marked = marked.unwrap_or_else(|error| Some(format!("{error:#}")));
        Ok([marked, chapter_fault(exercise, sources)])
    })?;
    Ok(found.into_iter().flatten().flatten().collect())
}

/// The tests try those, and there are enough of them to slow a build.
fn is_copy_of_bundled(exercise: &Exercise, workspace: &Workspace) -> bool {
    let texts = [
        ("starter.js", &exercise.starter),
        ("solution.js", &exercise.solution),
        ("checks.js", &exercise.checks),
    ];
    texts.iter().all(|(name, text)| {
        let file = file_of(exercise, name);
        let bundled = workspace.bundled(file.trim_start_matches("scaffolds/"));
        bundled.as_ref() == Some(text)
    })
}

fn file_of(exercise: &Exercise, name: &str) -> String {
    exercise
        .checks_file
        .trim_end_matches("checks.js")
        .to_owned()
        + name
}

async fn marking_fault(exercise: &Exercise, workspace: &Workspace) -> Result<Option<String>> {
    let mark = async |file: &str| {
        let mut exercise = exercise.clone();
        exercise.path = workspace.root.join(file);
        marking::mark(&exercise, workspace).await
    };
    let [starter, solution] = ["starter.js", "solution.js"].map(|name| file_of(exercise, name));
    let verdict = mark(&solution).await?;
    if !verdict.passed {
        let cause = cause(&verdict);
        return Ok(Some(format!("{solution}:1: this solution fails: {cause}")));
    }
    let is_solved = mark(&starter).await?.passed;
    Ok(is_solved.then(|| format!("{starter}:1: this starter passes, so there is nothing to fix")))
}

fn cause(verdict: &Verdict) -> String {
    let missed = verdict.scenarios.iter().find_map(|mark| {
        let (name, miss) = (&mark.name, mark.miss.as_ref()?);
        let (expected, got) = (&miss.expected, &miss.got);
        Some(format!("`{name}` expected {expected}, and got {got}"))
    });
    missed.unwrap_or_else(|| verdict.errors.join("\n"))
}

fn chapter_fault(exercise: &Exercise, sources: &Sources) -> Option<String> {
    let (file, name) = (file_of(exercise, "exercise.toml"), &exercise.about.chapter);
    let is_missing = sources.page_named(name).is_none();
    is_missing.then(|| format!("{file}:1: there is no page `{name}`, so no chapter is linked"))
}
