//! The integration tests: a module per feature, all run against the real executables.
//!
//! Tests marked `#[ignore]` are slow, or need more than Rust: Linux, Chromium and the npm packages that
//! `.ci/install-tools` installs. `.ci/run` runs them too.

mod doctor;
mod driver;

mod access;
mod acp;
mod agents;
mod answer_marker;
mod architecture;
mod bad_input;
mod bench;
mod book;
mod browser;
mod budgets;
mod chat;
mod check;
mod commands;
mod compare;
mod completions;
mod config;
mod conformance;
mod contract;
mod decoders;
mod effects;
mod exercises;
mod findings;
mod first_run;
mod format_1;
mod format_2;
mod gate;
mod git_changes;
mod globals;
mod graph;
mod http;
mod init;
mod languages;
#[cfg(target_os = "linux")]
mod launchers;
mod limits;
mod lookup;
mod manual;
#[cfg(target_os = "linux")]
mod mcp;
mod new;
mod other_books;
mod output;
mod pages;
mod patterns;
mod personas;
mod pins;
mod platform;
mod playground;
mod plugin;
mod pooling;
#[cfg(target_os = "linux")]
mod processes;
mod projects;
mod publishing;
mod reading;
mod real_claude;
mod real_claude_edits;
mod real_claude_faults;
mod recovery;
mod replies;
mod routes;
mod runaway;
mod runners;
mod sandbox;
mod schema;
mod script_errors;
mod serve;
mod streams;
mod surface;
mod sync_docs;
mod terminal;
mod watch;
mod workshop;
mod worktrees;
