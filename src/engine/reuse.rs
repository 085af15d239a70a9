//! Borrowing an earlier run's answers, by what was asked and how many times it had been asked.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use crate::journal::{
    self, CallId, Event, Evidence, Link, LinkKind, Outcome, Record, Request, Reused, Status, Trace,
};

type Key = [u8; 32];

/// How far back a chain of unfinished runs is followed.
const MOST_LINKS: usize = 100;

#[derive(Default)]
pub(crate) struct Pool {
    /// For each request, one slot for each time it was made. A failure leaves its slot empty.
    slots: HashMap<Key, VecDeque<Option<Answer>>>,
    /// Promised to calls of this run, in the order in which they first arrived, so that races and
    /// worker pools take the same course and go on asking the same things.
    reserved: BTreeMap<usize, (CallId, Answer)>,
    order_of: HashMap<CallId, usize>,
    is_retry: bool,
    seed: Option<u64>,
    /// This run has done something that may have changed the workspace.
    disturbed: bool,
}

#[derive(Clone)]
struct Answer {
    order: usize,
    outcome: Arc<Outcome>,
    record: Option<Box<Record>>,
    from: Reused,
}

impl Pool {
    /// A linked run that did not complete may have stopped short of answers that it would have
    /// borrowed itself, so those are taken too, as long as their runs can still be read.
    pub(crate) fn load(link: &Link, evidence: Evidence) -> Result<Self> {
        let (mut pool, mut further) = Self::read(link, evidence)?;
        for _ in 0..MOST_LINKS {
            let Some(Ok((older, next))) = further.map(|link| Self::read(&link, evidence)) else {
                break;
            };
            pool.fill_gaps(older);
            further = next;
        }
        Ok(pool)
    }

    fn fill_gaps(&mut self, older: Self) {
        let orders = self.slots.values().flatten().flatten().map(|a| a.order);
        let first = orders.max().map_or(0, |last| last + 1);
        for (key, answers) in older.slots {
            let slots = self.slots.entry(key).or_default();
            slots.resize(slots.len().max(answers.len()), None);
            for (slot, answer) in slots.iter_mut().zip(answers) {
                *slot = slot.take().or(answer.map(|answer| Answer {
                    order: first + answer.order,
                    from: Reused::default(),
                    ..answer
                }));
            }
        }
    }

    /// Every whole answer in one journal, even a damaged one, and the link to follow from it.
    fn read(link: &Link, evidence: Evidence) -> Result<(Self, Option<Link>)> {
        let is_retry = matches!(link.kind, LinkKind::Retry { .. });
        let entries = journal::salvage(&link.dir.join(journal::FILE_NAME))?;
        let seed = entries.first().and_then(|first| match &first.event {
            Event::RunStarted(header) => Some(header.seed),
            _ => None,
        });
        let mut further = None;
        let (mut requests, mut answers) = (Vec::new(), HashMap::new());
        for (order, entry) in entries.into_iter().enumerate() {
            let source = match &entry.event {
                Event::RunStarted(header) => Some(header.evidence),
                // The first line may be the damaged one.
                Event::AttemptStarted { start, .. } => {
                    start.agent.as_deref().map(Evidence::of_kind)
                }
                _ => None,
            };
            ensure!(
                source.is_none_or(|source| source == evidence),
                "run {} is not {evidence}, so its answers cannot be part of a {evidence} run. \
                 Choose the same kind of --agent, or leave out --reuse",
                link.run,
            );
            match entry.event {
                Event::RunStarted(header) => further = header.reuses.clone(),
                Event::RunEnded(ending) if ending.status == Status::Completed => further = None,
                Event::CallRequested {
                    call,
                    request,
                    worktree,
                    ..
                } => requests.push((call, key(&request, worktree.as_deref().map(String::as_str)))),
                Event::CallFinished {
                    call,
                    outcome,
                    trace,
                    reused,
                } if outcome.value().is_some() => {
                    let seen_at = reused.and_then(|reused| reused.clock).unwrap_or(entry.t);
                    let from = Reused {
                        call: Some(call),
                        clock: is_retry.then_some(seen_at),
                    };
                    answers.insert(
                        call,
                        Answer {
                            order,
                            outcome,
                            record: trace.and_then(|trace| trace.record.clone()),
                            from,
                        },
                    );
                }
                _ => {}
            }
        }
        let mut pool = Self {
            is_retry,
            seed,
            ..Self::default()
        };
        for (call, key) in requests {
            pool.slots
                .entry(key)
                .or_default()
                .push_back(answers.remove(&call));
        }
        // Runs that have moved along with their workspace are still side by side.
        if let Some(further) = further.as_mut().filter(|further| !further.dir.is_dir()) {
            further.dir = link.dir.with_file_name(&further.run);
        }
        Ok((pool, further))
    }

