//! Finding a run's branches, and choosing the one that holds its work.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::repository::{Repository, fields};
use crate::journal::{FileChange, Request, Run, Status};
use crate::os::platform::path_from_bytes;
use crate::runtime::git::{broken_files, copy_index_file, intact_folder};
use crate::support::repository::repository_of;
use crate::workspace::Workspace;

pub(crate) struct Work<'a> {
    pub(super) run: &'a Run,
    /// `worktrees/` in the first run's folder, which its retries share.
    pub(super) folder: PathBuf,
    /// Those that exist now.
    pub(super) branches: Vec<Branch>,
}

pub(crate) struct Branch {
    pub(crate) name: String,
    /// The commit that it began from, which holds the user's uncommitted work.
    pub(crate) base: String,
    pub(crate) tip: String,
    /// The tip's files, or those in the worktree of a stopped run, which may not be committed yet.
    pub(super) tree: String,
    pub(crate) files: Vec<FileChange>,
    /// Whether the run's worktree is still on it. Releases of format 1 left them all so.
    pub(super) is_open: bool,
    /// A checkout of the user's that is on this branch.
    pub(super) checked_out_in: Option<String>,
    pub(super) repository: Repository,
}

pub(crate) enum Choice<'a> {
    One(&'a Branch),
    /// Why there is nothing to show or apply.
    Nothing(String),
}

impl<'a> Work<'a> {
    pub(crate) fn of(run: &'a Run, dir: &Path, workspace: &Workspace) -> Result<Self> {
        let owner = run.header.first_run();
        let mut work = Self {
            run,
            folder: dir.with_file_name(owner).join("worktrees"),
            branches: Vec::new(),
        };
        let may_have_any = work.folder.is_dir() || !run.branches().is_empty();
        let Some(repository) = repository_for(run, workspace).filter(|_| may_have_any) else {
            return Ok(work);
        };
        let records = repository.worktree_records(owner)?;
        let listed = repository.text(&[
            "for-each-ref",
            "--format=%(refname:strip=2) %(objectname) %(worktreepath)",
            &format!("refs/heads/lab/{owner}/"),
            &format!("refs/heads/lab-{owner}/"),
        ])?;
        for line in listed.lines() {
            let mut words = line.splitn(3, ' ').map(String::from);
            let [name, tip, holder] = [(); 3].map(|()| words.next().unwrap_or_default());
            let slug = slug_of(&name);
            let top = work.folder.join(slug);
            // A branch that the user has made under the run's name is theirs.
            let is_named_so = name.ends_with(&format!("{owner}/{slug}"));
            let Some(base) = work.base_of(&name, &repository).filter(|_| is_named_so) else {
                continue;
            };
            let has_files = top.join(".git").is_file() && !top.with_extension("cleared").exists();
            let is_own = holder.ends_with(&format!("/{owner}/worktrees/{slug}"));
            let record = records.get(slug).filter(|_| has_files && is_own);
            let tree = match record {
                Some(record) => files_in_worktree(&top, record)?,
                None => repository.text(&["rev-parse", &format!("{tip}^{{tree}}")])?,
            };
            work.branches.push(Branch {
                files: repository.stat(&base, &tree)?,
                is_open: record.is_some(),
                checked_out_in: (!holder.is_empty() && !is_own).then_some(holder),
                repository: repository.clone(),
                name,
                base,
                tip,
                tree,
            });
        }
        Ok(work)
    }

    /// The file comes first: a branch that was deleted and made again has a new base.
    fn base_of(&self, branch: &str, repository: &Repository) -> Option<String> {
        let file = self.folder.join(slug_of(branch)).with_extension("base");
        let calls = self.run.all_calls();
        let made = calls.filter(|call| matches!(*call.request, Request::Worktree { .. }));
        let values = made.filter_map(|call| call.value());
        let bases = values.filter(|value| value["branch"] == branch);
        let journaled = bases.filter_map(|value| value["base"].as_str().map(String::from));
        let mut bases = fs::read_to_string(file).into_iter().chain(journaled);
        bases.find_map(|base| repository.find(&format!("{}^{{commit}}", base.trim())))
    }

    pub(super) fn changed(&self) -> Vec<&Branch> {
        let branches = self.branches.iter();
        branches.filter(|it| !it.files.is_empty()).collect()
    }

    /// The branches that the result's `answer` names, whether or not they still exist.
    fn answered(&self) -> Vec<&str> {
        let answer = self.run.answer().to_string();
        let branches = self.run.branches().into_iter();
        branches.filter(|name| answer.contains(name)).collect()
    }

