//! The first event: everything that a run freezes before its script starts.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::{Grants, Millis, Usage};

/// The version of the journal format that this build writes.
pub(crate) const FORMAT: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) format: u32,
    pub(crate) run: String,
    pub(crate) script: Script,
    /// The input that a reader would call the question, when it is text.
    pub(crate) question: Option<String>,
    pub(crate) seed: u64,
    pub(crate) evidence: Evidence,
    pub(crate) settings: Settings,
    /// The script's `cwd` and `runDir`, frozen so that a run still replays after it is moved.
    pub(crate) cwd: PathBuf,
    pub(crate) run_dir: PathBuf,
    /// The run whose folder holds this one's copy of the practice project, or of a task's files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) practice: Option<String>,
    /// For a retry, the first run, whose worktrees hold the work that the retry continues.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<String>,
    /// The script that plays the model. A simulated run without one gets placeholder replies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) simulator: Option<String>,
    /// In a simulated bench, the task's target. The simulator sees it, and the script never does.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(crate) truth: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reuses: Option<RunLink>,
    /// For a retry, what the runs before it spent. Limits and budgets cover them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) spent_before: Option<Spent>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) project: Option<Project>,
}

/// `[project]` in `lab.toml`: command lines for `sh`.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Project {
    pub(crate) test: Option<String>,
    pub(crate) setup: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spent {
    pub(crate) usage: Usage,
    pub(crate) agent_calls: usize,
    pub(crate) duration_ms: Millis,
}

impl Header {
    /// What the run works on a copy of, if it does. Only a bench's runs have a dot in their ids.
    pub(crate) fn copy_of(&self) -> Option<&'static str> {
        Some(match self.practice.as_ref()?.contains('.') {
            true => "the task's files",
            false => "the practice project",
        })
    }

    /// The first run, whose worktrees all its retries share.
    pub(crate) fn first_run(&self) -> &str {
        self.origin.as_ref().unwrap_or(&self.run)
    }
}

/// A scaffold with its input, ready to start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
    pub(crate) name: String,
    /// The script's name in error messages.
    pub(crate) file: String,
    /// Where to look first for the scaffolds that it calls. Bundled ones have no folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) folder: Option<PathBuf>,
    pub(crate) source: String,
    pub(crate) dialect: Dialect,
    /// `None` when `meta` has no `needs` key.
    pub(crate) needs: Option<Grants>,
    /// Validated, with defaults filled in. Null when there is none.
    pub(crate) input: Value,
    /// From its host's `settings.json`: `tools`, `modelAliases` and `concurrency`.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(crate) settings: Value,
}

/// The host whose conventions a script follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dialect {
    /// pandi's Dynamic Workflows, and this book's scaffolds
    #[value(alias = "p")]
    Pandi,
    /// Claude Code's native workflows
    #[value(alias = "c")]
    Claude,
    /// pi-extensible-workflows
    #[value(aliases = ["k", "pew"])]
    Keyed,
}

serde_plain::derive_display_from_serialize!(Dialect);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Evidence {
    Live,
    /// A real model's replies, from a task file.
    Recorded,
    Simulated,
}

impl Evidence {
    /// `(simulated) text`. What is live needs no label.
    pub(crate) fn label_before(self, text: &str) -> String {
        match self {
            Self::Live => text.into(),
            _ => format!("({self}) {text}"),
        }
    }

    /// `text (simulated)`.
    pub(crate) fn label_after(self, text: &str) -> String {
        match self {
            Self::Live => text.into(),
            _ => format!("{text} ({self})"),
        }
    }

    /// The evidence that an agent of this kind gives.
    pub(crate) fn of_kind(kind: &str) -> Self {
        match kind {
            "sim" => Self::Simulated,
            "recorded" => Self::Recorded,
            _ => Self::Live,
        }
    }
}

serde_plain::derive_display_from_serialize!(Evidence);

/// What a resume may change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) agent: AgentChoice,
    pub(crate) limits: Limits,
    /// What the scaffold holds: its needs and whatever `--allow` added.
    pub(crate) grants: Grants,
    /// A sentence on how strictly the grants are enforced for this agent.
    pub(crate) enforcement: String,
    /// The expression of `--fail-if`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fail_if: Option<String>,
    /// The process that holds the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pid: Option<u32>,
}

impl Settings {
    /// Drops what has a meaning only on the machine that made the run.
    pub(crate) fn forget_machine(&mut self) {
        (self.pid, self.agent.config) = (None, None);
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgentChoice {
    pub(crate) name: String,
    /// A program given on the command line.
    pub(crate) command: Option<Vec<String>>,
    /// The file given as `--config`.
    pub(crate) config: Option<PathBuf>,
    pub(crate) model: Option<String>,
    pub(crate) effort: Option<String>,
    /// By role, in lower case.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) routes: BTreeMap<String, Route>,
}

/// The agent and model that answer one role's calls.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub(crate) agent: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) model: Option<String>,
}

impl AgentChoice {
    /// `claude`, or `codex, judge=claude:opus`. In a live run, `sim` answers nothing.
    pub(crate) fn summary(&self, evidence: Evidence) -> String {
        let is_idle = self.name == "sim" && evidence == Evidence::Live && !self.routes.is_empty();
        let default = (!is_idle).then(|| self.name.clone());
        let routes = self.routes.iter().map(|(role, to)| format!("{role}={to}"));
        Vec::from_iter(default.into_iter().chain(routes)).join(", ")
    }

    /// The model that the user chose for a role. A model belongs to the agent it was chosen for.
    pub(crate) fn model_of(&self, role: &str) -> Option<&str> {
        match self.routes.get(&role.to_lowercase()) {
            Some(route) if route.model.is_some() || route.agent != self.name => {
                route.model.as_deref()
            }
            _ => self.model.as_deref(),
        }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.model {
            Some(model) => write!(f, "{}:{model}", self.agent),
            None => f.write_str(&self.agent),
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub(crate) concurrency: usize,
    pub(crate) max_agents: usize,
    pub(crate) timeout_ms: Millis,
    pub(crate) budget_usd: Option<f64>,
    pub(crate) budget_tokens: Option<u64>,
    /// For a script that reads `budget`, which is in output tokens.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) counts_output_only: bool,
    pub(crate) budget_ms: Option<Millis>,
    /// Past any of these, agents are told to wrap up.
    pub(crate) soft: Option<SoftLimits>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SoftLimits {
    pub(crate) tokens: Option<f64>,
    pub(crate) usd: Option<f64>,
    pub(crate) ms: Option<f64>,
    pub(crate) agents: Option<f64>,
}

impl Limits {
    pub(crate) const MAX_CONCURRENT: usize = 256;
    pub(crate) const MAX_AGENTS: usize = 100_000;
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            concurrency: 4,
            max_agents: 100,
            timeout_ms: 30 * 60 * 1000,
            budget_usd: None,
            budget_tokens: None,
            counts_output_only: false,
            budget_ms: None,
            soft: None,
        }
    }
}

/// An earlier run from which this one borrows answers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunLink {
    pub(crate) run: String,
    pub(crate) dir: PathBuf,
    #[serde(flatten)]
    pub(crate) kind: LinkKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum LinkKind {
    /// `run --reuse`: the script may have changed.
    Reuse,
    /// `resume` of a run that ended with failures.
    Retry {
        /// The first run's starting time, so that a prompt holding the date is the same prompt.
        clock: Millis,
        /// 1 for a retry of a first run, 2 for a retry of that, and so on.
        generation: u32,
    },
}
