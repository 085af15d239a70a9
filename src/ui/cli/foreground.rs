//! Driving a run at the terminal, from its first line of progress to its report.

use anyhow::Result;

use super::flags::Flags;
use super::progress::RunProgress;
use super::run_output::RunOutput;
use super::{Context, Exit, background, output};
use crate::book::index;
use crate::os::process;
use crate::run::{Launch, stop};
use crate::runtime::host::{Questions, Terminal};

/// `answers` are those of `--answer`.
pub(super) async fn drive(
    mut launch: Launch<'_>,
    answers: Vec<String>,
    flags: &Flags,
    context: &Context,
) -> Result<Exit> {
    let (dir, plan) = (launch.dir.clone(), launch.plan);
    process::raise_open_file_limit();
    let stop = stop::listen(&dir)?;
    let mut progress = RunProgress::begin(&launch.run, &plan.settings, launch.is_resume);
    // The run is listed again at its end, where a failure to do so is reported.
    index::add(&context.workspace, &launch.run, &dir).ok();
    if flags.background {
        let described = RunOutput::publish(&launch.run, &dir, context).json();
        background::detach(&launch.run.header.run, &described, context)?;
    }
    launch.people = Questions::new(answers, Terminal::attached());
    launch.is_paced = flags.paced;
    // The lock is kept until the result and the report are written.
    let (run, _writer) = launch.drive(stop, &mut progress).await?;
    drop(progress);

    let published = RunOutput::publish(&run, &dir, context);
    published.print(Some((plan, flags)));
    if flags.open {
        output::open_in_browser(&published.report());
    }
    Ok(Exit::from(&run))
}
