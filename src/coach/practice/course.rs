//! The lessons. In each, the pupil has the side to move.

use once_cell::sync::Lazy;
use serde::Deserialize;

use super::Goal;

#[derive(Deserialize)]
pub struct Lesson {
    /// Users' records refer to it, so it never changes.
    pub id: String,
    pub chapter: String,
    pub title: String,
    pub fen: String,
    pub goal: Goal,
    pub method: String,
}

#[derive(Deserialize)]
struct Course {
    lesson: Vec<Lesson>,
}

static COURSE: Lazy<Course> = Lazy::new(|| toml::from_str(include_str!("course.toml")).expect("a test reads it"));

pub fn course() -> &'static [Lesson] {
    &COURSE.lesson
}
