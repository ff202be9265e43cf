//! What Torres's prover shares with this crate. None of it is stable.

use std::{io, sync::Arc};

use shakmaty::{Color, Piece, Square};

use crate::{
    Cache, Error, Metric, Tablebase, Wdl,
    index::{Man, Placement},
    storage::{Key, Table, Values, always_whole},
};
pub use crate::{
    index::{row, shadows::cast_from},
    solver::{Vectors, along_row, black_king_stuck},
};

/// Every man but Black's king.
fn placement(men: &[(Square, Piece)]) -> Placement {
    Placement { men: men.iter().map(|&(square, piece)| Man { piece, square }).collect() }
}

fn key(men: &[(Square, Piece)]) -> Key {
    Key { slice: placement(men).locate().slice, metric: Metric::Wdl }
}

/// White's wins in one slice with one side to move, to be read 4,096 at a time.
pub struct Wins<'a> {
    tablebase: &'a Tablebase,
    table: Arc<Table>,
    turn: Color,
    values: Box<Values>,
}

impl<'a> Wins<'a> {
    /// Whether the table of these men, who are all but Black's king, is in memory or in the cache.
    pub fn are_solved(tablebase: &Tablebase, men: &[(Square, Piece)]) -> bool {
        tablebase.access().store.find(key(men)).is_some()
    }

    /// Whether every table of these men has all positions with `turn` to move. Each has those just after a promotion.
    pub fn are_whole(men: &[(Square, Piece)], turn: Color) -> bool {
        always_whole(key(men).slice)[turn]
    }

    /// Solves the slice if need be.
    pub fn open(tablebase: &'a Tablebase, men: &[(Square, Piece)], turn: Color) -> Result<Self, Error> {
        Ok(Self { tablebase, table: tablebase.access().table(key(men))?, turn, values: Box::new(Values::NONE) })
    }

    /// For each square of the `runner`, the squares of Black's king on which White's result is at `least` this.
    /// The runner is among the first two of the pieces, Black's and the strongest first, and then White's king.
    /// An illegal position may have either value.
    #[inline(always)]
    pub fn row(&mut self, men: &[(Square, Piece)], runner: usize, least: Wdl) -> Result<row::Row, Error> {
        if let Err(damaged) = self.table.read_row(&placement(men), runner, self.turn, Metric::Wdl, &mut self.values) {
            self.tablebase.access().store.discard(damaged);
            return Err(Error::Failed(format!("{} cannot be read back from the cache", self.table.key)));
        }
        let outright = self.values.planes().first().unwrap_or(&row::EMPTY);
        Ok(if least == Wdl::Win { *outright } else { self.values.won() })
    }
}

/// The memory that solves are using now, besides the tables.
pub fn working_bytes(tablebase: &Tablebase) -> usize {
    tablebase.access().store.reserved_bytes()
}

/// Keeps a part of a proof in the cache, under its cap. The `name` has no dot.
pub fn save_proof(tablebase: &Tablebase, name: &str, bytes: &[u8]) -> io::Result<()> {
    tablebase.access().store.save_proof(name, bytes)
}

/// What [`save_proof`] has kept.
pub fn load_proof(tablebase: &Tablebase, name: &str) -> Option<Vec<u8>> {
    Cache::at(tablebase.options().cache?).load_proof(name).ok()
}
