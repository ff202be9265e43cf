use std::time::Duration;

use shakmaty::{Chess, Color, EnPassantMode, Position, Square};
use torres_motifs::{chosen, pool::GAMES};
use torres_oracle::Wait;
use torres_rules::{Game, after_line, fen, from_setup, parse_fen, parse_move, random_position};

use super::*;
use crate::{
    engine::{Limits, Record, Score},
    testing::{engine, game, oracle},
};

type Entry = torres_motifs::Entry<Scene>;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

fn shipped() -> impl Iterator<Item = &'static Entry> {
    let libraries = ["KRvK", "KQvK", "KPvK defence", GAMES].map(embedded);
    assert!(libraries.iter().all(|library| library.entries.len() >= 10));
    libraries.into_iter().flat_map(|library| &library.entries)
}

fn said(entry: &Entry, position: &Chess, player: Color) -> Option<String> {
    entry.motif.find(&Scene::new(position, player)).unwrap().map(|finding| finding.text)
}

#[test]
fn each_shipped_motif_holds_in_one_position_and_not_in_another() {
    for entry in shipped() {
        let example = entry.stored.example.as_ref().unwrap();
        let [holds, fails] = [&example.holds, &example.fails].map(|fen| parse_fen(fen).unwrap());
        assert_eq!(said(entry, &holds, Color::White).as_ref(), Some(&example.says), "{}", entry.name());
        assert_eq!(said(entry, &fails, Color::White), None, "{}", entry.name());
        assert!(!entry.stored.proposer.is_empty() && !entry.stored.rates.is_empty(), "{}", entry.name());
    }
}

/// The words of a sentence in sorted order, as they should read with the board mirrored or the colours swapped.
fn words(text: &str, mirror: bool, swap: bool) -> Vec<String> {
    const FILES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];
    const RANKS: [&str; 8] = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];
    let opposite =
        |names: &[&'static str], word: &str| Some(names[names.len() - 1 - names.iter().position(|&n| n == word)?]);
    let (mut words, mut names_files) = (Vec::new(), false);
    for word in text.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        names_files = word.starts_with("file") || names_files && (word.len() == 1 || ["to", "and"].contains(&word));
        let file = opposite(&FILES, word).filter(|_| mirror && names_files);
        let other = file.or(opposite(&RANKS, word).or(opposite(&["White", "Black"], word)).filter(|_| swap));
        words.push(match word.parse::<Square>() {
            Ok(square) => Square::new(u32::from(square) ^ (7 * u32::from(mirror) + 56 * u32::from(swap))).to_string(),
            Err(_) => other.unwrap_or(word).into(),
        });
    }
    words.sort();
    words
}

fn image(position: &Chess, mirror: bool, swap: bool) -> Chess {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    if mirror {
        setup.board.flip_horizontal();
        setup.ep_square = setup.ep_square.map(Square::flip_horizontal);
        setup.castling_rights.clear();
    }
    from_setup(if swap { setup.into_mirrored() } else { setup }).unwrap()
}

#[test]
fn sentences_follow_the_board_when_it_is_mirrored_or_the_colours_are_swapped() {
    let mut rng = fastrand::Rng::with_seed(9);
    for entry in shipped() {
        let start = parse_fen(&entry.stored.example.as_ref().unwrap().holds).unwrap();
        for plies in (0..30).map(|walk| walk / 2) {
            let mut position = start.clone();
            for _ in 0..plies {
                rng.choice(position.legal_moves()).into_iter().for_each(|legal| position.play_unchecked(legal));
            }
            let plain = said(entry, &position, Color::White);
            for (mirror, swap) in [(true, false), (false, true), (true, true)] {
                let heard = said(entry, &image(&position, mirror, swap), Color::White ^ swap);
                assert_eq!(
                    heard.map(|text| words(&text, false, false)),
                    plain.as_ref().map(|text| words(text, mirror, swap)),
                    "{} in {}",
                    entry.name(),
                    fen(&position)
                );
            }
        }
    }
}

