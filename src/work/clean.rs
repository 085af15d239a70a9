//! Deciding which runs and branches can go without loss, and removing them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::branches::{Work, repository_for};
use super::{leftovers, record, taken};
use crate::journal::{self, Millis, Run, Status};
use crate::support::timer::real_now;
use crate::workspace::Workspace;

pub(crate) struct Selection {
    /// Ids. With none, every run is looked at.
    pub(crate) runs: BTreeSet<String>,
    pub(crate) older_than: Option<Millis>,
    pub(crate) force: bool,
}

/// What happens to one run.
#[derive(Serialize)]
pub(crate) struct Verdict {
    pub(crate) run: String,
    /// Why its folder stays. `None` if it is removed.
    pub(crate) kept: Option<String>,
    /// The branches that are deleted.
    pub(crate) branches: Vec<String>,
    /// Whether it stays because removing it failed.
    #[serde(skip)]
    pub(crate) has_failed: bool,
}

/// What is needed of a run once its journal has been dropped.
struct Member {
    id: String,
    is_selected: bool,
    /// The run from which a resume would borrow answers.
    borrows_from: Option<String>,
    /// The journal as it was judged.
    stamp: journal::Stamp,
}

/// A run and its retries, oldest first. They share their branches, and so stay or go together.
struct Chain {
    members: Vec<Member>,
    kept: Option<String>,
    /// Each branch that can go, with its tip. Some may go though the journals stay.
    branches: BTreeMap<String, String>,
}

pub(crate) fn clean(workspace: &Workspace, selection: &Selection, dry_run: bool) -> Vec<Verdict> {
    let mut ids = BTreeMap::<String, Vec<String>>::new();
    for id in workspace.run_ids() {
        let header = journal::read_header(&workspace.run_dir(&id).join(journal::FILE_NAME));
        let first = header.map_or(id.clone(), |header| header.first_run().into());
        ids.entry(first).or_default().push(id);
    }
    let judge = |ids: Vec<String>| Chain::judge(ids, workspace, selection);
    let mut chains = Vec::from_iter(ids.into_values().map(judge));
    if !selection.force {
        keep_reused(&mut chains);
    }
    let mut verdicts = Vec::new();
    for mut chain in chains {
        let error = (!dry_run).then(|| chain.remove(workspace).err()).flatten();
        let kept = error.as_ref().map(|it| format!("{it:#}")).or(chain.kept);
        let mut branches = Vec::from_iter(chain.branches.into_keys().filter(|_| error.is_none()));
        for member in chain.members.into_iter().filter(|it| it.is_selected) {
            verdicts.push(Verdict {
                run: member.id,
                kept: kept.clone(),
                branches: std::mem::take(&mut branches),
                has_failed: error.is_some(),
            });
        }
    }
    verdicts
}

/// Keeps each run from which a kept one may yet borrow answers.
fn keep_reused(chains: &mut [Chain]) {
    loop {
        let kept = chains.iter().filter(|chain| chain.kept.is_some());
        let borrowers = kept.flat_map(|chain| &chain.members);
        let loans = borrowers.filter_map(|it| Some((it.borrows_from.clone()?, it.id.clone())));
        let loans = BTreeMap::from_iter(loans);
        let mut is_settled = true;
        for chain in chains.iter_mut().filter(|chain| chain.kept.is_none()) {
            if let Some(borrower) = chain.members.iter().find_map(|it| loans.get(&it.id)) {
                chain.kept = Some(format!("run {borrower} may still borrow its answers"));
                chain.branches.clear();
                is_settled = false;
            }
        }
        if is_settled {
            return;
        }
    }
}

impl Selection {
    fn is_bare(&self) -> bool {
        self.runs.is_empty() && self.older_than.is_none()
    }

    fn names(&self, id: &str) -> bool {
        self.runs.is_empty() || self.runs.contains(id)
    }

    fn is_old(&self, run: &Run) -> bool {
        let age = real_now().saturating_sub(run.last_event_at());
        self.older_than.is_none_or(|least| age >= least)
    }
}

impl Chain {
    fn judge(ids: Vec<String>, workspace: &Workspace, selection: &Selection) -> Self {
        let (mut members, mut runs) = (Vec::new(), Vec::new());
        for id in ids {
            let path = workspace.run_dir(&id).join(journal::FILE_NAME);
            let (stamp, run) = (journal::Stamp::of(&path), journal::read(&path));
            let known = run.as_ref().ok();
            let unfinished = known.filter(|run| run.status != Status::Completed);
            let link = unfinished.and_then(|run| run.header.reuses.as_ref());
            members.push(Member {
                is_selected: selection.names(&id) && known.is_none_or(|it| selection.is_old(it)),
                borrows_from: link.map(|link| link.run.clone()),
                stamp,
                id,
            });
            runs.push(run);
        }
        // The latest retry stands for the whole piece of work.
        if members.last().is_some_and(|last| last.is_selected) {
            members.iter_mut().for_each(|it| it.is_selected = true);
        }
        let mut chain = Self {
            members,
            kept: None,
            branches: BTreeMap::new(),
        };
        let runs = runs.into_iter().collect::<Result<Vec<Run>>>();
        let checked = runs.and_then(|runs| chain.check(&runs, workspace, selection));
        chain.kept = checked.err().map(|reason| format!("{reason:#}"));
        chain
    }

