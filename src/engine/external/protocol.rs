//! The lines of UCI that an interface writes and reads.

use std::collections::BTreeMap;

use shakmaty::{CastlingMode, Chess, Move, Position};
use torres_rules::{Game, after_line, fen, parse_uci_move, uci_in};

use crate::engine::{Limits, Record, Score};

/// Some engines keep the game in an array of 1,024 plies, which their search extends.
const MOST_PLIES_SENT: usize = 600;

/// Gives the moves too, without which an engine cannot see a repetition.
pub fn position(game: &Game, mode: CastlingMode) -> String {
    let (early, recent) = game.moves().split_at(game.moves().len().saturating_sub(MOST_PLIES_SENT));
    format!("position fen {}{}", fen(&after_line(game.start(), early)), move_list("moves", recent, mode))
}

pub fn go(limits: &Limits, mode: CastlingMode) -> String {
    let mut words = vec!["go".to_owned()];
    words.extend(limits.move_time.map(|time| format!("movetime {}", time.as_millis())));
    words.extend(limits.depth.map(|plies| format!("depth {plies}")));
    words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
    format!("{}{}", words.join(" "), move_list("searchmoves", &limits.moves, mode))
}

fn move_list(keyword: &str, moves: &[Move], mode: CastlingMode) -> String {
    let names: Vec<String> = moves.iter().map(|&legal| uci_in(mode, legal)).collect();
    if names.is_empty() { String::new() } else { format!(" {keyword} {}", names.join(" ")) }
}

