//! A script that runs away fails, naming the cause, and never takes the process with it.

use std::thread;

use serde_json::json;

use crate::driver::{Lab, Text};

#[track_caller]
fn stopped(body: &str) -> Text {
    let lab = Lab::new();
    lab.script(body).run().failed("SCRIPT_LIMIT").error()
}

/// Each case uses its whole allowance of CPU time, so they run together.
fn out_of_time(cases: &[(&str, &str)]) {
    thread::scope(|scope| {
        for (body, place) in cases {
            scope.spawn(move || {
                stopped(body).has("5 s of CPU").has(place);
            });
        }
    });
}

#[test]
#[ignore = "spins for the script's whole CPU limit"]
fn an_endless_loop_cannot_catch_its_interrupt() {
    let body = "log('spinning');\nfor (;;) try { while (true) {} } catch {}";
    let error = stopped(body);
    error
        .has("script.js:3")
        .has("5 s of CPU")
        .has("at or after this line");
}

#[test]
#[ignore = "each case uses 5 s of CPU time"]
fn no_other_way_of_spinning_escapes() {
    out_of_time(&[
        (
            "await agent('x');\nwhile (true) Math.abs(1);",
            "at or after this line",
        ),
        ("for (;;) await 0;", "script.js"),
        (
            "new Promise(() => { for (;;) {} });\nreturn 1;",
            "script.js",
        ),
        ("for (;;) new Promise(() => { for (;;) {} });", "script.js"),
        ("return /(a+)+$/.test('a'.repeat(60) + '!');", "script.js:3"),
        ("throw { get message() { for (;;) {} } };", "script.js"),
        (
            "return 'a'.repeat(1e7).indexOf('a'.repeat(1e6) + 'b');",
            "script.js: inside a built-in",
        ),
    ]);
}

#[test]
fn running_out_of_memory_fails_the_run_even_when_caught() {
    let hoard = "const all = []; for (;;) all.push(new Uint8Array(1e5));";
    for body in ["new ArrayBuffer(2 ** 30);", hoard] {
        stopped(body).has("512 MiB").has("script.js:3");
        stopped(&format!("try {{ {body} }} catch {{}} return 1;")).has("512 MiB");
    }
}

#[test]
#[ignore = "fills 512 MiB with small objects"]
fn many_small_allocations_are_stopped_too() {
    let hoard = "let all; for (;;) try { all = [all, 'x'.repeat(200)]; } catch {}";
    stopped(hoard).has("512 MiB").has("script.js");
}

#[test]
#[ignore = "makes a million events"]
fn endless_logging_is_stopped() {
    stopped("for (;;) log('again');").has("endless loop");
}

#[test]
fn recursion_in_the_script_or_in_a_built_in_names_its_line() {
    for body in [
        "const f = () => f() + 1; f();",
        "const f = async () => f(); await f();",
        "JSON.parse('['.repeat(1e6));",
        "let a = []; for (let i = 0; i < 2e5; i++) a = [a]; a.flat(Infinity);",
        "let p = {}; for (let i = 0; i < 2e5; i++) p = new Proxy(p, {}); p.x;",
    ] {
        stopped(body).has("recursion").has("script.js:3");
    }
}

#[test]
fn a_value_too_deep_for_the_journal_is_refused() {
    let lab = Lab::new();
    let nest = |depth| format!("let a = 0; for (let i = 0; i < {depth}; i++) a = [a]; return a;");
    lab.script(&nest(100)).succeeds();
    lab.lab("view latest").run().completed();
    for depth in [101, 1000] {
        let run = lab.script(&nest(depth)).run().failed("SCRIPT_ERROR");
        run.error().has("100 levels");
    }
}

#[test]
fn deep_nesting_in_the_source_is_refused_before_the_run() {
    let lab = Lab::new();
    for (open, close) in [
        ("[", "]"),
        ("(", ")"),
        ("- ", ""),
        ("a=>", ""),
        ("[']',", "]"),
    ] {
        let body = format!("return {}1{};", open.repeat(200_000), close.repeat(200_000));
        lab.script(&body)
            .exits(2)
            .stderr
            .has("script.js")
            .has("nest less");
    }
}

#[test]
fn calls_that_were_never_awaited_do_not_upset_the_end() {
    let lab = Lab::new();
    let pending = "agent('x'); sleep(1e9); new Promise(() => {});";
    assert_eq!(lab.evaluate(&format!("{pending} return 1;")), 1);
    let thrown = lab.script(&format!("{pending} throw new Error('early');"));
    thrown.run().failed("SCRIPT_ERROR").error().has("early");
}

#[test]
fn a_rejection_fails_the_run_unless_it_is_handled_in_the_end() {
    let lab = Lab::new();
    let lose = "const lost = Promise.reject(new Error('lost')); await agent('x');";
    let run = lab.script(&format!("{lose} return 1;")).run();
    let error = run.failed("SCRIPT_ERROR").error();
    error.has("script.js:3").has("lost").has("await");
    assert_eq!(
        lab.evaluate(&format!("{lose} return lost.catch(() => 2);")),
        2
    );
}

#[test]
fn a_promise_that_never_settles_is_found_once_the_calls_are_done() {
    let lab = Lab::new();
    let script = lab.script("await Promise.all([agent('x'), new Promise(() => {})]);");
    let run = script.run().failed("SCRIPT_ERROR");
    run.error().has("script.js").has("never settle");
    assert_eq!(run.calls(), (1, 0));
}

#[test]
fn lone_surrogates_are_mended_wherever_they_leave_the_script() {
    let lab = Lab::new();
    let half = "const half = 'ab😀'.slice(0, 3);";
    let body = format!("{half} log(half); phase(half); return {{ [half]: await agent(half) }};");
    let run = lab.script(&body).args("--agent-command cat").run();
    assert_eq!(
        *run.completed().result(),
        json!({"ab\u{fffd}": "ab\u{fffd}"})
    );
    let thrown = lab.script(&format!("{half} throw new Error(half);")).run();
    thrown.failed("SCRIPT_ERROR").error().has("ab\u{fffd}");
}
