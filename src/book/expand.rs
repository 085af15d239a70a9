//! Turning directives into HTML fragments, which are held back while mdBook renders the prose.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use regex::{Captures, regex};

use super::directive::{self, Directive, Fact};
use super::evidence::{self, Evidence};
use super::pinned::{self, Pinned};
use super::playground::panels;
use super::source::Source;
use super::sources::Sources;
use super::usage::scaffold_of;
use super::{Material, Sample, comparison, html, include, measurement, region};
use crate::bench::Summary;
use crate::support::parallel::map_in_order;
use crate::support::text::did_you_mean;
use crate::support::typed_file;
use crate::view::{bench, chapter};

/// A page, with a placeholder for each directive.
pub(super) struct Expanded {
    pub(super) markdown: String,
    /// From `{{#title}}`.
    pub(super) title: Option<String>,
    fragments: Vec<Fragment>,
}

struct Fragment {
    html: String,
    searchable: bool,
}

struct Expander<'a> {
    root: &'a Path,
    sources: &'a Sources,
    material: &'a Material,
    fragments: Vec<Fragment>,
    diagrams: usize,
    has_panel: bool,
    title: Option<String>,
}

/// Every page, by its path in the book.
pub(super) fn expand_all<'a>(
    sources: &'a Sources,
    material: &Material,
) -> Result<BTreeMap<&'a str, Expanded>> {
    let expanded = map_in_order(&Vec::from_iter(&sources.pages), |&(path, page)| {
        let mut expander = Expander {
            root: &sources.layout.root,
            sources,
            material,
            fragments: Vec::new(),
            diagrams: 0,
            has_panel: false,
            title: None,
        };
        let markdown = expander.expand_source(path, page, 0)?;
        let page = Expanded {
            markdown,
            title: expander.title,
            fragments: expander.fragments,
        };
        Ok((path.as_str(), page))
    })?;
    Ok(BTreeMap::from_iter(expanded))
}

impl Expanded {
    /// Rendered HTML with its placeholders filled.
    pub(super) fn fill(&self, html: &str) -> String {
        self.fill_with(html, |_| true)
    }

    /// Like [`Self::fill`], without diagrams, sample runs and other text that would crowd a search.
    pub(super) fn fill_searchable(&self, html: &str) -> String {
        self.fill_with(html, |fragment| fragment.searchable)
    }

    fn fill_with(&self, text: &str, is_shown: fn(&Fragment) -> bool) -> String {
        let filled = regex!(r"<!--lab:(\d+)-->").replace_all(text, |found: &Captures| {
            let index = found[1].parse::<usize>().ok();
            let fragment = index.and_then(|index| self.fragments.get(index));
            fragment.filter(|it| is_shown(it)).map_or("", |it| &it.html)
        });
        filled.into_owned()
    }
}

impl<'a> Expander<'a> {
    fn expand_source(&mut self, path: &str, source: &Source, depth: usize) -> Result<String> {
        let mut markdown = String::new();
        let (mut copied, library) = (0, &self.material.library);
        let layout = &self.sources.layout;
        for (range, directive) in directive::find(source, layout.is_mdbook)? {
            let replacement = match directive {
                Directive::Lab { fact, from } => self.fact(path, &fact, from.as_deref()),
                Directive::Bench { files } => self.bench(&files),
                Directive::Pinned { name } => self.pinned(path, name.as_deref()),
                Directive::Figures { file } => self.figures(&file),
                Directive::Replay { file } => {
                    self.panel(path, panels::bench(self.root, &file, library))
                }
                Directive::Exercises => self.panel(path, panels::exercises(library)),
                Directive::Export => self.panel(path, panels::export()),
                Directive::Include { path: file } => self.include(path, source, &file, depth),
                Directive::Reference { name } => self.reference(path, &name, depth),
                Directive::Playground { path: file } => {
                    include::read(layout, source, &file).and_then(|file| self.listing(&file))
                }
                Directive::Title(title) => {
                    self.title = Some(title);
                    Ok(String::new())
                }
                Directive::Escaped(text) | Directive::Unknown(text) => Ok(text),
                Directive::Fence { language, code } => {
                    let code = include::in_code(layout, source, range.clone(), &code, 0)?;
                    self.fence(&language, &code)
                }
            };
            let placed = |error| anyhow!("{}: {error:#}", source.place(range.start));
            markdown += &source.text[copied..range.start];
            markdown += &replacement.map_err(placed)?;
            copied = range.end;
        }
        Ok(markdown + &source.text[copied..])
    }

    /// An HTML comment is a Markdown block of its own, even with no blank line around it.
    fn placeholder(&mut self, html: String, searchable: bool) -> String {
        self.fragments.push(Fragment { html, searchable });
        format!("<!--lab:{}-->", self.fragments.len() - 1)
    }

    fn fence(&mut self, language: &str, code: &str) -> Result<String> {
        if language != "mermaid" {
            let shown = (language == "rust").then(|| include::without_hidden_lines(code));
            let code = shown.as_deref().unwrap_or(code);
            return Ok(self.placeholder(chapter::listing(code, language, None)?, true));
        }
        let figure = chapter::figure(code, &self.next_diagram())?;
        Ok(self.placeholder(figure, false))
    }

    /// Something that works in the page. The page's first also loads the script.
    fn panel(&mut self, path: &str, html: Result<String>) -> Result<String> {
        let mut html = html?;
        if !std::mem::replace(&mut self.has_panel, true) {
            html.insert_str(0, &panels::loader(&html::path_to_root(path)));
        }
        Ok(self.placeholder(html, false))
    }

