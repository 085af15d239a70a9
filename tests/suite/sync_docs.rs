//! `sync-docs`: `site/` is a pure function of the sources.

use std::fs;

use crate::driver::Lab;

/// The real theme, around one scaffold and a chapter that uses every directive.
pub(crate) fn small_book() -> Lab {
    let lab = Lab::in_checkout();
    let keep = |path: &std::path::Path| {
        let name = path.to_str().unwrap();
        name.contains("single-call.js") || name.starts_with("theme/") || name == "book.toml"
    };
    for folder in ["book", "research", "scaffolds", "site"] {
        for path in lab.snapshot(folder).into_keys().filter(|path| !keep(path)) {
            fs::remove_file(lab.path(folder).join(path)).unwrap();
        }
    }
    for folder in ["site", "book/pinned", "scaffolds/exercises"] {
        fs::remove_dir_all(lab.path(folder)).unwrap();
    }
    let facts = ["run", "inputs", "source", "graph", "sample", "runs"];
    let facts = facts.map(|fact| format!("{{{{#lab {fact}}}}}\n"));
    lab.write(
        "book/patterns/single-call.md",
        format!("# One\n\n{}", facts.concat()),
    );
    lab.write("book/index.md", "# A book\n");
    let summary = "# Summary\n\n[A book](index.md)\n\n- [One](patterns/single-call.md)\n";
    lab.write("book/SUMMARY.md", summary);
    lab
}

#[test]
fn check_names_each_difference_and_writes_nothing_and_a_build_mends_them() {
    let lab = small_book();
    lab.sync_docs("").succeeds();
    let built = lab.snapshot("site");
    lab.write("site/index.html", "scribbled over");
    lab.write("site/stray.html", "left behind");
    fs::remove_file(lab.path("site/patterns/single-call.html")).unwrap();
    let before = lab.snapshot("");

    let output = lab.sync_docs("--check").exits(1);
    let report = format!("{}{}", output.stdout, output.stderr);
    let mut named: Vec<_> = report
        .lines()
        .filter(|line| line.contains(": site/"))
        .map(str::trim)
        .collect();
    named.sort_unstable();
    let expected = [
        "changed: site/index.html",
        "extra: site/stray.html",
        "missing: site/patterns/single-call.html",
    ];
    assert_eq!(named, expected);
    assert!(lab.snapshot("") == before, "--check wrote something");
    assert!(lab.run_folders().is_empty());

    lab.lab("sync-docs").succeeds();
    assert!(lab.snapshot("site") == built, "the site was not restored");
}

#[test]
#[ignore = "builds the whole book twice"]
fn another_folder_time_zone_and_locale_give_the_same_bytes() {
    let (here, there) = (Lab::in_checkout(), Lab::in_checkout());
    here.sync_docs("")
        .env("TZ", "UTC")
        .env("LC_ALL", "C")
        .succeeds();
    fs::remove_dir_all(there.path("site")).ok();
    fs::rename(here.path("site"), there.path("site")).unwrap();
    there.user_config("default_agent = \"claude\"\n");
    let check = there.sync_docs("--check").env("TZ", "Pacific/Chatham");
    check.env("LC_ALL", "tr_TR.UTF-8").succeeds();
}

#[test]
#[ignore = "slow: it builds a book several times"]
fn a_broken_source_fails_the_build_by_name_and_keeps_the_old_site() {
    let chapter = "book/patterns/single-call.md";
    for (addition, name) in [
        ("[gone](nowhere.md)", "nowhere"),
        ("{{#include absent.txt}}", "absent.txt"),
        ("{{#lab snippet no-such-region}}", "no-such-region"),
    ] {
        let lab = small_book();
        lab.sync_docs("").succeeds();
        let before = lab.snapshot("site");
        lab.write(chapter, format!("{}\n{addition}\n", lab.read(chapter)));
        let output = lab.sync_docs("").output();
        assert_ne!(output.code, Some(0));
        output.stderr.has(name).has("single-call");
        assert!(lab.snapshot("site") == before, "{name} changed the site");
    }
}

#[test]
fn a_scaffold_with_no_chapter_fails_the_build() {
    let lab = small_book();
    let source = lab
        .read("scaffolds/single-call.js")
        .replace("single-call", "orphan");
    lab.write("scaffolds/orphan.js", source);
    lab.write(
        "scaffolds/sim/orphan.js",
        &*lab.read("scaffolds/sim/single-call.js"),
    );
    let output = lab.sync_docs("").output();
    assert_ne!(output.code, Some(0));
    output.stderr.has("orphan").has("chapter");
}

#[test]
fn a_users_own_site_is_not_overwritten() {
    let lab = small_book();
    fs::remove_dir_all(lab.path("site")).ok();
    lab.write("site/index.html", "my shop");
    let output = lab.sync_docs("").output();
    assert_ne!(output.code, Some(0));
    output.stderr.has("site");
    assert_eq!(lab.read("site/index.html"), "my shop");
}