/// The words after a keyword.
fn following<'a>(words: &'a [&'a str], keyword: &str) -> Option<&'a [&'a str]> {
    let at = words.iter().position(|&word| word == keyword)?;
    Some(&words[at + 1..])
}

fn number_after<T: std::str::FromStr>(words: &[&str], keyword: &str) -> Option<T> {
    following(words, keyword)?.first()?.parse().ok()
}

/// An option that an engine declares.
pub struct Declared {
    pub name: String,
    pub max: Option<usize>,
}

impl Declared {
    pub fn read(line: &str) -> Option<Self> {
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let words: Vec<&str> = rest.split_whitespace().collect();
        Some(Self { name: name.trim().into(), max: number_after(&words, "max") })
    }
}

/// What the `info` lines of one search have said so far.
#[derive(Default)]
pub struct Progress {
    ranks: BTreeMap<u8, Rank>,
    pub nodes: u64,
}

/// The score and the moves may come on separate lines, and the moves may never come.
#[derive(Default)]
struct Rank {
    score: Option<Score>,
    line: Vec<Move>,
}

impl Progress {
    pub fn read(&mut self, position: &Chess, text: &str) {
        let words: Vec<&str> = text.split_whitespace().take_while(|&word| word != "string").collect();
        if words.first() != Some(&"info") {
            return;
        }
        self.nodes = number_after(&words, "nodes").unwrap_or(self.nodes);
        let line = following(&words, "pv").filter(|names| !names.is_empty()).map(|names| legal_line(position, names));
        let is_bound = words.contains(&"lowerbound") || words.contains(&"upperbound");
        let is_about_another_move = match &line {
            Some(line) => line.is_empty(),
            None => words.contains(&"currmove"),
        };
        let rank = if words.contains(&"multipv") { number_after(&words, "multipv") } else { Some(1) };
        let Some(rank) = rank.filter(|_| !is_bound && !is_about_another_move) else { return };
        let score = match following(&words, "score").map(read_score) {
            Some(None) => return,
            score => score.flatten(),
        };
        if score.is_some() || line.is_some() {
            let rank = self.ranks.entry(rank).or_default();
            rank.score = score.or(rank.score);
            if let Some(line) = line {
                rank.line = line;
            }
        }
    }

    /// One record for each move with an exact score: the chosen one, if it has one, and then the others by rank.
    pub fn records(self, chosen: Move) -> Vec<Record> {
        let mut records: Vec<Record> = Vec::new();
        for Rank { score, line } in self.ranks.into_values() {
            let Some(score) = score else { continue };
            let line = if line.is_empty() { vec![chosen] } else { line };
            // A search that is stopped midway may leave a move at both its old rank and its new one.
            if records.iter().all(|record| record.first() != line[0]) {
                records.push(Record::new(score, line));
            }
        }
        records.sort_by_key(|record| record.first() != chosen);
        records
    }
}

fn read_score(words: &[&str]) -> Option<Score> {
    match words {
        ["mate", moves, ..] => Some(Score::Mate(moves.parse::<std::num::NonZeroI16>().ok()?.get().into())),
        ["cp", value, ..] => Some(Score::Centipawns(value.parse::<i32>().ok()?.clamp(-30_000, 30_000))),
        _ => None,
    }
}

/// The moves up to the first word that is not a legal one.
fn legal_line(start: &Chess, names: &[&str]) -> Vec<Move> {
    let (mut position, mut line) = (start.clone(), Vec::new());
    for name in names {
        let Ok(legal) = parse_uci_move(&position, name) else { break };
        position.play_unchecked(legal);
        line.push(legal);
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use Score::{Centipawns, Mate};

    fn heard(lines: &[&str], chosen: &str) -> Vec<(Score, String)> {
        let (start, mut progress) = (Chess::new(), Progress::default());
        for line in lines {
            progress.read(&start, line);
        }
        let records = progress.records(parse_uci_move(&start, chosen).unwrap());
        records
            .iter()
            .map(|record| (record.score, move_list("", &record.line, CastlingMode::Standard).trim().into()))
            .collect()
    }

    #[test]
    fn only_an_exact_score_of_the_whole_position_counts() {
        for later in [
            "info depth 2 score cp 900 lowerbound pv e2e4",
            "info score mate -3 upperbound nodes 5 pv e2e4",
            "info score upperbound cp -900",
            "info currmove a2a3 score cp -70",
            "info score cp 70 pv e7e5",
            "info score mate 0",
            "info score cp many pv d2d4",
            "info string score cp 70 pv e2e4",
        ] {
            let records = heard(&["info score cp 20 pv e2e4 e7e5", later], "e2e4");
            assert_eq!(records, [(Centipawns(20), "e2e4 e7e5".into())], "{later}");
        }
    }

    #[test]
    fn a_score_needs_no_moves_on_its_line() {
        assert_eq!(heard(&["info score cp 5", "info score mate 9 pv"], "d2d4"), [(Mate(9), "d2d4".into())]);
        assert_eq!(heard(&["info score cp 5", "info pv d2d4 d7d5"], "d2d4"), [(Centipawns(5), "d2d4 d7d5".into())]);
    }

    #[test]
    fn the_chosen_move_comes_first_and_none_comes_twice() {
        let lines = ["1 score cp 9 pv d2d4", "2 score cp 8 pv e2e4", "3 score cp 7 pv d2d4"];
        let lines = lines.map(|rest| format!("info multipv {rest}"));
        let records = heard(&lines.each_ref().map(String::as_str), "e2e4");
        assert_eq!(records, [(Centipawns(8), "e2e4".into()), (Centipawns(9), "d2d4".into())]);
    }

    #[test]
    fn any_words_give_legal_lines_or_none() {
        let words = "score cp mate pv multipv nodes lowerbound 0 2 -32768 99999999999 e2e4 e7e5 d2d4 0000 é";
        let (words, mut rng) = (Vec::from_iter(words.split(' ')), fastrand::Rng::with_seed(3));
        let mut lines_heard = 0;
        for _ in 0..3000 {
            let mut noise =
                || (0..rng.usize(..4)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ");
            let line = format!("info {} score cp 1 {} pv {}", noise(), noise(), noise());
            for (_, moves) in heard(&[&line], "e2e4") {
                let names: Vec<&str> = moves.split(' ').collect();
                assert_eq!(legal_line(&Chess::new(), &names).len(), names.len(), "{line}");
                lines_heard += 1;
            }
        }
        assert!(lines_heard > 100);
    }

    #[test]
    fn a_very_long_game_is_sent_from_a_later_position() {
        let mut game = Game::new(Chess::new());
        for name in ["g1f3", "g8f6", "f3g1", "f6g8"].iter().cycle().take(MOST_PLIES_SENT + 1) {
            game.play(parse_uci_move(game.position(), name).unwrap());
        }
        let command = position(&game, CastlingMode::Standard);
        let (start, moves) = command.split_once(" moves ").unwrap();
        assert_eq!(start, "position fen rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1");
        assert!(moves.starts_with("g8f6") && moves.split(' ').count() == MOST_PLIES_SENT);
    }
}
