//! Marking ordinary tasks: what the arms are shown, and what is said when the marks look wrong.

use serde_json::{Value, json};

use super::{bench, column, file, summary};
use crate::driver::{Lab, Text};

fn with_lines(tasks: impl IntoIterator<Item = Value>) -> Lab {
    let lab = Lab::new();
    let lines = tasks.into_iter().map(|task| format!("{task}\n"));
    lab.write("tasks.jsonl", String::from_iter(lines));
    lab
}

/// Each task's mark, where a task is a target and the one reply to it.
fn marks(flags: &str, tasks: &[(Value, &str)]) -> Value {
    let task = |(target, reply): &(Value, &str)| json!({"input": "q", "target": target, "samples": [reply]});
    let lab = with_lines(tasks.iter().map(task));
    summary(bench(&lab, "single-call --agent recorded").args(flags))["arms"][0]["passes"].clone()
}

fn notes(summary: &Value) -> Text {
    let notes = summary["notes"].as_array().unwrap().iter();
    Text::new(String::from_iter(notes.filter_map(Value::as_str)))
}

#[test]
fn every_arm_sees_the_context_and_the_choices() {
    let task = json!({"question": "Who came?", "context": "An ox came.", "choices": ["cod", "ox"],
        "answer": 1, "hint": "moo"});
    let lab = with_lines([task]);
    let agent = lab.agent_replying(&["Answer: the ox"]);
    let output = bench(&lab, "self-consistency --set samples=1")
        .agent(&agent)
        .succeeds();
    output
        .stderr
        .has("These fields are ignored: hint")
        .has("positions among the choices");
    let found = output.stdout.json();
    assert_eq!(found["scorer"], "choice");
    assert_eq!(column(&found, "passed"), json!([1, 1]));
    for call in [1, 2] {
        let prompt = agent.prompt(call);
        prompt
            .has("An ox came.\n\nWho came?\n\nA. cod\nB. ox\n\nGive the letter")
            .lacks("moo");
    }
}

#[test]
fn the_baseline_sees_what_only_another_arm_declares_and_can_be_replaced() {
    let lab = with_lines([
        json!({"input": {"question": "Which?", "labels": ["spam", "ham"]}, "target": "ham"}),
    ]);
    lab.write(
        "pick.js",
        r#"export const meta = { name: "pick", needs: [], input: { type: "object", required: ["question"],
            properties: { question: { type: "string" }, labels: { type: "array" } } } };
        export default () => agent(`Pick from ${args.labels}`);"#,
    );
    let agent = lab.agent_replying(&["ham"]);
    summary(bench(&lab, "pick.js --concurrency 1").agent(&agent));
    agent.prompt(1).has(r#"labels: ["spam","ham"]"#);

    let found = summary(bench(&lab, "single-call --baseline pick.js").agent(&agent));
    assert_eq!(column(&found, "label"), json!(["pick", "single-call"]));
    Text::new(found["verdict"].as_str().unwrap()).has("no better than pick");
}

#[test]
fn any_of_several_targets_passes() {
    let names = json!(["Oslo", "Christiania"]);
    let tasks = [
        (names.clone(), "Answer: Christiania"),
        (names, "Answer: Bergen"),
    ];
    assert_eq!(marks("", &tasks), json!([1, 0]));
    let tasks = [
        (json!([12, 24]), "Answer: 24 eggs"),
        (json!([12, 24]), "Answer: 4"),
    ];
    assert_eq!(marks("--scorer number", &tasks), json!([1, 0]));
}

#[test]
fn the_scorer_follows_from_the_targets() {
    let worked = json!("3 * 6 = <<3*6=18>>18\n#### 18");
    assert_eq!(marks("", &[(worked, "Answer: $18.00 in all")]), json!([1]));
    let reply = "Here:\n```json\n{\n  \"label\": \"spam\"\n}\n```\nAnswer: spam";
    assert_eq!(marks("", &[(json!({"label": "spam"}), reply)]), json!([1]));
    let reply = "B) walrus\n\nA walrus feeds its young on milk.";
    assert_eq!(
        marks("", &[(json!("B"), reply), (json!("A"), reply)]),
        json!([1, 0])
    );
}

