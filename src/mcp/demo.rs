//! The bundled server. Its tools only compute, so it needs no grant. It speaks both revisions.

mod tools;

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

use self::tools::TOOLS;
use super::{Answer, ServerEntry, listing, result};
use crate::journal::{BUNDLED_SERVER, McpRequest};
use crate::support::limits::MAX_TEXT_BYTES;

/// The subcommand of `lab` that calls [`serve`].
pub(crate) const COMMAND: &str = "mcp-demo";

const REVISION: &str = "2026-07-28";
/// The revisions that begin with `initialize`, the latest first.
const OLDER_REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const PARSE_ERROR: i32 = -32700;
const METHOD_NOT_FOUND: i32 = -32601;

pub(super) fn entry() -> io::Result<ServerEntry> {
    let lab = std::env::current_exe()?.to_string_lossy().into_owned();
    Ok(ServerEntry {
        command: vec![lab, COMMAND.into()],
        keys: Vec::new(),
    })
}

/// What a client would make of this server's answer, with no process.
pub(crate) fn answer(request: &McpRequest) -> Answer {
    match &request.tool {
        Some(tool) => result::of_call(&call(tool, &request.arguments)),
        None => listing::tools(BUNDLED_SERVER, list()),
    }
}

/// Answers one message to a line, until the input ends.
pub(crate) fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        let mut bounded = input.by_ref().take(MAX_TEXT_BYTES as u64);
        if bounded.read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let response = match serde_json::from_slice(&line) {
            Ok(message) => respond(&message),
            Err(_) if line.trim_ascii().is_empty() => None,
            Err(error) => Some(error_response(
                &Value::Null,
                PARSE_ERROR,
                &error.to_string(),
            )),
        };
        if let Some(response) = response {
            writeln!(output, "{response}")?;
            output.flush()?;
        }
    }
}

/// `None` for a notification.
fn respond(message: &Value) -> Option<Value> {
    let (id, params) = (message.get("id")?, &message["params"]);
    let server = json!({"name": "lab-demo", "version": env!("CARGO_PKG_VERSION")});
    let mut result = match message["method"].as_str()? {
        "server/discover" => json!({
            "supportedVersions": [REVISION],
            "capabilities": {"tools": {}},
            "ttlMs": 0,
            "cacheScope": "public",
            "_meta": {"io.modelcontextprotocol/serverInfo": server},
        }),
        "initialize" => {
            let mut known = OLDER_REVISIONS.into_iter();
            let asked = known.find(|revision| params["protocolVersion"] == *revision);
            json!({
                "protocolVersion": asked.unwrap_or(OLDER_REVISIONS[0]),
                "capabilities": {"tools": {}},
                "serverInfo": server,
            })
        }
        "ping" => json!({}),
        "tools/list" => json!({"tools": list(), "ttlMs": 0, "cacheScope": "public"}),
        "tools/call" => call(
            params["name"].as_str().unwrap_or_default(),
            &params["arguments"],
        ),
        _ => return Some(error_response(id, METHOD_NOT_FOUND, "Method not found")),
    };
    if params["_meta"]["io.modelcontextprotocol/protocolVersion"].is_string() {
        result["resultType"] = "complete".into();
    }
    Some(json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

fn error_response(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

fn list() -> Vec<Value> {
    let described = TOOLS.iter().map(|tool| {
        json!({
            "name": tool.name,
            "description": tool.description,
            "inputSchema": tool.schema(),
            "annotations": {"readOnlyHint": true},
        })
    });
    described.collect()
}

fn call(name: &str, arguments: &Value) -> Value {
    let outcome = match TOOLS.iter().find(|tool| tool.name == name) {
        Some(tool) => (tool.run)(arguments).map_err(|error| error.to_string()),
        None => Err(format!("There is no tool `{name}`.")),
    };
    let (Ok(text) | Err(text)) = &outcome;
    json!({"content": [{"type": "text", "text": text}], "isError": outcome.is_err()})
}
