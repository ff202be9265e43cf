use std::time::Duration;

use rayon::prelude::*;
use shakmaty::Position;
use torres_tablebase::{Metric, Verdict};

use super::*;
use crate::{
    diagnose::samples,
    endings::tests::{TABLES, game, quick},
    network::{Kind, Network},
    prover::{Bounds, Outcome, Proof, ProvenMove},
    rules::{Game, after, uci},
};

fn depth(plies: u32) -> Limits {
    Limits { depth: Some(plies), ..Limits::default() }
}

#[test]
fn every_krk_move_is_the_first_optimal_one_in_the_networks_order() {
    let network = Network::embedded(Kind::Sigmoid);
    samples(&TABLES).unwrap().par_iter().for_each(|sample| {
        let game = Game::new(sample.position());
        let opinion = network.opinion(game.position()).unwrap().unwrap();
        let probe = TABLES.probe_game(&game, Metric::Dtm).unwrap();
        let chosen = exact::rank(&game, &TABLES, probe.moves(), Some(&opinion), None)[0].probed;
        let first_optimal = opinion.moves.iter().find(|(legal, _)| sample.optimal.contains(legal)).unwrap();
        assert_eq!((chosen.legal, chosen.verdict), (first_optimal.0, Verdict::Mates(2 * sample.mate - 1)));
    });
}

#[test]
fn the_network_plays_without_a_table() {
    let tables = quick(1);
    let mut engine = Engine::new(tables.clone());
    engine.settings.network_plays = true;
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
        let record = Engine::new(TABLES.clone()).analyse(&game, &depth(16)).unwrap().records.remove(0);
        assert_eq!(record.score, Score::Mate(moves), "{fen}");
        assert!(record.line.iter().fold(game.position().clone(), |position, &m| after(&position, m)).is_checkmate());
    }
}

#[test]
fn a_shallow_search_passes_over_no_mate_in_two_when_far_ahead() {
    let mut options = quick(1).options();
    options.max_men = 3;
    let (mut engine, mut rng) =
        (Engine::new(torres_tablebase::Tablebase::with_options(options)), fastrand::Rng::with_seed(5));
    let mut tested = 0;
    while tested < 100 {
        let position = crate::endings::random_position(&"KQRK".parse().unwrap(), shakmaty::Color::White, &mut rng);
        if TABLES.probe_dtm(&position).unwrap().plies() == Some(3) {
            let score = engine.analyse(&Game::new(position.clone()), &depth(6)).unwrap().records[0].score;
            assert_eq!(score.mate(), Some(2), "{}", crate::rules::fen(&position));
            tested += 1;
        }
    }
}

#[test]
fn the_search_finishes_its_line_from_the_table() {
    let game = game("k7/7n/8/8/3r4/8/3Q4/6K1 w - - 0 1", "");
    TABLES.solve(&crate::endings::one_capture_from(game.position().board())).unwrap();
    let analysis = Engine::new(TABLES.clone()).analyse(&game, &depth(3)).unwrap();
    assert!(crate::rules::after_line(game.position(), &analysis.records[0].line).is_checkmate());
    assert!(analysis.table_hits > 0 && analysis.records[0].score.mate() > Some(3));
}

#[test]
fn a_losing_search_takes_the_third_repetition() {
    let game = game("1nb1k3/8/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1", "g1f3 b8c6 f3g1 c6b8 g1f3 b8c6 f3g1");
    let record = Engine::new(TABLES.clone()).analyse(&game, &depth(6)).unwrap().records.remove(0);
    assert_eq!((record.score, record.line.len(), uci(record.line[0])), (Score::Centipawns(0), 1, "c6b8".into()));
}

#[test]
fn a_stopped_engine_still_moves_and_is_exact_with_three_men() {
    let signals = Signals::new(false);
    signals.stop();
    let think = |fen| Engine::new(quick(1)).think(&game(fen, ""), &Limits::default(), &signals, &|_| ());
    assert_eq!(think("8/8/3k4/8/8/8/8/KR6 w - - 0 1").records[0].score, Score::Proven(Verdict::Mates(29)));
    assert_eq!(uci(think("k7/8/8/8/3r4/8/3Q4/6K1 w - - 0 1").records[0].first()), "d2d4");
}

fn choice(engine: &mut Engine, game: &Game) -> String {
    uci(engine.analyse(game, &depth(1)).unwrap().records[0].first())
}

