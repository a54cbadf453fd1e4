//! The workbench as an MCP server on loopback. It only passes calls on; the analysis answers them one at a time.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult, MetaObject,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};

use crate::tools::offered;

pub(super) const NAME: &str = "workbench";

/// Without this, Claude Code turns a long result into a path that the agent cannot read.
const RESULT_SIZE: (&str, u32) = ("anthropic/maxResultSizeChars", 200_000);

/// Stops listening when it is dropped, and its token is then worth nothing.
pub(super) struct ToolServer {
    pub url: String,
    pub token: String,
    pub calls: mpsc::Receiver<ToolRequest>,
    _stop: oneshot::Sender<()>,
}

pub(super) struct ToolRequest {
    pub tool: String,
    pub arguments: Value,
    /// `Err` is a result too, marked as an error.
    pub reply: oneshot::Sender<Result<String, String>>,
}

#[derive(Clone)]
struct ToolHandler {
    calls: mpsc::Sender<ToolRequest>,
}

impl ToolServer {
    pub async fn start() -> io::Result<Self> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = hex::encode(secret);
        let (sender, calls) = mpsc::channel(16);
        let handler = ToolHandler { calls: sender };

        let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
        let sessions = Arc::new(NeverSessionManager::default());
        let service = StreamableHttpService::new(move || Ok(handler.clone()), sessions, config);
        let guard = middleware::from_fn_with_state(Arc::from(format!("Bearer {token}")), require_token);
        let router = axum::Router::new().route_service("/mcp", service).route_layer(guard);

        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}/mcp", listener.local_addr()?);
        let (stop, stopped) = oneshot::channel();
        tokio::spawn(axum::serve(listener, router).with_graceful_shutdown(async { _ = stopped.await }).into_future());
        Ok(Self { url, token, calls, _stop: stop })
    }
}

async fn require_token(State(expected): State<Arc<str>>, request: Request, next: Next) -> Response {
    let given = request.headers().get(header::AUTHORIZATION).map_or(&[][..], |value| value.as_bytes());
    if given.ct_eq(expected.as_bytes()).into() {
        next.run(request).await
    } else {
        StatusCode::UNAUTHORIZED.into_response()
    }
}

impl ServerHandler for ToolHandler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(NAME, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let meta = MetaObject(Map::from_iter([(RESULT_SIZE.0.into(), RESULT_SIZE.1.into())]));
        let tool = |tool: offered::Tool| {
            Tool::new(tool.name, tool.description, rmcp::model::object(tool.schema)).with_meta(meta.clone())
        };
        Ok(ListToolsResult::with_all_items(offered::for_agent().into_iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (reply, result) = oneshot::channel();
        let arguments = request.arguments.unwrap_or_default().into();
        // A call that cannot be delivered drops its `reply`, which the next line notices.
        self.calls.send(ToolRequest { tool: request.name.into(), arguments, reply }).await.ok();
        Ok(match result.await.unwrap_or_else(|_| Err("The analysis is over.".into())) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        }
        .into())
    }
}
