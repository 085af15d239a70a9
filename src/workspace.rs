//! The folder that `lab` works in, and everything that it keeps under `.lab/` there.

pub(crate) mod agent_check;
mod bundle;
mod config;
mod copy;
mod index;
mod library;
mod new_files;
mod practice;
mod runs;
mod search_path;
mod setup;
mod site;
mod trust;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use serde_json::Value;

pub(crate) use self::bundle::Bundle;
pub(crate) use self::config::{AgentEntry, Config, Configured, split_command};
pub(crate) use self::copy::{Ignored, copy_project};
pub(crate) use self::index::{INDEX_FILE, Row};
pub(crate) use self::library::{ScaffoldFiles, quotes};
pub(crate) use self::new_files::{NewFiles, Survey};
pub(crate) use self::runs::{IMPORTED_MARKER, new_run_id, refuse_imported};
pub(crate) use self::search_path::Listed;
pub(crate) use self::setup::{Repository, Start};
pub(crate) use self::site::{CHAPTERS_FILE, SITE_MARKER, usual_chapter};
use crate::compat::hosts::Hosts;
use crate::os::platform;
use crate::support::repository::project_folders;

const LAB_FOLDER: &str = ".lab";
const CONFIG_FILE: &str = "lab.toml";
/// Without this file an editor would not look in `lab.d.ts`, and would offer a browser's globals.
pub(crate) const EDITOR_CONFIG: &str = include_str!("../templates/new/jsconfig.json");

#[derive(Clone)]
pub(crate) struct Workspace {
    /// A canonical path.
    pub(crate) root: PathBuf,
    /// Where relative paths on the command line start.
    pub(crate) cwd: PathBuf,
    /// The folder that holds `runs/`: `.lab/`, except during a rehearsal or a bench.
    store: PathBuf,
    sees_other_hosts: bool,
    /// The runs of one rehearsal or bench all get the list of scaffolds that the first one did.
    pub(crate) shared_catalog: Option<Arc<OnceLock<Value>>>,
    /// A bench task's files, which a run copies in place of the practice project.
    pub(crate) task_files: Option<PathBuf>,
    pub(crate) bundle: Bundle,
}

impl Workspace {
    /// The nearest folder with `.lab/` or `lab.toml`, no higher than the git root or below home.
    pub(crate) fn find(cwd: &Path, bundle: Bundle) -> Result<Self> {
        let shown = cwd.display();
        let cwd = cwd
            .canonicalize()
            .and_then(|cwd| fs::read_dir(&cwd).map(|_| cwd))
            .with_context(|| {
                format!("cannot work in `{shown}`. Name a folder that exists with --cwd")
            })?;
        let is_root = |it: &&Path| it.join(LAB_FOLDER).is_dir() || it.join(CONFIG_FILE).is_file();
        let root = project_folders(&cwd).into_iter().find(is_root);
        let root = root.unwrap_or(&cwd);
        Ok(Self {
            root: root.to_owned(),
            store: root.join(LAB_FOLDER),
            sees_other_hosts: true,
            shared_catalog: None,
            task_files: None,
            cwd,
            bundle,
        })
    }

    /// The workspace whose root is exactly this folder.
    pub(crate) fn at(&self, root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            cwd: root.to_owned(),
            store: root.join(LAB_FOLDER),
            sees_other_hosts: self.sees_other_hosts,
            shared_catalog: None,
            task_files: None,
            bundle: self.bundle,
        }
    }

    /// This workspace, with its runs somewhere else.
    pub(crate) fn keeping_runs_in(&self, folder: &Path) -> Self {
        Self {
            store: folder.to_owned(),
            shared_catalog: Some(Arc::default()),
            ..self.clone()
        }
    }

    /// This workspace, ignoring other hosts' files, so that the book is the same on every machine.
    pub(crate) fn without_other_hosts(self) -> Self {
        Self {
            sees_other_hosts: false,
            ..self
        }
    }

    pub(crate) fn hosts(&self) -> Hosts<'_> {
        Hosts {
            root: &self.root,
            cwd: &self.cwd,
            is_visible: self.sees_other_hosts,
        }
    }

    /// A path as short as it can be written from the working folder.
    pub(crate) fn shown(&self, path: &Path) -> String {
        let in_home = || Some(Path::new("~").join(path.strip_prefix(std::env::home_dir()?).ok()?));
        let near = path.strip_prefix(&self.cwd).ok().map(Path::to_owned);
        let short = near.or_else(in_home).unwrap_or_else(|| path.to_owned());
        short.to_string_lossy().into_owned()
    }

    /// A path from the command line: from `--cwd`, or else from where `lab` was really started.
    pub(crate) fn typed_path(&self, path: &Path) -> PathBuf {
        let from_cwd = self.cwd.join(path);
        let from_start = std::path::absolute(path).ok().filter(|path| path.exists());
        let path = from_start.filter(|_| !from_cwd.exists());
        path.unwrap_or(from_cwd).components().collect()
    }

    pub(crate) fn lab(&self) -> PathBuf {
        self.store.clone()
    }

    /// Prompts and replies can hold anything, so the folder is private and stays out of git.
    pub(crate) fn make_lab(&self) -> Result<PathBuf> {
        let lab = self.lab();
        let make = || {
            platform::make_private_folder(&lab.join("runs"))?;
            let ignore = lab.join(".gitignore");
            if fs::metadata(&ignore).is_ok_and(|file| file.len() > 0) {
                Ok(())
            } else {
                fs::write(ignore, "*\n")
            }
        };
        make().with_context(|| format!("cannot write {}", lab.display()))?;
        Ok(lab)
    }
}

/// `lab`'s folder under an XDG base directory, if this user has one.
fn user_folder(variable: &str, under_home: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from);
    let base = named.filter(|path| path.is_absolute());
    let base = base.or_else(|| Some(std::env::home_dir()?.join(under_home)))?;
    Some(base.join("lab"))
}
