//! The requests of the page. They are no stable interface: page and server are built together.

mod explore;
mod practice;
mod records;
mod review;

use std::sync::Arc;

use axum::{
    Router,
    body::{Body, Bytes},
    extract::{FromRequest, Path, Request, State},
    http::StatusCode,
    routing::{get, post},
};
use serde::de::DeserializeOwned;

use super::{App, failure::Failure, jobs::Reply};

/// In KiB, for a request that carries no file.
const LARGEST_REQUEST: usize = 64;

type Shared = State<Arc<App>>;

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/jobs/{id}/{seen}", get(job).delete(stop))
        .route("/position", post(explore::position))
        .route("/survey", post(explore::survey))
        .route("/explain", post(explore::explain))
        .route("/map", post(explore::map))
        .route("/drill/start", post(practice::start))
        .route("/drill/move", post(practice::play))
        .route("/hint", post(practice::hint))
        .route("/retry", post(practice::retry))
        .route("/games", post(review::games))
        .route("/review/{game}/{side}", post(review::review))
        .route("/overview", get(records::overview))
        .route("/records", get(records::export).post(records::import))
}

async fn job(State(app): Shared, Path((id, seen)): Path<(String, usize)>) -> Reply {
    app.jobs.status(id, seen).await
}

async fn stop(State(app): Shared, Path((id, _)): Path<(String, usize)>) {
    app.jobs.stop(&id);
}

async fn bytes(body: Body, kib: usize) -> Result<Bytes, Failure> {
    let limit = if kib < 1024 { format!("{kib} KiB") } else { format!("{} MiB", kib / 1024) };
    let too_large = |_| Failure::new(StatusCode::PAYLOAD_TOO_LARGE, format!("this is over the limit of {limit}"));
    axum::body::to_bytes(body, kib << 10).await.map_err(too_large)
}

/// A small body of JSON.
struct Asked<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Asked<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        Ok(Self(serde_json::from_slice(&bytes(request.into_body(), LARGEST_REQUEST).await?)?))
    }
}

/// Does short work that blocks, such as reading the records, without holding up other requests.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await?
}
