//! Running git for a worktree. Each operation is safe to repeat, as a resume may do.

mod breakage;
mod caches;
mod changes;
mod commit;
mod snapshot;
mod worktree;

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio_util::sync::CancellationToken;

pub(crate) use self::breakage::{BREAKAGE, broken_files, intact_folder};
pub(crate) use self::caches::is_cache;
pub(crate) use self::snapshot::copy_index_file;
pub(crate) use self::worktree::Worktree;
use crate::journal::{Code, Failure, Limits};
use crate::os::process::{self, Exit, Keeper, Launch, ReadState};

const SETTINGS: [&str; 6] = [
    // None of the repository's hooks may run: that would take the `shell` grant.
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "commit.gpgSign=false",
    "maintenance.auto=false",
    // Work must be committed, whatever its line endings.
    "core.safecrlf=false",
    "submodule.recurse=false",
];
const IDENTITY: [(&str, &str); 4] = [
    ("GIT_AUTHOR_NAME", "lab"),
    ("GIT_AUTHOR_EMAIL", "lab@localhost"),
    ("GIT_COMMITTER_NAME", "lab"),
    ("GIT_COMMITTER_EMAIL", "lab@localhost"),
];
/// Set inside a git hook, these would point every command at the user's own index.
const UNSET: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
const MAX_NAMES_SHOWN: usize = 5;

/// Git inside a run: each command has a timeout, can be cancelled, and ends if `lab` does.
#[derive(Clone)]
pub(crate) struct Git {
    keeper: Arc<Keeper>,
    timeout: Duration,
    /// More variables for every command.
    env: Vec<(String, String)>,
    pub(crate) cancel: CancellationToken,
    /// Messages for the user, which the caller collects.
    pub(crate) notices: Vec<String>,
}

impl Git {
    pub(crate) fn new(keeper: Arc<Keeper>, limits: Limits) -> Self {
        Self {
            keeper,
            timeout: Duration::from_millis(limits.timeout_ms.max(60_000)),
            env: Vec::new(),
            cancel: CancellationToken::new(),
            notices: Vec::new(),
        }
    }

    /// The commit that `name` stands for, if any.
    pub(crate) async fn find(&self, folder: &Path, name: &str) -> Option<String> {
        let asked = ["rev-parse", "--verify", "--end-of-options", name];
        self.run(folder, &asked).await.ok()
    }

    /// The files that git neither tracks nor ignores.
    pub(crate) async fn untracked(&self, worktree: &Worktree) -> Result<Vec<String>> {
        self.files(&worktree.top, "--others").await
    }

    async fn is_ancestor(&self, folder: &Path, older: &str, newer: &str) -> bool {
        let asked = ["merge-base", "--is-ancestor", older, newer];
        self.run(folder, &asked).await.is_ok()
    }

    async fn run(&self, folder: &Path, arguments: &[&str]) -> Result<String> {
        self.run_with(folder, arguments, None).await
    }

    async fn run_with(
        &self,
        folder: &Path,
        arguments: &[&str],
        index: Option<&Path>,
    ) -> Result<String> {
        let settings = SETTINGS.into_iter().flat_map(|setting| ["-c", setting]);
        let words = ["git"].into_iter().chain(settings);
        let identity = IDENTITY.map(|(name, value)| (name.into(), value.into()));
        let index = index.map(|index| ("GIT_INDEX_FILE".into(), index.to_string_lossy().into()));
        let launch = Launch {
            argv: words
                .chain(arguments.iter().copied())
                .map(Into::into)
                .collect(),
            cwd: folder.to_owned(),
            env: identity
                .into_iter()
                .chain(self.env.clone())
                .chain(index)
                .collect(),
            unset: UNSET.map(|name| OsStr::new(name).to_owned()).into(),
            timeout: self.timeout,
            ..Launch::default()
        };
        let mut output = Vec::new();
        let running = process::run(launch, &self.keeper, &self.cancel, |bytes| {
            output.extend_from_slice(bytes);
            ReadState::Reading
        });
        let finished = running
            .await
            .context("cannot start `git`. Worktrees and gitChanges need it installed")?;
        match finished.exit {
            Exit::Status(0) => Ok(String::from_utf8_lossy(&output).trim_end().to_owned()),
            Exit::TimedOut => bail!("`git {}` timed out", arguments[0]),
            _ => bail!("`git {}` failed: {}", arguments[0], finished.stderr.trim()),
        }
    }
}

/// `git` with the same settings, for a command that the user is waiting on.
pub(crate) fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
    git.current_dir(folder);
    for name in UNSET {
        git.env_remove(name);
    }
    git
}

/// The failure of a call that works on the worktree `name`.
pub(crate) fn failure(name: &str, error: &anyhow::Error) -> Failure {
    let message = format!("worktree `{name}`: {error:#}");
    Failure::new(Code::WorktreeFailed, message)
}

/// `a, b and 3 more`.
pub(crate) fn short_list(names: &[String]) -> String {
    let shown = names[..names.len().min(MAX_NAMES_SHOWN)].join(", ");
    match names.len().saturating_sub(MAX_NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
