//! Chooses among moves with one result, where that result is not a win.

use std::ops::Neg;

use shakmaty::{Chess, Move, Position};
use torres_oracle::Oracle;
use torres_rules::{Game, after, material_lead};
use torres_tablebase::{Dtm, Wdl};

/// A mistake that no immediate capture punishes is this many times as likely as one that hangs a man.
const SUBTLE: u32 = 8;

/// How hard a move makes the opponent's task. Greater is better, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resistance {
    /// Our material lead once the opponent has taken whatever can safely be taken.
    lead: i32,
    /// Whether the game goes on, whichever sound reply comes.
    lasts: bool,
    /// The share of replies that spoil the opponent's result, weighted by how easy each is to miss.
    pub errors: u32,
}

pub fn resistance(game: &Game, oracle: &Oracle, legal: Move) -> Resistance {
    let (us, child) = (game.position().turn(), after(game.position(), legal));
    let ends = |position: &Chess| position.is_game_over() || game.occurrences(torres_rules::key(position)) >= 2;
    let due = oracle.wdl_at_hand(&child).map(Wdl::neg);
    let mut resistance = Resistance { lead: material_lead(child.board(), us), lasts: !ends(&child), errors: 0 };
    let replies = child.legal_moves();
    for &reply in &replies {
        let next = after(&child, reply);
        let ours = oracle.wdl_at_hand(&next);
        if ours > due {
            let punishes = |&capture: &Move| oracle.wdl_at_hand(&after(&next, capture)).map(Wdl::neg) == ours;
            resistance.errors += if next.capture_moves().iter().any(punishes) { 1 } else { SUBTLE };
        } else {
            resistance.lead = resistance.lead.min(material_lead(next.board(), us));
            resistance.lasts &= !ends(&next);
        }
    }
    resistance.errors = resistance.errors * 1000 / replies.len().max(1) as u32;
    resistance
}

/// Plays on from the end of `line`, until it has `plies` or the game is over: fastest mates, longest
/// defences and stubborn draws. The clock and repetition are left out of the choice.
pub fn play_on(game: &Game, oracle: &Oracle, line: &mut Vec<Move>, plies: usize, fifty_move_rule: bool) {
    let mut game = line.iter().fold(game.clone(), |game, &legal| game.after(legal));
    while line.len() < plies && !game.is_over(fifty_move_rule) {
        let position = game.position();
        let draws = |legal: &Move| oracle.dtm_at_hand(&after(position, *legal)) == Some(Dtm::Draw);
        let next = match oracle.dtm_at_hand(position) {
            Some(Dtm::Draw) => {
                position.legal_moves().into_iter().filter(draws).max_by_key(|&legal| resistance(&game, oracle, legal))
            }
            _ => oracle.fastest_move(position),
        };
        let Some(next) = next else { return };
        game.play(next);
        line.push(next);
    }
}
