//! The HTTP adapter of `torres serve`. The page draws; the rules and all judgement stay on this side.

mod api;
mod failure;
mod frames;
mod guard;
mod jobs;

use std::{io, net::TcpListener, sync::Arc};

use axum::{Router, http::header::CONTENT_TYPE, middleware, routing::get};

use self::jobs::Jobs;
use crate::{coach::Knowledge, records::Store};

/// Why the build could not make the page, if it could not.
pub const NO_PAGE: Option<&str> = option_env!("TORRES_NO_PAGE");

const FILES: [(&str, &str, &[u8]); 3] = [
    ("/", "text/html; charset=utf-8", include_bytes!(concat!(env!("OUT_DIR"), "/dist/index.html"))),
    ("/main.js", "text/javascript; charset=utf-8", include_bytes!(concat!(env!("OUT_DIR"), "/dist/main.js"))),
    ("/main.css", "text/css; charset=utf-8", include_bytes!(concat!(env!("OUT_DIR"), "/dist/main.css"))),
];

struct App {
    knowledge: Knowledge,
    store: Store,
    jobs: Jobs,
}

fn router(app: App, port: u16) -> Router {
    let mut router = Router::new().nest("/api", api::router().with_state(Arc::new(app)));
    for (path, kind, bytes) in FILES {
        router = router.route(path, get(move || async move { ([(CONTENT_TYPE, kind)], bytes) }));
    }
    router.layer(middleware::from_fn_with_state(port, guard::guard))
}

/// Answers requests until the process ends.
pub fn serve(listener: TcpListener, knowledge: Knowledge, store: Store) -> io::Result<()> {
    let router = router(App { knowledge, store, jobs: Jobs::default() }, listener.local_addr()?.port());
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

#[cfg(test)]
mod tests;
