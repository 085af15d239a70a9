//! Any server with OpenAI's chat completions: llama.cpp, Ollama, vLLM or a gateway.

use serde_json::{Map, Value, json};

use super::http::{Heard, Link, Protocol};
use super::kind::{Kind, ToolControl, Transport};
use super::{Trouble, Turn};
use crate::journal::{Code, Usage};
use crate::text::one_line;

pub(super) static KIND: Kind = Kind {
    tested_with: Some("llama.cpp 3c585b3"),
    tools: ToolControl::Absent,
    takes_effort: true,
    reports_tokens: true,
    enforcement: |_| "The model has no tools: it sees only its prompts.",
    how_to_install: "Check `url`, which usually ends in /v1, and `model` in the agent's entry in lab.toml.",
    how_to_log_in: "Put the key in a variable, and name that with `api_key_env` in lab.toml.",
    ..Kind::new("openai", Transport::Http(&PROTOCOL))
};

static PROTOCOL: Protocol = Protocol {
    key_header: ("authorization", "Bearer "),
    answer: |link, turn| Box::pin(answer(link, turn)),
    describe: |link| Box::pin(describe(link)),
};

async fn answer(link: &mut Link, turn: &Turn) -> Result<String, Trouble> {
    let mut wishes = wishes(turn);
    loop {
        let body = body(turn, &wishes, &link.endpoint.request);
        let Err(setback) = link.post(&["chat", "completions"], &body, note).await else {
            return Ok(link.heard.text.clone());
        };
        let said = setback.trouble.failure.message.to_lowercase();
        let wish = match said.contains("reasoning") || said.contains("think") {
            true => "reasoning_effort",
            false => "response_format",
        };
        if !matches!(setback.status, Some(400 | 422)) || wishes.remove(wish).is_none() {
            return Err(setback.trouble);
        }
        link.remark(&format!("asking again without {wish}"));
    }
}

