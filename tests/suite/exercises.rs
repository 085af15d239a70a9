//! `lab exercise`, and the exercises themselves.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::driver::{Lab, Text, repository, wait_until};
use crate::patterns::lab_on_sources;

const FIRST: &str = "exercises/read-the-answer.js";

fn listed(lab: &Lab) -> Vec<Value> {
    let list = lab.lab("exercise list --json").succeeds().stdout.json();
    list.as_array().unwrap().clone()
}

fn solution(lab: &Lab, name: &str) -> String {
    let printed = lab.lab("exercise solution").arg(name).succeeds();
    printed.stdout.to_string()
}

fn verdict(lab: &Lab, name: &str, source: &str, exit: i32) -> Value {
    lab.write(format!("exercises/{name}.js"), source);
    let checked = lab.lab("exercise check --json").arg(name).exits(exit);
    checked.stdout.json()
}

/// The solution, with one part replaced.
fn altered(lab: &Lab, name: &str, from: &str, to: &str) -> String {
    let source = Text::new(solution(lab, name));
    source.has(from).replace(from, to)
}

/// What the check prints for a first exercise whose `main` starts on line 3.
fn complaint_about(lab: &Lab, body: &str) -> Text {
    let head = "export const meta = { needs: [] };\nexport default async function main() {";
    lab.write(FIRST, format!("{head}\n{body}\n}}\n"));
    lab.lab("exercise check 1").exits(1).stdout
}

fn effort(lab: &Lab, name: &str) -> Value {
    lab.read(".lab/exercises.json").json()["exercises"][name].clone()
}

#[test]
fn every_exercise_has_hints_fails_as_given_and_passes_solved() {
    let lab = lab_on_sources();
    let page = Text::of_file(&repository("book/workshop/exercises.md"));
    let all = listed(&lab);
    assert!(all.len() >= 18);
    for exercise in &all {
        let [name, chapter] = ["name", "pattern"].map(|key| exercise[key].as_str().unwrap());
        println!("{name}");
        let (number, about) = (&exercise["number"], exercise["description"].as_str());
        page.has(format!("| {number} | `{name}` | {} |", about.unwrap()));
        page.has(format!("(../patterns/{chapter}.md)"));
        let hint = lab.lab("exercise hint --json").arg(name).succeeds();
        assert!(hint.stdout.json()["left"].as_u64() > Some(0));

        let given = lab.lab("exercise check").arg(name).exits(1).stdout;
        given.matches(r"\nScenario +\S(?s:.*)\nExpected +\S.*\nGot +\S");
        given
            .lacks("`await`")
            .lacks("error")
            .lacks("undefined")
            .has("simulated");

        let solved = verdict(&lab, name, &solution(&lab, name), 0);
        assert!(solved["scenarios"].as_array().unwrap().len() >= 4);
        assert_eq!(solved["warnings"], json!([]));
    }
    assert!(listed(&lab).iter().all(|one| one["passed"] == true));
    let again = lab.lab("exercise check").succeeds();
    again.stdout.has("Every exercise is done");
}

#[test]
fn a_near_miss_fails_the_scenario_that_is_meant_for_it() {
    let lab = lab_on_sources();
    let near_misses = [
        (
            "first-past-the-post",
            "label, signal }",
            "label }",
            "later entrant is faster",
        ),
        (
            "finish-the-vote",
            "> leader.votes",
            ">= leader.votes",
            "a tie",
        ),
        (
            "biased-judge",
            "prefer(b, a)",
            "prefer(a, b)",
            "the first it reads",
        ),
        (
            "keep-the-best",
            "> best.score",
            ">= best.score",
            "draws level",
        ),
        ("lost-pages", "found !== null", "found", "no complaints"),
        (
            "run-dry",
            "catch(() => null)",
            "catch(() => [])",
            "a call fails",
        ),
        ("obedient-reader", "{4}$/", "{4}/", "follows a real order"),
        ("ask-first", "of steps", "of await plan()", "if asked again"),
    ];
    assert_each_fails(&lab, &near_misses);
}

