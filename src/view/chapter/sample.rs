//! A chapter's simulated or pinned run, which the reader can step through.

use anyhow::Result;
use askama::Template;
use serde_json::Value;

use super::value;
use crate::journal::{Call, Request, Run, Usage};
use crate::support::language::{counted, t};
use crate::support::text::{clip, day, dollars, one_line, show};
use crate::view::call::{Content, gist, outcome, request};
use crate::view::highlight::escape;
use crate::view::markup;
use crate::view::run::grouped;

/// This limit and the next keep a chapter's page small. The report has everything.
const STEPS_SHOWN: usize = 40;
const ALL_PROMPTS_CHARS: usize = 40_000;
const PROMPT_CHARS: usize = 2400;
const QUESTION_CHARS: usize = 600;
const GIST_CHARS: usize = 140;
/// An answer up to this long is set in bold.
const SHORT_ANSWER_CHARS: usize = 60;

#[derive(Template)]
#[template(path = "chapter/sample.html")]
struct Sample<'a> {
    run: &'a Run,
    folder: &'a str,
    question: Option<String>,
    count: String,
    steps: Vec<Step>,
    more: usize,
    answer: String,
    is_short: bool,
    why: Option<&'a str>,
    pin: Option<Pin>,
}

/// What a real run's card says besides.
struct Pin {
    model: String,
    day: String,
    tokens: Option<String>,
    /// The inputs that are not as in the scaffold's example.
    settings: Option<String>,
    /// The scaffolds whose source has changed since the run.
    changed: Option<String>,
}

impl Sample<'_> {
    fn label_width(&self) -> usize {
        let widths = self.steps.iter().map(|step| step.label.chars().count());
        widths.max().unwrap_or(0).min(28) + 1
    }
}

struct Step {
    label: String,
    gist: String,
    system_prompt: Option<String>,
    /// Each is a heading and a body. The body of `asked` is text, and that of `answered` is safe HTML.
    asked: (&'static str, String),
    answered: (&'static str, String),
}

/// `folder` leads from the page to the run's report and journal.
pub(crate) fn sample(run: &Run, folder: &str) -> Result<String> {
    card(run, folder, None)
}

/// `example` is the input of the scaffold's simulated run, if it has one.
pub(crate) fn pinned(
    run: &Run,
    folder: &str,
    example: Option<&Value>,
    changed: &[String],
) -> Result<String> {
    let pin = Pin {
        model: one_line(&run.model_names(), GIST_CHARS),
        day: day(run.started_at()),
        tokens: tokens(run.total_usage()),
        settings: settings(run, example.unwrap_or(&Value::Null)),
        changed: (!changed.is_empty()).then(|| changed.join(", ")),
    };
    card(run, folder, Some(pin))
}

fn tokens(usage: Usage) -> Option<String> {
    let [input, cached, output] =
        [usage.input_tokens, usage.cached_tokens, usage.output_tokens].map(grouped);
    let cost = (usage.cost_usd).map_or(String::new(), |usd| format!(" {}.", dollars(usd)));
    (usage.tokens() > 0).then(|| {
        t("{input} in, of which {cached} cached. {output} out.")
            .with("input", input)
            .with("cached", cached)
            .with("output", output)
            .to_string()
            + &cost
    })
}

fn settings(run: &Run, example: &Value) -> Option<String> {
    let question = run.header.question.as_deref();
    let is_changed = |(name, value): &(&String, &Value)| {
        example[name] != **value && (question.is_none() || value.as_str() != question)
    };
    let fields = run
        .header
        .script
        .input
        .as_object()?
        .iter()
        .filter(is_changed);
    let fields = fields.map(|(name, value)| format!("{name}={}", one_line(&show(value), 200)));
    Some(Vec::from_iter(fields).join("\n")).filter(|text| !text.is_empty())
}

fn card(run: &Run, folder: &str, pin: Option<Pin>) -> Result<String> {
    let calls = run
        .all_calls()
        .filter_map(|call| Some((call, request::in_brief(&call.request)?)));
    let calls = Vec::from_iter(calls);
    let room = PROMPT_CHARS.min(ALL_PROMPTS_CHARS / calls.len().clamp(1, STEPS_SHOWN));
    let steps = calls
        .iter()
        .take(STEPS_SHOWN)
        .map(|(call, (asking, asked, answering))| Step {
            label: label(call),
            gist: ending(call),
            system_prompt: (call.agent().and_then(request::system_prompt))
                .map(|text| clip(&text, room).into()),
            asked: (asking, clip(asked, room).into()),
            answered: (answering, answer(call)),
        });
    let question = run.header.question.as_deref();
    let sample = Sample {
        run,
        folder,
        question: question.map(|question| clip(question, QUESTION_CHARS).into()),
        count: counted(run.counts().total, "call"),
        steps: steps.collect(),
        more: calls.len().saturating_sub(STEPS_SHOWN),
        answer: match (run.error(), run.answer()) {
            (Some(error), _) => format!(
                "<p>{}</p>",
                escape(
                    &t("None. The run failed: {cause}")
                        .with("cause", &error.message)
                        .to_string()
                )
            ),
            (None, Value::Null) => format!("<p>{}</p>", markup("None")),
            (None, answer) => value(answer),
        },
        is_short: run.error().is_none() && show(run.answer()).chars().count() <= SHORT_ANSWER_CHARS,
        why: run.result().get("why").and_then(Value::as_str),
        pin,
    };
    Ok(sample.render()?)
}

fn label(call: &Call) -> String {
    match &*call.request {
        Request::Command(command) => one_line(&format!("$ {}", command.line()), 60),
        _ => one_line(&call.label(), 60),
    }
}

/// Safe HTML for what came back.
pub(super) fn answer(call: &Call) -> String {
    match outcome::in_brief(call) {
        Some(Content::Text(printed)) => format!("<pre>{}</pre>", escape(&printed)),
        Some(Content::Reply(reply)) => value(reply),
        _ => value(&ending(call).into()),
    }
}

/// A step has no bar to show how it ended, so its line says that too.
fn ending(call: &Call) -> String {
    let text = match (call.value(), call.failure()) {
        (Some(output), _) if matches!(*call.request, Request::Command(_)) => {
            let printed = show(&output["stdout"]);
            let last = printed.lines().next_back();
            outcome::exit(output) + &last.map_or(String::new(), |line| format!(" · {line}"))
        }
        (Some(_), _) => gist(call, GIST_CHARS),
        (None, Some(_)) if call.cancel_requested => t("cancelled").into(),
        (None, Some(failure)) => t("failed: {cause}").with("cause", failure).into(),
        (None, None) => t("unfinished").into(),
    };
    one_line(&text, GIST_CHARS)
}