    fn bench(&mut self, files: &[String]) -> Result<String> {
        let read = files.iter().map(|file| measurement::read(self.root, file));
        let figure = bench::figure(&read.collect::<Result<Vec<_>>>()?)?;
        Ok(self.placeholder(figure, false))
    }

    fn figures(&mut self, file: &str) -> Result<String> {
        Ok(self.placeholder(evidence::figures_table(self.root, file)?, false))
    }

    fn pinned(&mut self, path: &str, name: Option<&str>) -> Result<String> {
        let name = name.unwrap_or(scaffold_of(path));
        let (pinned, samples) = (self.pin(name)?, &self.material.samples);
        let folder = format!("{}{}/{name}", html::path_to_root(path), pinned::FOLDER);
        let changed = pinned.changed_scaffolds(samples);
        let html = match pinned {
            Pinned::Bench(pinned) => bench::pinned(Summary::of(pinned), &folder, &changed),
            Pinned::Run(run, _) => {
                let own = |sample: &&Sample| sample.scaffold.name == run.header.script.name;
                let example = samples
                    .iter()
                    .find(own)
                    .map(|it| &it.run.header.script.input);
                chapter::pinned(run, &folder, example, &changed)
            }
        }?;
        Ok(self.placeholder(html, false))
    }

    fn pin(&self, name: &str) -> Result<&'a Pinned> {
        self.sources.pins.get(name).with_context(|| {
            let hint = did_you_mean(name, self.sources.pins.keys());
            format!(
                "nothing is pinned as `{name}`.{hint} Pin a real run: lab pin RUN --name {name}"
            )
        })
    }

    fn evidence(&self, page: &str) -> Evidence<'a> {
        Evidence {
            root: self.root,
            sources: self.sources,
            to_root: html::path_to_root(page),
        }
    }

    fn reference(&mut self, path: &str, name: &str, depth: usize) -> Result<String> {
        if name == "evidence" {
            let table = self.evidence(path).of_all(&self.material.samples)?;
            return Ok(self.placeholder(table, false));
        }
        let references = &self.material.references;
        let markdown = match name {
            "patterns" => &comparison::table(&self.sources.summary, &self.material.samples, path),
            _ => references.get(name).with_context(|| {
                let mut names =
                    Vec::from_iter(references.keys().copied().chain(["evidence", "patterns"]));
                names.sort_unstable();
                let names = names.join(", ");
                format!("there is no reference `{name}`. There are: {names}")
            })?,
        };
        let source = Source::decode(name.into(), markdown.as_bytes())?;
        self.expand_source(path, &source, depth + 1)
    }

    fn next_diagram(&mut self) -> String {
        self.diagrams += 1;
        format!("diagram-{}", self.diagrams)
    }

    /// Markdown becomes part of the page, and any other file a listing. mdBook pastes in any file.
    fn include(&mut self, path: &str, from: &Source, name: &str, depth: usize) -> Result<String> {
        include::check_depth(name, depth)?;
        let source = include::read(&self.sources.layout, from, name)?;
        match source.file.ends_with(".md") || self.sources.layout.is_mdbook {
            true => self.expand_source(path, &source, depth + 1),
            false => self.listing(&source),
        }
    }

    fn listing(&mut self, source: &Source) -> Result<String> {
        let language = Path::new(&source.file).extension().unwrap_or_default();
        let code = region::whole(&source.text);
        let listing = chapter::listing(&code, &language.to_string_lossy(), Some(&source.file))?;
        Ok(self.placeholder(listing, true))
    }

    fn fact(&mut self, path: &str, fact: &Fact, from: Option<&str>) -> Result<String> {
        let sample = self.sample(path, from)?;
        let Sample { scaffold, run, .. } = sample;
        let source = typed_file::normalised(&scaffold.source);
        let file = format!("scaffolds/{}.js", scaffold.name);
        let listing = |code: String| chapter::listing(&code, "js", Some(&file));
        let folder = html::path_to_root(path) + &sample.folder();
        let html = match fact {
            Fact::Run | Fact::Panel => {
                let mut html = panels::chapter(sample, self.sources.pins.get(&scaffold.name))?;
                if *fact == Fact::Run {
                    html += &chapter::run(scaffold)?;
                }
                return self.panel(path, Ok(html));
            }
            Fact::Inputs => chapter::inputs(scaffold),
            Fact::Source => listing(region::whole(&source)),
            Fact::Snippet(name) => listing(region::cut(&source, &file, name)?),
            Fact::Graph => chapter::graph(&sample.graph, &self.next_diagram()),
            Fact::Sample => chapter::sample(run, &folder),
            Fact::Reply(label) => chapter::reply(run, label),
            Fact::PinnedReply(label) => match self.pin(&scaffold.name)? {
                Pinned::Run(run, _) => chapter::reply(run, label),
                Pinned::Bench(_) => bail!("the pin `{}` is a bench, not a run", scaffold.name),
            },
            Fact::Evidence => self.evidence(path).of_one(sample),
            Fact::Runs => chapter::your_runs(scaffold),
        }?;
        Ok(self.placeholder(html, *fact == Fact::Inputs))
    }

    fn sample(&self, path: &str, from: Option<&str>) -> Result<&'a Sample> {
        let name = from.unwrap_or(scaffold_of(path));
        let samples = &self.material.samples;
        let found = samples.iter().find(|s| s.scaffold.name == name);
        found.with_context(|| {
            let hint = did_you_mean(name, samples.iter().map(|s| &s.scaffold.name));
            let advice = match from {
                Some(_) => "",
                None => " Name this page after a scaffold, or end the directive with from=SCAFFOLD",
            };
            format!("there is no scaffolds/{name}.js.{hint}{advice}")
        })
    }
}
