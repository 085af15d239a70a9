//! What a run changed, in words: its diffstat, and the commands that take the work.

use crate::journal::{Changes, FileChange, Run};
use crate::support::text::{command_line, one_line, padded, plural};

const MAX_FILES: usize = 20;
const MAX_BRANCHES: usize = 10;

/// `2 files changed, +10 -3`.
pub(crate) fn total(files: &[FileChange]) -> String {
    let added: usize = files.iter().filter_map(|file| file.added).sum();
    let removed: usize = files.iter().filter_map(|file| file.removed).sum();
    format!(
        "{} changed, +{added} -{removed}",
        plural(files.len(), "file")
    )
}

/// A line for each of the first `max` files, and the total.
pub(crate) fn diffstat(files: &[FileChange], max: usize) -> String {
    let name = |file: &FileChange| match &file.renamed_from {
        Some(old) => one_line(&format!("{old} => {}", file.path), 400),
        None => one_line(&file.path, 400),
    };
    let shown = &files[..files.len().min(max)];
    let widths = shown
        .iter()
        .map(|it| textwrap::core::display_width(&name(it)));
    let width = widths.filter(|width| *width <= 60).max().unwrap_or(0);
    let mut text = String::new();
    for file in shown {
        let counts = match file.added.zip(file.removed) {
            Some((added, removed)) => format!("+{added} -{removed}"),
            None => "binary".into(),
        };
        text += &format!("{} | {counts}\n", padded(&name(file), width));
    }
    if files.len() > max {
        text += &format!("and {} more\n", files.len() - max);
    }
    text + &total(files)
}

/// The diffstat of the branch that holds the work, or else a line for each branch.
pub(crate) fn overview(changes: &Changes) -> Option<String> {
    let first = changes.branches.first()?;
    if !changes.is_ambiguous {
        return Some(diffstat(&first.files, MAX_FILES));
    }
    let shown = changes.branches.iter().take(MAX_BRANCHES);
    let mut lines = Vec::from_iter(shown.map(|it| format!("{}: {}", it.branch, total(&it.files))));
    let more = changes.branches.len() - lines.len();
    lines.extend((more > 0).then(|| format!("and {more} more")));
    Some(lines.join("\n"))
}

/// `lab diff` and, unless the work is on a copy of the files, `lab apply`.
pub(crate) fn commands(run: &Run, changes: &Changes, target: &str) -> Vec<String> {
    let Some(first) = changes.branches.first() else {
        return Vec::new();
    };
    let apply = run.header.practice.is_none().then_some("apply");
    let command = |verb| {
        let words = ["lab", verb, target, "--branch", &first.branch];
        command_line(&words[..if changes.is_ambiguous { 5 } else { 3 }])
    };
    ["diff"].into_iter().chain(apply).map(command).collect()
}

/// The class with which the report colours each line of a patch.
pub(super) fn classified(patch: &str) -> Vec<(&'static str, &str)> {
    let mut is_in_hunk = false;
    let classify = |line| {
        let start = str::chars(line).next();
        is_in_hunk = start == Some('@') || (is_in_hunk && start != Some('d'));
        let class = match start {
            Some('d') if str::starts_with(line, "diff ") => "file",
            Some('+') if is_in_hunk => "added",
            Some('-') if is_in_hunk => "removed",
            Some(' ') if is_in_hunk => "same",
            _ => "note",
        };
        (class, line)
    };
    patch.lines().map(classify).collect()
}
