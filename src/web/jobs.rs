//! Work that may be long runs on a thread of its own. A request waits a moment for it, and then the page asks again.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use axum::{Json, http::StatusCode};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::watch;
use torres_search::STACK_BYTES;
use torres_tablebase::{Cancel, Metric};

use super::failure::Failure;
use crate::coach::{Job, Knowledge};

pub const MOST_JOBS: usize = 6;
/// How long a request waits for its job.
const MOMENT: Duration = Duration::from_millis(250);
/// A job that nobody has asked about for this long has lost its page, and is stopped.
const FORSAKEN: Duration = Duration::from_secs(20);

#[derive(Default)]
struct State {
    progress: Option<Progress>,
    parts: Vec<Value>,
    outcome: Option<Result<Value, Failure>>,
}

#[derive(Clone, Serialize)]
struct Progress {
    /// From 0 to 1.
    done: f64,
    text: String,
}

struct Entry {
    state: watch::Receiver<State>,
    stop: Cancel,
    asked: Instant,
}

#[derive(Serialize)]
pub struct Status {
    /// Null once the job is done.
    job: Option<String>,
    progress: Option<Progress>,
    /// The parts of the answer that the page has not had yet.
    parts: Vec<Value>,
    result: Option<Value>,
}

pub type Reply = Result<Json<Status>, Failure>;

/// What a job works with.
pub struct Context {
    pub knowledge: Knowledge,
    pub job: Job<'static>,
    state: watch::Sender<State>,
}

impl Context {
    /// Sends a part of the answer ahead.
    pub fn send(&self, part: &impl Serialize) -> Result<(), Failure> {
        let part = serde_json::to_value(part)?;
        self.state.send_modify(|state| state.parts.push(part));
        Ok(())
    }

    pub fn report(&self, done: f64, text: &str) {
        self.state.send_modify(|state| state.progress = Some(Progress { done, text: text.into() }));
    }
}

#[derive(Clone, Default)]
pub struct Jobs(Arc<Mutex<HashMap<String, Entry>>>);

impl Jobs {
    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn start<T: Serialize>(
        &self,
        knowledge: &Knowledge,
        work: impl FnOnce(&Context) -> Result<T, Failure> + Send + 'static,
    ) -> Reply {
        let (id, stop) = (format!("{:032x}", fastrand::u128(..)), Cancel::new());
        let (state, receiver) = watch::channel(State::default());
        self.admit(&id, Entry { state: receiver, stop: stop.clone(), asked: Instant::now() })?;
        tokio::spawn(self.clone().watch_over(id.clone()));
        let solving = state.clone();
        let knowledge = knowledge.with_progress(move |progress| {
            let goal = if progress.metric == Metric::Dtm { "mate distances" } else { "results" };
            let text = format!("Solving the {goal} of {}", progress.ending);
            solving.send_modify(|state| state.progress = Some(Progress { done: progress.done, text }));
        });
        let proving = state.clone();
        let knowledge = knowledge.with_proof_progress(move |done| {
            let progress = done.map(|done| Progress { done, text: "Trying a proof".into() });
            proving.send_modify(|state| state.progress = progress);
        });
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let context = Context { knowledge, job: Job { stop, ..Job::unwatched() }, state };
            let outcome = catch_unwind(AssertUnwindSafe(|| Ok(serde_json::to_value(work(&context)?)?)));
            let broken =
                |_| Err(Failure::new(StatusCode::INTERNAL_SERVER_ERROR, "Torres failed; its terminal says why"));
            context.state.send_modify(|state| state.outcome = Some(outcome.unwrap_or_else(broken)));
        })?;
        self.status(id, 0).await
    }

    fn admit(&self, id: &str, entry: Entry) -> Result<(), Failure> {
        let mut entries = self.entries();
        let is_running = |entry: &&Entry| entry.state.borrow().outcome.is_none() && entry.state.has_changed().is_ok();
        if entries.values().filter(is_running).count() >= MOST_JOBS {
            let message = format!("Torres is at its limit of {MOST_JOBS} jobs; stop one, or wait");
            return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, message));
        }
        entries.insert(id.into(), entry);
        Ok(())
    }

    async fn watch_over(self, id: String) {
        loop {
            tokio::time::sleep(FORSAKEN / 4).await;
            let mut entries = self.entries();
            let Some(entry) = entries.get(&id) else { return };
            if entry.asked.elapsed() > FORSAKEN {
                entry.stop.cancel();
                // Its thread has ended.
                if entry.state.has_changed().is_err() {
                    entries.remove(&id);
                }
            }
        }
    }

    /// The page has had the first `seen` parts.
    pub async fn status(&self, id: String, seen: usize) -> Reply {
        let mut state = {
            let mut entries = self.entries();
            let entry =
                entries.get_mut(&id).ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "that job has ended"))?;
            entry.asked = Instant::now();
            entry.state.clone()
        };
        let has_news = |state: &State| state.outcome.is_some() || state.parts.len() > seen;
        // With no news in time, the progress is the answer.
        drop(tokio::time::timeout(MOMENT, state.wait_for(has_news)).await);
        let (progress, parts, outcome) = {
            let state = state.borrow();
            (state.progress.clone(), state.parts.get(seen..).unwrap_or_default().to_vec(), state.outcome.clone())
        };
        if outcome.is_some() {
            self.entries().remove(&id);
        }
        let result = outcome.transpose()?;
        Ok(Json(Status { job: result.is_none().then_some(id), progress, parts, result }))
    }

    pub fn stop(&self, id: &str) {
        self.entries().get(id).inspect(|entry| entry.stop.cancel());
    }
}
