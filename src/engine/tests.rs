use std::{cell::RefCell, time::Duration};

use rayon::prelude::*;
use shakmaty::{Color, Position};
use torres_oracle::{Oracle, Patience, Syzygy, Wait};
use torres_rules::{Game, after, random_position, uci};
use torres_tablebase::Verdict;

use super::*;
use crate::{
    diagnose::{samples, verdicts},
    network::{Kind, Network},
    testing::{TABLES, engine, game, oracle, tables_of},
};

fn depth(plies: u32) -> Limits {
    Limits { depth: Some(plies), ..Limits::default() }
}

#[derive(Default)]
struct Reported {
    depths: Vec<usize>,
    messages: Vec<String>,
}

fn reported(engine: &mut Engine, game: &Game, limits: &Limits, signals: &Signals) -> Reported {
    let reported = RefCell::new(Reported::default());
    engine.think(game, limits, signals, &|report| match report {
        Report::Analysis(analysis) => reported.borrow_mut().depths.push(analysis.depth),
        Report::Message(message) => reported.borrow_mut().messages.push(message.into()),
    });
    reported.into_inner()
}

fn syzygy_folder() -> std::path::PathBuf {
    std::env::var("SYZYGY_PATH").unwrap().into()
}

/// Its own tables stop at three men.
fn with_files(folder: &std::path::Path) -> Engine {
    Engine::new(Oracle::new(tables_of(3)).with_files(Some(Syzygy::open(folder.to_str().unwrap()).unwrap())))
}

#[test]
fn every_krk_move_is_the_first_optimal_one_in_the_networks_order() {
    let network = Network::embedded(Kind::Sigmoid);
    let oracle = oracle();
    samples(&TABLES).unwrap().par_iter().for_each(|sample| {
        let game = Game::new(sample.position());
        let opinion = network.opinion(game.position()).unwrap().unwrap();
        let answer = oracle.ask(&game, &Patience::at_hand());
        let chosen = exact::rank(&game, &oracle, &answer.moves, Some(&opinion), None).remove(0);
        let first_optimal = opinion.moves.iter().find(|(legal, _)| sample.optimal.contains(legal)).unwrap();
        assert_eq!(
            (chosen.first(), chosen.score),
            (first_optimal.0, Score::Proven(Verdict::Mates(2 * sample.mate - 1)))
        );
    });
}

#[test]
fn the_network_plays_without_a_table() {
    let tables = tables_of(4);
    let mut engine = Engine::new(Oracle::new(tables.clone()));
    engine.configure(|settings| settings.network_plays = true);
    let analysis = engine.analyse(&game("8/8/3k4/8/8/8/8/KR6 w - - 0 1", ""), &depth(1)).unwrap();
    assert!(["a1b2", "b1e1"].contains(&uci(analysis.records[0].first()).as_str()));
    assert_eq!(tables.peek_dtm(game("8/8/3k4/8/8/8/8/KR6 w", "").position()), None);
}

#[test]
fn the_search_finds_mates_and_gives_their_whole_lines() {
    for (fen, moves) in [
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", 1),
        ("r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1", 2),
        ("r6k/6pp/8/6N1/2Q5/8/5PPP/6K1 w - - 0 1", 4),
    ] {
        let game = game(fen, "");
        let record = engine().analyse(&game, &depth(16)).unwrap().records.remove(0);
        assert_eq!(record.score, Score::Mate(moves), "{fen}");
        assert!(record.line.iter().fold(game.position().clone(), |position, &m| after(&position, m)).is_checkmate());
    }
}

#[test]
fn a_shallow_search_passes_over_no_mate_in_two_when_far_ahead() {
    let mut engine = Engine::new(Oracle::new(tables_of(3)));
    let mut rng = fastrand::Rng::with_seed(5);
    let mut tested = 0;
    while tested < 100 {
        let position = random_position(&"KQRK".parse().unwrap(), Color::White, &mut rng);
        if TABLES.probe_dtm(&position).unwrap().plies() == Some(3) {
            let score = engine.analyse(&Game::new(position.clone()), &depth(6)).unwrap().records[0].score;
            assert_eq!(score.mate(), Some(2), "{}", torres_rules::fen(&position));
            tested += 1;
        }
    }
}

#[test]
fn the_search_finishes_its_line_from_the_table() {
    let game = game("k7/7n/8/8/3r4/8/3Q4/6K1 w - - 0 1", "");
    TABLES.solve(&oracle().endings_ahead(game.position())).unwrap();
    let analysis = engine().analyse(&game, &depth(3)).unwrap();
    assert!(torres_rules::after_line(game.position(), &analysis.records[0].line).is_checkmate());
    assert!(analysis.table_hits > 0 && analysis.records[0].score.mate() > Some(3));
}

#[test]
fn a_losing_search_takes_the_third_repetition() {
    let game = game("1nb1k3/8/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1", "g1f3 b8c6 f3g1 c6b8 g1f3 b8c6 f3g1");
    let record = engine().analyse(&game, &depth(6)).unwrap().records.remove(0);
    assert_eq!((record.score, record.line.len(), uci(record.line[0])), (Score::Centipawns(0), 1, "c6b8".into()));
}

