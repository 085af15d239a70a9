//! The table of modules in the manual, held against the source.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

use crate::driver::repository;

const MANUAL: &str = "book/manual/architecture.md";

/// Each module and what it owns, from the top.
fn table() -> Vec<(String, String)> {
    let page = fs::read_to_string(repository(MANUAL)).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)` \| (.*) \|$").unwrap();
    let rows = row.captures_iter(&page);
    rows.map(|row| (row[1].into(), row[2].into())).collect()
}

fn modules_in(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter_map(|name| Some(name.strip_suffix(".rs")?.to_owned()))
        .filter(|name| name != "lib")
        .collect()
}

/// A module's file, and those of the modules inside it.
fn files_of(module: &Path) -> Vec<PathBuf> {
    let inner = WalkDir::new(module).into_iter().flatten();
    let paths = inner.map(|entry| entry.into_path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
        .chain([module.with_extension("rs")])
        .collect()
}

/// Without its comments, whose links may lead anywhere.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines = text.lines().filter(|line| !line.trim().starts_with("//"));
    Vec::from_iter(lines).join("\n")
}

/// The first name of each path that starts with `prefix`, such as `crate::`.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let first_name = |path: &'a str| {
        let mut words = path
            .trim()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        words.next().filter(|name| !name.is_empty())
    };
    let paths = code.split(prefix).skip(1).flat_map(|rest| {
        match rest.strip_prefix('{').and_then(|rest| rest.split_once(';')) {
            Some((group, _)) => group.split(',').collect(),
            None => vec![rest],
        }
    });
    paths.filter_map(first_name).collect()
}

#[test]
fn the_table_lists_every_module_and_none_uses_one_below_it() {
    let names = Vec::from_iter(table().into_iter().map(|(name, _)| name));
    let listed = BTreeSet::from_iter(names.iter().cloned());
    assert_eq!(listed, modules_in(&repository("src")), "see {MANUAL}");

    for (row, name) in names.iter().enumerate() {
        for file in files_of(&repository("src").join(name)) {
            for used in names_after("crate::", &code(&file)) {
                let is_above = names[..=row].iter().any(|name| name == used);
                assert!(
                    is_above,
                    "{file:?} uses `{used}`, which {MANUAL} puts below it"
                );
            }
        }
    }
}

#[test]
fn a_module_that_is_called_the_only_user_of_a_crate_is() {
    let claim = Regex::new(r"only user of (\w+)").unwrap();
    let table = table();
    let claims = Vec::from_iter(table.iter().filter_map(|(name, owns)| {
        Some((
            name,
            Regex::new(&format!(r"\b{}\w*::", &claim.captures(owns)?[1])).unwrap(),
        ))
    }));
    assert!(!claims.is_empty());
    for (owner, path) in claims {
        let names = table.iter().map(|(name, _)| name);
        let users = names.filter(|name| {
            let files = files_of(&repository("src").join(name));
            files.iter().any(|file| path.is_match(&code(file)))
        });
        assert_eq!(Vec::from_iter(users), [owner], "the users of {path}");
    }
}
