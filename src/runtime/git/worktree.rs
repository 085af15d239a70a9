//! A worktree's folder: made or put back when a run needs it, and cleared away when the run ends.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::{Git, is_cache, short_list};
use crate::journal::Secrets;

#[derive(Clone)]
pub(crate) struct Worktree {
    /// The top of the user's checkout.
    pub(crate) repository: PathBuf,
    /// `RUN/worktrees/SLUG`.
    pub(crate) top: PathBuf,
    /// Where the workspace is inside it, which is `top` unless that is a folder of the repository.
    pub(crate) root: PathBuf,
    /// `RUN/SLUG`: what its branch's name ends in.
    pub(crate) name: String,
}

impl Worktree {
    /// Holds the commit that the branch began from.
    fn base_file(&self) -> PathBuf {
        self.top.with_extension("base")
    }

    /// While this file exists, the folder may lack the branch's files.
    fn cleared_file(&self) -> PathBuf {
        self.top.with_extension("cleared")
    }

    fn has_files(&self) -> bool {
        self.base_file().is_file() && self.top.is_dir() && !self.cleared_file().exists()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.has_files() && self.top.join(".git").is_file()
    }

    pub(crate) fn base(&self) -> Result<String> {
        Ok(fs::read_to_string(self.base_file())?)
    }

    /// The end of the path of its `.git` file, which a move of the workspace leaves alone.
    fn link_ending(&self) -> String {
        format!("{}/.git", self.name.replacen('/', "/worktrees/", 1))
    }
}

impl Git {
    /// Git cannot have both a branch `lab` and branches under `lab/`.
    pub(crate) async fn branch_of(&self, worktree: &Worktree) -> String {
        let fallback = format!("lab-{}", worktree.name);
        for taken in ["lab", &fallback] {
            let reference = format!("refs/heads/{taken}");
            if self.find(&worktree.repository, &reference).await.is_some() {
                return fallback.clone();
            }
        }
        format!("lab/{}", worktree.name)
    }

    /// Checks out the worktree's branch. A new one starts from the files now in `source`.
    pub(crate) async fn open(
        &mut self,
        worktree: &Worktree,
        source: &Path,
        secrets: &Secrets,
    ) -> Result<String> {
        let (top, branch) = (&worktree.top, self.branch_of(worktree).await);
        worktree.restore_broken_files()?;
        let had_files = worktree.has_files();
        fs::create_dir_all(top)?;
        if !had_files {
            fs::write(worktree.cleared_file(), "")?;
        }
        self.ensure_branch(worktree, &branch, source, secrets)
            .await?;

        let registered = self.registration(worktree).await?;
        let record = match registered.clone() {
            Some(record) => record,
            None => self.register(worktree, &branch).await?,
        };
        // Written afresh, since the workspace may have been moved or copied. `git worktree repair`
        // would also rewrite the worktrees of the project that a copy was made from.
        fs::write(top.join(".git"), format!("gitdir: {}\n", record.display()))?;
        fs::write(record.join("gitdir"), format!("{}/.git\n", top.display()))?;

        if !had_files {
            fs::remove_file(record.join("index.lock")).ok();
            self.run(top, &["checkout", "--force", &branch]).await?;
            fs::create_dir_all(&worktree.root)?;
            fs::remove_file(worktree.cleared_file())?;
        } else if registered.is_none() {
            self.run(top, &["reset", "--quiet"]).await?;
        }
        self.return_to(top, &branch).await?;
        Ok(branch)
    }

    async fn ensure_branch(
        &mut self,
        worktree: &Worktree,
        branch: &str,
        source: &Path,
        secrets: &Secrets,
    ) -> Result<()> {
        let (repository, reference) = (&worktree.repository, format!("refs/heads/{branch}"));
        match self.find(repository, &reference).await {
            Some(_) if worktree.base_file().is_file() => {}
            Some(tip) => {
                let shared = self.run(repository, &["merge-base", &tip, "HEAD"]).await;
                fs::write(worktree.base_file(), shared.unwrap_or(tip))?;
            }
            None => {
                if !worktree.has_files() {
                    let index = worktree.top.with_extension("index");
                    let base = self.snapshot(source, &index, secrets).await?;
                    fs::write(worktree.base_file(), base)?;
                }
                let base = worktree.base()?;
                self.run(repository, &["branch", branch, &base]).await?;
            }
        }
        Ok(())
    }

