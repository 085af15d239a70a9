//! The `site/` folder: telling ours from a user's own, and replacing it whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::Sample;
use super::tree::{self, Tree};
use crate::workspace::{CHAPTERS_FILE, usual_chapter};

const FOLDER: &str = "site";

/// The file that marks the folder as generated. It holds a digest of the other files.
const MARKER: &str = ".lab-site";

pub(super) fn read(root: &Path) -> Result<Tree> {
    let site = root.join(FOLDER);
    let is_empty = || fs::read_dir(&site).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        !site.exists() || site.join(MARKER).is_file() || is_empty(),
        "{} was not written by sync-docs ({FOLDER}/{MARKER} is missing), so it is left alone\n\
         Move it out of the way, then run sync-docs again",
        site.display()
    );
    // The print page and the search index grow with the whole book.
    tree::read_up_to(u64::MAX, &site, |_| true)
}

/// Tells `lab` of the chapters that are not in the usual place, so that a run can link to its own.
pub(super) fn list_chapters(files: &mut Tree, samples: &[Sample]) {
    let chapters = samples.iter().map(|it| (&it.scaffold.name, &it.chapter));
    let moved = BTreeMap::from_iter(chapters.filter(|(name, page)| **page != usual_chapter(name)));
    if !moved.is_empty() {
        let list = format!("{:#}\n", serde_json::json!(moved));
        files.insert(CHAPTERS_FILE.into(), list.into());
    }
}

pub(super) fn mark(files: &mut Tree) {
    let mut digest = Sha256::new();
    for (path, contents) in files.iter() {
        digest.update(format!("{path}\0{}\0", contents.len()));
        digest.update(contents);
    }
    let hex = hex::encode(digest.finalize());
    files.insert(MARKER.into(), format!("{hex}\n").into());
}

/// Writes beside the old site and then swaps the two, so a failure never leaves half a site.
pub(super) fn replace(root: &Path, files: &Tree) -> Result<()> {
    let site = root.join(FOLDER);
    let cannot_replace = || format!("cannot replace {}", site.display());
    let scratch = tempfile::TempDir::with_prefix_in(".site-", root).with_context(cannot_replace)?;
    let (fresh, old) = (scratch.path().join("fresh"), scratch.path().join("old"));
    tree::write(&fresh, files)?;
    if site.exists() {
        fs::rename(&site, old).with_context(cannot_replace)?;
    }
    fs::rename(fresh, &site).with_context(cannot_replace)
}
