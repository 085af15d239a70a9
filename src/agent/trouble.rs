//! Sorting an agent's failure by what should happen next: try again, suspend, or fail the call.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use crate::journal::{Code, Failure, Millis};
use crate::text::{clip, duration};

/// The rest is in the call's log.
const LONGEST_MESSAGE: usize = 1800;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Trouble {
    pub(crate) failure: Failure,
    /// How long the provider asked us to wait.
    pub(crate) wait: Option<Millis>,
    /// It outlasted the agent's own retries, so ours would add nothing.
    pub(crate) is_lasting: bool,
}

/// First match wins: a spent quota is also a 429. A bare number is no status, since it may be a
/// line of a traceback.
const SIGNS: [(Code, &str); 4] = [
    (
        Code::QuotaExhausted,
        r"usage limit|quota|credit balance|out of credits|(hit|reached) your \w* ?limit|(hour|daily|weekly|session) limit|STATUS402",
    ),
    (
        Code::LoginRequired,
        r"not (logged|signed) in|please (log|sign) ?in|(log|sign) ?in (required|first|again)|run \W?\w* ?/?login|logged out|unauthori[sz]ed|unauthenticated|not authenticated|failed to authenticate|authentication[ _](error|failed|required)|(invalid|missing|incorrect|no) (x-)?api[ _-]key|api[ _-]key (is )?(not set|not valid|missing|invalid)|missing environment variable|token (has )?expired|STATUS401",
    ),
    (
        Code::RateLimited,
        r"rate[ _-]?limit|too many requests|overloaded|STATUS(429|529)",
    ),
    (
        Code::EndpointDown,
        r"connection (refused|reset|error|failed)|fetch failed|cannot connect|econnrefused|econnreset|enotfound|eai_again|unable to connect|could not resolve host|network is unreachable|service unavailable|temporarily unavailable|bad gateway|internal server error|STATUS50[0234]",
    ),
];

impl Trouble {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Failure::new(code, message).into()
    }

    pub(crate) fn cancelled() -> Self {
        Failure::cancelled().into()
    }

    pub(super) fn timed_out(limit: Duration) -> Self {
        let limit = duration(limit.as_millis() as u64);
        let message = format!("no answer within {limit}. Allow longer with --timeout SECONDS");
        Self::new(Code::AgentTimeout, message)
    }

    pub(super) fn too_long() -> Self {
        Self::new(Code::AgentFailed, "the reply is over the limit of 16 MiB")
    }

    pub(super) fn no_result(stderr: &str) -> Self {
        let message = format!("the agent ended without a result. {}", last_words(stderr));
        Self::from_message(message.trim_end(), None)
    }

    /// From the agent's own words, and the HTTP status if it gave one.
    pub(super) fn from_message(message: &str, status: Option<u64>) -> Self {
        static PATTERNS: LazyLock<Vec<(Code, Regex)>> = LazyLock::new(|| {
            let compile = |signs: &str| {
                let signs = signs.replace("STATUS", r"(http|status|error|code)\W{0,4}");
                Regex::new(&format!("(?i-u){signs}").replace(r"\W", r"[ -/:-@\[-`]"))
            };
            let compiled =
                SIGNS.map(|(code, signs)| (code, compile(signs).expect("a valid pattern")));
            compiled.into()
        });
        let by_words = PATTERNS.iter().find(|(_, signs)| signs.is_match(message));
        let code = match (by_words.map(|(code, _)| *code), status) {
            (Some(Code::QuotaExhausted), _) | (_, Some(402)) => Code::QuotaExhausted,
            (_, Some(401 | 403)) => Code::LoginRequired,
            (_, Some(429 | 529)) => Code::RateLimited,
            (_, Some(408 | 500..)) => Code::EndpointDown,
            (Some(code), None) => code,
            _ => Code::AgentFailed,
        };
        let message = match message.trim() {
            "" => "the agent reported an error, and did not say what it was".into(),
            said => clip(said, LONGEST_MESSAGE),
        };
        Self {
            failure: Failure::new(code, &*message),
            wait: requested_wait(&message),
            is_lasting: false,
        }
    }

    pub(super) fn from_exit(status: i32, output: &str) -> Self {
        let message = match last_words(output) {
            "" => format!("the agent exited with status {status}, and said nothing"),
            said => format!("the agent exited with status {status}: {said}"),
        };
        match status {
            // A wrapper script's way of saying that the program it runs is not there.
            126 | 127 => Self::new(Code::AgentMissing, message),
            _ => Self::from_message(&message, None),
        }
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self {
            failure,
            wait: None,
            is_lasting: false,
        }
    }
}

pub(super) fn last_words(output: &str) -> &str {
    let output = output.trim();
    &output[output.ceil_char_boundary(output.len().saturating_sub(1500))..]
}

fn requested_wait(message: &str) -> Option<Millis> {
    static WAIT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i-u)(?:retry[ _-]?(?:after|in)|try again (?:after|in))[ :="]*([0-9]+(?:\.[0-9]+)?) ?(ms|milli|m|h|)"#)
            .expect("a valid pattern")
    });
    let (_, [amount, unit]) = WAIT.captures(message)?.extract();
    let unit = match unit.to_lowercase().as_str() {
        "ms" | "milli" => 1.0,
        "m" => 60_000.0,
        "h" => 3_600_000.0,
        _ => 1000.0,
    };
    Some((amount.parse::<f64>().ok()? * unit) as Millis)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_are_sorted_by_their_words() {
        for (message, code) in [
            ("Please log in", Code::LoginRequired),
            ("Not logged in · Please run /login", Code::LoginRequired),
            ("HTTP 401", Code::LoginRequired),
            ("429: you exceeded your current quota", Code::QuotaExhausted),
            ("You've hit your usage limit", Code::QuotaExhausted),
            ("Error: 429", Code::RateLimited),
            ("API Error: Connection error.", Code::EndpointDown),
            (
                "File \"agent.py\", line 429, in main\nKeyError",
                Code::AgentFailed,
            ),
        ] {
            assert_eq!(
                Trouble::from_message(message, None).failure.code,
                code,
                "{message}"
            );
        }
    }

    #[test]
    fn a_providers_wait_is_read_in_its_own_unit() {
        for (message, wait) in [
            ("Retry-After: 7", Some(7000)),
            ("Please try again in 1.5s.", Some(1500)),
            ("try again in 250ms", Some(250)),
            ("retry after 2 minutes", Some(120_000)),
            ("try again later", None),
        ] {
            assert_eq!(requested_wait(message), wait, "{message}");
        }
    }
}
