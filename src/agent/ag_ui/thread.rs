//! One call's conversation. A run that pauses ends its response, and the next run has the answers.

use serde_json::{Value, json};

use super::permission::{PANDO_PERMISSION, PANDO_QUESTION, allows, allows_pando};
use crate::agent::http::Heard;
use crate::agent::{Tools, Trouble};
use crate::journal::Code;
use crate::text::one_line;

const MOST_OPEN_CALLS: usize = 100;
const LONGEST_ARGUMENTS: usize = 1 << 20;

pub(super) struct Thread {
    id: String,
    messages: Vec<Value>,
    /// The last snapshot. Every update is in the call's log.
    state: Value,
    resume: Vec<Value>,
    /// The tool calls that have no result yet.
    open: Vec<ToolCall>,
    outcome: Value,
}

struct ToolCall {
    id: String,
    name: String,
    arguments: String,
}

impl Thread {
    pub(super) fn new(prompt: &str) -> Self {
        Self {
            id: fresh_id(),
            messages: vec![json!({"id": fresh_id(), "role": "user", "content": prompt})],
            state: json!({}),
            resume: Vec::new(),
            open: Vec::new(),
            outcome: Value::Null,
        }
    }

    pub(super) fn next_input(&mut self) -> Value {
        let mut input = json!({
            "threadId": self.id, "runId": fresh_id(), "messages": self.messages,
            "state": self.state, "tools": [], "context": [], "forwardedProps": {},
        });
        if !self.resume.is_empty() {
            input["resume"] = std::mem::take(&mut self.resume).into();
        }
        input
    }

    pub(super) fn note(&mut self, heard: &mut Heard, event: &Value) {
        let text = |key: &str| event[key].as_str().unwrap_or_default();
        match text("type") {
            "TEXT_MESSAGE_START" if !heard.text.is_empty() => heard.say(&json!("\n\n")),
            "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK" => heard.say(&event["delta"]),
            "TOOL_CALL_START" | "TOOL_CALL_ARGS" | "TOOL_CALL_CHUNK" => {
                self.note_call(
                    heard,
                    text("toolCallId"),
                    text("toolCallName"),
                    text("delta"),
                );
            }
            "TOOL_CALL_RESULT" => self.open.retain(|call| call.id != text("toolCallId")),
            "STATE_SNAPSHOT" => self.state = event["snapshot"].clone(),
            "MESSAGES_SNAPSHOT" => {
                if let Some(messages) = event["messages"].as_array() {
                    self.messages.clone_from(messages);
                }
            }
            "RUN_ERROR" => heard.fail(event),
            "RUN_FINISHED" => {
                self.outcome = event["outcome"].clone();
                if heard.text.is_empty() {
                    heard.say(&event["result"]);
                }
                heard.end(match self.outcome_type() {
                    "" | "success" | "interrupt" => Ok(()),
                    other => {
                        let message = format!("the agent's run ended as {}", one_line(other, 100));
                        Err(Trouble::new(Code::AgentFailed, message))
                    }
                });
            }
            _ => {}
        }
    }

    fn note_call(&mut self, heard: &mut Heard, id: &str, name: &str, more: &str) {
        if !name.is_empty() && self.open.iter().all(|call| call.id != id) {
            if self.open.len() == MOST_OPEN_CALLS {
                self.open.remove(0);
            }
            self.open.push(ToolCall {
                id: id.into(),
                name: name.into(),
                arguments: String::new(),
            });
        }
        // A chunk with no id continues the latest call.
        let mut latest_first = self.open.iter_mut().rev();
        let Some(call) = latest_first.find(|call| id.is_empty() || call.id == id) else {
            return;
        };
        let fits = call.arguments.len() + more.len() <= LONGEST_ARGUMENTS;
        call.arguments += if fits { more } else { "" };
        if call.name != PANDO_PERMISSION {
            let may_be_whole = more.trim_end().ends_with('}');
            let input = if may_be_whole { &*call.arguments } else { "" };
            heard.use_tool(&call.id, &call.name, &json!(input));
        }
    }

    /// The protocol has `{"type": "interrupt"}`, and Pando has the bare word.
    fn outcome_type(&self) -> &str {
        let named = self.outcome["type"].as_str().or(self.outcome.as_str());
        named.unwrap_or_default()
    }

    pub(super) fn is_paused(&self) -> bool {
        self.outcome_type() == "interrupt"
    }

