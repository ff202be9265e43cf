//! The bar that a terminal shows while tables are solved.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use torres_tablebase::{Metric, Progress, Tablebase};

const STEPS: f64 = 10_000.0;
/// A solve that ends sooner than this draws nothing.
const QUIET: Duration = Duration::from_millis(300);

struct Solve {
    start: Instant,
    bar: Option<ProgressBar>,
}

/// A handle that draws a bar for each solve on standard error, if that is a terminal.
pub fn with_bar(tablebase: &Tablebase) -> Tablebase {
    let current = Mutex::new(None);
    tablebase.with_progress(move |progress| {
        let Ok(mut current) = current.lock() else { return };
        let solve = current.get_or_insert_with(|| Solve { start: Instant::now(), bar: None });
        if progress.done >= 1.0 {
            *current = None;
        } else if solve.start.elapsed() > QUIET {
            draw(solve, progress);
        }
    })
}

fn draw(solve: &mut Solve, progress: &Progress) {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg:48}").expect("the template is valid");
    let bar = solve.bar.get_or_insert_with(|| ProgressBar::new(STEPS as u64).with_style(style));
    let goal = if progress.metric == Metric::Dtm { "mate distances" } else { "results" };
    let left = solve.start.elapsed().as_secs_f64() * (1.0 - progress.done) / progress.done.max(0.001);
    bar.set_position((STEPS * progress.done) as u64);
    bar.set_message(format!("about {left:.0} s left: {goal} of {}", progress.ending));
}
