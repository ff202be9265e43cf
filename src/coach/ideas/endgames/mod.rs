//! The ideas of endings. Geometry proposes each, and a what-if question confirms it.

mod corners;
mod draws;
pub mod geometry;
mod kings;
mod pawns;
mod rooks;
mod turn;

pub use draws::stalemated;

use super::{idea::Idea, story::Story};

const DETECTORS: [fn(&Story<'_>) -> Option<Idea>; 22] = [
    turn::zugzwang,
    turn::waiting_move,
    turn::triangulation,
    kings::key_square,
    kings::into_the_square,
    kings::outside_the_square,
    kings::two_aims,
    kings::shouldering,
    pawns::breakthrough,
    pawns::outside_passed_pawn,
    pawns::underpromotion,
    rooks::cutting_off,
    rooks::bridge,
    rooks::distant_checks,
    rooks::short_side,
    corners::wrong_bishop,
    corners::against_rooks_pawn,
    corners::mating_corner,
    corners::safe_corner,
    draws::stalemate,
    draws::perpetual_check,
    draws::fortress,
];

pub fn find(story: &Story<'_>) -> Vec<Idea> {
    DETECTORS.iter().filter_map(|detect| detect(story)).collect()
}
