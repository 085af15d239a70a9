//! `gitChanges()`: how the files in a folder differ from a merge base.
//!
//! It needs only the `read` grant. So it writes nothing in the repository, and runs none of the
//! programs that git's settings can name.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::Git;
use crate::support::limits::MAX_TEXT_BYTES;
use crate::support::repository::repository_of;

/// With no base, the first of these that exists.
const DEFAULT_BASES: [&str; 7] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "trunk",
    "develop",
];
const SETTINGS: [(&str, &str); 4] = [
    // Git treats a larger file as binary, and does not load it.
    ("core.bigFileThreshold", "4m"),
    ("core.quotePath", "true"),
    ("core.splitIndex", "false"),
    ("diff.suppressBlankEmpty", "false"),
];
/// The same format whatever the user has configured.
const DIFF: [&str; 11] = [
    "diff",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--find-renames",
    "--relative",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--submodule=short",
    "--ignore-submodules=dirty",
    "--inter-hunk-context=0",
];
const UNSHALLOW: &str = "This clone is shallow. Fetch its history with `git fetch --unshallow origin \
    '+refs/heads/*:refs/remotes/origin/*'`, or give actions/checkout `fetch-depth: 0`";

impl Git {
    /// Gives `{base, commit, diff, generated}`, with paths from `folder`.
    pub(crate) async fn changes(
        mut self,
        folder: &Path,
        base: Option<&str>,
        context: u32,
    ) -> Result<Value> {
        ensure!(
            repository_of(folder).is_some(),
            "{} is not in a git repository, so it has no changes to read",
            folder.display()
        );
        self.env.push(("GIT_NO_LAZY_FETCH".into(), "1".into()));
        let is_shallow = ["rev-parse", "--is-shallow-repository"];
        let is_shallow = self.run(folder, &is_shallow).await? == "true";
        let named = match base {
            Some(base) => Some(base),
            None => self.default_base(folder).await,
        };
        let commit = match (named, self.commit_named(folder, "HEAD").await) {
            (Some(base), _) => self.merge_base(folder, base, is_shallow).await?,
            (None, _) if is_shallow => {
                bail!("there is no main branch to compare with. {UNSHALLOW}")
            }
            (None, Some(head)) => head,
            (None, None) => {
                let empty_tree = ["hash-object", "-t", "tree", "/dev/null"];
                self.run(folder, &empty_tree).await?
            }
        };

        self.configure(folder, &commit).await?;
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        self.include_untracked(folder, scratch.path()).await?;
        let (patch, unified) = (scratch.path().join("diff"), format!("--unified={context}"));
        let output = format!("--output={}", patch.display());
        let whole = [&DIFF[..], &[&unified, &output, &commit, "--"]].concat();
        self.run(folder, &whole).await?;
        let size = fs::metadata(&patch)?.len();
        ensure!(
            size <= MAX_TEXT_BYTES as u64,
            "the diff is over {} MiB. Choose a nearer base, or have git ignore what is not source",
            MAX_TEXT_BYTES >> 20
        );
        // Otherwise a branch whose work is all committed would seem to have changed nothing.
        ensure!(
            named.is_some() || size > 0,
            "nothing is uncommitted, and there is no main branch to compare with. Name a base"
        );

        let only_generated = ["--name-only", "-z", &commit, "--"];
        let marks = [
            ":(attr:linguist-generated)",
            ":(attr:linguist-generated=true)",
        ];
        let generated = [&DIFF[..], &only_generated, &marks].concat();
        let generated = self.run(folder, &generated).await?;
        Ok(json!({
            "base": named.unwrap_or("HEAD"),
            "commit": commit,
            "diff": String::from_utf8_lossy(&fs::read(patch)?),
            "generated": Vec::from_iter(generated.split_terminator('\0')),
        }))
    }

    async fn default_base(&self, folder: &Path) -> Option<&'static str> {
        for name in DEFAULT_BASES {
            if self.commit_named(folder, name).await.is_some() {
                return Some(name);
            }
        }
        None
    }

    /// Only the id that this gives is passed on, so a name can never be read as an option.
    async fn commit_named(&self, folder: &Path, name: &str) -> Option<String> {
        let id = self.find(folder, &format!("{name}^{{commit}}")).await?;
        id.chars().all(|c| c.is_ascii_hexdigit()).then_some(id)
    }

    async fn merge_base(&self, folder: &Path, base: &str, is_shallow: bool) -> Result<String> {
        let advice = |otherwise| if is_shallow { UNSHALLOW } else { otherwise };
        let Some(commit) = self.commit_named(folder, base).await else {
            let remote = format!("origin/{base}");
            if self.commit_named(folder, &remote).await.is_some() {
                bail!("the base `{base}` names no commit here. Did you mean `{remote}`?");
            }
            let advice = advice("Name one branch, tag or commit, and fetch it if need be");
            bail!("the base `{base}` names no commit here. {advice}");
        };
        let found = self.run(folder, &["merge-base", &commit, "HEAD"]).await;
        found.ok().with_context(|| {
            let advice = advice("Name another base");
            format!("`{base}` and HEAD have no commit in common. {advice}")
        })
    }

    /// Turns off every filter, and takes attributes from `commit`, so that a change cannot hide
    /// itself by editing `.gitattributes`.
    async fn configure(&mut self, folder: &Path, commit: &str) -> Result<()> {
        let names = ["config", "--list", "--name-only", "-z"];
        let names = self.run(folder, &names).await?;
        let filters = names.split('\0').filter(|name| name.starts_with("filter."));
        let mut settings = Vec::from_iter(filters.map(|name| (name, "")));
        settings.extend(SETTINGS);
        // These come after any that the user set in the same way, such as `safe.directory`.
        let given = std::env::var("GIT_CONFIG_COUNT").ok();
        let mut count: usize = given.and_then(|count| count.parse().ok()).unwrap_or(0);
        for (name, value) in settings {
            self.env.extend([
                (format!("GIT_CONFIG_KEY_{count}"), name.into()),
                (format!("GIT_CONFIG_VALUE_{count}"), value.into()),
            ]);
            count += 1;
        }
        self.env.extend([
            ("GIT_CONFIG_COUNT".into(), count.to_string()),
            ("GIT_ATTR_SOURCE".into(), commit.into()),
        ]);
        Ok(())
    }

    /// Moves to a copy of the index that lists untracked files too, and to a scratch object store.
    async fn include_untracked(&mut self, folder: &Path, scratch: &Path) -> Result<()> {
        let (index, objects) = (scratch.join("index"), scratch.join("objects"));
        self.copy_index(folder, &index).await?;
        let own = ["rev-parse", "--git-path", "objects"];
        let own = folder.join(self.run(folder, &own).await?);
        fs::create_dir_all(objects.join("info"))?;
        let alternates = objects.join("info/alternates");
        fs::write(alternates, own.as_os_str().as_encoded_bytes())?;
        self.env.extend([
            ("GIT_INDEX_FILE".into(), index.display().to_string()),
            ("GIT_OBJECT_DIRECTORY".into(), objects.display().to_string()),
        ]);

        let untracked = self.files(folder, "--others").await?;
        let (nested, files): (Vec<_>, Vec<_>) =
            untracked.into_iter().partition(|it| it.ends_with('/'));
        if files.is_empty() {
            return Ok(());
        }
        self.add(folder, "--intent-to-add", &nested, None).await
    }
}
