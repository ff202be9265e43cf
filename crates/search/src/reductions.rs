//! How much less deeply the later moves of a node are searched.

use once_cell::sync::Lazy;

use super::visit::{Outlook, Visit};

/// Reductions are counted in this many parts of a ply.
pub const PLY: i32 = 1024;

/// The late move reduction of a quiet move, by the depth and the number of moves tried.
#[inline]
pub fn late_move_reduction(depth: i32, tried: usize) -> i32 {
    static LOGARITHMS: Lazy<[i32; 64]> = Lazy::new(|| std::array::from_fn(|n| (23.0 * (n.max(1) as f32).ln()) as i32));
    1_100 + LOGARITHMS[depth.min(63) as usize] * LOGARITHMS[(tried + 1).min(63)]
}

/// What is added to that for every move of a node: more where a cutoff is expected, and less where the node matters.
#[inline]
pub fn node_reduction(visit: Visit, outlook: Outlook) -> i32 {
    let is_hashed_deep = outlook.entry.is_some_and(|entry| entry.depth >= visit.depth);
    let more = 4 * i32::from(visit.is_cut) + 2 * i32::from(!outlook.is_improving);
    let less = 2 * i32::from(outlook.was_principal) + i32::from(is_hashed_deep) + i32::from(visit.is_principal());
    PLY * (more - less) / 2 - (6 * outlook.doubt).min(PLY)
}

/// In whole plies, for a late quiet move of the root. In a decided game, much of it would hide a quick mate.
pub fn root_reduction(visit: Visit, tried: usize) -> i32 {
    if visit.is_decided() {
        1 + i32::from(tried > 8 && visit.depth > 6)
    } else {
        (late_move_reduction(visit.depth, tried) / PLY - 1).max(1)
    }
}
