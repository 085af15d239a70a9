//! A comparison laid out for a terminal of 80 columns.

use serde_json::Value;
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use super::excerpt::{excerpt, shared};
use super::{CallPair, Calls, Comparison, Difference, SourceDiff};
use crate::journal::Evidence;
use crate::support::text::{clip, dollars, duration, padded, plural, printable};
use crate::view::run::{Overview, mostly_failed};

const NAME_WIDTH: usize = 16;
const CELL_WIDTH: usize = 30;
const WIDTH: usize = NAME_WIDTH + 2 * (CELL_WIDTH + 2);

const EXCERPT_CHARS: usize = 6 * CELL_WIDTH;
/// An excerpt must fit whole, with its label and its ellipses.
const MAX_CHARS_IN_A_CELL: usize = EXCERPT_CHARS + CELL_WIDTH;
const MAX_ROWS: usize = 20;
const MAX_DIFF_LINES: usize = 60;

pub(crate) fn sheet(comparison: &Comparison) -> String {
    let (a, b) = (&comparison.a, &comparison.b);
    let sections = [
        overview(comparison),
        fields("Input", &comparison.input),
        fields("Settings", &comparison.settings),
        source(comparison.source.as_ref(), a.scaffold == b.scaffold),
        calls(&comparison.calls),
        caveats(a, b),
    ];
    sections.join("\n").trim_end().into()
}

fn overview(comparison: &Comparison) -> String {
    let (a, b) = (&comparison.a, &comparison.b);
    let both = |name: &str, cell: fn(&Overview) -> String| match [cell(a), cell(b)] {
        [a, b] if a.is_empty() && b.is_empty() => String::new(),
        cells => row(name, cells),
    };
    let [of_a, of_b] = excerpts(a.answer, b.answer);
    let answer = match comparison.same_answer && !a.answer.is_null() {
        true => "Answer (same)",
        false => "Answer",
    };
    [
        row("", ["A", "B"].map(String::from)),
        both("Run", |side| side.run.into()),
        both("Scaffold", |side| side.scaffold.into()),
        both("Agent", |side| side.agent.clone()),
        both("Models", |side| {
            Vec::from_iter(side.models.iter().copied()).join(", ")
        }),
        both("Evidence", |side| side.evidence.to_string()),
        both("Status", |side| side.status.to_string()),
        both("Cause", |side| {
            side.error.map(ToString::to_string).unwrap_or_default()
        }),
        both("Warning", |side| {
            mostly_failed(side.status, side.calls).unwrap_or_default()
        }),
        row(answer, [labelled(a, &of_a), labelled(b, &of_b)]),
        match (a.why, b.why) {
            (Value::Null, Value::Null) => String::new(),
            (a, b) => row("Why", excerpts(a, b)),
        },
        both("Agent calls", call_counts),
        both("Tokens", |side| {
            match (side.usage.input_tokens, side.usage.output_tokens) {
                (0, 0) => "-".into(),
                (input, output) => labelled(side, &format!("{input} in, {output} out")),
            }
        }),
        both("Cost", cost),
        both("Time", |side| {
            side.duration_ms.map(duration).unwrap_or_default()
        }),
    ]
    .concat()
}

fn labelled(side: &Overview, text: &str) -> String {
    side.evidence.label_before(text)
}

fn call_counts(side: &Overview) -> String {
    let mut text = side.calls.total.to_string();
    for (count, what) in [(side.calls.failed, "failed"), (side.calls.reused, "reused")] {
        if count > 0 {
            text += &format!(", {count} {what}");
        }
    }
    text
}

fn cost(side: &Overview) -> String {
    match (side.priced_usd, side.unpriced_calls) {
        (Some(cost), 0) => dollars(cost),
        (Some(cost), calls) => format!("{} + {} unknown", dollars(cost), plural(calls, "call")),
        (None, 1..) if side.evidence == Evidence::Live => "unknown".into(),
        (None, _) => "-".into(),
    }
}

fn fields(heading: &str, differences: &[Difference]) -> String {
    if differences.is_empty() {
        return format!("{heading}: the same\n");
    }
    let rows = differences.iter().map(|it| difference(it, "  "));
    format!("{heading}\n{}", first(MAX_ROWS, "field", rows))
}

fn difference(Difference { name, a, b }: &Difference, indent: &str) -> String {
    row(&format!("{indent}{name}"), excerpts(a, b))
}

fn source(diff: Option<&SourceDiff>, is_one_scaffold: bool) -> String {
    let Some(source) = diff else {
        return "Source: the same\n".into();
    };
    let heading = format!(
        "Source: {} only in A (-), {} only in B (+)\n",
        plural(source.removed, "line"),
        source.added
    );
    let lines = Vec::from_iter(source.diff.lines());
    if !is_one_scaffold && lines.len() > MAX_DIFF_LINES {
        return heading + "  These are different scaffolds. --json has the diff.\n";
    }
    let shown = &lines[..lines.len().min(2 * MAX_DIFF_LINES)];
    let rows = lines.iter().map(|line| folded(&shortened(line, shown)));
    heading + &first(MAX_DIFF_LINES, "line", rows)
}

/// A line of a diff. A long one keeps what differs from the most similar line that has the other sign.
fn shortened(line: &str, diff: &[&str]) -> String {
    let (sign, text) = line.split_at_checked(1).unwrap_or(("", line));
    let opposite = if sign == "-" { '+' } else { '-' };
    let others = diff.iter().filter_map(|other| other.strip_prefix(opposite));
    let other = others.max_by_key(|other| shared(text.chars(), other.chars()));
    format!("{sign}{}", excerpt(text, other.unwrap_or(text), 4 * WIDTH))
}

