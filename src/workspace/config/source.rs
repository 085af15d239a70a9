//! A `lab.toml` being read, and the places in it.

use std::ops::Range;
use std::path::Path;

use anyhow::{Error, Result, anyhow};
use toml::Spanned;

use super::words::Words;
use crate::support::text::{clip, did_you_mean, position};
use crate::support::typed_file::likely_cause;

pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
}

impl Source<'_> {
    /// Where the file's relative paths start.
    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    pub(super) fn words(&self, words: &Option<Spanned<Words>>) -> Result<Option<Vec<String>>> {
        let resolve = |words: &Spanned<Words>| {
            let resolved = words.get_ref().resolve(self.folder());
            resolved.map_err(|error| self.error(words.span(), error))
        };
        words.as_ref().map(resolve).transpose()
    }

    /// The name of a variable. The error does not echo it, since it may be the key itself.
    pub(super) fn variable(&self, given: &Spanned<String>) -> Result<String> {
        let name = given.get_ref();
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let problem = r#"write the name of a variable, like "OPENAI_API_KEY", and not the key"#;
        match is_name {
            true => Ok(name.clone()),
            false => Err(self.error(given.span(), problem)),
        }
    }

    /// `file:line`.
    pub(super) fn line(&self, span: Range<usize>) -> String {
        let (line, _) = position(self.text, span.start);
        format!("{}:{line}", self.path.display())
    }

    pub(super) fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let (span, message) = (error.span().unwrap_or_default(), error.message());
        let mut quoted = message.split('`').skip(1).step_by(2);
        let nearest = match quoted.next() {
            Some(unknown) if message.starts_with("unknown field") => did_you_mean(unknown, quoted),
            _ => String::new(),
        };
        let (line, _) = position(self.text, span.start);
        let shown = clip(self.text.lines().nth(line - 1).unwrap_or_default(), 200);
        // The line is not echoed for an unknown key: it may be an API key put in the wrong place.
        let shown = if message.starts_with("unknown field") {
            String::new()
        } else {
            format!("\n  {shown}{}", likely_cause(&shown))
        };
        self.error(span, format!("{message}.{nearest}{shown}"))
    }

    pub(super) fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        let (line, column) = position(self.text, span.start);
        anyhow!("{}:{line}:{column}: {message}", self.path.display())
    }
}
