//! The bit-parallel solver of one slice. `docs/solver.md` in the repository explains the design.

mod captures;
mod exits;
mod kings;
mod lane;
mod moves;
mod pawns;
mod recorder;
mod retrograde;
mod sheet;
mod successors;
mod vectors;
mod workspace;

pub use moves::{along_row, black_king_stuck};
pub use retrograde::{Drawn, Job, Tables, solve};
pub use successors::successors;
pub use vectors::Vectors;
pub use workspace::Workspace;
