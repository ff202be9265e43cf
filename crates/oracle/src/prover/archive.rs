//! Keeps in the cache the planes that have answered a question: those of its own slice, and of that slice's exits.
//!
//! Each plane is a file. One more names the scope in which the slice was last proven. A tree is one file.

use std::io::{self, Write};

use shakmaty::{Chess, Color, EnPassantMode, fen::Epd};
use torres_tablebase::internals::{load_proof, save_proof};

use super::{
    claim::{Claim, Goal},
    effort::Effort,
    node::Node,
    scope::Scope,
    slice::{MOST_MOVERS, Plane, Slice},
    store::Store,
    tree::{self, leaves},
};

/// Changes whenever the meaning of a file does.
const VERSION: u32 = 1;

/// A plane of three movers would take longer to pack than to solve.
fn is_kept(node: &Node) -> bool {
    !node.is_table() && node.slice.movers() < MOST_MOVERS
}

fn plane_name(node: &Node, turn: Color) -> String {
    format!("{node}-{}{VERSION}", turn.char())
}

fn index_name(slice: &Slice, goal: Goal) -> String {
    format!("{slice}-{goal}-{VERSION}")
}

fn planes(node: &Node, effort: &Effort) -> Vec<(Node, Color)> {
    let mut planes = Vec::from(Color::ALL.map(|turn| (node.clone(), turn)));
    planes.extend(node.reads(effort));
    planes.retain(|(node, _)| is_kept(node));
    planes
}

fn encoder() -> io::Result<zstd::Encoder<'static, Vec<u8>>> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
    encoder.include_checksum(true)?;
    Ok(encoder)
}

pub fn save(store: &mut Store, effort: &Effort, node: &Node) -> io::Result<()> {
    if effort.tables.options().cache.is_none() || !is_kept(node) {
        return Ok(());
    }
    for (node, turn) in planes(node, effort) {
        if let Some(plane) = store.get(&node, turn) {
            let mut encoder = encoder()?;
            plane.write(node.slice.grids(), &mut encoder)?;
            save_proof(&effort.tables, &plane_name(&node, turn), &encoder.finish()?)?;
        }
    }
    save_proof(&effort.tables, &index_name(&node.slice, node.goal), &node.scope.to_bytes())
}

/// Reads what [`save`] has kept of a slice, unless that is in memory. Says whether it has read anything.
pub fn load(store: &mut Store, effort: &Effort, slice: &Slice, goal: Goal) -> bool {
    let index = load_proof(&effort.tables, &index_name(slice, goal));
    let Some(scope) = index.as_deref().and_then(Scope::from_bytes) else { return false };
    let node = Node::new(slice.clone(), goal, scope);
    let mut has_read = false;
    if store.get(&node, Color::White).is_none() {
        for (node, turn) in planes(&node, effort) {
            has_read |= load_plane(store, effort, &node, turn).is_some();
        }
    }
    has_read
}

fn load_plane(store: &mut Store, effort: &Effort, node: &Node, turn: Color) -> Option<()> {
    if store.get(node, turn).is_some() || effort.is_stopped() {
        return None;
    }
    let packed = load_proof(&effort.tables, &plane_name(node, turn))?;
    let size = Plane::most_bytes(node.slice.grids());
    effort.make_room(store, 2 * size).ok()?;
    let bytes = zstd::bulk::decompress(&packed, size).ok()?;
    store.insert(node, turn, Plane::read(node.slice.grids(), &mut &bytes[..])?);
    Some(())
}

/// It has the whole position, in letters that no file system takes for each other.
fn tree_name(claim: Claim, root: &Chess) -> String {
    let epd = Epd::from_position(root, EnPassantMode::Legal).to_string();
    format!("tree-{}-{}-{VERSION}", String::from_iter(epd.bytes().map(|byte| format!("{byte:02x}"))), claim.index())
}

/// Keeps the tree from a root, if there is one, and the slices that the root's distance is found from.
pub fn save_tree(store: &mut Store, effort: &Effort, claim: Claim, root: &Chess) -> io::Result<()> {
    let Some(bytes) = tree::to_bytes(&store.trees[claim.index()], root) else { return Ok(()) };
    for (node, _) in leaves(&store.trees[claim.index()], std::slice::from_ref(root)).into_keys() {
        save(store, effort, &node)?;
    }
    let mut encoder = encoder()?;
    encoder.write_all(&bytes)?;
    save_proof(&effort.tables, &tree_name(claim, root), &encoder.finish()?)
}

/// Reads what [`save_tree`] has kept, unless the store has a step for the root.
pub fn load_tree(store: &mut Store, effort: &Effort, claim: Claim, root: &Chess) -> Option<()> {
    if store.trees[claim.index()].contains_key(root) {
        return None;
    }
    let packed = load_proof(&effort.tables, &tree_name(claim, root))?;
    let steps = tree::from_bytes(&zstd::decode_all(&packed[..]).ok()?, claim, root)?;
    for (node, _) in leaves(&steps, std::slice::from_ref(root)).into_keys() {
        for (node, turn) in planes(&node, effort) {
            load_plane(store, effort, &node, turn);
        }
    }
    // Its wins are known to be in time only by its own steps.
    store.trees[claim.index()] = steps;
    Some(())
}
