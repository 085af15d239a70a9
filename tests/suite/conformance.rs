//! Runs the scripts in `tests/conformance/`, whose README says how a case is written.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use walkdir::WalkDir;

use crate::driver::{Agent, Lab, Run, Text, repository};

/// Runs the first line of its prompt that starts with `$ `. With none, it replies with the prompt.
pub(crate) const STAND_IN: &str = r#"
while IFS= read -r line || [ -n "$line" ]; do
  case $line in '$ '*) eval "${line#??}" </dev/null; exit ;; esac
done <"$here/$n.prompt"
printf %s "$prompt"
"#;
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)// ([a-z]+)((?: [PCK])*):(.*)$").unwrap());
const GRANTS: &str = "--allow write,shell,web --trust-workspace";
const EVERY_DIALECT: &[Option<&str>] = &[Some("P"), Some("C"), Some("K")];
const AS_GUESSED: &[Option<&str>] = &[None];

#[test]
fn loading() {
    check_folder("loading", AS_GUESSED);
}

#[test]
fn guessing() {
    check_folder("guessing", AS_GUESSED);
}

#[test]
#[ignore = "slow: every case runs and replays in three dialects"]
fn dialects() {
    check_folder("dialects", EVERY_DIALECT);
}

#[test]
#[ignore = "slow: every case runs and replays in three dialects"]
fn options() {
    check_folder("options", EVERY_DIALECT);
}

#[test]
#[ignore = "slow: every case runs and replays in three dialects"]
fn flow() {
    check_folder("flow", EVERY_DIALECT);
}

#[test]
#[ignore = "slow: every case runs and replays in three dialects"]
fn helpers() {
    check_folder("helpers", EVERY_DIALECT);
}

#[test]
fn rehearsals() {
    check_folder("rehearsals", AS_GUESSED);
}

