//! The input that each arm, and the scorer, gets for a task.

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::plan::{BenchPlan, PlannedArm};
use super::targets::advice_on_target;
use super::tasks::{Task, letter};
use crate::journal::Evidence;
use crate::script::scaffold::{Input, RawInput};
use crate::support::text::show;

/// A scorer's inputs that come from the bench, and never from a field of the same name.
const GIVEN_BY_BENCH: [&str; 7] = [
    "task",
    "answer",
    "target",
    "targets",
    "reply",
    "result",
    "answerMarker",
];

/// What a run gave, as a scorer sees it.
pub(super) struct Output<'a> {
    pub(super) answer: &'a Value,
    pub(super) reply: &'a str,
    pub(super) result: &'a Value,
    pub(super) answer_marker: Option<String>,
}

impl BenchPlan {
    /// Whether every arm, and the scorer, can take this task.
    pub(super) fn check(&self, task: &Task) -> Result<()> {
        let meta = &self.scorer.scaffold.meta;
        if task.target.is_null() && meta.field("target").is_some_and(|target| target.required) {
            bail!(
                "this task has no `target` for the scorer {} to compare with. {}",
                self.scorer.definition.label,
                advice_on_target(task)
            );
        }
        for arm in &self.arms {
            self.input(arm, task)?;
            if self.evidence() == Evidence::Recorded {
                check_samples(arm, task)?;
            }
        }
        let answer = meta.field("answer").map(|field| &field.kind);
        if answer.is_none_or(|kind| kind == "text") && meta.field("result").is_none() {
            self.trial_scorer_input(task, &"an answer".into())?;
        }
        Ok(())
    }

    /// If the task's input is an object, each arm gets the keys that it declares.
    pub(super) fn input(&self, arm: &PlannedArm, task: &Task) -> Result<Input> {
        let meta = &arm.scaffold.meta;
        let (mut own, unseen) = self.split_input(arm, task);
        let main = meta.first_required().ok().map(|field| &field.name);
        let is_main = |key: &&String| main.is_some() && meta.field(key).map(|f| &f.name) == main;
        let mut text = None;
        match own.keys().find(is_main).cloned() {
            Some(key) => {
                if let Value::String(question) = &mut own[&key] {
                    *question = framed(question, arm, task, &unseen);
                }
            }
            None if main.is_some() || !task.input.is_object() => {
                text = Some(framed(&self.question(task), arm, task, &unseen));
            }
            None => {}
        }
        let has_no_text = text.is_none() && meta.inputs.is_empty();
        for (key, value) in attachments(task) {
            if has_no_text || meta.field(key).is_some_and(|it| Some(&it.name) != main) {
                own.entry(key).or_insert(value);
            }
        }
        let given = RawInput {
            json: (task.input.is_object() || !own.is_empty()).then(|| own.into()),
            text,
            set: arm.definition.set.clone(),
        };
        given.resolve(&arm.scaffold)
    }

    /// The keys of an input object that the arm takes, and those that only other arms do.
    fn split_input(
        &self,
        arm: &PlannedArm,
        task: &Task,
    ) -> (Map<String, Value>, Map<String, Value>) {
        let declares = |arm: &PlannedArm, key: &str| {
            let meta = &arm.scaffold.meta;
            meta.inputs.is_empty() || meta.field(key).is_some()
        };
        let (mut own, mut unseen) = (Map::new(), Map::new());
        for (key, value) in task.input.as_object().cloned().unwrap_or_default() {
            let is_for_arms = self.arms.iter().any(|other| declares(other, &key));
            // A key that nobody declares is kept, to be refused with the nearest name.
            if declares(arm, &key) || !(is_for_arms || declares(&self.scorer, &key)) {
                own.insert(key, value);
            } else if is_for_arms {
                unseen.insert(key, value);
            }
        }
        (own, unseen)
    }

    /// The task as text: what an arm takes for its question, or else the whole object.
    fn question(&self, task: &Task) -> String {
        let asked = self.arms.iter().find_map(|arm| {
            let meta = &arm.scaffold.meta;
            let first = &meta.first_required().ok()?.name;
            let mut fields = task.input.as_object()?.iter();
            let (_, value) =
                fields.find(|(key, _)| meta.field(key).is_some_and(|f| f.name == *first))?;
            value.as_str()
        });
        asked.map_or_else(|| show(&task.input).into(), str::to_owned)
    }

    /// The scorer's name for one of a task's other fields, if it takes that field.
    pub(super) fn scorer_field(&self, key: &str) -> Option<&str> {
        let names = self
            .scorer
            .scaffold
            .meta
            .inputs
            .iter()
            .map(|it| it.name.as_str());
        let mut names = names.filter(|name| !GIVEN_BY_BENCH.contains(name));
        names.find(|name| name.eq_ignore_ascii_case(key))
    }

