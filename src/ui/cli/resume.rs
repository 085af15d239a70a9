//! `lab resume`

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::bench::{self, Copies};
use super::flags::Flags;
use super::invocation::CommandLine;
use super::run_output::RunOutput;
use super::{Context, Exit, background, foreground, output};
use crate::bench::folders;
use crate::journal::{self, Code, Ending, Failure, Run, Status, Writer};
use crate::run::{Launch, gate, resume};
use crate::runtime::engine::ReusePool;
use crate::runtime::host::Terminal;
use crate::support::text::one_line;

#[derive(Args)]
pub(super) struct Options {
    /// An id, a unique start of one, a run's folder, or `latest`
    run: String,
    /// The answer to the question that the run waits on. Repeat it for several, secrets first
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// What to do with a call that may already have had its effect
    #[arg(long, value_name = "CHOICE", ignore_case = true)]
    in_doubt: Option<InDoubt>,
    /// Exit with 4 if this JavaScript expression over `result` is true. It replaces the run's own
    #[arg(long, value_name = "EXPR")]
    fail_if: Option<String>,
    #[command(flatten)]
    copies: Copies,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum InDoubt {
    /// Make the call again
    Retry,
    /// Tell the script that it failed
    Fail,
    /// In a retry, take the outcome that it had in the earlier run
    Keep,
}

pub(super) async fn execute(options: Options, context: &Context) -> Result<Exit> {
    if options.flags.background && !background::is_child() {
        return background::start_child();
    }
    if let Some(dir) = folders::find_bench(&context.workspace, &options.run) {
        ensure!(
            options.fail_if.is_none(),
            "--fail-if is for a run, and this is a bench. Leave it out"
        );
        let fails = options.in_doubt == Some(InDoubt::Fail);
        let context = &context.containing(&dir);
        options.copies.check(&context.workspace)?;
        return bench::resume(&dir, &options.flags, fails, None, &options.copies, context).await;
    }
    ensure!(
        options.copies.is_empty(),
        "--markdown and --junit are for a bench. For a run, use: lab view RUN --format markdown"
    );
    if let Some(fail_if) = &options.fail_if {
        crate::script::gate::check(fail_if).await?;
    }
    let named = folders::find_run(&context.workspace, &options.run)?;
    let context = &context.containing(&named);
    // If the run has a retry, resume that: a second retry would pay for its answers again.
    let dir = context.workspace.latest_retry(named.clone());
    if dir != named {
        let retry = dir.file_name().unwrap_or_default().display();
        let note = format!("{retry}, its latest retry");
        output::field(output::BOLD, "Resuming", &note);
    }
    let (mut writer, mut run) = Writer::reopen(&dir.join(journal::FILE_NAME))?;
    if run.status == Status::Completed && !run.is_worth_retrying() {
        if let Some(fail_if) = &options.fail_if {
            gate::replace(fail_if, &mut run, &mut writer).await?;
        }
        let published = RunOutput::publish(&run, &dir, context);
        published.print(None);
        return Ok(Exit::from(&run));
    }

    let mut plan = resume::plan(&run, &CommandLine(&options.flags, context)).await?;
    plan.settings.fail_if = options.fail_if.or(plan.settings.fail_if);
    resume::check_answers(&run, &options.answer, options.flags.background)?;
    if run.status.is_final() {
        let mut launch = resume::retry(&run, dir, &plan, &context.workspace)?;
        launch.pool = with_choice(launch.pool, options.in_doubt);
        return foreground::drive(launch, options.answer, &options.flags, context).await;
    }

    let in_doubt = match ask_about_doubts(&run, options.in_doubt).await {
        Ok(choice) => choice,
        Err(failure) => {
            run.end(Ending::stopped(Status::Suspended, failure));
            RunOutput::publish(&run, &dir, context).print(Some((&plan, &options.flags)));
            return Ok(Exit::Suspended);
        }
    };
    let pool = resume::linked_pool(&run.header, &context.workspace);
    let pool = pool.map_err(output::warn).unwrap_or_default();
    let mut launch = Launch::resume((writer, run), dir, &plan, &context.workspace);
    launch.pool = with_choice(pool, in_doubt);
    launch.fail_in_doubt = in_doubt == Some(InDoubt::Fail);
    foreground::drive(launch, options.answer, &options.flags, context).await
}

fn with_choice(mut pool: ReusePool, in_doubt: Option<InDoubt>) -> ReusePool {
    if let Some(choice) = in_doubt {
        pool.set_in_doubt_choice(choice == InDoubt::Keep);
    }
    pool
}

/// `None` if nothing is in doubt, and nothing was chosen.
async fn ask_about_doubts(run: &Run, chosen: Option<InDoubt>) -> Result<Option<InDoubt>, Failure> {
    let listed: String = (run.calls_in_doubt())
        .map(|call| format!("\n  {}", one_line(&call.label(), 200)))
        .collect();
    // A call that was cut off has no outcome to keep.
    let can_keep = run.calls_in_doubt().all(|call| call.is_doubted);
    let is_possible = |choice: &InDoubt| can_keep || *choice != InDoubt::Keep;
    if chosen.as_ref().is_some_and(is_possible) || listed.is_empty() {
        return Ok(chosen);
    }
    let situation =
        format!("the run stopped at work that may already have had its effect:{listed}");
    let (choices, keep) = match can_keep {
        true => ("retry/keep/fail", " keep its earlier outcome,"),
        false => ("retry/fail", ""),
    };
    let mut prompt =
        format!("{situation}\nRun it again,{keep} or tell the script that it failed? [{choices}] ");
    while let Some(terminal) = Terminal::attached()
        && let Some(typed) = terminal.read_line(&prompt, false).await
    {
        match InDoubt::from_str(typed.trim(), true) {
            Ok(choice) if is_possible(&choice) => return Ok(Some(choice)),
            _ => prompt = format!("Please answer {}: ", choices.replace('/', " or ")),
        }
    }
    Err(Failure::new(
        Code::InDoubt,
        format!("{situation}\nCheck what it did, then choose with --in-doubt {choices}."),
    ))
}
