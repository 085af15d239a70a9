//! Whole builds of a two-page book, with the real theme.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::journal::{Limits, Run};
use crate::script::scaffold::Scaffold;

const CHAPTER: &str = "book/patterns/vote.md";
const REPLY: &str = "<script>alert(1)</script> {{#lab source}} <!--lab:0--> zebra";
const DIRECTIVES: &str = "# Vote\n\n## Run it\n{{#lab run}}\n{{#lab snippet ask}}\n\
    {{#lab sample}}\n{{#lab reply voter 1}}\nThen *prose*.\n\n\
    ```mermaid\nflowchart LR\n  a[Giraffe] --> b[Count]\n```\n";

fn sample() -> Sample {
    let source = "export const meta = { name: 'vote', needs: ['read', 'shell'] };\n\
        // #region ask\nawait agent(\"Pick\");\n// #endregion\n";
    let events = [
        json!({"t": 0, "event": "run_started", "format": 1, "run": "sample", "question": "Which?",
            "script": {"name": "vote", "file": "scaffolds/vote.js", "source": source,
                "dialect": "pandi", "needs": [], "input": null},
            "seed": 7, "evidence": "simulated", "cwd": ".", "run_dir": ".",
            "settings": {"agent": {"name": "sim"}, "limits": Limits::default(), "grants": [],
                "enforcement": ""}}),
        json!({"t": 0, "event": "call_requested", "call": 1,
            "request": {"kind": "agent", "prompt": "Pick", "label": "voter 1"}}),
        json!({"t": 5, "event": "call_finished", "call": 1, "outcome": {"value": REPLY}}),
        json!({"t": 5, "event": "run_ended", "status": "completed", "error": null,
            "result": {"answer": "A", "why": "It had the only vote."}}),
    ];
    let entry = |event: &Value| serde_json::from_value(event.clone()).unwrap();
    let mut run = Run::begin(entry(&events[0])).unwrap();
    for event in &events[1..] {
        run.apply(entry(event)).unwrap();
    }
    let scaffold = Scaffold::parse("scaffolds/vote.js", source.into()).unwrap();
    Sample {
        scaffold,
        chapter: "patterns/vote".into(),
        graph: crate::view::graph::Graph::of(std::slice::from_ref(&run)),
        run,
        journal: events.iter().map(|event| format!("{event}\n")).collect(),
    }
}

struct Book(TempDir);

impl Book {
    fn new() -> Self {
        let book = Self(tempfile::tempdir().unwrap());
        let book = book.with("book/book.toml", "[book]\ntitle = \"A book\"\n");
        let summary = "- [Notes](research/notes.md)\n- [Vote](patterns/vote.md)\n";
        book.with(
            "book/SUMMARY.md",
            &format!("[Start](start.md)\n\n{summary}"),
        )
        .with("book/start.md", "# Start\n\n[Go](patterns/vote.md#vote)\n")
        .with("research/notes.md", "# Notes\n")
        .with(CHAPTER, DIRECTIVES)
    }

    fn with(self, path: &str, text: &str) -> Self {
        tree::write(self.0.path(), &tree::of(&[(path, text)])).unwrap();
        self
    }

    fn sync(&self, check: bool) -> Result<Vec<String>> {
        let material = Material {
            samples: vec![sample()],
            ..Material::default()
        };
        let differences = update(&Sources::read(self.0.path())?, &material, check)?.differences;
        Ok(differences.iter().map(ToString::to_string).collect())
    }

    fn files(&self) -> Tree {
        tree::read(self.0.path(), |_| true).unwrap()
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }
}

#[test]
fn a_chapter_holds_its_generated_parts_and_model_text_stays_text() {
    let book = Book::new();
    book.sync(false).unwrap();
    let page = book.read("site/patterns/vote.html");
    for expected in [
        ">--allow shell<",
        ">--seed 7<",
        r#"<span class="tok-keyword">await</span>"#,
        r#"<figure class="diagram"><svg"#,
        r#"href="../patterns/vote.html" aria-current="page""#,
        "&lt;script&gt;alert(1)&lt;/script&gt; {{#lab source}}",
        "Then <em>prose</em>.",
    ] {
        assert!(page.contains(expected), "no {expected} in {page}");
    }
    assert!(!page.contains("<!--lab:") && !page.contains("#region"));

    let index = book.read("site/search-index.js");
    assert!(index.contains("patterns/vote.html#run-it") && index.contains("Then prose."));
    assert!(!index.contains("Giraffe") && !index.contains("zebra"));
}

