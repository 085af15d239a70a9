//! `lab resume`

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};

use super::flags::Flags;
use super::launch::Launch;
use super::outcome::Outcome;
use super::plan::Plan;
use super::{Context, Exit, background, output};
use crate::engine::Pool;
use crate::host::{Terminal, parse_answer, real_now};
use crate::journal::{
    self, Call, Code, Ending, Failure, Header, Link, LinkKind, Question, Run, Status, Writer,
};
use crate::text::{one_line, plural};
use crate::workspace::new_run_id;

#[derive(Args)]
pub(super) struct Options {
    /// An id, a unique start of one, a run's folder, or `latest`
    run: String,
    /// The answer to the question that the run waits on. Repeat it for several, secrets first
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// What to do with a call that was cut off, and may already have had its effect
    #[arg(long, value_name = "CHOICE", ignore_case = true)]
    in_doubt: Option<InDoubt>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum InDoubt {
    /// Make the call again
    Retry,
    /// Tell the script that it failed
    Fail,
}

pub(super) async fn execute(options: Options, context: &Context) -> Result<Exit> {
    if options.flags.background && !background::is_child() {
        return background::start_child();
    }
    if let Some(dir) = context.workspace.find_bench(&options.run) {
        let retries = options.in_doubt == Some(InDoubt::Retry);
        return super::bench::resume(&dir, &options.flags, retries, &context.holding(&dir)).await;
    }
    let dir = context.workspace.find_run(&options.run)?;
    let context = &context.holding(&dir);
    let (writer, mut run) = Writer::reopen(&dir.join(journal::FILE_NAME))?;
    if run.status == Status::Completed && !run.is_worth_retrying() {
        let outcome = Outcome::publish(&run, &dir, context);
        outcome.print(None);
        return Ok(Exit::Done);
    }

    let header = run.header.clone();
    let on_practice = header.practice.is_some();
    let plan = Plan::make(
        &header.script,
        on_practice,
        Some(&run.settings),
        &options.flags,
        context,
    )
    .await?
    .alone()?;
    ensure!(
        plan.evidence() == header.evidence,
        "run {} is {}, and cannot go on with a {} agent: its answers would be a mixture. \
         Start a new one with `lab run`",
        header.run,
        header.evidence,
        plan.evidence(),
    );
    check_answers(&run, &options.answer, options.flags.background)?;
    if run.status.is_final() {
        return retry(&run, dir, plan, options, context).await;
    }

    let in_doubt = match settle_doubts(&run, options.in_doubt).await {
        Ok(choice) => choice,
        Err(cause) => {
            run.end(Ending::stopped(Status::Suspended, cause));
            Outcome::publish(&run, &dir, context).print(Some(&plan));
            return Ok(Exit::Suspended);
        }
    };
    let launch = Launch {
        pool: linked_pool(&header, context),
        writer,
        run,
        dir,
        plan,
        is_resume: true,
        answers: options.answer,
        fail_in_doubt: in_doubt == InDoubt::Fail,
    };
    launch.go(&options.flags, context).await
}

/// The script has seen the failures, so its journal cannot go on. A new run borrows the successes.
async fn retry(
    earlier: &Run,
    dir: PathBuf,
    plan: Plan,
    options: Options,
    context: &Context,
) -> Result<Exit> {
    let (clock, generation) = match earlier.header.reuses.as_ref().map(|link| link.kind) {
        Some(LinkKind::Retry { clock, generation }) => (clock, generation + 1),
        _ => (earlier.started_at(), 1),
    };
    let link = Link {
        run: earlier.header.run.clone(),
        kind: LinkKind::Retry { clock, generation },
        dir,
    };
    let pool = Pool::load(&link, earlier.header.evidence)?;
    let now = real_now();
    let id = new_run_id(now);
    let dir = context.workspace.run_dir(&id);
    let header = Header {
        format: journal::FORMAT,
        run: id,
        run_dir: dir.clone(),
        settings: plan.settings.clone(),
        origin: earlier
            .header
            .origin
            .clone()
            .or(Some(earlier.header.run.clone())),
        reuses: Some(link),
        ..Header::clone(&earlier.header)
    };
    let (writer, run) = context.workspace.create_run(header, now)?;
    let launch = Launch {
        writer,
        run,
        dir,
        plan,
        pool,
        is_resume: false,
        answers: options.answer,
        fail_in_doubt: false,
    };
    launch.go(&options.flags, context).await
}

/// The linked run may have moved along with the workspace, or have been deleted.
fn linked_pool(header: &Header, context: &Context) -> Pool {
    let Some(mut link) = header.reuses.clone() else {
        return Pool::default();
    };
    if !link.dir.is_dir() {
        link.dir = context.workspace.run_dir(&link.run);
    }
    Pool::load(&link, header.evidence).unwrap_or_else(|error| {
        output::warning(&format!(
            "no more answers can be borrowed from run {}: {error:#}",
            link.run
        ));
        Pool::default()
    })
}

/// An answer must go to a question that the user has been shown, never to some later one.
fn check_answers(run: &Run, answers: &[String], in_background: bool) -> Result<()> {
    let secrets = run.all_calls().filter_map(Call::secret_question).count();
    ensure!(
        !in_background || answers.len() >= secrets,
        "secrets are not stored, and a background run cannot ask for them. \
         Give each with --answer, or leave out --background"
    );
    if answers.is_empty() {
        return Ok(());
    }
    let open: Vec<&Question> = run.open_questions().collect();
    let is_waiting = run
        .error()
        .is_some_and(|error| error.code == Code::AnswerNeeded);
    let least = secrets + usize::from(is_waiting && Terminal::attached().is_none());
    ensure!(
        answers.len() <= secrets + open.len(),
        "this run waits on {}, but got {}. Resume with fewer, and it will show the next question",
        plural(secrets + open.len(), "answer"),
        answers.len(),
    );
    ensure!(
        answers.len() >= least,
        "secrets are not stored, so give --answer {least} times: first for each secret that the \
         run was told, then for its open question"
    );
    for (question, typed) in open.iter().zip(answers.iter().skip(secrets)) {
        parse_answer(question, typed).map_err(|expected| {
            anyhow!(
                "--answer {typed} does not answer \"{}\". Answer {expected}",
                one_line(&question.text, 200)
            )
        })?;
    }
    Ok(())
}

async fn settle_doubts(run: &Run, chosen: Option<InDoubt>) -> Result<InDoubt, Failure> {
    let doubted = run.calls_in_doubt();
    let listed: String = doubted
        .map(|call| format!("\n  {}", one_line(&call.label(), 200)))
        .collect();
    if chosen.is_some() || listed.is_empty() {
        return Ok(chosen.unwrap_or(InDoubt::Retry));
    }
    let situation =
        format!("the run stopped during work that may already have had its effect:{listed}");
    let mut prompt =
        format!("{situation}\nRun it again, or tell the script that it failed? [retry/fail] ");
    while let Some(terminal) = Terminal::attached()
        && let Some(typed) = terminal.read_line(&prompt, false).await
    {
        match InDoubt::from_str(typed.trim(), true) {
            Ok(choice) => return Ok(choice),
            Err(_) => prompt = "Please answer retry or fail: ".into(),
        }
    }
    Err(Failure::new(
        Code::InDoubt,
        format!("{situation}\nCheck what it did, then choose with --in-doubt."),
    ))
}
