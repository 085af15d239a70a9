//! Runs scripts in QuickJS, on a thread of their own and with no I/O.
//!
//! A script runs only when it is started or handed one outcome. Each time it runs until it can
//! do no more, and what it emitted comes back as a [`Step`]. So it is a pure function of its source,
//! input, seed and the order of its outcomes, which is what makes replay exact.

mod backlog;
mod cpu_share;
mod guard;
mod machine;
mod message;
mod prelude;
mod sandbox;
mod scorer;
mod thrown;
mod web;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::oneshot;

use self::cpu_share::CpuShare;
pub(crate) use self::guard::CPU_LIMIT;
use self::machine::Machine;
pub(crate) use self::prelude::{
    compile_ahead as compile_prelude_ahead, sources as prelude_sources,
};
pub(crate) use self::scorer::PureScorer;
use crate::journal::{CallId, Code, Event, Failure, Millis, Outcome, Record};

/// A script in the form that the VM runs.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    pub(crate) file: String,
    /// See [`super::scaffold::Scaffold::body`].
    pub(crate) body: String,
    /// What the prelude builds the globals from: `Setup` in `vm/prelude/native.d.ts`.
    pub(crate) setup: Value,
}

/// What a script may learn of the run at its next step. All of it comes from the journal.
#[derive(Debug, Clone, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Moment {
    pub(crate) time: Millis,
    pub(crate) output_tokens: u64,
    pub(crate) token_budget: Option<u64>,
    /// The record of the call being delivered.
    pub(crate) record: Option<Box<Record>>,
}

impl Moment {
    /// Advances past one of the host's events.
    pub(crate) fn follow(&mut self, event: &Event, t: Millis) {
        let trace = match event {
            Event::RunResumed { settings } => {
                return self.token_budget = settings.limits.budget_tokens;
            }
            Event::AttemptFailed { trace, .. } => trace,
            Event::CallFinished { trace, reused, .. } => {
                self.time = reused.and_then(|reused| reused.clock).unwrap_or(t);
                trace
            }
            _ => return,
        };
        let usage = trace.as_ref().and_then(|trace| trace.usage);
        let spent = usage.map_or(0, |usage| usage.output_tokens);
        self.output_tokens = self.output_tokens.saturating_add(spent);
        self.record = trace.as_ref().and_then(|trace| trace.record.clone());
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Step {
    pub(crate) events: Vec<Event>,
    /// Set once, when the outermost script returns or fails.
    pub(crate) end: Option<Result<Value, Failure>>,
}

type Job = Box<dyn FnOnce(&mut Machine) + Send>;

pub(crate) struct Vm {
    /// `None` once the thread has been abandoned.
    jobs: Option<mpsc::Sender<Job>>,
    /// The outermost script's file, for a failure that the thread cannot report itself.
    file: String,
}

impl Vm {
    pub(crate) fn new() -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        // A stack limit above the thread's own stack would abort the process.
        let thread = std::thread::Builder::new().stack_size(4 * guard::STACK_BYTES);
        let spawned = thread.name("script".into()).spawn(move || {
            if let Ok(mut machine) = Machine::new() {
                queue.into_iter().for_each(|job| job(&mut machine));
            }
        });
        Self {
            jobs: spawned.ok().map(|_| jobs),
            file: String::new(),
        }
    }

    /// Compiles a script without running it.
    pub(crate) async fn compile(&mut self, program: Program) -> Result<(), Failure> {
        self.file.clone_from(&program.file);
        self.on_thread(move |machine| machine.compile(&program))
            .await?
    }

    /// Starts the outermost script, or the child that the `workflow` call `parent` loaded.
    pub(crate) async fn start(
        &mut self,
        parent: Option<CallId>,
        program: Program,
        moment: Moment,
    ) -> Step {
        if parent.is_none() {
            self.file.clone_from(&program.file);
        }
        self.step(move |machine| machine.start(parent, &program, &moment))
            .await
    }

    pub(crate) async fn deliver(
        &mut self,
        call: CallId,
        outcome: Arc<Outcome>,
        moment: Moment,
    ) -> Step {
        self.step(move |machine| machine.deliver(call, &outcome, &moment))
            .await
    }

    /// An error that was thrown in a promise which nothing awaited.
    pub(crate) async fn unhandled(&mut self) -> Option<Failure> {
        self.on_thread(Machine::unhandled)
            .await
            .unwrap_or_else(Some)
    }

    /// Frees what the scripts hold now, so that the report can be made in the same memory.
    pub(crate) async fn unload(&mut self) {
        self.on_thread(Machine::unload).await.ok();
    }

    /// Calls a script's default export with one argument, and with none of the globals.
    pub(crate) async fn apply(
        &mut self,
        program: Arc<Program>,
        argument: Value,
        seed: u64,
    ) -> Result<Value, Failure> {
        self.file.clone_from(&program.file);
        self.on_thread(move |machine| machine.apply(&program, &argument, seed))
            .await?
    }

    async fn step(&mut self, work: impl FnOnce(&mut Machine) -> Step + Send + 'static) -> Step {
        self.on_thread(work).await.unwrap_or_else(|failure| Step {
            events: Vec::new(),
            end: Some(Err(failure)),
        })
    }

    /// QuickJS cannot be interrupted inside a built-in, so this side keeps a deadline too, and
    /// abandons the thread when it passes.
    async fn on_thread<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Machine) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let gone = || Failure::new(Code::ScriptLimit, "the script engine has stopped");
        let (reply, mut replied) = oneshot::channel();
        let job: Job = Box::new(move |machine| drop(reply.send(work(machine))));
        let jobs = self.jobs.as_ref().ok_or_else(gone)?;
        jobs.send(job).map_err(|_| gone())?;
        let mut meter = CpuShare::start();
        loop {
            match tokio::time::timeout(Duration::from_millis(200), &mut replied).await {
                Ok(result) => return result.map_err(|_| gone()),
                Err(_) if meter.used() < guard::CPU_LIMIT + Duration::from_secs(2) => {}
                Err(_) => {
                    self.jobs = None;
                    let (file, limit) = (&self.file, guard::Limit::Cpu);
                    let message = format!("{file}: inside a built-in function, {limit}");
                    return Err(Failure::new(Code::ScriptLimit, message));
                }
            }
        }
    }
}
