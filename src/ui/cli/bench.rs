//! `lab bench`, and what `resume` and `view` do with a bench.

mod bench_output;
mod copies;
mod progress;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use self::bench_output::BenchOutput;
pub(super) use self::copies::Copies;
use self::progress::BenchProgress;
use super::flags::{Flags, count};
use super::format::Format;
use super::input::key_and_value;
use super::invocation::CommandLine;
use super::{Context, Exit, background, output};
use crate::bench::{Bench, Gate, Job, MAX_RUNS, Spec, Start};
use crate::journal::{REPORT_FILE, Status};
use crate::os::process;
use crate::run::stop;
use crate::support::text::plural;

#[derive(Args)]
pub(super) struct Options {
    /// The scaffolds to measure. The baseline is always there too
    #[arg(required = true, value_name = "SCAFFOLD")]
    scaffolds: Vec<String>,
    /// The scaffold that the others are compared with [default: single-call]
    #[arg(long, value_name = "SCAFFOLD")]
    baseline: Option<String>,
    /// A JSON Lines, JSON or CSV file of tasks, or a bundled set such as arithmetic-2
    #[arg(long, value_name = "FILE|NAME")]
    tasks: String,
    /// Read a task's field from this column of the file, like target=label. With no column, ignore the field
    #[arg(long, value_name = "NAME=COLUMN", value_parser = key_and_value)]
    field: Vec<(String, String)>,
    /// What marks an answer: exact, number, choice, json, contains, regex, judge, command, tests, python-function, check-24, check-sum, or a scaffold of yours [default: what suits the tasks]
    #[arg(long, value_name = "NAME")]
    scorer: Option<String>,
    /// Run each arm this many times on each task
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(MAX_RUNS))]
    repeat: usize,
    /// Use only the first N tasks
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    limit: Option<usize>,
    /// Set an input of each arm, or of the scorer, that declares it
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// Make an arm for each value of an input, or of model, effort or prompt, like samples=1,3,5. Repeat it for a matrix
    #[arg(long, value_name = "KEY=VALUES", value_parser = key_and_value)]
    sweep: Vec<(String, String)>,
    /// Exit with 4 if an arm that you named is less accurate than this, like 0.9 or 90%
    #[arg(long, value_name = "ACCURACY", value_parser = accuracy)]
    fail_below: Option<f64>,
    /// Exit with 4 if an arm that you named does clearly worse than in this bench, or in its saved --json
    #[arg(long, value_name = "BENCH|FILE")]
    against: Option<String>,
    #[command(flatten)]
    copies: Copies,
    /// Save a live agent's replies as a task file for --agent recorded [default: in the bench's folder]
    #[arg(long, value_name = "FILE")]
    record: Option<Option<PathBuf>>,
    /// Fixes Math.random and the simulator's random choices [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    flags: Flags,
}

fn accuracy(text: &str) -> Result<f64, &'static str> {
    let share = match text.trim().strip_suffix('%') {
        Some(percentage) => percentage.trim().parse().map(|it: f64| it / 100.0),
        None => text.trim().parse(),
    };
    let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("write a share from 0 to 1, like 0.9, or a percentage, like 90%")
}

pub(super) async fn execute(mut options: Options, context: &Context) -> Result<Exit> {
    if options.flags.background && !background::is_child() {
        return background::start_child();
    }
    options.copies.check(&context.workspace)?;
    let spec = Spec {
        scaffolds: options.scaffolds,
        baseline: options.baseline,
        agents: options.flags.take_several_agents(),
        tasks: options.tasks,
        fields: options.field,
        scorer: options.scorer,
        repeat: options.repeat,
        limit: options.limit,
        set: options.set,
        sweeps: options.sweep,
        record: options.record,
        seed: options.seed,
        fail_below: options.fail_below,
        against: options.against,
    };
    let (flags, copies) = (&options.flags, &options.copies);
    match Job::start(&spec, &CommandLine(flags, context)).await? {
        Start::New {
            job,
            calls,
            notices,
        } => {
            announce(&job.bench, &spec.agents, calls);
            for notice in notices {
                output::field(output::NOTICE, "Note", &notice);
            }
            drive(*job, flags, copies, context).await
        }
        Start::Unfinished(dir, gate) => {
            let id = dir.file_name().unwrap_or_default().display();
            let note =
                format!("bench {id}, which this command began. To start afresh, give a new --seed");
            output::field(output::BOLD, "Resuming", &note);
            resume(&dir, flags, false, Some(gate), copies, context).await
        }
    }
}

