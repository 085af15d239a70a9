//! `lab apply`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::diff::Target;
use super::{Context, Exit, output};
use crate::support::text::{command_line, one_line};
use crate::view::changes::diffstat;
use crate::work::{self, Applied, Choice, Work};

pub(super) fn execute(target: &Target, context: &Context) -> Result<Exit> {
    let (run, dir, workspace) = target.read(context)?;
    let (work, id) = (Work::of(&run, &dir, &workspace)?, &run.header.run);
    let mut described = json!({
        "run": id, "status": "nothing", "branch": null, "files": [], "conflicts": [],
        "warning": null, "why": null,
    });
    let choice = match run.header.copy_of().filter(|_| !run.is_simulated()) {
        Some(original) => Choice::Nothing(format!(
            "run {id} worked on a copy of {original}, and not on your files"
        )),
        None => work.choose(target.branch.as_deref())?,
    };
    let exit = match choice {
        Choice::Nothing(why) => {
            output::error(&format!("there is nothing to apply: {why}"));
            described["why"] = why.into();
            Exit::Failed
        }
        Choice::One(branch) => {
            let applied = work::apply(&work, branch)?;
            let (status, exit) = match &applied {
                Applied::Now => ("applied", Exit::Done),
                Applied::Already => ("already_applied", Exit::Done),
                Applied::Conflicts { .. } => ("conflict", Exit::Failed),
            };
            let warning = work.warning(Some(branch));
            if let Applied::Conflicts { reasons, .. } = &applied {
                described["conflicts"] = reasons.iter().map(describe_conflict).collect();
            }
            print(&applied, id, branch, context);
            warning.iter().for_each(|warning| output::warning(warning));
            described["status"] = status.into();
            described["branch"] = json!(branch.name);
            described["files"] = json!(branch.files);
            described["warning"] = json!(warning);
            exit
        }
    };
    if context.json {
        output::json(&described);
    }
    Ok(exit)
}

fn describe_conflict((path, why): (&PathBuf, &&str)) -> Value {
    json!({"path": path.to_string_lossy(), "why": why})
}

fn print(applied: &Applied, id: &str, branch: &work::Branch, context: &Context) {
    let name = &branch.name;
    match applied {
        Applied::Now => {
            if !context.json {
                output::data(&diffstat(&branch.files, usize::MAX));
            }
            let note = format!("{name} is in your files. Nothing is staged or committed");
            output::field(output::GOOD, "Applied", &note);
        }
        Applied::Already => {
            let note = format!("{name} is already applied, so nothing was changed");
            output::field(output::GOOD, "Applied", &note);
        }
        Applied::Conflicts {
            reasons,
            was_applied_before,
        } => {
            let mut message = format!("{name} conflicts with your files, so nothing was changed:");
            for (path, why) in reasons {
                message += &format!("\n  {}: {why}", one_line(&path.to_string_lossy(), 400));
            }
            let top = branch.top().to_string_lossy();
            message += &match was_applied_before {
                true => "\nIt was already applied once, and those files have changed since".into(),
                false => format!(
                    "\nMove or undo your changes there, and apply again. For conflict markers to \
                     resolve by hand, commit your work and run:\n  {} | {}",
                    command_line(&["lab", "diff", id, "--branch", name]),
                    command_line(&["git", "-C", &top, "apply", "--3way"])
                ),
            };
            output::error(&message);
        }
    }
}
