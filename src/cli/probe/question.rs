//! What `probe` asks the oracle.

use torres_oracle::{Answer, Oracle, Patience};
use torres_rules::Game;

use crate::cli::common::{Fallible, warn};

/// Warns of any trouble on the way, and fails if no source has anything to say.
pub fn ask(oracle: &Oracle, game: &Game, patience: &Patience) -> Fallible<Answer> {
    let answer = oracle.ask(game, patience);
    let refusal = if answer.source.is_none() { answer.open.as_ref() } else { None };
    for trouble in &answer.trouble {
        if Some(trouble) != refusal {
            warn(trouble);
        }
    }
    match refusal {
        Some(cause) => Err(cause.clone().into()),
        None => Ok(answer),
    }
}
