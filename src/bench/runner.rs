//! Making a bench's remaining runs, several at a time, and scoring each.

mod scoring;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use futures::{StreamExt, stream};
use serde_json::Value;
use tokio::sync::Mutex;

use super::plan::{BenchPlan, PlannedArm};
use super::retries::{after_earlier_tries, set_aside_if_outdated};
use super::store::{Bench, ResultsFile};
use super::tasks::Task;
use super::trial::{Score, Trial};
use super::{reading, workspaces};
use crate::journal::{self, Code, Evidence, Failure, Header, Run, Script, Status, Usage, Writer};
use crate::run::{Launch, start};
use crate::runtime::engine::{ReusePool, Stop};
use crate::runtime::shared_limits::SharedLimits;
use crate::runtime::world::Recording;
use crate::script::scaffold::Input;
use crate::script::vm::PureScorer;
use crate::support::timer::real_now;
use crate::workspace::Workspace;

/// Called with each new trial, and with what the bench has spent so far.
pub(crate) type OnTrial<'a> = &'a mut dyn FnMut(&Trial, Usage);

/// Why the bench stopped early.
type EarlyStop = (Status, Failure);

pub(super) struct Runner<'a> {
    bench: &'a Bench,
    /// The tasks with their keys unmasked, unlike those in `bench`.
    tasks: &'a [Task],
    plan: &'a BenchPlan,
    /// Keeps its runs in the bench's folder.
    workspace: Workspace,
    shared_limits: Arc<SharedLimits>,
    stop: Stop,
    pure_scorer: Option<Mutex<PureScorer>>,
    state: RefCell<State<'a>>,
}

struct State<'a> {
    results_file: &'a mut ResultsFile,
    on_trial: OnTrial<'a>,
    trials: Vec<Trial>,
    /// Cached by a digest of the input, for a scorer that makes no calls and so cannot vary.
    scores: HashMap<[u8; 32], Score>,
    early_stop: Option<EarlyStop>,
}

