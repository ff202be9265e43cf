//! What is due and how each ending is going, and the export and import of the records.

use std::collections::{BTreeMap, HashMap};

use axum::{Json, body::Body, extract::State};
use serde::Serialize;
use torres_rules::{parse_any_fen, parse_uci_move, san};

use super::{Shared, aside, bytes};
use crate::{
    coach::practice::{Goal, course},
    records::{Archive, Rating, Try, due, now},
    web::failure::Failure,
};

const LARGEST_IMPORT_MIB: usize = 64;
/// How many of an ending's latest drills are shown.
const RECENT: usize = 10;

#[derive(Serialize)]
pub struct Overview {
    lessons: Vec<LessonJson>,
    /// The longest overdue first.
    due: Vec<Card>,
    /// How many mistakes are not due, and the seconds until the first of them is.
    later: usize,
    next_in: Option<i64>,
    endings: BTreeMap<String, Vec<Rating>>,
}

#[derive(Serialize)]
struct LessonJson {
    id: &'static str,
    chapter: &'static str,
    title: &'static str,
    goal: Goal,
    method: &'static str,
    /// Of the latest drill.
    rating: Option<Rating>,
}

#[derive(Serialize)]
struct Card {
    fen: String,
    played: String,
    source: String,
}

fn overview_of(archive: &Archive) -> Result<Overview, Failure> {
    let mut tries: HashMap<&str, Vec<&Try>> = HashMap::new();
    for attempt in &archive.tries {
        tries.entry(&attempt.fen).or_default().push(attempt);
    }
    let times = archive
        .mistakes
        .iter()
        .map(|mistake| (due(mistake, tries.get(&*mistake.fen).map_or(&[], |own| own)) - now(), mistake));
    let (mut ready, later): (Vec<_>, Vec<_>) = times.partition(|&(wait, _)| wait <= 0);
    ready.sort_by_key(|&(wait, _)| wait);
    let mut cards = Vec::new();
    for (_, mistake) in ready {
        let position = parse_any_fen(&mistake.fen)?;
        let played = san(&position, parse_uci_move(&position, &mistake.played)?);
        cards.push(Card { fen: mistake.fen.clone(), played, source: mistake.source.clone() });
    }
    let (mut endings, mut latest) = (BTreeMap::<String, Vec<Rating>>::new(), HashMap::new());
    for drill in &archive.drills {
        let recent = endings.entry(drill.ending.clone()).or_default();
        recent.push(drill.rating);
        recent.drain(..recent.len().saturating_sub(RECENT));
        latest.insert(drill.lesson.as_deref(), drill.rating);
    }
    let lessons = course().iter().map(|lesson| LessonJson {
        id: &lesson.id,
        chapter: &lesson.chapter,
        title: &lesson.title,
        goal: lesson.goal,
        method: &lesson.method,
        rating: latest.get(&Some(&*lesson.id)).copied(),
    });
    let next_in = later.iter().map(|&(wait, _)| wait).min();
    Ok(Overview { lessons: lessons.collect(), due: cards, later: later.len(), next_in, endings })
}

pub async fn overview(State(app): Shared) -> Result<Json<Overview>, Failure> {
    aside(move || overview_of(&app.store.everything()?).map(Json)).await
}

pub async fn export(State(app): Shared) -> Result<Json<Archive>, Failure> {
    aside(move || Ok(Json(app.store.everything()?))).await
}

/// Answers with the number of new entries.
pub async fn import(State(app): Shared, body: Body) -> Result<Json<usize>, Failure> {
    let file = bytes(body, LARGEST_IMPORT_MIB << 10).await?;
    aside(move || {
        let text = torres_text::read_upload(file, LARGEST_IMPORT_MIB as u64)?;
        Ok(Json(app.store.add(&Archive::parse(&text)?)?))
    })
    .await
}
