//! Copying a scaffold under a new name.

use anyhow::{Context, Result};

use super::Scaffold;

/// The script with a new `meta.name`, and without the region markers that chapters use.
pub(crate) fn renamed_copy(original: &Scaffold, name: &str) -> Result<Scaffold> {
    let is_marker = |line: &&str| {
        let line = line.trim_start();
        original.folder.is_none()
            && (line.starts_with("// #region") || line.starts_with("// #endregion"))
    };
    let lines = original.source.split_inclusive('\n');
    let source: String = lines.filter(|line| !is_marker(line)).collect();
    let file = format!("{name}.js");
    let Some(old) = original.meta.literal["name"].as_str() else {
        return Scaffold::parse(&file, source);
    };
    // The old name may be in a comment or a prompt too. Only the parser knows which one counts.
    let is_quote = |c: char| "\"'`".contains(c);
    let places = source.match_indices(old).map(|(at, _)| at);
    let halves = places.map(|at| (&source[..at], &source[at + old.len()..]));
    let renamed = halves
        .filter(|(before, after)| before.ends_with(is_quote) && after.starts_with(is_quote))
        .filter_map(|(before, after)| Scaffold::parse(&file, format!("{before}{name}{after}")).ok())
        .find(|copy| copy.name == name);
    renamed.with_context(|| {
        format!(
            "{}: `meta.name` cannot be changed, so nothing was written. Write it as one plain string",
            original.file
        )
    })
}