    /// The folder in which this repository keeps its record of the worktree.
    async fn registration(&self, worktree: &Worktree) -> Result<Option<PathBuf>> {
        let asked = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
        let common = PathBuf::from(self.run(&worktree.repository, &asked).await?);
        let records = fs::read_dir(common.join("worktrees")).into_iter().flatten();
        Ok(records.flatten().map(|entry| entry.path()).find(|record| {
            let link = fs::read_to_string(record.join("gitdir")).unwrap_or_default();
            link.trim_end().ends_with(&worktree.link_ending())
        }))
    }

    /// Git adds a worktree only in an empty folder, so this uses a temporary one.
    async fn register(&self, worktree: &Worktree, branch: &str) -> Result<PathBuf> {
        let repository = &worktree.repository;
        let asked = ["branch", "--list", "--format=%(worktreepath)", branch];
        let holder = self.run(repository, &asked).await?;
        let spare = worktree.top.with_extension("new");
        if !holder.is_empty() && Path::new(&holder) != spare {
            bail!(
                "its branch {branch} is checked out in {holder}, whose files a new commit would \
                 leave behind. Switch to another branch there, and resume"
            );
        }
        fs::remove_dir_all(&spare).ok();
        let folder = spare.to_string_lossy();
        let add = [
            "worktree",
            "add",
            "--no-checkout",
            "--force",
            "--force",
            &folder,
            branch,
        ];
        self.run(repository, &add).await?;
        let asked = ["rev-parse", "--absolute-git-dir"];
        let record = self.run(&spare, &asked).await?;
        fs::remove_dir_all(&spare)?;
        Ok(record.into())
    }

    /// Removes the files that the branch holds, and frees the branch. Returns whether none remain.
    pub(crate) async fn clear(&mut self, worktree: &Worktree) -> Result<bool> {
        let top = &worktree.top;
        self.commit(worktree, "Left uncommitted when the run ended")
            .await?;
        let record = self.registration(worktree).await?;
        let record = record.context("git has no record of it")?;
        // The record holds the commits of any submodule that was checked out.
        if record.join("modules").exists() {
            self.run(top, &["checkout", "--detach"]).await?;
            self.notices.push(format!(
                "{} is kept whole, because work in its submodules is not on the branch",
                top.display()
            ));
            return Ok(false);
        }
        fs::write(worktree.cleared_file(), "")?;
        let hash_nothing = ["hash-object", "-t", "tree", "--stdin"];
        let empty_tree = self.run(top, &hash_nothing).await?;
        self.run(top, &["read-tree", "--reset", "-u", &empty_tree])
            .await?;
        fs::remove_file(top.join(".git"))?;
        fs::remove_dir_all(record)?;

        let mut kept = Vec::new();
        for entry in WalkDir::new(top).contents_first(true).sort_by_file_name() {
            let entry = entry?;
            let path = entry.path().strip_prefix(top)?;
            let is_in_repository = path.iter().any(|part| part == ".git");
            if is_in_repository || fs::remove_dir(entry.path()).is_err() {
                kept.extend((entry.depth() == 1).then(|| path.display().to_string()));
            }
        }
        let is_empty = kept.is_empty();
        kept.retain(|name| !holds_only_caches(&top.join(name)));
        if !kept.is_empty() {
            self.notices.push(format!(
                "files that git does not track are not on the branch. They are kept in {}: {}",
                top.display(),
                short_list(&kept)
            ));
        }
        Ok(is_empty)
    }

    /// Removes the worktree and its branch, if nothing was done there. Returns whether it did.
    pub(crate) async fn remove_if_unchanged(&mut self, worktree: &Worktree) -> Result<bool> {
        let base = worktree.base()?;
        let is_at_base = self.find(&worktree.top, "HEAD").await.as_ref() == Some(&base);
        if !is_at_base || !self.clear(worktree).await? {
            return Ok(false);
        }
        let reference = format!("refs/heads/{}", self.branch_of(worktree).await);
        let delete = ["update-ref", "-d", &reference, &base];
        self.run(&worktree.repository, &delete).await?;
        fs::remove_file(worktree.base_file())?;
        fs::remove_file(worktree.cleared_file())?;
        Ok(true)
    }
}

fn holds_only_caches(path: &Path) -> bool {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter();
    let mut others = entries.filter_entry(|entry| !is_cache(entry));
    others.all(|entry| entry.is_ok_and(|it| it.file_type().is_dir()))
}
