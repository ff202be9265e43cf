//! Puts a position's distance together from the tables of White's wins and of Black's.

use std::sync::{
    OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use shakmaty::{Chess, Color, Position};

use super::{
    game::{after, repetition_key},
    plain::{ended, with_en_passant},
};
use crate::{
    Error, Metric,
    schedule::{Access, Entry},
    value::Distance,
};

/// The low bits of a key choose its place in the memo, and that place holds the value in their stead.
const PLACE: u64 = 0xffff;

/// The latest values that were found by one ply. Lines of play and proofs ask for the same ones many times.
#[derive(Default)]
pub struct Halves(OnceLock<Box<[AtomicU64]>>);

/// The side with more men is the likelier winner, and comes first.
fn attackers(position: &Chess) -> [Color; 2] {
    let board = position.board();
    let white = board.white().count() + usize::from(position.turn().is_white());
    let first = Color::from_white(white > board.black().count());
    [first, !first]
}

/// The distance to mate, if the open tables have the position itself.
pub fn peek(access: &Access, position: &Chess) -> Option<Distance> {
    let mut otherwise = Some(Distance::Draw);
    for attacker in attackers(position) {
        match access.peek(position, attacker)? {
            Entry::Plies(Some(plies)) => return Some(Distance::decisive(position.turn() == attacker, plies)),
            Entry::Plies(None) => {}
            Entry::Absent => otherwise = None,
        }
    }
    otherwise
}

impl Halves {
    /// What the tables say of a position, whose castling and en passant rights they know nothing of.
    pub fn look_up(&self, access: &Access, position: &Chess, metric: Metric) -> Result<Distance, Error> {
        for attacker in attackers(position) {
            let distance = self.half(access, position, attacker, metric)?;
            if distance != Distance::Draw {
                return Ok(if metric == Metric::Wdl { distance.as_result() } else { distance });
            }
        }
        Ok(Distance::Draw)
    }

    /// The same, with all that the attacker does not win as a draw.
    fn half(&self, access: &Access, position: &Chess, attacker: Color, metric: Metric) -> Result<Distance, Error> {
        let plies = match access.entry(position, attacker, metric)? {
            Entry::Plies(plies) => plies,
            Entry::Absent => {
                let question = 1 + 2 * metric as u64 + attacker as u64;
                let key = repetition_key(position) ^ question.wrapping_mul(0x9e37_79b9_7f4a_7c15);
                self.remembered(key, || self.by_one_ply(access, position, attacker, metric))?
            }
        };
        Ok(plies.map_or(Distance::Draw, |plies| Distance::decisive(position.turn() == attacker, plies)))
    }

    fn remembered(&self, key: u64, find: impl FnOnce() -> Result<Option<u32>, Error>) -> Result<Option<u32>, Error> {
        let place = &self.0.get_or_init(|| bytemuck::zeroed_slice_box(PLACE as usize + 1))[(key & PLACE) as usize];
        let known = place.load(Relaxed);
        if known != 0 && known & !PLACE == key & !PLACE {
            return Ok(((known & PLACE) as u32).checked_sub(1));
        }
        let plies = find()?;
        place.store(key & !PLACE | plies.map_or(0, |plies| u64::from(plies) + 1), Relaxed);
        Ok(plies)
    }

    /// A table that lacks positions has mates, or results of which none is cursed.
    fn by_one_ply(
        &self,
        access: &Access,
        position: &Chess,
        attacker: Color,
        metric: Metric,
    ) -> Result<Option<u32>, Error> {
        let attacks = position.turn() == attacker;
        let mut moves = position.legal_moves();
        moves.retain(|legal| !legal.is_en_passant() && !legal.is_castle());
        // Quiet moves stay in the table that is open.
        moves.sort_by_key(|legal| legal.is_zeroing());
        let mut best = if moves.is_empty() { ended(position) } else { Distance::Loss(0) };
        for legal in moves {
            let mut half = |child: &Chess, metric| self.half(access, child, attacker, metric);
            best = best.max(with_en_passant(&after(position, legal), metric, &mut half)?.before(false));
            if !attacks && best == Distance::Draw || metric == Metric::Wdl && best > Distance::Draw {
                break;
            }
        }
        let plies = best.plies().filter(|_| (best > Distance::Draw) == attacks);
        Ok(if metric == Metric::Wdl { plies.and(Some(1)) } else { plies })
    }
}
