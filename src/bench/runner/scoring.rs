//! Marking one run of a bench.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{EarlyStop, RunSpec, Runner};
use crate::bench::inputs::Output;
use crate::bench::plan::PlannedArm;
use crate::bench::{Score, Task, reading, workspaces};
use crate::journal::Run;
use crate::script::vm::PureScorer;
use crate::workspace::Workspace;

/// The bundled scorers that only compute, and so need no run of their own.
const PURE_SCORERS: [&str; 7] = [
    "exact", "number", "choice", "json", "contains", "regex", "check-24",
];

/// The answer of a run that only edited files.
static NO_TEXT: Value = Value::String(String::new());

/// `None` for any other scorer, or for a copy that the user has edited.
pub(super) fn pure_scorer(scorer: &PlannedArm, workspace: &Workspace) -> Option<PureScorer> {
    let scaffold = &scorer.scaffold;
    let name = PURE_SCORERS.iter().find(|name| **name == scaffold.name)?;
    let bundled = workspace.bundled(&format!("scorers/{name}.js"))?;
    (bundled == scaffold.source).then(|| PureScorer::new(&scaffold.file, &scaffold.body))
}

impl Runner<'_> {
    pub(super) async fn score(
        &self,
        run: &Run,
        reply: &str,
        task: &Task,
    ) -> Result<Score, EarlyStop> {
        let output = Output {
            answer: Some(run.answer())
                .filter(|it| !it.is_null())
                .unwrap_or(&NO_TEXT),
            result: run.result(),
            reply,
            answer_marker: reading::answer_marker(run),
        };
        let input = match self.plan.scorer_input(task, &output) {
            Ok(input) => input,
            Err(error) => return Ok(Score::unmarkable(&error)),
        };
        // If it fails, a run of its own gives the error its line.
        if let Some(pure_scorer) = &self.pure_scorer
            && let Ok(result) = pure_scorer.lock().await.mark(input.value.clone()).await
        {
            return Ok(Score::from_result(&result));
        }
        let key: [u8; 32] = Sha256::digest(input.value.to_string()).into();
        if let Some(score) = self.state.borrow().scores.get(&key) {
            return Ok(score.clone());
        }
        let files =
            (task.has_workspace()).then(|| workspaces::files_to_mark(task, run, &self.workspace));
        let files = match files.transpose() {
            Ok(files) => files,
            Err(error) => return Ok(Score::unmarkable(&error)),
        };
        let spec = RunSpec {
            id: format!("{}.score", run.header.run),
            arm: &self.plan.scorer,
            input,
            // With the same seed, a simulated judge would repeat the draws of the call it judges.
            seed: run.header.seed + 1,
            truth: self.plan.truth(task),
            recording: Default::default(),
            files: files.as_ref().map(|folder| folder.path()),
        };
        let scoring = self.finish(spec).await?;
        if let Some(id) = &scoring.header.practice {
            // No later run may come across the hidden tests.
            fs::remove_dir_all(self.workspace.working_folder(Some(id))).ok();
        }
        let score = Score::from_scorer(&scoring);
        if scoring.calls.is_empty() {
            self.state.borrow_mut().scores.insert(key, score.clone());
        }
        if scoring.calls.is_empty() || scoring.is_simulated() {
            fs::remove_dir_all(self.workspace.run_dir(&scoring.header.run)).ok();
        }
        Ok(score)
    }
}
