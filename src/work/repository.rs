//! Git's plumbing, for commands that the user waits on. Unlike `runtime::git`, whose settings it
//! shares, it blocks, and its paths and patches stay bytes, since neither need be UTF-8.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::journal::FileChange;
use crate::os::platform::path_from_bytes;
use crate::runtime::git;

const SETTINGS: [&str; 4] = [
    "core.quotePath=true",
    "diff.suppressBlankEmpty=false",
    // A scratch index must be one file, and must not take any file to be unchanged.
    "core.splitIndex=false",
    "core.ignoreStat=false",
];
const DIFF: [&str; 8] = [
    "diff-tree",
    "-r",
    "--find-renames",
    "-l1000",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--ignore-submodules=none",
];

#[derive(Clone)]
pub(super) struct Repository {
    pub(super) top: PathBuf,
    env: Vec<(&'static str, PathBuf)>,
}

/// A file as git stores it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Blob {
    pub(super) mode: String,
    pub(super) id: String,
}

pub(super) type Tree = BTreeMap<PathBuf, Blob>;

/// One file's change. The paths differ only for a rename.
pub(super) struct Edit {
    pub(super) from: PathBuf,
    pub(super) to: PathBuf,
    pub(super) old: Option<Blob>,
    pub(super) new: Option<Blob>,
}

impl Blob {
    fn new(mode: &str, id: &str) -> Option<Self> {
        (mode != "000000").then(|| Self {
            mode: mode.into(),
            id: id.into(),
        })
    }
}