#[test]
fn the_print_page_joins_the_chapters_and_their_links() {
    let start = "# Start\n\n## Run it\n\n[a](patterns/vote.md#run-it) [b](#run-it) \
        [c](research/notes.md) [d](patterns/vote.md#mine) [e](https://example.org)\n\n\
        <div class=\"playground\">Panel</div>\n\n<details><summary>Answer</summary>Okapi</details>\n";
    let chapter = format!(
        "{DIRECTIVES}\n![A map](../map.svg)\n\n## The whole scaffold\n{{{{#lab source}}}}\n\
        ## Later\n```\nibex\n```\n## Mine\n{{{{#lab runs}}}}\n"
    );
    let book = Book::new()
        .with("book/start.md", start)
        .with("book/map.svg", "<svg/>")
        .with(CHAPTER, &chapter);
    book.sync(false).unwrap();
    let page = book.read("site/print.html");
    for expected in [
        r##"<a href="#page-3-run-it">a</a> <a href="#page-1-run-it">b</a>"##,
        r##"<a href="#page-2">c</a> <a href="#page-3-mine">d</a>"##,
        r#"<a href="https://example.org">e</a>"#,
        r#"<h2 id="page-1-run-it">Run it</h2>"#,
        r#"<span id="page-3-mine"></span>"#,
        r#"<details open=""><summary>Answer</summary>Okapi"#,
        r#"src="map.svg""#,
        "<code>ibex</code>",
        r#"href="samples/vote/report.html""#,
        "<style>#page-3-diagram-1{",
        "url(#page-3-diagram-1",
        "&lt;script&gt;alert(1)&lt;/script&gt; {{#lab source}}",
    ] {
        assert!(page.contains(expected), "no {expected} in {page}");
    }
    for absent in [
        "Panel", "export", ">Mine<", ">Copy<", "-upright", "<!--lab:",
    ] {
        assert!(!page.contains(absent), "{absent} in {page}");
    }
    let chapter = book.read("site/patterns/vote.html");
    assert!(chapter.contains(r#"href="../print.html""#));

    let index = book.read("site/search-index.js");
    assert!(!index.contains("Okapi") && !index.contains("Panel"));
}

#[test]
fn check_names_differences_and_writes_nothing() {
    let book = Book::new();
    book.sync(false).unwrap();
    assert!(book.sync(true).unwrap().is_empty());

    fs::remove_file(book.0.path().join("site/start.html")).unwrap();
    let book = book.with("site/index.html", "").with("site/old.html", "");
    let before = book.files();
    let expected = [
        "changed: site/index.html",
        "extra: site/old.html",
        "missing: site/start.html",
    ];
    assert_eq!(book.sync(true).unwrap(), expected);
    assert!(book.files() == before);

    assert_eq!(book.sync(false).unwrap(), expected);
    assert!(book.sync(true).unwrap().is_empty());
}

#[test]
fn sources_with_a_bom_and_crlf_build_the_same_site_in_another_folder() {
    let (clean, mut windows) = (Book::new(), Book::new());
    for path in windows.files().keys() {
        let text = format!("\u{feff}{}", windows.read(path).replace('\n', "\r\n"));
        windows = windows.with(path, &text);
    }
    clean.sync(false).unwrap();
    windows.sync(false).unwrap();
    assert_eq!(clean.read("site/.lab-site"), windows.read("site/.lab-site"));
}

#[test]
fn a_site_that_is_not_ours_is_refused() {
    let book = Book::new().with("site/index.html", "mine");
    let error = book.sync(false).unwrap_err().to_string();
    assert!(error.contains("site/.lab-site is missing"), "{error}");
    assert_eq!(book.read("site/index.html"), "mine");
}

#[test]
fn included_markdown_joins_the_page_and_other_files_are_listed() {
    let book = Book::new()
        .with("notes/part.md", "Some *words*.\n{{#include a.toml}}\n")
        .with("notes/a.toml", "a = 1 < 2\n")
        .with(CHAPTER, "# Vote\n{{#include ../../notes/part.md}}\n");
    book.sync(false).unwrap();
    let page = book.read("site/patterns/vote.html");
    assert!(page.contains("<em>words</em>") && page.contains("a = 1 &#60; 2"));
}

#[test]
fn a_mistake_in_a_page_fails_the_build_at_its_line() {
    for (mistake, expected) in [
        ("[a](gone.md)", "`gone.md` leads to no file"),
        (
            "[a](../start.md#gone)",
            "`../start.md#gone` names a heading",
        ),
        ("<a href='gone.md'>a</a>", "`gone.md` leads to no file"),
        ("![a](https://example.org/a.png)", "from the network"),
        ("{{#include gone.md}}", "cannot include `gone.md`"),
        ("{{#include vote.md}}", "includes itself"),
        ("{{#lab snippet asks}}", "Did you mean `ask`?"),
        ("{{#lab reply judge}}", "It has: voter 1"),
        ("{{#lab run from=vot}}", "Did you mean `vote`?"),
        ("```mermaid\nflowchart LR\na[ -->\n```", "cannot draw"),
    ] {
        let book = Book::new().with(CHAPTER, &format!("# Vote\n\n{mistake}\n"));
        let error = book.sync(false).unwrap_err().to_string();
        assert!(error.starts_with("book/patterns/vote.md:3: "), "{error}");
        assert!(error.contains(expected), "{error}");
        assert!(!book.0.path().join("site").exists());
    }
}

#[test]
fn the_summary_and_the_pages_must_agree() {
    let book = Book::new().with("research/stray.md", "# Stray\n");
    fs::remove_file(book.0.path().join(CHAPTER)).unwrap();
    let error = book.sync(false).unwrap_err().to_string();
    for expected in [
        "book/SUMMARY.md:4: there is no page `patterns/vote.md`",
        "research/stray.md:1: this page is not in book/SUMMARY.md",
    ] {
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn sources_past_a_limit_are_refused_by_name() {
    for (file, expected) in [
        ("book/film.mp4", "book/film.mp4 is over the limit of 64 MiB"),
        ("log.txt", "log.txt is over the limit of 16 MiB"),
    ] {
        let book = Book::new().with(CHAPTER, "{{#include ../../log.txt}}\n");
        let sparse = fs::File::create(book.0.path().join(file)).unwrap();
        sparse.set_len(64 << 30).unwrap();
        let error = book.sync(false).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let book = Book::new().with("book/SUMMARY.md", &"- [A](start.md)\n".repeat(2001));
    let error = book.sync(false).unwrap_err().to_string();
    assert!(error.starts_with("book/SUMMARY.md:2001: a book may have up to 2000 pages"));
}

fn measured() -> Value {
    let usage = json!({"input_tokens": 0, "cached_tokens": 0, "output_tokens": 0});
    let arm = json!({"scaffold": "single-call", "label": "<b>one</b>", "set": {}, "accuracy": 0.25,
        "ci95": [0.1, 0.5], "runs": 8, "passed": 2, "failed_runs": 0, "calls": 8,
        "failed_calls": 0, "usage": usage, "calls_past_samples": 0});
    json!({"bench": "b", "status": "completed", "evidence": "recorded", "agent": "tiny",
        "started": 0, "task_set": "sums", "tasks": 8, "tasks_planned": 8, "repeat": 1,
        "scorer": "exact", "seed": 1, "verdict": REPLY, "notes": [], "arms": [arm],
        "usage": usage, "scorer_calls": 0})
}

#[test]
fn any_page_draws_committed_benches_on_one_chart() {
    let mut elsewhere = measured();
    elsewhere["report"] = json!("/home/someone/report.html");
    let book = Book::new()
        .with("research/a.json", &format!("\u{feff}{}\r\n", measured()))
        .with("research/b.json", &elsewhere.to_string())
        .with(
            "book/start.md",
            "# Start\n{{#lab bench research/a.json research/b.json}}\n",
        );
    book.sync(false).unwrap();
    let page = book.read("site/start.html");
    assert_eq!(page.matches(r#"class="bench-chart""#).count(), 1);
    assert_eq!(page.matches("<td>25.0%</td>").count(), 2);
    assert!(page.contains(">Recorded replies</text>") && page.contains("recorded from tiny"));
    for absent in ["<script>alert", "<b>one", "someone"] {
        assert!(!page.contains(absent), "{absent}");
    }
}

const EVIDENCE: &str = "research/evidence/vote.toml";
const FIGURES: &str = r#"{"source": "them", "comparisons":
    {"A vote": {"tasks": 50, "before": 0.5, "after": 0.46, "ci95": [-0.1, 0.02]}}}"#;

fn with_evidence(source: &str) -> Book {
    let result = format!("\u{feff}\r\n[[result]]\r\nmodel = 'tiny'\r\ntask = 'sums'\r\n{source}");
    Book::new()
        .with("research/figures.json", FIGURES)
        .with(
            "research/a.json",
            &measured().to_string().replace("recorded", "simulated"),
        )
        .with("research/b.json", &measured().to_string())
        .with("book/start.md", "# Start\n{{#reference evidence}}\n")
        .with(EVIDENCE, &result)
}

#[test]
fn the_overview_says_how_each_gain_is_known() {
    for (source, expected) in [
        (
            "figures = 'research/figures.json'\ncomparison = 'A vote'",
            [
                "<b>−4.0</b> <span>−10.0 to +2.0</span>",
                "could be chance",
                "<b>1</b> recomputed",
            ],
        ),
        (
            "cited = 'research/notes.md'\nbefore = 50\nafter = 62.5",
            [
                "<b>+12.5</b> <span>no interval",
                r#"research/notes.html">cited"#,
                "<b>0</b> none",
            ],
        ),
    ] {
        let book = with_evidence(source);
        book.sync(false).unwrap();
        let page = book.read("site/start.html");
        assert!(expected.iter().all(|part| page.contains(part)), "{page}");
    }
    let book = Book::new().with("book/start.md", "# Start\n{{#reference evidence}}\n");
    book.sync(false).unwrap();
    assert!(book.read("site/start.html").contains("<b>1</b> none"));
}

#[test]
fn evidence_that_cannot_be_shown_fails_the_build() {
    for (source, expected) in [
        ("", "vote.toml:2: give a result exactly one of"),
        (
            "bench = 'research/a.json'",
            "vote.toml:2: this bench was simulated",
        ),
        (
            "bench = 'research/b.json'\narm = 'two'",
            "no arm `two`. It has: <b>one</b>",
        ),
        (
            "figures = 'research/figures.json'\ncomparison = 'B'",
            "It has: A vote",
        ),
        (
            "cited = 'research/notes.md'\nbefore = 5\nafter = nan",
            "from 0 to 100",
        ),
        (
            "cited = 'notes.md'\nbefore = 5\nafter = 6",
            "there is no `notes.md`",
        ),
        (
            "cite = 'research/notes.md'",
            "vote.toml:5: unknown field `cite`",
        ),
    ] {
        let error = with_evidence(source).sync(false).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let misnamed = with_evidence("").with("research/evidence/vot.toml", "");
    let error = misnamed.sync(false).unwrap_err().to_string();
    assert!(
        error.contains("vot.toml:1: there is no scaffolds/vot.js"),
        "{error}"
    );
}

#[test]
fn a_summary_that_cannot_be_drawn_fails_the_build() {
    let with = |from, to| measured().to_string().replace(from, to);
    for (summary, files, expected) in [
        (with("", ""), "", "write `{{#lab bench FILE}}`"),
        (with("", ""), "gone.json", "cannot read `gone.json`"),
        (with("", ""), "..", "outside the project"),
        (
            "\n{}".into(),
            "a.json",
            "a.json:2: this is no bench summary",
        ),
        (with("0.25", "25"), "a.json", "go from 0 to 1"),
        (
            with(r#""tasks":8"#, r#""tasks":0"#),
            "a.json",
            "finished no task",
        ),
    ] {
        let page = format!("# Vote\n{{{{#lab bench {files}}}}}\n");
        let book = Book::new().with("a.json", &summary).with(CHAPTER, &page);
        let error = book.sync(false).unwrap_err().to_string();
        assert!(error.starts_with("book/patterns/vote.md:2: "), "{error}");
        assert!(error.contains(expected), "{error}");
    }
}
