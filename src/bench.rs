//! Comparing scaffolds over many runs: a bench's design, its stored results and their summary.
//!
//! Each *arm* is a scaffold with its agent and settings, and a *trial* is one run of one arm on one task,
//! with its score. A [`Job`] runs the trials.

mod arms;
mod comparison;
mod design;
mod export;
pub(crate) mod folders;
mod forecast;
#[cfg(test)]
mod fuzz;
mod gate;
mod inputs;
mod job;
mod marks;
mod plan;
mod reading;
mod recording;
mod retries;
mod row;
mod runner;
pub(crate) mod saved;
mod secrets;
mod setup;
mod spec;
mod statistics;
mod store;
mod summary;
mod sweep;
mod targets;
mod tasks;
mod trial;
mod workspaces;

pub(crate) use self::arms::BASELINE;
pub(crate) use self::comparison::Comparison;
pub(crate) use self::design::{Arm, Design, FORMAT, Place};
pub(crate) use self::export::csv;
pub(crate) use self::gate::Gate;
pub(crate) use self::job::{Job, Start};
pub(crate) use self::marks::Change;
pub(crate) use self::reading::reply_of;
pub(crate) use self::recording::recording;
pub(crate) use self::row::BenchRow;
pub(crate) use self::spec::Spec;
pub(crate) use self::store::{
    Bench, CSV_FILE, DESIGN_FILE, RESULTS_FILE, SUMMARY_FILE, TASKS_FILE,
};
pub(crate) use self::summary::{ArmSummary, CostUnit, Summary};
pub(crate) use self::tasks::{Sample, Task, read_task_file, read_tasks};
pub(crate) use self::trial::{Mark, Score, Spending, Trial};

pub(crate) const MAX_RUNS: usize = 100_000;
