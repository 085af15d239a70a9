//! A folder's files, held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// A build holds every file in memory, and `lab serve` sends none that is larger.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// Contents by relative path, with `/` between names on every platform.
pub(super) type Tree = BTreeMap<String, Vec<u8>>;

/// One way in which `site/` is not what its sources would build.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Difference {
    Changed(String),
    Missing(String),
    Extra(String),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed(path) => write!(f, "changed: site/{path}"),
            Self::Missing(path) => write!(f, "missing: site/{path}"),
            Self::Extra(path) => write!(f, "extra: site/{path}"),
        }
    }
}

/// The files whose relative paths `keep` accepts. A folder that does not exist is empty.
pub(super) fn read(folder: &Path, keep: impl Fn(&str) -> bool) -> Result<Tree> {
    read_up_to(MAX_FILE_BYTES, folder, keep)
}

/// Like [`read`], with another limit on each file.
pub(super) fn read_up_to(
    max_bytes: u64,
    folder: &Path,
    keep: impl Fn(&str) -> bool,
) -> Result<Tree> {
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    let mut tree = Tree::new();
    if !folder.exists() {
        return Ok(tree);
    }
    for entry in WalkDir::new(folder) {
        let entry = entry.with_context(|| cannot_read(folder))?;
        let path = entry.path();
        let names = path.strip_prefix(folder)?.iter();
        let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
        let relative = names.join("/");
        if !path.is_dir() && keep(&relative) {
            ensure!(
                path.metadata().map_or(0, |file| file.len()) <= max_bytes,
                "{} is over the limit of {} MiB. Move it out of the book, and link to it",
                path.display(),
                max_bytes >> 20
            );
            tree.insert(relative, fs::read(path).with_context(|| cannot_read(path))?);
        }
    }
    Ok(tree)
}

pub(super) fn write(folder: &Path, tree: &Tree) -> Result<()> {
    tree.iter().try_for_each(|(relative, contents)| {
        let path = folder.join(relative);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {}", path.display()))
    })
}

/// The differences, in order of path.
pub(super) fn compare(current: &Tree, fresh: &Tree) -> Vec<Difference> {
    let paths: BTreeSet<&String> = current.keys().chain(fresh.keys()).collect();
    let difference = |path: &String| match (current.get(path), fresh.get(path)) {
        (None, _) => Some(Difference::Missing(path.clone())),
        (_, None) => Some(Difference::Extra(path.clone())),
        (old, new) => (old != new).then(|| Difference::Changed(path.clone())),
    };
    paths.into_iter().filter_map(difference).collect()
}

#[cfg(test)]
pub(super) fn of(files: &[(&str, &str)]) -> Tree {
    let entry = |(path, text): &(&str, &str)| (path.to_string(), text.as_bytes().to_vec());
    files.iter().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_difference_is_named() {
        let current = of(&[("a", "old"), ("same", "x"), ("sub/stale", "")]);
        let fresh = of(&[("a", "new"), ("b", ""), ("same", "x")]);
        let differences = compare(&current, &fresh);
        let lines: Vec<_> = differences.iter().map(ToString::to_string).collect();
        assert_eq!(
            lines,
            [
                "changed: site/a",
                "missing: site/b",
                "extra: site/sub/stale"
            ]
        );
    }

    #[test]
    fn a_written_tree_reads_back() {
        let folder = tempfile::tempdir().unwrap();
        let tree = of(&[(".hidden", "1"), ("a/b/c.html", "2")]);
        write(folder.path(), &tree).unwrap();
        assert_eq!(read(folder.path(), |_| true).unwrap(), tree);
    }
}
