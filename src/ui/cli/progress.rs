//! A run's progress on standard error: a line for each event, and at a terminal a live line below.

use std::collections::{BTreeMap, HashMap};
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::{self, BAD, BOLD, DIM, GOOD, NOTICE, paint};
use crate::journal::{Call, CallId, Event, Grant, Request, Run, Settings};
use crate::runtime::engine::Watcher;
use crate::support::text::{command_line, dollars, duration, one_line, printable};
use crate::view::call::last_line;

pub(super) struct RunProgress {
    live: Option<ProgressBar>,
    running: BTreeMap<CallId, String>,
    finished: usize,
    /// For each role that has calls open: how many have ended, of how many that were asked for.
    batches: HashMap<String, (usize, usize)>,
    /// The call that is asking a question, which the live line must not overwrite.
    asking: Option<CallId>,
}

impl RunProgress {
    pub(super) fn begin(run: &Run, settings: &Settings, is_resume: bool) -> Self {
        let (header, agent) = (&run.header, &settings.agent);
        let on = match &agent.command {
            _ if run.is_simulated() => "the simulator".into(),
            Some(command) => one_line(&command_line(command), 120),
            None => agent.summary(header.evidence),
        };
        let heading = if is_resume { "Resuming" } else { "Running" };
        let title = format!("{} on {on} (run {})", header.script.name, header.run);
        output::field(BOLD, heading, &title);
        if let Some(question) = header.question.as_ref().filter(|it| !it.is_empty()) {
            output::field(BOLD, "Question", &one_line(question, 300));
        }
        if let Some(link) = &header.reuses {
            output::field(BOLD, "Reusing", &format!("answers from run {}", link.run));
        }
        if let Some(original) = header.copy_of() {
            let place = format!("a copy of {original}, in the run's folder");
            output::field(BOLD, "Files", &place);
        }
        if header.script.needs.is_none()
            && !run.is_simulated()
            && !settings.grants.has(Grant::Write)
        {
            let notice = "this script has no `meta.needs`, so it gets `read`. If its agents should edit files, add --allow write";
            output::field(NOTICE, "Note", notice);
        }
        Self {
            live: None,
            running: BTreeMap::new(),
            finished: 0,
            batches: HashMap::new(),
            asking: None,
        }
    }

    fn line(&self, text: &str) {
        match &self.live {
            Some(live) => live.suspend(|| output::say(text)),
            None => output::say(text),
        }
    }

    /// `2 of 4`, for a call that was one of several at once.
    fn count_in_batch(&mut self, call: &Call) -> Option<String> {
        let role = call.agent()?.role();
        let batch = self.batches.get_mut(role)?;
        batch.0 += 1;
        let (ended, asked) = *batch;
        if ended == asked {
            self.batches.remove(role);
        }
        (asked > 1).then(|| format!("  ({ended} of {asked})"))
    }

    fn finish(&mut self, call: &Call) {
        let is_work = match &*call.request {
            // Git is a script's bookkeeping, and would bury the rest.
            Request::Command(command) => command.argv.first().is_none_or(|name| name != "git"),
            request => matches!(request, Request::Agent(_) | Request::Mcp(_)),
        };
        let count = self.count_in_batch(call).unwrap_or_default();
        self.finished += usize::from(is_work);
        let label = safe_line(&call.label(), 80);
        let Some(end) = &call.end else { return };
        let (mark, detail) = match call.failure() {
            Some(failure) if call.failed() => {
                (paint(BAD, "failed"), one_line(&failure.message, 400))
            }
            Some(_) if is_work && !call.attempts.is_empty() => {
                (paint(DIM, "ended "), "cancelled".into())
            }
            None if is_work && end.reused.is_some() => (paint(DIM, "reused"), last_line(call)),
            None if is_work => {
                let attempt = call.attempts.last();
                let took = duration(attempt.map_or(0, |attempt| end.at - attempt.started_at));
                (
                    paint(GOOD, "done  "),
                    format!("{took}  {}", last_line(call)),
                )
            }
            _ => return,
        };
        let detail = detail.trim_end().to_owned() + &count;
        self.line(format!("  {mark}  {label}  {}", paint(DIM, &detail)).trim_end());
    }

    fn refresh(&mut self, run: &Run) {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        if self.asking.is_some()
            || run.is_simulated()
            || is_dumb
            || !std::io::stderr().is_terminal()
        {
            return self.clear();
        }
        let live = self.live.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
            let live = ProgressBar::new_spinner().with_style(style.expect("a valid template"));
            live.enable_steady_tick(Duration::from_millis(120));
            live
        });
        let cost = run.usage.cost_usd.map(dollars);
        let cost = cost.map_or(String::new(), |cost| format!(", {cost}"));
        let labels: Vec<&str> = self.running.values().take(6).map(String::as_str).collect();
        live.set_message(format!(
            "{} finished{cost}, {} running: {}",
            self.finished,
            self.running.len(),
            labels.join(", ")
        ));
    }

    fn clear(&mut self) {
        if let Some(live) = self.live.take() {
            live.finish_and_clear();
        }
    }
}

fn safe_line(text: &str, max_chars: usize) -> String {
    printable(&one_line(text, max_chars))
}

impl Watcher for RunProgress {
    fn observe(&mut self, run: &Run, event: &Event) {
        match event {
            Event::Phase { title } => self.line(&paint(BOLD, &one_line(title, 200))),
            Event::Log { message } => self.line(&format!("  {}", safe_line(message, 1000))),
            Event::Notice { message } => {
                let (mark, text) = (paint(NOTICE, "notice"), safe_line(message, 1000));
                self.line(&format!("  {mark}  {text}"));
            }
            Event::CallRequested { request, .. } if let Request::Agent(agent) = &**request => {
                return self.batches.entry(agent.role().into()).or_default().1 += 1;
            }
            Event::AttemptStarted { call: id, .. } => {
                let call = &run.calls[id];
                self.running.insert(*id, safe_line(&call.label(), 30));
                self.asking = call.request.question().map(|_| *id).or(self.asking);
            }
            Event::AttemptFailed { call, failure, .. } => {
                self.running.remove(call);
                let text = format!(
                    "{}  {}",
                    one_line(&run.calls[call].label(), 60),
                    one_line(failure.message.lines().next().unwrap_or_default(), 200)
                );
                let (mark, text) = (paint(NOTICE, "tried "), paint(DIM, &text));
                self.line(&format!("  {mark}  {text}"));
            }
            Event::CallFinished { call, .. } => {
                self.running.remove(call);
                self.asking = self.asking.filter(|asking| asking != call);
                self.finish(&run.calls[call]);
            }
            _ => return,
        }
        self.refresh(run);
    }
}

impl Drop for RunProgress {
    fn drop(&mut self) {
        self.clear();
    }
}
