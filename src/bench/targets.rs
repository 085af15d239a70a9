//! Choosing a scorer for the tasks, and putting their targets in the form that it marks.

use anyhow::{Result, bail, ensure};
use regex::regex;
use serde_json::Value;

use super::tasks::{Task, field_flag, letter};
use crate::support::text::{plural, show};

/// A task file may come from anyone, so it can choose only among scorers that call and run nothing.
const HARMLESS_SCORERS: [&str; 8] = [
    "exact",
    "number",
    "choice",
    "json",
    "contains",
    "regex",
    "check-24",
    "check-sum",
];
/// The scorers that compare an answer with the text of a target.
const LITERAL_SCORERS: [&str; 4] = ["exact", "number", "choice", "contains"];
/// Parts of the names that files give to a target, the likeliest first.
const TARGET_WORDS: [&str; 9] = [
    "best answer",
    "answer_matching",
    "answer",
    "label",
    "gold",
    "reference",
    "output",
    "solution",
    "completion",
];
/// More words than this are a sentence, which only a judge can mark.
const MAX_LITERAL_WORDS: usize = 4;

/// The scorer that the file names, or else the one that suits its targets.
pub(super) fn default_scorer<'a>(
    tasks: &'a [Task],
    file: &str,
    is_bundled: bool,
) -> Result<&'a str> {
    let (first, line) = (&tasks[0], tasks[0].line);
    match first.scorer.as_deref() {
        Some(own) if is_bundled || HARMLESS_SCORERS.contains(&own) => return Ok(own),
        Some(own) => bail!(
            "{file}:{line}: these tasks were made for the scorer `{own}`. Name it, or another, with --scorer"
        ),
        None => {}
    }
    let most =
        |is: fn(&Task) -> bool| 10 * tasks.iter().filter(|t| is(t)).count() > 9 * tasks.len();
    let is_letter = |task: &Task| regex!(r"^\(?[A-Z]\)?$").is_match(&show(&task.target));
    Ok(match () {
        () if most(|task| !task.choices.is_empty()) || most(is_letter) => "choice",
        () if most(|task| final_answer(&task.target).is_some()) => "number",
        () if most(|task| task.target.is_object()) => "json",
        () => "exact",
    })
}

/// What to add to a command whose task has no target, as far as its other fields tell.
pub(super) fn advice_on_target(task: &Task) -> String {
    if ["test", "entry_point"]
        .iter()
        .all(|key| task.others.contains_key(*key))
    {
        return "It has a Python test, so add: --scorer python-function --allow shell".into();
    }
    if !task.tests.is_empty() {
        return "It has tests, so add: --scorer tests --allow read,write,shell".into();
    }
    let named = |word: &&str| task.others.iter().find(|(key, _)| key.contains(word));
    let Some((column, value)) = TARGET_WORDS.iter().find_map(named) else {
        return "Add one, name its field with --field target=NAME, or have a model mark each \
                answer with --scorer judge"
            .into();
    };
    let scorer = match is_sentence(value) {
        true => " --scorer judge",
        false => "",
    };
    let flag = field_flag("target", column);
    format!("If `{column}` holds it, add: {flag}{scorer}")
}

fn is_sentence(target: &Value) -> bool {
    show(target).split_whitespace().count() > MAX_LITERAL_WORDS
}

/// Returns what the user should know of how the targets were read.
pub(super) fn prepare(tasks: &mut [Task], scorer: &str, file: &str) -> Result<Vec<String>> {
    let mut notices = Vec::new();
    if LITERAL_SCORERS.contains(&scorer) {
        for task in tasks.iter_mut() {
            if let Some(answer) = final_answer(&task.target) {
                task.target = answer.into();
            }
            check_passable(task).map_err(|error| error.context(format!("{file}:{}", task.line)))?;
        }
        let lists = tasks.iter().filter(|task| task.targets().len() > 1).count();
        notices.extend((lists > 0).then(|| {
            format!(
                "In {}, the target is a list, and any one of its items passes. If the whole list \
                 is the answer, use --scorer json.",
                plural(lists, "task")
            )
        }));
    }
    let is_prose = |task: &&Task| task.target.is_string() && is_sentence(&task.target);
    if scorer == "exact" && 2 * tasks.iter().filter(is_prose).count() > tasks.len() {
        notices.push(
            "Most targets are several words long, and an answer must have exactly those words. \
             If others could be right too, use --scorer judge."
                .into(),
        );
    }
    if scorer == "choice" {
        notices.extend(letter_targets(tasks, file)?);
    }
    let json_format = (scorer == "json").then(|| json_format(tasks));
    for task in tasks.iter_mut().filter(|task| task.answer_format.is_none()) {
        let by_letter = !task.choices.is_empty() && task.targets().iter().all(is_letter);
        let letter_format = by_letter.then(|| "Give the letter of the one right option.".into());
        task.answer_format = json_format.clone().flatten().or(letter_format);
    }
    Ok(notices)
}

