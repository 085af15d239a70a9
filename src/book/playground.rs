//! Running scaffolds inside a page, with no `lab`: the files of `site/playground/`.
//!
//! The prelude, the scaffolds, the simulator's scripts and the exercises' checks are the files that
//! `lab` runs. The host round them is written again in `playground/worker/`, because a site must
//! build with no compiler for the web. A browser test holds the two hosts' journals equal.

mod library;
pub(super) mod panels;
mod selection;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

pub(super) use self::library::Library;
use super::pinned::Pinned;
use super::sources::Sources;
use super::tree::Tree;
use crate::script::vm::prelude_sources;
use crate::support::typed_file::normalised;

const FOLDER: &str = "playground";

/// Files of `playground/`, as one script.
macro_rules! script {
    ($($file:literal),+ $(,)?) => {
        concat!("\"use strict\";\n", $(include_str!(concat!("playground/", $file, ".js"))),+)
    };
}

/// The only script that a page loads before its reader asks for anything.
const PANELS: &str = script!(
    "shared/text",
    "shared/example",
    "page/storage",
    "page/load",
    "page/store",
    "page/dials",
    "page/chapter-panel",
    "page/exercise-panel",
    "page/bench-panel",
    "page/export-panel",
);
const EDITOR: &str = script!("shared/tokens", "page/editor");
const RUNNER: &str = script!(
    "shared/run",
    "page/job",
    "page/session",
    "page/model-form",
    "page/call-text",
    "page/timeline",
    "page/conversation",
    "page/result",
    "page/run-view",
    "page/bench-scores",
    "page/bench-chart",
);
const STORAGE: &str = script!("page/storage", "page/storage-frame");
const WORKER: &str = script!(
    "shared/text",
    "shared/example",
    "shared/tokens",
    "shared/run",
    "worker/realm",
    "worker/errors",
    "worker/module",
    "worker/machine",
    "worker/sandbox",
    "worker/engine",
    "worker/scheduler",
    "worker/host",
    "worker/agent-queue",
    "worker/tool-calls",
    "worker/nearest",
    "worker/schema",
    "worker/placeholder",
    "worker/sha256",
    "worker/dice",
    "worker/simulator",
    "worker/people",
    "worker/workspace",
    "worker/input",
    "worker/library",
    "worker/replay",
    "worker/marking",
    "worker/bench",
    "worker/main",
);
const VIEW_STYLE: &str = concat!(
    include_str!("../../templates/report/page.css"),
    include_str!("../../templates/report/excerpt.css"),
    include_str!("../../templates/report/opening.css"),
    include_str!("../../templates/report/timeline.css"),
    include_str!("../../templates/report/conversations.css"),
    include_str!("../../templates/report/live.css"),
    include_str!("playground/page/view.css"),
);

pub(super) fn files(library: &Library, sources: &Sources) -> Result<Tree> {
    let prelude = constant("PRELUDE", prelude_sources())?;
    let worker = format!("{prelude}(function () {{{}}})()", normalised(WORKER));
    let runner = [
        RUNNER.into(),
        constant("WORKER_SOURCE", worker)?,
        constant("VIEW_STYLE", normalised(VIEW_STYLE))?,
    ];
    let storage = format!(
        "<!doctype html>\n<html lang=\"en\">\n<title>Storage</title>\n<script>\n{STORAGE}</script>\n"
    );
    let mut files = vec![
        ("panels.js".into(), PANELS.into()),
        (
            "panels.css".into(),
            include_str!("playground/page/panels.css").into(),
        ),
        ("editor.js".into(), EDITOR.into()),
        ("runner.js".into(), runner.concat()),
        ("storage.html".into(), storage),
        ("library.js".into(), constant("LIBRARY", library.scripts())?),
        (
            "exercises.js".into(),
            constant("EXERCISES", library.exercises(sources))?,
        ),
    ];
    for (name, pinned) in &sources.pins {
        if let Pinned::Run(run, _) = pinned {
            let (key, entries) = (json!(name), library.recording(run));
            let script = format!("(window.RECORDINGS ??= {{}})[{key}] = {entries};\n");
            files.push((format!("recordings/{name}.js"), script));
        }
    }
    let placed =
        |(file, text): (String, String)| (format!("{FOLDER}/{file}"), normalised(&text).into());
    Ok(files.into_iter().map(placed).collect())
}

/// A page on disk may load a script, and not a file of JSON.
fn constant(name: &str, value: impl Serialize) -> Result<String> {
    Ok(format!(
        "const {name} = {};\n",
        serde_json::to_string(&value)?
    ))
}
