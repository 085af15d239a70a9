//! What a scaffold and its agents may do.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A script that runs a command only when it is given one, in this input, does not declare `shell`.
pub(crate) const COMMAND_INPUT: &str = "verifyCmd";

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grant {
    Read,
    Write,
    Shell,
    Web,
}

serde_plain::derive_display_from_serialize!(Grant);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Grants(BTreeSet<Grant>);

impl Grants {
    pub(crate) fn has(&self, grant: Grant) -> bool {
        self.0.contains(&grant)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Grant> + '_ {
        self.0.iter().copied()
    }

    pub(crate) fn filter(&self, keep: impl Fn(Grant) -> bool) -> Self {
        self.iter().filter(|grant| keep(*grant)).collect()
    }

    /// Whether the holder can do something that must not be repeated blindly.
    pub(crate) fn has_effects(&self) -> bool {
        self.has(Grant::Write) || self.has(Grant::Shell)
    }

    /// Whether the holder works in the workspace, not in an empty folder.
    pub(crate) fn enters_workspace(&self) -> bool {
        self.has(Grant::Read) || self.has_effects()
    }
}

impl FromIterator<Grant> for Grants {
    fn from_iter<I: IntoIterator<Item = Grant>>(grants: I) -> Self {
        Self(grants.into_iter().collect())
    }
}

/// As `--allow` takes them, or `none`.
impl fmt::Display for Grants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.pad("none");
        }
        let names: Vec<String> = self.iter().map(|grant| grant.to_string()).collect();
        f.pad(&names.join(","))
    }
}
