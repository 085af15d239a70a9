//! Asking one server for its tools, and calling them.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientRequest, CustomRequest, Implementation,
    ProtocolVersion, ServerResult,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, PeerRequestOptions, RunningService,
    serve_client_with_lifecycle,
};
use rmcp::{RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::process::Process;
use super::transport::Streams;
use super::{Answer, listing, result};
use crate::journal::{Code, Failure, McpRequest};
use crate::support::limits::MAX_TEXT_BYTES;
use crate::support::text::{clip, duration};
use crate::support::timer::sleep_while_running;

const MAX_PAGES: usize = 100;

type Session = Arc<RunningService<RoleClient, ClientConfig>>;

pub(super) struct Client {
    pub(super) process: Process,
    /// Shared, so that a call which gives up waiting does not undo the handshake for the others.
    session: Shared<BoxFuture<'static, Result<Session, RequestError>>>,
}

#[derive(Clone)]
enum RequestError {
    /// The process has ended, and can say why.
    Gone,
    /// The server answered with an error.
    Refused(String),
    /// In words that follow the server's name.
    Other(String),
}

impl Client {
    pub(super) fn new((process, streams): (Process, Streams)) -> Self {
        let session = handshake(streams).boxed().shared();
        Self { process, session }
    }

    pub(super) async fn perform(
        &self,
        request: &McpRequest,
        limit_ms: u64,
        cancel: &CancellationToken,
    ) -> Result<Answer, Failure> {
        let work = async {
            match &request.tool {
                Some(tool) => self.call(tool, &request.arguments).await,
                None => Ok(listing::tools(&request.server, self.list().await?)),
            }
        };
        let error = tokio::select! {
            biased;
            done = work => match done {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            },
            () = cancel.cancelled() => return Err(Failure::cancelled()),
            () = sleep_while_running(Duration::from_millis(limit_ms)) => RequestError::Other(format!(
                "gave no answer within {}. If it is only slow, give mcp() a longer `timeoutMs`",
                duration(limit_ms)
            )),
        };
        let cause = match error {
            RequestError::Gone => self.process.ending().await,
            RequestError::Refused(why) => {
                format!("would not list its tools: {why}. Check that it has any")
            }
            RequestError::Other(cause) => cause,
        };
        let (server, output_tail) = (&request.server, self.process.output_tail());
        let message = format!("the MCP server `{server}` {cause}{output_tail}");
        Err(Failure::new(Code::McpFailed, message))
    }

    async fn list(&self) -> Result<Vec<Value>, RequestError> {
        let (mut tools, mut params, mut bytes) = (Vec::new(), json!({}), 0);
        for _ in 0..MAX_PAGES {
            let mut page = self.request("tools/list", params).await?;
            bytes += page.to_string().len();
            if bytes > MAX_TEXT_BYTES {
                break;
            }
            match page["tools"].take() {
                Value::Array(listed) => tools.extend(listed),
                _ => return Err(RequestError::Refused("its answer has no `tools`".into())),
            }
            match page["nextCursor"].as_str() {
                None | Some("") => return Ok(tools),
                Some(cursor) => params = json!({"cursor": cursor}),
            }
        }
        Err(RequestError::Other(format!(
            "lists over {MAX_PAGES} pages or 16 MiB of tools. Set it up to offer fewer"
        )))
    }

    async fn call(&self, tool: &str, arguments: &Value) -> Result<Answer, RequestError> {
        let params = json!({"name": tool, "arguments": arguments});
        match self.request("tools/call", params).await {
            Ok(given) => Ok(result::of_call(&given)),
            // Older servers report bad arguments in this way, and a model can correct those.
            Err(RequestError::Refused(why)) => Ok(result::text(why, true)),
            Err(error) => Err(error),
        }
    }

    /// Dropping this future tells the server that the answer is no longer wanted.
    async fn request(&self, method: &str, params: Value) -> Result<Value, RequestError> {
        let session = self.session.clone().await?;
        let request = ClientRequest::CustomRequest(CustomRequest::new(method, Some(params)));
        let sent = session.send_cancellable_request(request, PeerRequestOptions::no_options());
        let mut pending = scopeguard::guard(sent.await?, |handle| {
            tokio::spawn(handle.cancel(None));
        });
        let answer = (&mut pending.rx).await;
        scopeguard::ScopeGuard::into_inner(pending);
        match answer.map_err(|_| RequestError::Gone)?? {
            ServerResult::CustomResult(result) if result.0.is_object() => Ok(result.0),
            _ => Err(RequestError::Other(format!(
                "answered `{method}` with a result that is not an object. Check that it speaks MCP"
            ))),
        }
    }
}

/// Tries the revision with no handshake first, and falls back to `initialize`.
async fn handshake(streams: Streams) -> Result<Session, RequestError> {
    let lab = Implementation::new("lab", env!("CARGO_PKG_VERSION"));
    let lifecycle = ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::V_2026_07_28],
        legacy_version: Some(ProtocolVersion::V_2025_11_25),
    };
    let config = ClientConfig::new(ClientCapabilities::default(), lab);
    let session = serve_client_with_lifecycle(config, streams, lifecycle).await?;
    Ok(Arc::new(session))
}

impl From<ClientInitializeError> for RequestError {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::ConnectionClosed(_) => Self::Gone,
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            error => Self::Other(format!(
                "failed the handshake: {}. Check that it speaks MCP 2026-07-28, or an older revision",
                clip(&error.to_string(), 500)
            )),
        }
    }
}

impl From<ServiceError> for RequestError {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::TransportClosed => Self::Gone,
            ServiceError::McpError(error) => Self::Refused(clip(&error.message, 2000).into()),
            error => Self::Other(format!("failed: {error}")),
        }
    }
}
