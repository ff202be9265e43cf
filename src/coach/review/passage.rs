//! Cuts a game into passages, which threads can judge apart. The cuts do not depend on the number of threads.

use shakmaty::Position;
use torres_rules::{
    Game, key,
    pgn::{MainLine, Ply},
};

const PASSAGE_PLIES: usize = 16;

/// A move, and the game before it with as much history as the rules need.
pub struct Step {
    pub game: Game,
    pub ply: Ply,
}

pub type Passage = Vec<Step>;

pub fn passages(line: &MainLine) -> impl Iterator<Item = Passage> {
    let mut game = Game::new(line.start.clone());
    // Players who pass over a threefold repetition are not playing by that rule, so their moves are judged without it.
    let mut ignores_repetition = false;
    line.plies.chunks(PASSAGE_PLIES).map(move |plies| {
        let mut passage = Vec::new();
        for &ply in plies {
            ignores_repetition |= game.occurrences(key(game.position())) >= 3;
            if ignores_repetition || game.position().halfmoves() == 0 || game.is_drawn_by_rule(true) {
                game = Game::new(game.position().clone());
            }
            passage.push(Step { game: game.clone(), ply });
            ignores_repetition &= !game.position().is_irreversible(ply.legal);
            game.play(ply.legal);
        }
        passage
    })
}