/// GSM8K's worked solutions end in `#### 18`.
fn final_answer(target: &Value) -> Option<String> {
    let found = regex!(r"\n#### *(\S.*)$").captures(target.as_str()?.trim_end())?;
    Some(found[1].into())
}

fn check_passable(task: &Task) -> Result<()> {
    ensure!(
        task.target.as_array().is_none_or(|items| !items.is_empty()),
        "the target is an empty list, so no answer could pass. If that is the answer, use --scorer json"
    );
    let text = show(&task.target);
    let words = text.split_whitespace().count();
    ensure!(
        !text.contains(r"\boxed") || words <= 2 * MAX_LITERAL_WORDS,
        "the target is a worked solution, which no answer would match. Name the field that holds \
         the final answer with --field target=NAME, or use --scorer judge"
    );
    Ok(())
}

fn is_letter(target: &Value) -> bool {
    matches!(show(target).as_bytes(), [b'A'..=b'Z'])
}

/// A target may be a choice's letter, its text or its position. All become letters.
fn letter_targets(tasks: &mut [Task], file: &str) -> Result<Option<String>> {
    let first_position = first_position(tasks);
    for task in tasks.iter_mut().filter(|task| !task.choices.is_empty()) {
        let mut letters = Vec::new();
        for target in task.targets() {
            let Some(index) = choice_index(&show(target), &task.choices, first_position) else {
                bail!(
                    "{file}:{}: the target {target} is not one of the {} choices. Give its letter",
                    task.line,
                    task.choices.len()
                );
            };
            letters.push(letter(index));
        }
        task.target = match &letters[..] {
            [] => Value::Null,
            [only] => only.as_str().into(),
            _ => letters.into(),
        };
    }
    Ok(first_position.map(|first| {
        format!("The targets were read as positions among the choices, where {first} is the first.")
    }))
}

/// 0 or 1 if the file's targets are positions. Numbers that are all among the choices are not.
fn first_position(tasks: &[Task]) -> Option<usize> {
    let with_choices = tasks.iter().filter(|task| !task.choices.is_empty());
    let marked = with_choices.filter(|task| !task.target.is_null());
    let numbered = marked.map(|task| Some((show(&task.target).parse().ok()?, task)));
    let numbered: Vec<(usize, &Task)> = numbered.collect::<Option<_>>()?;
    if (numbered.iter()).all(|(number, task)| task.choices.contains(&number.to_string())) {
        return None;
    }
    let has_zero = numbered.iter().any(|(number, _)| *number == 0);
    let has_last = (numbered.iter()).any(|(number, task)| *number == task.choices.len());
    Some(usize::from(has_last && !has_zero))
}

fn choice_index(target: &str, choices: &[String], first_position: Option<usize>) -> Option<usize> {
    let (target, is_choice) = (target.trim(), |index: &usize| *index < choices.len());
    if let Some(first) = first_position {
        return (target.parse::<usize>().ok()?.checked_sub(first)).filter(is_choice);
    }
    let bare = target.trim_matches(['(', ')', '.']);
    let by_letter = |wanted: &str| (0..choices.len()).find(|index| letter(*index) == wanted);
    let is_same = |choice: &String| choice.trim().to_lowercase() == target.to_lowercase();
    let by_text = || choices.iter().position(is_same);
    (by_letter(bare).or_else(by_text)).or_else(|| by_letter(&bare.to_uppercase()))
}

/// Names only the keys that every target has, since any other could give an answer away.
fn json_format(tasks: &[Task]) -> Option<String> {
    let keys = tasks[0].target.as_object()?.keys();
    let shared = keys.filter(|key| tasks.iter().all(|task| task.target.get(key).is_some()));
    let quoted = Vec::from_iter(shared.map(|key| Value::from(key.as_str()).to_string()));
    Some(match quoted.is_empty() {
        true => "Give the answer as a JSON object.".into(),
        false => format!(
            "Give the answer as a JSON object with these keys: {}.",
            quoted.join(", ")
        ),
    })
}
