//! The solved nodes and the trees that are in memory.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position, Square};
use torres_rules::after;

use super::{
    claim::{Claim, Goal},
    node::Node,
    scope::{Hope, Scope},
    slice::{Plane, Point, Slice},
    tree::{Step, Tree},
};

/// About what the hash table and the allocator spend on a plane.
const ENTRY_BYTES: usize = 256;
/// Planes of this size or more are dropped before any that are smaller, unless they are cited.
const LARGE_BYTES: usize = 8 << 20;
/// Once this much has been dropped, it is handed back to the system.
const TRIMMED_BYTES: usize = 4 << 20;

struct Entry {
    scope: Scope,
    turn: Color,
    plane: Arc<Plane>,
    used: u64,
    /// Whether it has proven a position. Such planes are dropped last, as a search that is under way rests on them.
    is_cited: AtomicBool,
}

impl Entry {
    fn bytes(&self) -> usize {
        self.plane.bytes() + ENTRY_BYTES
    }
}

#[derive(Default)]
pub struct Store {
    entries: FxHashMap<(Slice, Goal), Vec<Entry>>,
    /// Of the planes.
    bytes: usize,
    /// In the order of [`Claim::ALL`].
    pub trees: [Tree; 4],
    clock: u64,
}

/// Whether a node's plane says that the point reaches the goal.
pub fn reaches(plane: &Plane, goal: Goal, point: Point) -> bool {
    plane.contains(point) != (point.turn == goal.us())
}

/// glibc keeps what is freed for the thread that allocated it. Each proof has new threads, so without this a long
/// session would grow to several times its budget.
fn hand_back(dropped_bytes: usize) {
    if dropped_bytes >= TRIMMED_BYTES {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it touches only memory that is free, under the allocator's own locks.
        unsafe {
            libc::malloc_trim(0);
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.entries = FxHashMap::default();
        hand_back(self.bytes);
    }
}

impl Store {
    pub fn bytes(&self) -> usize {
        self.bytes + self.tree_bytes()
    }

    fn tree_bytes(&self) -> usize {
        self.trees
            .iter()
            .map(|tree| tree.capacity() * size_of::<(Chess, Step)>() + tree.len() * size_of::<Node>())
            .sum()
    }

    pub fn get(&mut self, node: &Node, turn: Color) -> Option<Arc<Plane>> {
        let entries = self.entries.get_mut(&(node.slice.clone(), node.goal))?;
        let entry = entries.iter_mut().find(|entry| entry.scope == node.scope && entry.turn == turn)?;
        self.clock += 1;
        entry.used = self.clock;
        Some(Arc::clone(&entry.plane))
    }

    /// Returns the plane that it now has, which is the old one if there was one.
    pub fn insert(&mut self, node: &Node, turn: Color, plane: Plane) -> Arc<Plane> {
        let entries = self.entries.entry((node.slice.clone(), node.goal)).or_insert_with(|| Vec::with_capacity(2));
        if let Some(entry) = entries.iter().find(|entry| entry.scope == node.scope && entry.turn == turn) {
            return Arc::clone(&entry.plane);
        }
        self.clock += 1;
        let entry = Entry { scope: node.scope, turn, plane: Arc::new(plane), used: self.clock, is_cited: false.into() };
        let plane = Arc::clone(&entry.plane);
        self.bytes += entry.bytes();
        entries.push(entry);
        plane
    }

    pub fn forget_citations(&mut self) {
        for entry in self.entries.values_mut().flatten() {
            entry.is_cited = false.into();
        }
    }

    /// If it holds more than this, it drops planes that nobody else holds until it is an eighth below, or has none.
    pub fn shrink_to(&mut self, bytes: usize) {
        if self.bytes() <= bytes {
            return;
        } else if self.tree_bytes() > bytes / 2 {
            self.trees = Default::default();
        }
        let bytes = bytes - self.tree_bytes();
        let order = |entry: &Entry| (entry.is_cited.load(Relaxed), entry.bytes() < LARGE_BYTES, entry.used);
        let is_idle = |entry: &Entry| Arc::strong_count(&entry.plane) == 1;
        let idle = self.entries.values().flatten().filter(|entry| is_idle(entry));
        let mut idle = Vec::from_iter(idle.map(|entry| (order(entry), entry.bytes())));
        idle.sort_unstable();
        let (before, mut last) = (self.bytes, None);
        for (order, size) in idle {
            if self.bytes <= bytes - bytes / 8 {
                break;
            }
            self.bytes -= size;
            last = Some(order);
        }
        self.entries.retain(|_, entries| {
            entries.retain(|entry| Some(order(entry)) > last || !is_idle(entry));
            !entries.is_empty()
        });
        self.bytes = self.entries.values().flatten().map(Entry::bytes).sum();
        hand_back(before.saturating_sub(self.bytes));
    }

    /// The nodes that prove the claim for a position, were it without rights to castle and to take en passant. Each
    /// comes with the square of the piece that stands still in it.
    pub fn proofs(&self, claim: Claim, position: &Chess) -> Vec<(Node, Option<Square>)> {
        let mut proofs = Vec::new();
        for still in claim.stills(position) {
            let Some((slice, point)) = claim.locate(position, still) else { continue };
            for entry in self.entries.get(&(slice.clone(), claim.goal)).into_iter().flatten().rev() {
                if entry.turn == point.turn
                    && entry.scope.hope == Hope::None
                    && reaches(&entry.plane, claim.goal, point)
                {
                    entry.is_cited.store(true, Relaxed);
                    proofs.push((Node { slice: slice.clone(), goal: claim.goal, scope: entry.scope }, still));
                }
            }
        }
        proofs
    }

    /// Whether the claim is proven for a position, with the clock at zero.
    pub fn proves(&self, claim: Claim, position: &Chess) -> bool {
        if claim.goal == Goal::Hold && !position.board().by_color(!claim.side).more_than_one()
            || self.trees[claim.index()].contains_key(position)
        {
            return true;
        } else if position.castles().any() {
            return false;
        } else if position.legal_ep_square().is_none() {
            return !self.proofs(claim, position).is_empty();
        }
        let (moves, is_ours) = (position.legal_moves(), position.turn() == claim.side);
        let (captures, others): (Vec<_>, Vec<_>) = moves.into_iter().partition(|legal| legal.is_en_passant());
        let mut verdicts =
            Vec::from_iter(captures.into_iter().map(|legal| self.proves(claim, &after(position, legal))));
        if !others.is_empty() {
            verdicts.push(!self.proofs(claim, position).is_empty());
        }
        if is_ours { verdicts.contains(&true) } else { !verdicts.contains(&false) }
    }
}