#[test]
fn a_stopped_engine_still_moves_and_is_exact_with_three_men() {
    let signals = Signals::new(false);
    signals.stop();
    let think =
        |fen| Engine::new(Oracle::new(tables_of(4))).think(&game(fen, ""), &Limits::default(), &signals, &|_| ());
    assert_eq!(think("8/8/3k4/8/8/8/8/KR6 w - - 0 1").records[0].score, Score::Proven(Verdict::Mates(29)));
    assert_eq!(uci(think("k7/8/8/8/3r4/8/3Q4/6K1 w - - 0 1").records[0].first()), "d2d4");
}

fn choice(engine: &mut Engine, game: &Game) -> String {
    uci(engine.analyse(game, &depth(1)).unwrap().records[0].first())
}

#[test]
fn a_drawn_engine_keeps_its_men_whenever_it_can() {
    let (mut engine, mut rng, mut tested) = (engine(), fastrand::Rng::with_seed(11), 0);
    engine.configure(|settings| settings.lines = usize::MAX);
    for _ in 0..300 {
        let position = random_position(&"KRKN".parse().unwrap(), Color::White, &mut rng);
        let records = engine.analyse(&Game::new(position.clone()), &depth(1)).unwrap().records;
        let draws = || records.iter().filter(|record| record.score == Score::Proven(Verdict::Draw));
        let hangs = |record: &Record| !after(&position, record.first()).capture_moves().is_empty();
        if records.first().is_some_and(|best| best.score == Score::Proven(Verdict::Draw)) && !draws().all(hangs) {
            assert!(!hangs(&records[0]), "{}", torres_rules::fen(&position));
            tested += usize::from(draws().any(hangs));
        }
    }
    assert!(tested > 50, "{tested}");
}