/// A line of source with its spaces kept. What does not fit continues on indented lines.
fn folded(line: &str) -> String {
    let shown = printable(line).replace('\t', "  ");
    let (mut rest, mut indent, mut text) = (shown.as_str(), 2, String::new());
    while let Some((edge, _)) = rest.char_indices().nth(WIDTH - indent) {
        let space = rest[..edge].rfind(' ').filter(|at| *at > edge / 2);
        let (piece, more) = rest.split_at(space.unwrap_or(edge));
        text += &format!("{:indent$}{piece}\n", "");
        (rest, indent) = (more.trim_start(), 10);
    }
    text + &format!("{:indent$}{rest}\n", "")
}

fn calls(Calls { same, different }: &Calls) -> String {
    if *same == 0 && different.is_empty() {
        return "Calls: none\n".into();
    }
    let count = |made: (bool, bool)| {
        let pairs = different.iter();
        pairs
            .filter(|pair| (pair.a.is_some(), pair.b.is_some()) == made)
            .count()
    };
    let mut heading = format!("Calls: {same} the same");
    for (made, what) in [
        ((true, true), "changed"),
        ((true, false), "only in A"),
        ((false, true), "only in B"),
    ] {
        if count(made) > 0 {
            heading += &format!(", {} {what}", count(made));
        }
    }
    let rows = first(MAX_ROWS, "call", different.iter().map(call));
    format!("{heading}\n{rows}")
}

fn call(pair: &CallPair) -> String {
    let mut name = clip(&flat(&pair.label), WIDTH - 12).into_owned();
    if pair.occurrence > 1 {
        name += &format!(" (#{})", pair.occurrence);
    }
    if pair.a.is_some() && pair.b.is_some() {
        let rows = pair.differences.iter().map(|it| difference(it, "    "));
        return format!("  {name}\n{}", String::from_iter(rows));
    }
    let is_outcome = |d: &&Difference| ["reply", "error", "stdout"].contains(&d.name.as_str());
    let outcome = pair.differences.iter().find(is_outcome);
    let [a, b] = outcome.map_or(["made"; 2].map(String::from), |d| excerpts(&d.a, &d.b));
    let cells = [pair.a.map(|_| a), pair.b.map(|_| b)];
    let cells = cells.map(|cell| cell.unwrap_or("(not made)".into()));
    row(&format!("  {name}"), cells)
}

fn caveats(a: &Overview, b: &Overview) -> String {
    let caveat = |(evidence, meaning): (Evidence, &str)| {
        let who = match (a.evidence == evidence, b.evidence == evidence) {
            (true, true) => "A and B are",
            (true, false) => "A is",
            (false, true) => "B is",
            (false, false) => return None,
        };
        Some(format!("{who} {evidence}: {meaning}.\n"))
    };
    let meanings = [
        (Evidence::Simulated, "no evidence about real models"),
        (Evidence::Recorded, "the replies came from a task file"),
    ];
    meanings.into_iter().filter_map(caveat).collect()
}

/// The first few items, and a count of the rest.
fn first(limit: usize, noun: &str, all: impl ExactSizeIterator<Item = String>) -> String {
    let left_out = all.len().saturating_sub(limit);
    let mut text = String::from_iter(all.take(limit));
    if left_out > 0 {
        let rest = plural(left_out, &format!("more {noun}"));
        text += &format!("  … and {rest}. --json has them all.\n");
    }
    text
}

/// Two values as text. Long ones are shortened to where they differ.
fn excerpts(a: &Value, b: &Value) -> [String; 2] {
    let texts = [a, b].map(|value| match value {
        Value::Null => "(none)".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    });
    // Such as "1" and 1, or texts that differ only in their spaces.
    let look_alike = a != b && (texts[0].split_whitespace()).eq(texts[1].split_whitespace());
    let texts = match look_alike {
        true => [a, b].map(|value| value.to_string().replace(' ', "·")),
        false => texts,
    };
    let [a, b] = texts.map(|text| flat(&text));
    [
        excerpt(&a, &b, EXCERPT_CHARS),
        excerpt(&b, &a, EXCERPT_CHARS),
    ]
}

/// A name, which may be indented, and two cells. Each wraps in its own column.
fn row(name: &str, cells: [String; 2]) -> String {
    let indent = name.len() - name.trim_start_matches(' ').len();
    let indent = indent.min(4);
    let names = wrap(name, NAME_WIDTH - indent);
    let [a, b] = cells.map(|cell| wrap(&cell, CELL_WIDTH));
    let line = |n: usize| {
        let [name, a, b] = [&names, &a, &b].map(|lines| lines.get(n).map_or("", String::as_str));
        let name = " ".repeat(indent) + name;
        let line = format!(
            "{}  {}  {b}",
            padded(&name, NAME_WIDTH),
            padded(a, CELL_WIDTH)
        );
        format!("{}\n", line.trim_end())
    };
    (0..names.len().max(a.len()).max(b.len()))
        .map(line)
        .collect()
}

/// Safe to print, on one line.
fn flat(text: &str) -> String {
    Vec::from_iter(printable(text).split_whitespace()).join(" ")
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    let text = flat(text);
    let text = clip(&text, MAX_CHARS_IN_A_CELL);
    textwrap::wrap(&text, options)
        .into_iter()
        .map(Into::into)
        .collect()
}
