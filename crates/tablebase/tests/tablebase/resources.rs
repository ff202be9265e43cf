//! Memory, the cache, cancelling and failure.

use std::{
    fs,
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use torres_tablebase::{Cache, Cancel, Dtm, Error, Material, Tablebase, Wdl};

use crate::common::*;

const KQKR: &str = "8/8/8/8/2r5/8/2k5/K6Q w";
const KQKR_MATE: Result<Dtm, Error> = Ok(Dtm::Win(69));

fn cached(folder: &Path) -> Tablebase {
    tablebase(|options| options.cache = Some(folder.into()))
}

fn cached_endings(folder: &Path) -> Vec<String> {
    Cache::at(folder).list().unwrap().iter().map(|cached| cached.ending.to_string()).collect()
}

#[test]
fn a_budget_too_small_is_refused_with_one_that_would_do() {
    let with = |mebibytes| tablebase(|options| options.memory_mib = mebibytes).probe_dtm(&position(KQKR));
    let Err(Error::OutOfMemory { needed_mib, budget_mib: Some(1) }) = with(1) else { panic!("{:?}", with(1)) };
    assert_eq!(with(needed_mib), KQKR_MATE);
    assert!(with(needed_mib - 1).is_err());
    let capped = tablebase(|options| options.max_men = 3);
    assert_eq!(capped.probe_wdl(&position(KQKR)), Err(Error::TooManyMen { men: 4, limit: 3 }));
}

#[test]
fn evicted_tables_are_read_or_solved_again() {
    let folder = tempfile::tempdir().unwrap();
    for cache in [None, Some(folder.path().into())] {
        let small = tablebase(|options| (options.memory_mib, options.cache) = (16, cache.clone()));
        assert_eq!(small.probe_dtm(&position(KQKR)), KQKR_MATE);
        assert!(small.peek_dtm(&position(KQKR)).is_some());
        let mut rng = fastrand::Rng::with_seed(1);
        for name in ["KBNK", "KRKN", "KQKN", "KRKP", "KQKP", "KRKB"] {
            let position = random_position(&ending(name), &mut rng);
            assert_eq!(small.probe_dtm(&position), TABLES.probe_dtm(&position));
        }
        // Which tables are left depends on the threads' timing, so leave room for none.
        let mut options = small.options();
        for mebibytes in [0, 16] {
            options.memory_mib = mebibytes;
            small.set_options(options.clone());
        }
        assert_eq!(small.peek_dtm(&position(KQKR)), None);
        assert_eq!(small.solved_only().probe_dtm(&position(KQKR)).is_ok(), cache.is_some());
        assert_eq!(small.probe_dtm(&position(KQKR)), KQKR_MATE);
    }
}

#[test]
fn a_damaged_or_foreign_file_is_solved_again_and_replaced() {
    let folder = tempfile::tempdir().unwrap();
    cached(folder.path()).solve(&[ending("KQKR")]).unwrap();
    let path = folder.path().join("KQvKR.dtm.v3");
    let (whole, foreign) = (fs::read(&path).unwrap(), fs::read(folder.path().join("KRvKQ.dtm.v3")).unwrap());
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat();
    let mut rng = fastrand::Rng::with_seed(2);
    let sample: Vec<_> = (0..3000).map(|_| random_position(&ending("KQKR"), &mut rng)).collect();
    for damaged in [
        whole[..whole.len() / 2].to_vec(),
        Vec::new(),
        flipped(3),
        flipped(whole.len() / 2),
        flipped(whole.len() - 20),
        foreign,
    ] {
        fs::write(&path, damaged).unwrap();
        let reader = cached(folder.path());
        sample.iter().for_each(|position| assert_eq!(reader.probe_dtm(position), TABLES.probe_dtm(position)));
        assert!(fs::read(&path).unwrap() == whole);
    }
    // The solver meets the damage too, where a pawn promotes.
    let pages_wiped = [&whole[..100], &vec![0; whole.len() - 3000], &whole[whole.len() - 2900..]].concat();
    fs::write(&path, pages_wiped).unwrap();
    let promotes = position("8/1P6/8/8/2r5/8/2k5/K7 w");
    assert_eq!(cached(folder.path()).probe_dtm(&promotes), TABLES.probe_dtm(&promotes));
    assert!(fs::read(&path).unwrap() == whole);
}

#[test]
fn a_cache_cleared_under_a_reader_costs_only_time() {
    let folder = tempfile::tempdir().unwrap();
    cached(folder.path()).solve(&[ending("KQKR")]).unwrap();
    let reader = cached(folder.path());
    reader.probe_dtm(&position("K7/8/2k5/8/8/8/1r6/7Q b")).unwrap();
    Cache::at(folder.path()).clear().unwrap();
    assert_eq!(reader.probe_dtm(&position(KQKR)), KQKR_MATE);
}

#[test]
fn the_cap_drops_the_distances_used_least_recently_and_nothing_of_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let theirs = ["notes.txt", "KRvKR.dtm.v2", "torres-unfinished-letter"];
    theirs.iter().for_each(|name| fs::write(folder.path().join(name), vec![b'x'; 4 << 20]).unwrap());
    cached(folder.path()).solve(&[ending("KBNK"), ending("KRNK")]).unwrap();
    for file in fs::read_dir(folder.path()).unwrap() {
        let file = fs::File::options().write(true).open(file.unwrap().path()).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    }
    let mebibytes =
        Cache::at(folder.path()).list().unwrap().iter().map(|cached| cached.bytes).sum::<u64>().div_ceil(1 << 20);
    let capped = tablebase(|options| (options.cache, options.cache_mib) = (Some(folder.path().into()), mebibytes));
    capped.probe_dtm(&position("8/8/8/3k4/8/8/8/KBN5 w")).unwrap();
    capped.solve(&[ending("KRBK")]).unwrap();
    assert_eq!(cached_endings(folder.path()), ["KBNvK", "KRBvK", "KRNvK"]);
    let reader = cached(folder.path()).solved_only();
    let [used, unused] = ["8/8/8/3k4/8/8/8/KBN5 w", "8/8/8/3k4/8/8/8/KRN5 w"].map(position);
    assert!(reader.probe_dtm(&used).is_ok());
    assert_eq!((reader.probe_dtm(&unused), reader.probe_wdl(&unused)), (Err(Error::NotSolved), Ok(Wdl::Win)));
    Cache::at(folder.path()).clear().unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), theirs.len());
}

