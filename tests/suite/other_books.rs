//! Books other than this one: the empty start, and books written for mdBook.

use std::fs;

use serde_json::json;

use crate::driver::{Lab, repository};

pub(crate) fn empty_book() -> Lab {
    let lab = Lab::new();
    lab.lab("init --book --empty").succeeds();
    lab
}

#[test]
fn an_empty_book_builds_alike_with_both_programs_and_takes_single_theme_files() {
    let lab = empty_book();
    assert!(!lab.path("book/theme").exists());
    lab.write("book/theme/palette.css", ":root { --ink: teal }\n");
    lab.lab("sync-docs").succeeds();
    lab.sync_docs("--check").succeeds();
    lab.read("site/index.html").has("17 times 24");
    lab.read("site/theme/palette.css").has("teal");
    assert!(lab.path("site/theme/layout.css").is_file());
}

#[test]
fn chapters_go_anywhere_and_runs_find_them() {
    let lab = empty_book();
    fs::remove_file(lab.path("book/ask-twice.md")).unwrap();
    let summary =
        "- [Dos](uno/dos%20veces.md)\n- [C](c#.md)\n- [Draft]()\n- [V](a/b/self-refine.md)\n";
    lab.write("book/SUMMARY.md", summary);
    lab.write(
        "book/uno/dos veces.md",
        "# Dos\n\n[C](../c%23.md)\n\n{{#include ../part.md:end}}\n",
    );
    lab.write(
        "book/part.md",
        "Unseen\n<!-- ANCHOR: end -->\n## Tuyas\n{{#lab runs from=ask-twice}}\n",
    );
    lab.write("book/c#.md", "# C\n\n{{#lab panel from=ask-twice}}\n");
    lab.write("book/a/b/self-refine.md", "# Refine\n\n{{#lab run}}\n");
    lab.lab("sync-docs").succeeds();
    lab.sync_docs("--check").succeeds();

    lab.read("site/index.html").has("uno/dos%20veces.html");
    let page = "site/uno/dos veces.html";
    lab.read(page)
        .has(r#"id="your-runs""#)
        .has(r#"rel="next" href="../c%23.html""#);
    assert!(!lab.read(page).contains("Unseen"));
    let run = lab.lab("run ask-twice").run().completed();
    assert_eq!(run["chapter"], json!(lab.path(page)));
    lab.lab("read ask-twice").succeeds().stdout.has("Tuyas");
    lab.lab("read").succeeds().stdout.has("a/b/self-refine");
    lab.lab("read manual/sync-docs").succeeds();

    // `self-refine` can call the first, and nothing here calls the second.
    let library = lab.read("site/playground/library.js");
    assert!(library.contains("adversarial-verify.js") && !library.contains("debate.js"));
}

#[test]
fn a_book_with_exercises_lists_only_its_own() {
    let lab = empty_book();
    for file in ["exercise.toml", "starter.js", "solution.js", "checks.js"] {
        let ours = repository("scaffolds/exercises/01-read-the-answer").join(file);
        lab.write(
            format!("scaffolds/exercises/01-mine/{file}"),
            fs::read(ours).unwrap(),
        );
    }
    lab.write("book/ask-twice.md", "# Ask\n\n{{#lab exercises}}\n");
    lab.lab("sync-docs").succeeds();
    for file in ["site/index.html", "site/playground/exercises.js"] {
        let text = lab.read(file);
        assert!(
            text.contains("\"mine\"") && !text.contains("try-again"),
            "{file}"
        );
    }
    let listed = lab.lab("exercise list").succeeds().stdout;
    listed.has("mine").lacks("try-again");

    let file = |name: &str| format!("scaffolds/exercises/01-mine/{name}");
    let [starter, solution] = ["starter.js", "solution.js"].map(|it| lab.read(file(it)));
    let warnings = |name: &str, text: &str| {
        lab.write(file(name), text);
        lab.lab("sync-docs").succeeds().stderr
    };
    warnings("starter.js", &solution)
        .has("starter.js:1: this starter passes")
        .has("exercise.toml:1: there is no page `single-call`");
    warnings("solution.js", &starter).has("solution.js:1: this solution fails: `");
    warnings("checks.js", "\nexport default scenarios([;").has("checks.js:2:");
}

#[test]
fn an_mdbook_builds_unchanged_and_is_told_what_is_left_out() {
    let lab = Lab::new();
    let settings = "[book]\nsrc = 'text'\n[preprocessor.toc]\ncommand = 'false'\n\
        [output.html]\nmathjax-support = true\nadditional-css = ['theme/print.css']\n\
        [output.html.redirect]\n'/old.html' = 'sub/index.html'\n'../out.html' = 'index.html'\n";
    let front = "{{#title A <b> title}}\n# Front\n\n```rust\n# hidden();\n{{#include ../a.rs:one}}\n\
        {{#rustdoc_include ../a.rs:4}}\n\\{{#include kept}}\n```\n\n{{#toc all}} [gone](gone.md)\n";
    for (file, text) in [
        ("book.toml", settings),
        ("theme/print.css", "p { color: teal }"),
        ("theme/head.hbs", ""),
        (
            "a.rs",
            "// ANCHOR: one\nfirst();\n// ANCHOR_END: one\nsecond();\nthird();\n",
        ),
        (
            "text/SUMMARY.md",
            "[Front](README.md)\n- [Sub](./sub/README.md)\n- [Draft]()\n",
        ),
        ("text/README.md", front),
        (
            "text/sub/README.md",
            "# Sub\n\nSay {{#include ../../a.rs:5}} here.\n",
        ),
        ("text/stray.md", "# Stray\n"),
    ] {
        lab.write(file, text);
    }
    let output = lab.lab("sync-docs").succeeds();
    for warning in [
        "book.toml:3: `preprocessor.toc`",
        "book.toml:6: `output.html.mathjax-support`",
        "book.toml:10: the redirect",
        "theme/head.hbs:1: ",
        "text/stray.md:1: ",
        "text/README.md:11: `{{#toc all}}`",
        "text/README.md:11: the link `gone.md`",
    ] {
        output.stderr.has(warning);
    }
    lab.read("site/index.html")
        .has("<title>A &#60;b&#62; title</title>")
        .has("<code>first();\nsecond();\n{{#include kept}}</code>");
    lab.read("site/sub/index.html")
        .has("Say third(); here.")
        .has("../additional/theme/print.css");
    lab.read("site/old.html").has("sub/index.html");
    assert!(!lab.path("site/playground").exists());

    lab.write("a.rs", "1\n2\n3\n4\n5\n");
    let output = lab.lab("sync-docs").exits(1);
    output.stderr.has("text/README.md:6: ").has("anchor `one`");
}
