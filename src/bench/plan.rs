//! The arms and the scorer, with their agents chosen and their grants and trust checked.

use std::path::Path;

use anyhow::{Result, ensure};

use super::design::{Arm, Variant};
use super::tasks::Task;
use crate::journal::{
    AgentChoice, COMMAND_INPUT, Evidence, Grant, Grants, Limits, Secrets, Settings,
};
use crate::run::{Invocation, Plan};
use crate::script::scaffold::Scaffold;
use crate::workspace::Workspace;

pub(super) struct PlannedArm {
    pub(super) definition: Arm,
    pub(super) scaffold: Scaffold,
    pub(super) plan: Plan,
}

pub(super) struct BenchPlan {
    /// Never empty.
    pub(super) arms: Vec<PlannedArm>,
    pub(super) scorer: PlannedArm,
    pub(super) fail_in_doubt: bool,
    /// The first arm's limits, with the budgets that all runs share.
    limits: Limits,
}

/// The user's choices, with one arm's agent and model in place of theirs.
struct ForArm<'a, U> {
    user: &'a U,
    variant: &'a Variant,
    is_scorer: bool,
}

impl BenchPlan {
    /// Checks grants and trust for each arm and the scorer, as `lab run` would.
    pub(super) async fn make(
        arms: &[Arm],
        scorer: &Arm,
        tasks: &[Task],
        earlier: Option<&Settings>,
        user: &impl Invocation,
    ) -> Result<Self> {
        let planned_arms = arms.iter().chain([scorer]);
        let needs = planned_arms.filter_map(|arm| arm.script.needs.as_ref());
        let declared: Grants = needs.flat_map(Grants::iter).collect();
        // Then no run sees a file of the user's, and `[project]` is about some other project.
        let on_own_files = (tasks.iter()).all(|task| task.has_workspace() && task.repo.is_none());
        let mut limits = None;
        let mut plan_arm = async |arm: &Arm, is_scorer: bool| -> Result<PlannedArm> {
            // A grant goes to the scripts that declare it, or else to those with no `needs`.
            let has_command = arm.set.iter().any(|(key, _)| key == COMMAND_INPUT);
            let allowed = user.allowed().filter(|grant| match &arm.script.needs {
                _ if grant == Grant::Shell && has_command => true,
                Some(needs) => needs.has(grant),
                None => !declared.has(grant),
            });
            let scaffold = Scaffold::parse(&arm.script.file, arm.script.source.clone())?;
            let user = ForArm {
                user,
                variant: &arm.variant,
                is_scorer,
            };
            let mut plan = Plan::make(&arm.script, allowed, on_own_files, earlier, &user).await?;
            let own_limits = &mut plan.settings.limits;
            limits.get_or_insert(*own_limits);
            // The bench enforces the budgets, over all its runs together.
            (own_limits.budget_usd, own_limits.budget_tokens) = (None, None);
            Ok(PlannedArm {
                definition: arm.clone(),
                scaffold,
                plan,
            })
        };
        let mut planned_arms: Vec<PlannedArm> = Vec::new();
        for arm in arms {
            planned_arms.push(plan_arm(arm, false).await?);
            let [first, last] =
                [0, planned_arms.len() - 1].map(|at| planned_arms[at].plan.evidence());
            ensure!(
                first == last,
                "one --agent is {first} and another is {last}, and they cannot be compared. Leave one out"
            );
        }
        Ok(Self {
            arms: planned_arms,
            scorer: plan_arm(scorer, true).await?,
            limits: limits.unwrap_or_default(),
            fail_in_doubt: false,
        })
    }

    /// The bench's settings, with the grants of all the arms and the scorer together.
    pub(super) fn settings(&self) -> Settings {
        let plans = self.arms.iter().chain([&self.scorer]).map(|it| &it.plan);
        Settings {
            grants: plans.flat_map(|plan| plan.settings.grants.iter()).collect(),
            limits: self.limits,
            ..self.arms[0].plan.settings.clone()
        }
    }

    pub(super) fn keys(&self) -> &Secrets {
        &self.scorer.plan.keys
    }

    pub(super) fn evidence(&self) -> Evidence {
        self.arms[0].plan.evidence()
    }

    /// A warning if two models would be charged at one price, which would hide the cheaper.
    pub(super) fn notice_on_prices(&self) -> Option<String> {
        let general = self.arms.iter().filter(|arm| arm.plan.has_general_price());
        let choices = Vec::from_iter(general.map(|arm| &arm.plan.settings.agent));
        let has_twin = |one: &&&AgentChoice| {
            (choices.iter()).any(|other| other.name == one.name && other.model != one.model)
        };
        let name = &choices.iter().find(has_twin)?.name;
        Some(format!(
            "Several models of `{name}` will be charged at its one `price`. Give each its own, \
             under [agents.{name}.prices] in lab.toml."
        ))
    }
}

impl<U: Invocation> Invocation for ForArm<'_, U> {
    fn workspace(&self) -> &Workspace {
        self.user.workspace()
    }

    fn config(&self) -> Option<&Path> {
        self.user.config()
    }

    fn allowed(&self) -> Grants {
        self.user.allowed()
    }

    fn agent(&self, earlier: AgentChoice) -> Result<AgentChoice> {
        Ok(self.variant.over(self.user.agent(earlier)?))
    }

    fn limits(&self, earlier: Limits) -> Limits {
        self.user.limits(earlier)
    }

    fn needs_agent_tools(&self) -> bool {
        !self.is_scorer
    }

    async fn confirm_trust(&self, reason: &str) -> Result<()> {
        self.user.confirm_trust(reason).await
    }
}
