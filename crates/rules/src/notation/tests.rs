use proptest::prelude::*;
use shakmaty::{Chess, Position};

use super::*;

#[test]
fn typed_fens_mean_the_obvious_thing() {
    for typed in [
        "8/8/3k4/8/8/8/8/KR6 w - - 0 0",
        "8/8/3k4/8/8/8/8/KR6 w KQkq - 0 1",
        " 8/8/3k4/8/8/8/8/KR6\tW  -  E6",
        "8/8/3k4/8/8/8/8/KR6",
        "“8/8/3k4/8/8/8/8/KR6 w – – 0 1”",
    ] {
        assert_eq!(fen(&parse_fen(typed).unwrap()), "8/8/3k4/8/8/8/8/KR6 w - - 0 1", "{typed}");
    }
}

#[test]
fn a_link_gives_the_fen_that_it_holds() {
    for link in [
        "https://lichess.org/analysis/8/8/3k4/8/8/8/8/KR6_b_-_-_3_9",
        "lichess.org/analysis/standard/8/8/3k4/8/8/8/8/KR6_b_-_-_3_9#0",
        "https://lichess.org/editor/8/8/3k4/8/8/8/8/KR6%20b%20-%20-%203%209?color=white",
        "https://www.chess.com/analysis?tab=analysis&fen=8%2F8%2F3k4%2F8%2F8%2F8%2F8%2FKR6+b+-+-+3+9&flip=true",
        "https://syzygy-tables.info/?fen=8/8/3k4/8/8/8/8/KR6_b_-_-_3_9",
    ] {
        assert_eq!(fen(&parse_fen(link).unwrap()), "8/8/3k4/8/8/8/8/KR6 b - - 3 9", "{link}");
        assert_eq!(split_fen(&format!("{link} Kd5")), (link, " Kd5"));
    }
}

#[test]
fn castling_needs_the_standard_squares_whatever_letters_name_it() {
    for (board, typed, kept, is_chess960) in [
        ("3k4/8/8/8/8/8/1r6/R5K1", "HQ", "-", true),
        ("1r3kr1/8/8/8/8/8/8/1R3KR1", "KQkq", "-", true),
        ("r3k2r/8/8/8/8/8/8/R3K2R", "HAha", "KQkq", false),
        ("r3k1r1/8/8/8/8/8/8/RR2K2R", "HBga", "Kq", true),
        ("4k3/8/8/8/8/8/8/4K2R", "KQkq", "K", false),
    ] {
        let text = format!("{board} w {typed} - 0 1");
        assert_eq!(fen(&parse_fen(&text).unwrap()), format!("{board} w {kept} - 0 1"));
        assert_eq!(has_chess960_rights(&text), is_chess960, "{text}");
    }
}

#[test]
fn a_fen_is_split_from_what_follows() {
    for (fields, rest) in [
        ("k7/K7 w KQ e6 0 1", " 7"),
        ("k7/K7 b - -", " e4 bm"),
        ("k7/K7 b – –", " 1. e4"),
        ("k7/K7 w", " Kb2"),
        ("k7/K7", ";"),
    ] {
        assert_eq!(split_fen(&format!("{fields}{rest}")), (fields, rest));
    }
}

#[test]
fn bad_fens_name_the_cause() {
    for (typed, cause) in [
        ("8/8/8/8/8/8/8/KkR5 w - - 0 1", "opposite check"),
        ("8/8/8/8/8/8/8/KR6 w - - 0 1", "missing king"),
        ("k7/8/8/8/8/8/8/KR6/Q w - - 0 1", "eight ranks"),
        ("nonsense", "invalid board"),
        ("https://lichess.org/q7ZvsdUF/black", "holds no FEN"),
        ("https://lichess.org/analysis/8/k7/8/8/8/8/8/8/KR6_w", "invalid pocket"),
        ("https://lichess.org/analysis/atomic/k7/8/8/8/8/8/8/KR6_w", "variant 'atomic'"),
    ] {
        let message = parse_fen(typed).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

fn busy_position() -> Chess {
    parse_fen("k7/6P1/8/3pP3/8/2n5/1P1B4/4K2R w K d6 0 1").unwrap()
}

#[test]
fn moves_are_read_as_people_type_them() {
    for (meant, spellings) in [
        ("e1g1", "0-0 o-o O–O OO 0-0!± e1g1 e1h1 Ke1-g1"),
        ("h1h8", "rh8+! RH8 H1H8 Rh1-h8 Rh1–h8+ Rh1h8 ♖h8 ♜h8† Rh8+- Rh8N Rh8+!?N Rh8$1 Rh8ch"),
        ("b2c3", "bxc3 bc3 b2xc3 b:c3 B2C3 Pxc3 ♙xc3"),
        ("d2c3", "Bxc3 Bc3 Bd2xc3 B×c3 ♗xc3"),
        ("d2e3", "be3 BE3 d2-e3"),
        ("b2b4", "b4 B4 B2B4 b2-b4 b4= b4N b4∞ b4⩲"),
        ("d2f4", "bf4"),
        ("g7g8q", "g8=Q g8Q g8(Q) g8/Q g8=(Q)+ g7-g8Q g8♕ g8=q g8=QN g8Q+-"),
        ("g7g8n", "g7g8n g8N g8(N)"),
        ("g7g8b", "g7g8b g8B"),
        ("e5d6", "exd6 exd6ep exd6e.p. exd6e.p.! e5xd6ep ed6 exd6(ep)"),
    ] {
        for typed in spellings.split(' ') {
            assert_eq!(parse_move(&busy_position(), typed).map(uci).unwrap(), meant, "{typed}");
        }
    }
}

#[test]
fn no_move_is_guessed() {
    for (cause, spellings) in [
        ("is illegal", "Qa1 d6 c3 Kg1 O-O-O Bb4b5 Bb3 bb3 Nh1-h8 Rh2-h8 g8=K"),
        ("is ambiguous", "g8 g7g8 g8="),
        ("is a null move", "-- Z0 0000 --!"),
        ("is not a move", "é Rh9 Rh8x1 Sf3 Лh8 b4Q e5e6e7 0 Rh8Kb7"),
    ] {
        for typed in spellings.split(' ') {
            let message = parse_move(&busy_position(), typed).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn a_list_skips_numbers_and_marks_that_stand_apart() {
    let moves = parse_moves(&busy_position(), "1. Rh8 + !, 1.exd6 e.p. ± N  0-0 +/- $14").unwrap();
    assert_eq!(moves.into_iter().map(uci).collect::<Vec<_>>(), ["h1h8", "e5d6", "e1g1"]);
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn every_spelling_of_every_move_is_read_back(choices in proptest::collection::vec(any::<usize>(), 150)) {
        let mut position = Chess::default();
        for choice in choices {
            let moves = position.legal_moves();
            for &legal in &moves {
                let short = san(&position, legal);
                let figurines = short.replace('N', "♘").replace('B', "♝").replace('Q', "♕").replace('=', "");
                let long = format!("{}{}", legal.role().upper_char(), uci(legal));
                for text in [uci(legal), long, figurines, format!("{short}!?±"), short] {
                    prop_assert_eq!(parse_move(&position, &text).ok(), Some(legal), "{} in {}", text, fen(&position));
                }
            }
            let Some(&legal) = moves.get(choice % moves.len().max(1)) else { break };
            position.play_unchecked(legal);
        }
    }
}