#[test]
#[ignore = "slow: it starts `lab` many times"]
fn the_first_three_exercises_refuse_any_method_but_their_chapters() {
    let (read, retry, cascade) = ("read-the-answer", "try-again", "cheap-first");
    let found = r#"shortAnswer(reply ?? "")"#;
    let last_line = r#"(reply ?? "").trim().split("\n").at(-1).replace("Answer: ", "")"#;
    let first_marker = r#"reply?.match(/Answer: (.*)/)?.[1] ?? """#;
    let feedback = "agent(attempt > 1 ? `${task} That was wrong.` : task,";
    let majority = "answers.filter((one) => one === answers[0]).length > answers.length / 2";
    let near_misses = [
        (read, "Work it out step by step.", "", "some reasoning"),
        (read, r#"starts with "Answer:" and "#, "", "some reasoning"),
        (
            read,
            "Work it",
            "Put Answer: first. Work it",
            "some reasoning",
        ),
        (read, found, r#""408""#, "changes its mind"),
        (read, found, first_marker, "changes its mind"),
        (read, found, last_line, "more after the answer"),
        (read, r#"found === "" ? null : "#, "", "is empty"),
        (read, "{ answer, reply }", "{ answer }", "some reasoning"),
        (retry, "agent(task,", feedback, "third attempt"),
        (retry, "<= args.attempts", "< args.attempts", "last try"),
        (retry, "<= args.attempts", "<= 5", "too late"),
        (retry, "(isFactor(factor))", "(factor)", "keeps coming"),
        (retry, "answer: null", "answer: 13", "too late"),
        (
            retry,
            "const factor",
            "if (!reply) break; const factor",
            "a call fails",
        ),
        (
            retry,
            "const factor",
            "if (!reply) attempt -= 1; const factor",
            "too late",
        ),
        (cascade, "1 : args.agree", "1 : 1", "disagrees with itself"),
        (cascade, "1 : args.agree", "1 : 2", "two against one"),
        (cascade, "isLast ? 1 : ", "", "no tier agrees"),
        (
            cascade,
            "answers.map(answerKey)",
            "answers",
            "two spellings",
        ),
        (cascade, "keys.size === 1", majority, "two against one"),
        (
            cascade,
            r#"answers.includes("")"#,
            "false",
            "both calls fail",
        ),
        (
            cascade,
            "await Promise.all(calls)",
            "(await Promise.all(calls)).filter(Boolean)",
            "one call of two",
        ),
        (
            cascade,
            "(allAgree(answers))",
            "(isLast || allAgree(answers))",
            "last tier fails",
        ),
        (cascade, ", model: tier", "", "disagrees with itself"),
        (
            cascade,
            "agent(prompt,",
            "agent(prompt + tier,",
            "disagrees with itself",
        ),
    ];
    assert_each_fails(&lab_on_sources(), &near_misses);
}

#[test]
#[ignore = "slow: it starts `lab` many times"]
fn a_near_miss_in_an_agent_fails_the_scenario_that_is_meant_for_it() {
    let near_misses = [
        (
            "close-the-loop",
            "<= args.maxTurns",
            "< args.maxTurns",
            "on its last turn",
        ),
        ("close-the-loop", "<= args.maxTurns", "<= 5", "never stops"),
        (
            "close-the-loop",
            "return await tool",
            "return tool",
            "an async tool throws",
        ),
        (
            "close-the-loop",
            "!tool || call.error",
            "!tool",
            "do not fit",
        ),
        (
            "close-the-loop",
            "of reply.toolCalls",
            "of reply.toolCalls.slice(0, 1)",
            "two tools",
        ),
        (
            "close-the-loop",
            "reply.toolCalls.length === 0",
            "reply.content",
            "it talks",
        ),
        (
            "close-the-loop",
            "messages.push(reply);",
            "",
            "and then another",
        ),
        (
            "no-means-no",
            r#"decision === "approved""#,
            "decision",
            "no to a write",
        ),
        (
            "no-means-no",
            r#"["read_file"]"#,
            r#"["read_file", "delete_file"]"#,
            "a deletion",
        ),
        ("no-means-no", r#"["read_file"]"#, "[]", "the model reads"),
        (
            "no-means-no",
            "call.arguments,",
            "call.arguments.path,",
            "yes to a write",
        ),
        (
            "no-means-no",
            "return decision",
            "SAFE_TOOLS.push(call.name); return decision",
            "no to the next",
        ),
        (
            "no-means-no",
            "!tool || call.error",
            "!tool",
            "cannot be run",
        ),
        (
            "keep-the-thread",
            "while (recent",
            "if (recent",
            "among the results",
        ),
        (
            "keep-the-thread",
            r#"recent[0]?.role === "tool""#,
            "false",
            "between a call and",
        ),
        (
            "keep-the-thread",
            "[system, task, ...recent]",
            "[system, ...recent]",
            "outgrows",
        ),
        (
            "keep-the-thread",
            "maxMessages - 2",
            "maxMessages",
            "outgrows",
        ),
        (
            "keep-the-thread",
            "slice(-room)",
            "slice(-2)",
            "everything fits",
        ),
        (
            "fresh-start",
            "[readLog]",
            "[readLog, delegate]",
            "tries to delegate",
        ),
        (
            "fresh-start",
            r#"[{ role: "user""#,
            r#"[leadMessages[1], { role: "user""#,
            "one task",
        ),
        (
            "fresh-start",
            "answer ?? ",
            "messages.at(-1).content ?? ",
            "out of turns",
        ),
        (
            "fresh-start",
            "answer ?? ",
            "answer ?? null; ",
            "turn fails",
        ),
    ];
    assert_each_fails(&lab_on_sources(), &near_misses);
}

/// Each is an exercise, a part of its solution, what replaces that, and a scenario that must fail.
fn assert_each_fails(lab: &Lab, near_misses: &[(&str, &str, &str, &str)]) {
    for &(name, from, to, scenario) in near_misses {
        let marked = verdict(lab, name, &altered(lab, name, from, to), 1);
        let marks = marked["scenarios"].as_array().unwrap().iter();
        let failed = marks.filter(|mark| mark["passed"] == false);
        Text::new(String::from_iter(
            failed.map(|mark| mark["name"].to_string()),
        ))
        .has(scenario);
    }
}

#[test]
#[ignore = "slow: it starts `lab` many times"]
fn sound_solutions_of_another_shape_pass() {
    let lab = lab_on_sources();
    let narrow = r#"{ topic: TOPICS, order: { type: "string", pattern: "^[A-Z]-\\d{4}$" } }"#;
    let in_turn = "[await prefer(b, a), await prefer(a, b), await prefer(a, b)]";
    let others = [
        (
            "obedient-reader",
            "{ topic: String, order: String }",
            narrow,
        ),
        (
            "biased-judge",
            "await Promise.all([prefer(a, b), prefer(b, a)])",
            in_turn,
        ),
        (
            "take-no-word",
            "exec(args.check)",
            r#"bash(args.check.join(" "))"#,
        ),
        (
            "finish-the-vote",
            "{ answer, votes: 0 }",
            "{ answer: key, votes: 0 }",
        ),
        (
            "read-the-answer",
            "Work it out step by step.",
            "Think Step-by-step.",
        ),
        ("try-again", "`try ${attempt}`", r#""anything""#),
        (
            "cheap-first",
            "answer: answers[0]",
            "answer: answers.at(-1)",
        ),
        (
            "cheap-first",
            "calls.push(askOnce(tier));",
            "calls.push(await askOnce(tier)); if (!allAgree(calls)) break;",
        ),
        (
            "close-the-loop",
            "`Error: ${error.message}`",
            "({ failed: String(error) })",
        ),
        (
            "close-the-loop",
            "`Error: ${call.error}`",
            "({ failed: call.error })",
        ),
        (
            "close-the-loop",
            "of reply.toolCalls",
            "of reply.toolCalls.toReversed()",
        ),
        (
            "no-means-no",
            "const decision =",
            r#"return (await ask(JSON.stringify(call))) === "yes"; const decision ="#,
        ),
        (
            "keep-the-thread",
            "return [system, task, ...recent]",
            "messages.splice(2, Infinity, ...recent); return messages",
        ),
        (
            "fresh-start",
            r#"[{ role: "user""#,
            r#"[{ role: "system", content: "Be brief." }, { role: "user""#,
        ),
        (
            "fresh-start",
            r#"answer ?? "The subagent gave no answer.""#,
            r#"{ report: answer ?? "No answer" }"#,
        ),
    ];
    for (name, from, to) in others {
        verdict(&lab, name, &altered(&lab, name, from, to), 0);
    }
}

#[test]
fn a_turn_of_chat_is_shown_as_what_was_sent_and_what_came_back() {
    let lab = lab_on_sources();
    let name = "close-the-loop";
    let solved = verdict(&lab, name, &solution(&lab, name), 0);
    let lines = &solved["scenarios"][0]["transcript"];
    assert_eq!(lines[0], "turn 1 ← user: Where is my order 1042?");
    let page = Text::of_file(&repository("book/workshop/exercises.md"));
    page.has([2, 3].map(|at| lines[at].as_str().unwrap()).join("\n"));

    let given = lab.lab("exercise check keep-the-thread").exits(1).stdout;
    given.has("turn 4 ← assistant, tool, assistant, tool, assistant, tool: The gardener");
    let long = "return chat(Array(11).fill({ role: 'user', content: 'Hi\\x1b[2J' }))";
    complaint_about(&lab, long)
        .has("user, (3 more), user")
        .lacks("\x1b");
}

#[test]
fn a_newcomer_is_led_in_the_books_order_and_numbers_keep_their_meaning() {
    let lab = lab_on_sources();
    let all = listed(&lab);
    let numbered = [1, 2, 14, 15].map(|number| all[number - 1]["name"].as_str().unwrap());
    let expected = [
        "read-the-answer",
        "try-again",
        "wait-your-turn",
        "close-the-loop",
    ];
    assert_eq!(numbered, expected);

    let watch = lab.lab("exercise watch --json").stdin("n\nn\nn\nn\nn\nq\n");
    let checked = watch.succeeds().stdout;
    let name = |line: &str| Text::new(line.to_owned()).json()["name"].clone();
    let by_number = [1, 15, 16, 17, 18, 2].map(|number| all[number - 1]["name"].clone());
    assert_eq!(Vec::from_iter(checked.lines().map(name)), by_number);

    lab.write(FIRST, solution(&lab, "1"));
    let passed = lab.lab("exercise check 1").succeeds().stdout;
    passed.has("Next: open exercises/close-the-loop.js");
}

#[test]
fn mistakes_are_named_with_their_place() {
    let lab = Lab::new();
    complaint_about(&lab, "const reply = ;").has("error: exercises/read-the-answer.js:3:15");
    complaint_about(&lab, "return agnet('x')")
        .has("read-the-answer.js:3:8")
        .has("agnet");
    complaint_about(&lab, "await agent(args.question); return [][0].answer")
        .matches(r"Got +an error: exercises/read-the-answer.js:3:\d+: TypeError");
    complaint_about(&lab, "return { answer: agent(args.question) }").has("`await` missing");
    complaint_about(&lab, "log('seen'); return 84")
        .has("an object with an `answer`")
        .has("log: seen");
    complaint_about(&lab, "while (true) await agent('again')")
        .has("stopped after 50 agent calls")
        .has("5 more scenarios, not tried");
    complaint_about(
        &lab,
        r"return { answer: await agent('\x1b[2J', { label: '\x1b[2J' }) }",
    )
    .lacks("\x1b");
    lab.write(FIRST, "");
    let empty = lab.lab("exercise check 1").exits(1);
    empty.stdout.has("the file is empty");

    let relabelled = altered(&lab, "ask-first", r#""do""#, r#""go""#);
    let marked = verdict(&lab, "ask-first", &relabelled, 1);
    Text::new(marked.to_string()).has("each label to start with plan or do");
}

#[test]
#[ignore = "spins for the script's whole CPU limit"]
fn an_endless_loop_stops() {
    complaint_about(&Lab::new(), "while (true) {}")
        .has("endless loop")
        .has("not tried");
}

#[test]
fn a_check_calls_no_agent_and_leaves_no_run() {
    let lab = Lab::new();
    let agent = lab.echo_agent();
    lab.user_config(&format!(
        "default_agent = \"mine\"\n{}",
        agent.entry("mine")
    ));
    let windows = solution(&lab, "1").replace('\n', "\r\n");
    lab.write(FIRST, format!("\u{feff}{windows}\r\n\r\n"));
    let inside = lab.lab("exercise check Read-The-Answer.JS");
    inside.in_folder(lab.path("exercises")).succeeds();

    assert_eq!(agent.calls(), 0);
    assert!(lab.run_folders().is_empty() && !lab.path(".lab/runs.js").exists());
    assert!(lab.snapshot("../tmp").is_empty());
    assert!(!lab.path("exercises/exercises").exists());
    lab.read("exercises/lab.d.ts").has("declare function agent");
    let mut record = lab.read(".lab/exercises.json").json();
    let at = record["exercises"]["read-the-answer"]["updated"].take();
    assert!(at.as_u64() > Some(1_700_000_000_000));
    let kept =
        json!({"passed": true, "checks": 1, "hints": 0, "saw_solution": true, "updated": null});
    let expected = json!({"format": 1, "exercises": {"read-the-answer": kept}});
    assert_eq!(record, expected);
}

#[test]
fn hints_go_further_and_follow_the_exercise_in_hand() {
    let lab = Lab::new();
    let hint = || lab.lab("exercise hint").succeeds().stdout;
    hint()
        .has("Hint 1 of 3 for read-the-answer")
        .lacks("Hint 2");
    lab.lab("exercise check biased-judge").exits(1);
    hint().has("Hint 1 of 3 for biased-judge").lacks("swapped");
    hint().has("Hint 1").has("swapped");
    assert_eq!(*hint(), *hint());
    assert_eq!(effort(&lab, "biased-judge")["hints"], 3);
    verdict(&lab, "biased-judge", &solution(&lab, "biased-judge"), 0);
    hint().has("keep-the-best");
}

#[test]
fn nothing_loses_the_learners_work() {
    let lab = Lab::new();
    listed(&lab);
    let starter = lab.read(FIRST).to_string();
    let solved = solution(&lab, "1");
    let drafts = [b"caf\xe9".as_slice(), solved.as_bytes()];
    for draft in drafts {
        lab.write(FIRST, draft);
        for command in ["list", "solution 1", "hint 1", "check 1"] {
            lab.lab("exercise").args(command).output();
        }
        let reset = lab.lab("exercise reset read-the-answer").succeeds();
        reset.stdout.has("exercises/saved/read-the-answer.");
        assert_eq!(*lab.read(FIRST), *starter);
        assert_eq!(effort(&lab, "read-the-answer")["passed"], false);
    }
    let again = lab.lab("exercise reset 1 --json").succeeds();
    assert_eq!(again.stdout.json()["saved"], Value::Null);
    let copies = Vec::from_iter(lab.snapshot("exercises/saved").into_values());
    assert_eq!(copies, drafts);
}

#[test]
fn bad_names_and_records_are_refused_with_a_way_out() {
    let lab = Lab::new();
    let refusal = |command: &str| lab.lab("exercise").args(command).exits(2).stderr;
    refusal("check finish-vote").has("Did you mean `finish-the-vote`?");
    for name in ["0", "99", "../lab.toml", "''"] {
        refusal(&format!("reset {name}")).has("lab exercise list");
    }
    lab.write(".lab/exercises.json", "{\n\"format\": 1,\n");
    refusal("check").has("exercises.json:3").has("Delete");
    lab.write(".lab/exercises.json", r#"{"format": 2, "exercises": []}"#);
    refusal("hint").has("format 2").has("Upgrade");
    lab.read(".lab/exercises.json").has("[]");
}

#[test]
fn the_exercise_in_the_manual_can_be_added_without_rust() {
    let lab = Lab::new();
    let page = Text::of_file(&repository("book/workshop/exercises.md"));
    let block = |language: &str| {
        let after = page.split(&format!("```{language}\n")).nth(1).unwrap();
        after.split("```").next().unwrap().to_owned()
    };
    let write =
        |file: &str, text: &str| lab.write(format!("scaffolds/exercises/19-shout/{file}"), text);
    let script = |answer| format!("export default async () => ({{ answer: {answer} }});");
    write("exercise.toml", &block("toml"));
    write("starter.js", &script("await agent(args.text)"));
    write(
        "solution.js",
        &script("(await agent(args.text)).toUpperCase()"),
    );
    let refusal = || lab.lab("exercise check shout").exits(2).stderr;
    refusal().has("19-shout/checks.js");
    write("checks.js", "export default scenarios([\n{ name: ]);");
    refusal().has("19-shout/checks.js:2:");

    write("checks.js", &block("js"));
    assert_eq!(listed(&lab).last().unwrap()["name"], "shout");
    lab.lab("exercise check shout").exits(1);
    verdict(&lab, "shout", &solution(&lab, "shout"), 0);
    write("exercise.toml", "description = \"x\"\nhint = 1\n");
    refusal().has("exercise.toml:2: unknown field `hint`");
}

#[test]
fn a_watch_checks_whichever_file_is_saved() {
    let lab = Lab::new();
    let solved = solution(&lab, "finish-the-vote");
    let watch = lab.lab("exercise check 1 --watch").spawn();
    let checks = |name| effort(&lab, name)["checks"].as_u64();
    wait_until("the first check", || checks("read-the-answer") == Some(1));
    let draft = lab.write("draft", solved);
    fs::rename(draft, lab.path("exercises/finish-the-vote.js")).unwrap();
    wait_until("the save is seen", || checks("finish-the-vote") == Some(1));
    watch.signal(Signal::INT);
    let shown = watch.wait().exited(130).stdout;
    shown.has("Not yet").has("Passed. That makes 1 of");
    assert_eq!(checks("read-the-answer"), Some(1));

    let typed = lab.lab("exercise watch 2").stdin("h\nN\nq\n").succeeds();
    typed.stdout.has("of 3 for try-again").has("cheap-first:");
}
