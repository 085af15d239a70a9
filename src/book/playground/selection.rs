//! Leaving out of a book's library whatever its pages cannot reach.

use std::collections::BTreeSet;

use super::Library;
use crate::book::Sample;
use crate::book::source::Source;
use crate::book::sources::Sources;
use crate::journal::Request;
use crate::workspace::{Workspace, quotes};

impl Library {
    /// Keeps the book's own scripts, those that it shows, and any that one of these names.
    pub(super) fn keep_used(&mut self, at: &Workspace, sources: &Sources, samples: &[Sample]) {
        let usage = &sources.usage;
        (self.exercises).retain(|it| it.is_own || usage.has_exercises);

        // A router can choose any scaffold.
        let mut calls = samples.iter().flat_map(|sample| sample.run.all_calls());
        if calls.any(|call| matches!(*call.request, Request::ListWorkflows)) {
            return;
        }
        let replays = usage.replays.iter();
        let replays = replays.filter_map(|file| Source::read(&at.root, file).ok());
        let mut texts = Vec::from_iter(replays.map(|summary| summary.text));
        for exercise in &self.exercises {
            texts.extend(
                [&exercise.starter, &exercise.solution, &exercise.checks].map(Clone::clone),
            );
        }
        let is_wanted = |name: &str| {
            let is_in = |folder: &str| at.root.join(format!("{folder}/{name}.js")).is_file();
            usage.shows(name) || is_in("scaffolds") || is_in("scaffolds/scorers")
        };
        let mut used = BTreeSet::new();
        while let Some((name, script)) = (self.scaffolds.iter().chain(&self.scorers))
            .filter(|(name, _)| !used.contains(*name))
            .find(|(name, _)| is_wanted(name) || texts.iter().any(|text| quotes(text, name)))
        {
            used.insert(name.clone());
            texts.push(script.source.clone());
            texts.extend(script.simulator.clone());
        }
        self.scaffolds.retain(|name, _| used.contains(name));
        self.scorers.retain(|name, _| used.contains(name));

        let needs_files = samples.iter().any(|it| it.scaffold.meta.needs_files());
        if !needs_files && self.exercises.is_empty() {
            self.practice.clear();
        }
    }
}
