//! The geometry that motifs can use. Nothing here tells left from right.

use rhai::{Engine, INT};
use shakmaty::{Bitboard, File, Rank, Square, attacks};

/// Stands for the distance to an empty set.
const FAR: INT = 99;
const EDGE: Bitboard = Bitboard(0xff81_8181_8181_81ff);

pub const CONSTANTS: [(&str, Bitboard); 5] = [
    ("BOARD", Bitboard::FULL),
    ("EDGE", EDGE),
    ("CORNERS", Bitboard::CORNERS),
    ("CENTRE", Bitboard::CENTER),
    ("NONE", Bitboard::EMPTY),
];

pub fn spread(set: Bitboard, from: impl Fn(Square) -> Bitboard) -> Bitboard {
    set.into_iter().fold(Bitboard::EMPTY, |all, square| all | from(square))
}

fn beside(set: Bitboard) -> Bitboard {
    (set & !Bitboard::from(File::H)).shift(1) | (set & !Bitboard::from(File::A)).shift(-1)
}

pub fn around(set: Bitboard) -> Bitboard {
    let row = set | beside(set);
    beside(set) | row.shift(8) | row.shift(-8)
}

/// All that lies any number of these steps away.
fn fill(set: Bitboard, step: i32) -> Bitboard {
    [1, 2, 4].into_iter().fold(set.shift(step), |all, times| all | all.shift(step * times))
}

fn files(set: Bitboard) -> Bitboard {
    set | fill(set, 8) | fill(set, -8)
}

fn ranks(set: Bitboard) -> Bitboard {
    spread(set, |square| square.rank().into())
}

fn shade(set: Bitboard) -> Bitboard {
    let touched = [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].into_iter().filter(|&shade| shade.intersects(set));
    touched.fold(Bitboard::EMPTY, |all, shade| all | shade)
}

fn span(set: Bitboard) -> Bitboard {
    let rows = |set: Bitboard| ranks(set | fill(set, 8)) & ranks(set | fill(set, -8));
    rows(set) & rows(set.flip_diagonal()).flip_diagonal()
}

/// The least that `measure` makes of the files and ranks between a square of each set.
fn gap(a: Bitboard, b: Bitboard, measure: fn(u32, u32) -> u32) -> INT {
    let from =
        |x: Square| b.into_iter().map(move |y| measure(x.file().distance(y.file()), x.rank().distance(y.rank())));
    a.into_iter().flat_map(from).min().map_or(FAR, INT::from)
}

fn steps(a: Bitboard, b: Bitboard) -> INT {
    gap(a, b, |files, ranks| files + ranks)
}

pub fn register(engine: &mut Engine) {
    type Set = Bitboard;
    type Shape = fn(Set) -> Set;
    let shapes: [(&str, Shape); 11] = [
        ("up", |set| set.shift(8)),
        ("down", |set| set.shift(-8)),
        ("beside", beside),
        ("around", around),
        ("jumps", |set| spread(set, attacks::knight_attacks)),
        ("ahead", |set| fill(set, 8)),
        ("behind", |set| fill(set, -8)),
        ("files", files),
        ("ranks", ranks),
        ("diagonals", |set| set | spread(set, |square| attacks::bishop_attacks(square, Set::EMPTY))),
        ("shade", shade),
    ];
    for (name, shape) in shapes {
        engine.register_get(name, move |set: &mut Set| shape(*set));
    }
    let rank = |number: INT| Rank::try_from(number.saturating_sub(1)).map_or(Set::EMPTY, Set::from);
    let nearest = |a: Set, b: Set| {
        let least = steps(a, b);
        a.into_iter().filter(|&square| steps(square.into(), b) == least).collect::<Set>()
    };
    engine
        .register_type_with_name::<Set>("set of squares")
        .register_get("rank", |set: &mut Set| set.last().map_or(0, |square| square.rank() as INT + 1))
        .register_fn("rank", rank)
        .register_fn("distance", |a: Set, b: Set| gap(a, b, u32::max))
        .register_fn("steps", steps)
        .register_fn("file_gap", |a: Set, b: Set| gap(a, b, |files, _| files))
        .register_fn("rank_gap", |a: Set, b: Set| gap(a, b, |_, ranks| ranks))
        .register_fn("between", |a: Set, b: Set| spread(a, |x| spread(b, |y| attacks::between(x, y))))
        .register_fn("span", span)
        .register_fn("nearest", nearest);
}
