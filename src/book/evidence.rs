//! `research/evidence/NAME.toml`: what is known of each pattern's gain, and where that is saved.

mod figures;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

pub(super) use self::figures::table as figures_table;
use super::comparison::{Chapter, chapters};
use super::pinned::{self, Pinned};
use super::source::Source;
use super::sources::Sources;
use super::{Sample, measurement};
use crate::bench::{ArmSummary, BASELINE, Summary};
use crate::journal;
use crate::support::text::did_you_mean;
use crate::support::typed_file::parse_toml;
use crate::view::evidence::{self, Gain, Kind, Pattern, Row};

const FOLDER: &str = "research/evidence";
/// The page that holds the whole table, if the book has one.
const OVERVIEW: &str = "what-works";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    result: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    model: String,
    task: String,
    baseline: Option<String>,
    variant: Option<String>,
    caveat: Option<String>,

    bench: Option<String>,
    arm: Option<String>,
    against: Option<String>,

    figures: Option<String>,
    comparison: Option<String>,

    cited: Option<String>,
    before: Option<f64>,
    after: Option<f64>,
    cost: Option<String>,
}

/// The evidence as one page shows it.
pub(super) struct Evidence<'a> {
    pub(super) root: &'a Path,
    pub(super) sources: &'a Sources,
    pub(super) to_root: String,
}

impl Evidence<'_> {
    pub(super) fn of_all(&self, samples: &[Sample]) -> Result<String> {
        let names = Vec::from_iter(samples.iter().map(|sample| &sample.scaffold.name));
        for file in self.sources.assets.keys() {
            let name = file.strip_prefix(&format!("{FOLDER}/"));
            if let Some(name) = name.and_then(|name| name.strip_suffix(".toml")) {
                ensure!(
                    names.iter().any(|known| *known == name),
                    "{file}:1: there is no scaffolds/{name}.js.{} Name the file as its scaffold",
                    did_you_mean(name, &names)
                );
            }
        }
        let listed = |Chapter {
                          part,
                          title,
                          sample,
                      }| {
            Ok(Pattern {
                part,
                title,
                ..self.pattern(sample)?
            })
        };
        let patterns = chapters(&self.sources.summary, samples)
            .into_iter()
            .map(listed);
        evidence::overview(&patterns.collect::<Result<Vec<_>>>()?)
    }

    pub(super) fn of_one(&self, sample: &Sample) -> Result<String> {
        let has_overview = self.sources.pages.contains_key(&format!("{OVERVIEW}.md"));
        let overview = has_overview.then(|| format!("{}{OVERVIEW}.html", self.to_root));
        evidence::of_chapter(&self.pattern(sample)?, overview.as_deref())
    }

    fn pattern<'s>(&'s self, sample: &'s Sample) -> Result<Pattern<'s>> {
        let name = &sample.scaffold.name;
        let report = format!("{}{}/{name}/report.html", self.to_root, pinned::FOLDER);
        Ok(Pattern {
            part: None,
            title: name,
            href: self.to_root.clone() + &sample.href(),
            is_baseline: name == BASELINE,
            run: match self.sources.pins.get(name) {
                Some(Pinned::Run(run, _)) => Some((run, report)),
                _ => None,
            },
            rows: self.rows(name)?,
        })
    }

    fn rows(&self, scaffold: &str) -> Result<Vec<Row>> {
        let file = format!("{FOLDER}/{scaffold}.toml");
        if !self.sources.assets.contains_key(&file) {
            return Ok(Vec::new());
        }
        let source = Source::read(self.root, &file)?;
        let parsed: File = parse_toml(&source.text, &source.file)?;
        let row = |entry: Spanned<Entry>| {
            let place = source.place(entry.span().start);
            self.row(entry.into_inner()).context(place)
        };
        parsed.result.into_iter().map(row).collect()
    }

    fn row(&self, entry: Entry) -> Result<Row> {
        let (kind, gain, file) = match (&entry.bench, &entry.figures, &entry.cited) {
            (Some(file), None, None) => {
                let summary = measurement::read(self.root, file)?.summary;
                (kind_of(&summary)?, benched(&summary, &entry)?, file)
            }
            (None, Some(file), None) => {
                let key = entry.comparison.as_deref();
                let key =
                    key.context("`figures` needs a `comparison`, which is one of its keys")?;
                (Kind::Recomputed, figures::gain(self.root, file, key)?, file)
            }
            (None, None, Some(page)) => (Kind::Cited, cited(&entry)?, page),
            _ => bail!("give a result exactly one of `bench`, `figures` and `cited`"),
        };
        Ok(Row {
            source: Some((kind, self.to_root.clone() + &self.in_site(file)?)),
            gain,
            subject: format!("{} on {}", entry.model, entry.task),
            baseline: Some(entry.baseline.unwrap_or("one call".into())),
            variant: entry.variant,
            caveat: entry.caveat,
        })
    }

    /// Where a reader finds what is in this source file.
    fn in_site(&self, file: &str) -> Result<String> {
        let path = file.trim_start_matches("./").trim_start_matches("book/");
        if let Some(pin) = path.strip_prefix(&format!("{}/", pinned::FOLDER)) {
            let name = pin.split('/').next().unwrap_or(pin);
            return Ok(format!("{}/{name}/report.html", pinned::FOLDER));
        }
        ensure!(
            self.sources.pages.contains_key(path) || self.sources.assets.contains_key(path),
            "there is no `{file}` in book/ or research/ (paths start from the project's root)"
        );
        let page = path.strip_suffix(".md").map(|stem| format!("{stem}.html"));
        Ok(page.unwrap_or(path.into()))
    }
}

