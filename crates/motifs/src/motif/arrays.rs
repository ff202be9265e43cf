//! What motifs can do with arrays. Rhai's own package would bring in function pointers.

use rhai::{Array, Dynamic, Engine, INT};

use crate::Scene;

fn contains<T: Clone + PartialEq + Send + Sync + 'static>(array: &mut Array, wanted: T) -> bool {
    array.iter().any(|item| item.read_lock::<T>().is_some_and(|item| *item == wanted))
}

pub fn register<S: Scene>(engine: &mut Engine) {
    let len = |array: &mut Array| array.len() as INT;
    let is_empty = |array: &mut Array| array.is_empty();
    engine
        .register_get("len", len)
        .register_fn("len", len)
        .register_get("is_empty", is_empty)
        .register_fn("is_empty", is_empty)
        .register_fn("contains", contains::<INT>)
        .register_fn("contains", contains::<S::Set>)
        .register_fn("push", |array: &mut Array, item: Dynamic| array.push(item))
        .register_fn("pop", |array: &mut Array| array.pop().unwrap_or_default())
        .register_fn("+", |first: Array, second: Array| [first, second].concat());
}
