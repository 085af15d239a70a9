//! A scaffold's source, and what can be learnt from it without running it.
//!
//! [`Scaffold::parse`] reads `meta` and turns the module into a function that QuickJS can run.
//! [`Scaffold::prepare`] checks an input against `meta.input` and freezes the two together.

pub(crate) mod copy;
mod declaration;
mod dialect;
mod input;
mod lint;
mod literal;
mod meta;
mod module;
mod pauses;
mod spaces;
mod survey;
mod syntax;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

pub(crate) use declaration::declarations;
pub(crate) use dialect::rules;
pub(crate) use input::{Input, InputError, RawInput};
pub(crate) use lint::{Finding, Review, Severity, check_expression, locale_warning};
pub(crate) use meta::{InputField, Meta};
pub(crate) use syntax::SourceError;

use self::survey::Survey;
use self::syntax::Source;
use crate::journal::{Dialect, Script};
use crate::support::memo::Memo;

#[derive(Debug, Clone)]
pub(crate) struct Scaffold {
    pub(crate) name: String,
    /// The file's name in error messages.
    pub(crate) file: String,
    /// Where the script was found. Bundled scaffolds and standard input have no folder.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) source: String,
    pub(crate) meta: Meta,
    pub(crate) dialect: Dialect,
    /// Why the dialect was guessed, in words that follow "because".
    pub(crate) dialect_reason: &'static str,
    /// The body of an async function, with every line where it is in `source`. It ends by handing
    /// the script's entry point, if there is one, to the function's first argument.
    pub(crate) body: String,
    /// See [`Script::settings`].
    pub(crate) settings: Value,
    survey: Survey,
}

impl Scaffold {
    pub(crate) fn parse(file: &str, source: String) -> Result<Self> {
        static PARSED: Memo<Scaffold> = Memo::new();
        let key = format!("{file}\0{source}");
        PARSED.get_or_make(key, || Self::parse_afresh(file, source))
    }

    /// The answer marker that a script names, if any.
    pub(crate) fn answer_marker_in(file: &str, source: &str) -> Option<String> {
        // This is asked for every simulated call, and few scripts have one.
        if !source.contains("answerMarker") {
            return None;
        }
        let scaffold = Self::parse(file, source.into()).ok()?;
        scaffold.meta.answer_marker().map(str::to_owned)
    }

    fn parse_afresh(file: &str, source: String) -> Result<Self> {
        let module = module::parse(Source {
            file,
            text: &source,
        })?;
        let stem = Path::new(file).file_stem().unwrap_or_default();
        let named = module.meta.literal["name"].as_str().map(str::to_owned);
        let (dialect, dialect_reason) =
            dialect::guess(&module.survey, module.meta.literal.is_object(), file);
        Ok(Self {
            name: named.unwrap_or_else(|| stem.to_string_lossy().into_owned()),
            file: file.to_owned(),
            folder: None,
            source,
            dialect,
            dialect_reason,
            meta: module.meta,
            body: module.body,
            settings: Value::Null,
            survey: module.survey,
        })
    }

    /// Notes where the script was found, which also bears on its dialect.
    pub(crate) fn found_at(mut self, path: &Path) -> Self {
        let has_meta = self.meta.literal.is_object();
        (self.dialect, self.dialect_reason) =
            dialect::guess(&self.survey, has_meta, &path.to_string_lossy());
        self.folder = path.parent().map(Path::to_owned);
        self
    }

    /// Whether the script paces itself by the `budget` global.
    pub(crate) fn reads_budget(&self) -> bool {
        self.survey.reads("budget")
    }

    /// What the prelude must know of the source. See `Setup` in `vm/prelude/native.d.ts`.
    pub(crate) fn traits(&self) -> Value {
        serde_json::json!({
            "meta": self.meta.literal,
            "argsAsJsonText": self.survey.wants_args_as_json_text(),
            "assignsExports": self.survey.assigns_exports,
            "followsWorktrees": self.survey.names_with_worktree,
            "readsBudget": self.reads_budget(),
        })
    }

    /// Freezes the scaffold with an input that [`RawInput::resolve`] has checked.
    pub(crate) fn prepare(&self, input: Value) -> Script {
        Script {
            name: self.name.clone(),
            file: self.file.clone(),
            folder: self.folder.clone(),
            source: self.source.clone(),
            dialect: self.dialect,
            needs: self.meta.needs.clone(),
            input,
            settings: self.settings.clone(),
        }
    }
}
