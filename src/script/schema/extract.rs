//! Choosing the JSON value that a model gave as its answer. `book/manual/replies.md` has the rules.

mod brackets;
mod candidates;
mod parse;

use std::mem::discriminant;

use serde_json::Value;

use self::candidates::{Candidate, Placement};
use super::Schema;
use crate::support::text::clip;

/// A reply with more is no answer, and holding them all would take much memory.
const MAX_CANDIDATES: usize = 1000;
/// How many of the answer's keys are looked for in a broken value.
const MAX_KEYS: usize = 16;

/// The one answer in `reply`, or what to tell the model.
pub(super) fn answer(schema: &Schema, reply: &str) -> Result<Value, Vec<String>> {
    let found = candidates::find(reply, MAX_CANDIDATES + 1);
    let fitting = found.iter().enumerate().find_map(|(index, candidate)| {
        let value = candidate.value.as_ref().ok()?;
        (candidate.placement == Placement::Given && schema.fits(value)).then_some((index, value))
    });
    if fitting.is_none() && schema.source.get("type") == Some(&"string".into()) {
        let bare = Value::from(reply.trim());
        if schema.fits(&bare) {
            return Ok(bare);
        }
    }
    if found.len() > MAX_CANDIDATES {
        let problem = format!("it holds over {MAX_CANDIDATES} JSON values, and must hold one");
        return Err(vec![problem]);
    }
    let Some((chosen, value)) = fitting else {
        return Err(why_none_fits(schema, &found));
    };
    let mut others = found.iter().enumerate();
    match others.find(|(index, other)| is_rival(schema, value, other, *index > chosen)) {
        None => Ok(value.clone()),
        Some((_, other)) => Err(vec![format!(
            "it holds both `{}` and `{}`, and either could be the answer. Give only one JSON value",
            clip(found[chosen].text, 80),
            clip(other.text, 80),
        )]),
    }
}

/// Whether the model may have meant `other` in place of `answer`. A value that is broken or does
/// not fit may still be the real answer, or a correction of it.
fn is_rival(schema: &Schema, answer: &Value, other: &Candidate, is_later: bool) -> bool {
    let (is_same_type, shares_key) = match (&other.value, answer.as_object()) {
        (Ok(value), _) if value == answer => return false,
        (Ok(value), _) if schema.fits(value) => return true,
        (Ok(Value::Object(other)), Some(fields)) => {
            (true, other.keys().any(|key| fields.contains_key(key)))
        }
        (Ok(value), _) => (discriminant(value) == discriminant(answer), false),
        (Err(_), Some(fields)) => {
            let mut keys = fields.keys().take(MAX_KEYS);
            let shares_key = keys.any(|key| has_key(other.text, key));
            (other.text.starts_with('{'), shares_key)
        }
        (Err(_), None) => (answer.is_array() && other.text.starts_with('['), false),
    };
    match (other.placement == Placement::Given, is_later) {
        (true, true) => is_same_type || shares_key,
        (true, false) => shares_key || (is_same_type && answer.is_array()),
        (false, true) => shares_key,
        (false, false) => false,
    }
}

fn has_key(broken: &str, key: &str) -> bool {
    let mut places = broken.match_indices(key);
    places.any(|(at, _)| broken[at + key.len()..].starts_with(['"', '\'', '”', ':']))
}

/// Describes the candidate that is most likely the answer: the longest that was given as one.
fn why_none_fits(schema: &Schema, found: &[Candidate]) -> Vec<String> {
    let likeliest = found
        .iter()
        .max_by_key(|it| (it.placement == Placement::Given, it.text.len()));
    let Some(candidate) = likeliest else {
        return vec!["the reply holds no JSON".into()];
    };
    let shown = clip(candidate.text, 80);
    match (&candidate.value, candidate.placement) {
        (Err(error), _) => vec![error.clone()],
        (Ok(_), Placement::Fragment) => vec![format!(
            "`{shown}` is part of a larger value that is not valid JSON"
        )],
        (Ok(value), _) if schema.fits(value) => vec![format!(
            "`{shown}` is inside a sentence, a quotation or code, so it may not be the answer. \
             Give the JSON value alone"
        )],
        (Ok(value), _) => schema.problems(value),
    }
}
