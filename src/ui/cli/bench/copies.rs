//! `--markdown` and `--junit`: files for CI, which cannot know the name of a bench's folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::workspace::Workspace;

/// A bench does not store these, so that no file in `.lab/` can choose what a resume overwrites.
#[derive(Args, Default)]
pub(in crate::ui::cli) struct Copies {
    /// Also write the bench's result to this file as Markdown
    #[arg(long, value_name = "FILE")]
    pub(super) markdown: Option<PathBuf>,
    /// Also write the bench's result to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,
}

impl Copies {
    pub(in crate::ui::cli) fn is_empty(&self) -> bool {
        self.markdown.is_none() && self.junit.is_none()
    }

    /// Finds a mistyped path before any call is paid for.
    pub(in crate::ui::cli) fn check(&self, workspace: &Workspace) -> Result<()> {
        for path in self.markdown.iter().chain(&self.junit) {
            let full = workspace.cwd.join(path);
            ensure!(
                !full.is_dir() && full.parent().is_some_and(Path::is_dir),
                "cannot write {}. Name a file in a folder that exists",
                path.display()
            );
        }
        Ok(())
    }

    /// The flags that ask for the same files again, from any folder.
    pub(super) fn flags(&self, workspace: &Workspace) -> Vec<String> {
        let mut words = Vec::new();
        for (flag, path) in [("--markdown", &self.markdown), ("--junit", &self.junit)] {
            if let Some(path) = path {
                words.extend([flag.into(), workspace.cwd.join(path).display().to_string()]);
            }
        }
        words
    }
}
