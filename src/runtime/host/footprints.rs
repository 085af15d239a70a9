//! Recording what each call of a live run could see and what it changed, and guarding the work of
//! whoever else changes the files.

use std::collections::HashMap;
use std::sync::Arc;

use super::tree::{Start, Tree};
use super::{Host, RunState};
use crate::journal::{Call, CallId, Code, Event, Failure, Footprint, Outcome, Request, Run};
use crate::runtime::git;

#[derive(Default)]
pub(super) struct Footprints {
    /// By worktree. `None` is the workspace.
    trees: HashMap<Option<String>, Tree>,
    /// For attempts that are under way: how they started, and whether they may change files.
    starts: HashMap<CallId, (Start, bool)>,
    /// For a script's own reads and writes, until their events are given out.
    ready: HashMap<CallId, Footprint>,
}

impl Host {
    fn tree(&mut self, place: Option<&str>) -> &mut Tree {
        let entry = self.footprints.trees.entry(place.map(String::from));
        entry.or_insert_with(|| Tree::new(self.worktrees.root(place), self.git.clone()))
    }

    /// The files that a call would see now.
    pub(crate) async fn current_tree(&mut self, call: &Call) -> &Tree {
        let tree = self.tree(call.place());
        tree.refresh().await;
        tree
    }

    /// Tells the host what a call did in an earlier process, or in a run that this one borrows from.
    pub(crate) fn recall_footprint(
        &mut self,
        place: Option<&str>,
        footprint: &Footprint,
        overwrites: bool,
    ) {
        self.tree(place).learn(footprint, overwrites);
    }

    /// Warns on a resume if files have changed, since earlier answers cannot be taken back.
    pub(super) async fn notice_outside_edits(&mut self) {
        let mut has_changed = false;
        for tree in self.footprints.trees.values_mut() {
            tree.scan().await;
            has_changed |= tree.has_outside_edit;
        }
        if has_changed {
            self.notice(
                "files have changed since the run last looked at them. \
                 The answers and checks that it already has are about the files as they were"
                    .into(),
            );
        }
    }

    /// Notes a `readFile`. Only a run that may change files can misuse what it read.
    pub(super) async fn note_read(&mut self, call: &Call, request: &Request, run: &Run) {
        if !self.world.tracks_files() || !run.settings.grants.has_effects() {
            return;
        }
        let footprint = match request {
            Request::ReadFile { .. } => {
                let Some(path) = self.path_of(call, request) else {
                    return;
                };
                let tree = self.tree(call.place());
                tree.scan_once().await;
                let read = Some(tree.touch(&path, tree.digest_of(&path)).await);
                Footprint {
                    read,
                    ..tree.footprint()
                }
            }
            _ => self.current_tree(call).await.footprint(),
        };
        self.footprints.ready.insert(call.id, footprint);
    }

    /// A script's write, unless it would replace somebody else's edit.
    pub(super) async fn write(
        &mut self,
        call: &Call,
        request: &Request,
        state: RunState<'_>,
    ) -> Result<serde_json::Value, Failure> {
        let path = self.path_of(call, request);
        let Some(path) = path.filter(|_| self.world.tracks_files()) else {
            return self.worktrees.files(call)?.write(request, call, state);
        };
        let tree = self.tree(call.place());
        tree.scan_once().await;
        let (saw, before) = (tree.state(), tree.digest_of(&path));
        if request.overwrites()
            && tree.holds_unseen_edit(&path)
            && !self.worktrees.files(call)?.already_holds(request)
        {
            let message = format!(
                "`{path}` has changed since the script last read or wrote it, so it was left alone. \
                 A retry reads it again. If the script never reads it, move it away first"
            );
            return Err(Failure::new(Code::FileFailed, message));
        }
        let written = self.worktrees.files(call)?.write(request, call, state)?;
        let tree = self.tree(call.place());
        let footprint = Footprint {
            changed: vec![tree.touch(&path, before).await],
            saw: Some(saw),
            ..tree.footprint()
        };
        self.footprints.ready.insert(call.id, footprint);
        Ok(written)
    }

