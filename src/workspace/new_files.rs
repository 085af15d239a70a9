//! Adding files to a folder of the user's, without replacing any.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use include_dir::Dir;

use super::bundle::files_under;
use crate::support::whole_file::{create_file, is_taken};

/// Contents, by their path from the folder that will hold them.
#[derive(Default)]
pub(crate) struct NewFiles(BTreeMap<PathBuf, Vec<u8>>);

/// Which of some [`NewFiles`] a folder already has.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) missing: Vec<PathBuf>,
    pub(crate) present: Vec<PathBuf>,
    /// Those of `present` that hold something else.
    pub(crate) different: Vec<PathBuf>,
}

impl NewFiles {
    pub(crate) fn add(&mut self, path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }

    /// Adds a bundled folder's files under `to`, apart from those at the paths in `except`.
    pub(super) fn add_folder<'a>(&mut self, to: &Path, folder: &'a Dir<'a>, except: &[&str]) {
        for (path, contents) in files_under(folder) {
            if !except.iter().any(|unwanted| path == Path::new(unwanted)) {
                self.add(to.join(path), contents);
            }
        }
    }

    /// Fails if something stands where a folder must go.
    pub(crate) fn survey(&self, root: &Path) -> Result<Survey> {
        let mut survey = Survey::default();
        for (name, contents) in &self.0 {
            let path = root.join(name);
            let nearest = path.ancestors().find(|above| is_taken(above));
            match nearest {
                Some(taken) if taken == path => {
                    survey.present.push(name.clone());
                    if !path.is_file() || !fs::read(&path).is_ok_and(|held| held == *contents) {
                        survey.different.push(name.clone());
                    }
                }
                Some(taken) if !taken.is_dir() => bail!(
                    "{} is not a folder, so nothing was written. Move it, or choose another place",
                    taken.display()
                ),
                _ => survey.missing.push(name.clone()),
            }
        }
        Ok(survey)
    }

    pub(crate) fn write_missing(&self, root: &Path, survey: &Survey) -> Result<()> {
        survey.missing.iter().try_for_each(|name| {
            let path = root.join(name);
            create_file(&path, &self.0[name]).map_err(|error| {
                anyhow!(
                    "cannot write {}: {error}. Choose a folder that you can write to",
                    path.display()
                )
            })
        })
    }
}
