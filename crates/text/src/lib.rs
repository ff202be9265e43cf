//! Text files, and words for messages. This is a part of the Torres engine, and its API is not stable.

mod files;
mod lines;
mod words;

pub use files::{open, read_bytes, read_text, read_upload, replace};
pub use lines::Lines;
pub use words::{counted, excerpt, listed};
