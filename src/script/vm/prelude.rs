//! The JavaScript that gives a script its globals. It is compiled once in a process.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rquickjs::{Context, Ctx, Function, Module, Runtime, WriteOptions};

use super::sandbox;
use super::thrown::PRELUDE_FILE;
use crate::support::typed_file::normalised;

/// All that [`EXTRAS`] may use of [`SOURCE`], as an object that one makes and the other takes apart.
macro_rules! helpers {
    () => {
        "{ NULL_ON, MAX_ITEMS, call, chooseModel, compact, count, defined, errorAt, here, log, \
         misuse, optionalText, parse, requireBudget, requireText, setup, stringify, submit, \
         timeLimit }"
    };
}

const SOURCE: &str = concat!(
    "export default function (native) {",
    include_str!("prelude/random.js"),
    include_str!("prelude/clock.js"),
    include_str!("prelude/calls.js"),
    include_str!("prelude/abort.js"),
    include_str!("prelude/text.js"),
    include_str!("prelude/answer-markup.js"),
    include_str!("prelude/answer-marker.js"),
    include_str!("prelude/answer-blocks.js"),
    include_str!("prelude/short-answer.js"),
    include_str!("prelude/answer-key.js"),
    include_str!("prelude/options.js"),
    include_str!("prelude/agent.js"),
    include_str!("prelude/sandbox.js"),
    include_str!("prelude/keyed.js"),
    include_str!("prelude/scopes.js"),
    include_str!("prelude/worktrees.js"),
    include_str!("prelude/flow.js"),
    include_str!("prelude/files.js"),
    include_str!("prelude/shape.js"),
    include_str!("prelude/commands.js"),
    include_str!("prelude/people.js"),
    include_str!("prelude/timers.js"),
    include_str!("prelude/deadlines.js"),
    include_str!("prelude/platform.js"),
    include_str!("prelude/start.js"),
    "function helpers() { return ",
    helpers!(),
    "; }",
    "return { start, deliver: resume };}",
);

/// The globals that most scripts never call, which would add half as much again to every start.
/// See `extra` in `prelude/start.js`.
const EXTRAS: &str = concat!(
    "export default function (",
    helpers!(),
    ") {",
    include_str!("prelude/answers-format-1.js"),
    include_str!("prelude/chat.js"),
    include_str!("prelude/mcp.js"),
    include_str!("prelude/find-files.js"),
    include_str!("prelude/find-imports.js"),
    include_str!("prelude/project-tests.js"),
    include_str!("prelude/diff.js"),
    "return { shortAnswerFormat1, answerKeyFormat1, chat, mcp, findFiles, findImports, \
     projectTests, gitChanges, parseDiff };}",
);

/// All that a simulator script gets.
pub(super) const BARE: &str = concat!(
    "(function (body, argument, seed) {",
    include_str!("prelude/random.js"),
    "seedRandom(seed);",
    "return body((entry) => entry(JSON.parse(argument))).then((v) => JSON.stringify(v ?? null));})",
);

/// Each part as an expression, for a browser to run.
pub(crate) fn sources() -> BTreeMap<&'static str, String> {
    // A module is strict, so its function must be too.
    let of_module = |module: &str| {
        let function = module.trim_start_matches("export default ");
        format!("(() => {{ 'use strict'; return {function}; }})()")
    };
    let parts = [
        ("main", of_module(SOURCE)),
        ("extras", of_module(EXTRAS)),
        ("sandbox", sandbox::SOURCE.into()),
        ("bare", BARE.into()),
    ];
    parts.map(|(name, text)| (name, normalised(&text))).into()
}

static BYTECODE: LazyLock<Vec<u8>> = LazyLock::new(|| compiled(SOURCE));
static EXTRAS_BYTECODE: LazyLock<Vec<u8>> = LazyLock::new(|| compiled(EXTRAS));

/// Compiles it on another core, while the caller gets a run ready. Otherwise [`load`] does.
pub(crate) fn compile_ahead() {
    let compiling = std::thread::Builder::new().spawn(|| LazyLock::force(&BYTECODE));
    compiling.ok();
}

/// A function from the native object to the hooks.
pub(super) fn load<'js>(ctx: &Ctx<'js>) -> rquickjs::Result<Function<'js>> {
    default_export(ctx, &BYTECODE)
}

/// A function from the prelude's helpers to the rarer globals.
pub(super) fn load_extras<'js>(ctx: Ctx<'js>) -> rquickjs::Result<Function<'js>> {
    default_export(&ctx, &EXTRAS_BYTECODE)
}

fn default_export<'js>(ctx: &Ctx<'js>, bytecode: &'static [u8]) -> rquickjs::Result<Function<'js>> {
    // SAFETY: this very build of QuickJS wrote these bytes, and they outlive every runtime.
    let module = unsafe { Module::load(ctx.clone(), bytecode) }?;
    module.eval()?.0.get("default")
}

fn compiled(source: &str) -> Vec<u8> {
    compile(source).expect("the prelude is valid JavaScript")
}

fn compile(source: &str) -> rquickjs::Result<Vec<u8>> {
    // Each function would otherwise keep a copy of its text, and of its inner functions' too.
    let options = WriteOptions {
        strip_source: true,
        ..WriteOptions::default()
    };
    Context::full(&Runtime::new()?)?
        .with(|ctx| Module::declare(ctx, PRELUDE_FILE, source)?.write(options))
}
