//! The turns of `chat()` as conversations: what was said, each tool call with its result, and how
//! the context grew.

use std::collections::HashMap;
use std::fmt;

use super::run::grouped;
use crate::journal::{Call, CallId, ChatTurn, Message, Run, Speaker};
use crate::support::language::{counted, t};
use crate::support::text::one_line;

/// These keep a page small. The calls and the journal have the rest.
const MAX_CONVERSATIONS: usize = 12;
const MAX_TURNS: usize = 60;
const MAX_LINES: usize = 12;
const MAX_CHARS: usize = 300;

pub(crate) struct Thread {
    /// Up to [`MAX_TURNS`], from the start.
    pub(crate) turns: Vec<TurnView>,
    pub(crate) turns_left_out: usize,
    /// The largest [`TurnView::size`].
    largest: u64,
}

pub(crate) struct TurnView {
    pub(crate) call: CallId,
    pub(crate) label: String,
    /// What the model was sent, like `5 messages, 1,200 tokens`.
    pub(crate) context: String,
    pub(crate) lines: Vec<Line>,
    /// In tokens, or in messages for an agent that reports none.
    size: u64,
}

pub(crate) struct Line {
    /// A message's role, `call` for a tool call, or `context` for a change to earlier messages.
    pub(crate) speaker: String,
    pub(crate) text: String,
    /// What a tool call gave, if a later turn sent it.
    pub(crate) result: Option<String>,
    tool_call_id: Option<String>,
}

/// In the order in which they began, and how many more there are.
pub(crate) fn conversations(run: &Run) -> (Vec<Thread>, usize) {
    let mut threads: Vec<Thread> = Vec::new();
    // Each turn's conversation, and how many messages it sent.
    let mut known = HashMap::<CallId, (usize, usize)>::new();
    for call in run.all_calls() {
        let Some(turn) = call.request.chat() else {
            continue;
        };
        let base = turn.after.and_then(|after| known.get(&after)).copied();
        let before = base.map_or(0, |(_, messages)| messages);
        let messages = (before + turn.inserted().count()).saturating_sub(turn.removed());
        let continued = base.filter(|_| continues(run, turn));
        let index = continued.map_or(threads.len(), |(index, _)| index);
        known.insert(call.id, (index, messages));
        if index == threads.len() {
            threads.push(Thread {
                turns: Vec::new(),
                turns_left_out: 0,
                largest: 1,
            });
        }
        if index < MAX_CONVERSATIONS {
            threads[index].add(run, call, turn, messages);
        }
    }
    let left_out = threads.len().saturating_sub(MAX_CONVERSATIONS);
    threads.truncate(MAX_CONVERSATIONS);
    (threads, left_out)
}

/// A turn may be stored as edits to one that merely began alike. It continues it only if it sends
/// that turn's reply back.
fn continues(run: &Run, turn: &ChatTurn) -> bool {
    turn.inserted().count() > new_messages(run, turn).len()
}

/// The messages that a turn adds, without the reply to the turn before.
fn new_messages<'a>(run: &Run, turn: &'a ChatTurn) -> Vec<&'a Message> {
    let earlier = turn.after.and_then(|after| run.call(after)?.chat_reply());
    let is_that_reply = |message: &Message| {
        earlier.as_ref().is_some_and(|reply| {
            let ids =
                |it: &Message| Vec::from_iter(it.tool_calls.iter().map(|call| call.id.clone()));
            message.role == reply.role
                && message.content == reply.content
                && ids(message) == ids(reply)
        })
    };
    turn.inserted().filter(|it| !is_that_reply(it)).collect()
}

impl Thread {
    /// A turn's context as a share of the largest, from 0 to 100.
    pub(crate) fn percent(&self, turn: &TurnView) -> u64 {
        (100.0 * turn.size as f64 / self.largest as f64) as u64
    }

    fn add(&mut self, run: &Run, call: &Call, turn: &ChatTurn, messages: usize) {
        let mut lines = Vec::new();
        if turn.removed() > 0 && !self.turns.is_empty() {
            let dropped = t(
                "{n} earlier message dropped or replaced|{n} earlier messages dropped or replaced",
            )
            .with("n", turn.removed())
            .to_string();
            lines.push(Line::new("context", &dropped));
        }
        for message in new_messages(run, turn) {
            match (self.call_answered_by(message), message.role) {
                (Some(line), _) => line.result = Some(one_line(&message.content, MAX_CHARS)),
                // It stands in for a result that is shown already.
                (None, Speaker::Tool) if turn.removed() > 0 => {}
                (None, role) => lines.push(Line::new(role, &message.content)),
            }
        }
        if self.turns.len() == MAX_TURNS {
            self.turns_left_out += 1;
            return;
        }
        lines.drain(..lines.len().saturating_sub(MAX_LINES));
        lines.extend(reply_lines(call));
        let usage = call.attempts.last().and_then(|it| it.trace.as_ref()?.usage);
        let mut context = counted(messages, "message");
        if let Some(usage) = usage {
            let tokens = match run.is_simulated() {
                true => t("{n} simulated tokens"),
                false => t("{n} tokens"),
            };
            context += &format!(", {}", tokens.with("n", grouped(usage.input_tokens)));
            if usage.cached_tokens > 0 {
                context += &format!(
                    " ({})",
                    t("{n} cached").with("n", grouped(usage.cached_tokens))
                );
            }
        }
        let size = usage.map_or(messages as u64, |usage| usage.input_tokens);
        self.largest = self.largest.max(size);
        let label = one_line(&call.label(), 60);
        self.turns.push(TurnView {
            call: call.id,
            label,
            context,
            lines,
            size,
        });
    }

    fn call_answered_by(&mut self, message: &Message) -> Option<&mut Line> {
        let id = message.tool_call_id.as_ref()?;
        let mut lines = self.turns.iter_mut().rev().flat_map(|turn| &mut turn.lines);
        lines.find(|line| line.tool_call_id.as_ref() == Some(id) && line.result.is_none())
    }
}

/// For a terminal.
impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for turn in &self.turns {
            let bar = "█".repeat(self.percent(turn).div_ceil(10) as usize);
            writeln!(f, "#{} {}  {bar} {}", turn.call, turn.label, turn.context)?;
            for line in &turn.lines {
                writeln!(f, "  {:<10}{}", line.speaker, line.text)?;
                if let Some(result) = &line.result {
                    writeln!(f, "  {:<10}{result}", "result")?;
                }
            }
        }
        match self.turns_left_out {
            0 => Ok(()),
            count => writeln!(f, "The journal has {}.", counted(count, "more turn")),
        }
    }
}

fn reply_lines(call: &Call) -> Vec<Line> {
    let Some(reply) = call.chat_reply() else {
        return Vec::from_iter(call.failure().map(|it| Line::new("failed", &it.message)));
    };
    let said = Some(&reply.content).filter(|content| !content.trim().is_empty());
    let calls = reply.tool_calls.iter().take(MAX_LINES).map(|call| Line {
        tool_call_id: Some(call.id.clone()),
        ..Line::new("call", &call.signature())
    });
    let said = said.map(|content| Line::new(reply.role, content));
    said.into_iter().chain(calls).collect()
}

impl Line {
    fn new(speaker: impl ToString, text: &str) -> Self {
        Self {
            speaker: speaker.to_string(),
            text: one_line(text, MAX_CHARS),
            result: None,
            tool_call_id: None,
        }
    }
}
