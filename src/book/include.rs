//! `{{#include FILE}}`, with mdBook's line ranges and anchors.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use regex::{Regex, regex};

use super::layout::Layout;
use super::source::Source;

pub(super) const MAX_DEPTH: usize = 8;

/// What `wanted` names, as `FILE`, `FILE:ANCHOR`, `FILE:LINE` or `FILE:FIRST:LAST`.
pub(super) fn read(layout: &Layout, from: &Source, wanted: &str) -> Result<Source> {
    let (name, part) = wanted.split_once(':').unwrap_or((wanted, ""));
    let missing = || format!("cannot include `{name}` (paths start from this page's folder)");
    let root = layout.root.canonicalize()?;
    let file = root.join(&from.file).with_file_name("").join(name);
    let file = file.canonicalize().with_context(missing)?;
    ensure!(
        file.starts_with(layout.project().canonicalize()?),
        "cannot include `{name}`: it is outside the project. Copy it inside"
    );
    let contents = File::open(&file).with_context(missing)?;
    let mut source = Source::read_from(relative(&file, &root), contents)?;
    if !part.is_empty() {
        let lines = Vec::from_iter(source.text.lines());
        let (skipped, text) = cut(&lines, part).with_context(|| {
            format!("`{name}` has no lines or anchor `{part}`. Correct the part after the colon")
        })?;
        (source.skipped_lines, source.text) = (skipped, text);
    }
    Ok(source)
}

pub(super) fn check_depth(wanted: &str, depth: usize) -> Result<()> {
    ensure!(
        depth < MAX_DEPTH,
        "`{wanted}` includes itself, or is included over {MAX_DEPTH} levels deep"
    );
    Ok(())
}

fn relative(file: &Path, root: &Path) -> String {
    let mut above = root.ancestors().enumerate();
    let found = above.find_map(|(up, folder)| Some((up, file.strip_prefix(folder).ok()?)));
    let (up, rest) = found.unwrap_or((0, file));
    "../".repeat(up) + &rest.to_string_lossy().replace('\\', "/")
}

/// The number of lines before the part, and its text.
fn cut(lines: &[&str], part: &str) -> Option<(usize, String)> {
    if let Some(numbers) = regex!(r"^(\d*)(:(\d*))?$").captures(part) {
        let first = numbers[1].parse().unwrap_or(1usize).max(1);
        let last = (numbers.get(3)).map_or(first, |it| it.as_str().parse().unwrap_or(usize::MAX));
        let kept = lines.get(first - 1..last.min(lines.len()))?;
        return (!kept.is_empty()).then(|| (first - 1, kept.join("\n")));
    }
    let marker = regex!(r"ANCHOR(_END)?:\s*([\w-]+)");
    let marks = |line: &str, is_end: bool| {
        (marker.captures(line)).is_some_and(|it| it.get(1).is_some() == is_end && it[2] == *part)
    };
    let start = lines.iter().position(|line| marks(line, false))? + 1;
    let inside = lines[start..].iter().take_while(|line| !marks(line, true));
    let kept = inside.copied().filter(|line| !marker.is_match(line));
    Some((start, Vec::from_iter(kept).join("\n")))
}

/// An escaped directive, or what an include names.
fn in_code_pattern() -> &'static Regex {
    regex!(r"\\(\{\{#.*?\}\})|\{\{\s*#(?:rustdoc_)?include\s+([^}\s][^}]*)\}\}")
}

/// What a fenced block's code includes.
pub(super) fn named_in(code: &str) -> impl Iterator<Item = &str> {
    let found = in_code_pattern().captures_iter(code);
    found.filter_map(|it| Some(it.get(2)?.as_str().trim()))
}

/// The code of the fenced block at `block`, with the files that it includes.
pub(super) fn in_code(
    layout: &Layout,
    from: &Source,
    block: Range<usize>,
    code: &str,
    depth: usize,
) -> Result<String> {
    let (mut whole, mut copied) = (String::new(), 0);
    for found in in_code_pattern().captures_iter(code) {
        let range = found.get_match().range();
        whole += &code[copied..range.start];
        copied = range.end;
        if let Some(escaped) = found.get(1) {
            whole += escaped.as_str();
            continue;
        }
        let included = || {
            let wanted = found[2].trim();
            check_depth(wanted, depth)?;
            let source = read(layout, from, wanted)?;
            let text = source.text.trim_end_matches('\n');
            in_code(layout, &source, 0..text.len(), text, depth + 1)
        };
        whole += &included().map_err(|error| {
            let offset = from.text[block.clone()].find(&found[0]).unwrap_or(0);
            anyhow!("{}: {error:#}", from.place(block.start + offset))
        })?;
    }
    Ok(whole + &code[copied..])
}

/// Rust as rustdoc and mdBook show it: a line that starts with `# ` is there only for the compiler.
pub(super) fn without_hidden_lines(rust: &str) -> String {
    let shown = rust.lines().filter_map(|line| match line.trim_start() {
        text if text.starts_with("##") => Some(line.replacen('#', "", 1)),
        text if text == "#" || text.starts_with("# ") => None,
        _ => Some(line.into()),
    });
    Vec::from_iter(shown).join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn parts_are_cut_as_mdbook_cuts_them() {
        let lines = [
            "a",
            "// ANCHOR: x",
            "b",
            "// ANCHOR: y",
            "c",
            "// ANCHOR_END: x",
            "d",
        ];
        for (part, expected) in [
            ("1", Some("a")),
            (":1", Some("a")),
            ("7:", Some("d")),
            ("6:99", Some("// ANCHOR_END: x\nd")),
            ("x", Some("b\nc")),
            ("y", Some("c\nd")),
            ("z", None),
            ("8", None),
            ("5:2", None),
        ] {
            let text = super::cut(&lines, part).map(|cut| cut.1);
            assert_eq!(text.as_deref(), expected, "{part}");
        }
    }
}
