//! The exercises: their material in `scaffolds/exercises/`, and the learner's files in `exercises/`.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::support::book_root::has_book;
use crate::support::typed_file;
use crate::support::whole_file::{create_file, is_taken};
use crate::workspace::{EDITOR_CONFIG, Workspace};

#[derive(Clone)]
pub(crate) struct Exercise {
    pub(crate) name: String,
    pub(crate) about: About,
    pub(crate) starter: String,
    pub(crate) solution: String,
    pub(crate) checks: String,
    /// The path of `checks`, as error messages show it.
    pub(crate) checks_file: String,
    /// It is the workspace's, and not one that `lab` carries.
    pub(crate) is_own: bool,
    /// The learner's working file.
    pub(crate) path: PathBuf,
}

/// `exercise.toml`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct About {
    pub(crate) description: String,
    /// A name that `lab read` takes.
    pub(crate) chapter: String,
    /// An exercise with a lower number, which the learner is led from to this one.
    after: Option<String>,
    /// Ordered from the smallest hint to nearly the answer.
    pub(crate) hints: Vec<String>,
}

/// A folder named `NUMBER-NAME`, or just `NAME` to come last.
struct Folder {
    number: u32,
    name: String,
    title: String,
    is_own: bool,
}

impl Folder {
    fn at(path: &Path, is_own: bool) -> Option<Self> {
        let title = path.file_name()?.to_str()?;
        let numbered = title.split_once('-');
        let numbered = numbered.and_then(|(number, name)| Some((number.parse().ok()?, name)));
        let (number, name) = numbered.unwrap_or((u32::MAX, title));
        name.starts_with(char::is_alphanumeric).then(|| Self {
            number,
            name: name.into(),
            title: title.into(),
            is_own,
        })
    }
}

/// The exercises' names, in number order. No file is read.
pub(super) fn names(workspace: &Workspace) -> Vec<String> {
    let folders = folders(workspace).into_iter();
    folders.map(|folder| folder.name).collect()
}

/// Every exercise, in number order.
pub(crate) fn all(workspace: &Workspace) -> Result<Vec<Exercise>> {
    let folders = folders(workspace).into_iter();
    folders.map(|folder| load(workspace, folder)).collect()
}

/// The order in which a learner is led through them. It can differ from number order, so that
/// a new exercise can come early without changing any other's number.
pub(crate) fn in_suggested_order(exercises: &[Exercise]) -> Vec<&Exercise> {
    let mut order: Vec<&Exercise> = Vec::new();
    for exercise in exercises {
        let after = exercise.about.after.as_ref();
        let previous = order.iter().position(|one| Some(&one.name) == after);
        order.insert(previous.map_or(order.len(), |at| at + 1), exercise);
    }
    order
}

/// An exercise in the workspace replaces a bundled one of the same name. A book that has its own
/// has only those.
fn folders(workspace: &Workspace) -> Vec<Folder> {
    let bundled = workspace.bundle.scaffolds.get_dir("exercises").into_iter();
    let bundled = bundled.flat_map(|all| all.dirs());
    let bundled = bundled.filter_map(|folder| Folder::at(folder.path(), false));
    let own = fs::read_dir(workspace.root.join("scaffolds/exercises")).into_iter();
    let own = own.flatten().flatten().map(|entry| entry.path());
    let own = own.filter_map(|path| Folder::at(&path, true).filter(|_| path.is_dir()));
    let own = Vec::from_iter(own);
    let keeps_bundled = own.is_empty() || !has_book(&workspace.root);
    let bundled = bundled.filter(|_| keeps_bundled);
    let named = bundled.chain(own).map(|one| (one.name.clone(), one));
    let mut folders = Vec::from_iter(BTreeMap::from_iter(named).into_values());
    folders.sort_by_key(|folder| folder.number);
    folders
}

fn load(workspace: &Workspace, folder: Folder) -> Result<Exercise> {
    let place = format!("exercises/{}", folder.title);
    let read = |file: &str| match folder.is_own {
        true => typed_file::read(&workspace.root.join(format!("scaffolds/{place}/{file}"))),
        false => (workspace.bundled(&format!("{place}/{file}"))).context("it is not bundled"),
    };
    let read = |file: &str| {
        read(file).with_context(|| {
            format!("scaffolds/{place} needs exercise.toml, starter.js, solution.js and checks.js")
        })
    };
    let text = read("exercise.toml")?;
    let about: About = typed_file::parse_toml(&text, &format!("scaffolds/{place}/exercise.toml"))?;
    ensure!(
        !about.hints.is_empty(),
        "scaffolds/{place}/exercise.toml: `hints` is empty. Give at least one"
    );
    Ok(Exercise {
        about,
        starter: read("starter.js")?,
        solution: read("solution.js")?,
        checks: read("checks.js")?,
        checks_file: format!("scaffolds/{place}/checks.js"),
        path: workspace.root.join(format!("exercises/{}.js", folder.name)),
        is_own: folder.is_own,
        name: folder.name,
    })
}

/// Writes the working files that are missing, and says how many those were.
pub(super) fn write_working_files(workspace: &Workspace, exercises: &[Exercise]) -> Result<usize> {
    // With `.lab/` there, a command typed inside `exercises/` finds the same workspace.
    workspace.make_lab()?;
    let write = |path: &Path, text: &str| create(path, text.as_bytes());
    let folder = workspace.root.join("exercises");
    let declarations = workspace.bundled("lab.d.ts").unwrap_or_default();
    write(&folder.join("lab.d.ts"), &declarations)?;
    if !folder.join("tsconfig.json").exists() {
        write(&folder.join("jsconfig.json"), EDITOR_CONFIG)?;
    }
    let written = exercises.iter().map(|one| write(&one.path, &one.starter));
    written.map(|is_new| Ok(usize::from(is_new?))).sum()
}

impl Exercise {
    /// Restores the starter. Returns the path of a copy of the learner's work, if there was any.
    pub(crate) fn reset(&self) -> Result<Option<PathBuf>> {
        let path = &self.path;
        let work = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        if work == self.starter.as_bytes() {
            return Ok(None);
        }
        let saved = path.with_file_name("saved");
        let mut number = 1;
        let copy = loop {
            let copy = saved.join(format!("{}.{number}.js", self.name));
            if create(&copy, &work)? {
                break copy;
            }
            number += 1;
        };
        fs::write(path, &self.starter).with_context(|| cannot_write(path))?;
        Ok(Some(copy))
    }
}

/// Returns false, and writes nothing, if the file exists.
fn create(path: &Path, contents: &[u8]) -> Result<bool> {
    match create_file(path, contents) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && is_taken(path) => Ok(false),
        written => written.map(|()| true).with_context(|| cannot_write(path)),
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