    /// The one answer that the simulator should take for right.
    pub(super) fn truth<'a>(&self, task: &'a Task) -> &'a Value {
        let takes_any = self.scorer.scaffold.meta.field("targets").is_some();
        let first = task.targets().first().filter(|_| takes_any);
        first.unwrap_or(&task.target)
    }

    /// The scorer's input for a made-up answer, to try it before any call is paid for.
    pub(super) fn trial_scorer_input(&self, task: &Task, answer: &Value) -> Result<Input> {
        let output = Output {
            answer,
            reply: &show(answer),
            result: &json!({ "answer": answer }),
            answer_marker: None,
        };
        self.scorer_input(task, &output)
    }

    /// Whatever the scorer declares, each as text where it asks for text.
    pub(super) fn scorer_input(&self, task: &Task, output: &Output) -> Result<Input> {
        let scaffold = &self.scorer.scaffold;
        let meta = &scaffold.meta;
        let mut offered = task.input.as_object().cloned().unwrap_or_default();
        for (key, value) in &task.others {
            offered.extend(
                self.scorer_field(key)
                    .map(|name| (name.into(), value.clone())),
            );
        }
        let targets = Vec::from_iter(task.targets().iter().map(show));
        let on_request = [
            (
                "targets",
                json!(Some(targets).filter(|all| !all.is_empty())),
            ),
            ("reply", output.reply.into()),
            ("result", output.result.clone()),
            ("answerMarker", json!(output.answer_marker)),
        ];
        let on_request = on_request.into_iter().chain(attachments(task));
        let always = [
            ("task", self.question(task).into()),
            ("answer", output.answer.clone()),
            ("target", self.truth(task).clone()),
        ];
        let own = on_request
            .filter(|(key, _)| meta.field(key).is_some())
            .chain(always);
        let own = own.map(|(key, value)| (key.to_owned(), value));

        let mut fields = Map::new();
        for (key, value) in offered
            .into_iter()
            .chain(own)
            .filter(|(_, it)| !it.is_null())
        {
            let name = match meta.field(&key) {
                Some(field) => &field.name,
                None if meta.inputs.is_empty() => &key,
                None => continue,
            };
            let value = match meta.literal["input"]["properties"][name]["type"] == "string" {
                true => show(&value).into(),
                false => value,
            };
            fields.insert(name.into(), value);
        }
        let given = RawInput {
            json: Some(fields.into()),
            text: None,
            set: self.scorer.definition.set.clone(),
        };
        given.resolve(scaffold)
    }
}

/// A recording of one model or prompt says nothing of another.
fn check_samples(arm: &PlannedArm, task: &Task) -> Result<()> {
    let label = &arm.definition.label;
    ensure!(
        !arm.definition.variant.changes_replies() || task.arms.contains_key(label),
        "this task has no replies that were recorded for `{label}`. Record them with \
         `lab bench --record FILE` on a real agent"
    );
    ensure!(
        !task.samples_for(label).is_empty() || !task.replies_by_label.is_empty(),
        "this task has no `samples` for the recorded agent to answer with. \
         Make a file that has with `lab bench --record FILE` on a real agent"
    );
    Ok(())
}

/// The parts of a task that a script may declare as inputs of their own.
fn attachments(task: &Task) -> impl Iterator<Item = (&'static str, Value)> {
    let choices = (!task.choices.is_empty()).then(|| ("choices", json!(task.choices)));
    let context = (task.context.as_ref()).map(|text| ("context", json!(text)));
    choices.into_iter().chain(context)
}

/// The question with everything else that the arm should see, and takes no input for.
fn framed(question: &str, arm: &PlannedArm, task: &Task, unseen: &Map<String, Value>) -> String {
    let (meta, variant) = (&arm.scaffold.meta, &arm.definition.variant);
    let main = meta.first_required().ok().map(|field| &field.name);
    let is_inline = |key: &str| meta.field(key).is_none_or(|it| Some(&it.name) == main);
    let mut parts = Vec::from_iter(variant.prompt.clone());
    parts.extend(task.context.clone().filter(|_| is_inline("context")));
    parts.push(question.into());
    for (key, value) in unseen.iter().filter(|_| variant.sees_whole_task) {
        // A number or a flag is a setting of some pattern, and no part of the question.
        if !(value.is_number() || value.is_boolean() || value == question) {
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), String::from);
            parts.push(format!("{key}: {text}"));
        }
    }
    if is_inline("choices") {
        let lettered = task.choices.iter().enumerate();
        let lines = lettered.map(|(index, choice)| format!("{}. {choice}", letter(index)));
        parts.push(Vec::from_iter(lines).join("\n"));
    }
    parts.extend(task.answer_format.clone());
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}
