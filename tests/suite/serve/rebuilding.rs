//! `lab serve` where there are a book's sources.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use super::Served;
use crate::driver::{Lab, Text, wait_until};

const CHAPTER: &str = "book/ask-twice.md";

fn new_book() -> Lab {
    let lab = Lab::new();
    lab.lab("init . --book --empty").succeeds();
    lab
}

fn status(served: &Served) -> Value {
    served.get("api/build").2.json()
}

#[test]
#[ignore = "slow: it builds a book several times"]
fn each_kind_of_source_rebuilds_once_and_an_error_keeps_the_last_site() {
    let lab = new_book();
    let served = Served::start(&lab, "");
    let edits = [
        (CHAPTER, "sound sure", "sound certain"),
        ("scaffolds/ask-twice.js", "Both calls", "The two calls"),
        ("scaffolds/sim/ask-twice.js", "which make", "making"),
        ("book/book.toml", "My book", "Our book"),
    ];
    for (file, old, new) in edits {
        lab.write(file, lab.read(file).replace(old, new));
        wait_until(new, || served.get("ask-twice.html").2.contains(new));
    }

    let (good, site) = (lab.read(CHAPTER), lab.snapshot("site"));
    lab.write(CHAPTER, "# Ask twice\n\n[gone](nowhere.md)\n");
    wait_until("it fails", || status(&served)["error"].is_string());
    Text::new(status(&served)["error"].as_str().unwrap()).has("book/ask-twice.md:3");
    assert!(lab.snapshot("site") == site);

    lab.write(CHAPTER, &*good);
    wait_until("it builds", || status(&served)["error"].is_null());
    let said = served.process.errors();
    said.has("error: book/ask-twice.md:3");
    lab.write("book/.ask-twice.md.swp", "an editor's");
    lab.write("notes.txt", "no source");
    sleep(Duration::from_millis(1200));
    assert_eq!(*served.process.errors(), *said);
}

#[test]
fn an_edit_made_before_it_started_is_built() {
    let lab = new_book();
    lab.lab("sync-docs").succeeds();
    sleep(Duration::from_millis(20));
    lab.write(CHAPTER, "# Ask twice\n\nWritten earlier.\n");
    let served = Served::start(&lab, "");
    wait_until("it is built", || {
        served.get("ask-twice.html").2.contains("Written earlier.")
    });
}

#[test]
fn a_site_that_is_not_ours_is_left_alone() {
    let lab = new_book();
    fs::remove_dir_all(lab.path("site")).ok();
    lab.write("site/index.html", "my shop");
    let before = lab.snapshot("site");
    let process = lab.lab("serve --port 0").spawn();
    wait_until("it refuses", || process.errors().contains("left alone"));
    assert!(lab.snapshot("site") == before);
}

#[test]
fn with_no_book_of_ours_nothing_is_watched() {
    let lab = Lab::new();
    lab.write("book.toml", "[book]\ntitle = \"A project's manual\"\n");
    lab.write("src/SUMMARY.md", "- [Usage](usage.md)\n");
    lab.write("src/usage.md", "# Usage\n");
    let served = Served::start(&lab, "");
    served.get("index.html").2.lacks("reload.js");
    assert_eq!(served.get("api/build").0, 404);
    assert!(!lab.path("site").exists());
}
