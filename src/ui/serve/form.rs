//! A scaffold's inputs as the fields of a form, and the filled form as flags of `lab run`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ApiError;
use crate::run::start::is_example_on_practice;
use crate::script::scaffold::{InputError, InputField, Meta, RawInput};
use crate::workspace::ScaffoldFiles;

/// The inputs that say where a scaffold looks.
const PLACES: [&str; 5] = ["base", "dir", "file", "files", "skillsDir"];

pub(super) type Filled = BTreeMap<String, String>;

/// What a scaffold that uses files works on.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Files {
    Practice,
    Workspace,
}

pub(super) struct FormInput {
    pub(super) flags: Vec<String>,
    /// The script's input, as those flags give it.
    pub(super) value: Value,
    /// The input `maxAgents`, if the page changed it. A script takes that as its limit on calls.
    pub(super) max_agents: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Field<'a> {
    name: &'a str,
    description: &'a str,
    required: bool,
    schema: &'a Value,
    /// The example's value, or else the default, as `--set` would take it.
    value: String,
}

pub(super) fn fields<'a>(meta: &'a Meta) -> Vec<Field<'a>> {
    let field = |input: &'a InputField| {
        let shown = example(meta, &input.name).or(input.default.as_ref());
        Field {
            name: &input.name,
            description: &input.description,
            required: input.required && input.default.is_none(),
            schema: &meta.literal["input"]["properties"][&input.name],
            value: shown.map(as_typed).unwrap_or_default(),
        }
    };
    meta.inputs.iter().map(field).collect()
}

fn example<'a>(meta: &'a Meta, name: &str) -> Option<&'a Value> {
    meta.example.as_ref()?.get(name)
}

fn as_typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// If only numbers and switches have changed, the input is still the example, which the simulator can
/// play. With no choice of `files`, only a new task or a new place leaves the practice project.
pub(super) fn read(
    found: &ScaffoldFiles,
    filled: Filled,
    files: Option<Files>,
) -> Result<FormInput, ApiError> {
    let offered = fields(&found.scaffold.meta);
    let field = |name: &str| offered.iter().find(|field| field.name == name);
    let mut changed = filled.clone();
    changed.retain(|name, text| field(name).is_none_or(|field| field.value != *text));
    let is_number_or_switch = |name: &String| {
        let kind = field(name).and_then(|field| field.schema["type"].as_str());
        matches!(kind, Some("integer" | "number" | "boolean"))
    };
    let texts = Vec::from_iter(changed.keys().filter(|name| !is_number_or_switch(name)));
    let is_task_or_place = |name: &&String| {
        PLACES.contains(&name.as_str()) || field(name).is_some_and(|field| field.required)
    };
    let has_practice = is_example_on_practice(found);
    let on_practice = has_practice
        && match files {
            Some(chosen) => chosen == Files::Practice,
            None => !texts.iter().any(is_task_or_place),
        };
    let is_example = texts.is_empty() && on_practice == has_practice;

    let mut all = Filled::new();
    if is_example || on_practice {
        all.extend(offered.iter().map(|it| (it.name.into(), it.value.clone())));
    }
    all.extend(filled);
    all.retain(|_, text| !text.trim().is_empty());
    let is_empty = |field: &&Field| field.required && !all.contains_key(field.name);
    if let Some(Field { name, .. }) = offered.iter().find(is_empty) {
        return Err(ApiError::bad_input(format!(
            "`{name}` is empty. Fill it in."
        )));
    }
    all.retain(|name, _| !is_example || changed.contains_key(name));

    let sets = all
        .iter()
        .map(|(name, text)| format!("--set={name}={text}"));
    let mut flags = Vec::from_iter(sets);
    flags.extend((!is_example).then(|| "--input={}".into()));
    flags.extend(on_practice.then(|| "--practice".into()));
    let given = RawInput {
        json: (!is_example).then(|| json!({})),
        text: None,
        set: Vec::from_iter(
            all.into_iter()
                .map(|(name, text)| (name.trim().into(), text)),
        ),
    };
    let input = given.resolve(&found.scaffold).map_err(without_flags)?;
    let max_agents = input.value["maxAgents"].as_f64();
    let usual = field("maxAgents").and_then(|field| field.value.parse().ok());
    Ok(FormInput {
        flags,
        value: input.value,
        max_agents: max_agents.filter(|max| Some(*max) != usual),
    })
}

fn without_flags(error: anyhow::Error) -> ApiError {
    ApiError::bad_input(match error.downcast::<InputError>() {
        Ok(error) => error.problem,
        Err(other) => format!("{other:#}"),
    })
}
