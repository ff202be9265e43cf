//! The public interface, against known figures and against shakmaty's move generator.

mod common;
mod five_men;
mod resources;
mod rules;
mod values;
