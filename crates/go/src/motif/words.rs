//! Sets of points, as a sentence says them.

use torres_text::listed;

use crate::rules::{Point, Points};

/// A longer list is cut short.
const MOST_NAMED: usize = 5;

/// From left to right: `C3, C4 and D3`, or `C3, C4, D3, D4 and 8 more`.
pub fn points(set: Points) -> String {
    let mut points = Vec::from_iter(set);
    points.sort_by_key(|point| point.column);
    let mut names = Vec::from_iter(points.iter().map(ToString::to_string));
    if names.len() > MOST_NAMED {
        names.truncate(MOST_NAMED - 1);
        names.push(format!("{} more", points.len() - names.len()));
    }
    listed(names, "and")
}

/// `the stone at C3`, `the stones at C3 and D3`, or `the 12 stones between C3 and F5`.
pub fn stones(set: Points) -> String {
    match set.count() {
        1 => format!("the stone at {}", points(set)),
        ..=MOST_NAMED => format!("the stones at {}", points(set)),
        count => format!("the {count} stones {}", area(set)),
    }
}

/// `at C3`, or `between C3 and F5`: the corners of the smallest rectangle around the set.
pub fn area(set: Points) -> String {
    let corner = |pick: fn(u8, u8) -> u8| {
        set.into_iter().reduce(|a, b| Point { column: pick(a.column, b.column), row: pick(a.row, b.row) })
    };
    match corner(u8::min).zip(corner(u8::max)) {
        Some((low, high)) if low != high => format!("between {low} and {high}"),
        _ => format!("at {}", points(set)),
    }
}
