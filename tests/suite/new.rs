//! `lab new`, and a scaffold as a command of its own.

use std::os::unix::fs::symlink;

use crate::driver::{LAB, Lab, Text, find_tool, repository};

#[test]
fn a_new_scaffold_runs_by_the_step_that_is_printed() {
    let lab = Lab::new();
    lab.lab("new mine").succeeds().stderr.has("lab run mine");
    let run = lab.lab("run mine").run().completed();
    assert_eq!(run["scaffold"], "mine");
    assert_eq!(run.calls(), (2, 0));
    let types = Text::of_file(&repository("scaffolds/lab.d.ts"));
    assert_eq!(lab.read("scaffolds/lab.d.ts"), types);
}

#[test]
fn a_copy_of_a_chapters_scaffold_rehearses_like_the_original() {
    let lab = Lab::new();
    for original in ["self-consistency", "fan-out-and-synthesize"] {
        let copy = format!("my-{original}");
        let made = lab.lab(&format!("new {copy}.js --from {original} --json"));
        let made = made.succeeds().stdout.json();
        assert_eq!(made["next"], format!("lab run {copy}"));
        lab.read(made["path"].as_str().unwrap()).lacks("#region");
        let run = |name: &str| lab.lab(&format!("run {name} --seed 5")).run().completed();
        let (theirs, ours) = (run(original), run(&copy));
        assert_eq!(ours["scaffold"], copy);
        assert_eq!(ours.result(), theirs.result());
    }
}

#[test]
fn only_the_name_in_meta_changes_and_a_lost_dialect_is_named() {
    let lab = Lab::new();
    let source = "// 'old'\nexport const meta={phases:[{name:'old'}],'name':`old`};return 'old';";
    lab.write(".pi/workflows/old.js", source);
    let output = lab.lab("new young --from old").succeeds();
    output.stderr.has("lab run young --dialect pandi");
    assert_eq!(
        *lab.read("scaffolds/young.js"),
        source.replace("`old`", "`young`")
    );
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    let lab = Lab::new();
    for file in ["a.js", "b.mjs", "sim/c.js", "lab.d.ts", "jsconfig.json"] {
        lab.write(format!("scaffolds/{file}"), "mine");
    }
    let before = lab.snapshot(".");
    for name in ["a", "b", "c", "c --from single-call"] {
        let output = lab.lab(&format!("new {name}")).exits(2);
        output.stderr.has("is there already");
    }
    for bad in [
        "../up",
        "'a b'",
        "''",
        ".hidden",
        "d --from nothing",
        &"x".repeat(300),
    ] {
        lab.lab(&format!("new {bad}")).exits(2);
    }
    assert_eq!(lab.snapshot("."), before);

    let made = lab.lab("new d --json").succeeds().stdout.json();
    assert_eq!(made["written"], serde_json::json!([made["path"]]));
    let mut after = lab.snapshot(".");
    after.retain(|path, _| !path.ends_with("d.js"));
    assert_eq!(after, before);
}

#[test]
fn a_scaffold_with_a_shebang_is_a_command() {
    let lab = Lab::new();
    symlink(LAB, lab.path("../bin/lab")).unwrap();
    let source = r#"#!/usr/bin/env -S lab run
        export const meta = { name: "greet", description: "Says hello", needs: [], input: {
          type: "object", required: ["person"], properties: { person: { type: "string" } } } };
        export default async function main() { return `Hello, ${args.person}`; }"#;
    let draft = lab.write("../draft", source);
    for (file, typed) in [
        ("greet.js", "./greet.js"),
        ("hello", "./hello"),
        ("../bin/hi", "hi"),
    ] {
        let install = lab.command(find_tool("install").unwrap());
        install.args("-m 755").arg(&draft).arg(file).succeeds();
        let shell = |words: &str| {
            lab.command("/bin/sh")
                .arg("-c")
                .arg(format!("{typed} {words}"))
        };
        assert_eq!(shell("Ada").succeeds().stdout, "Hello, Ada\n");
        shell("--help")
            .succeeds()
            .stdout
            .has("Says hello")
            .has("person");
        shell("").exits(2).stderr.has("person");
    }
}

#[test]
#[ignore = "needs the TypeScript compiler from tests/tools"]
fn an_editor_finds_the_globals() {
    let lab = Lab::new();
    lab.with_tool("node");
    lab.lab("new mine").succeeds();
    lab.lab("new vote --from self-consistency").succeeds();
    let check = || {
        let tsc = lab.command(repository("tests/tools/node_modules/.bin/tsc"));
        tsc.args("--project scaffolds/jsconfig.json --checkJs")
            .output()
    };
    check().exited(0);
    lab.write("scaffolds/typo.js", "await agnet('x');");
    check().stdout.has("agnet");
}

#[test]
fn a_write_that_fails_leaves_no_half_file_to_be_kept_next_time() {
    let whole = Text::of_file(&repository("scaffolds/lab.d.ts"));
    for (command, folder) in [("new mine", "scaffolds"), ("exercise list", "exercises")] {
        let lab = Lab::new();
        let with_little_room = format!(r#"trap '' XFSZ; ulimit -f 4; exec "$0" {command}"#);
        let shell = lab.command("/bin/sh").arg("-c").arg(with_little_room);
        shell
            .arg(LAB)
            .exits(2)
            .stderr
            .has("cannot write")
            .has("lab.d.ts");

        lab.lab(command).succeeds();
        assert_eq!(*lab.read(format!("{folder}/lab.d.ts")), *whole);
    }
}
