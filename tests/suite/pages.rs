//! The book's pages, held to the program and to each other.

use std::collections::BTreeSet;

use regex::Regex;
use walkdir::WalkDir;

use crate::driver::{Lab, Text, repository};
use crate::patterns::lab_on_sources;

/// Each by its path in the repository.
fn pages() -> Vec<(String, Text)> {
    let root = repository("");
    let places = ["README.md", "book", "research"].map(|place| root.join(place));
    let files = places
        .iter()
        .flat_map(|place| WalkDir::new(place).sort_by_file_name());
    let paths = files.map(|entry| entry.unwrap().into_path());
    let markdown = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let name = |path: &std::path::Path| path.strip_prefix(&root).unwrap().display().to_string();
    Vec::from_iter(markdown.map(|path| (name(&path), Text::of_file(&path))))
}

struct Printed {
    words: Vec<String>,
    /// In a listing, and not a mention in a sentence.
    is_listed: bool,
}

fn commands(page: &str) -> Vec<Printed> {
    let pattern = r"(?s)```(\w*)\n(.*?)```|`(lab [^`]+)`";
    let mut found = Vec::new();
    for piece in Regex::new(pattern).unwrap().captures_iter(page) {
        let (lines, is_listed) = match piece.get(3) {
            Some(mention) => (mention.as_str().replace('\n', " "), false),
            None if matches!(&piece[1], "sh" | "console") => (piece[2].replace("\\\n", ""), true),
            None => continue,
        };
        for line in lines.lines().map(|line| line.trim_start_matches("$ ")) {
            let Some(arguments) = line.strip_prefix("lab ") else {
                continue;
            };
            // The rest is a synopsis.
            let arguments = arguments.split(" [-").next().unwrap();
            let words = shlex::split(arguments).unwrap_or_else(|| panic!("cannot split: {line}"));
            let is_shells = |word: &String| ["|", ">", "<", "&", "&&"].contains(&word.as_str());
            let words = words
                .into_iter()
                .take_while(|word| !is_shells(word))
                .collect();
            found.push(Printed { words, is_listed });
        }
    }
    found
}

#[test]
#[ignore = "slow: it starts `lab` many times"]
fn every_printed_command_parses() {
    let lab = Lab::new();
    let mut seen = BTreeSet::new();
    for (page, text) in pages() {
        for Printed { words, is_listed } in commands(&text) {
            // A sentence may name a command or a flag and leave out the rest, or write NAME for it.
            let is_sketch = |error: &str| {
                let has_blank = words
                    .iter()
                    .any(|word| word.len() < 12 && word.chars().all(char::is_uppercase));
                let is_partial = ["required", "Usage: lab exercise <"]
                    .iter()
                    .any(|sign| error.contains(sign));
                !is_listed
                    && (is_partial
                        || (has_blank
                            && ["invalid value", "unrecognized"]
                                .iter()
                                .any(|sign| error.contains(sign))))
            };
            if !seen.insert(words.clone()) {
                continue;
            }
            // The words are parsed first, and then the missing folder stops the command.
            let invocation = lab.lab("--cwd no-such-folder");
            let output = words
                .iter()
                .fold(invocation, |all, word| all.arg(word))
                .output();
            let is_parsed = output.code == Some(0) || output.stderr.contains("no-such-folder");
            assert!(
                is_parsed || is_sketch(&output.stderr),
                "{page}: lab {words:?}\n{}",
                output.stderr
            );
        }
    }
    assert!(seen.len() > 100);
}