    /// Fails with the reason to keep the runs.
    fn check(&mut self, runs: &[Run], workspace: &Workspace, selection: &Selection) -> Result<()> {
        let is_running = runs.iter().any(|run| run.status == Status::Running);
        ensure!(!is_running, "it is running");
        let (last, member) = (runs.last().zip(self.members.last())).context("it has no journal")?;
        let (id, status) = (&member.id, last.status);
        ensure!(
            member.is_selected,
            "its retry needs it. To remove both: lab clean {id}"
        );
        ensure!(
            selection.force || status.is_final(),
            "it is {status}, and can continue: lab resume {id}"
        );
        let work = Work::of(last, &workspace.run_dir(id), workspace)?;
        for branch in &work.branches {
            if let Some(folder) = &branch.checked_out_in {
                bail!("its branch {} is checked out in {folder}", branch.name);
            }
        }
        // The branches of a practice project's copy are inside the run's folder.
        let is_practice = last.header.practice.is_some();
        let mut branches = Vec::from_iter(work.branches.iter().filter(|_| !is_practice));

        let mut why_keep = None;
        if !selection.force {
            for branch in &branches {
                ensure!(
                    taken::is_taken(&work, branch)?,
                    "the work on {} is not applied or merged. See it with: lab diff {id}",
                    branch.name
                );
            }
            // Whoever has taken a run's work, and then asks for it to go, wants no retry.
            let is_done_with =
                !selection.is_bare() && branches.iter().any(|it| !it.files.is_empty());
            ensure!(
                is_done_with || !could_retry(runs, last),
                "a retry would reuse the answers that it paid for: lab resume {id}"
            );
            if let Some(file) = leftovers::first(&work).filter(|_| !is_practice) {
                let file = file.display();
                why_keep = Some(format!(
                    "it has files that are on no branch, such as {file}"
                ));
                // A failed run may have left its work there, to be brought to the branch.
                branches.retain(|_| status == Status::Completed);
            } else if selection.is_bare() && !last.is_simulated() {
                let why = "it is the record of a real run. Name it, or give --older-than";
                why_keep = Some(why.into());
            }
        }
        // Git deletes no branch that a worktree is on.
        branches.retain(|it| why_keep.is_none() || !it.is_open);
        let tips = branches.iter().map(|it| (it.name.clone(), it.tip.clone()));
        self.branches = tips.collect();
        why_keep.map_or(Ok(()), |why| bail!(why))
    }

    fn remove(&mut self, workspace: &Workspace) -> Result<()> {
        if self.kept.is_some() && self.branches.is_empty() {
            return Ok(());
        }
        let dirs = Vec::from_iter(self.members.iter().map(|it| workspace.run_dir(&it.id)));
        let last_dir = dirs.last().context("it has no journal")?;
        let last = journal::read_in(last_dir)?;
        // Held until the end, so that no resume can start.
        let mut locks = Vec::new();
        for (member, dir) in self.members.iter().zip(&dirs) {
            let path = dir.join(journal::FILE_NAME);
            let file = File::open(&path)?;
            let is_idle = journal::lock(&file)? && journal::Stamp::of(&path) == member.stamp;
            ensure!(is_idle, "it has just been resumed");
            locks.push(file);
        }
        let retry = workspace.latest_retry(last_dir.clone());
        ensure!(retry == *last_dir, "it has just been retried");

        let owner = last.header.first_run();
        let had_worktrees = workspace.run_dir(owner).join("worktrees").is_dir();
        let has_git_data = had_worktrees || !self.branches.is_empty();
        if let Some(repository) = repository_for(&last, workspace).filter(|_| has_git_data) {
            if self.kept.is_some() {
                // So that its report still shows the diff.
                record::changes(&last, last_dir, workspace)?;
            }
            for (name, tip) in &self.branches {
                let now = repository.find(&format!("refs/heads/{name}"));
                ensure!(
                    now.as_ref() == Some(tip),
                    "its branch {name} has just moved"
                );
            }
            let records = repository.worktree_records(owner)?.into_values();
            for record in records.filter(|_| self.kept.is_none()) {
                fs::remove_dir_all(record)?;
            }
            for name in self.branches.keys() {
                repository.bytes(&["branch", "--delete", "--force", name])?;
            }
        }
        for dir in dirs.iter().rev().filter(|_| self.kept.is_none()) {
            // Moved first, so that a failure leaves no half of a run in the list.
            let bin = tempfile::TempDir::with_prefix_in("old-run-", workspace.canonical_lab())?;
            let removed = fs::rename(dir, bin.path().join("run")).and_then(|()| bin.close());
            removed.with_context(|| format!("cannot remove {}", dir.display()))?;
        }
        Ok(())
    }
}

fn could_retry(runs: &[Run], last: &Run) -> bool {
    let has_paid = |run: &Run| run.agent_calls().any(|call| call.succeeded());
    let has_failures = last.status == Status::Failed || last.is_worth_retrying();
    !last.is_simulated() && has_failures && runs.iter().any(has_paid)
}
