//! Whose moves are reviewed.

use shakmaty::{ByColor, Color};
use torres_rules::{pgn::Chunk, side_name};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
}

#[derive(clap::Args)]
pub struct PlayerArguments {
    /// Review only this side's moves
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// Review only this player's moves. A part of the name will do, in any letter case
    #[arg(long, value_name = "NAME", value_parser = name)]
    pub player: Option<String>,
}

fn name(text: &str) -> Result<String, &'static str> {
    if words(text).is_empty() { Err("a name needs a letter or a digit") } else { Ok(text.into()) }
}

fn words(name: &str) -> Vec<Vec<char>> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != char::REPLACEMENT_CHARACTER;
    name.to_lowercase().split(is_gap).filter(|word| !word.is_empty()).map(|word| word.chars().collect()).collect()
}

/// A letter of the tag that is not UTF-8 may be any that is not ASCII.
fn is_same(asked: &[char], tagged: &[char]) -> bool {
    let agree = |(&a, &b): (&char, &char)| a == b || !a.is_ascii() && b == char::REPLACEMENT_CHARACTER;
    asked.len() == tagged.len() && asked.iter().zip(tagged).all(agree)
}

/// 2 if the names have the same words, 1 if the tag has more, and 0 if it lacks one.
fn likeness(asked: &str, tagged: &str) -> u8 {
    let (asked, tagged) = (words(asked), words(tagged));
    let has_all = asked.iter().all(|word| tagged.iter().any(|other| is_same(word, other)));
    u8::from(has_all) * (1 + u8::from(asked.len() == tagged.len()))
}

impl PlayerArguments {
    pub fn sides_in(&self, game: &Chunk) -> ByColor<bool> {
        let fits = ByColor::new_with(|side| match &self.player {
            Some(asked) => likeness(asked, &game.tag(side_name(side)).unwrap_or_default()),
            None => 1,
        });
        let asked_side = self.side.map(|side| Color::from_white(matches!(side, Side::White)));
        ByColor::new_with(|side| fits[side] >= fits[!side].max(1) && asked_side.is_none_or(|asked| asked == side))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_by_its_words() {
        for (asked, tagged, fit) in [
            ("carlsen", "Carlsen,M", 1),
            ("Magnus Carlsen", "CARLSEN, Magnus", 2),
            ("Müller", "M\u{fffd}ller", 2),
            ("Miller", "M\u{fffd}ller", 0),
            ("Ann", "Anna", 0),
        ] {
            assert_eq!(likeness(asked, tagged), fit, "{asked} {tagged}");
        }
    }
}