/// The fields that a call can do without. Servers and models differ in which they take, and say so
/// only by refusing. The schema is in the prompt as well, and `lab` validates the reply.
fn wishes(turn: &Turn) -> Map<String, Value> {
    let effort = turn.effort.as_ref().map(|effort| json!(effort));
    let format = turn.schema.as_ref().map(
        |schema| json!({"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}),
    );
    let wishes = [("reasoning_effort", effort), ("response_format", format)].into_iter();
    let wishes = wishes.filter_map(|(field, value)| Some((field.into(), value?)));
    wishes.collect()
}

fn body(turn: &Turn, wishes: &Map<String, Value>, extras: &Map<String, Value>) -> Value {
    let instructions = [&turn.system_prompt, &turn.append_system_prompt];
    let instructions = Vec::from_iter(instructions.into_iter().flatten().cloned()).join("\n\n");
    let mut messages = vec![json!({"role": "user", "content": turn.prompt_with_schema()})];
    if !instructions.is_empty() {
        messages.insert(0, json!({"role": "system", "content": instructions}));
    }
    let mut body = json!({"messages": messages, "stream": true});
    if let Some(model) = &turn.model {
        body["model"] = json!(model);
    }
    if extras.get("stream") != Some(&Value::Bool(false)) {
        body["stream_options"] = json!({"include_usage": true});
    }
    for (field, value) in wishes.iter().chain(extras) {
        body[field] = value.clone();
    }
    body
}

/// A piece of a stream, or a whole completion.
fn note(heard: &mut Heard, _: &str, event: &Value) {
    if !event["error"].is_null() {
        return heard.fail(event);
    }
    if let Some(model) = event["model"].as_str().filter(|model| !model.is_empty()) {
        heard.trace.model = Some(one_line(model, 200));
    }
    let counts = &event["usage"];
    if let Some(input_tokens) = counts["prompt_tokens"].as_u64() {
        let cached = &counts["prompt_tokens_details"]["cached_tokens"];
        heard.trace.usage = Some(Usage {
            input_tokens,
            cached_tokens: cached.as_u64().unwrap_or(0),
            output_tokens: counts["completion_tokens"].as_u64().unwrap_or(0),
            cost_usd: None,
        });
    }
    let choice = &event["choices"][0];
    let part = choice.get("delta").unwrap_or(&choice["message"]);
    heard.say(&part["content"]);
    let problem = match choice["finish_reason"].as_str() {
        None | Some("") => return,
        Some("length") => {
            "the reply was cut off at the limit of tokens. Raise the server's, or `max_tokens` \
             under `request` in lab.toml"
        }
        Some("content_filter") => "the provider's content filter stopped the reply",
        Some("error" | "abort") => "the server gave up on the reply",
        Some(_) => return heard.end(Ok(())),
    };
    heard.end(Err(Trouble::new(Code::AgentFailed, problem)));
}

async fn describe(link: &mut Link) -> Result<String, Trouble> {
    let listing = link.get(&["models"]).await?;
    let models = listing["data"].as_array().into_iter().flatten();
    let ids = Vec::from_iter(models.filter_map(|model| model["id"].as_str()));
    Ok(match ids.is_empty() {
        true => "it lists no models".into(),
        false => format!("it serves {}", one_line(&ids.join(", "), 200)),
    })
}

#[cfg(test)]
mod tests {
    use super::super::http::replay;
    use super::*;

    fn recorded(name: &str) -> Heard {
        let path = format!("{}/tests/transcripts/{name}", env!("CARGO_MANIFEST_DIR"));
        replay(&std::fs::read_to_string(path).unwrap(), note)
    }

    #[test]
    fn a_stream_and_a_whole_completion_give_the_same_answer() {
        let (streamed, whole) = (recorded("llama-ok.sse"), recorded("llama-whole.json"));
        assert!(whole.text.starts_with("The capital of France is Paris."));
        assert_eq!(streamed.text, whole.text);
        for (heard, cached) in [(streamed, 0), (whole, 36)] {
            assert_eq!(heard.ending, Some(Ok(())));
            assert_eq!(heard.trace.model.unwrap(), "smollm2-135m");
            let usage = heard.trace.usage.unwrap();
            let counts = (usage.input_tokens, usage.cached_tokens, usage.output_tokens);
            assert_eq!(counts, (37, cached, 44));
        }
    }

    #[test]
    fn fuzz_completions() {
        let seeds = crate::fuzzer::seeds("tests/transcripts", |name| name.starts_with("llama-"));
        crate::agent::fuzz::server("openai", seeds, || note);
    }

    #[test]
    fn a_reply_that_was_cut_off_fails_and_its_tokens_still_count() {
        let heard = recorded("llama-cut-off.sse");
        let failure = heard.ending.unwrap().unwrap_err().failure;
        assert!(failure.message.contains("max_tokens"));
        assert_eq!(heard.trace.usage.unwrap().output_tokens, 3);
    }

    #[test]
    fn an_error_inside_a_stream_outweighs_a_later_stop() {
        let stream = r#"data: {"error": {"code": 429, "message": "Slow down"}}

data: {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}"#;
        let failure = replay(stream, note).ending.unwrap().unwrap_err().failure;
        assert_eq!(failure.code, Code::RateLimited);
    }

    #[test]
    fn noise_and_thinking_are_skipped_and_text_is_exact() {
        let stream = "\u{feff}: keep-alive\r\n\r\ndata: null\r\n\r\nloading weights\r\n\r\n\
            data: {\"choices\":[{\"delta\":{\"content\":null,\"reasoning_content\":\"hm\"}}]}\r\n\r\n\
            data:{\"choices\":[{\"delta\":{\"content\":\"日本\u{2028}語\"}}]}\r\n\r\n";
        let heard = replay(stream, note);
        assert_eq!((&*heard.text, heard.ending), ("日本\u{2028}語", None));
    }
}
