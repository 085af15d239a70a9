//! What the book is built from: pages, their outline, the theme and any pictures.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::layout::Layout;
use super::pinned::{self, Pins};
use super::settings::Settings;
use super::source::Source;
use super::tree::{self, Tree};
use super::usage::Usage;
use super::{outline, theme};
use crate::support::typed_file;

pub(super) struct Sources {
    pub(super) layout: Layout,
    pub(super) config: Source,
    pub(super) settings: Settings,
    pub(super) summary: Source,
    pub(super) template: Source,
    /// By their path in the book, which has `research/` inside it.
    pub(super) pages: BTreeMap<String, Source>,
    /// Markdown that the summary does not list. A page may include it.
    pub(super) parts: Vec<Source>,
    /// Files that go into the site as they are.
    pub(super) assets: Tree,
    /// The assets that `book.toml` adds to every page.
    pub(super) additional: theme::Additional,
    pub(super) pins: Pins,
    pub(super) usage: Usage,
    pub(super) warnings: Vec<String>,
}

impl Sources {
    pub(super) fn read(root: &Path) -> Result<Self> {
        let (layout, mut warnings) = (Layout::of(root), Vec::new());
        let file = format!("{}book.toml", layout.settings);
        let config = match root.join(&file).exists() {
            true => Source::read(root, &file)?,
            false => Source::decode(file, b"")?,
        };
        let settings = Settings::read(&config, &mut warnings)?;
        let (mut texts, mut assets) = read_files(&layout)?;
        let additional = theme::Additional::read(&layout, &config, &settings, &mut assets)?;
        warnings.extend(theme::unused(&layout, &settings)?);

        let mut take = |path: &str| {
            let missing = || format!("{} has no {}{path}", root.display(), layout.pages);
            texts.remove(path).with_context(missing)
        };
        let (mut summary, template) = (take("SUMMARY.md")?, take("theme/index.hbs")?);
        let mut outline = outline::read(&mut summary, &mut texts, layout.is_mdbook)?;
        let mut usage = Usage::default();
        for path in &outline.order {
            usage.add(&layout, path, &outline.pages[path])?;
        }
        warnings.append(&mut usage.warnings);

        let unlisted = texts.iter();
        let unlisted = unlisted.filter(|(_, text)| !usage.included.contains(&text.file));
        let unlisted = unlisted.map(|(path, Source { file, .. })| {
            let summary = &summary.file;
            format!("{file}:1: this page is not in {summary}. Add a line there: - [Title]({path})")
        });
        match layout.is_mdbook {
            true => warnings.extend(unlisted),
            false => outline.problems.extend(unlisted),
        }
        ensure!(outline.problems.is_empty(), outline.problems.join("\n"));
        ensure!(
            !outline.pages.is_empty(),
            "{}:1: the book has no page. List one here: - [Title](page.md)",
            summary.file
        );
        if layout.settings == layout.pages {
            let all_text = || outline.pages.values().chain(texts.values());
            let is_named = |path: &str| all_text().any(|source| source.text.contains(path));
            assets.retain(|path, _| !is_language_file(path) || is_named(path));
        }
        Ok(Self {
            pins: pinned::read_all(&layout)?,
            layout,
            config,
            settings,
            summary,
            template,
            pages: outline.pages,
            parts: texts.into_values().collect(),
            assets,
            additional,
            usage,
            warnings,
        })
    }

    /// The path, without its extension, of the page with this name or of this scaffold's chapter.
    pub(super) fn page_named(&self, name: &str) -> Option<&str> {
        let mut pages = self.pages.keys().filter_map(|it| it.strip_suffix(".md"));
        let named = pages.find(|page| *page == name || page.ends_with(&format!("/{name}")));
        named.or(self.usage.chapter(name))
    }
}

/// The Markdown and templates, and then all the other files, by their paths in the book.
fn read_files(layout: &Layout) -> Result<(BTreeMap<String, Source>, Tree)> {
    let is_wanted = |path: &str| {
        let top = path.split('/').next().unwrap_or(path);
        // Pages at the root have the outputs of both generators beside them.
        let is_output = layout.pages.is_empty() && ["site", "book"].contains(&top);
        is_source(path) && !is_output && top != pinned::FOLDER && path != "book.toml"
    };
    let own = tree::read(&layout.pages_folder(), is_wanted)?;
    let built_in = theme::files().filter(|(path, _)| is_source(path));
    let named = |(path, bytes)| (format!("{}{path}", layout.pages), path, bytes);
    let mut files = Vec::from_iter(built_in.chain(own).map(named));
    if !layout.is_mdbook {
        for (path, bytes) in tree::read(&layout.root.join("research"), is_source)? {
            let path = format!("research/{path}");
            files.push((path.clone(), path, bytes));
        }
    }
    let (mut texts, mut assets) = (BTreeMap::new(), Tree::new());
    for (file, path, bytes) in files {
        if path.ends_with(".md") || path.ends_with(".hbs") {
            texts.insert(path, Source::decode(file, &bytes)?);
        } else {
            let text = str::from_utf8(&bytes).map(typed_file::normalised);
            assets.insert(path, text.map_or(bytes, Into::into));
        }
    }
    Ok((texts, assets))
}

/// The build reads these, so the site needs one only if a page names it.
fn is_language_file(path: &str) -> bool {
    path.starts_with("languages/") && path.ends_with(".toml")
}

/// Type declarations, and what editors and file managers leave behind, are not part of the book.
fn is_source(path: &str) -> bool {
    !path.ends_with('~')
        && !path.ends_with(".d.ts")
        && !path.split('/').any(|name| name.starts_with('.'))
}
