//! The bar that a terminal shows while tables are solved, or a proof is tried.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use torres_oracle::Oracle;
use torres_tablebase::{Metric, Tablebase};

const STEPS: f64 = 10_000.0;
/// A solve that ends sooner than this draws nothing.
const QUIET: Duration = Duration::from_millis(300);

struct Solve {
    start: Instant,
    bar: Option<ProgressBar>,
}

/// The bar of the work that is under way, if any is.
#[derive(Default)]
struct Current(Mutex<Option<Solve>>);

impl Current {
    /// Ends it if nothing is `done`. The `message` is made from the time so far.
    fn show(&self, done: Option<f64>, message: impl FnOnce(Duration) -> String) {
        let Ok(mut current) = self.0.lock() else { return };
        let Some(done) = done else { return *current = None };
        let solve = current.get_or_insert_with(|| Solve { start: Instant::now(), bar: None });
        if solve.start.elapsed() > QUIET {
            let bar = solve.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg:48}");
                ProgressBar::new(STEPS as u64).with_style(style.expect("the template is valid"))
            });
            bar.set_position((STEPS * done) as u64);
            bar.set_message(message(solve.start.elapsed()));
        }
    }
}

/// A handle that draws a bar for each solve on standard error, if that is a terminal.
pub fn with_bar(tablebase: &Tablebase) -> Tablebase {
    let current = Current::default();
    tablebase.with_progress(move |progress| {
        current.show(Some(progress.done).filter(|&done| done < 1.0), |elapsed| {
            let goal = if progress.metric == Metric::Dtm { "mate distances" } else { "results" };
            let left = elapsed.as_secs_f64() * (1.0 - progress.done) / progress.done.max(0.001);
            format!("about {left:.0} s left: {goal} of {}", progress.ending)
        });
    })
}

/// The same for each proof. The bar fills once for each try.
pub fn with_proof_bar(oracle: &Oracle) -> Oracle {
    let current = Current::default();
    oracle.with_proof_progress(move |done| {
        current.show(done, |elapsed| format!("trying a proof, for {} s", elapsed.as_secs()))
    })
}
