//! The tables against known figures, and against shakmaty's move generator.

use once_cell::sync::Lazy;
use shakmaty::{Chess, Color, Position, Rank, Role};

use super::{census::Results, solver::Vectors, *};
use crate::rules::{Game, after, fen, parse_fen, parse_uci_move, uci};

/// Shared by all tests, so that each ending is solved once.
pub static TABLES: Lazy<Tables> = Lazy::new(|| Tables::new(2, None));
static ALL_SOLVED: Lazy<std::sync::Arc<Shelf>> = Lazy::new(|| TABLES.solve(&Material::all(), Metric::Zeroing));

pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(parse_fen(fen).unwrap());
    for text in moves.split_whitespace() {
        game.play(parse_uci_move(game.position(), text).unwrap());
    }
    game
}

fn best(game: &Game, fifty_move_rule: bool) -> (Verdict, Vec<String>) {
    let verdicts = Judge::patient(game, &TABLES, fifty_move_rule).unwrap().verdicts();
    let best = verdicts.iter().map(|(_, verdict)| *verdict).max().unwrap();
    let mut moves: Vec<_> = verdicts.iter().filter(|(_, verdict)| *verdict == best).map(|(m, _)| uci(*m)).collect();
    moves.sort();
    (best, moves)
}

#[test]
fn krk_has_the_known_counts() {
    let census = &TABLES.census(&["KRK".parse().unwrap()])[0];
    assert_eq!(census.to_move.white, Results { wins: 175_168, draws: 0, losses: 0 });
    assert_eq!(census.to_move.black, Results { wins: 0, draws: 22_244, losses: 223_944 - 22_244 });
}

#[test]
fn longest_mates_are_the_known_ones() {
    let known = "KQK 10, KRK 16, KPK 28, KBK 0, KNK 0, KQQK 4, KQRK 6, KQBK 8, KQNK 9, KQPK 10, KRRK 7, KRBK 16, \
        KRNK 16, KRPK 16, KBBK 19, KBNK 33, KBPK 31, KNNK 1, KNPK 27, KPPK 32, KQKQ 13/13, KQKR 35/19, KQKB 17, \
        KQKN 21, KQKP 28/29, KRKR 19/19, KRKB 29, KRKN 40/1, KRKP 26/43, KBKB 1/1, KBKN 1/1, KBKP 1/29, KNKN 1/1, \
        KNKP 7/29, KPKP 33/33";
    Lazy::force(&ALL_SOLVED);
    for entry in known.split(", ") {
        let (name, moves) = entry.split_once(' ').unwrap();
        let (white, black) = moves.split_once('/').unwrap_or((moves, "0"));
        let longest = TABLES.census(&[name.parse().unwrap()]).remove(0).longest;
        let found = longest.as_ref().map(|mate| mate.as_ref().map_or(0, |mate| mate.moves).to_string());
        assert_eq!((found.white.as_str(), found.black.as_str()), (white, black), "{name}");
        for mate in longest.into_iter().flatten() {
            assert_eq!(ALL_SOLVED.mate_distance(&mate.position), Some(Distance::Win(2 * mate.moves - 1)), "{name}");
        }
    }
}

fn assert_follows_from_successors(position: &Chess, distance: &dyn Fn(&Chess, Metric) -> Distance) {
    for metric in [Metric::Mate, Metric::Zeroing] {
        let successors = position.legal_moves().into_iter().map(|legal| {
            let resets = metric == Metric::Zeroing && legal.is_zeroing();
            distance(&after(position, legal), if resets { Metric::Mate } else { metric }).before(resets)
        });
        let ended = if position.is_check() { Distance::Loss(0) } else { Distance::Draw };
        assert_eq!(distance(position, metric), successors.max().unwrap_or(ended), "{metric:?} in {}", fen(position));
    }
}

#[test]
fn sampled_values_follow_from_their_successors() {
    let mut rng = fastrand::Rng::with_seed(3);
    for ending in Material::all() {
        for turn in Color::ALL.repeat(2000) {
            let position = random_position(&ending, turn, &mut rng);
            assert_follows_from_successors(&position, &|p, metric| ALL_SOLVED.distance(p, metric).unwrap());
        }
    }
}

#[test]
fn every_double_step_past_an_enemy_pawn_is_valued_with_en_passant() {
    let mut checked = 0;
    for (file, beside) in (0..8u32).flat_map(|file| [(file, file + 1), (file + 1, file)]).filter(|f| f.0.max(f.1) < 8) {
        for kings in 0..64 * 64 {
            let square = shakmaty::Square::new;
            let board: shakmaty::Board = [
                (square(kings / 64), Color::White.king()),
                (square(kings % 64), Color::Black.king()),
                (square(8 * Rank::Second as u32 + file), Role::Pawn.of(Color::White)),
                (square(8 * Rank::Fourth as u32 + beside), Role::Pawn.of(Color::Black)),
            ]
            .into_iter()
            .collect();
            if let Some(position) = crate::rules::from_setup(shakmaty::Setup { board, ..shakmaty::Setup::empty() }) {
                assert_follows_from_successors(&position, &|p, metric| ALL_SOLVED.distance(p, metric).unwrap());
                checked += 1;
            }
        }
    }
    assert!(checked > 40_000);
}

#[test]
fn every_vector_width_and_thread_count_gives_the_same_tables() {
    let endings = ["KQKR", "KNKP"].map(|name| name.parse::<Material>().unwrap());
    for (threads, vectors) in [(1, Vectors::BASELINE), (1, Vectors::widest()), (3, Vectors::BASELINE)] {
        let shelf = Tables::new(threads, None).solve_reporting(&endings, Metric::Mate, vectors, &|_| ());
        for half in endings.iter().flat_map(|ending| Color::ALL.map(|side| ending.attacked_by(side).unwrap())) {
            let [ours, reference] = [&shelf, &*ALL_SOLVED].map(|shelf| {
                let slices = shelf.half(half.slot(), Metric::Mate).unwrap().slices.iter().flatten();
                slices.map(|slice| &slice.stored).collect::<Vec<_>>()
            });
            assert!(ours == reference, "{half} with {threads} threads and {vectors:?}");
        }
    }
}

