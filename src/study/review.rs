//! Finds the mistakes in a game.

use shakmaty::Position;

use crate::{
    engine::{Record, Score},
    explain::{ExplainError, Explainer, Explanation},
    formats::pgn::{MainLine, Note},
    rules::Game,
};

/// In centipawns. Outside the tables, a lead counts only up to the first; the others are the least losses
/// that make a mistake and a blunder.
const DECIDED: i32 = 600;
const MISTAKE: i32 = 100;
const BLUNDER: i32 = 300;
/// How much of a searched line is worth showing.
const SEARCHED_PLIES: usize = 10;

pub struct Remark {
    /// The index of the move in the main line.
    pub ply: usize,
    glyph: u8,
    pub explanation: Explanation,
}

impl Remark {
    pub fn note(&self) -> Note {
        let Explanation { position, best, .. } = &self.explanation;
        let shown = if best.score.result().is_some() { usize::MAX } else { SEARCHED_PLIES };
        let (comment, better) =
            (self.explanation.sentences().join(" "), best.line.iter().copied().take(shown).collect());
        Note { ply: self.ply, position: position.clone(), glyph: self.glyph, comment, better }
    }
}

/// `?!` for wasted moves, `?` for a mistake, and `??` for a blunder or a changed result.
fn glyph(best: Score, played: Score, is_exact: bool) -> Option<u8> {
    let bounded = |score: Score| score.centipawns().clamp(-DECIDED, DECIDED);
    match bounded(best) - bounded(played) {
        BLUNDER.. => Some(4),
        MISTAKE.. => Some(2),
        _ => (is_exact && best.beats(played)).then_some(6),
    }
}

/// Judges the moves in table endings and, if the explainer has an outside engine, all the others.
pub fn review(line: &MainLine, explainer: &mut Explainer) -> Result<Vec<Remark>, ExplainError> {
    explainer.outside.as_mut().map(|engine| engine.new_game()).transpose()?;
    let (mut game, mut remarks) = (Game::new(line.start.clone()), Vec::new());
    // The search that judged the last move also found the best reply to it.
    let mut reply: Option<Record> = None;
    for (index, ply) in line.plies.iter().enumerate() {
        let is_exact = explainer.is_exact(game.position());
        let known = reply.take();
        if (is_exact || explainer.outside.is_some()) && !ply.is_annotated {
            let mut best = known.map_or_else(|| explainer.best_of(&game, &[]), Ok)?;
            let mut played = if best.first() == ply.legal {
                best.clone()
            } else if is_exact || game.after(ply.legal).position().is_game_over() {
                explainer.record(&game, ply.legal)?
            } else {
                reply.insert(explainer.best_of(&game.after(ply.legal), &[])?).before(ply.legal)
            };
            if let Some(glyph) = glyph(best.score, played.score, is_exact) {
                explainer.lengthen(&game, &mut best)?;
                explainer.lengthen(&game, &mut played)?;
                remarks.push(Remark { ply: index, glyph, explanation: explainer.compare(&game, best, Some(played))? });
            }
        }
        game.play(ply.legal);
    }
    Ok(remarks)
}
