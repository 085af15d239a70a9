//! The globals that scripts expect of any JavaScript platform: timers, `console`, `URL` and the rest.

use serde_json::{Value, json};

use crate::driver::{Lab, Run, Text, find_tool, repository};

/// A script that runs each case in `node.jsonl`, and what Node gave for each.
fn node_cases() -> (String, Vec<Value>) {
    let table = Text::of_file(&repository("tests/platform/node.jsonl"));
    let cases: Vec<Value> = table.lines().map(|line| Text::new(line).json()).collect();
    let steps = cases.iter().map(|case| {
        let code = case["code"].as_str().unwrap();
        format!("await (async () => {{ {code} }})().catch((e) => ({{ throws: e.name }})),\n")
    });
    (format!("[{}]", steps.collect::<String>()), cases)
}

fn assert_gives(results: &Value, cases: &[Value]) {
    for (index, case) in cases.iter().enumerate() {
        assert_eq!(results[index], case["gives"], "{}", case["code"]);
    }
}

fn logs(run: &Run) -> Vec<Value> {
    let events = run.events("log").into_iter();
    events.map(|event| event["message"].clone()).collect()
}

#[test]
fn the_platform_globals_give_what_node_gave() {
    let (list, cases) = node_cases();
    assert_gives(&Lab::new().evaluate(&format!("return {list}")), &cases);
}

#[test]
#[ignore = "needs Node"]
fn node_still_gives_what_the_table_says() {
    let (lab, (list, cases)) = (Lab::new(), node_cases());
    lab.write("cases.mjs", format!("console.log(JSON.stringify({list}))"));
    let node = lab.command(find_tool("node").expect("this test needs `node`"));
    assert_gives(&node.arg("cases.mjs").succeeds().stdout.json(), &cases);
}

#[test]
fn console_writes_to_the_log() {
    let lab = Lab::new();
    let body = r#"console.log("%s has %d%%", "it", "5", undefined, NaN); console.error(new Error("no"));
        console.assert(true, "a"); console.assert(false, "b"); console.count(); console.warn([])"#;
    let expected = [
        "it has 5% undefined NaN",
        "Error: no",
        "Assertion failed: b",
        "default: 1",
        "[]",
    ];
    assert_eq!(logs(&lab.script(body).run().completed()), expected);
}

#[test]
fn a_script_may_replace_a_platform_global() {
    let body = "globalThis.URL = 1; const setTimeout = 2; return [URL, setTimeout, typeof process]";
    assert_eq!(Lab::new().evaluate(body), json!([1, 2, "undefined"]));
}

#[test]
fn an_interval_ticks_beside_a_call_and_replays() {
    let lab = Lab::new();
    let body = r#"let ticks = 0; const start = Date.now(); setInterval(() => ticks++, 100);
        await agent("one"); await agent("two");
        return [ticks, Math.floor((Date.now() - start) / 100)]"#;
    let run = lab.script(body).args("--max-agents 1 --seed 1").run();
    run.suspended("MAX_AGENTS");
    let run = lab.lab("resume latest --max-agents 2").run().completed();
    assert!(run.result()[0].as_u64().unwrap() > 1);
    let whole = lab.script(body).args("--seed 1").run().completed();
    let count = |index: usize| whole.result()[index].as_u64().unwrap();
    assert!(count(0).abs_diff(count(1)) <= 1, "{}", whole.result());
}

#[test]
fn no_timer_outlives_a_result() {
    let lab = Lab::new();
    let child =
        r#"setInterval(() => log("tick"), 10); setTimeout(() => log("late"), 10); return 1"#;
    lab.write("child.js", child);
    let parent = r#"await workflow("./child.js"); await sleep(100)"#;
    for body in [child, parent] {
        assert!(logs(&lab.script(body).run().completed()).is_empty());
    }
}

#[test]
fn a_script_that_returns_nothing_gets_its_timeouts_but_no_endless_interval() {
    let lab = Lab::new();
    let body =
        r#"setInterval(() => log("tick"), 10); setTimeout(() => setTimeout(log, 50, "late"), 50)"#;
    assert_eq!(logs(&lab.script(body).run().completed()), ["tick", "late"]);
}

#[test]
fn an_interval_waits_with_the_run_for_an_answer() {
    let lab = Lab::new();
    lab.write("child.js", r#"return await ask("Which?")"#);
    let body = r#"let ticks = 0; setInterval(() => ticks++, 10);
        const answer = await workflow("./child.js"), before = ticks;
        await sleep(35); return [answer, ticks - before]"#;
    lab.script(body).run().suspended("ANSWER_NEEDED");
    let run = lab.lab("resume latest --answer this").run().completed();
    assert_eq!(*run.result(), json!(["this", 3]));
}

#[test]
#[ignore = "spins for the script's whole CPU limit"]
fn a_timer_that_only_sets_itself_again_is_stopped() {
    let lab = Lab::new();
    let body = "const again = () => setTimeout(again, 1000); again(); await new Promise(() => {})";
    let run = lab.script(body).run().failed("SCRIPT_ERROR");
    run.error().has("can never settle");
    Text::new(logs(&run)[0].to_string()).has("a timer was stopped");
}

#[test]
fn a_callback_that_throws_fails_the_run_at_its_line() {
    let lab = Lab::new();
    let body = "setTimeout(() => { throw new Error('late') }, 5);\nawait sleep(50); return 1";
    let run = lab.script(body).run().failed("SCRIPT_ERROR");
    run.error().has("script.js:3:").has("late");
}

#[test]
fn a_callback_stays_in_its_worktree() {
    let lab = Lab::new();
    let body = r#"const later = (name) => new Promise((done) => setTimeout(() => done(agent(name)), 5));
        await Promise.all([withWorktree("a", () => later("a")), withWorktree("b", () => later("b"))])"#;
    let mut calls = lab.script(body).run().completed().events("call_requested");
    calls.retain(|call| call["request"]["kind"] == "agent");
    assert_eq!(calls.len(), 2);
    for call in calls {
        assert_eq!(call["worktree"], call["request"]["prompt"]);
    }
}