#[test]
fn variety_changes_the_choice_among_equal_moves_only() {
    let (mut engine, game) = (engine(), game("8/8/3k4/8/8/8/8/KR6 w - - 0 1", ""));
    let mut chosen = |variety| {
        engine.configure(|settings| settings.variety = variety);
        Vec::from_iter((0..40).map(|_| choice(&mut engine, &game)).collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(chosen(false).len(), 1);
    assert_eq!(chosen(true), ["a1b2", "b1e1"]);
}

#[test]
fn the_search_still_deepens_after_a_vain_wait_for_the_table() {
    let clock = shakmaty::ByColor::new_with(|_| Some(Duration::from_secs(3600)));
    let limits = Limits { clock, ..depth(4) };
    let budget = limits.budget(Color::White, Duration::ZERO).unwrap();
    let signals = Signals::started_ago(budget.hard * 2 / 3);
    // A solve that is held up for good.
    let mut engine = Engine::new(Oracle::new(tables_of(4).solved_only()));
    let game = game("8/8/4P3/8/3k4/7P/4K3/8 w - - 0 1", "");
    assert_eq!(reported(&mut engine, &game, &limits, &signals).depths, [1, 2, 3, 4]);
}

#[test]
fn draws_by_the_clock_do_not_spoil_a_later_search_of_the_same_board() {
    let mut engine = Engine::new(Oracle::new(tables_of(4)));
    let mut score = |clock, plies| {
        let game = game(&format!("8/8/8/3k4/8/8/8/RRB1KB2 w - - {clock} 80"), "");
        engine.analyse(&game, &depth(plies)).unwrap().records[0].score
    };
    assert_eq!(score(96, 12), Score::Centipawns(0));
    assert!(score(0, 8).mate().is_some());
    assert_eq!(score(96, 6), Score::Centipawns(0));
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn syzygy_files_keep_the_result_and_the_search_finds_the_mate() {
    let folder = syzygy_folder();
    let results_only = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(&folder).unwrap().flatten().filter(|file| file.path().extension().unwrap() == "rtbw")
    {
        std::fs::copy(file.path(), results_only.path().join(file.file_name())).unwrap();
    }
    let mut rng = fastrand::Rng::with_seed(12);
    for folder in [&folder, results_only.path()] {
        let mut engine = with_files(folder);
        for ending in ["KRKP", "KRKN", "KQRK"].repeat(40) {
            let game = Game::new(random_position(&ending.parse().unwrap(), Color::White, &mut rng));
            let Some(chosen) = engine.analyse(&game, &depth(6)).unwrap().records.pop() else { continue };
            let verdicts = verdicts(&TABLES, &game).unwrap();
            let (best, own) = (verdicts[0].1, verdicts.iter().find(|(legal, _)| *legal == chosen.first()).unwrap().1);
            assert!(own.result() == best.result() && (best < Verdict::Mates(3) || own == best), "{game:?}");
        }
    }
}

#[test]
#[ignore = "needs the four-man Syzygy files in SYZYGY_PATH"]
fn with_syzygy_files_a_won_game_is_never_drawn_by_repetition_or_called_won_past_the_clock() {
    let mut engine = with_files(&syzygy_folder());
    let mut rng = fastrand::Rng::with_seed(13);
    let mut repeated = 0;
    while repeated < 20 {
        let start = Game::new(random_position(&"KQKR".parse().unwrap(), Color::White, &mut rng));
        let Some(chosen) = engine.analyse(&start, &depth(4)).unwrap().records.pop() else { continue };
        let Some(game) = shuffled(&start, chosen.first()) else { continue };
        let truth = verdicts(&TABLES, &game).unwrap();
        if truth[0].1 > Verdict::Draw {
            let again = engine.analyse(&game, &depth(4)).unwrap().records.remove(0);
            assert!(
                truth.iter().any(|&(legal, verdict)| legal == again.first() && verdict > Verdict::Draw),
                "{game:?}"
            );
            repeated += 1;
        }
    }
    let rounded = engine.analyse(&game("5n2/8/1R6/8/8/6K1/2k5/8 w - - 90 100", ""), &depth(6)).unwrap();
    assert_ne!(rounded.records[0].score.result(), Some(torres_oracle::Outcome::Win));
}

/// The game goes on so that the move would bring about a position for the third time, and the present one has not.
fn shuffled(start: &Game, first: shakmaty::Move) -> Option<Game> {
    let back = |game: &Game, legal: shakmaty::Move| {
        let mut moves = game.position().legal_moves().into_iter();
        moves.find(|other| other.from() == Some(legal.to()) && Some(other.to()) == legal.from())
    };
    let mut game = Game::new(after(start.position(), first));
    let reply = game.position().legal_moves().into_iter().find(|reply| !reply.is_zeroing())?;
    for round in 0..2 {
        game.play(reply);
        game.play(back(&game, first)?);
        game.play(back(&game, reply)?);
        if game.position().board() != start.position().board() {
            return None;
        } else if round == 0 {
            game.play(first);
        }
    }
    Some(game)
}

#[test]
fn a_shallow_search_never_trades_a_proven_draw_for_an_open_move() {
    let mut engine = engine();
    let mut rng = fastrand::Rng::with_seed(14);
    let patience =
        Patience { proof_time: Duration::MAX / 2, proof_work: Some(100_000), ..Patience::for_tables(Wait::Briefly) };
    let mut tested = 0;
    while tested < 12 {
        let game = Game::new(random_position(&"KPPKP".parse().unwrap(), Color::White, &mut rng));
        let answer = engine.oracle().ask(&game, &patience);
        let is_safe = |proven: &torres_oracle::ProvenMove| proven.bounds.at_least >= torres_oracle::Outcome::Draw;
        if answer.moves.iter().any(is_safe) && !answer.moves.iter().all(is_safe) {
            let chosen = engine.analyse(&game, &depth(1)).unwrap().records.remove(0);
            assert!(is_safe(&chosen.proven.unwrap()), "{game:?}");
            tested += 1;
        }
    }
    assert_eq!(choice(&mut engine, &game("8/8/1k6/5Pp1/1K5P/3p4/8/8 w - - 0 1", "")), "b4c3");
}

#[test]
fn a_proof_about_some_moves_is_not_said_of_the_position() {
    let fine = game("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", "");
    let messages = |text| {
        let limits = Limits { moves: vec![torres_rules::parse_uci_move(fine.position(), text).unwrap()], ..depth(2) };
        reported(&mut engine(), &fine, &limits, &Signals::new(false)).messages
    };
    assert!(messages("a1a2").is_empty());
    assert_eq!(messages("a1b1"), ["the ending is a proven win"]);
}

#[test]
fn the_reported_depth_never_falls() {
    let depths = RefCell::new(Vec::new());
    let listener = |report: Report<'_>| {
        if let Report::Analysis(analysis) = report {
            depths.borrow_mut().push(analysis.depth);
        }
    };
    let reporter = report::Reporter::new(&listener);
    let record = |depth| Record::new(Score::Centipawns(depth as i32), Vec::new());
    let at = |depth| Analysis { depth, records: vec![record(depth)], ..Analysis::default() };
    for depth in [8, 9, 1, 2, 9, 10, 3] {
        reporter.show_iteration(&mut at(depth));
    }
    reporter.finish(&mut at(3));
    reporter.show(&mut at(5));
    assert_eq!(depths.into_inner(), [8, 9, 9, 10, 10, 10]);
}

#[test]
fn a_limited_strength_finishes_the_mates_that_its_rating_knows() {
    let mut rng = fastrand::Rng::with_seed(21);
    let mut defender = engine();
    for (ending, elo) in [("KQK", 1000), ("KQK", 1500), ("KRK", 1400), ("KRK", 1800)].repeat(4) {
        let mut weak = engine();
        weak.configure(|settings| settings.strength = Some(Strength::at(elo, rng.u64(..))));
        let mut game = Game::new(random_position(&ending.parse().unwrap(), Color::White, &mut rng));
        while !game.position().is_game_over() && !game.is_over(true) {
            let mover = if game.position().turn() == Color::White { &mut weak } else { &mut defender };
            let analysis = mover.think(&game, &depth(100), &Signals::new(false), &|_| ());
            game.play(analysis.records[0].first());
        }
        assert!(game.position().is_checkmate(), "{ending} at {elo}: {:?}", game.position());
    }
}