fn explain(game: &Game, moves: &str) -> Explanation {
    let moves: Vec<_> = moves.split_whitespace().map(|text| parse_move(game.position(), text).unwrap()).collect();
    let mut explainer = Explainer::new(engine());
    explainer.limits = Limits { depth: Some(6), ..Limits::default() };
    explainer.explain(game, &moves, &Job::unwatched()).unwrap()
}

#[test]
fn an_explanation_reports_its_progress_and_can_be_stopped() {
    let start = game(START, "");
    let shares = std::cell::RefCell::new(Vec::new());
    let mut explainer = Explainer::new(engine());
    explainer.limits = Limits { depth: Some(2), ..Limits::default() };
    let job = Job { progress: &|share| shares.borrow_mut().push(share), ..Job::unwatched() };
    explainer.explain(&start, &[], &job).unwrap();
    assert!(shares.borrow().is_sorted() && shares.borrow().last() == Some(&1.0));
    // With no limit, only the stop can end this search.
    explainer.limits = Limits::default();
    let stop = torres_tablebase::Cancel::new();
    let job = Job { stop: stop.clone(), progress: &|_| stop.cancel() };
    assert!(matches!(explainer.explain(&start, &[], &job), Err(error::CoachError::Stopped)));
}

#[test]
fn the_first_sentence_is_the_idea_or_else_the_verdict() {
    for (fen, moves, sentence) in [
        ("8/8/3k4/8/8/8/8/KR6 w", "Rb2 Re1", "Re1 mates in 15; Rb2 takes 17."),
        ("8/8/3k4/8/8/8/8/KR6 w", "Kb2 Re1", "Kb2 and Re1 are equally good: each mates in 15."),
        ("8/8/8/8/8/4k3/4P3/4K3 w", "Kd1 Kf1", "Kd1 and Kf1 are equally good: each draws."),
        ("8/8/8/8/8/2k5/8/KR6 w", "Rb3", "Rb3+ hangs the rook on b3: 1... Kxb3."),
        ("k7/8/K7/8/8/8/8/2R5 w", "Rb1 Rc2", "Rb1 is stalemate: the king on a8 is not in check"),
        ("k7/8/K7/8/8/8/8/2R5 b", "", "Kb8 is mated in 2, and there is no other move to choose."),
        ("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -", "Ba6", "Ba6 hangs the bishop on a6: 1... "),
        (
            "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq -",
            "g4",
            "g4 allows 1... Qh4#, which mates the king on e1.",
        ),
    ] {
        let sentences = explain(&game(fen, ""), moves).sentences();
        assert!(sentences[0].starts_with(sentence), "{fen}: {sentences:?}");
    }
}

#[test]
fn material_is_a_reason_only_once_it_is_won_and_the_exchanges_are_over() {
    let said = |good: &str| {
        let [good, bad] = [good, "a2a3 a7a6 h2h3 h7h6 b2b3 b7b6 g2g3 g7g6"].map(|moves| game(START, moves));
        let library = embedded(GAMES);
        let fitting = reasons::fitting(library, GAMES, &Chess::new(), good.moves(), bad.moves()).unwrap();
        let is_material = |reason: &&reasons::Reason| {
            let entry = library.entries.iter().find(|entry| entry.name() == reason.name);
            entry.unwrap().topic() == Some("material")
        };
        chosen(fitting, usize::MAX).iter().filter(is_material).count()
    };
    assert_eq!(said("g1f3 e7e5 f3e5 a7a6 e5f3 h7h6 a2a3 b7b6"), 1);
    assert_eq!(said("e2e4 d7d5 e4d5 d8d5 d1f3 c8e6 f3d5 e6d5"), 0);
}

