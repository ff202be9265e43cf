use std::collections::HashSet;

use once_cell::sync::Lazy;
use shakmaty::Position;
use torres_oracle::{Oracle, Outcome};
use torres_rules::{Game, fen, parse_fen, parse_move};

use super::*;
use crate::{
    coach::{Job, Knowledge},
    testing::tables_of,
};

static KNOWLEDGE: Lazy<Knowledge> = Lazy::new(|| Knowledge::new(Oracle::new(tables_of(5))));

fn drill(fen: &str, seed: u64) -> Drill {
    Drill::from(parse_fen(fen).unwrap(), &KNOWLEDGE, &mut fastrand::Rng::with_seed(seed), &Job::unwatched()).unwrap()
}

fn play(drill: &mut Drill, text: &str, seed: u64) -> Turn {
    let legal = parse_move(drill.game.position(), text).unwrap();
    drill.play(legal, &KNOWLEDGE, &mut fastrand::Rng::with_seed(seed), &Job::unwatched()).unwrap()
}

#[test]
fn the_oracle_proves_every_lessons_goal_and_best_play_reaches_it() {
    assert!(course().len() >= 40);
    assert_eq!(HashSet::<&str>::from_iter(course().iter().map(|lesson| &*lesson.id)).len(), course().len());
    let mut faults = Vec::new();
    for lesson in course() {
        let game = Game::new(parse_fen(&lesson.fen).unwrap());
        let proven = KNOWLEDGE.result(&game, &Job::unwatched()).unwrap().0.bounds;
        if proven.exact() != Some(lesson.goal.outcome()) {
            faults.push(format!("{} is {proven}", lesson.id));
        } else if let Err(fen) = play_out(Drill { game, goal: lesson.goal }) {
            faults.push(format!("{} goes wrong in {fen}", lesson.id));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// With the oracle's moves for the pupil.
fn play_out(mut drill: Drill) -> Result<(), String> {
    let (job, mut rng) = (Job::unwatched(), fastrand::Rng::with_seed(1));
    while drill.game.moves().len() < 120 {
        let legal = KNOWLEDGE.result(&drill.game, &job).unwrap().0.safest()[0];
        match drill.play(legal, &KNOWLEDGE, &mut rng, &job).unwrap() {
            Turn::Kept { end: Some(_), .. } => return Ok(()),
            Turn::Kept { .. } => {}
            Turn::Mistake { .. } => break,
        }
    }
    Err(fen(drill.game.position()))
}

#[test]
fn a_move_that_changes_the_result_is_refuted_and_not_played() {
    let mut drill = drill("8/8/8/4k3/8/8/4PK2/8 w", 0);
    let Turn::Mistake { result, is_proven, refutation } = play(&mut drill, "e4", 0) else { panic!("e4 only draws") };
    assert_eq!((result, is_proven, drill.game.moves().len()), (Outcome::Draw, true, 0));
    assert!(refutation.is_some());
}

#[test]
fn a_basic_mate_goes_on_to_the_mate_but_a_new_queen_ends_the_drill() {
    let mut mate = drill("8/8/8/8/7R/2K5/8/k7 w", 0);
    assert!(matches!(play(&mut mate, "Kb3", 0), Turn::Kept { end: None, .. }));
    assert!(matches!(play(&mut mate, "Rh1", 0), Turn::Kept { end: Some("Checkmate."), .. }));
    assert!(matches!(play(&mut drill("8/4P3/4K3/8/8/8/k7/8 w", 0), "e8=Q", 0), Turn::Kept { end: Some(_), .. }));
    // A repetition is no win.
    let mut late = drill("8/8/3k4/8/8/8/8/KR6 w - - 70 90", 0);
    assert!(matches!(play(&mut late, "Rb2", 0), Turn::Mistake { result: Outcome::Draw, .. }));
}

#[test]
fn torres_varies_its_defence_and_takes_a_lost_side_itself() {
    let replies = (0..12).map(|seed| fen(drill("8/8/8/4k3/8/8/8/R3K3 b", seed).game.position()));
    let replies = HashSet::<String>::from_iter(replies);
    assert!(replies.len() > 1 && replies.iter().all(|fen| fen.contains(" w ")), "{replies:?}");
}

#[test]
fn fresh_positions_have_the_goal_and_harder_ones_take_longer() {
    let (job, mut rng) = (Job::unwatched(), fastrand::Rng::with_seed(2));
    let mut draw =
        |ending: &str, goal, difficulty| fresh(&ending.parse().unwrap(), goal, difficulty, &KNOWLEDGE, &mut rng, &job);
    let [easy, hard] = [Difficulty::Easy, Difficulty::Hard].map(|difficulty| {
        let mates = (0..8).map(|_| Game::new(draw("KRvK", Goal::Win, difficulty).unwrap()));
        mates
            .map(|game| KNOWLEDGE.result(&game, &job).unwrap().0.moves[0].verdict.unwrap().mate().unwrap())
            .sum::<i32>()
    });
    assert!(0 < easy && easy < hard, "{easy} {hard}");
    for _ in 0..8 {
        let position = draw("KPvK", Goal::Draw, Difficulty::Medium).unwrap();
        let answer = KNOWLEDGE.result(&Game::new(position.clone()), &job).unwrap().0;
        assert_eq!((position.us().count(), answer.bounds.exact()), (1, Some(Outcome::Draw)));
        assert_eq!(answer.moves.last().unwrap().bounds.exact(), Some(Outcome::Loss));
    }
    assert!(draw("KNvK", Goal::Win, Difficulty::Easy).unwrap_err().to_string().contains("KNvK"));
}

#[test]
fn a_hint_names_the_move_only_at_its_last_step() {
    let hint =
        Hint::of(&Game::new(parse_fen("8/8/8/4k3/8/8/4PK2/8 w").unwrap()), &KNOWLEDGE, &Job::unwatched()).unwrap();
    assert_eq!(hint.steps[..2], ["The idea: opposition. Only one move keeps the win.", "Move the king."]);
    assert!(hint.steps[2].starts_with("Ke3 takes the opposition"), "{}", hint.steps[2]);
}
