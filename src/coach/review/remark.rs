//! What a review says of one move.

use shakmaty::Move;
use torres_rules::{Game, pgn, san};

use super::{Grade, Judged};
use crate::{
    coach::{Explainer, Explanation, comment::Comment, error::CoachError, standing::evaluation},
    engine::Record,
};

/// How much of the better line is worth showing, unless it is a short mate.
const SHOWN_PLIES: usize = 10;

pub struct Remark {
    pub grade: Grade,
    pub explanation: Explanation,
}

impl Remark {
    /// The oracle has judged the move, and gives the lines where it has them.
    pub(super) fn proven(
        game: &Game,
        legal: Move,
        grade: Grade,
        explainer: &mut Explainer,
    ) -> Result<Self, CoachError> {
        explainer.take_as_proven(game);
        let best = explainer.recommended(game)?;
        let played = explainer.record(game, legal)?;
        Ok(Self { grade, explanation: explained(game, best, played, explainer)? })
    }

    pub(super) fn searched(
        game: &Game,
        mut best: Record,
        played: Record,
        grade: Grade,
        explainer: &mut Explainer,
    ) -> Result<Option<Self>, CoachError> {
        // The oracle names a best move, but no line.
        if best.proven.is_some() && best.line.len() == 1 {
            best = explainer.recommended(game)?;
        }
        if best.first() == played.first() {
            return Ok(None);
        }
        let explanation = explained(game, best, played, explainer)?;
        // The search errs by about as much as an inaccuracy costs, so one is marked only with a reason.
        let has_reason = explanation.comment.as_ref().is_some_and(|comment| comment.has_plain_reason);
        Ok((grade > Grade::Inaccuracy || has_reason).then_some(Self { grade, explanation }))
    }

    /// For a move that still wins, but only just within the fifty moves.
    pub(super) fn on_the_clock(mut self) -> Self {
        let Explanation { position, best, other, comment, .. } = &mut self.explanation;
        if let Some((comment, other)) = comment.as_mut().zip(other.as_ref()) {
            let [best, other] = [&*best, other].map(|record| san(position, record.first()));
            comment.wrong = format!("{other} still wins, but only just within the fifty-move rule.");
            comment.better = format!("{best} was quicker.");
        }
        self
    }

    fn mistake(&self) -> pgn::Mistake {
        let Explanation { best, other, comment, .. } = &self.explanation;
        pgn::Mistake {
            glyph: self.grade.glyph(),
            comment: comment.as_ref().map_or_else(|| self.explanation.verdict(), Comment::text),
            better: best.line.iter().copied().take(SHOWN_PLIES + usize::from(best.score.mate().is_some())).collect(),
            refutation: other.as_ref().and_then(|other| other.line.get(1).copied()),
            squares: comment.as_ref().map(|comment| comment.squares).unwrap_or_default(),
        }
    }
}

fn explained(
    game: &Game,
    mut best: Record,
    mut played: Record,
    explainer: &mut Explainer,
) -> Result<Explanation, CoachError> {
    explainer.lengthen(game, &mut best)?;
    explainer.lengthen(game, &mut played)?;
    explainer.compare(game, best, Some(played))
}

impl Judged {
    /// As `[%eval]` has it.
    pub fn evaluation(&self) -> Option<String> {
        self.reply.map(|reply| evaluation(reply, !self.ply.mover))
    }

    pub fn note(&self) -> pgn::Note {
        pgn::Note {
            place: self.ply.place,
            position: self.position.clone(),
            evaluation: self.evaluation(),
            mistake: self.remark.as_ref().map(Remark::mistake),
            summary: None,
        }
    }
}
