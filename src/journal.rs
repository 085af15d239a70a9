//! The journal: a run's only source of truth.
//!
//! An [`Entry`] is one line. [`Writer`] appends entries, [`read`] gets them back, and [`Run`] is the
//! one fold from which the terminal, the report and the run index all take what they show.

mod changes;
mod chat;
mod cost;
mod event;
mod failure;
mod fold;
mod follower;
mod footprint;
mod gate;
mod grant;
mod header;
mod reader;
mod recovery;
mod request;
mod secrets;
mod sensitive;
mod texts;
mod usage;
mod writer;

pub(crate) use changes::{BranchChanges, Changes, FileChange};
pub(crate) use chat::{ChatTurn, Conversation, Message, Speaker, ToolCall, ToolSpec};
pub(crate) use event::{
    AttemptStart, Ending, Entry, Event, Mask, Outcome, Record, Reused, Status, ToolUse, Trace,
};
pub(crate) use failure::{Code, Failure};
pub(crate) use fold::{Attempt, Call, CallCounts, Run};
pub(crate) use follower::{Follower, Stamp};
pub(crate) use footprint::{Change, Digest, Footprint, TreeState};
pub(crate) use gate::Gate;
pub(crate) use grant::{COMMAND_INPUT, Grant, Grants};
pub(crate) use header::{
    AgentChoice, Dialect, Evidence, FORMAT, Header, Limits, LinkKind, Project, Route, RunLink,
    Script, Settings, SoftLimits, Spent,
};
pub(crate) use reader::{is_held, read, read_bytes, read_header, read_in, salvage};
pub(crate) use request::{
    Access, AgentRequest, BUNDLED_SERVER, CommandRequest, McpRequest, Question, QuestionStyle,
    Request,
};
pub(crate) use secrets::Secrets;
pub(crate) use sensitive::MIN_ENV_SECRET_LENGTH;
pub(crate) use texts::{Edit, Texts, texts};
pub(crate) use usage::Usage;
pub(crate) use writer::{Writer, lock};

/// Calls of every kind are numbered from 1, in the order in which the script made them.
pub(crate) type CallId = u32;

/// A duration, or a time since the Unix epoch.
pub(crate) type Millis = u64;

/// The journal's name inside a run's folder.
pub(crate) const FILE_NAME: &str = "journal.jsonl";

/// Beside the journal of a run, or the results of a bench.
pub(crate) const REPORT_FILE: &str = "report.html";
