//! Matching `SUMMARY.md` to the Markdown files that exist.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use regex::regex;

use super::source::Source;
use crate::support::text::did_you_mean;

/// Every page holds the contents, so a site grows with the square of this.
const MAX_PAGES: usize = 2000;

/// The pages that the summary lists.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) pages: BTreeMap<String, Source>,
    /// Their paths, in reading order.
    pub(super) order: Vec<String>,
    pub(super) problems: Vec<String>,
}

/// Moves the listed pages out of `texts`, and rewrites each of the summary's links as `(<PATH>)`.
pub(super) fn read(
    summary: &mut Source,
    texts: &mut BTreeMap<String, Source>,
    readme_is_index: bool,
) -> Result<Outline> {
    let mut outline = Outline::default();
    let (mut rewritten, mut copied) = (String::new(), 0);
    let mut taken = Vec::new();
    // An entry with no target is a draft chapter.
    let links = Vec::from_iter(summary.links().filter(|link| !link.1.is_empty()));
    ensure!(
        links.len() <= MAX_PAGES,
        "{}: a book may have up to {MAX_PAGES} pages. Split it into two",
        summary.place(links[MAX_PAGES].0.start)
    );
    for (range, target) in links {
        let written = target.trim_start_matches("./");
        let file = match texts.contains_key(written) {
            true => written.to_owned(),
            false => written.replace("%20", " ").replace("%23", "#"),
        };
        let place = summary.place(range.start);
        let Some(page) = texts.remove(&file) else {
            outline.problems.push(match taken.contains(&file) {
                true => format!("{place}: `{file}` is listed twice. Remove one"),
                false => {
                    let hint = did_you_mean(&file, texts.keys());
                    format!("{place}: there is no page `{file}`.{hint}")
                }
            });
            continue;
        };
        let index = regex!(r"(?i)(^|/)readme\.md$").replace(&file, "${1}index.md");
        let is_free = !texts.contains_key(&*index) && !outline.pages.contains_key(&*index);
        let path = match readme_is_index && is_free {
            true => index.into_owned(),
            false => file.clone(),
        };
        if let Some(title_end) = summary.text[range.clone()].rfind("](")
            && range.start >= copied
        {
            rewritten += &summary.text[copied..range.start + title_end];
            rewritten += &format!("](<{path}>)");
            copied = range.end;
        }
        taken.push(file);
        outline.order.push(path.clone());
        outline.pages.insert(path, page);
    }
    summary.text = rewritten + &summary.text[copied..];
    Ok(outline)
}
