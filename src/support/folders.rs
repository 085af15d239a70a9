//! Finding files by their endings, and locking a folder.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The files with one of these endings, in order, no more than `depth` folders down.
/// `skipped` names folders directly inside `folder`.
pub(crate) fn files_in(
    folder: &Path,
    endings: &[&str],
    depth: usize,
    skipped: &[&str],
) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).follow_links(true).max_depth(depth);
    let entries = walk.sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_skipped = entry.depth() == 1 && skipped.contains(&&*name);
        entry.depth() == 0 || !(is_skipped || name.starts_with('.') || name == "node_modules")
    });
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let paths = files.map(|file| file.into_path());
    paths.filter(|path| ends_in(path, endings)).collect()
}

pub(crate) fn ends_in(path: &Path, endings: &[&str]) -> bool {
    let ending = path.extension().unwrap_or_default();
    endings
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}

/// Waits until no other process holds the folder, and holds it until the result is dropped.
/// On a file system with no locks, the work goes on without one.
pub(crate) fn lock_folder(folder: &Path) -> io::Result<File> {
    let held = File::open(folder)?;
    held.lock().ok();
    Ok(held)
}
