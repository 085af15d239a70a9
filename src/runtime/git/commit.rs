//! Committing a worktree's changes to its own branch, and seeing that nobody's commit is lost.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{Git, Worktree};
use crate::support::text::plural;

impl Git {
    /// Returns the branch's tip.
    pub(crate) async fn commit(&mut self, worktree: &Worktree, message: &str) -> Result<String> {
        let (top, branch) = (&worktree.top, self.branch_of(worktree).await);
        worktree.restore_broken_files()?;
        self.return_to(top, &branch).await?;
        // Git would refuse these, or commit a pointer in place of their files.
        let mut repositories = self.files(top, "--others").await?;
        repositories.retain(|path| path.ends_with('/'));
        self.add(top, "--all", &repositories, None).await?;
        let staged = self.run(top, &["diff", "--cached", "--name-only"]).await?;
        if !staged.is_empty() {
            let message = message.replace('\0', " ");
            let commit = ["commit", "--allow-empty-message", "-m", &message];
            self.run(top, &commit).await?;
        }
        self.run(top, &["rev-parse", "HEAD"]).await
    }

    async fn is_on(&self, top: &Path, branch: &str) -> bool {
        let current = self.run(top, &["symbolic-ref", "HEAD"]).await;
        current.is_ok_and(|current| current.strip_prefix("refs/heads/") == Some(branch))
    }

    /// Returns to `branch` with the agent's work, wherever it left `HEAD`. No other branch moves.
    pub(super) async fn return_to(&mut self, top: &Path, branch: &str) -> Result<()> {
        if self.is_on(top, branch).await {
            return Ok(());
        }
        let reference = format!("refs/heads/{branch}");
        let elsewhere = self.run(top, &["branch", "--show-current"]).await?;
        // From here on, nothing that runs in the worktree can move the other branch.
        self.run(top, &["checkout", "--detach"]).await.ok();
        if self.is_ancestor(top, &reference, "HEAD").await {
            // Unlike `checkout -B`, this refuses a branch that is checked out elsewhere.
            self.run(top, &["branch", "--force", branch, "HEAD"])
                .await?;
        } else if !self.is_ancestor(top, "HEAD", &reference).await {
            bail!(
                "it has left its branch {branch} for commits that do not build on it, so nothing \
                 was committed. The work is in {}. Bring it to that branch, and resume",
                top.display()
            );
        }
        self.run(top, &["checkout", branch]).await?;
        if !elsewhere.is_empty() {
            self.notices.push(format!(
                "the work was done on the branch {elsewhere}, and is committed to {branch}"
            ));
        }
        Ok(())
    }

    /// After a call has moved the branch away from `before`, puts back what it dropped, apart from
    /// the commits in the `own` ranges. A script may undo its own work, and nobody else's.
    pub(crate) async fn restore_dropped(
        &mut self,
        worktree: &Worktree,
        before: &str,
        own: &[[String; 2]],
    ) -> Result<()> {
        let (top, base) = (&worktree.top, worktree.base()?);
        let listing = ["rev-list", "--reverse", before, "--not", "HEAD", &base];
        let listed = self.run(top, &listing).await?;
        let mut dropped = Vec::from_iter(listed.lines());
        for [from, to] in own.iter().rev() {
            if dropped.is_empty() {
                break;
            }
            let made = self.run(top, &["rev-list", to, "--not", from]).await?;
            dropped.retain(|commit| !made.contains(commit));
        }
        if dropped.is_empty() {
            return Ok(());
        }
        let branch = self.branch_of(worktree).await;
        if !self.is_on(top, &branch).await {
            return Ok(());
        }

        let what = format!(
            "{} on {branch} that this run did not make",
            plural(dropped.len(), "commit")
        );
        self.commit(worktree, "Left uncommitted by a rollback")
            .await?;
        let pick = [&["cherry-pick", "--no-commit"], &dropped[..]].concat();
        let picked = self.run(top, &pick).await;
        let restored = match picked {
            Ok(_) => {
                let tree = self.run(top, &["write-tree"]).await?;
                let message = "Keep the commits that a rollback dropped";
                let merge = [
                    "commit-tree",
                    &tree,
                    "-p",
                    "HEAD",
                    "-p",
                    before,
                    "-m",
                    message,
                ];
                self.run(top, &merge).await?
            }
            Err(_) => before.to_owned(),
        };
        self.run(top, &["cherry-pick", "--quit"]).await?;
        self.run(top, &["reset", "--hard", &restored]).await?;
        picked.ok().with_context(|| {
            format!(
                "it dropped {what}, and conflicts with that work, so it was undone. \
                 Put the branch as you want it, and resume"
            )
        })?;
        self.notices
            .push(format!("a rollback dropped {what}. That work was put back"));
        Ok(())
    }
}
