//! One chat completion, asked again without the optional fields that its server refuses.

use serde_json::{Map, Value, json};

use super::completion::Completion;
use super::{tool_calls, truncation};
use crate::agent::http::HttpClient;
use crate::agent::{AgentError, Turn};
use crate::journal::{Code, Conversation, Message, Speaker, ToolCall};

const EFFORT: &str = "reasoning_effort";
const FORMAT: &str = "response_format";
/// OpenAI refuses these in a request that offers no tools.
const ONLY_WITH_TOOLS: [&str; 2] = ["parallel_tool_calls", "tool_choice"];

/// A request remembers what the server refused, so that the next turn does not offer that again.
pub(super) struct Request<'a> {
    model: Option<&'a str>,
    optional: Map<String, Value>,
    /// The fields under `request` in `lab.toml`.
    extras: Map<String, Value>,
}

/// The messages that a call begins with.
pub(super) fn opening(turn: &Turn) -> Conversation {
    opening_with(turn, None, "")
}

/// `guidance` follows the turn's own instructions, and `preface` goes before its prompt.
pub(super) fn opening_with(turn: &Turn, guidance: Option<&str>, preface: &str) -> Conversation {
    let own = [&turn.system_prompt, &turn.append_system_prompt];
    let own = own.into_iter().flat_map(Option::as_deref);
    let instructions = Vec::from_iter(own.chain(guidance)).join("\n\n");
    let said = [
        Message::new(Speaker::System, instructions),
        Message::new(
            Speaker::User,
            preface.to_owned() + &turn.prompt_with_schema(),
        ),
    ];
    let mut conversation = turn.chat.clone().unwrap_or_default();
    let said = said.into_iter().filter(|it| !it.content.is_empty());
    conversation.messages.extend(said.map(Into::into));
    conversation
}

impl<'a> Request<'a> {
    pub(super) fn new(client: &HttpClient, turn: &'a Turn, schema: Option<&Value>) -> Self {
        let extras = client.endpoint.request.clone();
        let mut optional = optional_fields(turn, schema);
        optional.retain(|field, _| !extras.contains_key(field));
        Self {
            model: turn.model.as_deref(),
            optional,
            extras,
        }
    }

    /// What the model said, and the tools that it called.
    pub(super) async fn send(
        &mut self,
        client: &mut HttpClient,
        conversation: &Conversation,
    ) -> Result<(String, Vec<ToolCall>), AgentError> {
        loop {
            let body = self.body(conversation);
            let mut completion = Completion::after(client.response.trace.usage);
            client.response.set_text("");
            client.response.end_thought();
            let sent = client.post(&["chat", "completions"], &body, |response, _, event| {
                completion.note(response, event)
            });
            let Err(error) = sent.await else {
                truncation::check(client, &body, &completion).await?;
                let calls = completion.tool_calls.into_calls();
                return Ok((client.response.text.clone(), calls));
            };
            let failure = &error.cause.failure;
            if !matches!(error.status, Some(400 | 422)) || failure.code != Code::AgentFailed {
                return Err(error.cause);
            }
            let complaint = without_names(&failure.message, self.model);
            match adapt(&complaint, &mut self.optional, &mut self.extras) {
                Some(change) => client.log_note(&format!("asking again {change}")),
                None => return Err(error.cause),
            }
        }
    }

    fn body(&self, conversation: &Conversation) -> Value {
        let messages = conversation.messages.iter();
        let messages: Value = messages.map(|it| tool_calls::message(it)).collect();
        let mut body = Map::from_iter([("messages".into(), messages)]);
        body.insert("stream".into(), true.into());
        body.extend(self.model.map(|model| ("model".into(), model.into())));
        if self.extras.get("stream") != Some(&Value::Bool(false)) {
            body.insert("stream_options".into(), json!({"include_usage": true}));
        }
        body.extend(self.optional.clone());
        body.extend(self.extras.clone());
        if !conversation.tools.is_empty() {
            body.insert("tools".into(), tool_calls::tools(&conversation.tools));
        } else if !body.contains_key("tools") {
            body.retain(|field, _| !ONLY_WITH_TOOLS.contains(&field.as_str()));
        }
        body.into()
    }
}

/// The fields that a call can do without. Servers and models differ in which they take, and say so
/// only by refusing. The schema is in the prompt as well, and `lab` validates the reply.
fn optional_fields(turn: &Turn, schema: Option<&Value>) -> Map<String, Value> {
    let mut fields = Map::new();
    if let Some(effort) = turn.effort.as_deref() {
        let effort = if effort == "off" { "none" } else { effort };
        fields.insert(EFFORT.into(), effort.into());
    }
    if let Some(schema) = schema {
        let format =
            json!({"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}});
        fields.insert(FORMAT.into(), format);
    }
    fields
}

/// The message in lower case, without URLs or the model's name, which may contain "thinking".
fn without_names(message: &str, model: Option<&str>) -> String {
    let model = model.unwrap_or_default().to_lowercase();
    let is_name = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let untagged = word.trim_end_matches(":latest");
        word.contains("://")
            || word == model
            || untagged.rsplit('/').next() == model.rsplit('/').next()
    };
    let message = message.to_lowercase();
    Vec::from_iter(message.split_whitespace().filter(|word| !is_name(word))).join(" ")
}

/// Changes the field that a refusal is most likely about, and says how. `None` if none is left.
fn adapt(
    complaint: &str,
    optional: &mut Map<String, Value>,
    extras: &mut Map<String, Value>,
) -> Option<String> {
    let mentions = |words: &[&str]| words.iter().any(|word| complaint.contains(word));
    if mentions(&["max_completion_tokens"])
        && let Some(limit) = extras.remove("max_tokens")
    {
        extras.entry("max_completion_tokens").or_insert(limit);
        return Some("with max_completion_tokens in place of max_tokens".into());
    }
    let is_about_effort = mentions(&["reasoning", "think", "effort"])
        && !mentions(&[FORMAT, "schema", "structured output"]);
    let order = match is_about_effort {
        true => [EFFORT, FORMAT],
        false => [FORMAT, EFFORT],
    };
    let field = order
        .into_iter()
        .find(|field| optional.contains_key(*field))?;
    // Every server that takes an effort knows the levels in the middle.
    let nearest = match optional.remove(field)?.as_str() {
        Some("minimal") if is_about_effort => "low",
        Some("xhigh" | "max") if is_about_effort => "high",
        _ => return Some(format!("without {field}")),
    };
    optional.insert(field.into(), nearest.into());
    Some(format!("with {field} {nearest}"))
}
