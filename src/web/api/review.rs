//! The games of a PGN file, and the review of one.

use std::collections::VecDeque;

use axum::{
    Json,
    body::{Body, Bytes},
    extract::{Path, State},
};
use serde::Serialize;
use shakmaty::{ByColor, Color};
use torres_rules::{
    Game,
    pgn::{self, Chunk, MainLine},
};
use torres_text::excerpt;

use super::{Shared, aside, bytes, explore::Why};
use crate::{
    coach::{
        Explainer, GameSummary, Grade, Judged, Pending, REVIEW_PROOF_TIME, Scope, Team, passages, winning_chances,
    },
    records::Store,
    web::{
        failure::Failure,
        frames::{Frame, frames},
        jobs::{Context, Reply},
    },
};

/// Also once it is unpacked.
const LARGEST_FILE_MIB: usize = 16;
const MOST_GAMES: usize = 50_000;
const MOST_PLIES: usize = 2_000;

/// A game, with its main line or what is wrong with it.
type ReadGame = (Chunk, Result<MainLine, String>);

fn read(file: Bytes) -> Result<Vec<ReadGame>, Failure> {
    let text = torres_text::read_upload(file, LARGEST_FILE_MIB as u64)?;
    let mut games = Vec::new();
    for chunk in pgn::chunks(&text[..]) {
        let chunk = chunk?;
        let line = match chunk.main_line() {
            None => continue,
            Some(Ok(line)) if line.plies.is_empty() => Err("it has no moves".into()),
            Some(Ok(line)) if line.plies.len() > MOST_PLIES => {
                Err(format!("it is over the limit of {MOST_PLIES} plies"))
            }
            Some(read) => read.map_err(|broken| broken.to_string()),
        };
        games.push((chunk, line));
        if games.len() > MOST_GAMES {
            return Err(Failure::bad(format!("this file is over the limit of {MOST_GAMES} games")));
        }
    }
    match &games[..] {
        [] => Err(Failure::bad("there is no game in this text")),
        [(_, Err(cause))] => Err(Failure::bad(format!("the game cannot be reviewed: {cause}"))),
        _ => Ok(games),
    }
}

fn players(game: &Chunk) -> String {
    let [white, black] = ["White", "Black"].map(|side| excerpt(&game.tag(side).unwrap_or("?".into())));
    format!("{white} – {black}")
}

#[derive(Serialize)]
pub struct Listed {
    players: String,
    details: String,
    fault: Option<String>,
}

pub async fn games(body: Body) -> Result<Json<Vec<Listed>>, Failure> {
    let file = bytes(body, LARGEST_FILE_MIB << 10).await?;
    let listed = |(game, line): ReadGame| {
        let known = ["Event", "Date", "Result"].into_iter().filter_map(|tag| game.tag(tag));
        let details = Vec::from_iter(known.filter(|value| !value.starts_with(['?', '*'])).map(|value| excerpt(&value)));
        Listed { players: players(&game), details: details.join(" · "), fault: line.err() }
    };
    aside(move || Ok(Json(read(file)?.into_iter().map(listed).collect()))).await
}

/// The first part has the game, and each later one a move.
#[derive(Serialize)]
#[serde(untagged)]
enum Part {
    Game {
        frames: Vec<Frame>,
    },
    Move {
        ply: usize,
        chances: Option<f64>,
        evaluation: Option<String>,
        mark: Option<&'static str>,
        why: Option<Box<Why>>,
    },
}

#[derive(Serialize)]
struct Reviewed {
    summary: String,
    /// The annotated game, in whatever encoding it came.
    pgn: Vec<u8>,
}

/// A passage that is being judged, with the game before each of its moves.
type Begun = (Vec<Game>, Pending);

struct Review<'a> {
    context: &'a Context,
    store: &'a Store,
    source: String,
    plies: usize,
    judged: Vec<Judged>,
}

impl Review<'_> {
    fn take(&mut self, (games, pending): Begun) -> Result<(), Failure> {
        for (game, judged) in games.iter().zip(pending.wait()?) {
            let (Judged { ply, remark, .. }, sign) = (&judged, judged.ply.mover.fold_wb(1.0, -1.0));
            if remark.as_ref().is_some_and(|remark| remark.grade > Grade::Inaccuracy) {
                self.store.note_mistake(game, ply.legal, &self.source, false)?;
            }
            self.context.send(&Part::Move {
                ply: ply.number,
                chances: judged.played.map(|score| sign * winning_chances(score)),
                evaluation: judged.evaluation(),
                mark: remark.as_ref().map(|remark| remark.grade.mark()),
                why: remark.as_ref().map(|remark| Box::new(Why::from(&remark.explanation))),
            })?;
            self.judged.push(judged);
        }
        self.context.report(self.judged.len() as f64 / self.plies as f64, "Reviewing");
        Ok(())
    }

    fn run(&mut self, line: &MainLine, sides: ByColor<bool>) -> Result<(), Failure> {
        let explainers = Explainer::team(&self.context.knowledge.full, REVIEW_PROOF_TIME);
        let (threads, mut pending) = (explainers.len(), VecDeque::<Begun>::new());
        let team = Team::start(explainers, &self.context.job.stop)?;
        for passage in passages(line) {
            if pending.len() == threads
                && let Some(oldest) = pending.pop_front()
            {
                self.take(oldest)?;
            }
            let games = passage.iter().map(|step| step.game.clone()).collect();
            pending.push_back((games, team.begin(passage, Scope { sides, searches: true, marks_slower: false })));
        }
        pending.into_iter().try_for_each(|passage| self.take(passage))
    }
}

pub async fn review(State(app): Shared, Path((number, side)): Path<(usize, String)>, body: Body) -> Reply {
    let file = bytes(body, LARGEST_FILE_MIB << 10).await?;
    let side: Color = side.parse().map_err(|_| Failure::bad("the side is white or black"))?;
    let store = app.store.clone();
    app.jobs
        .start(&app.knowledge, move |context| {
            let (game, line) =
                read(file)?.into_iter().nth(number).ok_or_else(|| Failure::bad("there is no such game"))?;
            let (mut line, sides) = (line.map_err(Failure::bad)?, ByColor::new_with(|each| each == side));
            context.send(&Part::Game {
                frames: frames(&line.start, &Vec::from_iter(line.plies.iter().map(|ply| ply.legal))),
            })?;
            // The page shows a game that was reviewed before, but its file gets no second notes.
            let had_notes = Vec::from_iter(line.plies.iter_mut().map(|ply| std::mem::take(&mut ply.is_annotated)));
            let mut review =
                Review { context, store: &store, source: players(&game), plies: line.plies.len(), judged: Vec::new() };
            review.run(&line, sides)?;
            let summary = GameSummary::of(&review.judged, sides).to_string();
            let is_new = line.plies.iter().zip(&had_notes).any(|(ply, had)| ply.mover == side && !had);
            let mut notes = Vec::from_iter(review.judged.iter().map(Judged::note));
            for (note, _) in notes.iter_mut().zip(had_notes).filter(|&(_, had)| had) {
                note.mistake = None;
            }
            if let Some(last) = notes.last_mut().filter(|_| is_new) {
                last.summary = Some(pgn::Summary { sides, comment: summary.clone() });
            }
            Ok(Reviewed { summary, pgn: pgn::annotated(&game, &notes) })
        })
        .await
}