#[test]
fn the_correct_option_may_be_named_before_its_explanation() {
    let reply = "The correct option is B. Salt and pepper.\n\nBoth are on most tables.";
    let tasks = [(json!("B"), reply), (json!("A"), reply)];
    assert_eq!(marks("", &tasks), json!([1, 0]));
}

#[test]
fn a_choice_is_the_one_that_the_reply_settles_on() {
    let passing = |reply: &str| {
        let task = |target| json!({"input": "q", "choices": ["cod", "ox", "eel"], "target": target, "samples": [reply]});
        let lab = with_lines(["A", "B", "C"].map(task));
        summary(bench(&lab, "single-call --agent recorded"))["arms"][0]["passes"].clone()
    };
    for reply in [
        "A. cod is a fish, so no.\nSo the answer is B.",
        "A.\nWait, no. \\boxed{B}",
        "The answer is **B. ox**.\n\nA. cod is a fish\nC. eel is a fish too",
    ] {
        assert_eq!(passing(reply), json!([0, 1, 0]), "{reply}");
    }
    for reply in [
        "Let me see.\nA. cod\nB. ox\nC. eel",
        "Answer: A) ox",
        "If we look at (B), it has four legs and two horns, which might mean that it",
    ] {
        assert_eq!(passing(reply), json!([0, 0, 0]), "{reply}");
    }
}

#[test]
fn json_that_the_reply_withdrew_does_not_pass() {
    let endings = [
        "I hope that helps.",
        "Answer: ham",
        "Answer: {\"label\": \"ham\"",
        "Or rather {'label': 'ham'}",
    ];
    let replies = endings.map(|ending| format!("It is {{\"label\": \"spam\"}}.\n{ending}"));
    let tasks = (replies.each_ref()).map(|reply| (json!({"label": "spam"}), reply.as_str()));
    assert_eq!(marks("", &tasks), json!([1, 0, 0, 0]));
}

#[test]
fn sentences_as_exact_targets_are_pointed_out_before_any_call() {
    let lab = with_lines([json!({"input": "Why?", "target": "Because air scatters blue light"})]);
    let said = |flags| bench(&lab, flags).succeeds().stderr;
    said("single-call").has("use --scorer judge");
    said("single-call --scorer contains").lacks("--scorer judge");
}

#[test]
fn whole_replies_and_single_fields_can_be_marked() {
    let reply = r#"{"why": "It sells.", "verdict": {"label": "spam"}}"#;
    let tasks = [(json!("spam"), reply), (json!("ham"), reply)];
    assert_eq!(
        marks("--scorer json --set fields=verdict.label", &tasks),
        json!([1, 0])
    );

    let reply = "SELECT name\nFROM users;\nI hope that helps.";
    let tasks = [(json!("from USERS"), reply), (json!("FROM orders"), reply)];
    assert_eq!(marks("--scorer contains", &tasks), json!([1, 0]));
    assert_eq!(
        marks("--scorer contains --set within=answer", &tasks),
        json!([0, 0])
    );
    assert_eq!(marks("--scorer regex --set flags=i", &tasks), json!([1, 0]));
    let tasks = [(json!("users"), reply), (json!("name"), reply)];
    assert_eq!(
        marks(r"--scorer regex --set 'pattern=^FROM (\w+)'", &tasks),
        json!([1, 0])
    );

    let tasks = [
        (json!("a,1\nb,2"), "Answer:\na,1\nb,2"),
        (json!("a,1\nb,2"), "a,9\nb,2"),
    ];
    assert_eq!(marks("", &tasks), json!([1, 0]));
}

#[test]
fn a_scorer_gets_the_reply_the_result_and_the_fields_that_it_declares() {
    let samples = ["One\nAnswer: 1", "Two\nAnswer: 1", "Three\nAnswer: 2"];
    let lab = with_lines([json!({"input": "q", "MinVotes": 2, "samples": samples})]);
    lab.write(
        "votes.js",
        r#"export const meta = { needs: [], input: { type: "object", properties: {
            reply: { type: "string" }, result: { type: "object" }, minVotes: { type: "integer" } } } };
        export default () => ({ answer: args.result.votes === args.minVotes, why: args.reply });"#,
    );
    let flags = "self-consistency --set samples=3 --scorer votes.js --agent recorded";
    let found = summary(bench(&lab, flags));
    assert_eq!(column(&found, "passed"), json!([0, 1]));
    file(&found, "csv")
        .has("One Answer: 1")
        .has("Two Answer: 1")
        .has("samples=3,q");
}

