//! Lazy SMP: helper threads search the same root, and share only the transposition table.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
};

use super::{
    history::History,
    request::Request,
    root::{Iteration, deepen},
    searcher::{Searcher, Shared},
    transposition::TranspositionTable,
};

/// The stack of a thread that searches: enough for the deepest line, singular searches included.
pub const STACK_BYTES: usize = 8 << 20;

/// What one search leaves to the next.
pub struct Search {
    hash: TranspositionTable,
    /// One for each thread.
    histories: Vec<History>,
}

/// Ends the helpers, even if the main thread panics.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Search {
    /// With as large a hash table as asked or, if the system refuses, as it allows.
    pub fn new(hash_mib: usize) -> Self {
        Self { hash: TranspositionTable::new(hash_mib), histories: Vec::new() }
    }

    pub fn hash_mib(&self) -> usize {
        self.hash.mebibytes()
    }

    /// Forgets everything. The old table goes first, so that the two never need memory at once.
    pub fn resize(&mut self, hash_mib: usize) {
        self.hash = TranspositionTable::new(0);
        self.hash = TranspositionTable::new(hash_mib);
        self.histories.iter_mut().for_each(History::clear);
    }

    pub fn clear(&mut self) {
        self.resize(self.hash_mib());
    }

    /// Searches deeper for as long as `go_on`, which sees each iteration, returns true, or until `must_stop` does.
    /// The first iteration always completes.
    pub fn run(
        &mut self,
        request: &Request<'_>,
        must_stop: &dyn Fn() -> bool,
        go_on: &mut dyn FnMut(Iteration) -> bool,
    ) {
        self.hash.begin_search();
        self.histories.resize_with(request.threads.max(1), History::new);
        self.histories.iter_mut().for_each(History::age);
        let shared = &Shared { request, hash: &self.hash, nodes: AtomicU64::new(0) };
        let (main, helpers) = self.histories.split_at_mut(1);
        let is_over = &AtomicBool::new(false);
        thread::scope(|scope| {
            let _dismissal = Dismissal(is_over);
            for history in helpers {
                let help = move || {
                    let is_over = || is_over.load(Relaxed);
                    let mut searcher = Searcher::new(shared, history, &is_over);
                    searcher.may_stop = true;
                    deepen(&mut searcher, &mut |_| !is_over());
                };
                if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help) {
                    log::warn!("cannot start a search thread: {error}");
                    break;
                }
            }
            deepen(&mut Searcher::new(shared, &mut main[0], must_stop), go_on);
        });
    }
}
