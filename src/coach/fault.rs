//! What is plainly wrong with a move, with its refutation.

use shakmaty::{Chess, Position};
use torres_oracle::Outcome;
use torres_rules::{after, numbered_line, san};

use crate::engine::{Record, Score};

/// How much of a refutation is quoted.
const QUOTED_PLIES: usize = 7;

/// What a move with the `other` score does to the result.
pub fn result_fault(best: Score, other: Score) -> Option<&'static str> {
    use Outcome::{Draw, Loss, Win};
    let is_proven = matches!((best, other), (Score::Proven(_), Score::Proven(_)));
    match (best.result(), other.result()?) {
        (Some(Win), Draw) if is_proven => Some("gives away the win"),
        (Some(Win), Loss) if is_proven => Some("turns a win into a loss"),
        (Some(Draw), Loss) if is_proven => Some("turns a draw into a loss"),
        (None | Some(Win | Draw), Loss) if 2 * other.mate()?.unsigned_abs() as usize <= 1 + QUOTED_PLIES => {
            Some("allows mate")
        }
        (None | Some(Win | Draw), Loss) => Some("loses by force"),
        _ => None,
    }
}

/// `other` is the worse of the two.
pub fn fault(position: &Chess, best: &Record, other: &Record) -> Option<String> {
    let (name, reached) = (san(position, other.first()), after(position, other.first()));
    if reached.is_stalemate() {
        return Some(format!("{name} is stalemate."));
    }
    let words = result_fault(best.score, other.score)?;
    Some(match &other.line[1..other.line.len().min(1 + QUOTED_PLIES)] {
        [] => format!("{name} {words}."),
        refutation => format!("{name} {words}: {}.", numbered_line(&reached, refutation)),
    })
}
