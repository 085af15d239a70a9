//! Scaffolds, exercises and a bench that run inside the book's pages, with no `lab`.
//! The steps are in `tests/browser/playground/`.

use serde_json::json;

use crate::driver::{LAB, Lab, is_thorough, repository};

#[track_caller]
fn check_with_seeds(browser: &str, check: &str, seeds: [u32; 2]) {
    let lab = Lab::new();
    let room = json!({
        "lab": LAB,
        "path": lab.path("../bin"),
        "folder": lab.workspace(),
        "site": repository("site"),
        "seeds": seeds,
    });
    lab.browser(check, &room).env("BROWSER", browser).succeeds();
}

#[track_caller]
fn check(browser: &str, check: &str) {
    check_with_seeds(browser, check, [1, 1]);
}

#[test]
#[ignore = "needs Chromium"]
fn every_chapter_runs_as_lab_runs_it_with_several_seeds() {
    // In parts, so that none outlasts the driver's deadline.
    let parts: &[[u32; 2]] = match is_thorough() {
        true => &[[1, 4], [5, 12], [13, 20]],
        false => &[[1, 4]],
    };
    for seeds in parts {
        check_with_seeds("chromium", "same-runs", *seeds);
    }
}

#[test]
#[ignore = "needs Firefox"]
fn every_chapter_runs_as_lab_runs_it_in_firefox() {
    check("firefox", "same-runs");
}

#[test]
#[ignore = "needs Chromium"]
fn other_dials_and_other_tasks_run_as_lab_runs_them() {
    check("chromium", "same-runs-off-the-example");
}

#[test]
#[ignore = "needs Chromium"]
fn every_pinned_run_replays_to_its_result() {
    check("chromium", "same-replays");
}

#[test]
#[ignore = "needs Chromium"]
fn a_run_is_shown_in_the_words_of_its_report() {
    check("chromium", "same-view");
}

#[test]
#[ignore = "needs Chromium"]
fn every_starter_and_solution_is_marked_as_lab_marks_it() {
    check("chromium", "same-marks");
}

#[test]
#[ignore = "needs Chromium"]
fn the_bench_in_measuring_has_the_figures_of_lab_bench() {
    check("chromium", "same-bench");
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn a_reader_runs_edits_and_plays_the_model_from_disk_and_from_a_host() {
    check("chromium", "reader");
    check("firefox", "reader");
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn a_readers_code_reaches_neither_the_network_nor_the_page() {
    check("chromium", "confined");
    check("firefox", "confined");
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn the_one_hour_plan_plays_with_a_browser_alone() {
    check("chromium", "one-hour");
    check("firefox", "one-hour");
}
