//! What a proof may spend, and why it stops short.

use std::{cell::Cell, fmt};

use serde::Serialize;
use torres_tablebase::{Cancel, Tablebase};

/// A brief stage gets at least this much work.
const BRIEF_WORK: u64 = 300_000;

/// Why some moves are left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shortfall {
    Time,
    Memory,
    /// All was tried, and the answer hangs on play that the prover does not follow.
    Promotion,
}

/// Reads on from "as".
impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "the time for the proof ran out",
            Self::Memory => "the pawns can form more structures than the memory budget holds",
            Self::Promotion => "the answer hangs on an ending with pieces, which the prover does not follow",
        })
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

/// The work is counted, so that a limit on it gives the same answer on any machine.
pub struct Effort<'a> {
    must_stop: &'a dyn Fn() -> bool,
    bytes: Cell<usize>,
    most: Cell<u64>,
    spent: Cell<u64>,
    five_men: Option<Tablebase>,
    /// Skirmishes are too slow for thousands of positions.
    pub has_skirmishes: bool,
}

impl<'a> Effort<'a> {
    pub fn new(most: u64, memory_mib: usize, must_stop: &'a dyn Fn() -> bool) -> Self {
        // The rest is left to the allocator and the tables.
        let bytes = memory_mib.saturating_mul(1 << 20) / 4 * 3;
        Self {
            must_stop,
            bytes: bytes.into(),
            most: most.into(),
            spent: 0.into(),
            five_men: None,
            has_skirmishes: true,
        }
    }

    /// Lets the last stages solve tables of five men, in a part of the budget that is freed with the effort.
    pub fn allow_five_men(&mut self, tables: &Tablebase, cancel: Cancel) {
        let mut options = tables.options();
        options.memory_mib = options.memory_mib / 8 * 5;
        self.five_men = Some(Tablebase::with_options(options).with_cancel(cancel));
    }

    /// The most that the prover may hold.
    pub(super) fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// The tables of five men, if they are allowed and fit beside what the prover `holds`. It has less room from then on.
    pub(super) fn five_men(&self, holds: usize) -> Option<&Tablebase> {
        let tables = self.five_men.as_ref()?;
        let room = tables.options().memory_mib.saturating_mul(1 << 20) / 2;
        (holds <= room).then(|| self.bytes.set(room.min(self.bytes())))?;
        Some(tables)
    }

    /// Gives up on `work` once it has cost as much as all before it.
    pub(super) fn briefly(&self, work: impl FnOnce() -> Result<(), Shortfall>) -> Result<(), Shortfall> {
        let most = self.most.get();
        self.wind_down(self.spent.get().max(BRIEF_WORK));
        let outcome = work();
        self.most.set(most);
        outcome.or_else(|_| self.spend(Work::Position))
    }

    pub(super) fn spend(&self, work: Work) -> Result<(), Shortfall> {
        self.spent.set(self.spent.get() + work as u64);
        if self.spent.get() > self.most.get() || (self.must_stop)() { Err(Shortfall::Time) } else { Ok(()) }
    }

    /// Allows only this much more.
    pub(super) fn wind_down(&self, work: u64) {
        self.most.set(self.most.get().min(self.spent.get().saturating_add(work)));
    }
}
