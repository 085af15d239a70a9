//! Runs the cases in `tests/patterns`, whose README describes them.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};

use crate::driver::{Invocation, Lab, Run, Text, repository};
use crate::real_claude::through_real_cli;

const META: &str = r#"export const meta = { name: "case", needs: [], example: {}, commands: true, history: true };"#;
const TOOLS: &str = "bash git head mktemp mv node npm rm sed tail touch tr wc";

/// The scaffolds of this repository, or the one that `PATTERN` names.
pub(crate) fn names() -> Vec<String> {
    let mut names: Vec<String> = scaffold_files()
        .filter(|path| path.extension().is_some_and(|ending| ending == "js"))
        .map(|path| path.file_stem().unwrap().to_str().unwrap().into())
        .filter(|name| env::var("PATTERN").ok().is_none_or(|only| *name == only))
        .collect();
    names.sort();
    assert!(!names.is_empty(), "PATTERN names no scaffold");
    names
}

fn scaffold_files() -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(repository("scaffolds")).unwrap();
    entries.map(|entry| entry.unwrap().path())
}

/// Its scaffolds are the repository's files, so that an edit is tested without a rebuild.
pub(crate) fn lab_on_sources() -> Lab {
    let lab = Lab::new();
    symlink(repository("scaffolds"), lab.path("scaffolds")).unwrap();
    // With a site of its own, it is spared unpacking the book.
    lab.write("site/.lab-site", "");
    lab
}

/// Runs it to its end, with a person who gives these answers.
pub(crate) fn attended<'a>(
    lab: &Lab,
    invocation: Invocation,
    flags: &str,
    answers: impl IntoIterator<Item = &'a str>,
) -> Run {
    let mut run = invocation.args(flags).run();
    for answer in answers {
        if run["error"]["code"] != "ANSWER_NEEDED" {
            break;
        }
        let resume = lab.lab("resume latest --answer").arg(answer);
        run = resume.args(flags).run();
    }
    run
}

pub(crate) fn example(lab: &Lab, name: &str, seed: u64, flags: &str) -> Run {
    let invocation = lab.lab(&format!("run {name} --seed {seed}"));
    attended(lab, invocation, flags, ["yes"; 9])
}

pub(crate) fn sample_seed(name: &str) -> u64 {
    let script = Text::of_file(&repository(&format!("scaffolds/sim/{name}.js")));
    let pattern = regex::Regex::new(r"seed: (\d+)").unwrap();
    pattern.captures(&script).unwrap()[1].parse().unwrap()
}

/// A lab with the cases of one scaffold in `../cases/case.js`, and every scaffold beside that.
fn lab_with_cases(name: &str) -> Lab {
    let lab = Lab::new();
    let read = |file: &str| Text::of_file(&repository(&format!("tests/patterns/{file}.js")));
    let source = format!("{META}\n{}\n{}\n", read("harness"), read(name));
    let main = format!("{source}export default () => conduct({name:?});");
    lab.write("../cases/case.js", main);
    lab.write("../cases/sim/case.js", source + "export default play;");
    for path in scaffold_files().filter(|path| path.is_file()) {
        symlink(&path, lab.path("../cases").join(path.file_name().unwrap())).unwrap();
    }
    lab
}

fn shell(lab: &Lab, script: &str) -> String {
    let command = lab.command(lab.path("../bin/sh")).arg("-ec").arg(script);
    command.succeeds().stdout.to_string()
}

fn play(name: &str, number: usize, case: &Value) -> Value {
    let outcome = |run: Run, after: Option<String>| json!({"case": number, "journal": run.journal(), "run": run.json, "after": after});
    if case["isSample"] == true {
        let lab = lab_on_sources();
        return outcome(example(&lab, name, sample_seed(name), ""), None);
    }
    let lab = lab_with_cases(name);
    let mut flags = "--allow read".to_owned();
    if let Some(script) = case["agent"].as_str() {
        for tool in TOOLS.split(' ') {
            lab.with_tool(tool);
        }
        let practice = crate::driver::quote(repository("scaffolds/practice/."));
        let identity = "git config user.name Test; git config user.email test@localhost";
        let commit = format!("git init -qb main; {identity}; git add .; git commit -qm Start");
        shell(&lab, &format!("cp -R {practice} .; {commit}"));
        flags = format!(
            "--trust-workspace --allow {} --agent-command {}",
            case["allow"].as_str().unwrap_or("read,write,shell"),
            lab.agent(script).command()
        );
    }
    for (path, text) in case["files"].as_object().into_iter().flatten() {
        lab.write(path, text.as_str().unwrap());
    }
    let run_hook = |key: &str| case[key].as_str().map(|script| shell(&lab, script));
    run_hook("before");
    let invocation = lab.lab(&format!(
        "run ../cases/case.js --seed 1 --set play={number}"
    ));
    let answers = case["answers"].as_array().into_iter().flatten();
    let run = attended(&lab, invocation, &flags, answers.filter_map(Value::as_str));
    outcome(run, run_hook("after"))
}

