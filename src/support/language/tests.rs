use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use regex::regex;

use super::file::{ENGLISH, SPANISH, checked};
use super::{Language, counted, t};

fn book(tag: &str, own: &str) -> Result<(Language, Vec<String>)> {
    let root = tempfile::tempdir()?;
    let folder = root.path().join("book");
    fs::create_dir_all(folder.join("languages"))?;
    fs::write(
        folder.join("book.toml"),
        format!("[book]\nlanguage = {tag:?}"),
    )?;
    if !own.is_empty() {
        fs::write(folder.join(format!("languages/{tag}.toml")), own)?;
    }
    Language::read(root.path())
}

fn sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) if path.ends_with("tests.rs") => String::new(),
        Err(_) => fs::read_to_string(path).unwrap_or_default(),
    }
}

#[test]
fn the_sources_and_both_files_have_the_same_phrases() {
    let mut warnings = Vec::new();
    let english: BTreeMap<String, String> = toml::from_str(ENGLISH).unwrap();
    let spanish = checked("es.toml", SPANISH, &mut warnings).unwrap();
    assert_eq!(warnings, [""; 0]);
    assert!(english.iter().all(|(key, value)| key == value));
    let listed = BTreeSet::from_iter(english.into_keys());
    assert_eq!(listed, spanish.into_keys().collect());

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let text = ["src", "templates", "book/theme"]
        .map(|it| sources(&root.join(it)))
        .concat();
    let text = regex!(r"\\\n\s*").replace_all(&text, "");
    let whole = regex!(r#"(?:\b(?:t|markup)\(\s*|\{\{t )"([^"]+)""#).captures_iter(&text);
    let nouns = regex!(r#"\bcounted\([^"]*?,\s*"([a-z ]+)""#).captures_iter(&text);
    let mut used = BTreeSet::from_iter(whole.map(|it| it[1].to_owned()));
    used.extend(nouns.map(|it| format!("{{n}} {0}|{{n}} {0}s", &it[1])));
    // An example in a comment.
    used.remove("phrase");
    assert_eq!(Vec::from_iter(used.difference(&listed)), [""; 0]);

    // Others reach `t` in a variable. These are a date's, a status's or an object key's words.
    let unquoted = "January February March April May June July August September October November \
        December suspended interrupted Scenario Expected Got";
    let unused = listed.difference(&used).filter(|phrase| {
        !text.contains(&format!("\"{phrase}\"")) && !unquoted.split(' ').any(|it| it == *phrase)
    });
    assert_eq!(Vec::from_iter(unused), [""; 0]);
}

#[test]
fn a_language_holds_only_inside_its_scope() {
    let (spanish, warnings) = book("es-MX", "Copy = 'Copia'").unwrap();
    let words = || [t("Copy").into(), counted(1, "call"), counted(0, "call")];
    assert_eq!(spanish.scope(words), ["Copia", "1 llamada", "0 llamadas"]);
    assert_eq!(words(), ["Copy", "1 call", "0 calls"]);
    assert_eq!((spanish.tag(), warnings.len()), ("es-MX", 0));
}

#[test]
fn what_a_language_lacks_is_english_and_is_named() {
    let own = "Copy = 'Copier'\nSerach = 'x'\n'{n} call|{n} calls' = '{n} app.'";
    let (french, warnings) = book("fr", own).unwrap();
    let words = french.scope(|| [t("Copy").into(), t("Search").into(), counted(2, "call")]);
    assert_eq!(words, ["Copier", "Search", "2 app."]);
    let unknown =
        "book/languages/fr.toml:2: no page uses the phrase `Serach`. Did you mean `Search`?";
    assert_eq!(warnings[0], unknown);
    assert!(warnings[1].contains("en.toml:4: \"Skip to the text\""));

    let strays = String::from_iter((1..=25).map(|n| format!("stray{n} = 'x'\n")));
    let (_, warnings) = book("es-MX", &strays).unwrap();
    assert!(warnings[19].contains(":20: no page uses the phrase `stray20`"));
    assert!(warnings[20].ends_with("no page uses 5 more of its phrases"));

    let (german, warnings) = book("de", "").unwrap();
    assert_eq!(german.tag(), "en");
    assert!(warnings[0].contains("`de` has no file"));
}

#[test]
fn a_bad_translation_is_refused_with_its_line() {
    for (line, cause) in [
        ("'Attempt {n}' = 'Essai'", "lacks {n}"),
        (
            "'Attempt {n}' = 'Essai {nombre}'",
            "no placeholder {nombre}",
        ),
        ("'{n} call|{n} calls' = '{n}|{n}|{n}'", "two forms"),
        ("Copy = 'a|b'", "no plural"),
        ("'The [journal] has {n} more.' = 'Encore {n}.'", "[links]"),
        ("Copy = 3", "Write each line"),
        ("Copy =\u{a0}'Copier'", "no-break space"),
        ("Copy = “Copier”", "curly quotes"),
        ("Copy", "Write each line"),
    ] {
        let error = book("fr", &format!("\n{line}")).err().unwrap().to_string();
        let is_placed = error.starts_with("book/languages/fr.toml:2: ");
        assert!(is_placed && error.contains(cause), "{error}");
    }
    assert!(book("../x", "").is_err());
}
