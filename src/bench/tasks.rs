//! Task files, as JSON Lines, JSON or a table.

mod choices;
mod fields;
mod json;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use sha2::{Digest, Sha256};

pub(super) use self::choices::letter;
pub(super) use self::fields::field_flag;
use crate::runtime::world::Recording;
use crate::support::text::did_you_mean;
use crate::support::typed_file;

/// A recorded reply. `None` is a call that failed.
pub(crate) type Sample = Option<String>;
/// Text by relative path.
pub(crate) type Files = BTreeMap<String, String>;
/// From `--field`: our name for a field, and the file's. An empty one leaves the field out.
pub(super) type Renames = [(String, String)];
type Row = Vec<(String, Value)>;

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Task {
    pub(crate) id: String,
    /// Text, or a scaffold's input object.
    pub(crate) input: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(crate) target: Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) choices: Vec<String>,
    pub(crate) context: Option<String>,
    /// A sentence that tells every arm how to write its answer.
    pub(crate) answer_format: Option<String>,
    /// What each run's own workspace starts with: these files, laid over `repo` at `commit`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: Files,
    pub(crate) repo: Option<PathBuf>,
    pub(crate) commit: Option<String>,
    /// Files that only the scorer's copy of the workspace gets.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) tests: Files,
    /// The scorer that the task set was made for.
    pub(crate) scorer: Option<String>,
    /// The model or agent that gave the samples.
    pub(crate) recorded_from: Option<String>,
    /// Replies to the task as `single-call` asks it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) samples: Vec<Sample>,
    /// By an arm's label: its own replies, for an arm that asks other things.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) arms: BTreeMap<String, Vec<Sample>>,
    /// By a call's label: the replies to that call, in whichever arm makes it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) replies_by_label: BTreeMap<String, Vec<Sample>>,
    /// Its other fields, by their names in lower case. A bench keeps those that the scorer declares.
    #[serde(flatten)]
    pub(crate) others: BTreeMap<String, Value>,
    /// The task's line in the user's file.
    #[serde(skip)]
    pub(crate) line: usize,
}

impl Task {
    pub(crate) fn samples_for(&self, arm: &str) -> &[Sample] {
        self.arms.get(arm).unwrap_or(&self.samples)
    }

    /// For a run of `arm`, after earlier repeats have used `drawn` samples.
    pub(crate) fn recording(&self, arm: &str, drawn: usize) -> Recording {
        let by_label = self.replies_by_label.clone().into_iter();
        Recording {
            in_order: self.samples_for(arm).iter().skip(drawn).cloned().collect(),
            by_label: by_label.map(|(label, it)| (label, it.into())).collect(),
        }
    }

    pub(crate) fn forget_replies(&mut self) {
        (self.samples, self.arms, self.replies_by_label) = Default::default();
    }

    /// Whether each of its runs gets a folder of its own.
    pub(crate) fn has_workspace(&self) -> bool {
        self.repo.is_some() || !self.files.is_empty() || !self.tests.is_empty()
    }

    /// The accepted answers: the items of a list, or else the one target.
    pub(crate) fn targets(&self) -> &[Value] {
        match &self.target {
            Value::Null => &[],
            Value::Array(items) => items,
            one => std::slice::from_ref(one),
        }
    }

    /// Equal for the same question with the same answer, wherever it stands in a file.
    pub(crate) fn key(&self) -> String {
        let asked = (&self.input, &self.context, &self.choices, &self.files);
        let marked = (&self.commit, &self.target, &self.tests, &self.others);
        let json = serde_json::to_vec(&(asked, marked)).unwrap_or_default();
        hex::encode(&Sha256::digest(json)[..6])
    }
}

/// `name` is the path as the user typed it.
pub(crate) fn read_task_file(path: &Path, name: &str, renames: &Renames) -> Result<Vec<Task>> {
    let text = match name.to_lowercase().ends_with(".gz") {
        true => {
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            typed_file::read_from(MultiGzDecoder::new(file), name)?
        }
        false => typed_file::read(path)?,
    };
    read_tasks(&text, name, renames)
}

/// `name` is the file's name, used for its extension and in errors.
pub(crate) fn read_tasks(text: &str, name: &str, renames: &Renames) -> Result<Vec<Task>> {
    ensure!(
        !text.starts_with("version https://git-lfs"),
        "{name}:1: this is a Git LFS pointer, and not the file itself. Run `git lfs pull` in its \
         repository"
    );
    let lowered = name.to_lowercase();
    let has_ending = |ending: &&str| lowered.trim_end_matches(".gz").ends_with(ending);
    let is_table = [".csv", ".tsv"].iter().any(has_ending);
    let rows = match is_table {
        true => table::rows(text, name, renames)?,
        false => json::rows(text, name, renames)?,
    };
    ensure!(
        !rows.is_empty(),
        r#"{name}:1: there are no tasks. Write one to a line: {{"input": "2 + 2?", "target": "4"}}"#
    );
    check_renames(&rows, renames).with_context(|| format!("{name}:{}", rows[0].0))?;

    let (mut tasks, mut lines) = (Vec::new(), HashMap::new());
    for (line, row) in rows {
        let at_line = |error| anyhow!("{name}:{line}: {error}");
        let mut task = fields::task(row, renames).map_err(at_line)?;
        if is_table {
            table::check_target(&task.target).map_err(at_line)?;
        }
        if task.id.is_empty() {
            task.id = (tasks.len() + 1).to_string();
        }
        if let Some(first) = lines.insert(task.id.clone(), line) {
            let id = &task.id;
            bail!(
                "{name}:{line}: the id `{id}` is on line {first} too. Give each task its own, \
                 or number them with --field id="
            );
        }
        tasks.push(Task { line, ..task });
    }
    Ok(tasks)
}

fn check_renames(rows: &[(usize, Row)], renames: &Renames) -> Result<()> {
    let columns = || rows.iter().flat_map(|(_, row)| row).map(|(key, _)| key);
    for (name, column) in renames.iter().filter(|(_, column)| !column.is_empty()) {
        ensure!(
            columns().any(|key| fields::normalised(key) == fields::normalised(column)),
            "--field {name}: no task has a field `{column}`.{}",
            did_you_mean(column, rows[0].1.iter().map(|(key, _)| key))
        );
    }
    Ok(())
}
