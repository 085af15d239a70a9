//! A run as SARIF 2.1.0, in the part of it that GitHub's code scanning reads.

use std::path::Path;

use serde_json::{Value, json};

use super::{Finding, Severity, disclaimer, findings, gaps, scaffold_name};
use crate::journal::{Evidence, Run};
use crate::support::text::{clip, show};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub refuses a file with over 25,000 results, and shows the worst 5,000.
const MAX_RESULTS: usize = 5000;
const MAX_CHARS: usize = 4000;
const INCOMPLETE: &str = "lab/incomplete";

/// `workspace` is the workspace's path from the top of its repository.
pub(crate) fn sarif(run: &Run, workspace: &Path) -> Value {
    let (name, found) = (scaffold_name(run), findings(run));
    let label = match (run.header.evidence, run.header.copy_of()) {
        (Evidence::Live, Some(it)) => format!("({}) ", it.trim_start_matches("the ")),
        (evidence, _) => evidence.label_before(""),
    };
    let shown = found.iter().flatten().take(MAX_RESULTS);
    let mut results = Vec::from_iter(shown.map(|it| result(it, &name, &label, workspace)));

    let mut problems = gaps(run);
    if found.as_ref().is_some_and(|all| all.len() > MAX_RESULTS) {
        problems.push(format!("Only the worst {MAX_RESULTS} findings are here."));
    }
    // GitHub takes an empty list for a clean scan, whatever the invocation says.
    let needs_alert = !problems.is_empty() || results.is_empty();
    problems.extend(disclaimer(run));
    problems.extend(run.error().map(|error| error.message.clone()));
    if needs_alert && !problems.is_empty() {
        let text = format!("This is not a clean result. {}", problems.join(" "));
        results.push(json!({
            "ruleId": INCOMPLETE,
            "level": "error",
            "message": message(&text),
            "locations": [location(None, None)],
        }));
    }

    let note = |level, text: &str| json!({"level": level, "message": message(text)});
    let mut notes = Vec::from_iter(problems.iter().map(|text| note("error", text)));
    if found.is_none() {
        notes.push(note("warning", "The result has no list of findings."));
    }
    let why = run.result().get("why");
    notes.extend(why.map(|why| note("note", &format!("{label}{}", show(why)))));

    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "lab",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": [
                    rule(&name, &format!("A finding of {name}"), "A model reported this. Check it before you act on it."),
                    rule(INCOMPLETE, "The run is not a whole, real review", "There may be more to find. `lab view` says how to continue."),
                ],
            }},
            "invocations": [{
                "executionSuccessful": problems.is_empty(),
                "toolExecutionNotifications": notes,
            }],
            "results": results,
            "properties": {
                "run": run.header.run,
                "status": run.status,
                "evidence": run.header.evidence,
                "gate": run.gate(),
            },
        }],
    })
}

fn rule(id: &str, title: &str, help: &str) -> Value {
    json!({
        "id": id,
        "shortDescription": message(title),
        "fullDescription": message(help),
        "help": message(help),
    })
}

fn result(finding: &Finding, rule: &str, label: &str, workspace: &Path) -> Value {
    let path = finding.path_below(workspace);
    let mut text = format!("{label}{}", finding.claim);
    if let Some(place) = finding.place().filter(|_| path.is_none()) {
        text += &format!(" (at {place})");
    }
    if let Some(evidence) = finding.evidence_within(MAX_CHARS / 2) {
        text += &format!("\n{evidence}");
    }
    json!({
        "ruleId": rule,
        "level": match finding.severity {
            Severity::High => "error",
            Severity::Medium | Severity::Unrated => "warning",
            Severity::Low => "note",
        },
        "message": message(&text),
        "locations": [location(path.as_deref(), path.as_ref().and(finding.line))],
    })
}

/// GitHub refuses a result with no location, so the default is the top of the repository.
fn location(path: Option<&[String]>, line: Option<u32>) -> Value {
    let encode = |part: &String| {
        let Ok(encoded) = askama::filters::urlencode_strict(part);
        encoded.to_string()
    };
    let uri = path.map(|parts| Vec::from_iter(parts.iter().map(encode)).join("/"));
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri.as_deref().unwrap_or(".")},
        "region": {"startLine": line.unwrap_or(1)},
    }})
}

/// Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link.
fn message(text: &str) -> Value {
    let mut text = clip(text, MAX_CHARS).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = (text.replace('\\', r"\\").replace('[', r"\[")).replace(']', r"\]");
    }
    if text.trim().is_empty() {
        text = "(no text)".into();
    }
    json!({ "text": text })
}