/// One run to make.
struct RunSpec<'a> {
    id: String,
    arm: &'a PlannedArm,
    input: Input,
    seed: u64,
    truth: &'a Value,
    recording: Recording,
    /// The files that it gets a copy of, if its task has any.
    files: Option<&'a Path>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        bench: &'a Bench,
        tasks: &'a [Task],
        results_file: &'a mut ResultsFile,
        plan: &'a BenchPlan,
        stop: Stop,
        on_trial: OnTrial<'a>,
        workspace: &Workspace,
    ) -> Self {
        let shared_limits = SharedLimits::new(bench.design.settings.limits);
        for spending in bench.trials.values().flat_map(Trial::all_spending) {
            *shared_limits.spent() += spending.usage;
        }
        // Runs that were cut off have spent something too.
        for run in unscored_runs(bench) {
            *shared_limits.spent() += run.usage;
        }
        let state = State {
            results_file,
            on_trial,
            trials: Vec::new(),
            scores: HashMap::new(),
            early_stop: None,
        };
        Self {
            workspace: workspace.keeping_runs_in(&bench.dir),
            shared_limits: Arc::new(shared_limits),
            pure_scorer: scoring::pure_scorer(&plan.scorer, workspace).map(Mutex::new),
            state: RefCell::new(state),
            bench,
            tasks,
            plan,
            stop,
        }
    }

    /// The new trials, and why the bench stopped if some are left.
    pub(super) async fn run(self) -> (Vec<Trial>, Option<EarlyStop>) {
        let design = &self.bench.design;
        // Recorded repeats run in order, since each continues from the last one's samples.
        let stride = match design.evidence {
            Evidence::Recorded => design.repeat,
            _ => 1,
        };
        let firsts = (1..=self.bench.tasks.len() * design.trials_per_task()).step_by(stride);
        let groups = stream::iter(firsts).map(|first| self.run_in_order(first..first + stride));
        let groups = groups.buffer_unordered(design.settings.limits.concurrency);
        groups.collect::<()>().await;
        let state = self.state.into_inner();
        (state.trials, state.early_stop)
    }

    async fn run_in_order(&self, numbers: std::ops::Range<usize>) {
        let mut drawn = 0;
        for number in numbers {
            if let Some(trial) = self.bench.trials.get(&number) {
                drawn += trial.attempts;
                continue;
            }
            if self.state.borrow().early_stop.is_some() {
                return;
            }
            match self.trial(number, drawn).await {
                Ok(attempts) => drawn += attempts,
                Err(early_stop) => {
                    self.state.borrow_mut().early_stop.get_or_insert(early_stop);
                }
            }
        }
    }

    /// Returns how many samples the trial asked for. Earlier repeats used `drawn` samples.
    async fn trial(&self, number: usize, drawn: usize) -> Result<usize, EarlyStop> {
        self.shared_limits.wait_for_slot().await;
        if let Some(status) = self.stop.requested() {
            return Err((status, Stop::cause_of(status)));
        }
        if let Some(cause) = self.shared_limits.exhaustion() {
            return Err((Status::Suspended, cause));
        }
        let (design, place) = (&self.bench.design, self.bench.design.place(number));
        let (task, arm) = (&self.tasks[place.task], &self.plan.arms[place.arm]);
        let files = workspaces::starting_files(task, &self.bench.dir).map_err(storage_failure)?;
        let spec = RunSpec {
            id: design.run_id(number),
            arm,
            input: self.plan.input(arm, task).map_err(storage_failure)?,
            seed: design.seed_of(place),
            truth: self.plan.truth(task),
            recording: task.recording(&arm.definition.label, drawn),
            files: files.as_ref().map(|folder| folder.path()),
        };
        let run = self.finish(spec).await?;
        let reply = reading::whole_reply(&run);
        let mut score = match Score::without_scorer(&run) {
            Some(score) => score,
            None => self.score(&run, &reply, task).await?,
        };
        if !score.passed {
            score.miss = reading::miss(&run, &reply, task);
        }
        let mut trial = Trial::of(number, &run, task, score);
        self.plan.keys().conceal(&mut trial);
        let mut state = self.state.borrow_mut();
        if design.evidence != Evidence::Live {
            let dir = self.bench.run_dir(number);
            trial.packed = state.results_file.pack(&dir).map_err(storage_failure)?;
        }
        state.results_file.add(&trial).map_err(storage_failure)?;
        (state.on_trial)(&trial, *self.shared_limits.spent());
        let attempts = trial.attempts;
        state.trials.push(trial);
        Ok(attempts)
    }

    /// A run that stops at a limit of its own is a failed trial. Any other cause stops the bench.
    async fn finish(&self, spec: RunSpec<'_>) -> Result<Run, EarlyStop> {
        let run = self.drive(spec).await.map_err(storage_failure)?;
        let is_own_limit = |cause: &Failure| match cause.code {
            Code::BudgetExhausted => self.shared_limits.exhaustion().is_none(),
            code => matches!(code, Code::MaxAgents | Code::AnswerNeeded),
        };
        match run.error() {
            Some(cause) if !run.status.is_final() && !is_own_limit(cause) => {
                Err((run.status, cause.clone()))
            }
            _ => Ok(run),
        }
    }

    async fn drive(&self, spec: RunSpec<'_>) -> Result<Run> {
        let (plan, dir) = (&spec.arm.plan, self.workspace.run_dir(&spec.id));
        let (header, path) = (self.header(&spec), dir.join(journal::FILE_NAME));
        let is_live = header.evidence == Evidence::Live;
        let mut workspace = self.workspace.clone();
        workspace.task_files = spec.files.map(Path::to_owned);
        match dir.exists() {
            true if is_live => set_aside_if_outdated(&dir, &header)?,
            true => fs::remove_dir_all(&dir)?,
            false => {}
        }
        let mut launch = if dir.exists() {
            let (writer, run) = Writer::reopen(&path)?;
            if run.status.is_final() {
                return Ok(run);
            }
            Launch::resume((writer, run), dir, plan, &workspace)
        } else {
            let header = after_earlier_tries(header, &dir)?;
            Launch::create(header, real_now(), plan, &workspace)?
        };
        launch.recording = spec.recording;
        launch.shared_limits = Some(self.shared_limits.clone());
        launch.fail_in_doubt = self.plan.fail_in_doubt;
        launch.pool = ReusePool::linked_by(&launch.run.header).unwrap_or_default();
        launch.pool.set_in_doubt_choice(false);
        Ok(launch.drive(self.stop.clone(), &mut ()).await?.0)
    }

    fn header(&self, spec: &RunSpec) -> Header {
        let (arm, plan) = (&spec.arm.definition, &spec.arm.plan);
        let script = Script {
            input: spec.input.value.clone(),
            ..arm.script.clone()
        };
        let mut header = start::header(spec.id.clone(), script, plan, &self.workspace);
        (header.question, header.seed) = (spec.input.question.clone(), spec.seed);
        if spec.files.is_some() {
            header.practice = Some(spec.id.clone());
            header.cwd = self.workspace.working_folder(Some(&spec.id));
        }
        if header.evidence == Evidence::Simulated && !spec.truth.is_null() {
            (header.simulator, header.truth) = (arm.simulator.clone(), spec.truth.clone());
        }
        header
    }
}

/// Live runs, and their scorers', whose trials have no result yet.
fn unscored_runs(bench: &Bench) -> impl Iterator<Item = Run> {
    let entries = fs::read_dir(bench.dir.join("runs")).into_iter().flatten();
    let runs = entries.flatten().filter_map(|entry| {
        let id = entry.file_name().into_string().ok()?;
        let number = id.split('.').nth(1)?.parse().ok()?;
        (!bench.trials.contains_key(&number)).then(|| journal::read_in(&entry.path()).ok())?
    });
    runs.filter(|run| run.header.evidence == Evidence::Live)
}

fn storage_failure(error: anyhow::Error) -> EarlyStop {
    let cause = Failure::new(Code::StorageFailed, format!("{error:#}"));
    (Status::Suspended, cause)
}