#[test]
fn each_reason_is_true_where_it_is_said_and_false_in_the_other_line() {
    let (mut rng, mut reasons) = (fastrand::Rng::with_seed(10), 0);
    for ending in ["KRK", "KPK", "KKQ", "KQKR"] {
        for turn in Color::ALL.repeat(28) {
            let game = Game::new(random_position(&ending.parse().unwrap(), turn, &mut rng));
            if game.position().is_game_over() {
                continue;
            }
            let explanation = explain(&game, "");
            assert!(
                explanation.reasons.len() <= 3 && (explanation.worse().is_some() || explanation.reasons.is_empty())
            );
            for reason in &explanation.reasons {
                let mut lines = [&explanation.best.line, &explanation.other.as_ref().unwrap().line];
                lines.rotate_left(usize::from(!reason.in_best_line));
                let [here, there] =
                    lines.map(|line| after_line(game.position(), &line[..reason.plies.min(line.len())]));
                let player = turn ^ !reason.in_best_line;
                let is_told =
                    |entry: &Entry| said(entry, &here, player).is_some_and(|text| reason.text.contains(&text));
                let mut named = shipped().filter(|entry| entry.name() == reason.name && is_told(entry));
                let is_sound =
                    named.any(|entry| lines[0].len() == reason.plies || said(entry, &there, player).is_none());
                assert!(is_sound, "{reason:?} in {}", fen(game.position()));
                reasons += 1;
            }
        }
    }
    assert!(reasons > 100, "{reasons}");
}

#[test]
fn a_library_that_cannot_be_used_is_refused_with_the_cause() {
    let motif = "version = 1\n[[motif]]\nname = 'A'\nsentence = 'b'\n";
    for (text, cause) in [
        (String::new(), "missing field `version`"),
        ("version = 2\nshape = 'new'".into(), "format version 2"),
        ("version = 1\n[[motifs]]".into(), "unknown field `motifs`"),
        (motif.into(), "missing field `code`"),
        (format!("{motif}code = 'true &&'"), "'A' is rejected: its code does not compile"),
        (format!("{motif}code = 'true'\nrates.games = {{ good = nan, bad = 0.1 }}"), "between 0 and 1"),
    ] {
        let message = Library::parse(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_trade_into_a_lost_ending_is_named_however_the_line_goes_on() {
    let after = |moves: &str| game("8/3r1k2/8/5p2/P4P2/3RK3/8/8 b", moves);
    let record = |score, line: &str| Record::new(score, after(line).moves().to_vec());
    let mut explainer = Explainer::for_positions(oracle(), Wait::Briefly, Duration::ZERO);
    let line = "d7d3 e3d3 f7e6 a4a5 e6d5 a5a6 d5e6 d3d4 e6d6 a6a7 d6c7 a7a8q c7d6 a8d5 d6c7 \
                d4c5 c7b8 d5d7 b8a8 c5b6 a8b8 d7b7";
    for (score, plies) in [(Score::Centipawns(-900), 6), (Score::Centipawns(-900), 14), (Score::Mate(-11), 22)] {
        let trade = record(score, &Vec::from_iter(line.split(' ').take(plies)).join(" "));
        let best = record(Score::Centipawns(-150), "d7a7 d3a3 a7a5");
        let explanation = explainer.compare(&after(""), best, Some(trade)).unwrap();
        assert_eq!(explanation.comment.unwrap().wrong, "Rxd3+ trades into a lost pawn ending (2. Kxd3).", "{plies}");
    }
}

#[test]
fn a_late_promotion_does_not_hide_a_trade_into_a_lost_ending() {
    let after = |moves| game("8/2k1r3/8/2p5/2P4P/3KR3/8/8 b", moves);
    let record = |score, line| Record::new(Score::Centipawns(score), after(line).moves().to_vec());
    let best = record(-150, "e7h7 e3h3 h7h5");
    let trade = record(-900, "e7e3 d3e3 c7b6 h4h5 b6a5 h5h6 a5b4 h6h7 b4c3 h7h8q c3c4 h8e5 c4b4");
    let mut explainer = Explainer::for_positions(oracle(), Wait::Briefly, Duration::ZERO);
    let comment = explainer.compare(&after(""), best, Some(trade)).unwrap().comment.unwrap();
    assert_eq!(comment.wrong, "Rxe3+ trades into a lost pawn ending (2. Kxe3).");
}
