//! Running a learner's script through an exercise's scenarios.
//!
//! The exercise's `checks.js` plays the model and then marks each run, in a VM of its own. The
//! learner's script sees only its input and the replies.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::exercises::Exercise;
use crate::journal::{Call, Code, Conversation, Event, Evidence, Limits, Message, Run, ToolCall};
use crate::run::Rehearsal;
use crate::script::check;
use crate::script::scaffold::{RawInput, Scaffold};
use crate::script::vm::{Program, Vm};
use crate::support::text::{one_line, show};
use crate::workspace::{ScaffoldFiles, Workspace};

/// It follows an exercise's `checks.js`, and makes a simulator script of it.
pub(crate) const HARNESS: &str = concat!(
    "\n",
    include_str!("../../scaffolds/exercises/harness.js"),
    "\nexport const meta = { anyTask: true, history: true, commands: true };\n",
);
const MAX_CALLS: usize = 50;
const MAX_ROLES_SHOWN: usize = 8;
/// Stops an endless loop that waits on something other than agents.
const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Serialize)]
pub(crate) struct Verdict {
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) evidence: Evidence,
    pub(crate) passed: bool,
    /// What kept the script from running at all.
    pub(crate) errors: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) scenarios: Vec<Mark>,
    pub(crate) untried: usize,
}

#[derive(Serialize)]
pub(crate) struct Mark {
    pub(crate) name: String,
    pub(crate) passed: bool,
    pub(crate) input: Value,
    pub(crate) miss: Option<Mismatch>,
    pub(crate) transcript: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Mismatch {
    pub(crate) expected: String,
    pub(crate) got: String,
}

#[derive(Deserialize)]
struct Scenario {
    name: String,
    input: Value,
    /// What the person says to each question.
    answers: Vec<String>,
}

/// An exercise's `checks.js`, loaded in a VM.
struct Checker {
    source: String,
    program: Arc<Program>,
    vm: Vm,
}

impl Checker {
    fn new(exercise: &Exercise) -> Result<Self> {
        // Parsed alone first, or an open bracket would be blamed on a line of the harness.
        Scaffold::parse(&exercise.checks_file, exercise.checks.clone())?;
        let source = exercise.checks.clone() + HARNESS;
        let checks = Scaffold::parse(&exercise.checks_file, source.clone())?;
        let program = Program {
            file: checks.file,
            body: checks.body,
            setup: checks.meta.literal,
        };
        Ok(Self {
            source,
            program: Arc::new(program),
            vm: Vm::new(),
        })
    }

