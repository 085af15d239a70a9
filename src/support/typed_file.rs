//! Reading the files that people type: scripts, input, configuration.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::limits::{MAX_DEPTH, MAX_TEXT_BYTES};
use super::text::{one_line, position};

pub(crate) fn read(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    read_from(file, &name)
}

/// The text, [`normalised`].
pub(crate) fn read_from(source: impl Read, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let read = source
        .take(MAX_TEXT_BYTES as u64 + 1)
        .read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() <= MAX_TEXT_BYTES,
        "{name} is over the limit of 16 MiB. Split it, or make it smaller"
    );
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let (line, _) = position(&text, text.find('\u{fffd}').unwrap_or(0));
        bail!("{name}:{line}: this is not UTF-8 text. Save the file as UTF-8");
    }
    Ok(normalised(&text))
}

/// Without a byte-order mark, and with `\n` for every line ending.
pub(crate) fn normalised(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn parse_json<'a, T: Deserialize<'a>>(text: &'a str, name: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let problem = message.split(" at line ").next().unwrap_or_default();
        let (line, column) = (error.line(), error.column().max(1));
        if problem == "recursion limit exceeded" {
            return anyhow!(
                "{name}:{line}:{column}: this is nested over {MAX_DEPTH} levels deep. Nest less"
            );
        }
        anyhow!(
            "{name}:{line}:{column}: this is not valid JSON: {problem}\n\
             JSON has straight double quotes, no comments and no comma after the last item: \
             {{\"question\": \"Why?\"}}",
        )
    })
}

pub(crate) fn parse_toml<T: DeserializeOwned>(text: &str, name: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let (line, _) = position(text, error.span().map_or(0, |span| span.start));
        let is_malformed = text.parse::<toml::Table>().is_err();
        let typed = text.lines().nth(line - 1).filter(|_| is_malformed);
        let problem = one_line(error.message(), 400);
        anyhow!("{name}:{line}: {problem}{}", typed.map_or("", likely_cause))
    })
}

/// A hint for mistakes in TOML that are hard to see, and that the parser's message does not name.
pub(crate) fn likely_cause(line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        "\nThis line has curly quotes. Type straight ones"
    } else if line.contains('\u{a0}') {
        "\nThis line has a no-break space, as text from a web page may. Type its spaces again"
    } else if line.contains('\\') {
        "\nBetween double quotes a backslash begins an escape. Use single quotes"
    } else {
        ""
    }
}