/// Whether it needs a key, a server, a person or a file that only the reader has.
fn needs_more(words: &[String]) -> bool {
    let has = |word: &str| words.iter().any(|given| given == word);
    let is_free =
        |pair: &[String]| pair[0] != "--agent" || ["sim", "recorded"].contains(&&*pair[1]);
    let flags = [
        "--agent-command",
        "--route",
        "--ping",
        "--open",
        "--watch",
        "watch",
        "--background",
    ];
    let is_readers = |word: &String| {
        let file = Regex::new(r"^[^ =]*\.(m?js|jsonl?|csv|md|toml|labpack)$|^-$").unwrap();
        file.is_match(word)
    };
    !words.windows(2).all(is_free)
        || flags.into_iter().any(has)
        || ["serve", "sync-docs"].contains(&&*words[0])
        || words.iter().any(is_readers)
}

#[test]
#[ignore = "takes a minute"]
fn every_printed_command_that_needs_no_key_runs() {
    let blank = Regex::new(r"^[A-Z]{1,9}(\.N)?$|^[A-Z]+=[A-Z]+$|…|\.\.\.").unwrap();
    let mut failures = Vec::new();
    for (page, text) in pages() {
        // The commands of `publishing.md` need the files that it shows. It has a test of its own.
        if page.ends_with("publishing.md") || commands(&text).is_empty() {
            continue;
        }
        let lab = Lab::new();
        lab.lab("run single-call").succeeds();
        for Printed { words, is_listed } in commands(&text) {
            let is_whole = is_listed || (words.len() > 1 && page.contains("patterns/"));
            if !is_whole || needs_more(&words) || words.iter().any(|word| blank.is_match(word)) {
                continue;
            }
            let output = words
                .iter()
                .fold(lab.lab(""), |all, word| all.arg(word))
                .output();
            // A run may suspend, and a check may find a fault: some pages are about just that.
            // A simulated run has nothing to apply.
            let is_meant = output.code == Some(1) && ["exercise", "apply"].contains(&&*words[0]);
            let is_gated = output.code == Some(4) && words.contains(&"--fail-if".into());
            if !matches!(output.code, Some(0 | 3)) && !is_meant && !is_gated {
                failures.push(format!(
                    "{page}: lab {}\n{}",
                    words.join(" "),
                    output.stderr
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn chapters_and_research_notes_link_both_ways() {
    let links = |from: &str, to: &str| {
        let link = Regex::new(&format!(r"\.\./{to}/([\w-]+)\.md")).unwrap();
        let mut pairs = BTreeSet::new();
        for (path, text) in pages() {
            let own = path
                .strip_prefix(from)
                .and_then(|name| name.strip_suffix(".md"));
            for found in link.captures_iter(&text) {
                pairs.extend(own.map(|own| (own.to_owned(), found[1].to_owned())));
            }
        }
        pairs.retain(|(own, other)| own != "index" && other != "index");
        pairs
    };
    let back = links("research/", "patterns").into_iter();
    let back = BTreeSet::from_iter(back.map(|(note, chapter)| (chapter, note)));
    let one_way = &links("book/patterns/", "research") ^ &back;
    assert!(one_way.is_empty(), "(chapter, note): {one_way:?}");
    for (path, text) in pages() {
        if path.starts_with("research/") && path != "research/index.md" {
            text.has("../patterns/");
        }
    }
}

#[test]
fn every_chapter_shows_its_evidence_and_has_a_quiz_and_challenges() {
    let listed = lab_on_sources().evaluate("return listWorkflows()");
    for scaffold in listed.as_array().unwrap() {
        let name = scaffold["name"].as_str().unwrap();
        assert!(scaffold["whenToUse"].is_string(), "{name} has no whenToUse");
        let chapter = Text::of_file(&repository(&format!("book/patterns/{name}.md")));
        for fact in [
            "graph}}", "snippet ", "sample}}", "run}}", "inputs}}", "source}}", "runs}}",
        ] {
            assert!(
                chapter.contains(&format!("{{{{#lab {fact}")),
                "{name} lacks {fact}"
            );
        }
        for practice in [r#"<div class="quiz">"#, "## Challenges"] {
            assert!(chapter.contains(practice), "{name} lacks {practice}");
        }
        Text::of_file(&repository("book/choosing.md")).has(format!("patterns/{name}.md"));
    }
}
