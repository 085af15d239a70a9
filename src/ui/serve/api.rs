//! The routes behind a chapter's Run button.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use regex::regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::form::{self, Files, Filled};
use super::{ApiError, Shared, commands, live_runs, off_thread};
use crate::journal::{self, Status};
use crate::run::start::is_example_on_practice;
use crate::workspace::ScaffoldFiles;

type Served = State<Arc<Shared>>;

impl Shared {
    /// Accepts only a name, although `lab run` would also take a path.
    fn scaffold(&self, name: &str) -> Result<ScaffoldFiles, ApiError> {
        if name.starts_with(['-', '.']) || !self.workspace.scaffold_names().contains(name) {
            return Err(ApiError::missing(format!("there is no scaffold `{name}`")));
        }
        let found = self.workspace.scaffold(name, None);
        let unreadable = |error| ApiError(StatusCode::CONFLICT, format!("{error:#}"));
        found.map_err(unreadable)
    }

    /// The path of a run's journal. Accepts only a full id.
    pub(super) fn journal(&self, id: &str) -> Result<PathBuf, ApiError> {
        let is_id = id
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let path = self.workspace.run_dir(id).join(journal::FILE_NAME);
        let found = (is_id && !id.starts_with('-') && path.is_file()).then_some(path);
        found.ok_or_else(|| ApiError::missing(format!("there is no run `{id}`")))
    }

    /// Runs `lab`, and responds with the JSON that it prints.
    async fn lab(&self, words: Vec<String>) -> Result<Response, ApiError> {
        let mut printed = commands::lab(words, &self.workspace.cwd).await?;
        if printed["status"] == "failed"
            && let Some(Value::String(message)) = printed.pointer_mut("/error/message")
            && regex!("--(allow|trust-workspace|budget-usd|budget-tokens)").is_match(message)
        {
            *message += "\nGive such flags to `lab serve` when you start it. A page cannot.";
        }
        let status = match printed["error"]["code"].as_str() {
            Some("BAD_INPUT") => StatusCode::BAD_REQUEST,
            Some("IN_DOUBT") => StatusCode::CONFLICT,
            _ => StatusCode::OK,
        };
        Ok((status, Json(printed)).into_response())
    }
}

pub(super) async fn form(
    State(shared): Served,
    Path(name): Path<String>,
) -> Result<Json<Value>, ApiError> {
    off_thread(move || {
        let found = shared.scaffold(&name)?;
        let mut rows = shared.workspace.rows(None).0;
        rows.retain(|row| row.scaffold == found.scaffold.name);
        let unfinished = rows.last().filter(|row| !row.status.is_final());
        let running = rows.iter().filter(|row| row.status == Status::Running);
        Ok(Json(json!({
            "fields": form::fields(&found.scaffold.meta),
            "agents": shared.permissions.agents,
            "unfinished": unfinished.map(|row| &row.run),
            "running": Vec::from_iter(running.map(|row| &row.run)),
            "has_practice": is_example_on_practice(&found),
        })))
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    scaffold: String,
    agent: Option<String>,
    #[serde(default)]
    fields: Filled,
    files: Option<Files>,
}

pub(super) async fn start(
    State(shared): Served,
    Json(start): Json<Start>,
) -> Result<Response, ApiError> {
    let found = shared.scaffold(&start.scaffold)?;
    let permissions = &shared.permissions;
    let agent = permissions.agent(start.agent.as_deref())?;
    let input = form::read(&found, start.fields, start.files)?;
    let words = [
        vec!["run".into(), start.scaffold],
        agent.choice.clone(),
        permissions
            .limits
            .to_start(agent.simulated, input.max_agents),
        permissions.flags(found.scaffold.meta.needs.as_ref(), &input.value),
        input.flags,
    ];
    shared.lab(words.concat()).await
}

#[derive(Deserialize)]
pub(super) struct Seen {
    seen: Option<String>,
}

/// Pages poll this route. A stream would be neater, but a browser opens only six to one server.
pub(super) async fn run_status(
    State(shared): Served,
    Path(id): Path<String>,
    Query(Seen { seen }): Query<Seen>,
) -> Result<Response, ApiError> {
    off_thread(move || {
        let journal = shared.journal(&id)?;
        let is_seen = |version: &String| seen.as_ref() == Some(version);
        if is_seen(&live_runs::version(&journal)?) {
            return Ok(StatusCode::NO_CONTENT.into_response());
        }
        let described =
            shared
                .live_runs
                .describe(&journal, &shared.permissions, &shared.workspace.root)?;
        let json = [(header::CONTENT_TYPE, "application/json")];
        Ok(match is_seen(&described.version) {
            true => StatusCode::NO_CONTENT.into_response(),
            false => (json, described.json).into_response(),
        })
    })
    .await
}

pub(super) async fn cancel(
    State(shared): Served,
    Path(id): Path<String>,
) -> Result<Response, ApiError> {
    shared.journal(&id)?;
    shared.lab(vec!["cancel".into(), id]).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Resume {
    answer: Option<String>,
    in_doubt: Option<String>,
    /// The `version` that the page showed, which names the question that `answer` is for.
    seen: Option<String>,
}

pub(super) async fn resume(
    State(shared): Served,
    Path(id): Path<String>,
    Json(resume): Json<Resume>,
) -> Result<Response, ApiError> {
    let _resuming = shared.resuming.lock().await;
    let (path, workspace) = (shared.journal(&id)?, shared.workspace.clone());
    let dir = workspace.run_dir(&id);
    let (run, version, retry) = off_thread(move || {
        let retry = Some(workspace.latest_retry(dir.clone())).filter(|latest| *latest != dir);
        Ok((journal::read(&path)?, live_runs::version(&path)?, retry))
    })
    .await?;
    let permissions = &shared.permissions;
    permissions.agent_of(&run)?;
    let is_stale = resume.seen.is_some_and(|seen| seen != version);
    if is_stale || (retry.is_some() && resume.answer.is_some()) {
        let why = "The run had changed since this page showed it, so nothing was done. Look again.";
        return Err(ApiError(StatusCode::CONFLICT, why.into()));
    }
    // `lab resume` would continue that retry, which this page has not shown.
    if let Some(retry) = retry {
        let words = vec!["view".into(), retry.to_string_lossy().into()];
        let mut printed = commands::lab(words, &shared.workspace.cwd).await?;
        printed["already_retried"] = true.into();
        return Ok(Json(printed).into_response());
    }
    let mut words = vec!["resume".into(), id];
    words.extend(resume.answer.map(|answer| format!("--answer={answer}")));
    words.extend(resume.in_doubt.map(|choice| format!("--in-doubt={choice}")));
    words.extend(permissions.limits.to_resume(&run));
    let script = &run.header.script;
    words.extend(permissions.flags(script.needs.as_ref(), &script.input));
    shared.lab(words).await
}
