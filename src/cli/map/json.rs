//! A map as JSON.

use serde::Serialize;
use shakmaty::{Bitboard, ByColor};
use torres_oracle::Bounds;
use torres_rules::fen;

use crate::{
    cli::json::{BoundsJson, obstacle_name, square_names},
    coach::map::Map,
};

#[derive(Serialize)]
pub struct MapJson {
    fen: String,
    man: String,
    open: Option<&'static str>,
    squares: Vec<SquareJson>,
    key_squares: Option<Sides>,
    open_key_squares: Option<Sides>,
    corresponding: Option<Vec<Sides>>,
}

#[derive(Serialize)]
struct SquareJson {
    square: String,
    white_to_move: Option<ResultJson>,
    black_to_move: Option<ResultJson>,
    mutual_zugzwang: bool,
}

#[derive(Serialize)]
struct ResultJson {
    result: Option<String>,
    #[serde(flatten)]
    bounds: BoundsJson,
}

impl From<Bounds> for ResultJson {
    fn from(bounds: Bounds) -> Self {
        Self { result: bounds.exact().map(|outcome| outcome.to_string()), bounds: bounds.into() }
    }
}

#[derive(Serialize)]
struct Sides {
    white: Vec<String>,
    black: Vec<String>,
}

impl From<ByColor<Bitboard>> for Sides {
    fn from(squares: ByColor<Bitboard>) -> Self {
        Self { white: square_names(squares.white), black: square_names(squares.black) }
    }
}

impl From<&Map> for MapJson {
    fn from(map: &Map) -> Self {
        let mut squares = Vec::new();
        for &(square, placement) in &map.squares {
            squares.push(SquareJson {
                square: square.to_string(),
                white_to_move: placement.0.white.map(ResultJson::from),
                black_to_move: placement.0.black.map(ResultJson::from),
                mutual_zugzwang: placement.is_mutual_zugzwang(),
            });
        }
        let kings = map.kings.as_ref();
        Self {
            fen: fen(&map.position),
            man: map.man.to_string(),
            open: map.open.as_ref().map(obstacle_name),
            squares,
            key_squares: kings.map(|kings| kings.keys.map(|keys| keys.proven).into()),
            open_key_squares: kings.map(|kings| kings.keys.map(|keys| keys.open).into()),
            corresponding: kings.map(|kings| kings.groups.iter().map(|&group| group.into()).collect()),
        }
    }
}
