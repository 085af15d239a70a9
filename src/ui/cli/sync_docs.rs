//! `sync-docs`, and `lab sync-docs`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Context, Exit, output, reference};
use crate::book::{self, Difference, Synced};
use crate::support::folders::lock_folder;
use crate::support::parallel;
use crate::support::text::plural;

#[derive(Args)]
pub(super) struct Options {
    /// Write nothing. Name each file of site/ that is out of date, and exit 1 if there is any
    #[arg(long)]
    check: bool,
}

pub(super) fn execute(options: &Options, context: &Context) -> Result<Exit> {
    parallel::pool()?.install(|| sync(options, context))
}

fn sync(options: &Options, context: &Context) -> Result<Exit> {
    let root = book::root_above(&context.workspace.cwd)?;
    // `lab serve` may be building too, and the older build must not finish last.
    let _lock = lock_folder(root)?;
    let sources = context.workspace.at(root).without_other_hosts();
    let Synced {
        differences,
        warnings,
    } = match book::sync(&sources, reference::all(), options.check) {
        Ok(synced) => synced,
        Err(error) => {
            output::error(&output::explained(&error));
            return Ok(Exit::Failed);
        }
    };
    warnings.iter().for_each(|line| output::warning(line));
    let lines: Vec<String> = differences.iter().map(Difference::to_string).collect();
    let is_stale = options.check && !lines.is_empty();
    if context.json {
        output::json(&json!({ "current": !is_stale, "differences": lines, "warnings": warnings }));
    } else if is_stale {
        output::data(&lines.join("\n"));
    }
    output::say(&match lines.len() {
        0 => "site/ is up to date.".into(),
        count if is_stale => format!(
            "site/ is out of date in {}. Run sync-docs, and commit the result.",
            plural(count, "file")
        ),
        count => format!("Updated {} in site/.", plural(count, "file")),
    });
    Ok(if is_stale { Exit::Failed } else { Exit::Done })
}
