//! `torres probe --file`: a line of JSON for each line of positions.

use std::path::Path;

use serde_json::json;
use shakmaty::CastlingMode;
use torres_rules::{Game, epd};

use super::{listing::Listing, question::Question};
use crate::{
    cli::common::{Fallible, about, print},
    engine::Record,
};

/// Lifts the cache's cap meanwhile, since a table that it evicted would be solved again for a later line.
pub fn run_uncapped(question: &Question<'_>, mode: CastlingMode, path: &Path) -> Fallible {
    let capped = question.oracle.tablebase().options();
    let mut uncapped = capped.clone();
    uncapped.cache_mib = u64::MAX;
    question.oracle.tablebase().set_options(uncapped);
    let outcome = run(question, mode, path);
    question.oracle.tablebase().set_options(capped);
    outcome
}

pub fn run(question: &Question<'_>, mode: CastlingMode, path: &Path) -> Fallible {
    let (mut lines, mut failures) = (0_u64, 0_u64);
    for line in epd::lines(torres_text::open(path).map_err(about(path))?) {
        let (number, text) = line.map_err(about(path))?;
        lines += 1;
        print(answer(question, mode, &text).unwrap_or_else(|error| {
            failures += 1;
            json!({ "error": error.to_string(), "line": number }).to_string()
        }))?;
    }
    match (lines, failures) {
        (0, _) => Err(about(path)("there is no position in it").into()),
        (_, 0) => Ok(()),
        _ => Err(about(path)(format!("{failures} of {lines} lines got an error")).into()),
    }
}

/// To be quick it has no lines, no network and no order among equal moves.
fn answer(question: &Question<'_>, mode: CastlingMode, line: &str) -> Fallible<String> {
    let epd::Entry { position, id, .. } = epd::Entry::parse_position(line, mode)?;
    let game = Game::new(position);
    let answer = question.ask(&game)?;
    let estimates = question.estimates(&game, &answer);
    let records = Vec::from_iter(answer.moves.iter().copied().map(Record::from));
    let listing = Listing::new(game.position(), &answer, records, estimates);
    Ok(serde_json::to_string(&listing.json(id))?)
}
