//! What a run cost, where only some of its agents name a price.

use super::{Call, Code, Run, Usage};

impl Run {
    /// Its usage, with no cost if any reply came without a price: a part must not pass for the whole.
    pub(crate) fn total_usage(&self) -> Usage {
        let is_whole = !self.agent_calls().any(has_unpriced_reply);
        Usage {
            cost_usd: self.usage.cost_usd.filter(|_| is_whole),
            ..self.usage
        }
    }
}

/// No agent prices an attempt that was cut off, and one of those should not hide all other costs.
fn has_unpriced_reply(call: &Call) -> bool {
    let is_misfit = (call.failure()).is_some_and(|failure| failure.code == Code::ResultInvalid);
    let last = call
        .attempts
        .last()
        .filter(|_| call.succeeded() || is_misfit);
    last.is_some_and(|attempt| {
        let usage = attempt.trace.as_ref().and_then(|trace| trace.usage);
        usage.is_none_or(|usage| usage.cost_usd.is_none())
    })
}
