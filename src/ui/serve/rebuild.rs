//! Rebuilding `site/` while an author edits, and telling open pages of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde_json::{Value, json};
use tokio::process::Command;
use tokio::sync::Mutex;

use super::sources::{self, Snapshot};
use super::{ApiError, Shared};
use crate::book;
use crate::support::book_root::is_mdbook;
use crate::workspace::SITE_MARKER;

const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// Receives each build's summary, or its error.
pub(crate) type BuildReporter = fn(Result<&str, &str>);

pub(super) struct Rebuilder {
    root: PathBuf,
    site: PathBuf,
    report: BuildReporter,
    /// Why the latest build failed.
    error: Mutex<Option<String>>,
}

impl Rebuilder {
    /// Starts watching, if `root` has a book's sources. A missing site is built before this returns.
    pub(super) async fn start(root: &Path, report: BuildReporter) -> Option<Arc<Self>> {
        book::root_above(root).ok().filter(|found| *found == root)?;
        // A project's own mdBook gets no `site/` that nobody asked for.
        if is_mdbook(root) && !root.join("site").join(SITE_MARKER).is_file() {
            return None;
        }
        let rebuilder = Arc::new(Self {
            root: root.into(),
            site: root.join("site"),
            report,
            error: Mutex::default(),
        });
        let mut built = Snapshot::of(root);
        match fs::metadata(rebuilder.site.join(SITE_MARKER)).and_then(|it| it.modified()) {
            Ok(time) if sources::changed_since(root, time) => built = Snapshot::default(),
            Ok(_) => {}
            Err(_) => rebuilder.build().await,
        }
        tokio::spawn(rebuilder.clone().watch(built));
        Some(rebuilder)
    }

    /// The workspace's own site, once there is one.
    pub(super) fn site(&self) -> Option<&PathBuf> {
        Some(&self.site).filter(|site| site.join(SITE_MARKER).is_file())
    }

    /// The site's digest, which a `sync-docs` in a terminal changes too. Empty if there is no site.
    pub(super) fn version(&self) -> String {
        let digest = fs::read_to_string(self.site.join(SITE_MARKER)).unwrap_or_default();
        digest.chars().filter(char::is_ascii_hexdigit).collect()
    }

    async fn watch(self: Arc<Self>, mut built: Snapshot) {
        let mut previous = Snapshot::default();
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let root = self.root.clone();
            let Ok(now) = tokio::task::spawn_blocking(move || Snapshot::of(&root)).await else {
                return;
            };
            // An editor or git may be part of the way through writing, so wait for a quiet interval.
            if now != built && now == previous {
                self.build().await;
                built = now;
            } else {
                previous = now;
            }
        }
    }

    async fn build(&self) {
        let outcome = sync_docs(&self.root).await.map_err(|it| format!("{it:#}"));
        (self.report)(outcome.as_deref().map_err(String::as_str));
        *self.error.lock().await = outcome.err();
    }
}

/// In a process of its own, so that the server keeps none of a build's memory or caches.
async fn sync_docs(root: &Path) -> Result<String> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("sync-docs").current_dir(root);
    command.env("NO_COLOR", "1").stdin(Stdio::null());
    let output = command.output().await;
    let output = output.context("cannot start `lab`. Start `lab serve` again")?;
    let said = String::from_utf8_lossy(&output.stderr);
    let said = said.trim().trim_start_matches("error: ").to_owned();
    ensure!(!said.is_empty(), "the build ended with {}", output.status);
    ensure!(output.status.success(), said);
    Ok(said)
}

pub(super) async fn status(State(shared): State<Arc<Shared>>) -> Result<Json<Value>, ApiError> {
    let no_sources = || ApiError::missing("this workspace has no book to build");
    let rebuilder = shared.rebuilder.as_ref().ok_or_else(no_sources)?;
    let error = rebuilder.error.lock().await.clone();
    let status = json!({ "version": rebuilder.version(), "error": error });
    Ok(Json(status))
}

/// The script is no part of the theme, so it works whatever an author has done to that.
pub(super) async fn script() -> impl IntoResponse {
    let media_type = [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")];
    (media_type, include_str!("reload.js"))
}
