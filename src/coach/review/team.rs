//! Threads that review passages, each with an explainer of its own.

use std::{
    io,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, Sender, SyncSender, channel, sync_channel},
    },
    thread::{self, JoinHandle},
};

use torres_search::STACK_BYTES;
use torres_tablebase::Cancel;

use super::{Judged, Passage, Scope, review};
use crate::coach::{Explainer, Job, error::CoachError};

type Outcome = Result<Vec<Judged>, CoachError>;
type Task = (Passage, Scope, Sender<Outcome>);

/// When it is dropped, the work that is left is given up.
pub struct Team {
    tasks: Option<SyncSender<Task>>,
    threads: Vec<JoinHandle<()>>,
    stop: Cancel,
}

/// A passage that is being reviewed.
pub struct Pending(Receiver<Outcome>);

impl Pending {
    pub fn wait(self) -> Outcome {
        self.0.recv().unwrap_or(Err(CoachError::Stopped))
    }

    /// `None` while it is not done.
    pub fn poll(&self) -> Option<Outcome> {
        self.0.try_recv().ok()
    }
}

impl Team {
    /// # Errors
    ///
    /// If the system refuses a thread.
    pub fn start(explainers: Vec<Explainer>, stop: &Cancel) -> io::Result<Self> {
        let (sender, receiver) = sync_channel::<Task>(0);
        let receiver = Arc::new(Mutex::new(receiver));
        let mut team = Self { tasks: Some(sender), threads: Vec::new(), stop: stop.child() };
        for mut explainer in explainers {
            let (receiver, stop) = (Arc::clone(&receiver), team.stop.clone());
            let work = move || {
                let next = || receiver.lock().ok()?.recv().ok();
                let job = Job { stop, ..Job::unwatched() };
                while let Some((passage, scope, answer)) = next() {
                    // Nobody may be waiting any more.
                    let _ = answer.send(review(&passage, &mut explainer, scope, &job));
                }
            };
            team.threads.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?);
        }
        Ok(team)
    }

    /// Waits until a thread is free for the passage.
    pub fn begin(&self, passage: Passage, scope: Scope) -> Pending {
        let (answer, pending) = channel();
        if let Some(tasks) = &self.tasks {
            // With no thread left the answer's sender is dropped, which the waiter hears of.
            let _ = tasks.send((passage, scope, answer));
        }
        Pending(pending)
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.stop.cancel();
        self.tasks = None;
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}
