//! `lab diff`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Context, Exit, output};
use crate::bench::folders;
use crate::journal::{self, Run};
use crate::view::changes::diffstat;
use crate::work::{Choice, Work};
use crate::workspace::Workspace;

#[derive(Args)]
pub(super) struct Options {
    #[command(flatten)]
    target: Target,
    /// List the files and count their lines, instead of printing the patch
    #[arg(long)]
    stat: bool,
}

#[derive(Args)]
pub(super) struct Target {
    /// An id, a unique start of one, a run's folder, or `latest`
    #[arg(default_value = "latest")]
    run: String,
    /// Which of the run's branches: its name, or the start of its last part
    #[arg(long, value_name = "NAME")]
    pub(super) branch: Option<String>,
}

impl Target {
    /// A retry continues on the same branches, so the latest one says what they are worth.
    pub(super) fn read(&self, context: &Context) -> Result<(Run, PathBuf, Workspace)> {
        let named = folders::find_run(&context.workspace, &self.run)?;
        let workspace = context.workspace.containing(&named);
        let dir = workspace.latest_retry(named.clone());
        let run = journal::read_in(&dir)?;
        if dir != named {
            let note = format!("{}, its latest retry", run.header.run);
            output::field(output::BOLD, "Using", &note);
        }
        Ok((run, dir, workspace))
    }
}

pub(super) fn execute(options: &Options, context: &Context) -> Result<Exit> {
    let (run, dir, workspace) = options.target.read(context)?;
    let work = Work::of(&run, &dir, &workspace)?;
    let branch = match work.choose(options.target.branch.as_deref())? {
        Choice::One(branch) => branch,
        Choice::Nothing(why) => {
            output::field(output::BOLD, "No diff", &why);
            if context.json {
                output::json(&json!({
                    "run": run.header.run, "branch": null, "base": null, "commit": null,
                    "files": [], "patch": (!options.stat).then_some(""),
                    "warning": null, "why": why,
                }));
            }
            return Ok(Exit::Done);
        }
    };
    if let Some(original) = run.header.copy_of() {
        let note = format!("this is a change to the run's copy of {original}");
        output::field(output::NOTICE, "Note", &note);
    }
    let warning = branch.rewritten().or(work.warning(Some(branch)));
    warning.iter().for_each(|warning| output::warning(warning));
    let patch = (!options.stat).then(|| branch.patch()).transpose()?;
    match patch {
        _ if context.json => output::json(&json!({
            "run": run.header.run, "branch": branch.name, "base": branch.base, "commit": branch.tip,
            "files": branch.files, "patch": patch.and_then(|it| String::from_utf8(it).ok()),
            "warning": warning, "why": null,
        })),
        Some(patch) => output::bytes(&patch),
        None => output::data(&diffstat(&branch.files, usize::MAX)),
    }
    Ok(Exit::Done)
}