    /// Answers all that a paused run waits for, and returns a line about each answer.
    pub(super) fn decide(
        &mut self,
        held: &Tools,
        heard: &mut Heard,
    ) -> Result<Vec<String>, Trouble> {
        heard.text.clear();
        let outcome = self.outcome.take();
        let interrupts = outcome["interrupts"].as_array().into_iter().flatten();
        let mut decisions = Vec::from_iter(interrupts.map(|one| self.resolve(one, held, heard)));
        let is_pandos =
            |call: &mut ToolCall| [PANDO_PERMISSION, PANDO_QUESTION].contains(&&*call.name);
        if decisions.is_empty() {
            for call in Vec::from_iter(self.open.extract_if(.., is_pandos)) {
                decisions.push(self.answer_pando(&call, held, heard));
            }
        }
        match decisions.is_empty() {
            true => Err(Trouble::new(
                Code::AgentFailed,
                "the agent paused, and did not say what it waits for",
            )),
            false => Ok(decisions),
        }
    }

    fn resolve(&mut self, interrupt: &Value, held: &Tools, heard: &mut Heard) -> String {
        let (id, about) = (&interrupt["id"], &interrupt["toolCallId"]);
        let Some(call) = self.open.iter().find(|call| *about == call.id) else {
            (self.resume).push(json!({"interruptId": id, "status": "cancelled"}));
            return "declined a question".into();
        };
        let is_approved = allows(held, &call.name);
        if !is_approved {
            heard.tool_failed(&call.id);
        }
        let payload = json!({"approved": is_approved});
        (self.resume).push(json!({"interruptId": id, "status": "resolved", "payload": payload}));
        recall(&mut self.messages, call);
        verdict(is_approved, &call.name)
    }

    fn answer_pando(&mut self, call: &ToolCall, held: &Tools, heard: &mut Heard) -> String {
        let request: Value = serde_json::from_str(&call.arguments).unwrap_or_default();
        let tool = request["toolName"].as_str().unwrap_or_default();
        let is_approved = allows_pando(held, &request);
        let (content, decision) = match &*call.name {
            PANDO_QUESTION => (json!({"cancelled": true}), "declined a question".into()),
            _ => (json!({"approved": is_approved}), verdict(is_approved, tool)),
        };
        // The request stands beside the call that it is about, which is still open.
        if let (false, Some(refused)) = (is_approved, self.open.iter().rfind(|c| c.name == tool)) {
            heard.tool_failed(&refused.id);
        }
        recall(&mut self.messages, call);
        self.messages.push(json!({
            "id": fresh_id(), "role": "tool", "toolCallId": call.id, "content": content.to_string(),
        }));
        decision
    }
}

/// A server that keeps no history must be shown the call that an answer is for.
fn recall(messages: &mut Vec<Value>, call: &ToolCall) {
    let known = messages.iter().filter_map(|m| m["toolCalls"].as_array());
    if known.flatten().all(|known| known["id"] != call.id) {
        let function = json!({"name": call.name, "arguments": call.arguments});
        let calls = json!([{"id": call.id, "type": "function", "function": function}]);
        messages.push(json!({"id": fresh_id(), "role": "assistant", "toolCalls": calls}));
    }
}

fn verdict(is_approved: bool, tool: &str) -> String {
    let verb = if is_approved { "allowed" } else { "refused" };
    format!("{verb} {}", one_line(tool, 100))
}