    /// With the same seed, prompts that hold random choices are the same prompts.
    pub(crate) fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Returns whether the pool will answer this call.
    pub(super) fn reserve(
        &mut self,
        call: CallId,
        request: &Request,
        worktree: Option<&str>,
    ) -> bool {
        // Only a retry has the worktree that holds what such a call did.
        if self.slots.is_empty() || (worktree.is_some() && !self.is_retry) {
            return false;
        }
        let slot = self
            .slots
            .get_mut(&key(request, worktree))
            .and_then(VecDeque::pop_front);
        let Some(answer) = slot
            .flatten()
            .filter(|answer| self.still_holds(request, answer))
            .filter(|answer| answer.from.call.is_some() || is_lent_from_afar(request, worktree))
        else {
            return false;
        };
        self.order_of.insert(call, answer.order);
        self.reserved.insert(answer.order, (call, answer));
        true
    }

    pub(super) fn lend(&mut self) -> Option<Event> {
        let (_, (call, answer)) = self.reserved.pop_first()?;
        Some(Event::CallFinished {
            call,
            outcome: answer.outcome,
            trace: answer.record.map(|record| {
                Arc::new(Trace {
                    record: Some(record),
                    ..Trace::default()
                })
            }),
            reused: Some(answer.from),
        })
    }

    pub(super) fn observe(&mut self, event: &Event) {
        match event {
            Event::AttemptStarted { start, .. } => self.disturbed |= start.grants.has_effects(),
            Event::CallFinished { call, .. } => {
                self.order_of
                    .remove(call)
                    .map(|order| self.reserved.remove(&order));
            }
            _ => {}
        }
    }

    /// A retry repeats no effect that succeeded. An edited script borrows only what cost something.
    fn still_holds(&self, request: &Request, answer: &Answer) -> bool {
        match request {
            Request::Agent(agent) => self.is_retry || agent.cache != Some(false),
            Request::Ask(question) => {
                !question.secret && (self.is_retry || question.cache != Some(false))
            }
            Request::Command(command) if self.is_retry => {
                let passed = answer
                    .outcome
                    .value()
                    .is_some_and(|value| value["code"] == 0);
                !self.disturbed || (passed && command.cache != Some(false))
            }
            Request::Command(command) => command.cache == Some(true),
            Request::ReadFile { .. } | Request::ListFiles { .. } => {
                self.is_retry && !self.disturbed
            }
            Request::WriteFile { .. }
            | Request::Sleep { .. }
            | Request::Workflow { .. }
            | Request::ListWorkflows
            | Request::Rehearse { .. }
            | Request::Persona { .. } => self.is_retry,
            // The new run needs its own copy.
            Request::WriteArtifact { .. } => false,
            // These do no harm twice, and a worktree may have been removed since.
            Request::Worktree { .. } | Request::Commit { .. } => false,
        }
    }
}

/// A run further back may have had another script, so only agents' answers are taken from it.
fn is_lent_from_afar(request: &Request, worktree: Option<&str>) -> bool {
    worktree.is_none() && matches!(request, Request::Agent(agent) if agent.cache != Some(false))
}

/// What was asked, without what only names the call or bounds its effort.
fn key(request: &Request, worktree: Option<&str>) -> Key {
    let mut asked = serde_json::to_value(request).unwrap_or_default();
    if let Some(fields) = asked.as_object_mut() {
        for incidental in ["label", "timeout_ms", "schema_retries", "retries", "cache"] {
            fields.remove(incidental);
        }
    }
    asked.sort_all_objects();
    Sha256::digest(format!("{asked} {worktree:?}")).into()
}
