//! Everything that can refuse a run, settled before any of it starts.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::agents::RunAgents;
use crate::agent::{Agent, ByRole};
use crate::journal::{
    AgentChoice, Evidence, Grant, Grants, Limits, Project, Run, Script, Secrets, Settings,
};
use crate::mcp::ServerEntry;
use crate::runtime::host::{missing_grants, root_grants};
use crate::runtime::world::Dials;
use crate::script::scaffold::rules;
use crate::workspace::{Config, Workspace};

/// The user's choices, which override a run's defaults or its earlier settings.
pub(crate) trait Invocation {
    fn workspace(&self) -> &Workspace;

    /// A `lab.toml` to read last.
    fn config(&self) -> Option<&Path>;

    fn allowed(&self) -> Grants;

    fn agent(&self, earlier: AgentChoice) -> Result<AgentChoice>;

    fn limits(&self, earlier: Limits) -> Limits;

    /// False for a scorer, whose grants are for its own commands.
    fn needs_agent_tools(&self) -> bool {
        true
    }

    /// Fails unless the user trusts the workspace, which the run needs for this reason.
    async fn confirm_trust(&self, reason: &str) -> Result<()>;
}

pub(crate) struct Plan {
    pub(super) agents: RunAgents,
    /// The MCP servers that the run may start.
    pub(super) servers: BTreeMap<String, ServerEntry>,
    pub(crate) settings: Settings,
    pub(crate) allowed: Grants,
    pub(crate) keys: Secrets,
    /// `None` on the practice project, which has commands of its own.
    pub(super) project: Option<Project>,
}

impl Plan {
    /// Checks the plan of a run outside a bench, which has no task file to take replies from.
    pub(crate) fn alone(self) -> Result<Self> {
        ensure!(
            self.evidence() != Evidence::Recorded,
            "the `recorded` agent takes its replies from a task file, so it works in a bench: \
             lab bench SCAFFOLD --tasks FILE --agent recorded"
        );
        Ok(self)
    }

    /// `earlier` holds the agent and limits of a run that is being resumed.
    pub(crate) async fn make(
        script: &Script,
        allowed: Grants,
        on_practice: bool,
        earlier: Option<&Settings>,
        user: &impl Invocation,
    ) -> Result<Self> {
        let mut choice = earlier.map_or_else(AgentChoice::default, |it| it.agent.clone());
        choice.config = user.config().map(Path::to_owned).or(choice.config);
        let config = Config::load(user.workspace(), choice.config.as_deref())?;
        if earlier.is_none() {
            choice.name = config.default_agent().into();
        }
        let choice = user.agent(choice)?;
        let mut agents = RunAgents::of(&choice, &config)?;
        let limits =
            user.limits(earlier.map_or_else(|| default_limits(script), |settings| settings.limits));
        check_budgets(&agents, &limits)?;

        let grants = root_grants(script.needs.as_ref(), &allowed);
        // A script names its servers as it runs, so one that holds `shell` could start any.
        let mut servers = BTreeMap::new();
        for (name, server) in config.servers.iter().filter(|_| grants.has(Grant::Shell)) {
            agents.needs_trust.extend(server.needs_trust.clone());
            servers.insert(name.clone(), server.value.clone());
        }
        if agents.evidence() != Evidence::Simulated {
            if user.needs_agent_tools() {
                check_tools(script, &agents)?;
            }
            check_grants(script, &agents, &allowed, &grants)?;
            require_trust(&agents, grants.enters_workspace() && !on_practice, user).await?;
        }
        Ok(Self {
            settings: Settings {
                agent: choice,
                limits,
                enforcement: agents.enforcement(&grants),
                grants,
                fail_if: earlier.and_then(|settings| settings.fail_if.clone()),
                pid: Some(std::process::id()),
            },
            agents,
            allowed,
            servers,
            keys: config.keys(),
            project: config.project.filter(|_| !on_practice),
        })
    }

    /// A plan for the simulator with its default dials, whatever is configured.
    pub(super) fn simulated(needs: Option<&Grants>, allowed: Grants, limits: Limits) -> Self {
        let agents = RunAgents::simulated(ByRole::single(Dials::default()));
        let grants = root_grants(needs, &allowed);
        Self {
            settings: Settings {
                agent: AgentChoice {
                    name: "sim".into(),
                    ..AgentChoice::default()
                },
                limits,
                enforcement: agents.enforcement(&grants),
                grants,
                fail_if: None,
                pid: None,
            },
            agents,
            allowed,
            servers: BTreeMap::new(),
            keys: Secrets::default(),
            project: None,
        }
    }

    /// Whether the run's journal has got these settings.
    pub(crate) fn is_recorded_in(&self, run: &Run) -> bool {
        let mut stored = self.settings.clone();
        self.keys.conceal(&mut stored);
        stored == *run.settings
    }

    pub(crate) fn evidence(&self) -> Evidence {
        self.agents.evidence()
    }

    /// The model that calls use unless their script names one, if that is known.
    pub(crate) fn model(&self) -> Option<String> {
        let choice = &self.settings.agent;
        let own = || self.default_agent()?.model.clone();
        choice.model.clone().or_else(own)
    }

    /// Whether the run's model is charged at its agent's `price`, for want of one of its own.
    pub(crate) fn has_general_price(&self) -> bool {
        let model = self.settings.agent.model.as_deref();
        (self.default_agent()).is_some_and(|agent| agent.has_general_price(model))
    }

