//! `torres probe --file`: a line of JSON for each line of positions.

use std::path::Path;

use serde_json::json;
use shakmaty::CastlingMode;
use torres_tablebase::Metric;

use super::{Arguments, listing::Listing, pass_on};
use crate::{
    cli::common::{Outcome, about, print},
    engine::Engine,
    formats::epd,
    prover::Prover,
    rules::Game,
};

pub fn run(arguments: &Arguments, engine: &mut Engine, metric: Metric, path: &Path) -> Outcome {
    // A table that the cap evicted would be solved again for a later line.
    let capped = engine.tablebase.options();
    if !arguments.tables.has_own_cap() {
        let mut uncapped = capped.clone();
        uncapped.cache_mib = u64::MAX;
        engine.tablebase.set_options(uncapped);
    }
    let outcome = answer_all(engine, metric, arguments.variant.mode(), path);
    engine.tablebase.set_options(capped);
    outcome
}

fn answer_all(engine: &mut Engine, metric: Metric, mode: CastlingMode, path: &Path) -> Outcome {
    let (mut lines, mut failures) = (0_u64, 0_u64);
    for line in epd::lines(torres_text::open(path).map_err(about(path))?) {
        let (number, text) = line.map_err(about(path))?;
        lines += 1;
        print(answer(engine, metric, mode, &text).unwrap_or_else(|error| {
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

fn answer(engine: &mut Engine, metric: Metric, mode: CastlingMode, line: &str) -> Outcome<String> {
    let epd::Entry { position, id, .. } = epd::Entry::parse_position(line, mode)?;
    let game = Game::new(position);
    let mut listing = if engine.proves(game.position()) {
        let proof = engine.prove(&game);
        engine.prover = Prover::default();
        Listing::proven(game.position(), &proof)
    } else {
        Listing::probed(game.position(), &engine.probe_briefly(&game, metric, &pass_on)?)
    };
    listing.id = id;
    Ok(serde_json::to_string(&listing)?)
}
