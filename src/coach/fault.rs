//! What is plainly wrong with a move, with its refutation.

use shakmaty::{Chess, Move, Position};
use torres_oracle::Outcome;
use torres_rules::{after, after_line, material_lead, numbered_line, points, role_name, san};

use crate::engine::{Record, Score};

/// How much of a refutation is quoted.
const QUOTED_PLIES: usize = 7;

/// The points that the mover loses by the end of the captures that answer its move, and the plies that takes.
fn loss(position: &Chess, line: &[Move]) -> (i32, usize) {
    let plies = 1 + line[1..].iter().take_while(|legal| legal.is_capture()).count();
    let lead = |reached: &Chess| material_lead(reached.board(), position.turn());
    (lead(position) - lead(&after_line(position, &line[..plies])), plies)
}

/// What is lost in the captures that answer `other`, beyond what `best` loses, and the plies that takes.
fn material_fault(position: &Chess, best: &Record, other: &Record) -> Option<(String, usize)> {
    let hung = other.line.get(1)?.capture()?;
    let (lost, plies) = loss(position, &other.line);
    // A line that stops in the middle of an exchange shows no loss.
    let is_settled = plies < other.line.len() || after_line(position, &other.line).capture_moves().is_empty();
    if !is_settled || lost <= loss(position, &best.line).0.max(0) {
        return None;
    }
    let words = if lost >= points(hung) { format!("hangs the {}", role_name(hung)) } else { "loses material".into() };
    Some((words, plies))
}

fn result_fault(best: Score, other: Score) -> Option<&'static str> {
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
    let (words, plies) = match (material_fault(position, best, other), result_fault(best.score, other.score)) {
        (Some((material, plies)), Some(result)) => (format!("{material} and {result}"), plies),
        (Some(material), None) => material,
        (None, Some(result)) => (result.into(), other.line.len().min(1 + QUOTED_PLIES)),
        (None, None) => return None,
    };
    Some(match &other.line[1..plies] {
        [] => format!("{name} {words}."),
        refutation => format!("{name} {words}: {}.", numbered_line(&reached, refutation)),
    })
}
