//! The places in which a run works: the workspace, and a git worktree for each name that it uses.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::agenda::{Agenda, Kind, Wake};
use super::files::Files;
use super::git::{Git, Worktree};
use super::{Open, pop_open};
use crate::journal::{Call, CallId, Code, Failure, Request, Run};
use crate::process::Keeper;
use crate::repository::repository_of;

pub(super) struct Worktrees {
    workspace: Files,
    files: HashMap<String, Files>,
    /// The run that names the folders and branches. A retry goes on in those of the first run.
    owner: String,
    folder: PathBuf,
    simulated: bool,
    /// Git takes locks that it does not wait for, so one operation runs at a time.
    queue: VecDeque<CallId>,
    running: Option<CallId>,
}

impl Worktrees {
    pub(super) fn new(workspace: PathBuf, run_dir: &Path, run: &Run) -> Self {
        let origin = run.header.origin.as_ref();
        let owners_dir = origin.map_or(run_dir.to_owned(), |origin| run_dir.with_file_name(origin));
        Self {
            workspace: Files::new(workspace, run_dir, run.is_simulated()),
            files: HashMap::new(),
            owner: origin.unwrap_or(&run.header.run).clone(),
            folder: owners_dir.join("worktrees"),
            simulated: run.is_simulated(),
            queue: VecDeque::new(),
            running: None,
        }
    }

    /// The files that a call sees.
    pub(super) fn files(&mut self, call: &Call) -> Result<&mut Files, Failure> {
        let Some(name) = call.worktree.as_deref() else {
            return Ok(&mut self.workspace);
        };
        let worktree = self.named(name);
        if !self.simulated && !worktree.exists() {
            let message = format!(
                "the worktree {} is gone. Start a new run",
                worktree.top.display()
            );
            return Err(Failure::new(Code::WorktreeFailed, message));
        }
        let files = self.files.entry(name.clone());
        Ok(files.or_insert_with(|| self.workspace.for_worktree(worktree.root)))
    }

    pub(super) fn enqueue(&mut self, call: CallId) {
        self.queue.push_back(call);
    }

    pub(super) fn take_startable(&mut self, open: &Open) -> Option<CallId> {
        if self.running.is_some_and(|call| open.contains_key(&call)) {
            return None;
        }
        self.running = pop_open(&mut self.queue, open);
        self.running
    }

    /// `call` is a [`Request::Worktree`] or a [`Request::Commit`].
    pub(super) fn begin(
        &mut self,
        call: &Call,
        keeper: Arc<Keeper>,
        agenda: &mut Agenda,
        run: &Run,
    ) -> Result<(), Failure> {
        let (name, commit) = match &*call.request {
            Request::Commit {
                name,
                message,
                remove_if_unchanged,
            } => (name, Some((message.clone(), *remove_if_unchanged))),
            Request::Worktree { name, .. } => (name, None),
            _ => return Ok(()),
        };
        let worktree = self.named(name);
        if self.simulated {
            let value = match commit {
                Some((_, removed)) => {
                    json!({"branch": worktree.branch, "commit": null, "removed": removed})
                }
                None => worktree.describe(),
            };
            agenda.after(0, call.id, Kind::Command, Wake::Done(Ok(value)));
            return Ok(());
        }
        if self.repository().is_none() {
            let root = self.workspace.root().display();
            let message = format!(
                "a worktree needs a git repository, and {root} is not in one. Run `git init` there"
            );
            return Err(Failure::new(Code::WorktreeFailed, message));
        }
        let (source, name) = (self.files(call)?.root().to_owned(), name.clone());
        let timeout = Duration::from_millis(run.settings.limits.timeout_ms.max(60_000));
        agenda.spawn(call.id, Kind::Command, |cancel| async move {
            let git = Git {
                keeper,
                cancel,
                timeout,
            };
            let done = match commit {
                Some((message, remove)) => {
                    git.commit(&source, &worktree, &message.replace('\0', " "), remove)
                        .await
                }
                None => git.make(&source, &worktree).await,
            };
            let code = if git.cancel.is_cancelled() {
                Code::Cancelled
            } else {
                Code::WorktreeFailed
            };
            Wake::Done(
                done.map_err(|error| Failure::new(code, format!("worktree `{name}`: {error:#}"))),
            )
        });
        Ok(())
    }

    /// A name may hold any text, so the folder and branch take what is safe of it, and a digest.
    fn named(&self, name: &str) -> Worktree {
        let words = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let mut slug: String = words.flat_map(|word| [word, "-"]).collect();
        slug.truncate(40);
        slug += &hex::encode(&Sha256::digest(name)[..4]);
        let top = self.folder.join(slug.to_lowercase());
        let within = self
            .repository()
            .and_then(|repository| self.workspace.root().strip_prefix(repository).ok());
        Worktree {
            root: top
                .components()
                .chain(within.into_iter().flat_map(Path::components))
                .collect(),
            branch: format!("lab/{}/{}", self.owner, slug.to_lowercase()),
            top,
        }
    }

    fn repository(&self) -> Option<&Path> {
        repository_of(self.workspace.root()).filter(|_| !self.simulated)
    }
}
