//! What is plainly wrong with a move, with its refutation.

use shakmaty::{Chess, Move, Position};

use crate::{
    engine::{Outcome, Record, Score},
    rules::{after, after_line, material_lead, numbered_line, points, role_name, san},
};

/// How much of a refutation is quoted.
const QUOTED_PLIES: usize = 7;

/// The points that the mover loses by the end of the captures that answer its move, and the plies that takes.
fn loss(position: &Chess, line: &[Move]) -> (i32, usize) {
    let plies = 1 + line[1..].iter().take_while(|legal| legal.is_capture()).count();
    let lead = |reached: &Chess| material_lead(reached.board(), position.turn());
    (lead(position) - lead(&after_line(position, &line[..plies])), plies)
}

/// `other` is the worse of the two.
pub fn fault(position: &Chess, best: &Record, other: &Record) -> Option<String> {
    let (name, reached) = (san(position, other.first()), after(position, other.first()));
    if reached.is_stalemate() {
        return Some(format!("{name} is stalemate."));
    }
    let (lost, plies) = loss(position, &other.line);
    // A line that stops in the middle of an exchange shows no loss.
    let is_settled = plies < other.line.len() || after_line(position, &other.line).capture_moves().is_empty();
    let hung = other.line.get(1).and_then(|reply| reply.capture());
    let hung = hung.filter(|_| is_settled && lost > loss(position, &best.line).0.max(0));
    let mut faults = Vec::from_iter(hung.map(|role| match lost >= points(role) {
        true => format!("hangs the {}", role_name(role)),
        false => "loses material".into(),
    }));
    let is_proven = matches!((best.score, other.score), (Score::Proven(_), Score::Proven(_)));
    faults.extend(match (best.score.result(), other.score.result()) {
        (Some(Outcome::Win), Some(Outcome::Draw)) if is_proven => Some("gives away the win".into()),
        (Some(Outcome::Win), Some(Outcome::Loss)) if is_proven => Some("turns a win into a loss".into()),
        (Some(Outcome::Draw), Some(Outcome::Loss)) if is_proven => Some("turns a draw into a loss".into()),
        (result, Some(Outcome::Loss)) if result != Some(Outcome::Loss) && other.score.mate().is_some() => {
            Some("allows mate".into())
        }
        _ => None,
    });
    let quoted = if hung.is_some() { plies } else { other.line.len().min(1 + QUOTED_PLIES) };
    let refutation = match &other.line[1..quoted] {
        [] => String::new(),
        moves => format!(": {}", numbered_line(&reached, moves)),
    };
    (!faults.is_empty()).then(|| format!("{name} {}{refutation}.", faults.join(" and ")))
}
