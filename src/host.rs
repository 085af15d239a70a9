//! Performing a script's calls: checking grants, keeping to limits, retrying, and saying what
//! happened as journal events.
//!
//! The host acts only inside [`Host::next`]. Work that may cost money or change something is
//! announced by one `next` and begun by the following one, so the journal always hears of it first.

mod accept;
mod agenda;
mod agent_call;
mod agents;
mod allowance;
mod briefing;
mod commands;
mod files;
mod git;
mod grants;
mod library;
mod paths;
mod people;
mod start;
mod terminal;
mod worktrees;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub(crate) use self::agenda::real_now;
use self::agenda::{Agenda, Wake};
use self::agents::Agents;
pub(crate) use self::agents::Backend;
pub(crate) use self::allowance::Allowance;
use self::grants::Scopes;
pub(crate) use self::grants::{missing_grants, root_grants};
pub(crate) use self::library::{Blocking, Library};
pub(crate) use self::people::{People, parse_answer};
pub(crate) use self::terminal::Terminal;
use self::worktrees::Worktrees;
use crate::journal::{Call, CallId, Code, Event, Failure, Grants, Millis, Request, Run, Secrets};
use crate::process::{Keeper, Launcher};

pub(crate) struct Setup {
    pub(crate) backend: Backend,
    /// For a run of a bench.
    pub(crate) allowance: Option<Arc<Allowance>>,
    pub(crate) workspace: PathBuf,
    pub(crate) run_dir: PathBuf,
    /// What `--allow` gave.
    pub(crate) allowed: Grants,
    pub(crate) people: People,
    pub(crate) library: Box<dyn Library>,
    /// For the script's own commands.
    pub(crate) launcher: Option<Launcher>,
    /// Whether a call that may already have had its effect fails, or runs again.
    pub(crate) fail_in_doubt: bool,
    pub(crate) is_paced: bool,
}

/// What the host may know of the run so far.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub(crate) run: &'a Run,
    pub(crate) secrets: &'a Secrets,
}

pub(crate) enum Next {
    /// To be journaled, in order, before `next` is called again.
    Events(Vec<Event>),
    /// The host cannot go on, and nothing is running.
    Blocked(Failure),
    /// Nothing is left to do.
    Idle,
}

pub(crate) struct Host {
    pub(crate) people: People,
    agenda: Agenda,
    agents: Agents,
    worktrees: Worktrees,
    scopes: Scopes,
    library: Box<dyn Library>,
    /// Notices that have been given.
    noticed: HashSet<String>,
    keeper: Arc<Keeper>,
    launcher: Option<Launcher>,
    fail_in_doubt: bool,
    /// Every call submitted and not yet settled, with its secrets in place.
    open: HashMap<CallId, Arc<Request>>,
    commands: VecDeque<CallId>,
    writes: VecDeque<CallId>,
    /// Announced, and to begin once the journal has it.
    announced: Vec<CallId>,
    events: Vec<Event>,
    /// The disk is full or the like, so nothing more may start.
    storage_failure: Option<Failure>,
    /// The run is ending, so nothing more may start.
    closed: bool,
}

impl Host {
    pub(crate) fn new(setup: Setup, run: &Run) -> Self {
        let (simulated, keeper) = (run.is_simulated(), Arc::new(Keeper::new()));
        Self {
            people: setup.people,
            agenda: Agenda::new(simulated, setup.is_paced, run.last_event_at()),
            agents: Agents::new(
                setup.backend,
                setup.allowance,
                keeper.clone(),
                &setup.run_dir,
            ),
            worktrees: Worktrees::new(setup.workspace, &setup.run_dir, run),
            scopes: Scopes::new(setup.allowed),
            library: setup.library,
            noticed: HashSet::new(),
            keeper,
            launcher: setup.launcher,
            fail_in_doubt: setup.fail_in_doubt,
            open: HashMap::new(),
            commands: VecDeque::new(),
            writes: VecDeque::new(),
            announced: Vec::new(),
            events: Vec::new(),
            storage_failure: None,
            closed: false,
        }
    }

    /// The keys that must not be stored, should an agent or a command repeat one.
    pub(crate) fn keys(&self) -> Secrets {
        self.agents.keys()
    }

    /// The real time, or the simulator's.
    pub(crate) fn now(&self) -> Millis {
        self.agenda.now()
    }

    /// Moves the simulator's clock over the gap before a resume.
    pub(crate) fn catch_up(&mut self, time: Millis) {
        self.agenda.advance(time);
    }