fn announce(Bench { design, tasks, .. }: &Bench, agents: &[String], [min, max]: [usize; 2]) {
    let calls = match min == max {
        true => plural(max, "agent call"),
        false => format!("{min} to {max} agent calls"),
    };
    let runs = plural(tasks.len() * design.trials_per_task(), "run");
    let (arms, tasks) = (
        plural(design.arms.len(), "arm"),
        plural(tasks.len(), "task"),
    );
    let agents = match agents {
        [] => format!("agent {}", design.settings.agent.summary(design.evidence)),
        several => format!("agents {}", several.join(", ")),
    };
    let heading = format!(
        "{arms} on {tasks}, with {agents}, scored by {} (bench {})",
        design.scorer.label, design.bench
    );
    output::field(output::BOLD, "Benching", &heading);
    let expected = format!("{calls} in {runs} (from simulated runs of the first task)");
    output::field(output::BOLD, "Expect", &expected);
}

/// A `gate` replaces the bench's own.
pub(super) async fn resume(
    dir: &Path,
    flags: &Flags,
    fail_in_doubt: bool,
    gate: Option<Gate>,
    copies: &Copies,
    context: &Context,
) -> Result<Exit> {
    match Job::resume(dir, fail_in_doubt, gate, &CommandLine(flags, context)).await? {
        Some(job) => drive(job, flags, copies, context).await,
        None => Ok(BenchOutput::publish(&Bench::read(dir)?, context).finish(flags, copies)),
    }
}

pub(super) fn view(
    dir: &Path,
    open: bool,
    format: Option<Format>,
    context: &Context,
) -> Result<Exit> {
    ensure!(
        format != Some(Format::Sarif),
        "this is a bench, and --format sarif is for a run. Name one from `lab runs`, or use --format junit"
    );
    let bench = Bench::read(dir)?;
    let published = BenchOutput::publish(&bench, context);
    match format {
        Some(Format::Junit) => output::data(&published.junit()?),
        Some(_) => output::data(&published.markdown()),
        None => drop(published.finish(&Flags::default(), &Copies::default())),
    }
    if open {
        output::open_in_browser(&dir.join(REPORT_FILE));
    }
    Ok(Exit::Done)
}

/// Refreshes the report of the bench that owns this run, so that it links to the run's new report.
pub(super) fn link_run(run_dir: &Path, context: &Context) {
    let dir = run_dir.ancestors().nth(2).filter(|dir| Bench::is_at(dir));
    match dir.map(Bench::read) {
        // The bench's own process will write the report at the end.
        Some(Ok(bench)) if bench.design.status == Status::Running => {}
        Some(Ok(bench)) => drop(BenchOutput::publish(&bench, context)),
        Some(Err(error)) => output::warn(error),
        None => {}
    }
}

async fn drive(mut job: Job, flags: &Flags, copies: &Copies, context: &Context) -> Result<Exit> {
    process::raise_open_file_limit();
    let stop = stop::listen(&job.bench.dir)?;
    job.mark_running()?;
    if flags.background {
        let described = BenchOutput::publish(&job.bench, context).json();
        background::detach(&job.bench.design.bench, &described, context)?;
    }
    let mut progress = BenchProgress::begin(&job.bench);
    let mut on_trial = |trial: &_, spent| progress.observe(trial, spent);
    job.run(stop, &mut on_trial, &context.workspace).await;
    drop(progress);
    job.save().unwrap_or_else(output::warn);
    Ok(BenchOutput::publish(&job.bench, context).finish(flags, copies))
}
