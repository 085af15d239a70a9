//! `chat()`: one journaled turn, on the simulator, a program and a recording.
//! `http/tools.rs` has the native wire format.

use rustix::process::Signal;
use serde_json::json;

use crate::driver::{Lab, Text};

/// The tool loop, with one tool that leaves a mark.
pub(crate) const LOOP: &str = r#"
    const tools = [{ name: "note", description: "Notes a word.", parameters: shape({ word: String }) }];
    const messages = [{ role: "system", content: "Be brief." }, { role: "user", content: "Begin" }];
    for (;;) {
      const reply = await chat(messages, { tools });
      messages.push(reply);
      if (reply.toolCalls.length === 0) return reply.content;
      for (const call of reply.toolCalls) {
        if (!call.error) await appendArtifact("notes", call.arguments.word);
        messages.push({ role: "tool", toolCallId: call.id, content: call.error ?? "Noted" });
      }
    }"#;

fn noting(word: &str) -> String {
    let call = json!({"name": "note", "arguments": {"word": word}});
    format!("<tool_call>{call}</tool_call>")
}

#[test]
fn a_program_gets_the_conversation_written_out_and_the_report_says_so() {
    let lab = Lab::new();
    let first = format!(
        "<think>Hm.</think>First:\n{}\n{}",
        noting("a"),
        noting("<b>")
    );
    let agent = lab.agent_replying(&[&first, "Done"]);
    let run = lab.script(LOOP).agent(&agent).run().completed();
    assert_eq!((run.result(), run.calls()), (&json!("Done"), (2, 0)));
    assert_eq!(run.file("artifacts/notes"), "a<b>");
    agent.prompt(1).has("Be brief.").has("Notes a word.");
    agent.prompt(2).has("First:").has("Noted").lacks("Hm.");
    let report = run.report();
    report.has("written out in the prompt").lacks("\"<b>");
    report.matches(r"(?s)<h2>Conversation<.*2 messages.*note\(.*Noted.*5 messages.*Done");
}