    async fn ask<T: DeserializeOwned>(&mut self, request: Value) -> Result<T> {
        let reply = self.vm.apply(self.program.clone(), request, 0).await?;
        serde_json::from_value(reply).with_context(|| {
            let file = &self.program.file;
            format!("{file}: its default export must be scenarios([...]), each with a `name`")
        })
    }
}

/// An error means that the exercise itself is at fault, and not the learner.
pub(crate) async fn mark(exercise: &Exercise, workspace: &Workspace) -> Result<Verdict> {
    let mut checker = Checker::new(exercise)?;
    let scenarios: Vec<Scenario> = checker.ask(json!({"list": true})).await?;
    if scenarios.is_empty() {
        bail!("{}: there is no scenario. Add one", exercise.checks_file);
    }
    let mut verdict = Verdict {
        name: exercise.name.clone(),
        path: exercise.path.to_string_lossy().into_owned(),
        evidence: Evidence::Simulated,
        passed: false,
        errors: Vec::new(),
        warnings: Vec::new(),
        scenarios: Vec::new(),
        untried: scenarios.len(),
    };
    let mut found = match workspace.load(&exercise.path) {
        Ok(found) => found,
        Err(error) => {
            verdict.errors.push(format!("{error:#}"));
            return Ok(verdict);
        }
    };
    found.simulator = Some(checker.source.clone());
    (verdict.errors, verdict.warnings) = check::messages(&found.scaffold).await?;
    if !verdict.errors.is_empty() {
        return Ok(verdict);
    }

    for (index, scenario) in scenarios.into_iter().enumerate() {
        let run = match run_scenario(&found, index, &scenario, workspace).await {
            Ok(run) => run,
            Err(error) => {
                verdict.errors.push(format!("{error:#}"));
                return Ok(verdict);
            }
        };
        let mut miss = endless_loop(&run);
        let is_endless = miss.is_some();
        if !is_endless {
            miss = checker.ask(evidence(index, &run)).await?;
        }
        verdict.untried -= 1;
        verdict.scenarios.push(Mark {
            name: scenario.name,
            passed: miss.is_none(),
            input: scenario.input,
            miss,
            transcript: transcript(&run),
        });
        // The next scenario would only take as long again.
        if is_endless {
            break;
        }
    }
    verdict.passed = verdict.scenarios.iter().all(|mark| mark.passed);
    Ok(verdict)
}

async fn run_scenario(
    found: &ScaffoldFiles,
    index: usize,
    scenario: &Scenario,
    workspace: &Workspace,
) -> Result<Run> {
    let given = RawInput {
        json: Some(scenario.input.clone()),
        ..RawInput::default()
    };
    let mut input = given.resolve(&found.scaffold)?;
    // A simulator script plays only for an example.
    input.is_example = true;
    let mut rehearsal = Rehearsal::new(found, &input, workspace)?.within(TIMEOUT);
    rehearsal.truth = json!(index);
    rehearsal.answers = Some(scenario.answers.clone());
    let limits = Limits {
        max_agents: MAX_CALLS,
        concurrency: MAX_CALLS,
        ..Limits::default()
    };
    rehearsal.once("exercise", 1, limits).await
}

fn endless_loop(run: &Run) -> Option<Mismatch> {
    let failure = run.error()?;
    let stopped = |after: String| format!("it was stopped after {after}. Look for an endless loop");
    let got = match failure.code {
        Code::MaxAgents => stopped(format!("{MAX_CALLS} agent calls")),
        Code::Interrupted => stopped(format!("{} s", TIMEOUT.as_secs())),
        Code::ScriptLimit => failure.message.clone(),
        _ => return None,
    };
    let expected = "the script to come to an end".into();
    Some(Mismatch { expected, got })
}

/// The run in the shape of `Evidence` in `harness.js`.
fn evidence(index: usize, run: &Run) -> Value {
    let call = |call: &Call| {
        let mut seen = json!(call.request);
        seen["role"] = json!(call.agent().map(|agent| agent.role()));
        seen["reply"] = json!(call.value());
        seen["askedAt"] = json!(call.requested_at - run.started_at());
        seen["endedAt"] = json!(call.end.as_ref().map(|end| end.at - run.started_at()));
        let sent = conversation(run, call).unwrap_or_default();
        if let Some(last) = sent.messages.last() {
            seen["prompt"] = json!(last.content);
        }
        seen["messages"] = json!(sent.messages);
        seen["tools"] = json!(Vec::from_iter(sent.tools.iter().map(|tool| &tool.name)));
        seen
    };
    let calls = Vec::from_iter(run.all_calls().map(call));
    json!({"mark": index, "result": run.result(), "error": run.error(), "calls": calls})
}

/// All that the model was sent, if the call is a turn of `chat()`.
fn conversation(run: &Run, call: &Call) -> Option<Conversation> {
    Conversation::of(call.id, |id| run.call(id)?.request.chat())
}

/// What happened: a line for each call and each `log()`, and two for a turn of `chat()`.
fn transcript(run: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in &run.entries {
        match &entry.event {
            Event::Log { message } => lines.push(format!("log: {}", one_line(message, 400))),
            Event::CallRequested { call, .. } => {
                let Some(call) = run.call(*call) else {
                    continue;
                };
                let label = one_line(&call.label(), 30);
                if let Some(sent) = conversation(run, call) {
                    lines.push(format!("{label} ← {}", outline(&sent)));
                }
                lines.push(format!("{label} → {}", one_line(&outcome(call), 100)));
            }
            _ => {}
        }
        if lines.len() >= 2 * MAX_CALLS {
            break;
        }
    }
    lines
}

/// The role of each message, and the text of the last: `system, user: Hello`.
fn outline(sent: &Conversation) -> String {
    let mut roles = Vec::from_iter(sent.messages.iter().map(|it| it.role.to_string()));
    if roles.len() > MAX_ROLES_SHOWN {
        let hidden = MAX_ROLES_SHOWN / 2..roles.len() - MAX_ROLES_SHOWN / 2;
        let count = format!("({} more)", hidden.len());
        roles.splice(hidden, [count]);
    }
    let last = sent.messages.last().map(|it| said(it)).unwrap_or_default();
    format!("{}: {}", roles.join(", "), one_line(&last, 60))
}

/// A message's text, and then its tool calls.
fn said(message: &Message) -> String {
    let text = Some(message.content.trim().replace('\n', " ↵ ")).filter(|it| !it.is_empty());
    let calls = message.tool_calls.iter().map(ToolCall::signature);
    Vec::from_iter(text.into_iter().chain(calls)).join(" ")
}

fn outcome(call: &Call) -> String {
    let reply = call.request.chat().and(call.value());
    if let Some(reply) = reply.and_then(|value| Message::deserialize(value).ok()) {
        return said(&reply);
    }
    match (call.value(), call.failure()) {
        (Some(Value::Null), _) => "done".into(),
        (Some(Value::String(text)), _) => text.trim().replace('\n', " ↵ "),
        (Some(value), _) if value["code"].is_i64() => format!("exit {}", value["code"]),
        (Some(value), _) => show(value).into_owned(),
        (_, Some(failure)) if failure.code == Code::ResultInvalid => {
            "(no reply fitted the schema)".into()
        }
        _ if call.failed() => "(the call failed)".into(),
        _ => "(not waited for)".into(),
    }
}
