//! Help in steps: what to think about, which man to move, and the move.

use shakmaty::{Move, Position};
use torres_oracle::Outcome;
use torres_rules::{Game, role_name, san};

use crate::coach::{About, Job, Knowledge, error::CoachError, worth};

pub struct Hint {
    pub legal: Move,
    pub steps: [String; 3],
}

impl Hint {
    /// # Errors
    ///
    /// If the game is over, or the job is stopped.
    pub fn of(game: &Game, knowledge: &Knowledge, job: &Job<'_>) -> Result<Self, CoachError> {
        let position = game.position();
        let explanation = knowledge.explainer(position, true).explain(game, &[], job)?;
        let (best, method) = (&explanation.best, explanation.method.as_ref());
        let plan = method.filter(|method| !method.is_of_the_move).map(|method| method.idea.sentence());
        let own = explanation.all_ideas().find(|idea| idea.about == About::Best && Some(idea.sentence()) != plan);
        let mut first = Vec::from_iter(own.map(|idea| format!("The idea: {}.", idea.theme.in_words())).or(plan));
        first.extend(choices(game, knowledge, job)?);
        if first.is_empty() {
            first.push("Look at every check, capture and threat, for both sides.".into());
        }
        let name = san(position, best.first());
        let last =
            own.map_or_else(|| format!("{name} {}.", worth(best.score, position.turn())), |idea| idea.sentence());
        let second = format!("Move the {}.", role_name(best.first().role()));
        Ok(Self { legal: best.first(), steps: [first.join(" "), second, last] })
    }
}

/// How many moves keep the result, if that is known.
fn choices(game: &Game, knowledge: &Knowledge, job: &Job<'_>) -> Result<Option<String>, CoachError> {
    let (answer, _) = knowledge.result(game, job)?;
    let Some(result) = answer.bounds.exact().filter(|&result| result > Outcome::Loss && answer.knows_every_move())
    else {
        return Ok(None);
    };
    let all = game.position().legal_moves().len();
    Ok(match answer.moves.iter().filter(|proven| proven.bounds == answer.bounds).count() {
        good if good == all => None,
        1 => Some(format!("Only one move keeps the {result}.")),
        good => Some(format!("{good} of the {all} moves keep the {result}.")),
    })
}
