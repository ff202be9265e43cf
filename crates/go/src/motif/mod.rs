//! The motif language of Go, and the library in the binary.

mod scene;
mod survey;
mod terms;
#[cfg(test)]
mod tests;
mod words;

use once_cell::sync::Lazy;
pub use scene::Scene;
pub use words::stones;

pub type Library = torres_motifs::Library<Scene>;

pub fn embedded() -> &'static Library {
    static LIBRARY: Lazy<Library> = Lazy::new(|| {
        Library::parse(include_str!("../../models/motifs-go.toml")).expect("the tests open every embedded library")
    });
    &LIBRARY
}
