//! What a server has said so far. It outlives an exchange that is cut short.

use std::collections::HashMap;

use serde_json::Value;

use crate::agent::Trouble;
use crate::journal::{MAX_TEXT_BYTES, ToolUse, Trace};
use crate::text::{one_line, show};

const MOST_TOOLS: usize = 1000;

#[derive(Default)]
pub(in crate::agent) struct Heard {
    /// Since the last tool call: what came before that was narration.
    pub(in crate::agent) text: String,
    pub(in crate::agent) trace: Trace,
    /// Set by a response's last event.
    pub(in crate::agent) ending: Option<Result<(), Trouble>>,
    tool_by_id: HashMap<String, usize>,
}

impl Heard {
    pub(in crate::agent) fn say(&mut self, piece: &Value) {
        let piece = piece.as_str().unwrap_or_default();
        match self.text.len() + piece.len() > MAX_TEXT_BYTES {
            true => self.end(Err(Trouble::too_long())),
            false => self.text += piece,
        }
    }

    /// The first failure stands, whatever follows it.
    pub(in crate::agent) fn end(&mut self, ending: Result<(), Trouble>) {
        if !matches!(self.ending, Some(Err(_))) {
            self.ending = Some(ending);
        }
    }

    /// Ends with the error that an event reports.
    pub(in crate::agent) fn fail(&mut self, event: &Value) {
        let status = [&event["error"]["code"], &event["code"]].map(Value::as_u64);
        let message = complaint(event);
        self.end(Err(Trouble::from_message(
            &message,
            status[0].or(status[1]),
        )));
    }

    /// A call may be announced again, once its input is known.
    pub(in crate::agent) fn use_tool(&mut self, id: &str, name: &str, input: &Value) {
        let tools = &mut self.trace.tools;
        if !self.tool_by_id.contains_key(id) {
            self.text.clear();
            if tools.len() < MOST_TOOLS {
                self.tool_by_id.insert(id.into(), tools.len());
                tools.push(ToolUse {
                    name: one_line(name, 100),
                    target: String::new(),
                    failed: false,
                });
            }
        }
        let parsed = (input.as_str()).and_then(|json| serde_json::from_str::<Value>(json).ok());
        let input = parsed.as_ref().unwrap_or(input);
        let keys = ["file_path", "command", "pattern", "url", "query", "path"];
        let target = keys.iter().find_map(|key| input[key].as_str());
        if let (Some(target), Some(index)) = (target, self.tool_by_id.get(id)) {
            tools[*index].target = one_line(target, 2000);
        }
    }

    pub(in crate::agent) fn tool_failed(&mut self, id: &str) {
        if let Some(index) = self.tool_by_id.get(id) {
            self.trace.tools[*index].failed = true;
        }
    }
}

/// The words of an error, wherever its server puts them.
pub(super) fn complaint(body: &Value) -> String {
    let places = [
        &body["error"]["message"],
        &body["error"],
        &body["message"],
        &body["detail"],
    ];
    let words = places.into_iter().find(|place| !place.is_null());
    show(words.unwrap_or(body)).into_owned()
}
