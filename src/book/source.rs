//! One text file of a book, and where each part of it is.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::text::position;
use crate::support::typed_file;

pub(super) struct Source {
    /// The path from the project's root, as error messages show it.
    pub(super) file: String,
    pub(super) text: String,
    /// How many lines of the file come before `text`.
    pub(super) skipped_lines: usize,
}

impl Source {
    /// A file that a page names by its path from the project's root.
    pub(super) fn read(root: &Path, file: &str) -> Result<Self> {
        let missing = || format!("cannot read `{file}` (paths start from the project's root)");
        let path = root.join(file).canonicalize().with_context(missing)?;
        ensure!(
            path.starts_with(root.canonicalize()?),
            "cannot read `{file}`: it is outside the project. Copy it inside"
        );
        Self::read_from(file.into(), File::open(&path).with_context(missing)?)
    }

    pub(super) fn decode(file: String, bytes: &[u8]) -> Result<Self> {
        Self::read_from(file, bytes)
    }

    pub(super) fn read_from(file: String, contents: impl Read) -> Result<Self> {
        let text = typed_file::read_from(contents, &file)?;
        Ok(Self {
            file,
            text,
            skipped_lines: 0,
        })
    }

    /// `file:line` for a byte offset.
    pub(super) fn place(&self, offset: usize) -> String {
        format!(
            "{}:{}",
            self.file,
            self.skipped_lines + position(&self.text, offset).0
        )
    }

    /// The Markdown, parsed with those of mdBook's extensions that change what a block is.
    pub(super) fn parse(&self) -> Parser<'_> {
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_GFM;
        Parser::new_ext(&self.text, options)
    }

    /// The place and target of each Markdown link and image.
    pub(super) fn links(&self) -> impl Iterator<Item = (Range<usize>, String)> {
        let events = self.parse().into_offset_iter();
        events.filter_map(|(event, range)| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some((range, dest_url.into_string()))
            }
            _ => None,
        })
    }
}
