//! `.lab/imports/`: other people's runs and benches, in a folder for each sender.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::pack::{self, ExerciseProgress, Pack, PackHeader};
use crate::bench::{BenchRow, Summary};
use crate::journal::{self, Millis, REPORT_FILE, Run};
use crate::support::folders::lock_folder;
use crate::support::language::Language;
use crate::support::stored_format::refuse_newer;
use crate::support::whole_file::replace_file;
use crate::view;
use crate::workspace::{IMPORTED_MARKER, Row, Workspace};

const FOLDER: &str = "imports";
const SENDER_FILE: &str = "sender.json";
const SENDER_FORMAT: u32 = 1;
const CLASS_FILE: &str = "class.html";

/// Everything known about one person, computed here from the files that they sent.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sender {
    format: u32,
    /// The header of their newest export.
    #[serde(rename = "cover")]
    pub(crate) header: PackHeader,
    /// Their name, made unique within the class.
    #[serde(skip)]
    pub(crate) label: String,
    pub(crate) exercises: BTreeMap<String, ExerciseProgress>,
    /// Runs and benches are keyed by id.
    pub(crate) runs: BTreeMap<String, SentRun>,
    pub(crate) benches: BTreeMap<String, SentBench>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SentRun {
    exported: Millis,
    pub(crate) model: Option<String>,
    /// The program given by `--agent-command`.
    #[serde(default)]
    pub(crate) command: Option<Vec<String>>,
    /// How many calls had no reported price.
    pub(crate) unpriced_calls: usize,
    pub(crate) row: Row,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SentBench {
    exported: Millis,
    /// Equal for benches that asked the same questions.
    pub(crate) tasks_digest: String,
    /// Relative to `.lab/`.
    pub(crate) report: String,
    pub(crate) summary: Summary,
}

/// An import in progress. Nothing is visible until [`Self::commit`].
struct Import {
    lab: PathBuf,
    header: PackHeader,
    sender: Sender,
    staged: TempDir,
    /// Destinations, relative to `.lab/`. Each is staged in a folder named by its index here.
    folders: Vec<String>,
    is_newer: bool,
}

/// The exclusive right to change `.lab/imports/`.
pub(crate) struct ImportLock(#[expect(dead_code, reason = "held for its lock")] File);

pub(crate) fn class_page(workspace: &Workspace) -> PathBuf {
    workspace.lab().join(CLASS_FILE)
}

pub(crate) fn lock(workspace: &Workspace) -> Result<ImportLock> {
    let folder = workspace.make_lab()?.join(FOLDER);
    let open = fs::create_dir_all(&folder).and_then(|()| lock_folder(&folder));
    let import_lock = open.with_context(|| format!("cannot write {}", folder.display()))?;
    Ok(ImportLock(import_lock))
}

fn begin(workspace: &Workspace, header: &PackHeader, _: &ImportLock) -> Result<Import> {
    let lab = workspace.lab();
    // A damaged record is replaced. A record in a newer format is an error.
    let known = Sender::at(&lab.join(FOLDER).join(header.key()))?.ok();
    let staged = TempDir::with_prefix_in("new-import-", &lab);
    Ok(Import {
        is_newer: (known.as_ref()).is_none_or(|known| known.header.exported < header.exported),
        sender: known.unwrap_or_else(|| Sender::new(header.clone())),
        staged: staged.with_context(|| format!("cannot write {}", lab.display()))?,
        header: header.clone(),
        folders: Vec::new(),
        lab,
    })
}

/// The senders in order of name, and an error for each that could not be read.
pub(crate) fn senders(workspace: &Workspace) -> (Vec<Sender>, Vec<anyhow::Error>) {
    let entries = fs::read_dir(workspace.lab().join(FOLDER))
        .into_iter()
        .flatten();
    let (mut senders, mut unreadable) = (Vec::new(), Vec::new());
    for dir in entries.flatten().map(|entry| entry.path()) {
        match Sender::at(&dir).flatten() {
            Ok(sender) => senders.push(sender),
            Err(error) if dir.is_dir() => unreadable.push(error),
            Err(_) => {}
        }
    }
    let name = |sender: &Sender| sender.header.name.to_lowercase();
    senders.sort_by_cached_key(|sender| {
        // Seat 2 comes before seat 10.
        let (name, key) = (name(sender), sender.header.key());
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem.to_owned(), name.len(), name, key)
    });
    for same_name in senders.chunk_by_mut(|a, b| name(a) == name(b)) {
        let is_shared = same_name.len() > 1;
        for Sender { label, header, .. } in same_name {
            *label = match is_shared {
                true => format!("{} ({})", header.name, &header.key()[..6]),
                false => header.name.clone(),
            };
        }
    }
    (senders, unreadable)
}

/// What the chapters list: each a [`Row`] or a [`BenchRow`], with its `sender`.
pub(crate) fn rows(workspace: &Workspace) -> Vec<Value> {
    let mut rows = Vec::new();
    for sender in senders(workspace).0 {
        let runs = sender.runs.values().map(|run| json!(run.row));
        let benches = (sender.benches.iter())
            .map(|(id, b)| json!(BenchRow::of(id, &b.summary, Some(b.report.clone()))));
        for mut row in runs.chain(benches) {
            row["sender"] = json!(sender.label);
            rows.push(row);
        }
    }
    rows
}

/// Stores an export's new runs and benches, with a report for each. Returns whether any data changed.
pub(crate) fn receive(mut pack: Pack, workspace: &Workspace) -> Result<bool> {
    let chapter_href = |name: &str, page: &Path| workspace.chapter_href(name, page);
    let location = view::Location::Imported(&pack.header.name);
    let language = Language::of_workspace(&workspace.root);
    let import_lock = lock(workspace)?;
    let mut import = begin(workspace, &pack.header, &import_lock)?;
    for (id, run) in &pack.runs {
        if let Some(dir) = import.destination("runs", id) {
            let href = chapter_href(&run.header.script.name, &dir.join(REPORT_FILE));
            import.add_run(
                run,
                language.scope(|| {
                    view::report_with(&Default::default(), location, run, href.as_deref())
                })?,
            )?;
        }
    }
    for (id, bench) in &mut pack.benches {
        if let Some(dir) = import.destination("benches", id) {
            bench.dir = dir;
            let summary = Summary::of(bench);
            let files =
                language.scope(|| view::bench::files(location, bench, &summary, &chapter_href))?;
            let asked = Vec::from_iter(bench.tasks.iter().map(|task| (&task.input, &task.target)));
            import.add_bench(summary, pack::digest(&json!(asked).to_string()), &files)?;
        }
    }
    import.commit(pack.exercises)
}

impl Sender {
    fn new(header: PackHeader) -> Self {
        Self {
            format: SENDER_FORMAT,
            header,
            label: String::new(),
            exercises: BTreeMap::new(),
            runs: BTreeMap::new(),
            benches: BTreeMap::new(),
        }
    }

    /// The outer error is a newer format, and the inner one a record that is missing or damaged.
    fn at(dir: &Path) -> Result<Result<Self>> {
        let path = dir.join(SENDER_FILE);
        let read = || -> Result<Value> { Ok(serde_json::from_slice(&fs::read(&path)?)?) };
        let (record, path) = (read(), path.display());
        if let Ok(record) = &record {
            refuse_newer(&path, &record["format"], SENDER_FORMAT)?;
        }
        let sender = record.and_then(|record| Ok(Self::deserialize(record)?.without_deleted(dir)));
        Ok(sender.with_context(|| {
            format!("cannot read {path}. Import that sender's files again, or delete the folder")
        }))
    }

    /// Drops the runs and benches whose folders have been deleted.
    fn without_deleted(mut self, dir: &Path) -> Self {
        let has = |kind: &str, id: &str| dir.join(kind).join(id).is_dir();
        self.runs.retain(|id, _| has("runs", id));
        self.benches.retain(|id, _| has("benches", id));
        self
    }
}

impl Import {
    /// Where a run's or a bench's files will be, unless a copy as new is there already.
    fn destination(&self, kind: &str, id: &str) -> Option<PathBuf> {
        let run = self.sender.runs.get(id).map(|run| run.exported);
        let held = run.max(self.sender.benches.get(id).map(|bench| bench.exported));
        (held < Some(self.header.exported)).then(|| self.lab.join(self.folder(kind, id)))
    }

    fn folder(&self, kind: &str, id: &str) -> String {
        format!("{FOLDER}/{}/{kind}/{id}", self.header.key())
    }

    fn add_run(&mut self, run: &Run, report: String) -> Result<()> {
        let (id, mut lines) = (&run.header.run, String::new());
        for entry in &run.entries {
            lines += &(serde_json::to_string(entry)? + "\n");
        }
        let files = [(journal::FILE_NAME, lines), (REPORT_FILE, report)];
        let folder = self.stage("runs", id, &files)?;
        let sent = SentRun {
            exported: self.header.exported,
            model: run.settings.agent.model.clone(),
            command: run.settings.agent.command.clone(),
            unpriced_calls: run.unpriced_calls(),
            row: Row {
                report: Some(format!("{folder}/{REPORT_FILE}")),
                journal: format!("{folder}/{}", journal::FILE_NAME),
                ..Row::of(id, run, &self.lab.join(&folder))
            },
        };
        self.sender.runs.insert(id.clone(), sent);
        Ok(())
    }

    /// The design is not among the files, so an imported bench cannot be resumed.
    fn add_bench(
        &mut self,
        summary: Summary,
        tasks_digest: String,
        files: &[(&str, String)],
    ) -> Result<()> {
        let id = summary.bench.clone();
        let sent = SentBench {
            exported: self.header.exported,
            report: format!("{}/{REPORT_FILE}", self.stage("benches", &id, files)?),
            tasks_digest,
            summary,
        };
        self.sender.benches.insert(id, sent);
        Ok(())
    }

    fn stage(&mut self, kind: &str, id: &str, files: &[(&str, String)]) -> Result<String> {
        let dir = self.staged.path().join(self.folders.len().to_string());
        let note =
            "Imported by `lab import`. While this file is here, lab runs nothing in this folder.\n";
        let write = || {
            fs::create_dir(&dir)?;
            fs::write(dir.join(IMPORTED_MARKER), note)?;
            (files.iter()).try_for_each(|(name, text)| fs::write(dir.join(name), text))
        };
        write().with_context(|| format!("cannot write {}", dir.display()))?;
        let folder = self.folder(kind, id);
        self.folders.push(folder.clone());
        Ok(folder)
    }

    /// Says whether anything changed. Every byte is written before the first folder moves.
    fn commit(mut self, exercises: BTreeMap<String, ExerciseProgress>) -> Result<bool> {
        let known = self.sender.exercises.len();
        for (name, progress) in exercises {
            if self.is_newer || !self.sender.exercises.contains_key(&name) {
                self.sender.exercises.insert(name, progress);
            }
        }
        let sender_dir = self.lab.join(FOLDER).join(self.header.key());
        if self.is_newer {
            self.sender.header = self.header;
        } else if self.folders.is_empty() && self.sender.exercises.len() == known {
            return Ok(false);
        }
        let staged = self.staged.path();
        let install = || -> Result<()> {
            let record = serde_json::to_string(&self.sender)?;
            replace_file(&staged.join(SENDER_FILE), &record)?;
            fs::create_dir_all(&sender_dir)?;
            for (position, folder) in self.folders.iter().enumerate() {
                let dir = self.lab.join(folder);
                fs::create_dir_all(dir.parent().unwrap_or(&sender_dir))?;
                if dir.exists() {
                    fs::rename(&dir, staged.join(format!("old-{position}")))?;
                }
                fs::rename(staged.join(position.to_string()), dir)?;
            }
            fs::rename(staged.join(SENDER_FILE), sender_dir.join(SENDER_FILE))?;
            Ok(())
        };
        install().with_context(|| format!("cannot write {}", sender_dir.display()))?;
        Ok(true)
    }
}
