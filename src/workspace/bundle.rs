//! The files that the `lab` binary carries.

use std::path::Path;

use include_dir::Dir;

#[derive(Clone, Copy)]
pub(crate) struct Bundle {
    pub(crate) site: &'static Dir<'static>,
    pub(crate) scaffolds: &'static Dir<'static>,
    pub(crate) book: &'static Dir<'static>,
    pub(crate) research: &'static Dir<'static>,
}

impl Bundle {
    pub(crate) const EMPTY: Self = {
        const NOTHING: &Dir = &Dir::new("", &[]);
        Self {
            site: NOTHING,
            scaffolds: NOTHING,
            book: NOTHING,
            research: NOTHING,
        }
    };
}

/// The contents of every file at any depth, by its path from `folder`.
pub(super) fn files_under<'a>(folder: &'a Dir<'a>) -> Vec<(&'a Path, &'a [u8])> {
    let (mut unread, mut found) = (vec![folder], Vec::new());
    while let Some(next) = unread.pop() {
        unread.extend(next.dirs());
        found.extend(next.files().filter_map(|file| {
            let path = file.path().strip_prefix(folder.path()).ok()?;
            Some((path, file.contents()))
        }));
    }
    found
}
