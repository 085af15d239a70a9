//! The book that belongs to a workspace: its own `site/`, or a copy of the one that `lab` carries.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::Dir;
use url::Url;

use super::Workspace;
use super::search_path::is_name;
use crate::support::folders::{files_in, lock_folder};

/// Tells our site from a user's own `site/`. It holds a digest, so it also shows an upgrade.
pub(crate) const SITE_MARKER: &str = ".lab-site";

/// In a site, the page of each scaffold whose chapter is not the usual one.
pub(crate) const CHAPTERS_FILE: &str = "chapters.json";

/// The folders of a site that hold no chapters.
const GENERATED: [&str; 4] = ["pinned", "playground", "samples", "theme"];

pub(crate) fn usual_chapter(scaffold: &str) -> String {
    format!("patterns/{scaffold}")
}

impl Workspace {
    /// The book's folder. Unpacks the bundled book first, if needed.
    pub(crate) fn book(&self) -> Result<PathBuf> {
        if let Some(own) = self.own_site() {
            return Ok(own);
        }
        let lab = self.make_lab()?;
        let book = lab.join("book");
        let marker = find(self.bundle.site, SITE_MARKER);
        let bundled = marker.map(|marker| marker.contents());
        let refresh = || {
            let _lock = lock_folder(&lab)?;
            if fs::read(book.join(SITE_MARKER)).ok().as_deref() == bundled {
                return Ok(());
            }
            let staged = tempfile::Builder::new()
                .prefix("new-book-")
                .tempdir_in(&lab)?;
            self.bundle.site.extract(staged.path())?;
            if book.exists() {
                fs::remove_dir_all(&book)?;
            }
            fs::rename(staged.path(), &book)
        };
        refresh().with_context(|| format!("cannot unpack the book to {}", book.display()))?;
        Ok(book)
    }

    /// The page of a scaffold that has one.
    pub(crate) fn chapter(&self, scaffold: &str) -> Result<Option<PathBuf>> {
        let page = format!("{}.html", self.chapter_name(scaffold));
        let exists = match self.own_site() {
            _ if scaffold.contains('/') => false,
            Some(own) => own.join(&page).is_file(),
            None => find(self.bundle.site, &page).is_some(),
        };
        exists.then(|| Ok(self.book()?.join(page))).transpose()
    }

    /// Where the book would have a scaffold's chapter, without `.html`.
    pub(crate) fn chapter_name(&self, scaffold: &str) -> String {
        let listed = || {
            let list = fs::read(self.own_site()?.join(CHAPTERS_FILE)).ok()?;
            let mut list: BTreeMap<String, String> = serde_json::from_slice(&list).ok()?;
            list.remove(scaffold).filter(|page| is_name(page))
        };
        listed().unwrap_or_else(|| usual_chapter(scaffold))
    }

    /// The address of the list of runs in a scaffold's chapter, from `page`, which is an absolute path.
    pub(crate) fn chapter_href(&self, scaffold: &str, page: &Path) -> Option<String> {
        let page = Url::from_file_path(page).ok()?;
        page.make_relative(&self.chapter_url(scaffold)?)
    }

    /// The address of the list of runs in a scaffold's chapter.
    pub(crate) fn chapter_url(&self, scaffold: &str) -> Option<Url> {
        let mut url = Url::from_file_path(self.chapter(scaffold).ok()??).ok()?;
        url.set_fragment(Some("your-runs"));
        Some(url)
    }

    /// The book's pages, by their path without `.html`. Nothing is unpacked.
    pub(crate) fn page_names(&self) -> Vec<String> {
        let Some(own) = self.own_site() else {
            return self.bundled_page_names();
        };
        let files = files_in(&own, &["html"], usize::MAX, &[]);
        names_of(files.iter().filter_map(|file| file.strip_prefix(&own).ok()))
    }

    /// The pages of the book that `lab` carries, whose manual an author of another still needs.
    pub(crate) fn bundled_page_names(&self) -> Vec<String> {
        let folders = self.bundle.site.dirs().chain([self.bundle.site]);
        names_of(folders.flat_map(Dir::files).map(|file| file.path()))
    }

    pub(crate) fn page(&self, name: &str) -> Result<String> {
        let file = format!("{name}.html");
        let own = self.own_site().map(|own| own.join(&file));
        if let Some(own) = own.filter(|own| own.is_file()) {
            return crate::support::typed_file::read(&own);
        }
        let bundled = find(self.bundle.site, &file);
        let text = bundled.and_then(|page| page.contents_utf8());
        let text = text.with_context(|| format!("the book has no {file}"))?;
        Ok(text.into())
    }

    fn own_site(&self) -> Option<PathBuf> {
        Some(self.root.join("site")).filter(|site| site.join(SITE_MARKER).is_file())
    }
}

/// The pages among a site's files, with the patterns first.
fn names_of<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<String> {
    const ORDER: [&str; 5] = ["patterns", "", "workshop", "manual", "research"];
    let place = |file: &'a Path| {
        let file = file.to_str()?;
        let top = file.split_once('/').map_or("", |(top, _)| top);
        let rank = ORDER.iter().position(|folder| *folder == top);
        // The print page only repeats the others.
        let is_page = !GENERATED.contains(&top) && file != "print.html";
        is_page.then_some((rank.unwrap_or(ORDER.len()), file))
    };
    let mut pages = Vec::from_iter(files.filter_map(place));
    pages.sort_unstable();
    let names = pages.iter().filter_map(|page| page.1.strip_suffix(".html"));
    names.map(Into::into).collect()
}

/// `Dir::get_file` reads every path, and so pages in the whole book, which lies between them.
/// Comparing them as strings reads only those of the right length.
fn find<'a>(dir: &'a Dir<'a>, path: &str) -> Option<&'a include_dir::File<'a>> {
    let own = dir.files().find(|file| file.path().as_os_str() == path);
    own.or_else(|| dir.dirs().find_map(|inner| find(inner, path)))
}