#[test]
fn a_cap_that_holds_nothing_makes_nothing_be_solved_twice() {
    let folder = tempfile::tempdir().unwrap();
    let capped = tablebase(|options| (options.cache, options.cache_mib) = (Some(folder.path().into()), 0));
    let mut rng = fastrand::Rng::with_seed(4);
    let sample = ["KQKR", "KRKP", "KBNK"].map(|name| random_position(&ending(name), &mut rng));
    for handle in [capped.clone(), capped.solved_only()] {
        sample.iter().for_each(|position| assert_eq!(handle.probe_dtm(position), TABLES.probe_dtm(position)));
    }
    assert_eq!(cached_endings(folder.path()), [""; 0]);
}

#[test]
fn an_endings_slices_share_a_file_and_one_that_is_cut_short_loses_only_its_tail() {
    let folder = tempfile::tempdir().unwrap();
    let figures = cached(folder.path()).statistics(&[ending("KPPK")]).unwrap().remove(0);
    let listed = Cache::at(folder.path()).list().unwrap();
    assert_eq!(listed.iter().find(|cached| cached.ending == ending("KPPK")).unwrap().files, 2);
    let file = fs::File::options().write(true).open(folder.path().join("KPPvK.dtm.v3")).unwrap();
    file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    let [early, late] = ["8/PP6/8/8/8/k7/8/K7 w", "8/8/8/8/k7/8/PP6/K7 w"].map(position);
    let reader = cached(folder.path());
    assert_eq!(reader.solved_only().probe_dtm(&early), TABLES.probe_dtm(&early));
    assert_eq!(reader.solved_only().probe_dtm(&late), Err(Error::NotSolved));
    assert_eq!(reader.statistics(&[ending("KPPK")]).unwrap()[0].to_move, figures.to_move);
    assert_eq!(cached(folder.path()).solved_only().probe_dtm(&late), TABLES.probe_dtm(&late));
}