#[test]
fn the_clock_decides_to_the_ply() {
    let at = |clock: u32, rule| best(&game(&format!("k7/8/2K5/8/8/8/8/7R w - - {clock} 80"), ""), rule).0;
    assert_eq!(at(97, true), Verdict::Mates(3));
    for clock in [98, 99, 100, 101, u32::MAX] {
        assert_eq!(at(clock, true), Verdict::Draw);
        assert_eq!(at(clock, false), Verdict::Mates(3));
    }
    assert_eq!(best(&game("k7/8/1K6/8/8/8/8/7R w - - 99 80", ""), true), (Verdict::Mates(1), vec!["h1h8".into()]));
    assert_eq!(best(&game("k7/8/1K6/8/8/8/8/7R w - - 100 80", ""), true).0, Verdict::Draw);
}

#[test]
fn lines_under_the_clock_are_legal_and_as_long_as_claimed() {
    Lazy::force(&ALL_SOLVED);
    let mut rng = fastrand::Rng::with_seed(4);
    let (mut mates, mut wins) = (0, 0);
    for name in ["KQKR", "KRKP", "KPK", "KRKN"].repeat(40) {
        let mut setup =
            random_position(&name.parse().unwrap(), Color::White, &mut rng).to_setup(shakmaty::EnPassantMode::Legal);
        setup.halfmoves = rng.u32(60..100);
        let game = Game::new(crate::rules::from_setup(setup).unwrap());
        let mut judge = Judge::patient(&game, &TABLES, true).unwrap();
        for (first, verdict) in judge.verdicts() {
            let line = judge.line(first, verdict);
            let end = line.iter().fold(game.position().clone(), |position, &legal| {
                assert!(position.halfmoves() < 100 && position.is_legal(legal));
                after(&position, legal)
            });
            match verdict {
                Verdict::Mates(plies) | Verdict::Mated(plies) => {
                    assert!(end.is_checkmate() && line.len() == plies as usize, "{}", fen(game.position()));
                    mates += 1;
                }
                Verdict::Wins(plies) | Verdict::Loses(plies) => {
                    assert!((end.halfmoves() == 0 || end.is_checkmate()) && line.len() == plies as usize);
                    wins += 1;
                }
                Verdict::Draw => assert_eq!(line, [first]),
            }
        }
    }
    assert!(mates > 100 && wins > 10, "{mates} mates, {wins} other wins");
}

#[test]
fn castling_counts() {
    assert_eq!(best(&game("8/6k1/8/8/8/8/8/4K2R w K - 0 1", ""), true), (Verdict::Mates(19), vec!["e1g1".into()]));
    assert!(best(&game("8/6k1/8/8/8/8/8/4K2R w - - 0 1", ""), true).0 < Verdict::Mates(19));
}

/// Walks from games with castling rights or repetitions, checking each value against its successors.
#[test]
fn corrected_values_follow_from_their_successors() {
    Lazy::force(&ALL_SOLVED);
    let mut rng = fastrand::Rng::with_seed(5);
    for (start, moves) in [
        ("4k3/8/8/8/8/8/1P6/4K2R w K - 0 1", ""),
        ("r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", ""),
        ("4k3/8/8/8/8/8/8/1N2K2R w K - 0 1", "b1c3 e8d8 c3b1 d8e8 b1c3"),
        ("1k6/8/1K6/8/8/8/8/2R5 b - - 0 1", "b8a8 c1b1 a8b8 b1c1 b8a8 c1b1 a8b8"),
        ("8/8/8/3k4/8/8/8/RR4K1 w - - 0 1", "a1a4 d5e5 a4a1 e5d5 a1a4 d5e5 a4a1"),
        ("4k3/8/4K3/4P3/8/8/8/8 w - - 0 1", "e6d6 e8d8 d6e6 d8e8 e6d6 e8d8 d6e6"),
    ] {
        let game = game(start, moves);
        let ending = Material::of(game.position().board()).unwrap();
        let mut ruler = ruler::Ruler::new(&game, TABLES.shelf());
        for metric in [Metric::Mate, Metric::Zeroing] {
            ruler.prepare(&game, &ending, metric, &TABLES, &|| false).unwrap();
        }
        for _ in 0..300 {
            let mut position = game.position().clone();
            while let Some(legal) = rng.choice(position.legal_moves()).filter(|m| !m.is_zeroing() && rng.u8(..5) > 0) {
                position = after(&position, legal);
                if game.occurrences(crate::rules::key(&position)) >= 2 {
                    assert_eq!(ruler.distance(&position, Metric::Mate), Distance::Draw);
                } else {
                    assert_follows_from_successors(&position, &|p, metric| ruler.distance(p, metric));
                }
            }
        }
    }
}

#[test]
fn a_lost_side_takes_the_third_repetition() {
    let shuffle = game("1k6/8/1K6/8/8/8/8/2R5 b - - 0 1", "b8a8 c1b1 a8b8 b1c1 b8a8 c1b1 a8b8 b1c1");
    assert_eq!(best(&shuffle, true).0, Verdict::Draw);
    let earlier = game("8/8/8/3k4/8/8/8/R5K1 w - - 0 1", "a1a2 d5e5 a2a1 e5d5 a1a2 d5e5 a2a1");
    assert_eq!(best(&earlier, true), (Verdict::Draw, vec!["e5d5".into()]));
}
