//! Folding a journal's entries into the state of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    AgentRequest, AttemptStart, CallId, Code, Ending, Entry, Event, Evidence, Failure, Gate,
    Header, Message, Millis, Outcome, Question, Request, Reused, Settings, Status, Trace, Usage,
};
use crate::support::text::plural;

#[derive(Debug, Clone)]
pub(crate) struct Run {
    pub(crate) header: Arc<Header>,
    /// The latest settings: a resume may change them.
    pub(crate) settings: Arc<Settings>,
    pub(crate) status: Status,
    /// Boxed, since a B-tree that is filled in order leaves half of each node empty.
    pub(crate) calls: BTreeMap<CallId, Box<Call>>,
    /// One for the start and one for each resume. Never empty.
    pub(crate) legs: Vec<Leg>,
    /// What this run spent. Answers borrowed from another run cost it nothing.
    pub(crate) usage: Usage,
    /// How many agent calls have reached an agent. `--max-agents` limits this.
    pub(crate) agents_started: usize,
    /// Payloads are shared with `calls`, so keeping these costs little.
    pub(crate) entries: Vec<Entry>,
    ending: Option<Arc<Ending>>,
}

/// A stretch of time for which one process held the run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Leg {
    pub(crate) started_at: Millis,
    pub(crate) last_event_at: Millis,
}

#[derive(Debug, Clone)]
pub(crate) struct Call {
    pub(crate) id: CallId,
    pub(crate) parent: Option<CallId>,
    pub(crate) phase: Option<Arc<String>>,
    pub(crate) worktree: Option<Arc<String>>,
    pub(crate) line: Option<u32>,
    pub(crate) request: Arc<Request>,
    pub(crate) requested_at: Millis,
    pub(crate) cancel_requested: bool,
    /// Empty for a call that is queued, borrowed, or done at once like a read.
    pub(crate) attempts: Vec<Attempt>,
    /// How many agent calls had started when this one first did.
    pub(crate) agents_before: usize,
    /// Whether this call loaded a child scaffold that has made a call.
    pub(crate) is_parent: bool,
    /// A retry could tell neither that its earlier outcome holds, nor that it is safe to repeat.
    pub(crate) is_doubted: bool,
    pub(crate) end: Option<CallEnd>,
}

#[derive(Debug, Clone)]
pub(crate) struct Attempt {
    pub(crate) start: Arc<AttemptStart>,
    pub(crate) started_at: Millis,
    /// `None` while the attempt runs, and permanently if its process died first.
    pub(crate) ended_at: Option<Millis>,
    /// An index into [`Run::legs`].
    pub(crate) leg: usize,
    /// Why the attempt did not settle its call.
    pub(crate) failure: Option<Box<Failure>>,
    pub(crate) trace: Option<Arc<Trace>>,
}

#[derive(Debug, Clone)]
pub(crate) struct CallEnd {
    pub(crate) at: Millis,
    pub(crate) leg: usize,
    pub(crate) outcome: Arc<Outcome>,
    pub(crate) reused: Option<Reused>,
}

/// Agent calls that were made: one that never left the queue is not counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CallCounts {
    pub(crate) total: usize,
    pub(crate) failed: usize,
    pub(crate) reused: usize,
}

impl Run {
    pub(crate) fn begin(first: Entry) -> Result<Self> {
        let Event::RunStarted(header) = &first.event else {
            bail!("the first event is not `run_started`");
        };
        Ok(Self {
            header: header.clone(),
            settings: Arc::new(header.settings.clone()),
            status: Status::Running,
            calls: BTreeMap::new(),
            legs: vec![Leg::at(first.t)],
            usage: Usage::default(),
            agents_started: 0,
            entries: vec![first],
            ending: None,
        })
    }

