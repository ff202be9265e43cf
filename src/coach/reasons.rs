//! Reads two lines of chess for motifs, and says those that last.

use shakmaty::{Bitboard, Chess, Color, File, Move, Position, Rank, Role};
use torres_motifs::{Readings, Rejection};
use torres_rules::{after_line, material_lead, numbered_line, settled_lead};

use super::{Library, motif::Scene};

/// Its text starts with the moves that lead to the position.
pub type Reason = torres_motifs::Reason<Bitboard>;

pub fn readings(start: &Chess, line: &[Move], player: Color) -> Readings<Scene> {
    let scene = |plies| Scene::new(&after_line(start, &line[..plies]), player);
    torres_motifs::readings(line.len(), player == start.turn(), scene)
}

/// Whether a motif that holds after `plies` of the line says something that lasts.
fn is_worth_saying(topic: Option<&str>, start: &Chess, line: &[Move], plies: usize, player: Color) -> bool {
    let (position, rest) = (after_line(start, &line[..plies]), &line[plies..]);
    let lead = material_lead(position.board(), player);
    let is_settled = settled_lead(&position, player) >= lead && !rest.first().is_some_and(|reply| reply.is_capture());
    match topic {
        _ if position.is_game_over() => false,
        Some("material") => lead > 0 && is_settled,
        Some("confinement") => {
            let room = Scene::new(&position, player).room(Color::Black);
            let spans_files = File::ALL.into_iter().all(|file| room.intersects(file));
            is_settled && !(spans_files && Rank::ALL.into_iter().all(|rank| room.intersects(rank)))
        }
        Some("approach") => {
            let mut own = line[..plies].iter().rev().step_by(2);
            own.any(|legal| legal.role() == Role::King)
        }
        _ => true,
    }
}

/// The motifs that fit the line that is good for the mover.
pub fn fitting(
    library: &Library,
    pool: &str,
    start: &Chess,
    good: &[Move],
    bad: &[Move],
) -> Result<Vec<Reason>, Rejection> {
    let player = start.turn();
    let lines = [good, bad].map(|line| readings(start, line, player));
    torres_motifs::fitting(library, pool, &lines, true, |topic, plies, sentence| {
        is_worth_saying(topic, start, good, plies, player)
            .then(|| format!("after {}, {sentence}.", numbered_line(start, &good[..plies])))
    })
}

/// Whether the motif is about the man that the line's first move has moved.
pub fn is_of_the_move(reason: &Reason, line: &[Move]) -> bool {
    let mut square = line[0].to();
    for legal in &line[1..reason.plies] {
        if legal.from() == Some(square) {
            square = legal.to();
        }
    }
    reason.places.contains(square)
}
