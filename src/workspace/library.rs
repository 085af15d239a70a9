//! Finding a scaffold by name or path: in the lookup folders, or among those that `lab` carries.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Workspace;
use super::bundle::files_under;
use super::search_path::{EXTENSIONS, SearchDir, is_name};
use crate::compat::hosts::{RUNNER_HOSTS, without_plugin};
use crate::script::scaffold::Scaffold;
use crate::support::folders::ends_in;
use crate::support::text::did_you_mean;
use crate::support::typed_file;

pub(crate) struct ScaffoldFiles {
    pub(crate) scaffold: Scaffold,
    /// The script that plays the model for its example: `sim/<its file name>` beside it.
    pub(crate) simulator: Option<String>,
}

/// What a search by `meta.name` passed over, for the error if it finds nothing.
#[derive(Default)]
struct Misses {
    names: Vec<String>,
    unreadable: Option<anyhow::Error>,
}

impl Workspace {
    /// `wanted` is a path or a name. `beside` is the folder of the script that asks, if one does.
    pub(crate) fn scaffold(&self, wanted: &str, beside: Option<&Path>) -> Result<ScaffoldFiles> {
        let is_path = ends_in(wanted.as_ref(), &EXTENSIONS) || wanted.starts_with(['.', '/']);
        let places = [
            beside.map(|folder| folder.join(wanted)),
            Some(self.typed_path(wanted.as_ref())),
        ];
        let as_path = places.into_iter().flatten().find(|path| path.is_file());
        if let Some(path) = as_path.as_ref().filter(|_| is_path || wanted.contains('/')) {
            return self.load(path);
        }
        let mut search_dirs: Vec<SearchDir> = beside.map(SearchDir::beside).into_iter().collect();
        if is_name(wanted) {
            search_dirs.extend(self.search_dirs());
        }
        let by_stem = |name: &str| search_dirs.iter().find_map(|dir| dir.file(name));
        if let Some(path) = by_stem(wanted) {
            return self.load(&path);
        }
        let scorers = SearchDir::beside(&self.root.join("scaffolds/scorers"));
        if let Some(path) = scorers.file(wanted).filter(|_| is_name(wanted)) {
            return self.load(&path);
        }
        if let Some(found) = self.bundled_scaffold(wanted)? {
            return Ok(found);
        }
        if let Some(path) = SearchDir::beside(&self.cwd).file(wanted) {
            return self.load(&path);
        }

        let mut misses = Misses::default();
        if let Some(found) = self.by_meta_name(wanted, &search_dirs, &mut misses) {
            return Ok(found);
        }
        if let Some(path) = as_path {
            return self.load(&path);
        }
        if let Some(short) = without_plugin(wanted).filter(|short| is_name(short)) {
            if let Some(path) = by_stem(short) {
                return self.load(&path);
            }
            if let Some(found) = self.by_meta_name(short, &search_dirs, &mut misses) {
                return Ok(found);
            }
        }
        if let Some(host) = wanted.strip_suffix("-ultracode")
            && RUNNER_HOSTS.contains(&host)
        {
            return self.scaffold("ultracode", beside);
        }

        let names = self.scaffold_names().into_iter().chain(misses.names);
        let nearest = did_you_mean(wanted.trim_end_matches(".js"), names);
        if is_path {
            let path: PathBuf = self.cwd.join(wanted).components().collect();
            bail!("there is no file {}.{nearest}", path.display());
        }
        let suspect = misses
            .unreadable
            .map(|error| format!("\nIt may be this one, which cannot be read: {error:#}"));
        bail!(
            "there is no scaffold `{wanted}`.{nearest}{}\nSee them all with `lab list`, or give a path to a script",
            suspect.unwrap_or_default()
        )
    }

    /// Only JavaScript files: an error from running any other could quote it, and a script that may
    /// read nothing would learn what it holds.
    pub(crate) fn child_scaffold(&self, wanted: &str, beside: Option<&Path>) -> Result<Scaffold> {
        let scaffold = self.scaffold(wanted, beside)?.scaffold;
        if !ends_in(scaffold.file.as_ref(), &EXTENSIONS) {
            bail!(
                "a workflow's file name must end in .js, .mjs or .cjs, and {} does not",
                scaffold.file
            );
        }
        Ok(scaffold)
    }

    /// Reads every script until one has this `meta.name`, which is slow.
    fn by_meta_name(
        &self,
        wanted: &str,
        search_dirs: &[SearchDir],
        misses: &mut Misses,
    ) -> Option<ScaffoldFiles> {
        for (_, path) in search_dirs.iter().flat_map(SearchDir::scripts) {
            match self.load(&path) {
                Ok(found) => match found.scaffold.meta.literal["name"].as_str() {
                    Some(name) if name == wanted => return Some(found),
                    name => misses.names.extend(name.map(str::to_owned)),
                },
                Err(error) if typed_file::read(&path).is_ok_and(|text| quotes(&text, wanted)) => {
                    misses.unreadable.get_or_insert(error);
                }
                Err(_) => {}
            }
        }
        None
    }

    pub(super) fn bundled_scaffold(&self, name: &str) -> Result<Option<ScaffoldFiles>> {
        let file = format!("{name}.js");
        let source = |folder| Some((folder, self.bundled(&format!("{folder}{file}"))?));
        let Some((folder, source)) = ["", "scorers/"].into_iter().find_map(source) else {
            return Ok(None);
        };
        Ok(Some(ScaffoldFiles {
            scaffold: Scaffold::parse(&file, source)?,
            simulator: self.bundled(&format!("{folder}sim/{file}")),
        }))
    }

    pub(crate) fn bundled(&self, path: &str) -> Option<String> {
        let file = self.bundle.scaffolds.get_file(path)?;
        Some(file.contents_utf8()?.to_owned())
    }

    /// The files that `lab` carries in a folder of `scaffolds/`, by their paths in it.
    pub(crate) fn bundled_under(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let folder = self.bundle.scaffolds.get_dir(folder).into_iter();
        let owned = |(path, bytes): (&Path, &[u8])| (path.display().to_string(), bytes.to_vec());
        folder.flat_map(files_under).map(owned).collect()
    }

    /// The names and texts of the task sets that `lab` carries.
    pub(crate) fn task_sets(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let folder = self.bundle.scaffolds.get_dir("tasks").into_iter();
        folder.flat_map(|folder| folder.files()).filter_map(|file| {
            let name = file.path().file_name()?.to_str()?.strip_suffix(".jsonl")?;
            Some((name, file.contents_utf8()?))
        })
    }

    pub(crate) fn load(&self, path: &Path) -> Result<ScaffoldFiles> {
        let path: PathBuf = path.components().collect();
        let shown = path.strip_prefix(&self.cwd).unwrap_or(&path).display();
        let source = typed_file::read(&path)?;
        ensure!(
            !source.trim().is_empty(),
            "{shown}:1: the file is empty. Save the script, and try again"
        );
        let scaffold = Scaffold::parse(&shown.to_string(), source)?.found_at(&path);
        let file_name = path.file_name().unwrap_or_default();
        let simulator = path.with_file_name("sim").join(file_name);
        let simulator = simulator.is_file().then(|| typed_file::read(&simulator));
        Ok(ScaffoldFiles {
            scaffold,
            simulator: simulator.transpose()?,
        })
    }
}

/// Whether the script has this name as a string.
pub(crate) fn quotes(source: &str, name: &str) -> bool {
    let quoted = |quote: &char| source.contains(&format!("{quote}{name}{quote}"));
    ['"', '\'', '`'].iter().any(quoted)
}
