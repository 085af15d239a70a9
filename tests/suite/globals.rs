//! The globals of `scaffolds/lab.d.ts`. Files are in `access`, and schemas in `schema`.

use serde_json::json;

use crate::driver::{FAIL, Lab, Text};

const ECHO_ARGS: &str = r#"
export const meta = { name: "echo", description: "Returns its input", needs: [],
  example: { topic: "owls" },
  input: { type: "object", required: ["topic"], properties: {
    topic: { type: "string", aliases: ["subject"] },
    count: { type: "integer", default: 3 } } } };
export default async function main() { return args; }
"#;

#[test]
fn args_come_from_text_json_a_file_or_the_example() {
    let lab = Lab::new();
    lab.write("echo.js", ECHO_ARGS);
    lab.write("input.json", "\u{feff}{\r\n\"topic\": \"bats\"\r\n}\r\n");
    for (flags, topic, count) in [
        ("", "owls", 3),
        ("--set count=9", "owls", 9),
        ("cats", "cats", 3),
        ("42 --set count=1", "42", 1),
        ("--set topic=42", "42", 3),
        (r#"--input '{"topic": "eels", "count": 2}'"#, "eels", 2),
        (r#"--input '{"subject": "elks"}'"#, "elks", 3),
        ("--input-file input.json --set count=5", "bats", 5),
    ] {
        let run = lab.lab("run echo.js").args(flags).run().completed();
        let expected = json!({"topic": topic, "count": count});
        assert_eq!(*run.result(), expected, "{flags}");
    }
}

#[test]
fn agent_gives_the_reply_or_null() {
    let lab = Lab::new();
    let agent = lab.agent_replying(&["one", FAIL, "three"]);
    let script = lab.script(r#"return [await agent("x"), await agent("x"), await agent("x")];"#);
    let run = script.agent(&agent).run().completed();
    assert_eq!(*run.result(), json!(["one", null, "three"]));
    assert_eq!(run.calls(), (3, 1));
}

#[test]
fn parallel_runs_tasks_together_and_keeps_their_order() {
    let lab = Lab::new();
    let agent = lab.agent(
        r#"case $prompt in slow) await quick ;; after) signal quick ;; esac; echo "$prompt""#,
    );
    let script = lab.script(
        r#"return parallel([
             () => agent("slow"),
             async () => [await agent("quick"), await agent("after")],
             () => { throw new Error("lost"); },
             () => 4,
           ]);"#,
    );
    let run = script.agent(&agent).run().completed();
    assert_eq!(*run.result(), json!(["slow", ["quick", "after"], null, 4]));
}

#[test]
fn parallel_keeps_to_its_own_concurrency() {
    let most = Lab::new().evaluate(
        r#"let now = 0, most = 0;
           const task = async () => { most = Math.max(most, ++now); await agent("x"); now--; };
           await parallel(Array(7).fill(task), { concurrency: 2 });
           return most;"#,
    );
    assert_eq!(most, 2);
}

#[test]
fn pipeline_moves_each_item_on_without_waiting_for_the_others() {
    let lab = Lab::new();
    let agent =
        lab.agent(r#"case $prompt in "1 a") await b ;; "2 1 b") signal b ;; esac; echo "$prompt""#);
    let script = lab.script(
        r#"return pipeline(["a", "b", "c"],
             (item) => { if (item === "c") throw new Error("lost"); return agent(`1 ${item}`); },
             (previous) => agent(`2 ${previous}`),
             (previous, item, index) => [previous, item, index]);"#,
    );
    let run = script.agent(&agent).run().completed();
    let expected = json!([["2 1 a", "a", 0], ["2 1 b", "b", 1], null]);
    assert_eq!(*run.result(), expected);
}

#[test]
fn phase_and_log_reach_the_journal_the_progress_and_the_report() {
    let lab = Lab::new();
    let script = lab.script(
        r#"phase("Gather" + "ing");
           log("found " + 3, { kind: "owl" });
           await agent("x");
           await agent("y", { phase: "Aside" });
           return "done";"#,
    );
    let output = script.succeeds();
    output.stderr.has("Gathering").has("found 3");
    let run = lab.lab("view latest").run().completed();
    let calls = run.events("call_requested");
    assert_eq!(
        [&calls[0]["phase"], &calls[1]["phase"]],
        ["Gathering", "Aside"]
    );
    let message = run.events("log")[0]["message"].to_string();
    Text::new(message).has("found 3").has("owl");
    run.report().has("Gathering").has("found 3");
}

#[test]
fn write_artifact_saves_text_or_json_and_the_report_shows_it() {
    let lab = Lab::new();
    let script = lab.script(
        r#"await writeArtifact("data.json", { legs: 8 });
           return writeArtifact("notes.md", "spiders " + "spin");"#,
    );
    let run = script.run().completed();
    assert_eq!(run.file("artifacts/notes.md"), "spiders spin");
    assert_eq!(run.file("artifacts/data.json").json(), json!({"legs": 8}));
    assert!(
        run.result()["path"]
            .as_str()
            .unwrap()
            .ends_with("artifacts/notes.md")
    );
    run.report().has("spiders spin");
}

#[test]
fn compact_cuts_long_values_and_says_so() {
    let results = Lab::new().evaluate(
        r#"return [compact("as is"), compact({ a: [1] }), compact("x".repeat(999), 200)];"#,
    );
    let text = |index: usize| Text::new(results[index].as_str().unwrap());
    assert_eq!(text(0), "as is");
    assert_eq!(text(1).json(), json!({"a": [1]}));
    let kept = "x".repeat(80);
    assert_eq!(*text(2), format!("{kept}\n\n...[truncated 799 chars]"));
}

#[test]
fn compact_can_cut_through_an_emoji() {
    let lab = Lab::new();
    let agent = lab.echo_agent();
    let script = lab.script(
        r#"const owls = "🦉".repeat(200);
           return [await agent(compact(owls, 200)), await agent(compact(owls, 201))];"#,
    );
    assert_eq!(script.agent(&agent).run().completed().calls(), (2, 0));
    agent.prompt(1).has("🦉");
}

#[test]
fn fit_cuts_the_longest_first_and_drops_nothing() {
    let fitted =
        Lab::new().evaluate(r#"return fit(["a".repeat(5000), "short", "c".repeat(900)], 600);"#);
    let parts: Vec<String> = serde_json::from_value(fitted).unwrap();
    assert!(parts[0].starts_with(&"a".repeat(200)) && parts[2].starts_with(&"c".repeat(200)));
    assert_eq!(parts[1], "short");
    assert!(parts.concat().chars().count() <= 600);
}

#[test]
fn fence_cannot_be_closed_from_inside() {
    let pair = Lab::new().evaluate(
        r#"const closing = fence("x", "note").match(/<\/[^>]+>/)[0];
           const fenced = fence(`before ${closing} after`, "note");
           return [fenced, [...fenced.matchAll(/<\/[^>]+>/g)].at(-1)[0]];"#,
    );
    let (fenced, closing) = (pair[0].as_str().unwrap(), pair[1].as_str().unwrap());
    let (_, inside) = fenced.split_once("before").unwrap();
    let (inside, _) = inside.split_once("after").unwrap();
    assert!(!inside.contains(closing), "{fenced}");
}

#[test]
fn short_answers_are_found_and_compared() {
    let lab = Lab::new();
    let answers = lab.evaluate(
        r#"return ["Answer: 1\nno, wait\nAnswer: 2\nBye", "work\n7\n\n", "a\r\nAnswer: 3\r\n"]
             .map((reply) => shortAnswer(reply));"#,
    );
    assert_eq!(answers, json!(["2", "7", "3"]));
    let keys =
        lab.evaluate(r#"return ["42", "42.0", "**42.**", "-42", "4.2"].map((a) => answerKey(a));"#);
    assert_eq!(keys, json!(["42", "42", "42", "-42", "4.2"]));
}

#[test]
fn rehearse_names_what_is_wrong_with_a_draft_and_lets_it_do_nothing() {
    let lab = Lab::new();
    let agent = lab.echo_agent();
    let script = lab.script_needing(
        &["read"],
        r#"return Promise.all([
             "await writeFile('made.txt', 'x'); return agent(args.topic)",
             "\nconst x = ;",
             "\n\nreturn fetch('x')",
             "return (await agent('x')).missing.field",
             "return rehearse('return 1')",
           ].map((source) => rehearse(source, { topic: "owls" })));"#,
    );
    let run = script.args("--trust-workspace").agent(&agent).run();
    let results = run.completed().result().clone();
    assert_eq!(results[0]["ok"], true, "{results:#}");
    assert_eq!(results[0]["calls"], json!({"min": 1, "max": 1}));
    let causes = ["draft.js:2:", "draft.js:3:", "TypeError", "cannot rehearse"];
    for (n, cause) in (1..).zip(causes) {
        assert_eq!(results[n]["ok"], false);
        Text::new(results[n]["errors"].to_string()).has(cause);
    }
    assert_eq!(agent.calls(), 0);
    assert!(!lab.path("made.txt").exists());
    let ungranted = lab.script(r#"return rehearse("return readFile('script.js')");"#);
    ungranted.run().failed("NOT_GRANTED");
}

#[test]
fn a_branch_that_throws_far_into_a_large_fan_out_gives_null_and_is_logged() {
    let body = "const task = (n) => async () => { if (n % 1200 === 1199) throw new Error('no'); return n };
        const all = await parallel(Array.from({ length: 2400 }, (_, n) => task(n)));
        return all.flatMap((value, n) => (value === n ? [] : [n, value]));";
    let lab = Lab::new();
    let run = lab.script(body).run().completed();
    assert_eq!(*run.result(), json!([1199, null, 2399, null]));
    run.output
        .stderr
        .has("item 1199 gives null")
        .has("item 2399 gives null");
}
