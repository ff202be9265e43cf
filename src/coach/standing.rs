//! A score as players know it: winning chances, words, and the number that a GUI shows.

use shakmaty::Color;
use torres_oracle::Outcome;
use torres_rules::side_name;

use crate::engine::Score;

/// Of the logistic curve that lichess fitted to its players' results, for each centipawn.
const SLOPE: f64 = 0.003_682_08;
/// In centipawns, from which a side is slightly better, clearly better, and winning.
const SLIGHT: i32 = 50;
pub const CLEAR: i32 = 120;
pub const WINNING: i32 = 300;
/// In centipawns: a lead that needs no more care.
pub const CRUSHING: i32 = 700;
/// No score is shown as more than this many centipawns.
const MOST_SHOWN: i32 = 2_000;

/// From -1 for a sure loss to 1 for a sure win.
pub fn winning_chances(score: Score) -> f64 {
    2.0 / (1.0 + (-SLOPE * f64::from(score.centipawns().clamp(-1_000, 1_000))).exp()) - 1.0
}

/// As `[%eval]` has the mover's score: for White, in pawns or as `#3`.
pub fn evaluation(score: Score, mover: Color) -> String {
    let sign = mover.fold_wb(1, -1);
    match score.mate() {
        Some(moves) => format!("#{}", sign * moves),
        None => format!("{:.2}", f64::from(sign * score.centipawns().clamp(-MOST_SHOWN, MOST_SHOWN)) / 100.0),
    }
}

/// The side that stands better and how much, or `None` if the game is level.
fn lead(score: Score, mover: Color) -> Option<(&'static str, &'static str)> {
    let degree = match score.centipawns().abs() {
        WINNING.. => "winning",
        CLEAR.. => "clearly better",
        SLIGHT.. => "slightly better",
        _ => return None,
    };
    Some((side_name(mover ^ (score.centipawns() < 0)), degree))
}

fn in_words(score: Score, mover: Color) -> String {
    lead(score, mover).map_or("the game level".into(), |(side, degree)| format!("{side} {degree}"))
}

/// What a move with this score does: `mates in 3`, or `leaves Black clearly better (-1.80)`.
pub fn worth(score: Score, mover: Color) -> String {
    let Score::Centipawns(value) = score else { return score.to_string() };
    match mover.fold_wb(value, -value) {
        value if value.abs() > MOST_SHOWN => format!("leaves {}", in_words(score, mover)),
        value => format!("leaves {} ({:+.2})", in_words(score, mover), f64::from(value) / 100.0),
    }
}

/// The same with no figure: `holds the draw`, or `keeps White winning`.
pub fn kept(score: Score, mover: Color) -> String {
    match (score.result(), score.mate()) {
        (_, Some(1..)) => score.to_string(),
        (Some(Outcome::Win), _) => "wins".into(),
        (Some(Outcome::Draw), _) => "holds the draw".into(),
        _ if score.centipawns() <= -WINNING => "holds out longer".into(),
        _ if score.centipawns() <= -SLIGHT => "limits the damage".into(),
        _ => format!("keeps {}", in_words(score, mover)),
    }
}

/// A clause: `Black is clearly better`, or `it is a draw`.
pub fn state(score: Score, mover: Color) -> String {
    match lead(score, mover) {
        None if score.result().is_some() => "it is a draw".into(),
        None => "the game is level".into(),
        Some((side, _)) if score.result().is_some() => format!("{side} wins"),
        Some((side, degree)) => format!("{side} is {degree}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_for_white_whoever_moves() {
        assert_eq!(worth(Score::Centipawns(447), Color::Black), "leaves Black winning (-4.47)");
        assert_eq!(worth(Score::Centipawns(-20), Color::Black), "leaves the game level (+0.20)");
        assert_eq!(evaluation(Score::Mate(-2), Color::Black), "#2");
        assert_eq!(evaluation(Score::Centipawns(-5_000), Color::White), "-20.00");
        assert_eq!(state(Score::Centipawns(-130), Color::White), "Black is clearly better");
    }
}