    fn path_of(&mut self, call: &Call, request: &Request) -> Option<String> {
        let (Request::ReadFile { path, .. } | Request::WriteFile { path, .. }) = request else {
            return None;
        };
        self.worktrees.files(call).ok()?.relative(path)
    }

    /// The events that are ready, with a footprint on each that ends an attempt.
    pub(super) async fn take_events(&mut self, run: &Run) -> Vec<Event> {
        let mut events = std::mem::take(&mut self.events);
        let tracks_files = self.world.tracks_files();
        for event in events.iter_mut().filter(|_| tracks_files) {
            match event {
                Event::AttemptStarted { call, start } => {
                    let call = &run.calls[call];
                    match *call.request {
                        Request::Agent(_) | Request::Command(_) | Request::Mcp(_)
                            if start.grants.enters_workspace() =>
                        {
                            self.note_start(call, start.grants.has_effects()).await
                        }
                        Request::Commit {
                            remove_if_unchanged: false,
                            ..
                        } => self.note_start(call, true).await,
                        _ => {}
                    }
                }
                _ => self.note_end(event, run).await,
            }
        }
        self.worktrees.notices.append(&mut self.git.notices);
        for notice in std::mem::take(&mut self.worktrees.notices) {
            self.notice(notice);
        }
        events.append(&mut self.events);
        events
    }

    async fn note_start(&mut self, call: &Call, is_writer: bool) {
        let place = call.place();
        let tree = self.tree(place);
        let is_first_writer = is_writer && tree.writers == 0;
        match is_first_writer {
            true => tree.scan().await,
            false => tree.refresh().await,
        }
        let was_edited = is_first_writer && std::mem::take(&mut tree.has_outside_edit);
        tree.writers += usize::from(is_writer);
        // Commit the outside edit alone, so that it is not rolled back as the run's work.
        let worktree = place.map(|name| self.worktrees.named(name));
        if let Some(worktree) = worktree.filter(|worktree| was_edited && worktree.is_open()) {
            let message = "Changes made outside the run";
            self.git.commit(&worktree, message).await.ok();
            self.tree(place).scan().await;
        }
        let start = self.tree(place).start();
        self.footprints.starts.insert(call.id, (start, is_writer));
    }

    async fn note_end(&mut self, event: &mut Event, run: &Run) {
        let Some((id, _)) = event.trace_mut() else {
            return;
        };
        let call = &run.calls[&id];
        let footprint = match self.footprints.starts.remove(&id) {
            None => self.footprints.ready.remove(&id),
            Some((start, false)) => Some(Footprint {
                saw: Some(start.state),
                ..self.tree(call.place()).footprint()
            }),
            Some((start, true)) => {
                self.tree(call.place()).scan().await;
                if let Err(failure) = self.keep_commits(call, &start, run).await
                    && let Event::CallFinished { outcome, .. } = event
                {
                    *outcome = Arc::new(Outcome::Error(failure));
                }
                let tree = self.tree(call.place());
                tree.writers -= 1;
                Some(tree.footprint_since(start))
            }
        };
        if let (Some(footprint), Some((_, trace))) = (footprint, event.trace_mut()) {
            self.recall_footprint(call.place(), &footprint, call.request.overwrites());
            Arc::make_mut(trace.get_or_insert_default()).files = Some(footprint.into());
        }
    }

    /// If the call moved a worktree's branch, restores dropped commits that this run did not make.
    async fn keep_commits(&mut self, call: &Call, start: &Start, run: &Run) -> Result<(), Failure> {
        let (Some(name), Some(before)) = (call.worktree(), &start.state.head) else {
            return Ok(());
        };
        let worktree = self.worktrees.named(name);
        if self.tree(Some(name)).state().head.as_ref() == Some(before) || !worktree.is_open() {
            return Ok(());
        }
        let footprints = run.entries.iter().filter_map(|it| it.event.footprint());
        let here = footprints.filter(|(id, _)| run.calls[id].place() == Some(name));
        let own = Vec::from_iter(here.filter_map(|(_, footprint)| footprint.commits.clone()));
        let restored = self.git.restore_dropped(&worktree, before, &own).await;
        self.tree(Some(name)).scan().await;
        restored.map_err(|error| git::failure(name, &error))
    }
}
