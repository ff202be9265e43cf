//! How long to think: the limits of one `go`, and the signals that arrive meanwhile.

use std::{
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use shakmaty::{ByColor, Chess, Color, Move, Position};
use torres_tablebase::Cancel;

/// How many more moves a clock is assumed to be for, where it does not say.
const MOVES_AHEAD: u32 = 20;
/// Kept on the clock, since a busy machine can hold up a process for a tenth of a second and more.
const RESERVE: Duration = Duration::from_millis(250);
/// Kept on the clock after a wait for a proof, which may not come.
const RESERVE_AFTER_PROOF: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub clock: ByColor<Option<Duration>>,
    pub increment: ByColor<Duration>,
    pub moves_to_go: Option<u32>,
    pub move_time: Option<Duration>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Start no new iteration after this many nodes.
    pub enough_nodes: Option<u64>,
    /// Stop on finding a mate in this many moves.
    pub mate: Option<u32>,
    /// Whether a search to a depth or a node count first waits for a result that the tables can prove.
    pub waits_for_result: bool,
    /// Choose among these only, unless there are none.
    pub moves: Vec<Move>,
    /// Ends an analysis that has no [`Signals`] of its own.
    pub stop: Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// Start no new iteration after this, or after as much more or less as the search deserves.
    pub soft: Duration,
    /// Stop at once after this.
    pub hard: Duration,
    /// Wait this long for a solve that proves the result. It makes the later moves free, so it may take a large share.
    pub proof: Duration,
    /// The end of any search that follows such a wait.
    pub last: Duration,
    /// The part of `soft` that has gone on tables.
    waited: Duration,
}

impl Budget {
    /// Gives the search its usual time after `waited` has gone on tables, as far as the clock allows.
    pub(super) fn after(self, waited: Duration) -> Self {
        let hard = self.hard.saturating_add(waited).min(self.last);
        Self { soft: self.soft.saturating_add(waited).min(hard), hard, waited, ..self }
    }

    /// When to start no new iteration, if the search deserves this many times its usual time.
    pub(super) fn deserved(self, factor: f64) -> Duration {
        (self.waited + self.soft.saturating_sub(self.waited).mul_f64(factor)).min(self.hard)
    }

    fn fixed(time: Duration) -> Self {
        Self { soft: time, hard: time, proof: time * 2 / 3, last: time, waited: Duration::ZERO }
    }

    fn min(self, other: Self) -> Self {
        Self {
            soft: self.soft.min(other.soft),
            hard: self.hard.min(other.hard),
            proof: self.proof.min(other.proof),
            last: self.last.min(other.last),
            ..self
        }
    }
}

impl Limits {
    pub fn is_unlimited(&self) -> bool {
        self.budget(Color::White, Duration::ZERO).is_none()
            && self.depth.or(self.mate).is_none()
            && self.nodes.is_none()
    }

    /// Whether nothing forbids a long wait for a table.
    pub fn waits_for_tables(&self) -> bool {
        Self { mate: None, ..self.clone() }.is_unlimited()
    }

    /// Whether work that takes `time` can follow the search without risk to the clock.
    pub fn has_room_for(&self, time: Duration, us: Color, overhead: Duration) -> bool {
        let clock_has_room = self.clock[us].or(self.clock[!us]).is_none_or(|clock| clock >= overhead + 10 * time);
        clock_has_room && self.move_time.is_none_or(|move_time| move_time >= 2 * time)
    }

    pub(super) fn allowed(&self, position: &Chess) -> Vec<Move> {
        if self.moves.is_empty() { position.legal_moves().to_vec() } else { self.moves.clone() }
    }

    /// `None` without a clock. Where only the opponent's clock is given, it stands in for ours.
    pub(super) fn budget(&self, us: Color, overhead: Duration) -> Option<Budget> {
        let by_clock = self.clock[us].or(self.clock[!us]).map(|clock| {
            let left = clock.saturating_sub(overhead);
            let left = left.saturating_sub(RESERVE).max(left / 8);
            let moves = self.moves_to_go.filter(|&moves| moves > 0).map_or(MOVES_AHEAD, |moves| moves.min(40));
            let share = left / moves + self.increment[us] * 3 / 4;
            let hard = (share * 3).min(if moves == 1 { left * 3 / 4 } else { left / 3 });
            let proof = (left.saturating_sub(RESERVE_AFTER_PROOF) * 2 / 3).max(hard * 2 / 3);
            Budget {
                soft: (share * 3 / 5).min(hard),
                hard,
                proof,
                last: (proof + hard / 3).min(left * 3 / 4).max(hard),
                waited: Duration::ZERO,
            }
        });
        let fixed = self.move_time.map(|time| Budget::fixed(time.saturating_sub(overhead).max(time / 2)));
        by_clock.into_iter().chain(fixed).reduce(Budget::min)
    }
}

