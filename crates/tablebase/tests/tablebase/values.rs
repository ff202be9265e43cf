//! Three and four men.

use torres_tablebase::{
    Dtm, Material,
    shakmaty::{Board, Color, Setup, Square},
};

use crate::common::*;

#[test]
fn krk_has_the_known_counts() {
    let counts = TABLES.statistics(&[ending("KRK")]).unwrap()[0].to_move.map(|c| [c.wins, c.draws, c.losses]);
    assert_eq!([counts.white, counts.black], [[175_168, 0, 0], [0, 22_244, 223_944 - 22_244]]);
}

#[test]
fn longest_mates_are_the_known_ones() {
    let known = "KQK 10, KRK 16, KPK 28, KBK 0, KNK 0, KQQK 4, KQRK 6, KQBK 8, KQNK 9, KQPK 10, KRRK 7, KRBK 16, \
        KRNK 16, KRPK 16, KBBK 19, KBNK 33, KBPK 31, KNNK 1, KNPK 27, KPPK 32, KQKQ 13/13, KQKR 35/19, KQKB 17, \
        KQKN 21, KQKP 28/29, KRKR 19/19, KRKB 29, KRKN 40/1, KRKP 26/43, KBKB 1/1, KBKN 1/1, KBKP 1/29, KNKN 1/1, \
        KNKP 7/29, KPKP 33/33";
    for entry in known.split(", ") {
        let (name, moves) = entry.split_once(' ').unwrap();
        let (white, black) = moves.split_once('/').unwrap_or((moves, "0"));
        let longest = TABLES.statistics(&[ending(name)]).unwrap().remove(0).longest;
        let found = longest.as_ref().map(|mate| mate.as_ref().map_or(0, |mate| mate.moves).to_string());
        assert_eq!((found.white.as_str(), found.black.as_str()), (white, black), "{name}");
        for mate in longest.into_iter().flatten() {
            assert_eq!(TABLES.probe_dtm(&mate.position), Ok(Dtm::Win(2 * mate.moves - 1)), "{name}");
        }
    }
}

#[test]
fn sampled_values_follow_from_their_successors() {
    let mut rng = fastrand::Rng::with_seed(3);
    for ending in [3, 4].map(Material::all).concat() {
        (0..1000).for_each(|_| assert_follows_from_successors(&random_position(&ending, &mut rng)));
    }
}

#[test]
fn every_double_step_past_an_enemy_pawn_is_valued_with_en_passant() {
    let mut checked = 0;
    for (file, beside) in (0..7).flat_map(|file| [(file, file + 1), (file + 1, file)]) {
        for kings in 0..64 * 64 {
            let (white, black) = (Color::White, Color::Black);
            let men = [
                (kings / 64, white.king()),
                (kings % 64, black.king()),
                (8 + file, white.pawn()),
                (24 + beside, black.pawn()),
            ];
            let board: Board = men.into_iter().map(|(square, piece)| (Square::new(square), piece)).collect();
            if let Some(position) = legal(Setup { board, ..Setup::empty() }) {
                assert_follows_from_successors(&position);
                checked += 1;
            }
        }
    }
    assert!(checked > 40_000);
}