impl Repository {
    pub(super) fn at(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            env: Vec::new(),
        }
    }

    pub(super) fn with(&self, variable: &'static str, path: &Path) -> Self {
        let mut other = self.clone();
        other.env.push((variable, path.to_owned()));
        other
    }

    pub(super) fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut git = git::command(&self.top);
        git.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
        git.args(arguments).envs(self.env.iter().cloned());
        git.env_remove("GIT_DIFF_OPTS").stdin(Stdio::null());
        git
    }

    pub(super) fn bytes(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.fed(arguments, &[])
    }

    pub(super) fn fed(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>> {
        let mut git = self.command(arguments);
        if !input.is_empty() {
            // A file, since a pipe could fill while git waits for us to read.
            let mut file = tempfile::tempfile()?;
            file.write_all(input)?;
            file.rewind()?;
            git.stdin(file);
        }
        let output = git.output().context("cannot start `git`. Install it")?;
        ensure!(
            output.status.success(),
            "`git {}` failed: {}",
            arguments[0].as_ref().display(),
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(output.stdout)
    }

    pub(super) fn text(&self, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
        let bytes = self.bytes(arguments)?;
        Ok(String::from_utf8_lossy(&bytes).trim_end().to_owned())
    }

    pub(super) fn find(&self, name: &str) -> Option<String> {
        let asked = ["rev-parse", "--verify", "--end-of-options", name];
        self.text(&asked).ok()
    }

    pub(super) fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        let asked = ["merge-base", "--is-ancestor", older, newer];
        self.bytes(&asked).is_ok()
    }

    /// Where git keeps `name`, such as `index`.
    pub(super) fn own_path(&self, name: &str) -> Result<PathBuf> {
        let path = self.bytes(&["rev-parse", "--git-path", name])?;
        Ok(self.top.join(path_from_bytes(path.trim_ascii_end())))
    }

    /// Git's records of the worktrees of the run `owner`, by their folders' names. They are found by
    /// the end of their paths, which a move of the project leaves alone.
    pub(super) fn worktree_records(&self, owner: &str) -> Result<BTreeMap<String, PathBuf>> {
        let records = fs::read_dir(self.own_path("worktrees")?).into_iter();
        let named = |record: PathBuf| {
            let link = fs::read_to_string(record.join("gitdir")).ok()?;
            let (folder, slug) = link.trim_end().strip_suffix("/.git")?.rsplit_once('/')?;
            let is_ours = folder.ends_with(&format!("/{owner}/worktrees"));
            is_ours.then(|| (slug.to_owned(), record))
        };
        let records = records.flatten().flatten().map(|entry| entry.path());
        Ok(records.filter_map(named).collect())
    }

    pub(super) fn patch(&self, base: &str, tree: &str) -> Result<Vec<u8>> {
        self.bytes(&[&DIFF[..], &["--binary", "--full-index", base, tree]].concat())
    }

    /// The first `max` bytes of a patch that only names binary files.
    pub(super) fn patch_start(&self, base: &str, tree: &str, max: u64) -> Result<Vec<u8>> {
        let mut git = self.command(&[&DIFF[..], &["--patch", base, tree]].concat());
        let mut child = git.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut start = Vec::new();
        let output = child.stdout.take().context("git has no output")?;
        let read = output.take(max).read_to_end(&mut start);
        child.wait()?;
        Ok(read.map(|_| start)?)
    }

    pub(super) fn stat(&self, base: &str, tree: &str) -> Result<Vec<FileChange>> {
        let listed = self.bytes(&[&DIFF[..], &["--numstat", "-z", base, tree]].concat())?;
        let listed = String::from_utf8_lossy(&listed);
        let mut fields = listed.split_terminator('\0');
        let next = || {
            let (added, rest) = fields.next()?.split_once('\t')?;
            let (removed, path) = rest.split_once('\t')?;
            let (renamed_from, path) = match path {
                "" => (Some(fields.next()?.into()), fields.next()?),
                path => (None, path),
            };
            Some(FileChange {
                path: path.into(),
                renamed_from,
                added: added.parse().ok(),
                removed: removed.parse().ok(),
            })
        };
        Ok(std::iter::from_fn(next).collect())
    }

    /// The fewest lines to add and remove between two blobs, if both still exist and are text.
    pub(super) fn distance(&self, from: &str, to: &str) -> Option<usize> {
        let asked = ["diff", "--numstat", "--minimal", "--no-textconv", from, to];
        let listed = self.text(&asked).ok()?;
        let counts = listed.split_whitespace().take(2);
        counts.map(|count| count.parse::<usize>().ok()).sum()
    }

    pub(super) fn edits(&self, base: &str, tree: &str) -> Result<Vec<Edit>> {
        let listed = self.bytes(&[&DIFF[..], &["-z", base, tree]].concat())?;
        Ok(parse_edits(&listed))
    }

    /// The files of `base` that the user has since renamed, in a commit or in the index.
    pub(super) fn renames_since(&self, base: &str) -> Result<BTreeMap<PathBuf, PathBuf>> {
        let asked = [
            "diff-index",
            "--cached",
            "-z",
            "-M",
            "--diff-filter=R",
            base,
        ];
        let edits = parse_edits(&self.bytes(&asked)?).into_iter();
        Ok(edits.map(|edit| (edit.from, edit.to)).collect())
    }

    pub(super) fn tree(&self, name: &str) -> Result<Tree> {
        Ok(parse_tree(&self.bytes(&["ls-tree", "-r", "-z", name])?, 2))
    }

    pub(super) fn index(&self) -> Result<Tree> {
        Ok(parse_tree(&self.bytes(&["ls-files", "--stage", "-z"])?, 1))
    }
}

pub(super) fn fields(listed: &[u8]) -> impl Iterator<Item = &[u8]> {
    listed.split(|byte| *byte == 0).filter(|it| !it.is_empty())
}

/// Each record is some words, with the mode first and the id at `id_at`, then a tab and the path.
fn parse_tree(listed: &[u8], id_at: usize) -> Tree {
    let entry = |record: &[u8]| {
        let tab = record.iter().position(|byte| *byte == b'\t')?;
        let words = Vec::from_iter(str::from_utf8(&record[..tab]).ok()?.split(' '));
        let blob = Blob::new(words[0], words.get(id_at)?)?;
        Some((path_from_bytes(&record[tab + 1..]), blob))
    };
    fields(listed).filter_map(entry).collect()
}

fn parse_edits(listed: &[u8]) -> Vec<Edit> {
    let mut fields = fields(listed);
    let next = || {
        let words = str::from_utf8(fields.next()?).ok()?.strip_prefix(':')?;
        let [old_mode, new_mode, old, new, status] = Vec::from_iter(words.split(' '))[..] else {
            return None;
        };
        let from = path_from_bytes(fields.next()?);
        let to = match status.starts_with('R') {
            true => path_from_bytes(fields.next()?),
            false => from.clone(),
        };
        Some(Edit {
            from,
            to,
            old: Blob::new(old_mode, old),
            new: Blob::new(new_mode, new),
        })
    };
    std::iter::from_fn(next).collect()
}
