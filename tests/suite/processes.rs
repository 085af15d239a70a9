//! Nothing that a run starts outlives it. Linux only, since these tests read `/proc`.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::driver::{Lab, quote, wait_until};

/// Shell code that starts a lasting child, and one that leaves the process group, then notes
/// their ids and its own.
pub(crate) fn start_family(lab: &Lab) -> String {
    lab.with_tool("setsid");
    let list = quote(lab.write("../pids", ""));
    format!("sleep 600 & a=$!; setsid sleep 600 & echo $$ $a $! >>{list}")
}

pub(crate) fn noted(lab: &Lab) -> Vec<String> {
    let list = lab.read("../pids");
    list.split_whitespace().map(str::to_owned).collect()
}

/// A zombie has no command line.
pub(crate) fn is_alive(pid: &str) -> bool {
    fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| !line.is_empty())
}

#[track_caller]
pub(crate) fn assert_all_ended(lab: &Lab, count: usize) {
    let mut pids = noted(lab);
    assert_eq!(pids.len(), count);
    pids.retain(|pid| is_alive(pid));
    assert!(pids.is_empty(), "still running: {pids:?}");
}

#[test]
fn an_answer_is_kept_when_children_hold_the_output_open() {
    let lab = Lab::new();
    let agent = lab.agent(&format!("{}; echo pong", start_family(&lab)));
    let output = lab.script("return agent('x');").agent(&agent).succeeds();
    assert_eq!(output.stdout, "pong\n");
    assert_all_ended(&lab, 3);
}

#[test]
fn an_answer_is_kept_when_claude_never_exits() {
    let lab = Lab::new();
    let result = json!({"type": "result", "is_error": false, "result": "pong"});
    let script = format!("{}; echo '{result}'; await never", start_family(&lab));
    lab.agent_named("claude", &script);
    let script = lab.script("return agent('x');").args("--agent claude");
    assert_eq!(script.succeeds().stdout, "pong\n");
    assert_all_ended(&lab, 3);
}

#[test]
fn an_answer_is_kept_when_a_command_closes_its_output_and_never_exits() {
    let lab = Lab::new();
    let list = quote(lab.write("../pids", ""));
    let agent = lab.agent(&format!("echo $$ >{list}; echo pong; exec sleep 600 >&-"));
    let output = lab.script("return agent('x');").agent(&agent).succeeds();
    assert_eq!(output.stdout, "pong\n");
    assert_all_ended(&lab, 1);
}

#[test]
fn a_hung_agent_that_ignores_the_polite_signal_is_killed_and_its_output_kept() {
    let lab = Lab::new();
    let family = start_family(&lab);
    let agent = lab.agent(&format!("trap '' TERM; {family}; echo so far; wait"));
    let script = lab.script("return agent('x');").args("--timeout 3");
    let run = script.agent(&agent).run().failed("ALL_AGENTS_FAILED");
    run.error().has("--timeout");
    let finished = &run.events("call_finished")[0];
    assert_eq!(finished["outcome"]["error"]["code"], "AGENT_TIMEOUT");
    assert_eq!(finished["trace"]["rejected"], "so far");
    assert_all_ended(&lab, 3);
}

#[test]
fn a_signal_during_four_slow_calls_leaves_nothing_and_shows_as_interrupted() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let lab = Lab::new();
        let agent = lab.agent(&format!("{}; wait", start_family(&lab)));
        let script = lab.script("return parallel(Array(4).fill(() => agent('x')));");
        let running = script.agent(&agent).hearing_hangups().spawn();
        wait_until("all have started", || noted(&lab).len() == 12);
        running.signal(signal);
        let output = running.wait();
        if [Signal::INT, Signal::TERM].contains(&signal) {
            output.exited(130);
            assert_all_ended(&lab, 12);
        }
        wait_until("all have ended", || {
            !noted(&lab).iter().any(|pid| is_alive(pid))
        });
        wait_until("their folders are gone", || !agent.cwd(1).exists());
        assert_eq!(lab.lab("view latest").run()["status"], "interrupted");
    }
}

