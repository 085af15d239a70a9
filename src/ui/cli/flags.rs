//! The flags that `run` and `resume` share: the agent, the limits and the grants.

use std::collections::HashSet;

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::Context;
use super::budget::Budget;
use super::runners::RunnerFlags;
use crate::journal::{AgentChoice, Grant, Grants, Limits, Route};
use crate::workspace::split_command;

#[derive(Args, Default)]
pub(super) struct Flags {
    /// Who answers: sim (the default), a kind such as claude or codex, or an agent in lab.toml. A bench takes several
    #[arg(long, value_name = "NAME", help_heading = "Agent")]
    agent: Vec<String>,
    /// Any program as the agent: the prompt on its standard input, the reply on its output
    #[arg(
        long,
        value_name = "CMD",
        conflicts_with = "agent",
        group = "program",
        help_heading = "Agent"
    )]
    agent_command: Option<String>,
    /// The model or tier for every call to the run's own agent, whatever the script asks for
    #[arg(long, help_heading = "Agent")]
    model: Option<String>,
    /// The reasoning effort for every call
    #[arg(long, help_heading = "Agent")]
    effort: Option<String>,
    /// Send one role's calls to another agent. A call's role is the first word of its label
    #[arg(long, value_name = "ROLE=AGENT[:MODEL]", value_parser = route, help_heading = "Agent")]
    route: Vec<(String, Route)>,

    /// How many agents may work at once [default: 4]
    #[arg(long, value_name = "N", value_parser = count(Limits::MAX_CONCURRENT), help_heading = "Limits")]
    concurrency: Option<usize>,
    /// Suspend the run before it makes more agent calls than this [default: 100]
    #[arg(long, value_name = "N", value_parser = count(Limits::MAX_AGENTS), help_heading = "Limits")]
    max_agents: Option<usize>,
    /// Suspend the run once it has cost this many US dollars
    #[arg(long, value_name = "X", value_parser = positive, help_heading = "Limits")]
    budget_usd: Option<f64>,
    /// Suspend the run once it has used this many tokens
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = "Limits")]
    budget_tokens: Option<u64>,
    /// Soft and hard budgets on tokens, costUsd, durationMs or agentLaunches: {"tokens": {"soft": 8000, "hard": 10000}}
    #[arg(long, value_name = "JSON", value_parser = Budget::parse, help_heading = "Limits")]
    budget: Option<Budget>,
    /// How long one call may take [default: 1800]
    #[arg(long, value_name = "SECONDS", value_parser = positive, help_heading = "Limits")]
    timeout: Option<f64>,

    /// What the scaffold and its agents may do
    #[arg(
        long,
        value_name = "GRANTS",
        value_delimiter = ',',
        ignore_case = true,
        help_heading = "Grants"
    )]
    allow: Vec<Grant>,
    /// Let a real agent into this workspace, and run the programs that its lab.toml names
    #[arg(long, help_heading = "Grants")]
    pub(super) trust_workspace: bool,

    /// Print the run's id and continue without the terminal
    #[arg(long)]
    pub(super) background: bool,
    /// Have a simulated run take real time, so that you can watch it or interrupt it
    #[arg(long)]
    pub(super) paced: bool,
    /// Open the report in a browser at the end
    #[arg(long, conflicts_with = "background")]
    pub(super) open: bool,

    #[command(flatten)]
    runner: RunnerFlags,
}

impl Flags {
    pub(super) fn allowed(&self) -> Grants {
        self.allow
            .iter()
            .copied()
            .chain(self.runner.grants())
            .collect()
    }

    /// The agents of a bench, if there are several. The flags then name none.
    pub(super) fn take_several_agents(&mut self) -> Vec<String> {
        let mut seen = HashSet::new();
        self.agent.retain(|name| seen.insert(name.to_lowercase()));
        match self.agent.len() {
            0 | 1 => Vec::new(),
            _ => std::mem::take(&mut self.agent),
        }
    }

    /// The given flags that a journal records, as words of a command line.
    pub(super) fn remembered(&self, context: &Context) -> Vec<String> {
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let config = context.config.as_ref();
        let flags = [
            ("--config", text(config.map(|path| path.display()))),
            ("--agent", self.agent.first().cloned()),
            ("--agent-command", self.agent_command.clone()),
            ("--model", self.model.clone()),
            ("--effort", self.effort.clone()),
            ("--concurrency", text(self.concurrency)),
            ("--max-agents", text(self.max_agents)),
            ("--budget-usd", text(self.budget_usd)),
            ("--budget-tokens", text(self.budget_tokens)),
            (
                "--budget",
                text(self.budget.as_ref().map(|it| &it.as_typed)),
            ),
            ("--timeout", text(self.timeout)),
        ];
        let given = flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]));
        let routes = self.route.iter();
        let routes = routes.map(|(role, route)| ["--route".into(), format!("{role}={route}")]);
        given
            .chain(routes)
            .chain(self.runner.words())
            .flatten()
            .collect()
    }

    pub(super) fn limits(&self, earlier: Limits) -> Limits {
        let earlier = self
            .budget
            .as_ref()
            .map_or(earlier, |budget| budget.over(earlier));
        Limits {
            concurrency: self.concurrency.unwrap_or(earlier.concurrency),
            max_agents: self.max_agents.unwrap_or(earlier.max_agents),
            timeout_ms: self.timeout.map_or(earlier.timeout_ms, |seconds| {
                (seconds * 1000.0).ceil() as u64
            }),
            budget_usd: self.budget_usd.or(earlier.budget_usd),
            budget_tokens: self.budget_tokens.or(earlier.budget_tokens),
            ..earlier
        }
    }

    /// `earlier` with whatever these flags change. A model belongs to the agent it was chosen for.
    pub(super) fn agent(&self, earlier: AgentChoice, context: &Context) -> Result<AgentChoice> {
        ensure!(
            self.agent.len() <= 1,
            "give --agent once. Only a new `lab bench` takes several, to compare them"
        );
        let named = self.agent.first();
        let mut routes = earlier.routes.clone();
        routes.extend(self.route.clone());
        let mut choice = match (named, &self.agent_command) {
            (Some(name), _) if *name != earlier.name => AgentChoice {
                name: name.clone(),
                config: earlier.config,
                ..AgentChoice::default()
            },
            (_, Some(line)) => AgentChoice {
                name: "command".into(),
                command: Some(
                    split_command(line, &context.workspace.cwd).context("--agent-command")?,
                ),
                config: earlier.config,
                ..AgentChoice::default()
            },
            _ => earlier,
        };
        choice = self
            .runner
            .agent(choice, named.map(String::as_str), &context.workspace)?;
        choice.model = self.model.clone().or(choice.model);
        choice.effort = self.effort.clone().or(choice.effort);
        choice.routes = routes;
        Ok(choice)
    }
}

fn route(text: &str) -> Result<(String, Route), &'static str> {
    let usage = "write ROLE=AGENT or ROLE=AGENT:MODEL, like judge=claude:opus";
    let (role, target) = text.split_once('=').ok_or(usage)?;
    let (agent, model) = target.split_once(':').unwrap_or((target, ""));
    let [role, agent, model] = [role, agent, model].map(str::trim);
    if role.is_empty() || agent.is_empty() {
        return Err(usage);
    }
    let route = Route {
        agent: agent.into(),
        model: (!model.is_empty()).then(|| model.into()),
    };
    Ok((role.to_lowercase(), route))
}

pub(super) fn count(max: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=max as u64)
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or("expected a number above zero, like 0.5")
}