    pub(crate) fn submit(&mut self, call: &Call, request: Arc<Request>, known: Known) {
        self.open.insert(call.id, request.clone());
        match self.accept(call, &request, known) {
            Ok(None) => {}
            Ok(Some(value)) => self.settle(call.id, Ok(value)),
            Err(failure) => self.settle(call.id, Err(failure)),
        }
    }

    /// Tells the host of a call that an earlier process finished.
    pub(crate) fn recall(&mut self, call: &Call, request: &Request) {
        if let Ok(files) = self.worktrees.files(call) {
            files.recall(request);
        }
    }

    pub(crate) fn cancel(&mut self, call: CallId) {
        // A process takes a moment to end, and reports for itself.
        if self.open.contains_key(&call) && !self.agenda.cancel(call) {
            self.agents.forget(call);
            self.settle(call, Err(Failure::cancelled()));
        }
    }

    /// The script has its result, so its timers and questions no longer matter.
    pub(crate) fn drop_waiting(&mut self) {
        let is_work =
            |request: &Request| !matches!(request, Request::Sleep { .. } | Request::Ask(_));
        for (call, _) in self.open.extract_if(|_, request| !is_work(request)) {
            self.agenda.cancel(call);
        }
    }

    /// Starts nothing more. What is running is paid for, so it is still waited for.
    pub(crate) fn close(&mut self) {
        self.closed = true;
        self.drop_waiting();
    }

    /// Ends what is running, and gives the last events.
    pub(crate) async fn abort(&mut self, known: Known<'_>) -> Vec<Event> {
        self.close();
        self.agenda.cancel_all();
        while let Some((call, wake)) = self.agenda.next().await {
            self.wake(call, wake, known);
        }
        std::mem::take(&mut self.events)
    }

    pub(crate) async fn next(&mut self, known: Known<'_>, stop: &CancellationToken) -> Next {
        loop {
            self.begin_announced(known).await;
            // The script hears of outcomes first: it may cancel what would start next.
            if self.events.is_empty() && !self.closed && self.storage_failure.is_none() {
                self.announce(known);
            }
            if !self.events.is_empty() {
                return Next::Events(std::mem::take(&mut self.events));
            }
            if !self.agenda.is_working() {
                if self.closed {
                    return Next::Idle;
                }
                let obstacle = self.storage_failure.clone();
                if let Some(obstacle) = obstacle.or_else(|| self.agents.obstacle(known.run, 0)) {
                    return Next::Blocked(obstacle);
                }
            }
            match stop.run_until_cancelled(self.agenda.next()).await {
                None => return Next::Events(Vec::new()),
                Some(None) => {
                    return self
                        .people
                        .unanswered(&self.open)
                        .map_or(Next::Idle, Next::Blocked);
                }
                Some(Some((call, wake))) => self.wake(call, wake, known),
            }
            // Outcomes that arrive together share one sync.
            while let Some((call, wake)) = self.agenda.ready() {
                self.wake(call, wake, known);
            }
        }
    }

    fn wake(&mut self, call: CallId, wake: Wake, known: Known) {
        let Some(record) = known
            .run
            .call(call)
            .filter(|_| self.open.contains_key(&call))
        else {
            return;
        };
        match wake {
            Wake::Done(Err(failure))
                if failure.code == Code::Cancelled && !record.cancel_requested =>
            {
                self.events.push(Event::AttemptFailed {
                    call,
                    problem: interruption(),
                    trace: None,
                });
            }
            Wake::Done(result) => self.settle(call, result),
            Wake::Unanswered => self.people.leave_unanswered(call),
            Wake::Rested => self.agents.requeue(call),
            Wake::Replied(reply) => {
                let event = self
                    .agents
                    .conclude(record, reply, &mut self.agenda, known.secrets);
                if matches!(event, Event::CallFinished { .. }) {
                    self.open.remove(&call);
                }
                self.events.push(event);
            }
        }
    }

    fn settle(&mut self, call: CallId, result: Result<Value, Failure>) {
        match result {
            // Not the script's doing: the call stays open, for a resume to make again.
            Err(failure) if failure.code == Code::StorageFailed => {
                self.storage_failure = Some(failure)
            }
            result => {
                self.open.remove(&call);
                self.events.push(Event::CallFinished {
                    call,
                    outcome: Arc::new(result.into()),
                    trace: None,
                    reused: None,
                });
            }
        }
    }
}

fn interruption() -> Failure {
    Failure::new(Code::Interrupted, "the run was stopped during this attempt")
}

type Open = HashMap<CallId, Arc<Request>>;

/// A cancelled call stays in its queue until it comes up.
fn pop_open(queue: &mut VecDeque<CallId>, open: &Open) -> Option<CallId> {
    std::iter::from_fn(|| queue.pop_front()).find(|call| open.contains_key(call))
}
