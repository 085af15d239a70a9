//! Builds `site/` from `book/`, `research/` and one sample run of each scaffold.
//!
//! mdBook turns the prose into pages. Everything that we generate (listings, diagrams, quoted
//! replies) passes through as a placeholder that is filled in afterwards, so mdBook never reads model
//! text.

mod comparison;
mod directive;
mod evidence;
mod exercises;
mod expand;
mod html;
mod include;
pub(crate) mod index;
mod language;
mod layout;
mod links;
mod measurement;
mod outline;
mod pages;
mod pin;
mod pinned;
mod playground;
mod print;
mod redirects;
mod region;
mod sample;
mod sampling;
mod search;
mod settings;
mod site;
mod source;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod tree;
mod usage;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::support::language::Language;
use crate::support::parallel::{self, map_in_order};
use crate::workspace::Workspace;
use playground::Library;
use sample::Sample;
use sources::Sources;
use tree::Tree;

pub(crate) use layout::{root_above, source_paths};
pub(crate) use pin::pin;
pub(crate) use text::as_text;
pub(crate) use tree::Difference;

/// Markdown, by the name that `{{#reference NAME}}` gives.
type References = BTreeMap<&'static str, String>;

/// The build's inputs, apart from the prose.
#[derive(Default)]
struct Material {
    samples: Vec<Sample>,
    library: Library,
    references: References,
}

pub(crate) struct Synced {
    /// How `site/` differed from a fresh build.
    pub(crate) differences: Vec<Difference>,
    /// What the site leaves out of its sources, each with its file and line.
    pub(crate) warnings: Vec<String>,
}

/// Builds the workspace's book, and brings its `site/` up to date unless `check`.
pub(crate) fn sync(workspace: &Workspace, references: References, check: bool) -> Result<Synced> {
    let mut sources = Sources::read(&workspace.root)?;
    let (language, warnings) = Language::read(&workspace.root)?;
    sources.warnings.extend(warnings);
    let samples = sampling::samples(workspace, &sources)?;
    let warnings = exercises::warnings(workspace, &sources)?;
    sources.warnings.extend(warnings);
    let material = Material {
        library: Library::read(workspace, &sources, &samples)?,
        samples,
        references,
    };
    language.scope(|| update(&sources, &material, check))
}

fn update(sources: &Sources, material: &Material, check: bool) -> Result<Synced> {
    let root = &sources.layout.root;
    let current = site::read(root)?;
    let mut warnings = sources.warnings.clone();
    let fresh = build(sources, material, &mut warnings)?;
    let differences = tree::compare(&current, &fresh);
    if !check && !differences.is_empty() {
        site::replace(root, &fresh)?;
    }
    Ok(Synced {
        differences,
        warnings,
    })
}

fn build(sources: &Sources, material: &Material, warnings: &mut Vec<String>) -> Result<Tree> {
    let samples = &material.samples;
    let (pages, reports) = parallel::join(
        || pages::render(sources, material),
        || map_in_order(samples, Sample::files),
    );
    let mut files = pages?;
    files.extend(reports?.into_iter().flatten());
    let pins = Vec::from_iter(&sources.pins);
    let pinned = map_in_order(&pins, |(name, pinned)| pinned.files(name, samples))?;
    files.extend(pinned.into_iter().flatten());
    if sources.usage.has_panel {
        files.extend(playground::files(&material.library, sources)?);
    }
    files.extend(sources.assets.clone());
    language::add_to_scripts(&mut files);
    language::translate_styles(&mut files);
    warnings.extend(redirects::add(&mut files, sources)?);
    site::list_chapters(&mut files, samples);

    let broken = links::check(&files, sources)?;
    ensure!(
        broken.is_empty() || sources.layout.is_mdbook,
        broken.join("\n")
    );
    warnings.extend(broken);
    site::mark(&mut files);
    Ok(files)
}
