//! What a resume would have to do about the calls of a run that has stopped.

use super::{Call, Code, Failure, Request, Run};

impl Run {
    /// Whether a resume would make any of its failed calls again.
    pub(crate) fn is_worth_retrying(&self) -> bool {
        self.all_calls().any(Call::is_worth_retrying)
    }

    pub(crate) fn calls_in_doubt(&self) -> impl Iterator<Item = &Call> {
        self.all_calls().filter(|call| call.is_in_doubt())
    }
}

impl Call {
    /// A script may expect a file to be missing, but nobody plans on an agent failing.
    fn is_worth_retrying(&self) -> bool {
        let is_passing = |failure: &Failure| {
            matches!(
                failure.code,
                Code::NotGranted | Code::ShellFailed | Code::InDoubt
            )
        };
        self.failed() && (self.agent().is_some() || self.failure().is_some_and(is_passing))
    }

    /// Whether it was cut off at a point where it may have changed something.
    pub(crate) fn is_in_doubt(&self) -> bool {
        let repeatable = !matches!(*self.request, Request::Agent(_) | Request::Command(_));
        let cut_off = self.attempts.last().is_some_and(|attempt| {
            let problem = attempt.problem.as_ref();
            attempt.start.grants.has_effects()
                && problem.is_none_or(|p| p.code == Code::Interrupted)
        });
        cut_off && !repeatable && self.end.is_none() && !self.cancel_requested
    }
}