#[test]
fn a_race_ends_its_losers_while_the_run_goes_on() {
    let lab = Lab::new();
    let family = start_family(&lab);
    let agent = lab.agent(&format!(
        "case $prompt in slow) {family}; wait ;; *) await $prompt; echo $prompt ;; esac"
    ));
    let body = format!(
        "const {{ winner }} = await race([
           (signal) => agent('slow', {{ signal }}),
           (signal) => shell({command:?}, {{ signal }}),
           (signal) => agent('quick', {{ signal }}),
         ]);
         return [winner, await agent('later')];",
        command = format!("{family}; wait"),
    );
    let script = lab.script(&body).args("--allow shell --trust-workspace");
    let running = script.agent(&agent).spawn();
    wait_until("both losers have started", || noted(&lab).len() == 6);
    agent.signal("quick");
    wait_until("the losers have ended", || {
        !noted(&lab).iter().any(|pid| is_alive(pid))
    });
    agent.signal("later");
    let result = running.wait().exited(0).stdout.json();
    assert_eq!(result, json!(["quick", "later"]));
}

#[test]
fn a_commands_background_children_do_not_outlive_the_run() {
    let lab = Lab::new();
    let command = format!("exec >/dev/null 2>&1; {}", start_family(&lab));
    let script = lab.script(&format!("return (await shell({command:?})).exitCode;"));
    let script = script.args("--allow shell --trust-workspace --agent-command cat");
    assert_eq!(script.succeeds().stdout, "0\n");
    assert_all_ended(&lab, 3);
}

#[test]
fn an_agent_has_a_session_of_its_own_and_so_no_terminal_to_wait_on() {
    let lab = Lab::new();
    let agent = lab.agent("read -r pid _ _ _ _ session _ </proc/$$/stat; echo $((pid - session))");
    let output = lab.script("return agent('x');").agent(&agent).succeeds();
    assert_eq!(output.stdout, "0\n");
}

#[test]
#[ignore = "streams 500 MB"]
fn half_a_gigabyte_of_events_is_read_in_flat_memory_with_the_log_capped() {
    let lab = Lab::new();
    let event = json!({"type": "stream_event", "text": "x".repeat(1 << 20)});
    let event = quote(lab.write("../event", format!("{event}\n")));
    // The stand-in's parent is `lab`, whose peak memory becomes the answer.
    lab.agent_named(
        "claude",
        &format!(
            r#"i=0; while [ $i -lt 500 ]; do cat {event}; i=$((i + 1)); done
               set -- $(grep VmHWM /proc/$PPID/status)
               echo '{{"type": "result", "is_error": false, "result": "'$2'"}}'"#
        ),
    );
    let script = lab.script("return Number(await agent('x'));");
    let run = script.args("--agent claude").run().completed();
    let peak_kib = run.result().as_u64().unwrap();
    assert!((1_000..150_000).contains(&peak_kib), "{peak_kib} KiB");
    let log = run.file("calls/1-1.log");
    assert!(log.len() < 3 << 20 && log.contains("bytes left out"));
}

#[test]
fn an_acp_agent_that_hangs_fails_on_time_with_its_text_kept() {
    let lab = Lab::new();
    let turn = format!("{}; say 'so far'; wait", start_family(&lab));
    let script = crate::acp::script(&lab, &turn, &[], "return agent('x');");
    let run = script.args("--timeout 2").run().failed("ALL_AGENTS_FAILED");
    run.error().has("no answer within");
    run.file("journal.jsonl").has("so far");
    assert_all_ended(&lab, 3);
}

#[test]
fn an_answer_is_kept_when_an_acp_agent_never_exits() {
    let lab = Lab::new();
    let turn = format!("{}; say pong; end_turn; wait", start_family(&lab));
    let script = crate::acp::script(&lab, &turn, &[], "return agent('x');");
    assert_eq!(script.succeeds().stdout, "pong\n");
    assert_all_ended(&lab, 3);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_needs_no_first_line_and_gets_a_session_and_the_usual_signals() {
    let lab = Lab::new();
    let probe = "read -r id _ _ _ _ session _ </proc/$$/stat; echo $((id == session))\n\
                 sh -c 'kill -PIPE $$'; echo $?";
    let program = lab.program("agent", "");
    std::fs::write(&program, probe).unwrap();
    let run = lab
        .script("return agent('x')")
        .arg("--agent-command")
        .arg(program);
    assert_eq!(*run.run().completed().result(), "1\n141");
}
