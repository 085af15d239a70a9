//! Where a project keeps its book: in `book/`, or as mdBook does, with `book.toml` at the root.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::support::book_root;
use crate::support::repository::repository_of;

const OURS: &str = "book";

pub(super) struct Layout {
    pub(super) root: PathBuf,
    /// The folder of `SUMMARY.md`, from the root, with its final `/`. It is empty for the root itself.
    pub(super) pages: String,
    /// The folder of `book.toml`, written the same way.
    pub(super) settings: String,
    /// The book was written for mdBook, so what mdBook lets pass is only a warning.
    pub(super) is_mdbook: bool,
}

/// The folder that holds the book's sources: `cwd`, or one above it.
pub(crate) fn root_above(cwd: &Path) -> Result<&Path> {
    let is_root = |folder: &&Path| {
        let layout = Layout::of(folder);
        let is_inside_ours = layout.pages.is_empty() && folder.ends_with(OURS);
        !is_inside_ours && layout.pages_folder().join("SUMMARY.md").is_file()
    };
    cwd.ancestors().find(is_root).with_context(|| {
        format!(
            "there is no book/SUMMARY.md in {} or above it, and no mdBook. \
             Run this where the book's sources are, or start one: lab init --book --empty",
            cwd.display()
        )
    })
}

/// The files and folders that a book is built from. A build writes to none of them.
pub(crate) fn source_paths(root: &Path) -> Vec<PathBuf> {
    let layout = Layout::of(root);
    if layout.pages.is_empty() {
        let entries = root.read_dir().into_iter().flatten().flatten();
        let sources = entries.filter(|entry| entry.file_name() != "site");
        return sources.map(|entry| entry.path()).collect();
    }
    let others: &[&str] = match layout.is_mdbook {
        true => &["book.toml", "languages", "theme", "scaffolds"],
        false => &["research", "scaffolds"],
    };
    let others = others.iter().map(|name| root.join(name));
    others.chain([layout.pages_folder()]).collect()
}

impl Layout {
    pub(super) fn of(root: &Path) -> Self {
        let is_mdbook = book_root::is_mdbook(root);
        let pages = match is_mdbook {
            true => source_folder(root).unwrap_or("src/".into()),
            false => format!("{OURS}/"),
        };
        Self {
            root: root.into(),
            pages,
            settings: book_root::settings_folder(root).into(),
            is_mdbook,
        }
    }

    pub(super) fn pages_folder(&self) -> PathBuf {
        self.root.join(&self.pages)
    }

    /// The folder that included files must be in. An mdBook is often one folder of the code it shows.
    pub(super) fn project(&self) -> &Path {
        let repository = repository_of(&self.root).filter(|_| self.is_mdbook);
        repository.unwrap_or(&self.root)
    }
}

/// `book.src`.
fn source_folder(root: &Path) -> Option<String> {
    let settings = book_root::settings(root)?;
    let names = settings.get("book")?.get("src")?.as_str()?.split('/');
    let names = names.filter(|name| !["", "."].contains(name));
    Some(names.map(|name| format!("{name}/")).collect())
}
