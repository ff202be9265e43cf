//! Finds the mistakes in a game.

use shakmaty::{Move, Position};
use torres_rules::{
    Game, key,
    pgn::{MainLine, Note, Place},
};
use torres_tablebase::Verdict;

use super::{contrast::Explainer, error::CoachError, explanation::Explanation, job::Job};
use crate::engine::{Record, Score};

/// In centipawns. Outside the tables, a lead counts only up to the first; the others are the least losses
/// that make a mistake and a blunder.
const DECIDED: i32 = 600;
const MISTAKE: i32 = 100;
const BLUNDER: i32 = 300;
/// How much of a searched line is worth showing.
const SEARCHED_PLIES: usize = 10;

#[derive(Clone, Copy)]
enum Rule {
    Repetition,
    FiftyMoves,
}

pub struct Remark {
    /// Counts from 1 at the start of the game.
    pub ply: usize,
    place: Place,
    glyph: u8,
    drawn_by: Option<Rule>,
    pub explanation: Explanation,
}

impl Remark {
    pub fn note(&self) -> Note {
        let Explanation { position, best, .. } = &self.explanation;
        let mut sentences = self.explanation.sentences();
        match self.drawn_by {
            Some(Rule::Repetition) => sentences.push("The draw is by threefold repetition.".into()),
            Some(Rule::FiftyMoves) => sentences.push("The draw is by the fifty-move rule.".into()),
            None => {}
        }
        let shown = if best.score.result().is_some() { usize::MAX } else { SEARCHED_PLIES };
        let better = best.line.iter().copied().take(shown).collect();
        Note { place: self.place, position: position.clone(), glyph: self.glyph, comment: sentences.join(" "), better }
    }
}

fn loss(best: Score, played: Score) -> i32 {
    let bounded = |score: Score| score.centipawns().clamp(-DECIDED, DECIDED);
    bounded(best) - bounded(played)
}

/// `?!` for wasted moves, `?` for a mistake, and `??` for a blunder or a changed result.
fn glyph(best: Score, played: Score, is_exact: bool) -> Option<u8> {
    match loss(best, played) {
        BLUNDER.. => Some(4),
        MISTAKE.. => Some(2),
        _ => (is_exact && best.beats(played)).then_some(6),
    }
}

/// Judges the moves whose results the oracle knows, those that a proof refutes and, if it `searches` or the
/// explainer has an outside engine, all the others.
pub fn review(
    line: &MainLine,
    explainer: &mut Explainer,
    searches: bool,
    job: &Job<'_>,
) -> Result<Vec<Remark>, CoachError> {
    let judges_all = searches || explainer.outside.is_some();
    explainer.begin(job);
    explainer.new_game(judges_all)?;
    let (mut game, mut remarks) = (Game::new(line.start.clone()), Vec::new());
    // The search that judged the last move also found the best reply to it.
    let mut reply: Option<Record> = None;
    // Players who pass over a threefold repetition are not playing by that rule, so their moves are judged without it.
    let mut ignores_repetition = false;
    for (done, ply) in line.plies.iter().enumerate() {
        job.reach(done as f64 / line.plies.len() as f64)?;
        ignores_repetition |= game.occurrences(key(game.position())) >= 3;
        if ignores_repetition {
            game = Game::new(game.position().clone());
        }
        let is_exact = explainer.is_exact(&game);
        let known = reply.take();
        let is_open = !ply.is_annotated && !game.is_drawn_by_rule(true);
        let is_refuted = is_open && !is_exact && explainer.proves_mistake(&game, ply.legal);
        if is_open && (is_exact || is_refuted || judges_all) {
            let mut best = match known {
                Some(best) if !is_refuted => best,
                _ => explainer.quickly(|explainer| best_move(&game, explainer))?,
            };
            let next = game.after(ply.legal);
            let mut played = if best.first() == ply.legal {
                best.clone()
            } else if is_exact || is_refuted || next.position().is_game_over() {
                explainer.record(&game, ply.legal)?
            } else if next.is_drawn_by_rule(true) {
                draw(vec![ply.legal])
            } else {
                reply.insert(explainer.quickly(|explainer| best_move(&next, explainer))?).before(ply.legal)
            };
            // Search a suspected mistake again with the full node count.
            if !is_exact && explainer.limits.nodes.is_some() && loss(best.score, played.score) >= MISTAKE / 2 {
                best = best_move(&game, explainer)?;
                if best.first() == ply.legal {
                    played = best.clone();
                } else if reply.is_some() {
                    played = reply.insert(best_move(&next, explainer)?).before(ply.legal);
                }
            }
            if let Some(glyph) = glyph(best.score, played.score, is_exact) {
                explainer.lengthen(&game, &mut best)?;
                explainer.lengthen(&game, &mut played)?;
                let drawn_by = drawing_rule(&game, &played);
                let explanation = explainer.compare(&game, best, Some(played))?;
                remarks.push(Remark { ply: ply.number, place: ply.place, glyph, drawn_by, explanation });
            }
        }
        ignores_repetition &= !game.position().is_irreversible(ply.legal);
        game.play(ply.legal);
    }
    job.reach(1.0)?;
    Ok(remarks)
}

/// Not every engine knows the rules that draw, so a draw that is one or two plies away is scored here.
fn best_move(game: &Game, explainer: &mut Explainer) -> Result<Record, CoachError> {
    let best = explainer.best_of(game, &[])?;
    if explainer.is_exact(game) {
        return Ok(best);
    }
    if best.score.centipawns() < 0
        && let Some(saving) = drawing_move(game)
    {
        return Ok(draw(vec![saving]));
    }
    // An opponent who stands better will not take the draw.
    if best.score.centipawns() < 0 {
        return Ok(best);
    }
    let Some(line) = line_to_draw(game, best.first()) else { return Ok(best) };
    let mut others = game.position().legal_moves();
    others.retain(|legal| line_to_draw(game, *legal).is_none());
    if others.is_empty() {
        return Ok(draw(line));
    }
    let other = explainer.best_of(game, &others)?;
    Ok(if other.score.centipawns() < 0 { draw(line) } else { other })
}

fn drawing_move(game: &Game) -> Option<Move> {
    game.position().legal_moves().into_iter().find(|&legal| game.after(legal).is_drawn_by_rule(true))
}

/// The move, if it draws by rule, or the move and a reply that does.
fn line_to_draw(game: &Game, legal: Move) -> Option<Vec<Move>> {
    let next = game.after(legal);
    if next.is_drawn_by_rule(true) { Some(vec![legal]) } else { Some(vec![legal, drawing_move(&next)?]) }
}

fn draw(line: Vec<Move>) -> Record {
    Record::new(Score::Proven(Verdict::Draw), line)
}

/// The rule that ends the game with the move or with the reply to it, if one does.
fn drawing_rule(game: &Game, played: &Record) -> Option<Rule> {
    let mut game = game.clone();
    for &legal in played.line.iter().take(2) {
        game.play(legal);
        if game.is_drawn_by_rule(true) {
            return Some(if game.is_drawn_by_rule(false) { Rule::Repetition } else { Rule::FiftyMoves });
        }
    }
    None
}