/// Shared between the thread that reads commands and the one that thinks.
#[derive(Debug)]
pub struct Signals {
    asked: Instant,
    /// Unset while pondering.
    clock_started: OnceLock<Instant>,
    stopped: Cancel,
    /// Each with how much of our own time it allows.
    tokens: Mutex<Vec<(Cancel, Option<Duration>)>>,
}

impl Signals {
    pub fn new(pondering: bool) -> Self {
        let asked = Instant::now();
        let clock_started = if pondering { OnceLock::new() } else { asked.into() };
        Self { asked, clock_started, stopped: Cancel::new(), tokens: Mutex::default() }
    }

    /// They stop when `stop` is cancelled.
    pub(super) fn until(stop: &Cancel) -> Self {
        Self { stopped: stop.child(), ..Self::new(false) }
    }

    #[cfg(test)]
    pub(super) fn started_ago(time: Duration) -> Self {
        Self { clock_started: (Instant::now() - time).into(), ..Self::new(false) }
    }

    pub fn stop(&self) {
        self.stopped.cancel();
    }

    /// A token that is cancelled when [`Signals::is_past`] holds.
    pub(super) fn token(&self, allowed: Option<Duration>) -> Cancel {
        let token = self.stopped.child();
        self.tokens().push((token.clone(), allowed));
        self.set_deadlines();
        token
    }

    fn tokens(&self) -> MutexGuard<'_, Vec<(Cancel, Option<Duration>)>> {
        self.tokens.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set_deadlines(&self) {
        for (token, allowed) in self.tokens().iter() {
            if let Some((&start, &allowed)) = self.clock_started.get().zip(allowed.as_ref()) {
                token.cancel_at(start + allowed);
            }
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_cancelled()
    }

    pub fn ponder_hit(&self) {
        self.clock_started.get_or_init(Instant::now);
        self.set_deadlines();
    }

    pub fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    pub fn elapsed(&self) -> Duration {
        self.asked.elapsed()
    }

    /// How much of our own time has gone; `None` while pondering.
    pub(super) fn spent(&self) -> Option<Duration> {
        self.clock_started.get().map(Instant::elapsed)
    }

    /// Whether thinking was stopped, or has had `allowed` of our own time.
    pub(super) fn is_past(&self, allowed: Option<Duration>) -> bool {
        self.is_stopped() || allowed.is_some_and(|time| self.spent().is_some_and(|spent| spent >= time))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_budget_spends_the_whole_clock() {
        let mut rng = fastrand::Rng::with_seed(7);
        let overhead = Duration::from_millis(20);
        for _ in 0..2000 {
            let mut time = || Duration::from_millis(rng.u64(..100_000) >> rng.u8(..17));
            let (clock, increment, waited) = (time(), time(), time());
            let limits = Limits {
                clock: ByColor { white: Some(clock), black: None },
                increment: ByColor::new_with(|_| increment),
                move_time: Some(time()),
                moves_to_go: rng.choice([None, Some(0), Some(1), Some(2), Some(300)]).unwrap(),
                ..Limits::default()
            };
            let Budget { soft, hard, proof, last, .. } = limits.budget(Color::White, overhead).unwrap().after(waited);
            assert!(soft <= hard && hard <= last && proof <= last);
            assert!(last <= clock.saturating_sub(overhead) * 3 / 4 && Some(last) <= limits.move_time);
        }
    }

    #[test]
    fn a_wait_for_tables_does_not_shorten_the_search_after_it() {
        let limits = Limits { clock: ByColor::new_with(|_| Some(Duration::from_secs(60))), ..Limits::default() };
        let budget = limits.budget(Color::White, Duration::ZERO).unwrap();
        let waited = Duration::from_secs(9);
        assert_eq!(budget.after(waited).deserved(0.5), waited + budget.deserved(0.5));
    }

    #[test]
    fn a_bullet_clock_outlasts_a_stall_even_if_every_move_takes_its_most() {
        let (increment, overhead) = (Duration::from_millis(10), Duration::from_millis(20));
        let mut clock = Duration::from_secs(1);
        for _ in 0..200 {
            let limits = Limits {
                clock: ByColor { white: Some(clock), black: None },
                increment: ByColor::new_with(|_| increment),
                ..Limits::default()
            };
            clock -= limits.budget(Color::White, overhead).unwrap().last + Duration::from_millis(1);
            assert!(clock > Duration::from_millis(200), "{clock:?}");
            clock += increment;
        }
    }
}