    fn default_agent(&self) -> Option<&Agent> {
        let mut agents = self.agents.live().into_iter();
        agents.find(|agent| agent.name.eq_ignore_ascii_case(&self.settings.agent.name))
    }
}

fn check_tools(script: &Script, agents: &RunAgents) -> Result<()> {
    let (name, needs) = (&script.name, script.needs.clone().unwrap_or_default());
    let agents = agents.live();
    ensure!(
        needs.is_empty() || agents.is_empty() || agents.iter().any(|agent| agent.has_tools()),
        "{name} needs {needs}, and agent `{}` has no tools. Remove `tools = false` from its entry, \
         or choose a scaffold that needs nothing (see `lab list`)",
        agents[0].name,
    );
    let lacks_web = |agent: &&Agent| agent.kind.is_bare_model;
    ensure!(
        !needs.has(Grant::Web) || agents.is_empty() || !agents.iter().all(lacks_web),
        "{name} needs the web, and agent `{}` has no tools for that. Choose an --agent that has",
        agents[0].name,
    );
    Ok(())
}

fn check_grants(
    script: &Script,
    agents: &RunAgents,
    allowed: &Grants,
    grants: &Grants,
) -> Result<()> {
    let (name, needs) = (&script.name, script.needs.clone().unwrap_or_default());
    let missing = missing_grants(Some(&needs), allowed);
    let all: Grants = missing.iter().chain(allowed.iter()).collect();
    ensure!(
        missing.is_empty(),
        "{name} needs {missing}, which was not granted. Grant it with --allow {all}",
    );
    match agents.live().iter().find_map(|agent| agent.refusal(grants)) {
        Some(refusal) => bail!(refusal),
        None => Ok(()),
    }
}

/// A budget that nothing counts against would look like protection and give none.
fn check_budgets(agents: &RunAgents, limits: &Limits) -> Result<()> {
    let recorded = (agents.evidence() == Evidence::Recorded).then_some("recorded");
    let (soft, agents) = (limits.soft.unwrap_or_default(), agents.live());
    let without = |reports: fn(&Agent) -> bool| {
        let silent = agents.iter().find(|agent| !reports(agent));
        silent.map(|agent| agent.name.as_str())
    };
    let no_cost = without(Agent::reports_cost).or(recorded);
    let is_simulated = agents.is_empty() && recorded.is_none();
    if is_simulated && limits.budget_usd.or(soft.usd).is_some() {
        bail!(
            "a simulated run has no cost, so --budget-usd could never stop it. \
             Limit its calls with --max-agents instead"
        );
    }
    let no_tokens = without(Agent::reports_tokens).or(recorded);
    let no_cost = no_cost.filter(|_| limits.budget_usd.or(soft.usd).is_some());
    let no_tokens = no_tokens.filter(|_| limits.budget_tokens.is_some() || soft.tokens.is_some());
    for (silent, what, flag, optional_in) in [
        (no_cost, "cost", "--budget-usd", "openai"),
        (no_tokens, "tokens", "--budget-tokens", "ag-ui"),
    ] {
        let Some(name) = silent else { continue };
        let may_report = |agent: &&Agent| agent.name == name && agent.kind.name == optional_in;
        let mut setting = match agents.iter().any(may_report) {
            true => format!(". If its server does, add `reports_{what} = true` to its entry"),
            false => String::new(),
        };
        if what == "cost" && (agents.iter()).any(|it| it.name == name && it.reports_tokens()) {
            setting += ". Or give its entry a `price`";
        }
        bail!(
            "agent `{name}` reports no {what}, so {flag} could never stop it. \
             Limit its calls with --max-agents instead{setting}"
        );
    }
    Ok(())
}

/// `enters` says whether the agent would work among the user's own files.
async fn require_trust(agents: &RunAgents, enters: bool, user: &impl Invocation) -> Result<()> {
    let mut reasons = agents.needs_trust.clone();
    reasons.dedup();
    if enters
        && reasons.is_empty()
        && let Some(agent) = agents.live().first()
    {
        let (name, root) = (&agent.name, user.workspace().root.display());
        reasons.push(format!(
            "agent `{name}` would work in {root}, and could be steered by the files there"
        ));
    }
    match reasons.is_empty() || user.workspace().is_trusted() {
        true => Ok(()),
        false => user.confirm_trust(&reasons.join("\n")).await,
    }
}

/// A new run's limits, before flags are applied.
fn default_limits(script: &Script) -> Limits {
    let named = match rules(script.dialect).input_sets_limits {
        true => &script.input,
        false => &script.settings,
    };
    let number = |key: &str| named[key].as_f64().filter(|number| *number >= 1.0);
    let count = |key, max: usize| number(key).map(|n| (n as usize).min(max));
    let usual = Limits::default();
    Limits {
        concurrency: count("concurrency", Limits::MAX_CONCURRENT).unwrap_or(usual.concurrency),
        max_agents: count("maxAgents", Limits::MAX_AGENTS).unwrap_or(usual.max_agents),
        timeout_ms: number("agentTimeoutMs").map_or(usual.timeout_ms, |n| n as u64),
        budget_ms: number("timeoutMs").map(|n| n as u64),
        ..usual
    }
}
