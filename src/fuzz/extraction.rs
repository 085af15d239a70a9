//! Finding JSON in a reply.

use serde_json::{Deserializer, Value, json};

use crate::fuzzer::Target;
use crate::schema::Schema;

const REPLIES: [&str; 5] = [
    r#"{"n": 1, "why": "a \"b\" }", "parts": [{"n": 2}, [], null]}"#,
    "Here:\n```json\n{\"n\": 1,\n \"list\": [1, 2]}\n```\nDone.",
    "As [1] says, {not json} gives\n{\"n\": -1.5e3, \"é\": \"😀\"}\nfor x in [0, 1).",
    "```js\nconst a = {n: b[0]};\n```\nSo:\n{\"found\": [{\"n\": 1}, {\"n\": ",
    "I could not find one.\nSee [the notes](notes.md) and `{}`.",
];

fn holds(reply: &str, value: &Value) -> bool {
    reply.match_indices('{').any(|(at, _)| {
        let mut values = Deserializer::from_str(&reply[at..]).into_iter::<Value>();
        values.next().and_then(Result::ok).as_ref() == Some(value)
    })
}

#[test]
fn what_is_found_is_in_the_reply_and_no_prose_hides_an_answer() {
    let needing = |key| Schema::compile(&json!({"type": "object", "required": [key]})).unwrap();
    let (any, planted) = (needing("n"), needing("planted"));
    let answer = json!({"planted": ["}", {"n": "```"}]});
    let target = Target {
        name: "extraction",
        quick_cases: 500,
        seeds: REPLIES.map(String::from).into(),
        words: &["{", "}", "[", "]", "[1]", ",", ":", "{\"n\":", "```json\n"],
    };
    target.fuzz(|input, _| {
        let reply = String::from_utf8_lossy(input);
        let followed = format!("{reply}\nHere it is:\n{answer:#}\nAnything else?");
        assert_eq!(planted.find_in(&followed).as_ref(), Ok(&answer));
        match any.find_in(&reply) {
            Ok(found) => assert!(found.get("n").is_some() && holds(&reply, &found), "{found}"),
            Err(problems) => {
                assert!((1..=10).contains(&problems.len()));
                return false;
            }
        }
        true
    });
}