#[test]
fn results_alone_have_the_same_counts_and_replace_the_files_of_earlier_releases() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRPvKR-b7.dtm.v2"), "torres table 2 KRPvKR-b7.dtm\n").unwrap();
    let endings = [ending("KRKP"), ending("KNNvKB")];
    let results = cached(folder.path()).solve_results(&endings).unwrap();
    for (results, mates) in results.iter().zip(TABLES.statistics(&endings).unwrap()) {
        assert!(results.to_move == mates.to_move && results.longest.white.is_none());
    }
    for file in fs::read_dir(folder.path()).unwrap() {
        assert!(file.unwrap().file_name().to_str().unwrap().ends_with(".wdl.v3"));
    }
}

#[test]
fn a_lower_cap_trims_the_cache_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = cached(folder.path());
    tablebase.solve(&[ending("KBNK"), ending("KRNK")]).unwrap();
    let bytes = || Cache::at(folder.path()).list().unwrap().iter().map(|cached| cached.bytes).sum::<u64>();
    assert!(bytes() > 1 << 20);
    let mut options = tablebase.options();
    options.cache_mib = 1;
    tablebase.set_options(options);
    assert!(bytes() <= 1 << 20);
}

#[test]
fn cancelling_ends_a_solve_in_the_middle_of_a_slice_and_keeps_those_that_are_finished() {
    let (plain, cancel, steps) = (tablebase(|options| options.threads = 1), Cancel::new(), Arc::new(Mutex::new(0)));
    let (token, count) = (cancel.clone(), Arc::clone(&steps));
    let watched = plain.with_cancel(cancel).with_progress(move |progress| {
        let mut count = count.lock().unwrap();
        *count += usize::from(progress.ending == ending("KQKR"));
        if *count == 10 {
            token.cancel();
        }
    });
    assert_eq!(watched.probe_dtm(&position(KQKR)), Err(Error::Cancelled));
    assert_eq!(*steps.lock().unwrap(), 10, "no step follows the cancelling");
    assert_eq!(plain.solved_only().probe_dtm(&position(KQKR)), Err(Error::NotSolved));
    assert!(plain.peek_dtm(&position("8/8/8/8/8/8/2k5/K6Q w")).is_some());
    assert_eq!(plain.probe_dtm(&position(KQKR)), KQKR_MATE);
}

#[test]
fn a_panic_on_a_solver_thread_is_an_error_and_spoils_nothing() {
    let plain = tablebase(|_| ());
    let failing = plain.with_progress(|progress| assert!(progress.ending.men() < 4, "on purpose"));
    assert_eq!(failing.probe_dtm(&position(KQKR)), Err(Error::Failed("on purpose".into())));
    assert_eq!(plain.probe_dtm(&position(KQKR)), KQKR_MATE);
}

#[test]
fn progress_only_grows_and_any_number_of_threads_agree() {
    let endings = Material::all(4).split_off(20);
    let [one, many] = [1, 8].map(|threads| {
        let shares = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&shares);
        let watched =
            tablebase(|options| options.threads = threads).with_progress(move |p| seen.lock().unwrap().push(p.done));
        let counts: Vec<_> = watched.statistics(&endings).unwrap().iter().map(|figures| figures.to_move).collect();
        let shares = shares.lock().unwrap();
        assert!(shares.len() > 100 && shares.last() == Some(&1.0) && (threads > 1 || shares.is_sorted()));
        counts
    });
    assert_eq!(one, many);
}
