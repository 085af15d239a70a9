//! Turning a module into a function body, with every line left where it was.

use std::ops::Range;

use anyhow::{Error, Result};
use oxc_ast::ast::{
    Declaration, ExportDeclaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind,
    Program, Statement, VariableDeclarator,
};
use oxc_span::{GetSpan, Span};

use super::pauses::Pauses;
use super::survey::Survey;
use super::syntax::Source;
use super::{Meta, literal, spaces};

const COMMON_JS_ENTRIES: &str =
    r#"module.exports, module.exports?.default, typeof main === "function" && main"#;

pub(super) struct Module {
    pub(super) meta: Meta,
    pub(super) survey: Survey,
    pub(super) body: String,
}

pub(super) fn parse(source: Source) -> Result<Module> {
    let rewriter = Rewriter {
        source,
        meta: Meta::default(),
        edits: Vec::new(),
        entry: None,
    };
    source.parse(|program| rewriter.rewrite(program))
}

struct Rewriter<'a> {
    source: Source<'a>,
    meta: Meta,
    /// Each replaces a range with a text, padded to keep columns and lines.
    edits: Vec<(Range<usize>, &'static str)>,
    entry: Option<String>,
}

impl Rewriter<'_> {
    fn rewrite(mut self, program: &Program) -> Result<Module> {
        let survey = Survey::of(program);
        if let Some(offset) = survey.first_import() {
            let advice = "a script cannot import or require. Use the globals (readFile, exec and \
                          the rest), call another script with workflow(), or paste the code in";
            return Err(self.source.error(offset, advice));
        }
        if survey.names_with_worktree {
            self.follow_worktrees(Pauses::of(program))?;
        }
        if let Some(hashbang) = &program.hashbang {
            self.replace(hashbang.span.start, hashbang.span.end, "");
        }
        if survey.assigns_exports {
            self.entry = Some(COMMON_JS_ENTRIES.into());
        } else if survey.has_idle_main {
            self.entry = Some("main".into());
        }
        for statement in &program.body {
            match statement {
                Statement::ExportDeclaration(export) => self.take_meta(export)?,
                Statement::ExportDefaultDeclaration(export) => self.take_entry(export),
                other if other.is_module_declaration() => {
                    return Err(self.other_export(other.span()));
                }
                _ => {}
            }
        }
        for space in spaces::unusual(program) {
            self.replace(space.start, space.end, " ");
        }
        self.edits
            .sort_by_key(|(range, _)| (range.start, range.end));
        Ok(Module {
            body: self.body(),
            meta: self.meta,
            survey,
        })
    }

    /// Wraps each awaited value. Later columns on the same line shift, but line numbers do not.
    fn follow_worktrees(&mut self, pauses: Pauses) -> Result<()> {
        if let Some(span) = pauses.disposal {
            let advice = "the code after `await using` would lose its worktree. In a script that \
                          uses withWorktree(), write `try` and `finally`";
            return Err(self.error(span, advice));
        }
        for (spans, opening) in [
            (pauses.values, " __keep(("),
            (pauses.iterables, " __keepEach(("),
        ] {
            for span in spans {
                self.replace(span.start, span.start, opening);
                self.replace(span.end, span.end, "))");
            }
        }
        Ok(())
    }

    fn take_meta(&mut self, export: &ExportDeclaration) -> Result<()> {
        let is_meta = |variable: &VariableDeclarator| {
            let name = variable.id.get_identifier_name();
            name.is_some_and(|name| name == "meta")
        };
        let value = match &export.declaration {
            Declaration::VariableDeclaration(variables) => match &variables.declarations[..] {
                [only] if is_meta(only) => only.init.as_ref(),
                _ => None,
            },
            _ => None,
        };
        let value = value.ok_or_else(|| self.other_export(export.span))?;
        let literal = literal::to_json(value, 0).map_err(|span| {
            let advice = "`meta` is read without running the script, so it must be a plain \
                          literal. Write the value out here";
            self.error(span, advice)
        })?;
        self.meta = Meta::from_literal(literal).map_err(|error| self.error(value.span(), error))?;
        self.replace(export.span.start, export.span.end, ";");
        Ok(())
    }

    fn take_entry(&mut self, export: &ExportDefaultDeclaration) {
        let name = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.name(),
            _ => None,
        };
        let (start, end) = (export.span.start, export.declaration.span().start);
        if let Some(name) = name {
            self.replace(start, end, ";");
            self.entry = Some(name.to_string());
        } else {
            self.replace(start, end, ";const __main=");
            self.replace(export.span.end, export.span.end, ";");
            self.entry = Some("__main".into());
        }
    }

    fn replace(&mut self, start: u32, end: u32, text: &'static str) {
        self.edits.push((start as usize..end as usize, text));
    }

    fn body(&self) -> String {
        let mut body = String::with_capacity(self.source.text.len() + 64);
        let mut copied = 0;
        for (range, text) in &self.edits {
            // A space inside `meta` went with it.
            if range.start < copied {
                continue;
            }
            body.push_str(&self.source.text[copied..range.start]);
            body.push_str(text);
            for (index, replaced) in self.source.text[range.clone()].chars().enumerate() {
                match replaced {
                    '\n' => body.push('\n'),
                    _ if index >= text.len() => body.push(' '),
                    _ => {}
                }
            }
            copied = range.end;
        }
        body.push_str(&self.source.text[copied..]);
        if let Some(entry) = &self.entry {
            body.push_str(&format!("\n;return __enter({entry});"));
        }
        body
    }

    fn other_export(&self, span: Span) -> Error {
        let advice = "a script exports only `const meta` and a default function. Remove `export`";
        self.error(span, advice)
    }

    fn error(&self, span: Span, message: impl std::fmt::Display) -> Error {
        self.source.error(span.start, message)
    }
}
