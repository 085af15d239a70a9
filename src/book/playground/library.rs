//! What a page can run: the workspace's scaffolds, scorers, exercises and practice project.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::book::sources::Sources;
use crate::book::{Sample, html, tree};
use crate::classroom::exercises::{self, Exercise};
use crate::classroom::marking::HARNESS;
use crate::journal::{Dialect, FORMAT, Run};
use crate::run::simulator_defaults;
use crate::script::scaffold::rules;
use crate::support::typed_file::normalised;
use crate::workspace::Workspace;

/// `Library` in `shared/types.d.ts`, and the exercises.
#[derive(Default)]
pub(in crate::book) struct Library {
    pub(super) scaffolds: BTreeMap<String, ScriptFile>,
    pub(super) scorers: BTreeMap<String, ScriptFile>,
    pub(super) practice: BTreeMap<String, String>,
    /// In the order in which a learner is led through them.
    pub(super) exercises: Vec<Exercise>,
    /// The texts of the task sets that `lab` carries, by name.
    pub(super) bundled_tasks: BTreeMap<&'static str, &'static str>,
}

#[derive(Serialize)]
pub(super) struct ScriptFile {
    file: String,
    pub(super) source: String,
    dialect: Dialect,
    pub(super) simulator: Option<String>,
}

impl Library {
    pub(in crate::book) fn read(
        workspace: &Workspace,
        sources: &Sources,
        samples: &[Sample],
    ) -> Result<Self> {
        let script = |name: String| {
            let found = workspace.scaffold(&name, None)?;
            let file = ScriptFile {
                file: format!("{name}.js"),
                source: normalised(&found.scaffold.source),
                dialect: found.scaffold.dialect,
                simulator: found.simulator.as_deref().map(normalised),
            };
            Ok((name, file))
        };
        let scorers = texts_in("scorers", workspace)?.into_keys();
        let scorers = scorers.filter(|path| !path.contains('/'));
        let scorers = scorers.filter_map(|path| Some(path.strip_suffix(".js")?.to_owned()));
        let all = exercises::all(workspace)?;
        let mut library = Self {
            scaffolds: workspace
                .scaffold_names()
                .into_iter()
                .map(script)
                .collect::<Result<_>>()?,
            scorers: scorers.map(script).collect::<Result<_>>()?,
            practice: texts_in("practice", workspace)?,
            exercises: exercises::in_suggested_order(&all)
                .into_iter()
                .cloned()
                .collect(),
            bundled_tasks: workspace.task_sets().collect(),
        };
        library.keep_used(workspace, sources, samples);
        Ok(library)
    }

    pub(super) fn scripts(&self) -> Value {
        let dialects = [Dialect::Pandi, Dialect::Claude, Dialect::Keyed];
        let (settings, dials) = simulator_defaults();
        json!({
            "scaffolds": self.scaffolds,
            "scorers": self.scorers,
            "files": self.practice,
            "rules": BTreeMap::from(dialects.map(|it| (it.to_string(), rules(it)))),
            "format": FORMAT,
            "settings": settings,
            "dials": dials,
            "harness": normalised(HARNESS),
        })
    }

    /// A run's journal, without the sources that the page has already.
    pub(super) fn recording(&self, run: &Run) -> Value {
        let entries = run.entries.iter().map(|entry| {
            let mut entry = json!(entry);
            for place in ["/script", "/outcome/value"] {
                if let Some(script) = entry.pointer_mut(place).filter(|it| self.holds(it)) {
                    script["source"] = Value::Null;
                }
            }
            entry
        });
        entries.collect()
    }

    fn holds(&self, script: &Value) -> bool {
        let own = script["name"]
            .as_str()
            .and_then(|name| self.scaffolds.get(name));
        own.is_some_and(|own| script["source"] == own.source)
    }

    pub(super) fn exercises(&self, sources: &Sources) -> Value {
        let described = self.exercises.iter().map(|exercise| {
            let about = &exercise.about;
            let chapter = sources.page_named(&about.chapter);
            let chapter = chapter.map(|page| html::href(&format!("{page}.html")));
            json!({
                "name": exercise.name,
                "description": about.description,
                "chapter": chapter,
                "hints": about.hints,
                "starter": normalised(&exercise.starter),
                "solution": normalised(&exercise.solution),
                "checks": normalised(&exercise.checks),
            })
        });
        described.collect()
    }
}

/// The text files of a folder of `scaffolds/`: the workspace's own, and those that `lab` carries.
fn texts_in(folder: &str, workspace: &Workspace) -> Result<BTreeMap<String, String>> {
    let is_wanted = |path: &str| {
        !path
            .split('/')
            .any(|name| [".git", ".lab", "node_modules"].contains(&name))
    };
    let mut files = tree::read(&workspace.root.join("scaffolds").join(folder), is_wanted)?;
    // A practice project is replaced whole.
    if files.is_empty() || folder != "practice" {
        files = workspace
            .bundled_under(folder)
            .into_iter()
            .chain(files)
            .collect();
    }
    let as_text =
        |(path, bytes): (String, Vec<u8>)| Some((path, normalised(str::from_utf8(&bytes).ok()?)));
    Ok(files.into_iter().filter_map(as_text).collect())
}
