//! A bench as JUnit XML: a suite for each arm with a case for each run, and a suite for the gate.

use anyhow::Result;
use askama::Template;

use crate::bench::{Bench, Mark, Summary, Trial};
use crate::journal::{Evidence, Status};
use crate::support::text::{one_line, printable};

#[derive(Template)]
#[template(path = "bench/junit.xml")]
struct Suites {
    name: String,
    suites: Vec<Suite>,
}

struct Suite {
    name: String,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    seconds: f64,
    problem: Option<Problem>,
}

struct Problem {
    /// `failure`, or `error` if no answer could be marked.
    element: &'static str,
    kind: String,
    message: String,
    detail: String,
}

pub(crate) fn junit(bench: &Bench, summary: &Summary) -> Result<String> {
    let labelled = |name: &str| summary.evidence.label_after(&line(name));
    let mut suites = vec![Suite {
        name: labelled("bench"),
        cases: bench_cases(summary),
    }];
    for (index, arm) in summary.arms.iter().enumerate() {
        let trials = (0..bench.tasks.len()).flat_map(|task| bench.cell(task, index));
        suites.push(Suite {
            name: labelled(&arm.label),
            cases: trials.map(|trial| Case::of(trial, bench)).collect(),
        });
    }
    let name = labelled(&summary.task_set);
    Ok(Suites { name, suites }.render()?)
}

/// An unfinished bench must not look clean for want of cases.
fn bench_cases(summary: &Summary) -> Vec<Case> {
    let case = |name: &str, kind: &str, message: Option<&str>| Case {
        name: line(name),
        seconds: 0.0,
        problem: message.map(|message| Problem {
            element: "failure",
            kind: kind.into(),
            message: line(message),
            detail: line(message),
        }),
    };
    let status = format!("The bench's status is {}.", summary.status);
    let unfinished = (summary.status != Status::Completed).then_some(&*status);
    let checks = summary.gate.iter().flat_map(|gate| &gate.checks);
    let checks = checks.map(|check| {
        let name = format!("--{} {}", check.kind, check.arm);
        case(&name, "gate", (!check.passed).then_some(&check.why))
    });
    let completes = case("completes", "incomplete", unfinished);
    [completes].into_iter().chain(checks).collect()
}

impl Suites {
    fn tests(&self) -> usize {
        self.suites.iter().map(|suite| suite.cases.len()).sum()
    }

    fn count(&self, element: &str) -> usize {
        self.suites.iter().map(|suite| suite.count(element)).sum()
    }
}

impl Suite {
    fn count(&self, element: &str) -> usize {
        let problems = self.cases.iter().filter_map(|case| case.problem.as_ref());
        problems
            .filter(|problem| problem.element == element)
            .count()
    }
}

impl Case {
    fn of(trial: &Trial, bench: &Bench) -> Self {
        let (design, mark) = (&bench.design, trial.mark());
        let place = design.place(trial.number);
        let id = line(&bench.tasks[place.task].id);
        let error = trial.score.error.as_ref().map(|error| &error.message);
        let problem = || Problem {
            element: if mark == Mark::Failed {
                "error"
            } else {
                "failure"
            },
            kind: mark.to_string(),
            message: line(
                error
                    .or(trial.score.why.as_ref())
                    .map_or("", String::as_str),
            ),
            detail: format!(
                "Answer: {}\nlab view {}",
                line(trial.answer.as_deref().unwrap_or_default()),
                line(&design.run_id(trial.number))
            ),
        };
        Self {
            name: match design.repeat {
                1 => format!("task {id}"),
                _ => format!("task {id}, repeat {}", place.repeat + 1),
            },
            seconds: match design.evidence {
                Evidence::Live => trial.duration_ms as f64 / 1000.0,
                _ => 0.0,
            },
            problem: (mark != Mark::Right).then(problem),
        }
    }
}

/// XML has no way to hold a control character, or either of these two.
fn line(text: &str) -> String {
    printable(&one_line(text, 500)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