    pub(crate) fn apply(&mut self, entry: Entry) -> Result<()> {
        let (t, leg) = (entry.t, self.legs.len() - 1);
        match &entry.event {
            Event::RunStarted(_) => bail!("a second `run_started`"),
            Event::RunResumed { settings } => {
                self.settings = settings.clone();
                self.forget_ending();
                self.legs.push(Leg::at(t));
            }
            Event::CallRequested {
                call,
                parent,
                phase,
                worktree,
                line,
                request,
            } => {
                ensure!(!self.calls.contains_key(call), "call {call} is made twice");
                let requested = Call {
                    id: *call,
                    parent: *parent,
                    phase: phase.clone(),
                    worktree: worktree.clone(),
                    line: *line,
                    request: request.clone(),
                    requested_at: t,
                    cancel_requested: false,
                    attempts: Vec::new(),
                    agents_before: 0,
                    is_parent: false,
                    is_doubted: false,
                    end: None,
                };
                if let Some(loader) = parent.and_then(|id| self.calls.get_mut(&id)) {
                    loader.is_parent = true;
                }
                self.calls.insert(*call, Box::new(requested));
            }
            Event::CancelRequested { call } => self.call_mut(*call)?.cancel_requested = true,
            Event::Phase { .. } | Event::Log { .. } | Event::Notice { .. } => {}
            Event::AttemptStarted { call, start } => {
                let started = self.agents_started;
                let call = self.call_mut(*call)?;
                call.is_doubted = false;
                let first_of_agent = call.attempts.is_empty() && call.agent().is_some();
                if first_of_agent {
                    call.agents_before = started;
                }
                call.attempts.reserve_exact(1);
                call.attempts.push(Attempt {
                    start: start.clone(),
                    started_at: t,
                    ended_at: None,
                    leg,
                    failure: None,
                    trace: None,
                });
                self.agents_started += usize::from(first_of_agent);
            }
            Event::AttemptFailed {
                call,
                failure,
                trace,
            } => {
                self.call_mut(*call)?.is_doubted = failure.code == Code::InDoubt;
                self.end_attempt(*call, t, Some(failure), trace)?;
            }
            Event::CallFinished {
                call,
                outcome,
                trace,
                reused,
            } => {
                let unfinished = self.call_mut(*call)?.end.is_none();
                ensure!(unfinished, "call {call} finishes twice");
                self.end_attempt(*call, t, None, trace)?;
                self.call_mut(*call)?.end = Some(CallEnd {
                    at: t,
                    leg,
                    outcome: outcome.clone(),
                    reused: *reused,
                });
            }
            Event::RunEnded(ending) => self.end(ending.clone()),
        }
        if let Some(current) = self.legs.last_mut() {
            current.last_event_at = current.last_event_at.max(t);
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Also used alone, for an ending that the journal does not hold: a kill, or a failed write.
    pub(crate) fn end(&mut self, ending: Arc<Ending>) {
        self.status = ending.status;
        self.ending = Some(ending);
    }

    /// For a run that continues, so that its last ending no longer applies.
    pub(crate) fn forget_ending(&mut self) {
        self.status = Status::Running;
        self.ending = None;
    }

    fn call_mut(&mut self, id: CallId) -> Result<&mut Call> {
        let call = self.calls.get_mut(&id).map(Box::as_mut);
        call.with_context(|| format!("call {id} was never requested"))
    }

    fn end_attempt(
        &mut self,
        id: CallId,
        t: Millis,
        failure: Option<&Failure>,
        trace: &Option<Arc<Trace>>,
    ) -> Result<()> {
        let leg = self.legs.len() - 1;
        let last = self.call_mut(id)?.attempts.last_mut();
        if let Some(attempt) = last.filter(|last| last.ended_at.is_none() && last.leg == leg) {
            attempt.ended_at = Some(t);
            attempt.failure = failure.cloned().map(Box::new);
            attempt.trace = trace.clone();
        }
        if let Some(usage) = trace.as_ref().and_then(|trace| trace.usage) {
            self.usage += usage;
        }
        Ok(())
    }

    /// Calls of every kind, in the order in which they were made.
    pub(crate) fn all_calls(&self) -> impl Iterator<Item = &Call> + Clone {
        self.calls.values().map(Box::as_ref)
    }

    pub(crate) fn call(&self, id: CallId) -> Option<&Call> {
        self.calls.get(&id).map(Box::as_ref)
    }

    /// Null until the script returns.
    pub(crate) fn result(&self) -> &Value {
        self.ending.as_ref().map_or(&Value::Null, |end| &end.result)
    }

    /// The result's `answer`, or the whole result when it has none.
    pub(crate) fn answer(&self) -> &Value {
        self.result().get("answer").unwrap_or(self.result())
    }

    /// Why the run failed or stopped.
    pub(crate) fn error(&self) -> Option<&Failure> {
        self.ending.as_ref()?.error.as_ref()
    }

    pub(crate) fn gate(&self) -> Option<&Gate> {
        self.ending.as_ref()?.gate.as_ref()
    }

    /// The run's agent and routes, in a few words.
    pub(crate) fn agents(&self) -> String {
        self.settings.agent.summary(self.header.evidence)
    }

    /// The models that the agents reported.
    pub(crate) fn models(&self) -> BTreeSet<&str> {
        let attempts = self.all_calls().flat_map(|call| &call.attempts);
        let traces = attempts.filter_map(|attempt| attempt.trace.as_ref());
        traces.filter_map(|trace| trace.model.as_deref()).collect()
    }

    /// The models that were reported, or else the one that was asked for, or else the agents.
    pub(crate) fn model_names(&self) -> String {
        let reported = Some(Vec::from_iter(self.models()).join(", ")).filter(|it| !it.is_empty());
        let known = reported.or_else(|| self.settings.agent.model.clone());
        known.unwrap_or_else(|| self.agents())
    }

    pub(crate) fn is_simulated(&self) -> bool {
        self.header.evidence == Evidence::Simulated
    }

    pub(crate) fn started_at(&self) -> Millis {
        self.legs[0].started_at
    }

    pub(crate) fn last_event_at(&self) -> Millis {
        self.legs[self.legs.len() - 1].last_event_at
    }

    /// Time spent running, without the gaps between resumes.
    pub(crate) fn duration(&self) -> Millis {
        let legs = self.legs.iter();
        let lengths = legs.map(|leg| leg.last_event_at - leg.started_at);
        lengths.fold(0, Millis::saturating_add)
    }

    /// Agent calls that reached an agent, or were settled without one.
    pub(crate) fn agent_calls(&self) -> impl Iterator<Item = &Call> {
        let made = |call: &Call| !call.attempts.is_empty() || call.succeeded() || call.failed();
        self.all_calls()
            .filter(move |call| call.agent().is_some() && made(call))
    }

    pub(crate) fn open_questions(&self) -> impl Iterator<Item = &Question> {
        let open = self.all_calls().filter(|call| call.is_open());
        open.filter_map(|call| call.request.question())
    }

    /// The question for whose answer the run is suspended.
    pub(crate) fn awaited_question(&self) -> Option<&Question> {
        let is_waiting = self.error()?.code == Code::AnswerNeeded;
        self.open_questions().next().filter(|_| is_waiting)
    }

    /// Whether the answer was borrowed from another run, or kept from before the last resume.
    pub(crate) fn is_reused(&self, call: &Call) -> bool {
        let earlier = |end: &CallEnd| end.reused.is_some() || end.leg + 1 < self.legs.len();
        call.succeeded() && call.end.as_ref().is_some_and(earlier)
    }

    /// The git branches that the run has made and kept.
    pub(crate) fn branches(&self) -> BTreeSet<&str> {
        let mut branches = BTreeSet::new();
        for call in self.all_calls() {
            let value = call.value().unwrap_or(&Value::Null);
            match (&*call.request, value["branch"].as_str()) {
                (Request::Worktree { .. }, Some(branch)) => branches.insert(branch),
                (Request::Commit { .. }, Some(branch)) if value["removed"] == true => {
                    branches.remove(branch)
                }
                _ => continue,
            };
        }
        branches
    }

    /// Agent calls that were made, and whose agent named no price.
    pub(crate) fn unpriced_calls(&self) -> usize {
        let made = self.agent_calls().filter(|call| !call.attempts.is_empty());
        made.filter(|call| call.usage().and_then(|usage| usage.cost_usd).is_none())
            .count()
    }

    pub(crate) fn counts(&self) -> CallCounts {
        let mut counts = CallCounts::default();
        for call in self.agent_calls() {
            counts.total += 1;
            counts.failed += usize::from(call.failed());
            counts.reused += usize::from(self.is_reused(call));
        }
        counts
    }
}

impl Leg {
    fn at(t: Millis) -> Self {
        Self {
            started_at: t,
            last_event_at: t,
        }
    }
}

impl Call {
    pub(crate) fn phase(&self) -> Option<&str> {
        self.phase.as_deref().map(String::as_str)
    }

    pub(crate) fn worktree(&self) -> Option<&str> {
        self.worktree.as_deref().map(String::as_str)
    }

    /// The worktree whose files it sees or changes. A commit is made from outside its worktree.
    pub(crate) fn place(&self) -> Option<&str> {
        self.request.place(self.worktree())
    }

    pub(crate) fn agent(&self) -> Option<&AgentRequest> {
        match &*self.request {
            Request::Agent(agent) => Some(agent),
            _ => None,
        }
    }

    /// What the model said, if this is a turn of `chat()` that succeeded.
    pub(crate) fn chat_reply(&self) -> Option<Message> {
        Message::deserialize(self.request.chat().and(self.value())?).ok()
    }

    /// The call's name in progress lines and reports. It is script text, of any length or content.
    pub(crate) fn label(&self) -> String {
        let verb = |append: &bool| if *append { "append" } else { "write" };
        match &*self.request {
            Request::Agent(agent) => {
                let label = agent.label.clone();
                label.unwrap_or_else(|| format!("agent-{}", self.id))
            }
            Request::Command(command) => match command.broken().len() {
                0 if command.trial.is_none() => format!("$ {}", command.argv.join(" ")),
                // A project's tests are shown as the user wrote them.
                0 => format!("$ {}", command.line()),
                count => format!(
                    "with {} broken on purpose: $ {}",
                    plural(count, "file"),
                    command.line()
                ),
            },
            Request::Mcp(request) => match &request.tool {
                Some(tool) => format!("mcp {} {tool}", request.server),
                None => format!("mcp {}", request.server),
            },
            Request::Ask(question) => format!("ask: {}", question.text),
            Request::ReadFile { path, .. } => format!("readFile {path}"),
            Request::ListFiles { dir, .. } => format!("listFiles {dir}"),
            Request::GitChanges { .. } => "gitChanges".into(),
            Request::WriteFile { path, append, .. } => format!("{}File {path}", verb(append)),
            Request::WriteArtifact { name, append, .. } => {
                format!("{}Artifact {name}", verb(append))
            }
            Request::Sleep { ms } => format!("sleep {ms} ms"),
            Request::Workflow { name, .. } => format!("workflow {name}"),
            Request::ListWorkflows => "listWorkflows".into(),
            Request::Rehearse { .. } => "rehearse".into(),
            Request::Persona { name, .. } => format!("persona {name}"),
            Request::Worktree { name, .. } => format!("worktree {name}"),
            Request::Commit { name, .. } => format!("commit {name}"),
        }
    }

    /// The question, if its answer was a secret and so is not stored.
    pub(crate) fn secret_question(&self) -> Option<&Question> {
        let answer = self.value()?;
        let question = self.request.question()?;
        question.is_secret_answer(answer).then_some(question)
    }

    pub(crate) fn value(&self) -> Option<&Value> {
        self.end.as_ref()?.outcome.value()
    }

    pub(crate) fn failure(&self) -> Option<&Failure> {
        self.end.as_ref()?.outcome.failure()
    }

    /// Whether the script still waits for the outcome.
    pub(super) fn is_open(&self) -> bool {
        self.end.is_none() && !self.cancel_requested
    }

    pub(crate) fn succeeded(&self) -> bool {
        self.value().is_some()
    }

    /// A cancelled call has not failed: the script no longer wanted it.
    pub(crate) fn failed(&self) -> bool {
        self.failure()
            .is_some_and(|failure| failure.code != Code::Cancelled)
    }

    /// The sum over its attempts, if any of them reported usage.
    pub(crate) fn usage(&self) -> Option<Usage> {
        let attempts = self.attempts.iter();
        let reported = attempts.filter_map(|attempt| attempt.trace.as_ref()?.usage);
        reported.reduce(|mut sum, usage| {
            sum += usage;
            sum
        })
    }
}
