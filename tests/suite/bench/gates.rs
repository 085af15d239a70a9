//! Failing CI: `--fail-below`, `--against`, `lab compare`, Markdown and JUnit.

use serde_json::json;

use super::{bench, summary, with_tasks};
use crate::driver::{FAIL, Lab};

/// Recorded tasks in this order, of which those up to `right` get the right answer.
fn write_tasks(lab: &Lab, numbers: impl Iterator<Item = usize>, right: usize) {
    let line = |n: usize| {
        let reply = if n <= right { "yes" } else { "no" };
        format!(
            "{}\n",
            json!({"input": format!("q{n}"), "target": "yes", "samples": [reply]})
        )
    };
    lab.write("tasks.jsonl", String::from_iter(numbers.map(line)));
}

#[test]
fn a_threshold_applies_to_the_arms_that_were_named() {
    let lab = Lab::new();
    write_tasks(&lab, 1..=10, 7);
    let gated = |flags: &str| bench(&lab, "--agent recorded").args(flags);
    assert_eq!(
        summary(gated("single-call --fail-below 70%"))["gate"]["passed"],
        true
    );
    let output = gated("single-call --fail-below 0.71").exits(4);
    output.stderr.has("scored 70.0%, which is below 71.0%");
    assert_eq!(output.stdout.json()["status"], "completed");
    lab.lab("resume latest").exits(4);
    lab.lab("view latest").succeeds();

    lab.write("always.js", "export default () => 'yes'");
    gated("always.js --fail-below 1").succeeds();
    gated("single-call --fail-below 90")
        .exits(2)
        .stderr
        .has("90%");
}

#[test]
fn only_a_clear_loss_on_the_same_tasks_is_a_regression() {
    let lab = Lab::new();
    write_tasks(&lab, 1..=20, 18);
    let saved = summary(bench(&lab, "single-call --agent recorded"));
    lab.write("saved.json", format!("\u{feff}{saved:#}"));
    let against =
        |earlier: &str| bench(&lab, "single-call --agent recorded --against").arg(earlier);

    write_tasks(&lab, (1..=21).rev(), 16);
    let output = against("saved.json").succeeds();
    output
        .stderr
        .has("leaves out 1 task")
        .has("could be chance (won 0, lost 2");

    write_tasks(&lab, 1..=20, 10);
    against("saved.json")
        .exits(4)
        .stderr
        .has("a regression (won 0, lost 8");
    let id = saved["bench"].as_str().unwrap();
    against(id).exits(4);

    let compared = summary(lab.lab(&format!("compare {id} latest --json")));
    assert_eq!(compared["arms"][0]["difference"], -0.4);
    lab.lab("compare latest saved.json")
        .succeeds()
        .stdout
        .has("an improvement");
}

#[test]
fn a_comparison_that_could_never_fail_is_refused_before_any_call() {
    let lab = with_tasks(2);
    let agent = lab.agent_replying(&["yes"]);
    let mut saved = summary(bench(&lab, "single-call").agent(&agent));
    lab.write("saved.json", saved.to_string());
    saved.as_object_mut().unwrap().remove("task_keys");
    lab.write("old.json", saved.to_string());
    lab.write("other.csv", "input,target\nelse,yes");
    for (arguments, expected) in [
        (
            "single-call --tasks other.csv --against saved.json",
            "no task in common",
        ),
        (
            "self-consistency --tasks tasks.jsonl --against saved.json",
            "only the baseline",
        ),
        (
            "single-call --tasks tasks.jsonl --scorer contains --against saved.json",
            "one --scorer",
        ),
        (
            "single-call --tasks tasks.jsonl --against old.json",
            "lab view BENCH --json",
        ),
        (
            "single-call --tasks tasks.jsonl --against none.json",
            "no bench or file",
        ),
        (
            "single-call --tasks tasks.jsonl --junit no/out.xml",
            "a folder that exists",
        ),
    ] {
        lab.lab("bench")
            .args(arguments)
            .agent(&agent)
            .exits(2)
            .stderr
            .has(expected);
    }
    bench(&lab, "single-call --against saved.json")
        .exits(2)
        .stderr
        .has("simulat");
    assert_eq!(agent.calls(), 2);
}

#[test]
fn a_gate_holds_through_a_resume() {
    let lab = with_tasks(4);
    let stopped = bench(
        &lab,
        "single-call --concurrency 1 --budget-tokens 1 --fail-below 1 --junit out.xml",
    );
    lab.user_config("[agents.sim]\nerror = 1");
    let stopped = stopped.exits(3);
    assert!(stopped.stdout.json()["gate"].is_null());
    stopped.stderr.has("--budget-tokens 2 --junit /");
    let junit = lab.lab("view latest --format junit").succeeds().stdout;
    junit
        .has(r#"<failure type="incomplete""#)
        .has("(simulated)");
    lab.lab("resume latest --budget-tokens 99999 --junit out.xml")
        .exits(4);
    lab.read("out.xml")
        .has(r#"type="gate""#)
        .lacks("incomplete");
    // With nothing left to run, it still writes them.
    lab.lab("resume latest --markdown out.md").exits(4);
    lab.read("out.md").has("the gate failed");
}

#[test]
fn markdown_and_junit_keep_a_reply_as_text() {
    let lab = with_tasks(5);
    let agent = lab.agent_replying(&["yes", FAIL, "]]></failure>\u{1b} ``` @team | yes"]);
    let flags = "single-call --concurrency 1 --fail-below 0.5 --markdown out.md --junit out.xml";
    bench(&lab, flags).agent(&agent).exits(4);

    let junit = lab.read("out.xml");
    junit
        .has(r#"tests="7" failures="4" errors="1""#)
        .has(r#"<failure type="gate""#);
    junit.lacks("]]>").lacks("\u{1b}");
    assert_eq!(junit.split("</failure>").count(), 5);
    let markdown = lab.read("out.md");
    markdown
        .has("the gate failed")
        .has("| `single-call` | 20.0% |")
        .has("````text\n");
    for (format, written) in [("junit", junit), ("markdown", markdown)] {
        let viewed = lab.lab("view latest --format").arg(format).succeeds();
        assert_eq!(viewed.stdout.trim_end(), written.trim_end());
    }
}
