//! Keeps in the cache the planes that have answered a question: those of its own slice, and of that slice's exits.
//!
//! Each plane is a file. One more names the scope in which the slice was last proven.

use std::io;

use shakmaty::Color;
use torres_tablebase::internals::{load_proof, save_proof};

use super::{
    claim::Goal,
    effort::Effort,
    node::Node,
    scope::Scope,
    slice::{MOST_MOVERS, Plane, Slice},
    store::Store,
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

pub fn save(store: &mut Store, effort: &Effort, node: &Node) -> io::Result<()> {
    if effort.tables.options().cache.is_none() || !is_kept(node) {
        return Ok(());
    }
    for (node, turn) in planes(node, effort) {
        if let Some(plane) = store.get(&node, turn) {
            let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
            encoder.include_checksum(true)?;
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
