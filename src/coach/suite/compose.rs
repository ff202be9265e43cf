//! Draws the positions of a new suite from the tables.

use std::{collections::HashSet, ops::RangeInclusive};

use shakmaty::{Color, Position};
use torres_rules::{FIFTY_MOVE_PLIES, after, epd::Entry, key, random_position};
use torres_tablebase::{Dtm, Material, Tablebase};

/// The search gives up after this many unsuitable positions in a row.
const MOST_MISSES: usize = 3_000_000;

/// For the side to move.
pub enum Wanted {
    /// With a mate in this many moves.
    Win(RangeInclusive<u32>),
    Draw,
    Any,
}

#[derive(Debug, thiserror::Error)]
pub enum ComposeError {
    #[error("only {0} such positions turned up; ask for fewer, or see the longest mate that `torres solve` prints")]
    TooFew(usize),
    #[error(transparent)]
    Tablebase(#[from] torres_tablebase::Error),
}

/// Distinct positions with either side to move, each with all its optimal moves. `step` is called for each.
pub fn compose(
    endings: &[Material],
    wanted: &Wanted,
    count: usize,
    seed: u64,
    tables: &Tablebase,
    step: &dyn Fn(),
) -> Result<Vec<Entry>, ComposeError> {
    tables.solve(endings)?;
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    let mut draw = |number: usize| {
        let ending = &endings[rng.u32(..endings.len() as u32) as usize];
        let position = random_position(ending, Color::from_white(rng.bool()), &mut rng);
        let distance = tables.probe_dtm(&position).ok()?;
        let suits = match (wanted, distance) {
            (Wanted::Win(moves), Dtm::Win(plies)) => moves.contains(&plies.div_ceil(2)),
            (Wanted::Draw, Dtm::Draw) | (Wanted::Any, _) => true,
            _ => false,
        };
        // The fifty-move rule might spoil a longer mate.
        let fits_clock = distance.plies().is_none_or(|plies| plies <= FIFTY_MOVE_PLIES);
        if !suits || !fits_clock || position.is_game_over() || !seen.insert(key(&position)) {
            return None;
        }
        let mut best = position.legal_moves().to_vec();
        best.retain(|&legal| tables.probe_dtm(&after(&position, legal)).map(Dtm::before) == Ok(distance));
        let mate = distance.plies().filter(|_| distance > Dtm::Draw).map(|plies| plies.div_ceil(2) as i32);
        Some(Entry { position, id: Some(format!("{ending}.{number}")), best, avoid: Vec::new(), mate })
    };
    for number in 1..=count {
        entries.push((0..MOST_MISSES).find_map(|_| draw(number)).ok_or(ComposeError::TooFew(number - 1))?);
        step();
    }
    Ok(entries)
}
