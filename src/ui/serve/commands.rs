//! The `lab` commands that a page may cause, within what was allowed at launch.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;
use tokio::process::Command;

use super::ApiError;
use super::limits::PageLimits;
use crate::journal::{AgentChoice, COMMAND_INPUT, Grant, Grants, Run};
use crate::os::platform;

/// What the flags of `lab serve` allow. A page can add nothing to it.
pub(crate) struct Permissions {
    /// The simulator is first.
    pub(crate) agents: Vec<OfferedAgent>,
    pub(crate) allowed: Grants,
    pub(crate) limits: PageLimits,
    /// Flags for every run and resume.
    pub(crate) flags: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct OfferedAgent {
    pub(crate) name: String,
    pub(crate) simulated: bool,
    /// The flags that select this agent.
    #[serde(skip)]
    pub(crate) choice: Vec<String>,
    #[serde(skip)]
    pub(crate) command: Option<Vec<String>>,
}

impl Permissions {
    pub(super) fn agent(&self, name: Option<&str>) -> Result<&OfferedAgent, ApiError> {
        let found = self
            .agents
            .iter()
            .find(|offer| name.is_none_or(|name| offer.name == name));
        found.ok_or_else(|| not_offered(name.unwrap_or_default()))
    }

    /// Fails for a run that was started at the terminal on an agent that pages may not use.
    pub(super) fn agent_of(&self, run: &Run) -> Result<&OfferedAgent, ApiError> {
        let AgentChoice {
            name,
            command,
            routes,
            ..
        } = &run.settings.agent;
        let is_match = |offer: &&OfferedAgent| match run.is_simulated() {
            true => offer.simulated,
            false => offer.name == *name && offer.command == *command && routes.is_empty(),
        };
        self.agents
            .iter()
            .find(is_match)
            .ok_or_else(|| not_offered(&run.agents()))
    }

    /// A scaffold gets only the grants that it needs, however many the server holds.
    pub(super) fn flags(&self, needs: Option<&Grants>, input: &Value) -> Vec<String> {
        let has_command = input[COMMAND_INPUT].is_string();
        let granted = self.allowed.filter(|grant| match needs {
            _ if grant == Grant::Shell && has_command => true,
            Some(needs) => needs.has(grant),
            None => true,
        });
        let allow = granted.iter().map(|grant| format!("--allow={grant}"));
        let fixed = ["--background", "--paced"].map(String::from);
        let given = self.flags.iter().cloned();
        fixed.into_iter().chain(allow).chain(given).collect()
    }
}

fn not_offered(name: &str) -> ApiError {
    ApiError::forbidden(format!(
        "this server may not use `{name}`. Start `lab serve` with --agent for it, or use the terminal"
    ))
}

/// What `lab WORDS --json` prints. With no terminal it asks nothing, and so trusts nothing by itself.
pub(super) async fn lab(words: Vec<String>, folder: &Path) -> Result<Value> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg("--json")
        .args(words)
        .current_dir(folder)
        .stdin(Stdio::null());
    // Stopping the server must not stop its runs.
    let output = platform::in_own_process_group(&mut command).output().await;
    let output = output.context("cannot start `lab`. Start `lab serve` again")?;
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    serde_json::from_slice(&output.stdout).context(stderr)
}
