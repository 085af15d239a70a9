//! JSON Schema: validating a value, finding one in a reply, and making one up.

mod extract;
mod pattern;
mod rules;
mod sample;
#[cfg(test)]
mod sample_tests;
mod scalar;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::Value;

use crate::support::limits::{MAX_DEPTH, is_too_deep};
use crate::support::memo::Memo;
use crate::support::text::clip;

pub(crate) struct Schema {
    source: Value,
    validator: jsonschema::Validator,
}

/// Each text is compiled once, so equal schemas are the same one.
impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Schema {
    pub(crate) fn compile(source: &Value) -> Result<Arc<Self>> {
        static COMPILED: Memo<Arc<Schema>> = Memo::new();
        COMPILED.get_or_make(source.to_string(), || Self::build(source).map(Arc::new))
    }

    fn build(source: &Value) -> Result<Self> {
        // Scripts often write a tuple as `items: [...]`, which only the older draft allows.
        let validator = jsonschema::validator_for(source)
            .or_else(|error| jsonschema::draft7::new(source).map_err(|_| error))
            .map_err(|error| anyhow!("this is not a valid JSON Schema: {}", describe(&error)))?;
        Ok(Self {
            source: source.clone(),
            validator,
        })
    }

    /// What is wrong with `value`, in lines fit for a person or a repair prompt.
    pub(crate) fn problems(&self, value: &Value) -> Vec<String> {
        if is_too_deep(value) {
            return vec![too_deep()];
        }
        let errors = self.validator.iter_errors(value).take(10);
        errors.map(|error| describe(&error)).collect()
    }

    fn fits(&self, value: &Value) -> bool {
        !is_too_deep(value) && self.validator.is_valid(value)
    }

    /// The value that `reply` gives as its answer, or why none can be taken.
    pub(crate) fn find_in(&self, reply: &str) -> Result<Value, Vec<String>> {
        extract::answer(self, reply)
    }

    /// A placeholder that fits. Optional properties get their `default`, unless that cannot fit.
    pub(crate) fn sample(&self, rng: &mut fastrand::Rng) -> Value {
        let mut sampler = sample::Sampler::new(&self.source, rng);
        let mut draws = (0..60).map(|tries| sampler.draw(tries < 20));
        let fitting = draws.find(|value| self.validator.is_valid(value));
        fitting.unwrap_or_else(|| sampler.draw(false))
    }
}

fn too_deep() -> String {
    format!("it is nested more than {MAX_DEPTH} levels deep")
}

fn describe(error: &jsonschema::ValidationError) -> String {
    let shown = clip(&error.instance().to_string(), 60).into_owned();
    let problem = error.masked_with(shown).to_string();
    match error.instance_path().as_str().strip_prefix('/') {
        Some(path) => format!("`{path}`: {}", clip(&problem, 300)),
        None => clip(&problem, 300).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_reply_past_a_limit_is_told_the_limit() {
        let schema = Schema::compile(&json!({"type": "object", "required": ["n"]})).unwrap();
        let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
        let many = r#"{"c": 1} "#.repeat(2000);
        for (reply, limit) in [
            (nested(10_000), "100 levels"),
            (format!("{many}\n{{\"n\": 1}}"), "over 1000 JSON values"),
            (format!("{{\"n\": 1}}\n{many}"), "over 1000 JSON values"),
        ] {
            let problems = schema.find_in(&reply).unwrap_err();
            assert!(problems[0].contains(limit), "{problems:?}");
        }
    }

    #[test]
    fn finds_json_bare_fenced_or_in_prose() {
        let schema = Schema::compile(&json!({"type": "object", "required": ["n"]})).unwrap();
        for reply in [
            r#"{"n": 1}"#,
            "Here:\n```json\n{\"n\": 1}\n```\nDone.",
            r#"As [1] says, {not json} gives {"n": 1}."#,
            &format!(r#"{}So: {{"n": 1}}"#, "a[0] = b[1];\n".repeat(200)),
        ] {
            assert_eq!(schema.find_in(reply), Ok(json!({"n": 1})), "{reply}");
        }
        assert_eq!(
            schema.find_in(r#"{"inner": {"n": 1}}"#),
            Err(vec![r#""n" is a required property"#.into()])
        );
    }

    #[test]
    fn a_reply_that_is_too_deep_does_not_pass_as_its_innermost_part() {
        let schema = Schema::compile(&json!({"type": "array"})).unwrap();
        assert_eq!(
            schema.find_in(&("[".repeat(200) + &"]".repeat(200))),
            Err(vec![too_deep()])
        );
    }

    #[test]
    fn a_cut_off_reply_does_not_pass_as_one_of_its_parts() {
        let schema = Schema::compile(&json!({"type": "object"})).unwrap();
        assert!(schema.find_in(r#"{"found": [{"a": 1}, {"a": "#).is_err());
    }
}
