//! The commit that a worktree starts from: the user's files as they are now.

use std::path::Path;
use std::{fs, io};

use anyhow::Result;

use super::{Git, short_list};
use crate::journal::Secrets;

/// A larger file is data, and is not searched for keys.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;

/// Git rereads files that changed in the same instant as the index, so the copy keeps its age.
pub(crate) fn copy_index_file(from: &Path, to: &Path) -> io::Result<()> {
    let modified = fs::metadata(from)?.modified()?;
    fs::copy(from, to)?;
    let copy = fs::File::options().write(true).open(to)?;
    copy.set_modified(modified)
}

impl Git {
    /// Commits the checkout at `top`. `index` is a scratch copy, so the user's index is untouched.
    pub(super) async fn snapshot(
        &mut self,
        top: &Path,
        index: &Path,
        secrets: &Secrets,
    ) -> Result<String> {
        self.copy_index(top, index).await?;
        let mut untracked = self.files(top, "--others").await?;
        let modified = self.files(top, "--modified").await?;
        let is_left_out = |path: &&String| path.ends_with('/') || holds_secret(top, path, secrets);
        let uncommitted = untracked.iter().chain(&modified);
        let left_out = Vec::from_iter(uncommitted.filter(is_left_out).cloned());
        untracked.retain(|path| !left_out.contains(path));
        self.add(top, "--all", &left_out, Some(index)).await?;
        let tree = self.run_with(top, &["write-tree"], Some(index)).await?;
        fs::remove_file(index).ok();
        self.notice_omissions(top, &left_out);

        let head = self.find(top, "HEAD").await;
        if self.find(top, "HEAD^{tree}").await.as_ref() == Some(&tree) {
            return Ok(head.unwrap_or_default());
        }
        let including = match untracked.is_empty() {
            true => String::new(),
            false => format!(", with these untracked files: {}", short_list(&untracked)),
        };
        self.notices.push(format!(
            "the run's branch starts with a commit of your uncommitted changes{including}. \
             Pushing the branch would publish them"
        ));
        let message = "Uncommitted changes when the worktree was made";
        let mut commit = vec!["commit-tree", &tree, "-m", message];
        commit.extend(head.iter().flat_map(|head| ["-p", head]));
        self.run(top, &commit).await
    }

    pub(super) async fn copy_index(&self, top: &Path, index: &Path) -> Result<()> {
        let own = top.join(self.run(top, &["rev-parse", "--git-path", "index"]).await?);
        for stale in [index.to_owned(), index.with_extension("index.lock")] {
            fs::remove_file(stale).ok();
        }
        if own.exists() {
            copy_index_file(&own, index)?;
        }
        Ok(())
    }

    fn notice_omissions(&mut self, top: &Path, left_out: &[String]) {
        if !left_out.is_empty() {
            self.notices.push(format!(
                "uncommitted files that hold a secret, and repositories inside yours, are left out \
                 of the worktree: {}",
                short_list(left_out)
            ));
        }
        if top.join(".gitmodules").is_file() {
            self.notices.push(
                "submodules are empty in a worktree. If the work needs them, have it run \
                 `git submodule update --init` first"
                    .into(),
            );
        }
    }

    /// Lists files that git does not ignore. A nested repository is listed with a final `/`.
    pub(super) async fn files(&self, top: &Path, kind: &str) -> Result<Vec<String>> {
        let listed = ["ls-files", "-z", "--exclude-standard", kind];
        let listed = self.run(top, &listed).await?;
        Ok(listed.split_terminator('\0').map(String::from).collect())
    }

    /// `mode` is a flag of `git add`.
    pub(super) async fn add(
        &self,
        top: &Path,
        mode: &str,
        except: &[String],
        index: Option<&Path>,
    ) -> Result<()> {
        let exclude = |path: &String| format!(":(exclude,literal){}", path.trim_end_matches('/'));
        let excluded = Vec::from_iter(except.iter().map(exclude));
        let mut add = vec!["add", mode, "--sparse", "--", "."];
        add.extend(excluded.iter().map(String::as_str));
        self.run_with(top, &add, index).await.map(drop)
    }
}

fn holds_secret(top: &Path, path: &str, secrets: &Secrets) -> bool {
    let path = top.join(path);
    let is_searched = |file: fs::Metadata| file.is_file() && file.len() <= MAX_SEARCHED_BYTES;
    path.symlink_metadata().is_ok_and(is_searched)
        && fs::read_to_string(path).is_ok_and(|text| secrets.mask(&text) != text)
}