    /// `wanted` is a branch's name, or the start of its last part.
    pub(crate) fn choose(&self, wanted: Option<&str>) -> Result<Choice<'_>> {
        let (id, changed) = (&self.run.header.run, self.changed());
        if self.run.is_simulated() || (self.branches.is_empty() && self.run.branches().is_empty()) {
            return Ok(Choice::Nothing(self.why_no_branch()));
        }
        let answered = self.answered();
        let only_answer = answered.first().copied().filter(|_| answered.len() == 1);
        let exists = |name: &&str| self.branches.iter().any(|branch| branch.name == *name);
        let gone = self.run.branches().into_iter().find(|name| {
            let is_meant = wanted
                .or(only_answer)
                .map_or(changed.is_empty(), |it| it == *name);
            is_meant && !exists(name)
        });
        if let Some(name) = gone {
            bail!(
                "the branch {name} is no longer in this repository. \
                 The run's report may still show what it held: lab view {id}"
            );
        }
        let candidates = match wanted.or(only_answer) {
            Some(wanted) => Vec::from_iter(self.branches.iter().filter(|branch| {
                branch.name == wanted || slug_of(&branch.name).starts_with(wanted)
            })),
            None => changed,
        };
        let list = |branches: &[&Branch]| -> String {
            branches
                .iter()
                .map(|it| format!("\n  {}", it.name))
                .collect()
        };
        match (&candidates[..], wanted) {
            ([], Some(wanted)) => bail!(
                "run {id} has no branch `{wanted}`. Give --branch one of:{}",
                list(&Vec::from_iter(&self.branches))
            ),
            ([], None) => Ok(Choice::Nothing(format!("run {id} changed no files"))),
            ([branch], _) if branch.files.is_empty() => Ok(Choice::Nothing(format!(
                "run {id} changed no files on {}",
                branch.name
            ))),
            ([branch], _) => Ok(Choice::One(branch)),
            (several, _) => bail!(
                "run {id} left work on several branches. Choose one with --branch:{}",
                list(several)
            ),
        }
    }

    fn why_no_branch(&self) -> String {
        let (run, id) = (self.run, &self.run.header.run);
        let mut in_place = run.all_calls().filter(|call| call.place().is_none());
        let may_have_edited = in_place.any(|call| {
            let mut attempts = call.attempts.iter();
            matches!(*call.request, Request::WriteFile { .. })
                || attempts.any(|attempt| attempt.start.grants.has_effects())
        });
        let why = match (may_have_edited, run.header.copy_of()) {
            _ if run.is_simulated() => "was simulated, so it changed no files",
            (true, Some(it)) => &format!("worked in its own copy of {it}, and has no branch"),
            (true, None) => {
                "has no branch: it worked in place, so any edits are already in your files. \
                 See them with `git diff`"
            }
            (false, _) => "left no branch, and changed none of your files",
        };
        format!("run {id} {why}")
    }

    /// Why the run does not vouch for the work on `branch`, or on any branch.
    pub(crate) fn warning(&self, branch: Option<&Branch>) -> Option<String> {
        let answered = self.answered();
        let is_other = |it: &Branch| !answered.is_empty() && !answered.contains(&&*it.name);
        // A script that returns nothing has no opinion.
        let is_no = matches!(self.run.answer(), Value::Null | Value::Bool(false))
            && !self.run.result().is_null();
        let why = match self.run.status {
            Status::Completed if is_no => format!("its answer is {}", self.run.answer()),
            Status::Completed if branch.is_some_and(is_other) => {
                "its answer names another branch".into()
            }
            Status::Completed => return None,
            Status::Failed => "it failed".into(),
            status => format!("it is {status}, and has not finished"),
        };
        Some(format!(
            "the run did not vouch for this work: {why}. Review it before you keep it"
        ))
    }
}

impl Branch {
    /// The top of the user's checkout.
    pub(crate) fn top(&self) -> &Path {
        &self.repository.top
    }

    pub(crate) fn patch(&self) -> Result<Vec<u8>> {
        self.repository.patch(&self.base, &self.tree)
    }

    /// After a rebase or a reset, the difference from the base is not only the run's work.
    pub(crate) fn rewritten(&self) -> Option<String> {
        (!self.repository.is_ancestor(&self.base, &self.tip)).then(|| {
            format!(
                "{} was rebased or reset, so its diff may hold changes that are not the run's",
                self.name
            )
        })
    }
}

pub(super) fn slug_of(branch: &str) -> &str {
    branch.rsplit('/').next().unwrap_or(branch)
}

/// The repository where the project is now, which may not be where the run began.
pub(super) fn repository_for(run: &Run, workspace: &Workspace) -> Option<Repository> {
    let practice = run.header.practice.as_deref();
    let folder = workspace.working_folder(practice);
    let top = repository_of(&folder).filter(|top| practice.is_none() || *top == folder)?;
    (!run.is_simulated()).then(|| Repository::at(top))
}

/// The tree that a commit would make now. The worktree and its index are left alone.
fn files_in_worktree(top: &Path, record: &Path) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let (own, index) = (record.join("index"), scratch.path().join("index"));
    copy_index_file(&own, &index).with_context(|| format!("cannot copy {}", own.display()))?;
    let worktree = Repository::at(top).with("GIT_DIR", record);
    let worktree = (worktree.with("GIT_WORK_TREE", top)).with("GIT_INDEX_FILE", &index);
    let untracked = worktree.bytes(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    let mut add = Vec::from(["add", "--all", "--sparse", "--", "."].map(OsString::from));
    for repository in fields(&untracked).filter_map(|path| path.strip_suffix(b"/")) {
        add.push(path_from_bytes(&[b":(exclude,literal)", repository].concat()).into());
    }
    worktree.bytes(&add)?;
    // A run may stop while its files are broken on purpose, and that is no part of its work.
    let broken = broken_files(top)?;
    if !broken.is_empty() {
        let names = broken.iter().map(|it| it.as_os_str().as_encoded_bytes());
        let mut list = Vec::from_iter(names).join(&0);
        list.push(0);
        let intact = worktree.with("GIT_WORK_TREE", &intact_folder(top));
        intact.fed(&["update-index", "--add", "-z", "--stdin"], &list)?;
    }
    worktree.text(&["write-tree"])
}