#[test]
fn a_drawn_engine_keeps_its_men_whenever_it_can() {
    let (mut engine, mut rng, mut tested) = (Engine::new(TABLES.clone()), fastrand::Rng::with_seed(11), 0);
    engine.settings.lines = usize::MAX;
    for _ in 0..300 {
        let position = crate::endings::random_position(&"KRKN".parse().unwrap(), shakmaty::Color::White, &mut rng);
        let records = engine.analyse(&Game::new(position.clone()), &depth(1)).unwrap().records;
        let draws = || records.iter().filter(|record| record.score == Score::Proven(Verdict::Draw));
        let hangs = |record: &Record| !after(&position, record.first()).capture_moves().is_empty();
        if records.first().is_some_and(|best| best.score == Score::Proven(Verdict::Draw)) && !draws().all(hangs) {
            assert!(!hangs(&records[0]), "{}", crate::rules::fen(&position));
            tested += usize::from(draws().any(hangs));
        }
    }
    assert!(tested > 50, "{tested}");
}

#[test]
fn variety_changes_the_choice_among_equal_moves_only() {
    let (mut engine, game) = (Engine::new(TABLES.clone()), game("8/8/3k4/8/8/8/8/KR6 w - - 0 1", ""));
    let mut chosen = |variety| {
        engine.settings.variety = variety;
        Vec::from_iter((0..40).map(|_| choice(&mut engine, &game)).collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(chosen(false).len(), 1);
    assert_eq!(chosen(true), ["a1b2", "b1e1"]);
}

#[test]
fn the_search_still_deepens_after_a_vain_wait_for_the_table() {
    let clock = shakmaty::ByColor::new_with(|_| Some(Duration::from_secs(3600)));
    let limits = Limits { clock, ..depth(4) };
    let budget = limits.budget(shakmaty::Color::White, Duration::ZERO).unwrap();
    let signals = Signals::started_ago(budget.hard * 2 / 3);
    let (mut engine, depths) = (Engine::new(quick(1)), std::cell::RefCell::new(Vec::new()));
    // A solve that is held up for good.
    engine.tablebase = engine.tablebase.solved_only();
    let game = game("8/8/4P3/8/3k4/7P/4K3/8 w - - 0 1", "");
    engine.think(&game, &limits, &signals, &|report| {
        if let Report::Analysis(analysis) = report {
            depths.borrow_mut().push(analysis.depth);
        }
    });
    assert_eq!(depths.into_inner(), [1, 2, 3, 4]);
}

#[test]
fn draws_by_the_clock_do_not_spoil_a_later_search_of_the_same_board() {
    let mut engine = Engine::new(quick(1));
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
    let folder = std::path::PathBuf::from(std::env::var("SYZYGY_PATH").unwrap());
    let results_only = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(&folder).unwrap().flatten().filter(|file| file.path().extension().unwrap() == "rtbw")
    {
        std::fs::copy(file.path(), results_only.path().join(file.file_name())).unwrap();
    }
    let mut options = quick(1).options();
    options.max_men = 3;
    let mut rng = fastrand::Rng::with_seed(12);
    for folder in [&folder, results_only.path()] {
        let mut engine = Engine::new(torres_tablebase::Tablebase::with_options(options.clone()));
        engine.settings.syzygy = Some(crate::endings::Syzygy::open(folder.to_str().unwrap()).unwrap().into());
        for ending in ["KRKP", "KRKN", "KQRK"].repeat(40) {
            let game =
                Game::new(crate::endings::random_position(&ending.parse().unwrap(), shakmaty::Color::White, &mut rng));
            let Some(chosen) = engine.analyse(&game, &depth(6)).unwrap().records.pop() else { continue };
            let verdicts = verdicts(&TABLES, &game).unwrap();
            let (best, own) = (verdicts[0].1, verdicts.iter().find(|(legal, _)| *legal == chosen.first()).unwrap().1);
            assert!(own.result() == best.result() && (best < Verdict::Mates(3) || own == best), "{game:?}");
        }
    }
}

#[test]
fn a_proven_draw_is_given_up_only_for_a_clear_win() {
    let mut engine = Engine::new(TABLES.clone());
    for (fen, safe, is_kept) in
        [("8/7p/8/8/5p2/5PP1/2k5/4K3 b", "h7h6", true), ("7k/P7/8/8/8/8/PP5p/7K w", "b2b3", false)]
    {
        let game = game(fen, "");
        let mut moves = Vec::new();
        for legal in game.position().legal_moves() {
            let at_least = if uci(legal) == safe { Outcome::Draw } else { Outcome::Loss };
            moves.push(ProvenMove { legal, bounds: Bounds { at_least, ..Bounds::OPEN }, plies: 1 });
        }
        moves.sort_by_key(|proven| std::cmp::Reverse(proven.bounds));
        let (limits, proof) = (&depth(10), Some(&Proof { moves, shortfall: None }));
        let (settings, signals, allowed) = (&engine.settings, &Signals::new(false), &limits.allowed(game.position()));
        let task = task::Task { game: &game, allowed, settings, limits, signals, budget: None, proof, report: &|_| () };
        let analysis = deepening::deepen(&task, None, &mut engine.search, None, &|| false);
        assert_eq!(uci(analysis.records[0].first()) == safe, is_kept, "{fen}");
    }
}
