//! How a name becomes a script: the lookup folders, `meta.name`, and `lab list`.

use std::fs;

use serde_json::{Value, json};

use crate::driver::{Lab, Text};

fn script(lab: &Lab, path: &str, name: &str) {
    let source = format!("export const meta = {{ name: {name:?} }};\nreturn {path:?};");
    lab.write(path, source);
}

#[track_caller]
fn runs(lab: &Lab, arguments: &str) -> String {
    let output = lab.lab(&format!("run {arguments}")).succeeds();
    output.stdout.trim_end().to_owned()
}

fn own_listing(lab: &Lab) -> Vec<Value> {
    let listed = lab.lab("list --json").succeeds().stdout.json();
    let all = listed.as_array().unwrap().iter();
    all.filter(|one| !one["path"].is_null()).cloned().collect()
}

#[test]
fn the_first_folder_with_the_name_wins_and_the_list_says_which() {
    let lab = Lab::new();
    let folders = [
        "scaffolds",
        ".pi/workflows/drafts",
        ".pi/workflows",
        "../home/.pi/agent/workflows/drafts",
        "../home/.pi/agent/workflows",
        ".claude/ultracode/workflows",
        ".codex/ultracode/workflows",
        ".cursor/ultracode/workflows",
        ".claude/workflows",
        "../home/.claude/workflows",
    ];
    for folder in folders {
        script(&lab, &format!("{folder}/single-call.js"), "single-call");
    }
    for folder in folders {
        let path = format!("{folder}/single-call.js");
        assert_eq!(runs(&lab, "single-call"), path);
        let listed = own_listing(&lab);
        assert_eq!(listed.len(), 1);
        assert_eq!(listed[0]["from"], folder.replace("../home", "~"));
        fs::remove_file(lab.path(path)).unwrap();
    }
    lab.lab("list")
        .succeeds()
        .stdout
        .matches("single-call +built in");
}

#[test]
fn a_file_stem_in_any_folder_comes_before_a_meta_name() {
    let lab = Lab::new();
    script(&lab, "scaffolds/first.js", "audit");
    assert_eq!(runs(&lab, "audit"), "scaffolds/first.js");
    script(&lab, ".claude/workflows/audit.mjs", "deep-audit");
    for name in ["audit", "audit.mjs", "deep-audit", "plugin:deep-audit"] {
        assert_eq!(runs(&lab, name), ".claude/workflows/audit.mjs");
    }
    let names: Vec<Value> = own_listing(&lab)
        .iter()
        .map(|one| one["name"].clone())
        .collect();
    assert_eq!(names, ["deep-audit", "first"]);
    let typo = lab.lab("run deep-audti").exits(2);
    typo.stderr.has("Did you mean `deep-audit`");
}

#[test]
fn a_pandi_name_can_reach_into_a_folder_but_not_out_of_one() {
    let lab = Lab::new();
    script(&lab, ".pi/workflows/team/review.js", "review");
    script(&lab, ".pi/workflows/runs/1/saved.js", "saved");
    script(&lab, ".pi/outside.js", "outside");
    assert_eq!(runs(&lab, "team/review"), ".pi/workflows/team/review.js");
    lab.lab("run team/../../outside").exits(2);
    let listed = own_listing(&lab);
    assert_eq!(listed.len(), 1);
    assert_eq!(listed[0]["name"], "team/review");
    assert_eq!(listed[0]["dialect"], "pandi");
}

#[test]
fn the_search_climbs_to_the_repository_root_and_no_higher() {
    let lab = Lab::new();
    lab.write("repo/.git/HEAD", "");
    lab.write("repo/app/src/main.c", "");
    script(&lab, ".claude/workflows/above.js", "above");
    for path in [
        "repo/.claude/workflows/far.js",
        "repo/.claude/workflows/near.js",
        "repo/app/.claude/workflows/near.js",
    ] {
        script(&lab, path, "any");
    }
    assert_eq!(
        runs(&lab, "far --cwd repo/app/src"),
        "repo/.claude/workflows/far.js"
    );
    assert_eq!(
        runs(&lab, "near --cwd repo/app/src"),
        "repo/app/.claude/workflows/near.js"
    );
    lab.lab("run above --cwd repo/app/src").exits(2);
}

#[test]
fn the_hosts_variables_move_the_users_folders() {
    let lab = Lab::new();
    script(&lab, "../moved/workflows/mine.js", "mine");
    lab.lab("run mine").exits(2);
    for variable in ["PI_CODING_AGENT_DIR", "CLAUDE_CONFIG_DIR"] {
        let run = lab.lab("run mine").env(variable, lab.path("../moved"));
        run.succeeds().stdout.has("moved/workflows");
    }
}

#[test]
fn a_child_is_sought_beside_its_caller_and_then_everywhere() {
    let lab = Lab::new();
    let found = ["kit/child.js", "kit/b.js", ".claude/workflows/c.js"];
    for (path, name) in found.into_iter().zip(["a", "sibling", "distant"]) {
        script(&lab, path, name);
    }
    script(&lab, "scaffolds/child.js", "child");
    let parent = "return Promise.all(['child', 'kit:sibling', 'distant'].map((n) => workflow(n)));";
    lab.write("kit/parent.js", parent);
    assert_eq!(Text::new(runs(&lab, "kit/parent.js")).json(), json!(found));
}

#[test]
fn a_broken_script_hides_no_other_and_is_named_when_it_may_be_the_one() {
    let lab = Lab::new();
    let broken = "export const meta = { name: 'wanted' };\nimport fs from 'fs';";
    lab.write(".claude/workflows/a.js", broken);
    script(&lab, ".claude/workflows/b.js", "sound");
    assert_eq!(runs(&lab, "sound"), ".claude/workflows/b.js");
    lab.lab("run wanted").exits(2).stderr.has("a.js:2:");
    lab.lab("run zzz").exits(2).stderr.lacks("a.js");
    let list = lab.lab("list").succeeds();
    list.stdout.has("sound");
    list.stderr.has("a.js:2:");
}
