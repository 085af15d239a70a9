//! How far a page may take a run, and what to tell its reader when that is not far enough.

use crate::journal::{Call, Code, Limits, Run};
use crate::support::text::{dollars, plural};

/// The limits among the flags of `lab serve`. Each is for one run and its retries.
pub(crate) struct PageLimits {
    pub(crate) max_agents: Option<usize>,
    pub(crate) budget_usd: Option<f64>,
    pub(crate) budget_tokens: Option<u64>,
}

impl PageLimits {
    /// The flags for a new run, whose input may ask for a limit of its own.
    pub(super) fn to_start(&self, is_simulated: bool, asked: Option<f64>) -> Vec<String> {
        let usual = Limits::default().max_agents;
        let asks_too_much = !is_simulated && asked.is_some_and(|asked| asked > usual as f64);
        let max_agents = self.max_agents.or(asks_too_much.then_some(usual));
        self.flags(is_simulated, max_agents)
    }

    pub(super) fn to_resume(&self, run: &Run) -> Vec<String> {
        self.flags(run.is_simulated(), Some(self.max_agents_for(run)))
    }

    fn flags(&self, is_simulated: bool, max_agents: Option<usize>) -> Vec<String> {
        let mut flags = Vec::from_iter(max_agents.map(|max| format!("--max-agents={max}")));
        // The simulator would refuse a budget.
        if !is_simulated {
            flags.extend(self.budget_usd.map(|usd| format!("--budget-usd={usd}")));
            flags.extend(self.budget_tokens.map(|n| format!("--budget-tokens={n}")));
        }
        flags
    }

    /// With no `--max-agents`, a run at its limit may continue to the usual one, and a free run further.
    pub(super) fn max_agents_for(&self, run: &Run) -> usize {
        let (own, made) = (run.settings.limits.max_agents, run.spent().agent_calls);
        let usual = Limits::default().max_agents;
        match self.max_agents {
            Some(max) => max,
            None if made < own => own,
            None if run.is_simulated() => made.saturating_mul(2).clamp(usual, Limits::MAX_AGENTS),
            None => own.max(usual),
        }
    }

    /// Why a resume from a page would stop again at once.
    pub(super) fn obstacle(&self, run: &Run) -> Option<String> {
        let code = run.error().map(|error| error.code);
        let is_failed_agent = |call: &Call| call.agent().is_some() && call.failed();
        let needs_calls = matches!(code, Some(Code::MaxAgents | Code::BudgetExhausted))
            || (run.status.is_final() && run.all_calls().any(is_failed_agent));
        if !needs_calls {
            return None;
        }
        let (own, spent) = (run.settings.limits, run.spent());
        let is_real = !run.is_simulated();
        let usd = self.budget_usd.filter(|_| is_real).or(own.budget_usd);
        let tokens = self.budget_tokens.filter(|_| is_real).or(own.budget_tokens);
        let max_agents = self.max_agents_for(run);
        let limit = if spent.agent_calls >= max_agents {
            plural(max_agents, "agent call")
        } else if let Some(usd) = usd.filter(|usd| spent.usage.cost_usd >= Some(*usd)) {
            dollars(usd)
        } else if let Some(tokens) = tokens.filter(|tokens| run.budgeted_tokens() >= *tokens) {
            format!("{tokens} tokens")
        } else {
            own.budget_ms.filter(|ms| spent.duration_ms >= *ms)?;
            "its time limit".into()
        };
        Some(format!("A page may not take this run past {limit}."))
    }
}