fn complaints(name: &str, is_real: bool) -> Vec<String> {
    let lab = lab_with_cases(name);
    let listed = lab.lab("run ../cases/case.js").run().completed();
    let cases = listed.result().as_array().unwrap();
    assert!(!cases.is_empty(), "{name} has no cases");
    let chosen = cases.iter().enumerate();
    let chosen = chosen.filter(|(_, case)| case["agent"].is_string() == is_real);
    let outcomes = Vec::from_iter(chosen.map(|(number, case)| play(name, number, case)));
    lab.write("outcomes.json", json!({"outcomes": outcomes}).to_string());
    let checked = lab.lab("run ../cases/case.js --input-file outcomes.json");
    let found = checked.run().completed().result().clone();
    let found = found.as_array().unwrap().iter();
    Vec::from_iter(found.map(|text| format!("{name}: {}", text.as_str().unwrap())))
}

fn check_cases(names: impl IntoIterator<Item = String>, is_real: bool) {
    let found = names
        .into_iter()
        .flat_map(|name| complaints(&name, is_real));
    let found = Vec::from_iter(found);
    assert!(found.is_empty(), "\n{}", found.join("\n\n"));
}

#[test]
fn some_scripted_cases_hold() {
    check_cases(names().into_iter().step_by(20), false);
}

#[test]
#[ignore = "takes a minute"]
fn every_scripted_case_holds() {
    check_cases(names(), false);
}

#[test]
#[ignore = "needs git and Node"]
fn cases_on_the_practice_project_hold() {
    check_cases(names(), true);
}

#[test]
fn some_examples_outlast_failures_and_follow_the_dice() {
    for name in names().into_iter().step_by(20) {
        check_shape_when_calls_fail(&name);
        check_course_follows_the_dice(&name);
    }
}

#[test]
#[ignore = "takes a minute"]
fn every_example_gives_an_answer_and_a_reason_in_one_shape_even_when_calls_fail() {
    names()
        .iter()
        .for_each(|name| check_shape_when_calls_fail(name));
}

#[test]
#[ignore = "takes a minute"]
fn the_seed_and_the_error_dial_change_each_patterns_course() {
    names()
        .iter()
        .for_each(|name| check_course_follows_the_dice(name));
}

fn check_shape_when_calls_fail(name: &str) {
    let fields = |run: &Run| Vec::from_iter(run.result().as_object().unwrap().keys().cloned());
    println!("{name}");
    let lab = lab_on_sources();
    let dials = [("flaky", 0.4), ("broken", 1.0)]
        .map(|(agent, chance)| format!("[agents.{agent}]\nkind = \"sim\"\nfailure = {chance:?}\n"));
    lab.user_config(&dials.concat());
    let on = |flags: &str| example(&lab, name, sample_seed(name), flags);
    let good = on("").completed();
    assert!(!good.answer().is_null());
    assert_eq!(fields(&good)[..2], ["answer", "why"]);
    assert_eq!(good.calls().1, 0);

    let flaky = on("--agent flaky");
    assert_ne!(flaky["error"]["code"], "SCRIPT_ERROR", "{:#}", flaky.json);
    assert_eq!(fields(&flaky), fields(&good), "{:#}", flaky.json);

    let bad = on("--agent broken").failed("ALL_AGENTS_FAILED");
    bad.error().lacks("The script then failed");
    assert!(bad.answer().is_null());
    assert_eq!(fields(&bad), fields(&good));
    assert_ne!(bad.why(), good.why());
}

fn check_course_follows_the_dice(name: &str) {
    // Wording may vary with the seed in a mere transcript too, so only the result counts.
    let course = |run: Run| {
        let run = run.completed();
        run.result().to_string().replace(run.id(), "")
    };
    println!("{name}");
    let lab = lab_on_sources();
    let dials = [("careful", 0), ("careless", 1)].map(|(agent, chance)| {
        format!("[agents.{agent}]\nkind = \"sim\"\nerror = {chance}\njudge_error = 0\n")
    });
    lab.user_config(&dials.concat());
    let on = |seed, flags: &str| course(example(&lab, name, seed, flags));
    assert_ne!(on(1, "--agent careful"), on(1, "--agent careless"));
    let first = on(1, "");
    assert!((2..12).any(|seed| on(seed, "") != first), "a canned result");
}

#[test]
#[ignore = "needs the real CLI"]
fn examples_complete_through_the_real_claude_code() {
    let step = if crate::driver::is_thorough() { 1 } else { 4 };
    for name in names().into_iter().step_by(step) {
        println!("{name}");
        let lab = lab_on_sources();
        let listed = lab.lab("list --json").succeeds().stdout.json();
        let scaffold = listed
            .as_array()
            .unwrap()
            .iter()
            .find(|s| s["name"] == *name);
        let needs = scaffold.unwrap()["needs"].as_array().unwrap().iter();
        let grants = String::from_iter(needs.map(|need| format!(" --allow {need}")));
        let on_mock = |command: String| through_real_cli(&lab, "", &(command + &grants)).run();
        let mut run = on_mock(format!("run {name}"));
        for _ in 0..9 {
            if run["error"]["code"] == "ANSWER_NEEDED" {
                run = on_mock("resume latest --answer yes".into());
            }
        }
        let run = run.completed();
        assert_eq!(run["evidence"], "live");
        assert!(matches!(run.calls(), (1.., 0)), "{:#}", run.json);
    }
}

#[test]
fn the_readers_own_question_gets_placeholders_that_say_so() {
    let lab = Lab::new();
    let output = lab.lab("run self-consistency 'What is 17 * 3?'").succeeds();
    output.stderr.has("simulated").has("placeholder");
}
