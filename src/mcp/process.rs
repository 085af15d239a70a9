//! A server's process: starting it, ending it, and saying what became of it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use tokio::sync::mpsc::unbounded_channel;
use tokio_util::sync::CancellationToken;

use super::ServerEntry;
use super::transport::{self, Link, Streams};
use crate::agent::withheld_except;
use crate::os::process::{self, Exit, Keeper, Launch, Piece, ReadState};
use crate::support::text::command_line;

/// How long a server may take to exit by itself, once its input is closed.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
const TAIL_BYTES: usize = 1000;

pub(super) struct Process {
    link: Link,
    stop: CancellationToken,
    printed: Arc<Mutex<Printed>>,
    ending: Shared<BoxFuture<'static, String>>,
}

#[derive(Default)]
struct Printed {
    errors: Tail,
    /// Kept only until its first answer, for a program that turns out not to be a server.
    output: Tail,
}

impl Process {
    pub(super) fn start(entry: &ServerEntry, cwd: PathBuf, keeper: Arc<Keeper>) -> (Self, Streams) {
        let (input, streamed_input) = unbounded_channel();
        let (streams, mut reader) = transport::connect(input);
        let launch = Launch {
            argv: entry.command.iter().map(Into::into).collect(),
            cwd,
            unset: withheld_except(&entry.keys, &[]),
            streamed_input: Some(streamed_input),
            timeout: Duration::MAX,
            ..Launch::default()
        };
        let (stop, printed) = (CancellationToken::new(), Arc::<Mutex<Printed>>::default());
        let (cancel, noted, command) =
            (stop.clone(), printed.clone(), command_line(&entry.command));
        let read = move |piece: Piece| {
            let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
            match piece {
                Piece::Errors(bytes) => {
                    noted.errors.push(bytes);
                    ReadState::Reading
                }
                Piece::Output(bytes) => {
                    let state = reader.push(bytes);
                    match reader.has_answered {
                        true => noted.output = Tail::default(),
                        false => noted.output.push(bytes),
                    }
                    state
                }
            }
        };
        let running = tokio::spawn(async move {
            match process::run_watching(launch, &keeper, &cancel, read).await {
                Ok(finished) => explain(finished.exit, &command),
                Err(error) => format!(
                    "cannot be started: {error}. Install what `{command}` needs, or correct its \
                     `command` in lab.toml"
                ),
            }
        });
        let ending = running.map(|ended| ended.unwrap_or_else(|error| error.to_string()));
        let process = Self {
            link: streams.link.clone(),
            stop,
            printed,
            ending: ending.boxed().shared(),
        };
        (process, streams)
    }

    /// Waits until it has ended, and says how, in words that follow its name.
    pub(super) async fn ending(&self) -> String {
        self.ending.clone().await
    }

    /// Closes its input, as the protocol asks, and then ends whatever is left.
    pub(super) async fn end(&self) {
        self.link.close_input();
        tokio::time::timeout(TIME_TO_EXIT, self.ending()).await.ok();
        self.stop.cancel();
        self.ending().await;
    }

    /// The end of what it printed, to follow an error message. Empty if it printed nothing.
    pub(super) fn output_tail(&self) -> String {
        let printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        let streams = [
            ("Its output holds no answer", printed.output.text()),
            ("Its standard error ends", printed.errors.text()),
        ];
        let said = streams.iter().filter(|(_, text)| !text.is_empty());
        said.map(|(what, text)| format!("\n{what}: {text}"))
            .collect()
    }
}

fn explain(exit: Exit, command: &str) -> String {
    let cause = match exit {
        Exit::Status(status) => format!("exited with status {status}"),
        Exit::Lingered => "closed its output, and was ended".into(),
        Exit::TimedOut | Exit::Cancelled => "was ended".into(),
        Exit::TooMuchOutput => {
            return "wrote over 16 MiB without finishing an answer, and was ended. Ask it for \
                    less, or have it log to standard error"
                .into();
        }
    };
    format!("{cause}. Check that `{command}` is an MCP server for stdio, and that it runs")
}

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Tail {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        let excess = self.bytes.len().saturating_sub(TAIL_BYTES);
        self.bytes.drain(..excess);
        self.is_cut |= excess > 0;
    }

    fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.bytes);
        // The word that was cut may be the end of a key, which masking would not recognise.
        let whole = text.trim_start_matches(|c: char| self.is_cut && !c.is_whitespace());
        whole.trim().into()
    }
}
