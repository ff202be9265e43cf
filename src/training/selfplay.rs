//! Labels positions: by a short search, what the oracle proves and the result of the game, or by the tables.

use std::time::Duration;

use fastrand::Rng;
use shakmaty::{Chess, Color, Position};
use torres_oracle::{Oracle, Outcome, Patience, QUICK_MEN, Wait};
use torres_rules::{Game, after, key, men, random_position};
use torres_search::{Estimate, Iteration, Request, Search};
use torres_tablebase::{Error, Material, Tablebase, Wdl};

use super::{
    openings::opening,
    sample::{Sample, is_held_out},
};

/// In centipawns: a game starts no further from level than the first, and is over once it has stayed past the second.
const LOPSIDED: i32 = 700;
const DECIDED: i32 = 1_500;
const DECIDED_PLIES: u32 = 4;
/// A game is drawn once this many plies without a capture or pawn move have ended near level.
const IDLE_PLIES: u32 = 30;
const LEVEL: i32 = 25;
/// The label of a table's win, less a little for each ply to mate.
const WON: i32 = 1_100;
/// Stands for the distance to mate with five men, where that takes far longer to solve than the result.
const USUAL_PLIES: u32 = 30;
/// The least label of a proven win in a game.
const PROVEN: i32 = 700;
/// For a proof after each capture or pawn move: about as long as ten moves take.
const PROOF_WORK: u64 = 2_000;
/// One huge page, which is quicker to clear than many small ones.
const HASH_MIB: usize = 2;

pub struct Player {
    search: Search,
    /// It starts no iteration after this many.
    nodes: u64,
}

impl Player {
    pub fn new(nodes: u64) -> Self {
        Self { search: Search::new(HASH_MIB), nodes }
    }

    fn think(&mut self, game: &Game) -> Iteration {
        let (moves, nodes, mut last) = (game.position().legal_moves(), self.nodes, None);
        let request = Request { nodes: nodes.saturating_mul(8), ..Request::new(game, &moves) };
        self.search.run(&request, &|| false, &mut |iteration| last.insert(iteration).nodes < nodes);
        last.expect("the first iteration always completes")
    }

    /// The quiet positions of one game. The tables of four men give its result once they cover it.
    pub fn play(&mut self, oracle: &Oracle, rng: &mut Rng) -> Result<Vec<Sample>, Error> {
        self.search.clear();
        drop(oracle.take_proofs());
        let tablebase = oracle.tablebase();
        let (mut game, mut samples) = (Game::new(opening(rng)), Vec::<Sample>::new());
        let (mut decided_plies, mut sampled_ply) = (0, 0);
        // For the side to move at the end.
        let result = loop {
            let position = game.position();
            if game.is_over(true) || game.occurrences(key(position)) > 1 {
                break -i32::from(position.is_checkmate());
            } else if men(position) <= QUICK_MEN && tablebase.covers(position) {
                break result_of(tablebase.probe_wdl_after_zeroing(position)?);
            }
            let best = self.think(&game).lines.swap_remove(0);
            let Estimate::Centipawns(centipawns) = best.estimate else {
                break if best.moves.len() % 2 == 1 { 1 } else { -1 };
            };
            decided_plies = if centipawns.abs() > DECIDED { decided_plies + 1 } else { 0 };
            if decided_plies >= DECIDED_PLIES || game.moves().is_empty() && centipawns.abs() > LOPSIDED {
                break centipawns.signum();
            } else if position.halfmoves() >= IDLE_PLIES && centipawns.abs() < LEVEL {
                break 0;
            }
            let (legal, centipawns) = (best.moves[0], within_proof(oracle, position, centipawns));
            let is_calm = !position.is_check() && !legal.is_capture() && !legal.is_promotion();
            // Late in a shuffle the clock shapes the value, and the network cannot see the clock.
            if is_calm && position.halfmoves() < IDLE_PLIES && centipawns.abs() < 2 * DECIDED && !is_held_out(position)
            {
                if let Some(last) = samples.last_mut() {
                    last.gap = game.moves().len() - sampled_ply;
                }
                sampled_ply = game.moves().len();
                samples.push(Sample { position: position.clone(), centipawns, result: 0, gap: 0 });
            }
            game.play(legal);
        };
        for sample in &mut samples {
            sample.result = if sample.position.turn() == game.position().turn() { result } else { -result };
        }
        Ok(samples)
    }
}

/// The score, brought into line with the result that a table at hand or a quick proof gives.
fn within_proof(oracle: &Oracle, position: &Chess, centipawns: i32) -> i32 {
    let mut outcome =
        oracle.wdl_at_hand(position).map(|wdl| Outcome::of(wdl, true)).or_else(|| oracle.peek_proof(position));
    if outcome.is_none() && position.halfmoves() == 0 {
        let patience =
            Patience { proof_time: Duration::MAX, proof_work: Some(PROOF_WORK), ..Patience::for_tables(Wait::Briefly) };
        outcome = oracle.results(std::slice::from_ref(position), &patience).bounds[0].exact();
    }
    match outcome {
        Some(Outcome::Win) => centipawns.max(PROVEN),
        Some(Outcome::Draw) => 0,
        Some(Outcome::Loss) => centipawns.min(-PROVEN),
        None => centipawns,
    }
}

/// 1, 0 or -1, under the fifty-move rule.
pub fn result_of(wdl: Wdl) -> i32 {
    Outcome::of(wdl, true).sign()
}

/// A random position of the ending with the table's labels, unless it is held out or is not quiet.
pub fn table_sample(ending: &Material, tablebase: &Tablebase, rng: &mut Rng) -> Result<Option<Sample>, Error> {
    let position = random_position(ending, Color::from_white(rng.bool()), rng);
    if is_held_out(&position) || !is_quiet(&position) {
        return Ok(None);
    }
    let result = result_of(tablebase.probe_wdl_after_zeroing(&position)?);
    let plies = if men(&position) > QUICK_MEN { Some(USUAL_PLIES) } else { tablebase.probe_dtm(&position)?.plies() };
    let centipawns = result * (WON - 5 * plies.unwrap_or(0).min(100) as i32);
    Ok(Some(Sample { position, centipawns, result, gap: 0 }))
}

/// Whether the side to move has a move, is not in check, and can take no man for nothing.
pub fn is_quiet(position: &Chess) -> bool {
    let can_retake = |legal| after(position, legal).capture_moves().iter().any(|reply| reply.to() == legal.to());
    !position.is_check() && !position.is_stalemate() && position.capture_moves().into_iter().all(can_retake)
}

#[cfg(test)]
mod tests {
    use torres_rules::parse_fen;

    use super::*;
    use crate::testing::oracle;

    #[test]
    fn a_proof_overrules_the_search_where_they_disagree() {
        let label = |fen, centipawns| within_proof(&oracle(), &parse_fen(fen).unwrap(), centipawns);
        let won = "8/8/8/2k5/8/8/8/KR6 b";
        assert_eq!([label("k7/8/P7/P7/P7/P7/8/K7 w", 400), label(won, -50), label(won, -900)], [0, -PROVEN, -900]);
        assert_eq!(label("rn2k3/8/8/8/8/8/8/RN2KB2 w", 123), 123);
    }
}
