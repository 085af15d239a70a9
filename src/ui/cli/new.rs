//! `lab new`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::{Context, Exit, output};
use crate::script::scaffold::Scaffold;
use crate::script::scaffold::copy::renamed_copy;
use crate::support::whole_file::{create_file, is_taken};
use crate::workspace::{EDITOR_CONFIG, ScaffoldFiles, Workspace};

const STARTER: &str = include_str!("../../../templates/new/starter.js");
const MAX_NAME_LENGTH: usize = 100;

#[derive(Args)]
pub(super) struct Options {
    /// The new scaffold's name. It is written to scaffolds/NAME.js
    name: String,
    /// Start from a copy of this scaffold: a name from `lab list`, or a script's path
    #[arg(long, value_name = "SCAFFOLD")]
    from: Option<String>,
}

pub(super) fn execute(options: &Options, context: &Context) -> Result<Exit> {
    let workspace = &context.workspace;
    let name = valid_name(&options.name)?;
    let original = match &options.from {
        Some(wanted) => workspace.scaffold(wanted, None)?,
        None => ScaffoldFiles {
            scaffold: Scaffold::parse("starter.js", STARTER.into())?,
            simulator: None,
        },
    };
    let folder = workspace.root.join("scaffolds");
    let script = folder.join(format!("{name}.js"));
    let simulator = folder.join(format!("sim/{name}.js"));
    refuse_taken(&script, &simulator, &original, workspace)?;

    let copy = renamed_copy(&original.scaffold, name)?.found_at(&script);
    let has_own_config = folder.join("tsconfig.json").exists();
    let has_simulator = original.simulator.is_some();
    let files = [
        (script.clone(), Some(copy.source)),
        (simulator.clone(), original.simulator),
        (folder.join("lab.d.ts"), workspace.bundled("lab.d.ts")),
        (
            folder.join("sim/turn.d.ts"),
            workspace.bundled("sim/turn.d.ts").filter(|_| has_simulator),
        ),
        (
            folder.join("jsconfig.json"),
            (!has_own_config).then(|| EDITOR_CONFIG.into()),
        ),
    ];
    let mut written = Vec::new();
    // The script goes last, so that the same command can be run again after a failure.
    for (path, text) in files.into_iter().rev() {
        if let Some(text) = text.filter(|_| !is_taken(&path)) {
            create_file(&path, text.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?;
            written.insert(0, path);
        }
    }

    // A script's folder can change which dialect is guessed.
    let next = match original.scaffold.dialect {
        dialect if dialect == copy.dialect => format!("lab run {name}"),
        dialect => format!("lab run {name} --dialect {dialect}"),
    };
    if context.json {
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let written: Vec<String> = written.iter().map(text).collect();
        output::json(&json!({
            "name": name,
            "path": text(&script),
            "from": options.from,
            "written": written,
            "next": next,
        }));
        return Ok(Exit::Done);
    }
    let shown: Vec<String> = written.iter().map(|path| workspace.shown(path)).collect();
    output::field(output::GOOD, "Wrote", &shown.join("\n"));
    if has_simulator {
        let note = format!(
            "{} plays the model for the example.\nIf you change the example, change or delete that too.",
            workspace.shown(&simulator)
        );
        output::field(output::DIM, "Note", &note);
    }
    let step = format!("edit {}, then: {next}", workspace.shown(&script));
    output::field(output::BOLD, "Next", &step);
    Ok(Exit::Done)
}

fn valid_name(typed: &str) -> Result<&str> {
    let name = typed.strip_suffix(".js").unwrap_or(typed);
    let is_plain = |c: char| c.is_alphanumeric() || "-_".contains(c);
    ensure!(
        name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain),
        "`{typed}` cannot name a scaffold. Use letters, digits, - and _, like: lab new my-vote"
    );
    ensure!(
        name.len() <= MAX_NAME_LENGTH,
        "the name is over {MAX_NAME_LENGTH} bytes long. Choose a shorter one"
    );
    Ok(name)
}

fn refuse_taken(
    script: &Path,
    simulator: &Path,
    original: &ScaffoldFiles,
    workspace: &Workspace,
) -> Result<()> {
    let same_name = ["js", "mjs", "cjs"].map(|ending| script.with_extension(ending));
    // A simulator script left from another scaffold would answer for the new one.
    let is_stale = is_taken(simulator)
        && (original.simulator.is_none()
            || fs::read_to_string(simulator).ok() != original.simulator);
    let existing = same_name.iter().map(PathBuf::as_path).find(|p| is_taken(p));
    if let Some(path) = existing.or(is_stale.then_some(simulator)) {
        bail!(
            "{} is there already, so nothing was written. Choose another name, or move that file",
            workspace.shown(path)
        );
    }
    Ok(())
}
