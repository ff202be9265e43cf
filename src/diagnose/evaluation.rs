//! Holds the evaluation network against the tables, on quiet positions of one ending that training never saw.

use std::{cmp::Reverse, fmt};

use serde::Serialize;
use shakmaty::{Chess, Color, Move, Position};
use torres_oracle::Outcome;
use torres_rules::{Game, after, diagram, fen, material_lead, random_position, san};
use torres_search::{Request, Search, nnue::Evaluator};
use torres_tablebase::{Error, Material, Tablebase};

use crate::{
    render::{Diagram, Table, arrow, page},
    training::{is_held_out, is_quiet, result_of},
};

const WORST_MISSES: usize = 6;

/// How often the network is right, and how often a simple rule is. The shares are unset where there is no case.
#[derive(Serialize)]
pub struct Rate {
    cases: usize,
    network: Option<f64>,
    baseline: Option<f64>,
}

impl Rate {
    /// Each case has whether the network is right, and the chance that the rule is.
    fn of(cases: &[(bool, f64)]) -> Self {
        let share = |total: f64| (!cases.is_empty()).then(|| total / cases.len() as f64);
        let network = share(cases.iter().filter(|case| case.0).count() as f64);
        Self { cases: cases.len(), network, baseline: share(cases.iter().map(|case| case.1).sum()) }
    }
}

#[derive(Serialize)]
struct Miss {
    fen: String,
    result: String,
    centipawns: i32,
    choice: String,
    keeps_result: bool,
    #[serde(skip)]
    position: Chess,
    #[serde(skip)]
    chosen: Move,
    /// How far the evaluation is on the wrong side of the result.
    #[serde(skip)]
    error: i32,
}

impl Miss {
    fn summary(&self) -> String {
        let Self { result, centipawns, choice, .. } = self;
        let effect = if self.keeps_result { "keeps" } else { "spoils" };
        format!(
            "A {result}, valued at {:+.2}. Its choice {choice} {effect} the result.",
            f64::from(*centipawns) / 100.0
        )
    }
}

#[derive(Serialize)]
pub struct EvaluationReport {
    ending: String,
    positions: usize,
    /// In won and lost positions, beside the sign of the material.
    sign_right: Rate,
    /// Where some move spoils the result, beside a random move.
    keeps_result: Rate,
    worst_misses: Vec<Miss>,
}

/// The move that the network values most, once the captures are played out.
fn first_choice(position: &Chess, search: &mut Search) -> Move {
    let (game, moves) = (Game::new(position.clone()), position.legal_moves());
    let mut choice = moves[0];
    search.run(&Request { depth: 1, ..Request::new(&game, &moves) }, &|| false, &mut |iteration| {
        choice = iteration.lines[0].moves[0];
        false
    });
    choice
}

impl EvaluationReport {
    pub fn new(ending: &Material, positions: usize, tables: &Tablebase, step: &dyn Fn()) -> Result<Self, Error> {
        let (mut rng, mut evaluator, mut search) = (fastrand::Rng::with_seed(1), Evaluator::widest(), Search::new(1));
        let (mut signs, mut choices, mut misses, mut done) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let result_in = |position: &Chess| tables.probe_wdl_after_zeroing(position).map(result_of);
        while done < positions {
            let position = random_position(ending, Color::from_white(rng.bool()), &mut rng);
            if !is_quiet(&position) || !is_held_out(&position) {
                continue;
            }
            let (moves, mut results) = (position.legal_moves(), Vec::new());
            for &legal in &moves {
                results.push((-result_in(&after(&position, legal))?, legal));
            }
            let best = results.iter().map(|&(result, _)| result).max();
            results.retain(|&(result, _)| Some(result) == best);
            let (result, centipawns) = (result_in(&position)?, evaluator.evaluate(&position));
            let chosen = first_choice(&position, &mut search);
            let keeps_result = results.iter().any(|&(_, legal)| legal == chosen);
            if result != 0 {
                let by_material = material_lead(position.board(), position.turn()).signum();
                signs.push((centipawns.signum() == result, f64::from(by_material * result + 1) / 2.0));
            }
            if results.len() < moves.len() {
                choices.push((keeps_result, results.len() as f64 / moves.len() as f64));
            }
            let error = if result == 0 { centipawns.abs() / 2 } else { 300 - result * centipawns };
            if result * centipawns < 0 || !keeps_result {
                let result = [Outcome::Loss, Outcome::Draw, Outcome::Win][(result + 1) as usize].to_string();
                let (fen, choice) = (fen(&position), san(&position, chosen));
                misses.push(Miss { fen, result, centipawns, choice, keeps_result, position, chosen, error });
                misses.sort_by_key(|miss| Reverse(miss.error));
                misses.truncate(WORST_MISSES);
            }
            done += 1;
            step();
        }
        let (sign_right, keeps_result) = (Rate::of(&signs), Rate::of(&choices));
        Ok(Self { ending: ending.to_string(), positions, sign_right, keeps_result, worst_misses: misses })
    }

    fn title(&self) -> String {
        format!("The evaluation network in {}: {} quiet positions, held out", self.ending, self.positions)
    }

    fn table(&self) -> Table {
        let mut table = Table::new(["", "Cases", "Network", "Baseline"]);
        let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
        for (name, rate) in [
            ("Sign right in wins and losses (baseline: material)", &self.sign_right),
            ("First choice keeps the result (baseline: chance)", &self.keeps_result),
        ] {
            table.row([name.into(), rate.cases.to_string(), percent(rate.network), percent(rate.baseline)]);
        }
        table
    }

    pub fn html(&self) -> String {
        let mut boards = String::new();
        for miss in &self.worst_misses {
            let board = Diagram { position: &miss.position, arrows: vec![arrow(miss.chosen)], marked: Vec::new() };
            boards += &board.html(&format!("{}: {}", miss.fen, miss.summary()));
        }
        let boards = if boards.is_empty() { "<p>None.</p>" } else { &boards };
        page(&self.title(), &format!("{}<h2>Worst misses</h2><div class=\"row\">{boards}</div>", self.table().html()))
    }
}

impl fmt::Display for EvaluationReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = if self.worst_misses.is_empty() { "No misses." } else { "Worst misses" };
        write!(f, "{}\n\n{}\n{heading}", self.title(), self.table())?;
        for miss in &self.worst_misses {
            write!(f, "\n\n{}\n{}\n{}", diagram(&miss.position), miss.fen, miss.summary())?;
        }
        Ok(())
    }
}
