//! Chooses among moves with one result, where that result is not a win.

use shakmaty::{Chess, Move, Position};

use crate::{
    rules::{Game, after, material_lead},
    table::{Distance, Shelf},
};

/// A mistake that no immediate capture punishes is this many times as likely as one that hangs a man.
const SUBTLE: u32 = 8;

/// How hard a move makes the opponent's task. Greater is better, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trouble {
    /// Our material lead once the opponent has taken whatever can safely be taken.
    lead: i32,
    /// Whether the game goes on, whichever sound reply comes.
    lasts: bool,
    /// The share of replies that spoil the opponent's result, weighted by how easy each is to miss.
    pub errors: u32,
}

fn result(shelf: &Shelf, position: &Chess) -> Option<std::cmp::Ordering> {
    Some(shelf.mate_distance(position)?.cmp(&Distance::Draw))
}

pub fn trouble(game: &Game, shelf: &Shelf, legal: Move) -> Trouble {
    let (us, child) = (game.position().turn(), after(game.position(), legal));
    let ends = |position: &Chess| position.is_game_over() || game.occurrences(crate::rules::key(position)) >= 2;
    let due = result(shelf, &child).map(std::cmp::Ordering::reverse);
    let mut trouble = Trouble { lead: material_lead(child.board(), us), lasts: !ends(&child), errors: 0 };
    let replies = child.legal_moves();
    for &reply in &replies {
        let next = after(&child, reply);
        let ours = result(shelf, &next);
        if ours > due {
            let punishes = |&capture: &Move| result(shelf, &after(&next, capture)).map(|r| r.reverse()) == ours;
            trouble.errors += if next.capture_moves().iter().any(punishes) { 1 } else { SUBTLE };
        } else {
            trouble.lead = trouble.lead.min(material_lead(next.board(), us));
            trouble.lasts &= !ends(&next);
        }
    }
    trouble.errors = trouble.errors * 1000 / replies.len().max(1) as u32;
    trouble
}

/// Plays on from the end of `line`, until it has `plies` or the game is over: fastest mates, longest
/// defences and stubborn draws. The clock and repetition are left out of the choice.
pub fn play_on(game: &Game, shelf: &Shelf, line: &mut Vec<Move>, plies: usize, fifty_move_rule: bool) {
    let mut game = line.iter().fold(game.clone(), |game, &legal| game.after(legal));
    while line.len() < plies && !game.is_over(fifty_move_rule) {
        let position = game.position();
        let draws = |legal: &Move| shelf.mate_distance(&after(position, *legal)) == Some(Distance::Draw);
        let next = match shelf.mate_distance(position) {
            Some(Distance::Draw) => {
                position.legal_moves().into_iter().filter(draws).max_by_key(|&legal| trouble(&game, shelf, legal))
            }
            _ => shelf.best_move(position),
        };
        let Some(next) = next else { return };
        game.play(next);
        line.push(next);
    }
}