fn kind_of(summary: &Summary) -> Result<Kind> {
    match summary.evidence {
        journal::Evidence::Live => Ok(Kind::Measured),
        journal::Evidence::Recorded => Ok(Kind::Replayed),
        journal::Evidence::Simulated => {
            bail!("this bench was simulated, so it is no evidence. Run it on a real agent")
        }
    }
}

fn benched(summary: &Summary, entry: &Entry) -> Result<Gain> {
    let labels = || summary.arms.iter().map(|arm| arm.label.as_str());
    let find = |label: &str| {
        labels().position(|it| it == label).with_context(|| {
            let labels = Vec::from_iter(labels()).join(", ");
            format!("the bench has no arm `{label}`. It has: {labels}")
        })
    };
    let arm = find(entry.arm.as_deref().context("`bench` needs an `arm`")?)?;
    let against = entry.against.as_deref().map_or(Ok(0), find)?;
    let comparison = summary.between(arm, against);
    let comparison =
        comparison.context("the bench does not compare these arms. Name two others")?;
    let (arm, against) = (&summary.arms[arm], &summary.arms[against]);
    Ok(Gain {
        tasks: Some(summary.tasks),
        before: against.accuracy,
        after: arm.accuracy,
        ci95: comparison.ci95,
        fails_test: comparison.could_be_chance,
        cost: relative_cost(arm, against),
    })
}

fn relative_cost(arm: &ArmSummary, against: &ArmSummary) -> Option<String> {
    let amounts = |arm: &ArmSummary| {
        let price = arm.usage.cost_usd.unwrap_or_default();
        [arm.calls as f64, arm.usage.tokens() as f64, price]
    };
    let pairs = amounts(arm).into_iter().zip(amounts(against));
    let known = (pairs.zip(["calls", "tokens", "price"])).filter(|((_, base), _)| *base > 0.0);
    let ratios = known.map(|((own, base), unit)| format!("{:.1}× the {unit}", own / base));
    Some(Vec::from_iter(ratios).join(", ")).filter(|text| !text.is_empty())
}

fn cited(entry: &Entry) -> Result<Gain> {
    let share = |figure: Option<f64>| {
        let figure = figure.filter(|figure| (0.0..=100.0).contains(figure));
        let figure = figure.context("`cited` needs `before` and `after`, from 0 to 100")?;
        anyhow::Ok(figure / 100.0)
    };
    Ok(Gain {
        tasks: None,
        before: share(entry.before)?,
        after: share(entry.after)?,
        ci95: None,
        fails_test: false,
        cost: entry.cost.clone(),
    })
}
