//! What motifs can do with sets of places, on any board.

use rhai::{Array, Dynamic, Engine, INT};

use crate::Scene;

pub fn count(set: impl IntoIterator) -> INT {
    set.into_iter().count() as INT
}

pub fn register<S: Scene>(engine: &mut Engine) {
    let single = |place| Dynamic::from(S::Set::from_iter([place]));
    engine
        .register_get("count", |set: &mut S::Set| count(*set))
        .register_get("any", |set: &mut S::Set| *set != S::Set::default())
        .register_get("none", |set: &mut S::Set| *set == S::Set::default())
        .register_get("each", move |set: &mut S::Set| set.into_iter().map(single).collect::<Array>())
        .register_fn("&", |a: S::Set, b: S::Set| a & b)
        .register_fn("|", |a: S::Set, b: S::Set| a | b)
        .register_fn("-", |a: S::Set, b: S::Set| a ^ (a & b))
        .register_fn("==", |a: S::Set, b: S::Set| a == b)
        .register_fn("!=", |a: S::Set, b: S::Set| a != b);
}
