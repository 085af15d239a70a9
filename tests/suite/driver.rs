//! Runs `lab` as a user would, in a world of its own.
//!
//! A [`Lab`] is an empty workspace with a scratch home, and a `PATH` that holds a few basic tools
//! and no agent CLI. It starts an [`Invocation`], which ends as an [`Output`], or with `--json` as a
//! [`Run`]. An [`Agent`] is a shell script that stands in for a model and records its calls.

mod agent;
mod invocation;
mod run;
mod text;

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub(crate) use agent::{Agent, FAIL};
pub(crate) use invocation::{Invocation, Output, Running};
pub(crate) use run::Run;
pub(crate) use text::Text;

pub(crate) const LAB: &str = env!("CARGO_BIN_EXE_lab");
const SYNC_DOCS: &str = env!("CARGO_BIN_EXE_sync-docs");

const BASIC_TOOLS: [&str; 11] = [
    "cat", "cp", "echo", "env", "false", "grep", "ls", "mkdir", "sh", "sleep", "true",
];

pub(crate) struct Lab {
    root: PathBuf,
    _temp: TempDir,
}

impl Lab {
    pub(crate) fn new() -> Self {
        let temp = TempDir::with_prefix("lab-test-").unwrap();
        let root = temp.path().canonicalize().unwrap();
        // `.git` stops the search for a workspace from leaving this folder.
        for folder in ["workspace", "home", "bin", "tmp", "agents", ".git"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        let lab = Self { root, _temp: temp };
        for tool in BASIC_TOOLS {
            lab.with_tool(tool);
        }
        lab
    }

    /// A workspace that holds a copy of this repository, without its history or build products.
    pub(crate) fn in_checkout() -> Self {
        let lab = Self::new();
        let source = repository("");
        let left_out = ["target", "node_modules", ".git", ".lab"];
        let entries = WalkDir::new(&source).min_depth(1).into_iter();
        for entry in entries.filter_entry(|e| !left_out.iter().any(|name| e.file_name() == *name)) {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&source).unwrap();
                lab.write(name, fs::read(entry.path()).unwrap());
            }
        }
        lab
    }

    /// Adds one of the machine's programs to the `PATH`.
    pub(crate) fn with_tool(&self, name: &str) -> &Self {
        let tool = find_tool(name).unwrap_or_else(|| panic!("this test needs `{name}`"));
        symlink(tool, self.root.join("bin").join(name)).unwrap();
        self
    }

    /// The interpreter itself: a version manager's stand-in needs more of the `PATH`.
    pub(crate) fn with_python(&self) -> &Self {
        let mut python = std::process::Command::new("python3");
        let asked = python.args(["-c", "import sys; print(sys.executable, end='')"]);
        let path = asked.output().expect("this test needs `python3`").stdout;
        symlink(
            String::from_utf8(path).unwrap(),
            self.root.join("bin/python3"),
        )
        .unwrap();
        self
    }

    pub(crate) fn workspace(&self) -> PathBuf {
        self.root.join("workspace")
    }

    /// A path from the workspace. The home folder is `../home`.
    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.workspace().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub(crate) fn read(&self, name: impl AsRef<Path>) -> Text {
        Text::of_file(&self.path(name))
    }

    /// Writes an executable shell script.
    pub(crate) fn program(&self, name: impl AsRef<Path>, script: &str) -> PathBuf {
        let draft = self.write("../draft", format!("#!/bin/sh\n{script}\n"));
        let path = self.write(name, "");
        // Were we to write it, another test's fork could hold it open and make it "busy".
        let mut install = Command::new("install");
        let installed = install.args(["-m", "755"]).args([&draft, &path]).status();
        assert!(installed.unwrap().success());
        path
    }

    pub(crate) fn user_config(&self, toml: &str) {
        self.write("../home/config/lab/lab.toml", toml);
    }

    /// One check of `tests/browser/`, which reads `given` as JSON.
    pub(crate) fn browser(&self, check: &str, given: &serde_json::Value) -> Invocation {
        self.command(repository("tests/browser/run"))
            .env("PATH", machine_path())
            .env("THOROUGH", std::env::var("THOROUGH").unwrap_or_default())
            .arg(check)
            .arg(self.write("../given.json", given.to_string()))
    }

    /// `lab` with these arguments, split as a shell would split them.
    pub(crate) fn lab(&self, arguments: &str) -> Invocation {
        self.command(LAB).args(arguments)
    }

    /// `lab` on a terminal that `script` supplies. Both streams arrive as standard output.
    pub(crate) fn at_terminal(&self, arguments: &str) -> Invocation {
        self.shell_at_terminal(&format!("{} {arguments}", quote(LAB)))
    }

    pub(crate) fn shell_at_terminal(&self, line: &str) -> Invocation {
        self.command(find_tool("script").expect("this test needs `script`"))
            .env("TERM", "xterm-256color")
            .env("SHELL", "/bin/sh")
            .args("--quiet --return /dev/null --command")
            .arg(line)
            .stdin_left_open()
    }

    pub(crate) fn sync_docs(&self, arguments: &str) -> Invocation {
        self.command(SYNC_DOCS).args(arguments)
    }

    /// Any program, in the workspace and with the cleared environment.
    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Invocation {
        let home = self.root.join("home");
        Invocation::new(program.as_ref(), &self.workspace())
            .env("PATH", self.root.join("bin"))
            .env("TMPDIR", self.root.join("tmp"))
            .env("XDG_CONFIG_HOME", home.join("config"))
            .env("XDG_STATE_HOME", home.join("state"))
            .env("XDG_DATA_HOME", home.join("data"))
            .env("HOME", home)
    }

    /// `lab run` on a scaffold that needs nothing, and whose `main` has this body.
    pub(crate) fn script(&self, body: &str) -> Invocation {
        self.script_needing(&[], body)
    }

    /// The file is `script.js`, and the body starts on its third line.
    pub(crate) fn script_needing(&self, needs: &[&str], body: &str) -> Invocation {
        let meta = format!(r#"{{ name: "script", description: "A test", needs: {needs:?} }}"#);
        let main = format!("export default async function main() {{\n{body}\n}}");
        self.write(
            "script.js",
            format!("export const meta = {meta};\n{main}\n"),
        );
        self.lab("run script.js")
    }

    /// What a script returns on the simulator.
    #[track_caller]
    pub(crate) fn evaluate(&self, body: &str) -> Value {
        self.script(body).run().completed().result().clone()
    }

    /// The folders under `.lab/runs`, in order of name.
    pub(crate) fn run_folders(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(".lab/runs")).into_iter().flatten();
        let mut folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        folders.sort();
        folders
    }

    /// Every file below a folder, by its path from there.
    pub(crate) fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(folder);
        let entries = WalkDir::new(&root).into_iter().map(Result::unwrap);
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(|file| {
                let name = file.path().strip_prefix(&root).unwrap().to_owned();
                (name, fs::read(file.path()).unwrap())
            })
            .collect()
    }
}

/// A path in the repository under test.
pub(crate) fn repository(name: &str) -> PathBuf {
    let root = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&root).join(name)
}

/// Looks on the machine's own `PATH`.
pub(crate) fn find_tool(name: &str) -> Option<PathBuf> {
    env::split_paths(&machine_path())
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

pub(crate) fn machine_path() -> std::ffi::OsString {
    env::var_os("PATH").unwrap_or_default()
}

/// A path as one word of a command line.
pub(crate) fn quote(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().to_str().unwrap();
    shlex::try_quote(path).unwrap().into_owned()
}

/// The deadline is not a test of speed: it only turns a hang into a failure.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(900);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Whether to check everything, where CI has time only for a sample.
pub(crate) fn is_thorough() -> bool {
    std::env::var_os("THOROUGH").is_some()
}

/// Says that a test did not run. It writes past the harness, which hides what a passing test prints.
pub(crate) fn skip(why: &str) {
    let test = thread::current().name().unwrap_or_default().to_owned();
    let line = format!("SKIPPED {test}: {why}\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}
