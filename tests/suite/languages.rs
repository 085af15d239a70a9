//! A book's `language`, in its pages and reports.

use regex::regex;
use scraper::Html;
use serde_json::json;

use crate::driver::{Lab, repository};
use crate::other_books::empty_book;

fn book_in(language: &str) -> Lab {
    let lab = empty_book();
    lab.write("book/book.toml", format!("[book]\nlanguage = {language:?}"));
    lab.write(
        "book/ask-twice.md",
        "# Dos veces\n\n## Uno\n\n{{#lab graph}}\n\n{{#lab inputs}}\n\n{{#lab run}}\n\n\
         ## Dos\n\n{{#lab sample}}\n\n{{#lab runs}}\n\n\
         <div class=\"quiz\">\n\n¿Cuántas?\n\n1. Una.\n2. Un par.\n\n<details>\n\n\
         1. **Pues no.** Son más.\n2. **Correcto.** Eso es.\n\n</details>\n</div>\n",
    );
    lab
}

/// The English phrases that are among these texts. One with placeholders counts by its parts.
fn english_in(texts: &[String]) -> Vec<String> {
    let file = std::fs::read_to_string(repository("book/languages/es.toml")).unwrap();
    let spanish: toml::Table = file.parse().unwrap();
    let is_shown = |part: &str| match part.matches(' ').count() {
        0 | 1 => texts.iter().any(|text| text.trim() == part),
        _ => texts.iter().any(|text| text.contains(part)),
    };
    let parts = spanish.iter().flat_map(|(english, translated)| {
        let parts = regex!(r"\{\w+\}|[\[\]`*|]").split(english).map(str::trim);
        parts.filter(|part| part.len() > 2 && !translated.as_str().unwrap().contains(part))
    });
    parts
        .filter(|part| is_shown(part))
        .map(Into::into)
        .collect()
}

/// Without code, and without the events, which are named as in the journal.
fn texts_of(page: &str) -> Vec<String> {
    let data = regex!(
        r#"(?s)<(?:style|script|pre)\b.*?</(?:style|script|pre)>|<details class="events">.*?</details>"#
    );
    let page = Html::parse_document(&data.replace_all(page, ""));
    let elements = page.root_element().descendent_elements();
    let labels =
        elements.flat_map(|it| ["title", "aria-label", "placeholder"].map(|name| it.attr(name)));
    page.root_element()
        .text()
        .chain(labels.flatten())
        .map(Into::into)
        .collect()
}

#[test]
fn a_spanish_book_has_no_english_in_its_chapter_or_its_reports() {
    let lab = book_in("es");
    lab.lab("sync-docs").succeeds().stderr.lacks("warning");
    let run = lab.lab("run ask-twice --json").succeeds();
    let dir = run.stdout.json()["dir"].as_str().unwrap().to_owned();
    lab.read(format!("{dir}/summary.md")).has("agent calls");
    let own = format!("{dir}/report.html");
    for file in [
        "site/ask-twice.html",
        "site/samples/ask-twice/report.html",
        &own,
    ] {
        let page = lab.read(file);
        page.has("<html lang=\"es\">").has("2 llamadas");
        assert_eq!(english_in(&texts_of(&page)), [""; 0], "{file}");
    }

    lab.write("book/book.toml", "[book]\nlanguage = \"de\"");
    lab.lab("sync-docs")
        .succeeds()
        .stderr
        .has("`de` has no file");
    assert!(english_in(&texts_of(&lab.read("site/ask-twice.html"))).len() > 20);
}

#[test]
fn an_authors_words_stay_text() {
    let lab = book_in("fr");
    lab.write(
        "book/languages/fr.toml",
        r#"Search = '"><img src=x> \'
           Copy = '<img src=x>'
           'Run report' = '<img src=x>'
           '[Read the sample’s report] or [its journal], or repeat the run:' = '[<img src=x>] [b]'"#,
    );
    lab.lab("sync-docs").succeeds().stderr.has("fr.toml lacks");
    assert!(!lab.path("site/languages").exists());
    for file in ["site/ask-twice.html", "site/samples/ask-twice/report.html"] {
        lab.read(file).has("img src=x").lacks("<img");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_spanish_books_panel_and_quiz_have_no_english() {
    let lab = book_in("es");
    lab.lab("sync-docs").succeeds();
    let room = json!({"site": lab.path("site"), "texts": lab.path("texts.json")});
    lab.browser("spanish", &room).succeeds();
    let texts: Vec<String> = serde_json::from_str(&lab.read("texts.json")).unwrap();
    assert!(texts.iter().any(|text| text == "Respuesta simulada"));
    assert_eq!(english_in(&texts), [""; 0]);
}
