//! Drills, hints, and second tries. The page sends the whole game each time, so any number of tabs can practise.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use torres_oracle::Outcome;
use torres_rules::{Game, ending_name, parse_any_fen, parse_fen, parse_move, parse_uci_move, san, uci};
use torres_text::excerpt;

use super::{Asked, Shared, explore::Why};
use crate::{
    coach::practice::{Difficulty, Drill, Goal, Hint, Lesson, Turn, course, fresh, is_good},
    records::{Archive, DrillRecord, Rating, Try},
    web::{
        failure::Failure,
        frames::{Frame, frames},
        jobs::Reply,
    },
};

fn lesson(id: &str) -> Result<&'static Lesson, Failure> {
    let found = course().iter().find(|lesson| lesson.id == id);
    found.ok_or_else(|| Failure::bad(format!("there is no lesson '{}'", excerpt(id))))
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Start {
    Lesson { lesson: String },
    Position { fen: String },
    Fresh { ending: String, goal: Goal, difficulty: Difficulty },
}

#[derive(Serialize)]
struct Started {
    frame: Frame,
    goal: Goal,
    ending: String,
}

pub async fn start(State(app): Shared, Asked(start): Asked<Start>) -> Reply {
    app.jobs
        .start(&app.knowledge, move |context| {
            let (knowledge, rng, job) = (&context.knowledge, &mut fastrand::Rng::new(), &context.job);
            let position = match start {
                Start::Lesson { lesson: id } => parse_fen(&lesson(&id)?.fen)?,
                Start::Position { fen } => parse_any_fen(&fen)?,
                Start::Fresh { ending, goal, difficulty } => {
                    fresh(&ending.parse()?, goal, difficulty, knowledge, rng, job)?
                }
            };
            let Drill { game, goal } = Drill::from(position, knowledge, rng, job)?;
            Ok(Started { frame: Frame::of(game.position()), goal, ending: ending_name(game.position()) })
        })
        .await
}

#[derive(Deserialize)]
pub struct Played {
    fen: String,
    /// From `fen`, in UCI notation.
    #[serde(default)]
    moves: Vec<String>,
}

impl Played {
    fn game(&self) -> Result<Game, Failure> {
        let mut game = Game::new(parse_any_fen(&self.fen)?);
        for text in &self.moves {
            game.play(parse_uci_move(game.position(), text)?);
        }
        Ok(game)
    }
}

#[derive(Deserialize)]
pub struct DrillMove {
    #[serde(flatten)]
    played: Played,
    /// As the user typed it.
    text: String,
    goal: Goal,
    lesson: Option<String>,
    /// How the drill has gone so far. A drill is recorded once: at its first mistake, or else at its end.
    rating: Rating,
}

#[derive(Serialize)]
struct Verdict {
    /// The pupil's move, and Torres's answer if there is one.
    frames: Vec<Frame>,
    mistake: Option<String>,
    end: Option<&'static str>,
    proven: bool,
}

pub async fn play(State(app): Shared, Asked(asked): Asked<DrillMove>) -> Reply {
    let (game, store) = (asked.played.game()?, app.store.clone());
    let (before, legal) = (game.clone(), parse_move(game.position(), &asked.text)?);
    let lesson = asked.lesson.as_deref().map(lesson).transpose()?;
    app.jobs
        .start(&app.knowledge, move |context| {
            let mut drill = Drill { game, goal: asked.goal };
            let turn = drill.play(legal, &context.knowledge, &mut fastrand::Rng::new(), &context.job)?;
            let (ending, mut entries) = (ending_name(before.start()), Archive::default());
            let (line, mistake, end, proven) = match turn {
                Turn::Mistake { result, is_proven, refutation } => {
                    store.note_mistake(&before, legal, lesson.map_or(&ending, |lesson| &lesson.title), true)?;
                    let words = if result == Outcome::Draw { "gives away the win" } else { "loses" };
                    let said = format!("{} {words}.", san(before.position(), legal));
                    (Vec::from_iter([legal].into_iter().chain(refutation)), Some(said), None, is_proven)
                }
                Turn::Kept { is_proven, end } => {
                    (drill.game.moves()[before.moves().len()..].to_vec(), None, end, is_proven)
                }
            };
            if asked.rating != Rating::Failed && (mistake.is_some() || end.is_some()) {
                let rating = if mistake.is_some() { Rating::Failed } else { asked.rating };
                entries.drills.push(DrillRecord::new(ending, asked.lesson, rating));
                store.add(&entries)?;
            }
            Ok(Verdict { frames: frames(before.position(), &line).split_off(1), mistake, end, proven })
        })
        .await
}

#[derive(Serialize)]
struct Hinted {
    uci: String,
    steps: [String; 3],
}

pub async fn hint(State(app): Shared, Asked(played): Asked<Played>) -> Reply {
    let game = played.game()?;
    app.jobs
        .start(&app.knowledge, move |context| {
            let Hint { legal, steps } = Hint::of(&game, &context.knowledge, &context.job)?;
            Ok(Hinted { uci: uci(legal), steps })
        })
        .await
}

#[derive(Deserialize)]
pub struct Retry {
    #[serde(flatten)]
    played: Played,
    text: String,
    /// Set if the try counts for the schedule: the rating that a good move gets.
    rating: Option<Rating>,
}

#[derive(Serialize)]
struct Retried {
    good: bool,
    frame: Frame,
    why: Why,
}

/// Holds a move against the best, in a position of a drill, a review or a mistake.
pub async fn retry(State(app): Shared, Asked(asked): Asked<Retry>) -> Reply {
    let (game, store) = (asked.played.game()?, app.store.clone());
    let legal = parse_move(game.position(), &asked.text)?;
    app.jobs
        .start(&app.knowledge, move |context| {
            let explanation =
                context.knowledge.explainer(game.position(), true).explain(&game, &[legal], &context.job)?;
            let good = is_good(&explanation, legal);
            if let Some(rating) = asked.rating {
                let mut entries = Archive::default();
                entries.tries.push(Try::new(asked.played.fen, if good { rating } else { Rating::Failed }));
                store.add(&entries)?;
            }
            Ok(Retried { good, frame: Frame::after(game.position(), legal), why: Why::from(&explanation) })
        })
        .await
}
