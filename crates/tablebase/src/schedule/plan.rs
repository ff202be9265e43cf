//! Which tables a request needs, and in what order.

use rustc_hash::FxHashSet;

use crate::{
    Cancel, Error, Metric,
    index::Slice,
    solver::successors,
    storage::{Key, Store},
};

/// With up to this many men, no mate is long enough for the fifty-move rule to spoil it. Distances to mate then serve
/// as results too, and they are soon wanted anyway.
const SHORT_MATES_MEN: usize = 4;

/// The table to solve when there is none that answers for `key`.
pub fn to_solve(key: Key) -> Key {
    let by_mate = key.metric == Metric::Wdl && key.slice.men_count() <= SHORT_MATES_MEN;
    Key { metric: if by_mate { Metric::Dtm } else { key.metric }, ..key }
}

/// The tables that value the captures and pawn moves of `key`.
pub fn needs(key: Key) -> impl Iterator<Item = Key> {
    let metric = if key.metric == Metric::Dtm { Metric::Dtm } else { Metric::Wdl };
    successors(key.slice).into_iter().map(move |slice| Key { slice, metric })
}

/// A table needs only tables of earlier waves.
pub fn wave(key: &Key) -> (usize, usize, u32, bool) {
    (key.slice.men_count(), key.slice.pawns().count(), key.slice.ranks_left(), key.metric == Metric::Dtz)
}

/// Roughly in proportion to the time that a table takes.
pub fn work(Key { slice, metric }: Key) -> u64 {
    (slice.rows() as u64 + 4) * [2, 3, 5][metric as usize]
}

/// What the `targets` need and the store lacks, by wave.
pub fn missing(store: &Store, targets: &[Key], cancel: &Cancel) -> Result<Vec<Key>, Error> {
    let (mut wanted, mut seen, mut missing) = (targets.to_vec(), FxHashSet::default(), Vec::new());
    // A target's distances to zeroing give its results too.
    let by_zeroing = targets.iter().filter(|key| key.metric == Metric::Dtz);
    seen.extend(by_zeroing.map(|&key| Key { metric: Metric::Wdl, ..key }));
    while let Some(key) = wanted.pop() {
        if seen.insert(to_solve(key)) && store.find(key).is_none() {
            cancel.check()?;
            missing.push(to_solve(key));
            wanted.extend(needs(key));
        }
    }
    // Slices that promote into one table follow each other, so that it is decompressed once.
    let promotion = |slice: Slice| successors(slice).first().copied();
    missing.sort_by_cached_key(|key| (wave(key), key.slice.material().to_string(), promotion(key.slice), key.slice));
    Ok(missing)
}

/// Orders the targets for a depth-first solve that can keep few tables: pawns on the same files need the same ones.
pub fn sort_by_files(targets: &mut [Key]) {
    let files = |slice: Slice| slice.pawns().map(|pawn| pawn.square.file()).collect::<Vec<_>>();
    targets.sort_by_cached_key(|key| {
        (key.slice.men_count(), key.slice.material().to_string(), files(key.slice), wave(key))
    });
}