/// Every case runs, so that one pass shows all that is wrong.
fn check_folder(folder: &str, dialects: &[Option<&str>]) {
    let entries = fs::read_dir(repository("tests/conformance").join(folder)).unwrap();
    let mut failed = Vec::new();
    for path in entries.map(|entry| entry.unwrap().path()) {
        let source = Text::of_file(&path);
        for dialect in dialects {
            for trial in Trial::all_in(&source, *dialect) {
                if std::panic::catch_unwind(|| trial.check(&path, *dialect)).is_err() {
                    let name = path.file_name().unwrap().display();
                    failed.push(format!("{folder}/{name} {dialect:?} {}", trial.flags));
                    eprintln!("^ {}\n", failed.last().unwrap());
                }
            }
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

/// One run of a case: its flags, and its other directives in order.
#[derive(Default)]
struct Trial {
    flags: String,
    directives: Vec<(String, String)>,
}

impl Trial {
    fn all_in(source: &str, dialect: Option<&str>) -> Vec<Self> {
        let mut trials = Vec::<Self>::new();
        for found in DIRECTIVE.captures_iter(source) {
            let (_, [verb, only_in, text]) = found.extract();
            if verb == "run" || trials.is_empty() {
                trials.push(Self::default());
            }
            let trial = trials.last_mut().unwrap();
            if verb == "run" {
                trial.flags = text.trim().into();
            } else if only_in.is_empty() || only_in.contains(dialect.expect("a set dialect")) {
                trial.directives.push((verb.into(), text.trim().into()));
            }
        }
        let expects = |trial: &Self| !trial.directives.is_empty();
        assert!(!trials.is_empty() && trials.iter().all(expects), "{source}");
        trials
    }

    fn texts(&self, verb: &str) -> impl Iterator<Item = &str> {
        let named = self.directives.iter().filter(move |(it, _)| it == verb);
        named.map(|(_, text)| text.as_str())
    }

    fn check(&self, case: &Path, dialect: Option<&str>) {
        let lab = furnished();
        let own_name = case.file_name().unwrap().to_str().unwrap();
        let name = self.texts("at").next().unwrap_or(own_name);
        // The run stores its script, so an expectation left in it would be found there.
        lab.write(name, &*DIRECTIVE.replace_all(&Text::of_file(case), ""));
        let agent = lab.agent(STAND_IN);
        let command = |line: &str| lab.lab(line).args(GRANTS).env("OUTER", "outer");

        let mut start = command("run").arg(name).args(&self.flags);
        if let Some(dialect) = dialect {
            start = start.arg("--dialect").arg(dialect.to_lowercase());
        }
        if !self.flags.contains("--agent ") {
            start = start.agent(&agent);
        }
        let mut run = start.run();
        if let Some(message) = self.texts("refused").next() {
            run.refused().error().has(message);
            return;
        }
        for flags in self.texts("resume") {
            assert_eq!(run["status"], "suspended", "{:#}", run.json);
            run = command("resume latest").args(flags).run();
        }
        let run = self.judge(run, &agent, &lab);

        let (before, starts) = (run.journal(), agent.calls());
        let journal = Text::of_file(&run.path("journal"));
        let (unended, last) = journal.trim_end().rsplit_once('\n').unwrap();
        Text::new(last).has("run_ended");
        fs::write(run.path("journal"), format!("{unended}\n")).unwrap();
        let again = self.texts("replay").next().unwrap_or_default();
        let replayed = command("resume latest").args(again).run();
        for key in ["run", "status", "result", "error"] {
            assert_eq!(replayed[key], run[key], "the replay's {key}");
        }
        for key in ["total", "failed"] {
            assert_eq!(replayed["calls"][key], run["calls"][key], "{key} calls");
        }
        assert_eq!(agent.calls(), starts, "the replay started an agent");
        assert_eq!(work_in(&replayed.journal()), work_in(&before));
    }

    fn judge(&self, run: Run, agent: &Agent, lab: &Lab) -> Run {
        let run = match (self.texts("fails").next(), self.texts("suspends").next()) {
            (Some(code), _) => run.failed(code),
            (_, Some(code)) => run.suspended(code),
            _ => run.completed(),
        };
        for (verb, text) in &self.directives {
            match verb.as_str() {
                "returns" => assert_eq!(*run.result(), Text::new(text).json()),
                "dialect" => assert_eq!(run.journal()[0]["script"]["dialect"], **text),
                "starts" => assert_eq!(agent.calls().to_string(), *text, "agent processes"),
                "says" => _ = run.output.stderr.has(text),
                "once" => assert_eq!(str::matches(&run.output.stderr, text).count(), 1, "{text}"),
                "journal" => {
                    let journal = run.file("journal.jsonl");
                    let (_header, events) = journal.split_once('\n').unwrap();
                    Text::new(events).has(text);
                }
                "unstored" => lab.snapshot(".lab").values().for_each(|bytes| {
                    Text::new(String::from_utf8_lossy(bytes)).lacks(text);
                }),
                "at" | "expect" | "fails" | "replay" | "resume" | "suspends" => {}
                unknown => panic!("there is no directive `{unknown}`"),
            }
        }
        let events = run.events("log");
        let logged = Vec::from_iter(events.iter().map(|log| log["message"].as_str().unwrap()));
        let expected: Vec<&str> = self.texts("expect").collect();
        for (logged, expected) in logged.iter().zip(&expected) {
            assert!(
                agrees(logged, expected),
                "expected {expected}, got {logged}"
            );
        }
        assert_eq!(logged.len(), expected.len(), "logged {logged:#?}");
        run
    }
}

/// A workspace that holds `tests/conformance/workspace/`.
fn furnished() -> Lab {
    let (lab, from) = (Lab::new(), repository("tests/conformance/workspace"));
    for entry in WalkDir::new(&from).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&from).unwrap();
            lab.write(name, fs::read(entry.path()).unwrap());
        }
    }
    lab.with_tool("bash").with_tool("ln").with_tool("rmdir");
    lab
}

fn agrees(logged: &str, expected: &str) -> bool {
    let json = |text| serde_json::from_str::<Value>(text).ok();
    match expected.strip_suffix('…') {
        Some(start) => logged.starts_with(start),
        None => logged == expected || json(logged).is_some_and(|it| Some(it) == json(expected)),
    }
}

/// How many calls were asked for, and how many attempts at them began.
fn work_in(journal: &[Value]) -> [usize; 2] {
    ["call_requested", "attempt_started"]
        .map(|kind| journal.iter().filter(|line| line["event"] == kind).count())
}
