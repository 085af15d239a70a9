//! `book.toml`: the settings that the build follows, and a warning for each of the others.

use std::collections::BTreeMap;

use anyhow::Result;
use mdbook_driver::config::Config;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::Source;
use crate::support::typed_file::parse_toml;

/// Tables whose keys are judged one by one.
const TABLES: [&str; 4] = ["book", "output", "output.html", "preprocessor"];

/// Keys that are followed, or that make no difference to a site.
const ACCEPTED: [&str; 21] = [
    "book.authors",
    "book.description",
    "book.language",
    "book.multilingual",
    "book.src",
    "book.title",
    "build",
    "output.html.additional-css",
    "output.html.additional-js",
    "output.html.admonitions",
    "output.html.copy-fonts",
    "output.html.curly-quotes",
    "output.html.definition-lists",
    "output.html.hash-files",
    "output.html.no-section-label",
    "output.html.redirect",
    "output.html.site-url",
    "output.html.smart-punctuation",
    "preprocessor.index",
    "preprocessor.links",
    "rust",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    pub(super) book: About,
    pub(super) output: Output,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct About {
    pub(super) title: Option<String>,
    description: Option<String>,
    authors: Vec<String>,
    pub(super) language: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Output {
    pub(super) html: Html,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Html {
    pub(super) additional_css: Vec<Spanned<String>>,
    pub(super) additional_js: Vec<Spanned<String>>,
    pub(super) redirect: BTreeMap<String, Spanned<String>>,
    smart_punctuation: Option<bool>,
    curly_quotes: Option<bool>,
    definition_lists: Option<bool>,
    admonitions: Option<bool>,
}

impl Settings {
    pub(super) fn read(file: &Source, warnings: &mut Vec<String>) -> Result<Self> {
        let settings = parse_toml(&file.text, &file.file)?;
        let table = DeTable::parse(&file.text)?;
        let mut ignored = unsupported(table.get_ref(), "");
        ignored.sort();
        warnings.extend(ignored.into_iter().map(|(offset, key)| {
            let effect = match key.split('.').collect::<Vec<_>>()[..] {
                ["preprocessor", _] => "no preprocessor is run, so its markup stays as written",
                ["output", _] => "only the site is built",
                _ => "it is ignored",
            };
            let place = file.place(offset);
            format!("{place}: `{key}` is not supported: {effect}")
        }));
        Ok(settings)
    }

    /// What mdBook itself is told. It holds no program to run.
    pub(super) fn for_mdbook(&self) -> Result<Config> {
        let (mut config, html) = (Config::default(), &self.output.html);
        config.book.title = self.book.title.clone();
        config.book.description = self.book.description.clone();
        config.book.authors = self.book.authors.clone();
        config.book.language = self.book.language.clone().or(config.book.language);
        let smart_punctuation = html.smart_punctuation.or(html.curly_quotes);
        for (key, value) in [
            ("smart-punctuation", smart_punctuation),
            ("definition-lists", html.definition_lists),
            ("admonitions", html.admonitions),
        ] {
            if let Some(value) = value {
                config.set(format!("output.html.{key}"), value)?;
            }
        }
        Ok(config)
    }
}

/// The offset and full name of each key that the build does not follow.
fn unsupported(table: &DeTable, prefix: &str) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    for (key, value) in table {
        let name = format!("{prefix}{}", key.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) if TABLES.contains(&&*name) => {
                found.extend(unsupported(inner, &format!("{name}.")));
            }
            _ if ACCEPTED.contains(&&*name) => {}
            _ => found.push((key.span().start, name)),
        }
    }
    found
}