#[test]
fn a_file_that_needs_flags_is_told_which() {
    let lab = Lab::new();
    let refusal = |name: &str, text: &str| {
        lab.write(name, text);
        lab.lab("bench single-call --tasks")
            .arg(name)
            .exits(2)
            .stderr
    };
    let text = "Question,Best Answer,Correct Answers\nWhy?,Because the sky scatters blue light,x";
    refusal("a.csv", text)
        .has("a.csv:2")
        .has("--field 'target=best answer' --scorer judge");
    lab.lab("bench single-call --tasks a.csv --field 'target=best answer' --scorer judge")
        .succeeds();
    let text = r#"{"task_id": "0", "prompt": "def f():", "entry_point": "f", "test": "pass"}"#;
    refusal("b.jsonl", text).has("--scorer python-function --allow shell");
    let text = r#"{"input": "q", "choices": ["a", "b"], "target": "E"}"#;
    refusal("c.jsonl", text)
        .has("c.jsonl:1")
        .has("not one of the 2 choices");
    let text = text.replace("\"E\"", "0") + "\n" + &text.replace("\"E\"", "null");
    refusal("c.jsonl", &text)
        .has("c.jsonl:2")
        .has("no `target`");
    let text = r#"{"input": "q", "target": "We add the two sides, and so we get \\boxed{4}."}"#;
    refusal("d.jsonl", text)
        .has("d.jsonl:1")
        .has("worked solution");
}

#[test]
fn a_lead_from_parsing_alone_is_called_out_with_examples() {
    let task = |n: usize| {
        json!({"input": format!("q{n}"), "target": format!("{n}"),
            "samples": [format!("Answer: {n} apples")], "arms": {"bare": [format!("{n}")]}})
    };
    let lab = with_lines((1..=8).map(task));
    lab.write("bare.js", "export default () => agent('Digits only')");
    let found = summary(bench(&lab, "bare.js --agent recorded"));
    assert_eq!(column(&found, "passed"), json!([0, 8]));
    Text::new(found["verdict"].as_str().unwrap()).has("parsing alone");
    assert!(found["recommendation"].is_null());
    let said = notes(&found);
    said.has("Task 3: the reply is “Answer: 3 apples”. The target is “3”.")
        .lacks("Task 4");

    let fair = summary(bench(&lab, "bare.js --agent recorded --scorer number"));
    assert_eq!(fair["notes"], json!([]));
}

#[test]
fn nearly_every_answer_failing_is_called_out() {
    let task = json!({"input": "q", "target": "positive", "samples": ["Answer: good"]});
    let found = summary(bench(
        &with_lines(vec![task; 4]),
        "single-call --agent recorded",
    ));
    notes(&found)
        .has("Nearly every answer")
        .has("“Answer: good”. The target is “positive”");
}

#[test]
fn a_draw_and_an_abstention_are_not_shown_as_wrong() {
    let task = |samples: [&str; 2]| json!({"input": "q", "target": "yes", "samples": samples});
    let lab = with_lines([["no", "yes"], ["I don't know"; 2], ["no"; 2], ["yes"; 2]].map(task));
    let found = summary(bench(
        &lab,
        "self-consistency --set samples=2 --agent recorded",
    ));
    assert_eq!(column(&found, "draws"), json!([0, 1]));
    assert_eq!(column(&found, "abstentions"), json!([1, 1]));
    assert_eq!(column(&found, "passed"), json!([1, 1]));
    file(&found, "report")
        .has("<b>draw</b>")
        .has("<b>abstained</b>");
    file(&found, "csv")
        .has(",draw,")
        .has(",abstained,")
        .has(",wrong,");
    lab.lab("view latest")
        .succeeds()
        .stdout
        .has("1 wrong, 1 lost in a draw, 1 abstained");
}
