//! Any position: its moves, why one beats another, and its map.

use std::time::Duration;

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Chess, Color, Move, Position};
use torres_rules::{Game, kings, men, parse_any_fen, parse_move, san, uci};

use super::{Asked, Shared};
use crate::{
    coach::{Explanation, Survey, map::Map, worth},
    engine::{Record, Score},
    web::{
        failure::Failure,
        frames::{Frame, frames},
        jobs::Reply,
    },
};

const MAP_PROOF_TIME: Duration = Duration::from_secs(10);
/// How much of a line can be stepped through.
const SHOWN_PLIES: usize = 24;

#[derive(Deserialize)]
pub struct Question {
    fen: String,
    /// Each starts from the position.
    #[serde(default)]
    moves: Vec<String>,
    /// Set after the user has stopped a solve.
    #[serde(default)]
    hasty: bool,
}

impl Question {
    fn read(&self) -> Result<(Game, Vec<Move>), Failure> {
        let position = parse_any_fen(&self.fen)?;
        let moves = self.moves.iter().take(2).map(|text| parse_move(&position, text)).collect::<Result<_, _>>()?;
        Ok((Game::new(position), moves))
    }
}

/// The position or, if a move is given, the one after it.
pub async fn position(Asked(question): Asked<Question>) -> Result<Json<Frame>, Failure> {
    let (game, moves) = question.read()?;
    Ok(Json(moves.first().map_or_else(|| Frame::of(game.position()), |&legal| Frame::after(game.position(), legal))))
}

#[derive(Serialize)]
struct Listing {
    moves: Vec<Listed>,
    open: Option<String>,
}

#[derive(Serialize)]
struct Listed {
    uci: String,
    san: String,
    worth: String,
    /// Null for an estimate.
    proven: Option<String>,
    /// The KRK network's score, by which it orders the moves.
    network: Option<f32>,
}

fn listed(position: &Chess, record: &Record) -> Listed {
    let proven = record.score.result().filter(|_| matches!(record.score, Score::Proven(_)));
    Listed {
        uci: uci(record.first()),
        san: san(position, record.first()),
        worth: worth(record.score, position.turn()),
        proven: proven.map(|result| result.to_string()),
        network: record.network,
    }
}

pub async fn survey(State(app): Shared, Asked(question): Asked<Question>) -> Reply {
    let (game, _) = question.read()?;
    app.jobs
        .start(&app.knowledge.with_own_proofs(), move |context| {
            let Survey { records, open } = Survey::of(&game, &context.knowledge, !question.hasty, &context.job)?;
            let moves = records.iter().map(|record| listed(game.position(), record)).collect();
            Ok(Listing { moves, open: open.map(|cause| cause.to_string()) })
        })
        .await
}

/// An explanation for the board.
#[derive(Serialize)]
pub struct Why {
    sentences: Vec<String>,
    /// The short form, if one move is worse.
    comment: Option<String>,
    /// Its first half, which does not give the better move away.
    wrong: Option<String>,
    /// The squares of what the worse move loses.
    squares: Vec<String>,
    best: Vec<Frame>,
    other: Option<Vec<Frame>>,
    defences: Vec<Vec<Frame>>,
}

fn names(squares: Bitboard) -> Vec<String> {
    squares.into_iter().map(|square| square.to_string()).collect()
}

impl From<&Explanation> for Why {
    fn from(explanation: &Explanation) -> Self {
        let shown = |line: &[Move]| frames(&explanation.position, &line[..line.len().min(SHOWN_PLIES)]);
        let comment = explanation.comment.as_ref();
        Self {
            sentences: explanation.sentences(),
            comment: comment.map(|comment| comment.text()),
            wrong: comment.map(|comment| comment.wrong.clone()),
            squares: names(comment.map(|comment| comment.squares).unwrap_or_default()),
            best: shown(&explanation.best.line),
            other: explanation.other.as_ref().map(|other| shown(&other.line)),
            defences: explanation.defences.iter().map(|line| shown(line)).collect(),
        }
    }
}

pub async fn explain(State(app): Shared, Asked(question): Asked<Question>) -> Reply {
    let (game, moves) = question.read()?;
    app.jobs
        .start(&app.knowledge.with_own_proofs(), move |context| {
            let mut explainer = context.knowledge.explainer(game.position(), !question.hasty);
            Ok(Why::from(&explainer.explain(&game, &moves, &context.job)?))
        })
        .await
}

#[derive(Serialize)]
struct Overlay {
    /// For the side to move, with its king on each square: `win`, `draw`, `loss` or `open`.
    results: Vec<(String, String)>,
    keys: Vec<String>,
    /// The squares of each group of corresponding squares, White's and then Black's.
    groups: Vec<[Vec<String>; 2]>,
    open: Option<String>,
}

impl From<&Map> for Overlay {
    fn from(map: &Map) -> Self {
        let (mover, kings) = (map.position.turn(), map.kings.as_ref());
        let mut results = Vec::new();
        for (square, placement) in &map.squares {
            if let Some(for_white) = placement.0[mover] {
                let result = mover.fold_wb(for_white, -for_white).exact();
                results.push((square.to_string(), result.map_or("open".into(), |result| result.to_string())));
            }
        }
        let groups = kings.iter().flat_map(|kings| &kings.groups);
        Self {
            results,
            keys: names(kings.map(|kings| kings.keys.white.proven | kings.keys.black.proven).unwrap_or_default()),
            groups: groups.map(|group| Color::ALL.map(|side| names(group[side]))).collect(),
            open: map.open.as_ref().map(|cause| cause.to_string()),
        }
    }
}

pub async fn map(State(app): Shared, Asked(question): Asked<Question>) -> Reply {
    let position = question.read()?.0.position().clone();
    app.jobs
        .start(&app.knowledge.with_own_proofs(), move |context| {
            let (king, oracle) = (kings(position.board())[position.turn()], context.knowledge.oracle(men(&position)));
            Ok(Overlay::from(&Map::new(&position, king, oracle, MAP_PROOF_TIME, &context.job)?))
        })
        .await
}
