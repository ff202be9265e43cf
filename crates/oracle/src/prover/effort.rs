//! What a proof may spend, and why it stops short.

use std::{cell::Cell, time::Instant};

use torres_tablebase::{Cancel, MAX_MEN, Tablebase};

use crate::{
    obstacle::Obstacle,
    patience::{Patience, Wait},
    tables::Tables,
};

/// A brief stage gets at least this much work.
const BRIEF_WORK: u64 = 300_000;
/// The system is asked for memory each time that the prover has grown by the first, and must have the second to spare.
/// That is enough for the search that then has to find the move.
const GROWTH_BYTES: usize = 4 << 20;
const SPARE_BYTES: usize = 80 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Time,
    Memory,
}

impl From<Shortfall> for Obstacle {
    fn from(shortfall: Shortfall) -> Self {
        if shortfall == Shortfall::Time { Self::Time } else { Self::Memory }
    }
}

/// About how many microseconds each takes.
#[derive(Clone, Copy)]
pub(super) enum Work {
    Position = 1,
    PawnSlice = 10,
    QueenSlice = 300,
    Race = 2_000,
}

pub struct Effort {
    stop: Cancel,
    /// The most that the prover may hold.
    bytes: Cell<usize>,
    /// What it may hold before the system is asked again.
    granted_bytes: Cell<usize>,
    most_work: Cell<u64>,
    spent_work: Cell<u64>,
    /// Read for up to four men.
    pub(super) tables: Tablebase,
    five_men: Option<Tablebase>,
    pub has_skirmishes: bool,
}

impl Effort {
    pub fn new(patience: &Patience, tables: &Tables) -> Self {
        let stop = patience.stop.child();
        if let Some(deadline) = Instant::now().checked_add(patience.proof_time) {
            stop.cancel_at(deadline);
        }
        let tables = if patience.wait == Wait::Never { &tables.solved } else { &tables.solving };
        // The rest of the budget is left to the allocator and the tables.
        let bytes = tables.options().memory_mib.saturating_mul(1 << 20) / 4 * 3;
        Self {
            tables: tables.with_cancel(stop.clone()),
            stop,
            bytes: bytes.into(),
            granted_bytes: 0.into(),
            most_work: if patience.proof_time.is_zero() { 0 } else { patience.proof_work }.into(),
            spent_work: 0.into(),
            five_men: None,
            has_skirmishes: true,
        }
    }

    /// Lets the last stages solve tables of five men, in a part of the budget that is freed with the effort.
    pub fn allow_five_men(&mut self) {
        let mut options = self.tables.options();
        if options.max_men == MAX_MEN {
            options.memory_mib = options.memory_mib / 8 * 5;
            self.five_men = Some(Tablebase::with_options(options).with_cancel(self.stop.clone()));
        }
    }

    /// Whether the prover is turned off.
    pub(super) fn is_none(&self) -> bool {
        self.most_work.get() == 0
    }

    /// The most that the prover may hold.
    pub(super) fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// Lowers the budget to what is `held`, if the system has too little to spare. A failed allocation would abort the
    /// process, so a trial allocation that may fail goes first. A hash table doubles at once, hence the extra quarter.
    pub(super) fn heed_system(&self, held: usize) {
        if held < self.granted_bytes.get() {
            return;
        }
        let mut trial = Vec::<u8>::new();
        if trial.try_reserve_exact(SPARE_BYTES + held / 4).is_ok() {
            std::hint::black_box(&trial);
            self.granted_bytes.set(held + GROWTH_BYTES);
        } else {
            self.bytes.set(self.bytes().min(held));
        }
    }

    /// The tables of five men, if they are allowed and fit beside what is `held`. The prover has less room from then on.
    pub(super) fn five_men(&self, held: usize) -> Option<&Tablebase> {
        let tables = self.five_men.as_ref()?;
        let room = tables.options().memory_mib.saturating_mul(1 << 20) / 2;
        if held > room {
            return None;
        }
        self.bytes.set(room.min(self.bytes()));
        Some(tables)
    }

    /// Gives up on `work` once it has cost as much as all before it.
    pub(super) fn briefly(&self, work: impl FnOnce() -> Result<(), Shortfall>) -> Result<(), Shortfall> {
        let most = self.most_work.get();
        self.wind_down(self.spent_work.get().max(BRIEF_WORK));
        let outcome = work();
        self.most_work.set(most);
        outcome.or_else(|_| self.spend(Work::Position))
    }

    pub(super) fn spend(&self, work: Work) -> Result<(), Shortfall> {
        self.spent_work.set(self.spent_work.get() + work as u64);
        let is_spent = self.spent_work.get() > self.most_work.get();
        if is_spent || self.stop.is_cancelled() { Err(Shortfall::Time) } else { Ok(()) }
    }

    /// Allows only this much more.
    pub(super) fn wind_down(&self, work: u64) {
        self.most_work.set(self.most_work.get().min(self.spent_work.get().saturating_add(work)));
    }
}
