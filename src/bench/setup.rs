//! Turning the user's request into a bench's design. Mistakes are found here, before any call.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::design::{Design, FORMAT};
use super::gate::Gate;
use super::plan::BenchPlan;
use super::spec::Spec;
use super::tasks::{self, Task};
use super::{MAX_RUNS, arms, saved, targets, workspaces};
use crate::journal::{Evidence, Status};
use crate::run::{Invocation, start};
use crate::support::text::{did_you_mean, one_line};
use crate::support::timer::real_now;
use crate::workspace::{Workspace, new_run_id};

/// A bench whose checks have passed, and of which nothing is stored yet.
pub(super) struct Draft {
    pub(super) design: Design,
    pub(super) tasks: Vec<Task>,
    pub(super) plan: BenchPlan,
    /// What the user should know before the first call.
    pub(super) notices: Vec<String>,
}

pub(super) async fn design_bench(spec: &Spec, user: &impl Invocation) -> Result<Draft> {
    let (workspace, file) = (user.workspace(), &spec.tasks);
    let (mut tasks, is_bundled) = load_tasks(spec, workspace)?;
    let scorer_name = match &spec.scorer {
        Some(chosen) => chosen.clone(),
        None => targets::default_scorer(&tasks, file, is_bundled)?.into(),
    };
    let scorer = start::find(&scorer_name, None, workspace).context(
        "--scorer takes exact, number, choice, json, contains, regex, judge, command, tests, \
         python-function, check-24, check-sum, or a scaffold of yours",
    )?;
    // Before `--limit`, so that a task is read in the same way however many are used.
    let mut notices = targets::prepare(&mut tasks, &scorer_name, file)?;
    tasks.truncate(spec.limit.unwrap_or(usize::MAX));

    let has_workspaces = tasks.iter().any(Task::has_workspace);
    let (mut arms, scorer) = arms::matrix(spec, &scorer, has_workspaces, user).await?;
    let runs = (tasks.len() * arms.len()).saturating_mul(spec.repeat);
    ensure!(
        runs <= MAX_RUNS,
        "that is {runs} runs, and a bench makes at most {MAX_RUNS}. Lower --repeat or --limit"
    );

    let plan = BenchPlan::make(&arms, &scorer, &tasks, None, user).await?;
    for (arm, planned) in arms.iter_mut().zip(&plan.arms) {
        arm.variant.usual_model = planned.plan.model();
    }
    let task_file = workspace.typed_path(file.as_ref());
    for task in &mut tasks {
        let place = format!("{file}:{}", task.line);
        let checked = workspaces::locate_repo(task, &task_file).and_then(|()| plan.check(task));
        checked.context(place)?;
    }
    notices.extend(drop_unused_fields(&mut tasks, &plan));
    notices.extend(plan.notice_on_prices());
    let (now, evidence) = (real_now(), plan.evidence());
    if evidence != Evidence::Recorded {
        tasks.iter_mut().for_each(Task::forget_replies);
    }
    let digest = Sha256::digest(serde_json::to_vec(&tasks)?);
    let against = (spec.against.as_ref()).map(|wanted| saved::marks(wanted, workspace));
    let design = Design {
        format: FORMAT,
        bench: new_run_id(now),
        started: now,
        evidence,
        task_set: file.rsplit('/').next().unwrap_or_default().into(),
        tasks_digest: hex::encode(digest),
        arms,
        scorer,
        repeat: spec.repeat,
        seed: spec.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        settings: plan.settings(),
        record: recording_path(spec, evidence, workspace)?,
        gate: Gate {
            fail_below: spec.fail_below,
            against: against.transpose().context("--against")?,
        },
        status: Status::Running,
        error: None,
        masks: Vec::new(),
        task_masks: Vec::new(),
    };
    Ok(Draft {
        design,
        tasks,
        plan,
        notices,
    })
}

/// Also says whether they are a bundled set.
fn load_tasks(spec: &Spec, workspace: &Workspace) -> Result<(Vec<Task>, bool)> {
    let wanted = &spec.tasks;
    let path = workspace.typed_path(wanted.as_ref());
    if path.is_file() {
        return Ok((tasks::read_task_file(&path, wanted, &spec.fields)?, false));
    }
    let mut sets = workspace.task_sets();
    let Some((name, text)) = sets.find(|(name, _)| name.eq_ignore_ascii_case(wanted)) else {
        let names = Vec::from_iter(workspace.task_sets().map(|(name, _)| name));
        bail!(
            "there is no file or task set `{wanted}`.{}\nThe bundled sets are {}",
            did_you_mean(wanted, &names),
            names.join(", ")
        );
    };
    Ok((tasks::read_tasks(text, name, &spec.fields)?, true))
}

/// Returns a notice that names them, since one may hold something that the model needed.
fn drop_unused_fields(tasks: &mut [Task], plan: &BenchPlan) -> Option<String> {
    let mut unused = BTreeSet::new();
    for task in tasks {
        let dropped = (task.others).extract_if(.., |key, _| plan.scorer_field(key).is_none());
        unused.extend(dropped.map(|(key, _)| key));
    }
    let names = one_line(&Vec::from_iter(unused).join(", "), 300);
    (!names.is_empty()).then(|| {
        format!(
            "These fields are ignored: {names}. To show one to the model, add --field context=NAME."
        )
    })
}

/// A relative path is in the bench's folder.
fn recording_path(
    spec: &Spec,
    evidence: Evidence,
    workspace: &Workspace,
) -> Result<Option<PathBuf>> {
    let Some(named) = &spec.record else {
        return Ok(None);
    };
    ensure!(
        evidence == Evidence::Live,
        "--record saves a real agent's replies, and these would be {evidence}. Choose one with --agent"
    );
    ensure!(
        spec.agents.is_empty(),
        "--record saves one agent's replies. Record each --agent in a bench of its own"
    );
    let Some(path) = named.as_ref().map(|path| workspace.typed_path(path)) else {
        return Ok(Some("recorded.jsonl".into()));
    };
    let shown = path.display();
    ensure!(
        !path.exists(),
        "--record: {shown} exists already. Choose another name"
    );
    ensure!(
        path.parent().is_some_and(|folder| folder.is_dir()),
        "--record: there is no folder for {shown}. Make it first"
    );
    Ok(Some(path))
}