#[test]
fn a_call_that_cannot_be_run_reaches_the_script_with_words_to_send_back() {
    for (written, complaint) in [
        (
            r#"{"name": "nite", "arguments": {}}"#,
            "Did you mean `note`",
        ),
        (
            r#"{"name": "note", "arguments": {"word": 1}}"#,
            "do not fit",
        ),
        (
            r#"{"name": "note", "arguments": {"word": "#,
            "not valid JSON",
        ),
        (r#"{"name": "note", "arguments": [1]}"#, "a JSON object"),
        ("note it", "has no name"),
    ] {
        let lab = Lab::new();
        let agent = lab.agent_replying(&[&format!("<tool_call>{written}</tool_call>"), "Sorry"]);
        let run = lab.script(LOOP).agent(&agent).run().completed();
        assert_eq!(run.result(), "Sorry");
        agent.prompt(2).has(complaint);
    }
}

#[test]
fn killed_in_mid_loop_it_pays_for_no_turn_twice_and_repeats_no_effect() {
    let lab = Lab::new();
    let [a, b] = ["a", "b"].map(noting);
    let agent = lab.agent(&format!(
        "case $n in 1) echo '{a}';; 2) echo '{b}';; 3) await never;; *) printf Done;; esac"
    ));
    let running = lab.script(LOOP).agent(&agent).spawn();
    agent.wait_for_call(3);
    running.signal(Signal::KILL);
    running.wait();

    let run = lab.lab("resume latest").run().completed();
    assert_eq!((run.result(), agent.calls()), (&json!("Done"), 4));
    assert_eq!(*agent.prompt(4), *agent.prompt(3));
    assert_eq!(run.file("artifacts/notes"), "ab");
}

#[test]
fn a_turn_is_borrowed_only_if_its_whole_conversation_is_the_same() {
    let lab = Lab::new();
    let agent = lab.agent_replying(&["Yes"]);
    let talk = |before: &str, opening: &str| {
        lab.script(&format!(
            r#"{before}
            const messages = [{{ role: "user", content: "{opening}" }}];
            messages.push(await chat(messages), {{ role: "user", content: "Sure?" }});
            return (await chat(messages)).content;"#
        ))
        .agent(&agent)
    };
    let first = talk("", "Tea?").run().completed();
    let reusing = format!("--reuse {}", first.id());
    let renumbered = talk("await sleep(1);", "Tea?").args(&reusing).run();
    assert_eq!(renumbered.completed()["calls"]["reused"], 2);
    let changed = talk("", "Coffee?").args(&reusing).run();
    assert_eq!(changed.completed()["calls"]["reused"], 0);
}

#[test]
#[ignore = "slow without optimisation"]
fn the_journal_grows_in_line_with_the_conversation_however_it_is_kept() {
    let ways = [
        "messages",
        "[{ role: 'system', content: `It is ${turn}` }, ...messages]",
        "messages.map((it, at) => at < messages.length - 4 ? { ...it, content: '…' } : it)",
    ];
    for (sent, turns) in ways.into_iter().zip([100, 20, 20]) {
        let bytes = |turns: usize| {
            let lab = Lab::new();
            let script = lab.script(&format!(
                "const messages = [];
                 for (let turn = 0; turn < {turns}; turn++) {{
                   messages.push({{ role: 'user', content: `Question ${{turn}}` }});
                   messages.push(await chat({sent}));
                 }}"
            ));
            let run = script.args("--max-agents 1000").run().completed();
            run.file("journal.jsonl").len()
        };
        let (short, long) = (bytes(turns), bytes(10 * turns));
        assert!(long <= 12 * short, "{sent}: {short} and {long} bytes");
    }
}

#[test]
fn the_model_is_sent_the_list_as_it_is_however_it_was_edited() {
    let lab = Lab::new();
    let agent = lab.echo_agent();
    let body = r#"
        const pick = (count) => Math.floor(Math.random() * count);
        let words = ["w0"];
        for (let turn = 0; turn < 40; turn++) {
          const added = Array.from({ length: pick(4) }, () => `w${pick(6)}`);
          words.splice(pick(words.length + 1), pick(3), ...added);
          if (words.length === 0) words = ["w1"];
          const reply = await chat(words.map((content) => ({ role: "user", content })));
          const heard = reply.content.match(/\bw\d\b/g).join();
          if (heard !== words.join()) return { heard, words };
        }
        return "same";"#;
    let run = lab.script(body).args("--seed 1").agent(&agent).run();
    assert_eq!(run.completed().result(), "same");
}

#[test]
fn a_key_in_a_message_reaches_the_model_in_later_turns_and_no_stored_file() {
    let (lab, key) = (Lab::new(), "sk-live-0123456789abcdef");
    lab.write("key.txt", key);
    let agent = lab.agent_replying(&["Fine"]);
    let body = r#"
        const messages = [{ role: "user", content: await readFile("key.txt") }];
        messages.push(await chat(messages), { role: "user", content: "And?" });
        return chat(messages);"#;
    let script = lab.script_needing(&["read"], body).env("MY_API_KEY", key);
    script
        .args("--trust-workspace")
        .agent(&agent)
        .run()
        .completed();
    agent.prompt(2).has(key);
    for bytes in lab.snapshot(".lab/runs").values() {
        Text::new(String::from_utf8_lossy(bytes)).lacks(key);
    }
}

#[test]
fn the_simulator_turns_the_loop_once_and_counts_an_unchanged_start_as_cached() {
    let lab = Lab::new();
    let run = lab.script(LOOP).run().completed();
    assert_eq!(run.calls(), (2, 0));
    let finished = run.events("call_finished");
    let usage = |index: usize| &finished[index]["outcome"]["value"]["usage"];
    assert_eq!(usage(2)["cachedTokens"], usage(0)["inputTokens"]);
    run.report().has("simulated tokens");
}

#[test]
fn a_recorded_reply_may_call_a_tool() {
    let lab = Lab::new();
    lab.write("loop.js", format!("export default async () => {{{LOOP}}}"));
    let task = json!({"question": "Go", "target": "4", "samples": ["4"], "arms": {"loop": [noting("a"), "4"]}});
    lab.write("tasks.jsonl", task.to_string());
    let bench = lab.lab("bench loop.js --tasks tasks.jsonl --agent recorded --json");
    let arm = &bench.succeeds().stdout.json()["arms"][1];
    assert_eq!(arm["accuracy"], 1.0, "{arm:#}");
}

#[test]
fn a_mistake_in_the_script_is_named() {
    for (call, words) in [
        ("chat([null])", "Did an earlier chat() fail?"),
        ("chat([{ role: 'tool', content: '' }])", "toolCallId"),
        ("chat(hi, { tools: [{ name: 'a' }, { name: 'a' }] })", "two"),
        (
            "chat(hi, { tools: [{ name: 'a', parameters: { type: 1 } }] })",
            "`parameters` of the tool a",
        ),
    ] {
        let body = format!("const hi = [{{ role: 'user', content: 'Hi' }}]; return {call}");
        Lab::new().script(&body).run().error().has(words);
    }
    let lab = Lab::new();
    lab.write("a.js", "return await chat('Hi')");
    lab.lab("check a.js").output().stderr.has("takes a list");
}

#[test]
fn a_scripts_own_chat_is_its_own() {
    let body = "function chat(word) { return word + word; } return chat('a')";
    assert_eq!(Lab::new().evaluate(body), "aa");
}
