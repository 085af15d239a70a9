//! The findings in a run's result, and the reasons why that list may not be whole.

mod comment;
mod sarif;

use std::path::{Component, Path};

use regex::regex;
use serde_json::Value;

pub(crate) use self::comment::comment;
pub(crate) use self::sarif::sarif;
use crate::journal::{Request, Run, Status};
use crate::script::gate::undone;
use crate::support::text::{one_line, plural, show};

/// The first of these that holds a list is read. Older runs have only the later ones.
const LISTS: [&str; 4] = ["findings", "bugs", "survivors", "confirmed"];
const CLAIMS: [&str; 3] = ["claim", "problem", "title"];
const OTHER_FIELDS: [&str; 4] = ["file", "line", "severity", "evidence"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    High,
    Medium,
    Unrated,
    Low,
}

impl Severity {
    fn of(value: &Value) -> Self {
        match show(value).trim().to_lowercase().as_str() {
            "high" | "critical" | "error" => Self::High,
            "medium" | "warning" => Self::Medium,
            "low" | "note" => Self::Low,
            _ => Self::Unrated,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Medium => "medium",
            Self::Unrated => "unrated",
            Self::Low => "low",
        }
    }
}

pub(crate) struct Finding {
    /// From the workspace, if it is inside.
    file: Option<String>,
    line: Option<u32>,
    pub(crate) severity: Severity,
    pub(crate) claim: String,
    evidence: Option<String>,
}

impl Finding {
    fn read(item: &Value, roots: &[&Path]) -> Self {
        let text = |key: &str| {
            let text = item.get(key).filter(|it| !it.is_null()).map(show)?;
            (!text.trim().is_empty()).then(|| text.into_owned())
        };
        let number = |text: &str| regex!("[0-9]+").find(text)?.as_str().parse::<i32>().ok();
        let written = item["file"].as_str().unwrap_or_default();
        let suffix = regex!(r"(:[0-9]+([-:][0-9]+)?)?$").find(written);
        let (file, suffix) = written.split_at(suffix.map_or(written.len(), |it| it.start()));
        let line = text("line").filter(|line| !line.starts_with('-'));
        let line = number(line.as_deref().unwrap_or(suffix));
        let inside = roots
            .iter()
            .find_map(|it| Path::new(file).strip_prefix(it).ok());
        let file = inside.and_then(Path::to_str).unwrap_or(file);
        let claim = CLAIMS.into_iter().find_map(text);
        Self {
            file: (!file.trim().is_empty()).then(|| file.trim_start_matches("./").into()),
            line: line.filter(|line| *line > 0).map(i32::unsigned_abs),
            severity: Severity::of(&item["severity"]),
            claim: claim.unwrap_or_else(|| show(item).into()),
            evidence: text("evidence"),
        }
    }

    /// `src/a.js:12`, or as much of that as is known.
    pub(crate) fn place(&self) -> Option<String> {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => Some(format!("{file}:{line}")),
            (None, Some(line)) => Some(format!("line {line}")),
            (file, None) => file.clone(),
        }
    }

    /// Long evidence loses its middle, since a test's output ends with what went wrong.
    pub(crate) fn evidence_within(&self, max_chars: usize) -> Option<String> {
        let chars = Vec::from_iter(self.evidence.as_ref()?.trim().chars());
        if chars.len() <= max_chars {
            return Some(String::from_iter(chars));
        }
        let start = String::from_iter(&chars[..max_chars / 2]);
        let end = String::from_iter(&chars[chars.len() - max_chars / 2..]);
        let gap = if chars.contains(&'\n') {
            "\n…\n"
        } else {
            " … "
        };
        Some(start + gap + &end)
    }

    /// The file's path from the repository's top. `None` if there is no file, or it is outside.
    fn path_below(&self, workspace: &Path) -> Option<Vec<String>> {
        let mut parts = Vec::new();
        for part in workspace.join(self.file.as_ref()?).components() {
            match part {
                Component::Normal(name) => parts.push(name.to_string_lossy().into()),
                Component::ParentDir => drop(parts.pop()?),
                Component::CurDir => {}
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        (!parts.is_empty()).then_some(parts)
    }
}

fn list(result: &Value) -> Option<(&'static str, &Vec<Value>)> {
    (LISTS.into_iter()).find_map(|key| Some((key, result.get(key)?.as_array()?)))
}

/// Worst first. `None` if the result has no list of findings, which is not the same as an empty one.
pub(crate) fn findings(run: &Run) -> Option<Vec<Finding>> {
    let worktrees = run.all_calls().filter_map(|call| match *call.request {
        Request::Worktree { .. } => call.value()?["path"].as_str(),
        _ => None,
    });
    let roots = Vec::from_iter(worktrees.map(Path::new).chain([&*run.header.cwd]));
    let items = list(run.result())?.1.iter().filter(|item| !item.is_null());
    let mut findings = Vec::from_iter(items.map(|item| Finding::read(item, &roots)));
    findings.sort_by_key(|finding| finding.severity);
    Some(findings)
}

/// The result's key for its findings, if [`findings`] gives all that they hold.
pub(crate) fn key_read_whole(result: &Value) -> Option<&'static str> {
    let (key, items) = list(result)?;
    let is_read = |name: &String| CLAIMS[..2].contains(&&**name) || OTHER_FIELDS.contains(&&**name);
    let mut objects = items.iter().filter_map(Value::as_object);
    let is_whole = objects.all(|fields| fields.keys().all(is_read));
    (is_whole && !items.is_empty()).then_some(key)
}

/// Why there may be more to find than the run reports. Each is a sentence in our own words.
fn gaps(run: &Run) -> Vec<String> {
    let (result, counts) = (run.result(), run.counts());
    let mut gaps = Vec::new();
    match run.status {
        Status::Completed if run.answer().is_null() => gaps.push("The run has no answer.".into()),
        Status::Completed => {}
        Status::Failed => gaps.push("The run failed.".into()),
        Status::Running => gaps.push("The run has not finished.".into()),
        status => gaps.push(format!("The run was {status} before it finished.")),
    }
    if counts.failed > 0 {
        let made = plural(counts.total, "agent call");
        gaps.push(format!("{} of {made} failed.", counts.failed));
    }
    for (count, what) in undone(result) {
        gaps.push(format!("{} {what}.", plural(count, "item")));
    }
    if gaps.is_empty() && result["complete"] == false {
        gaps.push("The result says that it is not complete.".into());
    }
    gaps
}

/// Why the findings say nothing about the reader's own files, if they do not.
fn disclaimer(run: &Run) -> Option<String> {
    let evidence = run.header.evidence.to_string();
    let caveat = super::run::caveat(run).map(|caveat| format!("This run is {evidence}. {caveat}"));
    let original = run.header.copy_of();
    caveat.or(original.map(|it| format!("This run was on a copy of {it}.")))
}

fn scaffold_name(run: &Run) -> String {
    one_line(&run.header.script.name, 80)
}
