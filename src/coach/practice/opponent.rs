//! How Torres plays against a pupil: it never gives the result away, sets problems, and varies.

use shakmaty::{Move, Position};
use torres_oracle::{Answer, Oracle, Outcome, ProvenMove};
use torres_rules::{Game, after, key};

use crate::{
    coach::{Job, candidates::natural_moves},
    engine::{Engine, Limits, resistance},
};

/// For a move that no table has.
const NODES: u64 = 50_000;
/// How many moves are weighed, of those that a shallow search likes most.
const CANDIDATES: usize = 6;
/// What the first of them gains, on the scale of [`resistance`]'s errors.
const NATURAL: u32 = 1_500;

/// The `answer` is about all the moves of the game, which is not over.
pub fn reply(game: &Game, answer: &Answer, oracle: &Oracle, rng: &mut fastrand::Rng, job: &Job<'_>) -> Move {
    if !answer.knows_every_move() {
        let moves = if answer.bounds.at_least > Outcome::Loss { answer.safest() } else { Vec::new() };
        let limits = Limits { moves, nodes: Some(NODES), stop: job.stop.clone(), ..Limits::default() };
        return Engine::new(oracle.clone()).estimate(game, &limits, 1)[0].first();
    }
    let best = &answer.moves[0];
    if best.bounds.at_least == Outcome::Win {
        return best.legal;
    }
    let sound = answer.moves.iter().filter(|proven| proven.bounds == best.bounds && holds_out(proven, best));
    let mut sound = Vec::from_iter(sound.map(|proven| proven.legal));
    rng.shuffle(&mut sound);
    let mut weighed = Vec::new();
    for (place, legal) in natural_moves(game.position(), &sound, CANDIDATES).into_iter().enumerate() {
        let mut resistance = resistance(game, oracle, legal);
        resistance.errors = (resistance.errors + NATURAL / (1 + place as u32)) * rng.u32(40..=100);
        if game.occurrences(key(&after(game.position(), legal))) > 0 {
            resistance.errors /= 4;
        }
        // A draw is tested only by trying to get on.
        if best.bounds.at_least == Outcome::Draw && legal.is_zeroing() {
            resistance.errors *= 1 + game.position().halfmoves().min(12) / 3;
        }
        weighed.push((resistance, legal));
    }
    weighed.into_iter().max_by_key(|&(resistance, _)| resistance).map_or(best.legal, |(_, legal)| legal)
}

/// In a loss, whether the move lasts nearly as long as the longest.
fn holds_out(proven: &ProvenMove, longest: &ProvenMove) -> bool {
    let plies = |proven: &ProvenMove| proven.dtm.and_then(|dtm| dtm.plies()).or(proven.dtz.and_then(|dtz| dtz.plies()));
    plies(proven)
        .zip(plies(longest))
        .is_none_or(|(plies, most)| longest.bounds.at_most == Outcome::Draw || plies + most / 6 >= most)
}
