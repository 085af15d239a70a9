//! What a workspace's root says of its book. Reports and exercises ask too, and not only the build.

use std::path::Path;

use super::typed_file;

pub(crate) fn has_book(root: &Path) -> bool {
    root.join("book/SUMMARY.md").is_file() || is_mdbook(root)
}

/// Whether the book is laid out as mdBook does, and not in `book/`.
pub(crate) fn is_mdbook(root: &Path) -> bool {
    let has = |file: &str| root.join(file).is_file();
    !has("book/book.toml") && has("book.toml")
        || !has("book/SUMMARY.md") && (has("book.toml") || has("src/SUMMARY.md"))
}

/// The folder of `book.toml` and `languages/`, with its final `/`. It is empty for the root itself.
pub(crate) fn settings_folder(root: &Path) -> &'static str {
    if is_mdbook(root) { "" } else { "book/" }
}

/// `None` if `book.toml` is missing or has a mistake, which the build reports.
pub(crate) fn settings(root: &Path) -> Option<toml::Table> {
    let file = root.join(settings_folder(root)).join("book.toml");
    typed_file::read(&file).ok()?.parse().ok()
}
