//! Reading a book's language from `book.toml` and `book/languages/`, and checking it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use regex::regex;
use toml::Spanned;

use super::{Language, Translation};
use crate::support::text::{did_you_mean, position};
use crate::support::{book_root, typed_file};

pub(super) const ENGLISH: &str = include_str!("../../../book/languages/en.toml");
pub(super) const SPANISH: &str = include_str!("../../../book/languages/es.toml");
const MAX_PHRASES_NAMED: usize = 20;

type Phrases = BTreeMap<String, Spanned<String>>;

impl Language {
    /// English if `root` has no book, or if its language has an error, which `sync-docs` reports.
    pub(crate) fn of_workspace(root: &Path) -> Self {
        Self::read(root).map(|read| read.0).unwrap_or_default()
    }

    /// The language of the book in `root`, and warnings for its author.
    pub(crate) fn read(root: &Path) -> Result<(Self, Vec<String>)> {
        let folder = book_root::settings_folder(root);
        let config = format!("{folder}book.toml");
        let Some(tag) = chosen_tag(root, &config)? else {
            return Ok(Default::default());
        };
        let base = tag.split(['-', '_']).next().unwrap_or(&tag).to_lowercase();
        let mut phrases = match &*base {
            "es" => toml::from_str(SPANISH)?,
            _ => BTreeMap::new(),
        };
        let mut warnings = Vec::new();
        // `pt.toml`, and then `pt-BR.toml` over it.
        let mut files =
            Vec::from([&base, &tag].map(|name| format!("{folder}languages/{name}.toml")));
        files.dedup();
        let usual_file = files[0].clone();
        files.retain(|file| root.join(file).exists());
        for file in &files {
            let text = typed_file::read(&root.join(file))?;
            phrases.extend(checked(file, &text, &mut warnings)?);
        }
        match files.last() {
            _ if matches!(&*base, "en" | "es") => {}
            Some(file) => warnings.extend(missing(file, &phrases)?),
            None => warnings.push(format!(
                "{config}: the language `{tag}` has no file, so the generated words are English. \
                 Write {usual_file}: see `lab read languages`"
            )),
        }
        phrases.retain(|english, translated| english != translated);
        let translation = (!phrases.is_empty()).then(|| Arc::new(Translation { tag, phrases }));
        Ok((Self(translation), warnings))
    }
}

/// `None` if there is no book. The book's build reports any other fault of its configuration.
fn chosen_tag(root: &Path, file: &str) -> Result<Option<String>> {
    let Some(config) = book_root::settings(root) else {
        return Ok(None);
    };
    let tag = (config.get("book")).and_then(|book| book.get("language")?.as_str());
    let tag = tag.filter(|tag| !tag.is_empty()).unwrap_or("en");
    ensure!(
        (tag.chars()).all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)),
        "{file}: `{tag}` is not a language tag. Write one such as \"es\" or \"pt-BR\""
    );
    Ok(Some(tag.into()))
}

/// The file's known phrases. An empty one counts as missing.
pub(super) fn checked(
    file: &str,
    text: &str,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<String, String>> {
    let place = |offset| format!("{file}:{}", position(text, offset).0);
    let own: Phrases = typed_file::parse_toml(text, file).map_err(|error| {
        anyhow!("{error}. Write each line as \"English phrase\" = \"translation\"")
    })?;
    let known = english()?;
    let (mut phrases, mut errors) = (BTreeMap::new(), Vec::new());
    let (own, mut unknown): (Vec<_>, Vec<_>) =
        (own.into_iter()).partition(|(english, _)| known.contains_key(english));
    unknown.sort_by_key(|(_, translated)| translated.span().start);
    for (english, translated) in unknown.iter().take(MAX_PHRASES_NAMED) {
        let place = place(translated.span().start);
        let hint = did_you_mean(english, known.keys());
        warnings.push(format!(
            "{place}: no page uses the phrase `{english}`.{hint}"
        ));
    }
    if unknown.len() > MAX_PHRASES_NAMED {
        let more = unknown.len() - MAX_PHRASES_NAMED;
        warnings.push(format!("{file}: no page uses {more} more of its phrases"));
    }
    for (english, translated) in own {
        let (offset, translated) = (translated.span().start, translated.into_inner());
        if translated == english {
            phrases.insert(english, translated);
        } else if !translated.trim().is_empty() {
            let mismatch = mismatch(&english, &translated);
            errors.extend(mismatch.map(|cause| format!("{}: {cause}", place(offset))));
            phrases.insert(english, translated);
        }
    }
    ensure!(errors.is_empty(), errors.join("\n"));
    Ok(phrases)
}

fn english() -> Result<Phrases> {
    toml::from_str(ENGLISH).context("cannot read the built-in English phrases")
}

/// Why a translation cannot stand for its phrase.
fn mismatch(english: &str, translated: &str) -> Option<String> {
    let placeholders = |text: &str| {
        let found = regex!(r"\{[^{}]*\}").find_iter(text);
        BTreeSet::from_iter(found.map(|it| it.as_str().to_owned()))
    };
    let links = |text: &str| regex!(r"\[[^\[\]]+\]").find_iter(text).count();
    let (wanted, forms) = (placeholders(english), translated.split('|').count());
    let plural = english.rsplit('|').next().unwrap_or(english);
    if forms > english.split('|').count() {
        return Some(match english.contains('|') {
            true => "write two forms, \"one|many\", or a single form for every count".into(),
            false => "this phrase has no plural. Remove the `|`".into(),
        });
    }
    for (index, form) in translated.split('|').enumerate() {
        let given = placeholders(form);
        // A singular may spell its number out.
        let is_needed = |name: &&String| *name != "{n}" || index + 1 == forms;
        if let Some(name) = given.difference(&wanted).next() {
            return Some(format!(
                "`{english}` has no placeholder {name}. Remove or correct it"
            ));
        } else if let Some(name) = wanted.difference(&given).find(is_needed) {
            return Some(format!(
                "the translation of `{english}` lacks {name}. Add it"
            ));
        } else if links(form) != links(plural) {
            return Some(format!(
                "give the translation of `{english}` the same [links]"
            ));
        }
    }
    None
}

fn missing(file: &str, phrases: &BTreeMap<String, String>) -> Result<Option<String>> {
    let mut absent = Vec::from_iter(english()?.into_values());
    absent.retain(|english| !phrases.contains_key(english.get_ref()));
    absent.sort_by_key(|english| english.span().start);
    let named = absent.iter().take(MAX_PHRASES_NAMED).map(|english| {
        let line = position(ENGLISH, english.span().start).0;
        format!("\n  en.toml:{line}: {:?}", english.get_ref())
    });
    let (count, named) = (absent.len(), String::from_iter(named));
    let more = if count > MAX_PHRASES_NAMED {
        "\n  …"
    } else {
        ""
    };
    Ok((count > 0)
        .then(|| format!("{file} lacks {count} of the phrases, which stay English:{named}{more}")))
}