/// A random UUID, which some servers insist on.
fn fresh_id() -> String {
    let hex = format!("{:032x}", fastrand::u128(..));
    let parts = [0..8, 8..12, 13..16, 17..20, 20..32].map(|range| &hex[range]);
    let [a, b, c, d, e] = parts;
    format!("{a}-{b}-4{c}-8{d}-{e}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::http::replay;

    fn hear(thread: &mut Thread, events: Value) -> Heard {
        let events = events.as_array().unwrap().iter();
        let stream: String = events.map(|event| format!("data: {event}\n\n")).collect();
        replay(&stream, |heard, _, event| thread.note(heard, event))
    }

    #[test]
    fn each_interrupt_gets_its_answer_in_the_next_run() {
        let mut thread = Thread::new("Tidy up");
        let interrupts = json!([{"id": "i1", "reason": "tool_call", "toolCallId": "t1"}, {"id": "i2", "reason": "input_required"}]);
        let events = json!([
            {"type": "TEXT_MESSAGE_CHUNK", "delta": "First, a file."},
            {"type": "TOOL_CALL_CHUNK", "toolCallId": "t1", "toolCallName": "write", "delta": "{\"path\":"},
            {"type": "TOOL_CALL_CHUNK", "delta": "\"a.txt\"}"},
            {"type": "STATE_SNAPSHOT", "snapshot": {"step": 1}},
            {"type": "RUN_FINISHED", "outcome": {"type": "interrupt", "interrupts": interrupts}},
        ]);
        let mut heard = hear(&mut thread, events);
        assert!(thread.is_paused());
        let decisions = thread.decide(&Tools::default(), &mut heard).unwrap();
        assert_eq!(decisions, ["refused write", "declined a question"]);
        let tool = &heard.trace.tools[0];
        assert_eq!((&*tool.target, tool.failed), ("a.txt", true));

        let input = thread.next_input();
        let resume = json!([
            {"interruptId": "i1", "status": "resolved", "payload": {"approved": false}},
            {"interruptId": "i2", "status": "cancelled"},
        ]);
        assert_eq!(
            (&input["resume"], &input["state"]["step"]),
            (&resume, &json!(1))
        );
        assert_eq!(input["messages"][1]["toolCalls"][0]["id"], "t1");
    }

    #[test]
    fn fuzz_runs_that_pause() {
        let interrupts = json!([{"id": "i1", "toolCallId": "t1"}, {"id": "i2"}]);
        let events = [
            json!({"type": "MESSAGES_SNAPSHOT", "messages": [{"toolCalls": [{"id": "t0"}]}]}),
            json!({"type": "TOOL_CALL_START", "toolCallId": "t1", "toolCallName": "write"}),
            json!({"type": "TOOL_CALL_ARGS", "toolCallId": "t1", "delta": r#"{"path": "a"}"#}),
            json!({"type": "RUN_FINISHED", "outcome": {"type": "interrupt", "interrupts": interrupts}}),
            json!({"type": "TOOL_CALL_CHUNK", "toolCallId": "t2", "toolCallName": PANDO_PERMISSION}),
            json!({"type": "TOOL_CALL_CHUNK", "delta": r#"{"toolName": "write"}"#}),
            json!({"type": "RUN_FINISHED", "outcome": "interrupt"}),
            json!({"type": "TOOL_CALL_RESULT", "toolCallId": "t1"}),
            json!({"type": "TEXT_MESSAGE_CONTENT", "delta": "Refused."}),
            json!({"type": "RUN_FINISHED", "result": "Done"}),
        ];
        let stream = String::from_iter(events.map(|event| format!("data: {event}\n\n")));
        let error = r#"data: {"type": "RUN_ERROR", "message": "Busy", "code": 429}"#;
        crate::agent::fuzz::server("ag-ui", vec![stream, error.into()], || {
            let mut thread = Thread::new("Hello");
            move |heard: &mut Heard, _: &str, event: &Value| {
                thread.note(heard, event);
                if thread.is_paused() {
                    let decisions = thread.decide(&Tools::default(), heard).unwrap_or_default();
                    assert!(decisions.iter().all(|said| !said.starts_with("allowed")));
                }
            }
        });
    }

    #[test]
    fn only_a_finished_run_is_an_answer() {
        let said = json!({"type": "TEXT_MESSAGE_CONTENT", "delta": "Hi"});
        for (last, ending) in [
            (json!({"type": "RUN_FINISHED"}), Some(Ok(()))),
            (json!({"type": "TEXT_MESSAGE_END"}), None),
            (
                json!({"type": "RUN_FINISHED", "outcome": {"type": "cancelled"}}),
                Some(Err(Code::AgentFailed)),
            ),
            (
                json!({"type": "RUN_ERROR", "message": "429 Too Many Requests"}),
                Some(Err(Code::RateLimited)),
            ),
        ] {
            let heard = hear(&mut Thread::new("Hello"), json!([said, last]));
            let found = heard
                .ending
                .map(|ending| ending.map_err(|trouble| trouble.failure.code));
            assert_eq!((&*heard.text, found), ("Hi", ending), "{last}");
        }
    }

    #[test]
    fn a_pause_with_nothing_to_answer_is_a_failure() {
        let mut thread = Thread::new("Hello");
        let mut heard = hear(
            &mut thread,
            json!([{"type": "RUN_FINISHED", "outcome": "interrupt"}]),
        );
        assert!(thread.decide(&Tools::default(), &mut heard).is_err());
    }
}
