//! The places in a page where `panels.js` puts a panel, with what each needs to know.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use askama::Template;
use serde_json::{Value, json};

use super::Library;
use crate::bench::{self, Task};
use crate::book::pinned::Pinned;
use crate::book::{Sample, measurement};
use crate::journal::{Evidence, Request};
use crate::run::simulator_defaults;
use crate::support::language::t;
use crate::view::markup;

#[derive(Template, Default)]
#[template(path = "chapter/playground.html")]
struct Panel<'a> {
    kind: &'a str,
    /// JSON.
    offer: String,
    obstacle: Option<&'a str>,
    exercises: Vec<&'a str>,
}

/// `pinned` is the chapter's own pin.
pub(in crate::book) fn chapter(sample: &Sample, pinned: Option<&Pinned>) -> Result<String> {
    let (name, meta) = (&sample.scaffold.name, &sample.scaffold.meta.literal);
    let obstacle = sample
        .run
        .all_calls()
        .find_map(|call| obstacle(&call.request));
    let recorded_model = match pinned {
        Some(Pinned::Run(run, _)) if run.header.script.name == *name => Some(run.model_names()),
        _ => None,
    };
    let offer = json!({
        "scaffold": name,
        "meta": {"input": meta["input"], "example": meta["example"], "needs": meta["needs"]},
        "obstacle": obstacle,
        "recordedModel": recorded_model,
        "dials": simulator_defaults().1,
    });
    let panel = Panel {
        kind: "chapter",
        offer: offer.to_string(),
        obstacle,
        ..Panel::default()
    };
    Ok(panel.render()?)
}

/// Why a page cannot make this call, in words that follow "because".
fn obstacle(request: &Request) -> Option<&'static str> {
    Some(match request {
        Request::Mcp(_) => "it uses an MCP server, which is a separate program",
        Request::Rehearse { .. } => {
            "it tries its drafts with the checker of lab, which is not in the page"
        }
        Request::GitChanges { .. } => "it asks git what has changed",
        Request::Persona { .. } => "it loads a persona from the workspace",
        _ => return None,
    })
}

pub(in crate::book) fn exercises(library: &Library) -> Result<String> {
    let panel = Panel {
        kind: "exercises",
        exercises: Vec::from_iter(library.exercises.iter().map(|it| it.name.as_str())),
        ..Panel::default()
    };
    Ok(panel.render()?)
}

pub(in crate::book) fn export() -> Result<String> {
    let panel = Panel {
        kind: "export",
        ..Panel::default()
    };
    Ok(panel.render()?)
}

/// The bench whose summary is in `file`, for the reader to run again.
pub(in crate::book) fn bench(root: &Path, file: &str, library: &Library) -> Result<String> {
    let summary = measurement::read(root, file)?.summary;
    ensure!(
        summary.evidence == Evidence::Recorded,
        "{file}:1: a page can replay only a bench that ran with --agent recorded"
    );
    let set = Path::new(&summary.task_set).file_stem().unwrap_or_default();
    let place = format!("scaffolds/tasks/{}.jsonl", set.display());
    let tasks = match library.bundled_tasks.get(&*set.to_string_lossy()) {
        _ if root.join(&place).is_file() => bench::read_task_file(&root.join(&place), &place, &[])?,
        Some(text) => bench::read_tasks(text, &place, &[])?,
        None => bail!("{file}: its tasks are missing. Copy them to {place}"),
    };
    let for_page = |task: &Task| {
        ensure!(
            task.input.is_string() && !task.target.is_null() && !task.samples.is_empty(),
            "{place}:{}: a page needs `input` as text, `target` and `samples` in each task",
            task.line
        );
        Ok(json!({"input": task.input, "target": task.target, "samples": task.samples}))
    };
    let tasks = tasks.iter().map(for_page).collect::<Result<Vec<_>>>()?;
    let arms = summary
        .arms
        .iter()
        .map(|arm| json!({"scaffold": arm.scaffold, "set": arm.set}));
    let offer = json!({
        "tasks": tasks,
        "arms": Value::from_iter(arms),
        "scorer": summary.scorer,
        "model": summary.agent,
    });
    let panel = Panel {
        kind: "bench",
        offer: offer.to_string(),
        ..Panel::default()
    };
    Ok(panel.render()?)
}

/// The tags that a page with any panel needs, once.
pub(in crate::book) fn loader(to_root: &str) -> String {
    format!(
        r#"<div class="playground"><link rel="stylesheet" href="{to_root}theme/run-panel.css"><link rel="stylesheet" href="{to_root}playground/panels.css"><script defer src="{to_root}theme/run-form.js"></script><script defer src="{to_root}playground/panels.js"></script></div>"#
    )
}
