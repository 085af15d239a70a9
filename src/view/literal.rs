//! Setting what a model, a script or a user wrote as code, in Markdown that others will render.
//!
//! Escaping would not do: GitHub finds addresses, `@names` and `#numbers` in the text that is left
//! once the Markdown has been read.

use regex::regex;

use super::summary::fenced;
use crate::support::text::{clip, one_line, printable};

pub(super) const MAX_CHARS: usize = 1500;

pub(super) fn block(text: &str) -> String {
    fenced(&clip(&sanitised(text), 4 * MAX_CHARS))
}

/// One line, in a span that it cannot close.
pub(super) fn code(text: &str) -> String {
    let text = sanitised(&one_line(text, MAX_CHARS));
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let marks = "`".repeat(longest + 1);
    match longest > 0 || text.is_empty() {
        true => format!("{marks} {text} {marks}"),
        false => format!("{marks}{text}{marks}"),
    }
}

/// GitHub's parser loses count in a very long run of backticks.
fn sanitised(text: &str) -> String {
    let text = printable(text);
    regex!("(`{20})`+").replace_all(&text, "$1…").into()
}
