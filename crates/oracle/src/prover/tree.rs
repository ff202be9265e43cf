//! What a proof-number search has proven, position by position, and how long its wins take.

use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::{Chess, Move, MoveList, Position, Square};
use torres_rules::{FIFTY_MOVE_PLIES, after};

use super::{
    claim::{Claim, Goal},
    effort::{Effort, Shortfall},
    node::Node,
    plan::plies_to_win,
    scope::Scope,
    store::Store,
};

/// Why a claim is true in one position.
pub enum Step {
    /// It is true after this move of the claiming side.
    Play(Move),
    /// It is true after each of the opponent's.
    AnyMove,
    /// By this node, with a piece standing still on this square.
    Slice(Box<Node>, Option<Square>),
    /// By the rules or a table.
    End,
}

/// The steps of one claim. They lead only to one another, and those of a win never in a circle.
pub type Tree = FxHashMap<Chess, Step>;

impl Step {
    /// Those that lead to its next steps.
    pub fn moves(&self, position: &Chess) -> MoveList {
        match self {
            Self::Play(legal) => MoveList::from_iter([*legal]),
            Self::AnyMove => position.legal_moves(),
            Self::Slice(..) | Self::End => MoveList::new(),
        }
    }
}

/// The steps from a root, depth first. Each is a byte for its kind, and then a move's place among the legal ones, or a
/// still piece's square and a scope.
pub fn to_bytes(tree: &Tree, root: &Chess) -> Option<Vec<u8>> {
    let (mut bytes, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![root.clone()]);
    while let Some(position) = pending.pop() {
        let (position, step) = tree.get_key_value(&position)?;
        if !seen.insert(position) {
            continue;
        }
        match step {
            Step::Play(legal) => {
                bytes.extend([0, position.legal_moves().iter().position(|other| other == legal)? as u8])
            }
            Step::AnyMove => bytes.push(1),
            Step::Slice(node, still) => {
                bytes.extend([2, still.map_or(u8::MAX, u8::from)]);
                bytes.extend(node.scope.to_bytes());
            }
            Step::End => bytes.push(3),
        }
        pending.extend(step.moves(position).into_iter().map(|legal| after(position, legal)));
    }
    Some(bytes)
}

/// The inverse of [`to_bytes`].
pub fn from_bytes(mut bytes: &[u8], claim: Claim, root: &Chess) -> Option<Tree> {
    let (mut tree, mut pending) = (Tree::default(), vec![root.clone()]);
    while let Some(position) = pending.pop() {
        if tree.contains_key(&position) {
            continue;
        }
        let step = match bytes.split_off_first()? {
            0 => Step::Play(*position.legal_moves().get(usize::from(*bytes.split_off_first()?))?),
            1 => Step::AnyMove,
            2 => {
                let still = Square::try_from(*bytes.split_off_first()?).ok();
                let scope = Scope::from_bytes(bytes.split_off(..Scope::NARROWEST.to_bytes().len())?)?;
                Step::Slice(Box::new(Node { slice: claim.locate(&position, still)?.0, goal: claim.goal, scope }), still)
            }
            _ => Step::End,
        };
        pending.extend(step.moves(&position).into_iter().map(|legal| after(&position, legal)));
        tree.insert(position, step);
    }
    Some(tree)
}

/// Keeps the steps, unless they are of a win that may go in a circle, or take over fifty moves without a
/// capture or pawn move.
pub fn adopt(store: &mut Store, effort: &Effort, claim: Claim, steps: Tree) -> Result<(), Shortfall> {
    let positions = Vec::from_iter(steps.keys().cloned());
    let timed =
        steps.iter().filter(|(_, step)| claim.goal == Goal::Win && matches!(step, Step::Play(_) | Step::AnyMove));
    let timed = Vec::from_iter(timed.map(|(position, _)| position.clone()));
    store.trees[claim.index()].extend(steps);
    let distances = plies_by_tree(store, effort, claim, &timed, &[]);
    let is_in_time = |plies: &Option<u32>| plies.is_some_and(|plies| plies < FIFTY_MOVE_PLIES);
    if !distances.as_ref().is_ok_and(|distances| distances.iter().all(is_in_time)) {
        for position in &positions {
            store.trees[claim.index()].remove(position);
        }
    }
    distances.map(drop)
}

/// For positions of a tree of wins: at most how many plies each takes to the next zeroing move or mate, in a win that
/// never meets a `drawn` position.
pub fn plies_by_tree(
    store: &mut Store,
    effort: &Effort,
    claim: Claim,
    positions: &[Chess],
    drawn: &[Chess],
) -> Result<Vec<Option<u32>>, Shortfall> {
    let mut known = FxHashMap::default();
    for ((node, still), leaves) in leaves(&store.trees[claim.index()], positions) {
        let point_of =
            |position| claim.locate(position, still).filter(|(slice, _)| *slice == node.slice).map(|(_, point)| point);
        let points = Vec::from_iter(leaves.iter().map(|leaf| point_of(leaf).expect("the leaf lies in its slice")));
        let distances = plies_to_win(
            store,
            effort,
            &node.with_exits(),
            &points,
            &Vec::from_iter(drawn.iter().filter_map(point_of)),
        )?;
        known.extend(leaves.iter().cloned().zip(distances));
    }
    known.extend(drawn.iter().map(|position| (position.clone(), None)));
    let tree = &store.trees[claim.index()];
    Ok(positions.iter().map(|position| height(tree, position, &mut known, FIFTY_MOVE_PLIES)).collect())
}

/// The positions, by their slice's node, at which the lines from these end before any zeroing move.
pub fn leaves(tree: &Tree, positions: &[Chess]) -> FxHashMap<(Node, Option<Square>), Vec<Chess>> {
    let (mut leaves, mut seen, mut pending) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default(), positions.to_vec());
    while let Some(position) = pending.pop() {
        match tree.get_key_value(&position).filter(|&(known, _)| seen.insert(known)) {
            Some((_, Step::Slice(node, still))) => {
                leaves.entry((Node::clone(node), *still)).or_default().push(position)
            }
            Some((_, step)) => {
                let moves = step.moves(&position).into_iter().filter(|legal| !legal.is_zeroing());
                pending.extend(moves.map(|legal| after(&position, legal)));
            }
            None => {}
        }
    }
    leaves
}

fn height(tree: &Tree, position: &Chess, known: &mut FxHashMap<Chess, Option<u32>>, plies_left: u32) -> Option<u32> {
    if let Some(&plies) = known.get(position) {
        return plies;
    }
    let mut plies = position.is_checkmate().then_some(0);
    for legal in tree.get(position)?.moves(position) {
        let later = if legal.is_zeroing() {
            Some(0)
        } else {
            height(tree, &after(position, legal), known, plies_left.checked_sub(1)?)
        };
        plies = later.map(|later| plies.unwrap_or(0).max(later + 1));
        if plies.is_none() {
            break;
        }
    }
    known.insert(position.clone(), plies);
    plies
}
