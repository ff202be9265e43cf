//! A pool from a table: the lines after a fastest move and after worse ones, or after a defence that holds and
//! one that loses.

use std::collections::HashSet;

use rayon::prelude::*;
use shakmaty::{Board, Chess, Color, Move, Position};
use torres_motifs::{
    LINE_PLIES,
    pool::{Pair, Part, Shortfall},
};
use torres_oracle::Oracle;
use torres_rules::{Game, after, random_position};
use torres_tablebase::{Dtm, Error, Material, Tablebase};

use super::Pool;
use crate::{coach::reasons::readings, engine::play_on};

/// Sampling ends after this many positions in a row that are of no use.
const MOST_MISSES: usize = 20_000;

/// The name of the ending's pool: the winner's men come first.
pub fn name(ending: &Material, winner: Color) -> String {
    ending.attacked_by(winner).as_ref().unwrap_or(ending).to_string()
}

const DEFENCE: &str = " defence";

/// The name of the pool of defences in the ending: the attacker's men come first here too.
pub fn defence_name(ending: &Material, defender: Color) -> String {
    name(ending, !defender) + DEFENCE
}

pub fn is_defence(pool: &str) -> bool {
    pool.ends_with(DEFENCE)
}

/// What the player of a pool is after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// As White.
    Win,
    /// As Black.
    Draw,
}

/// The same for all mirror images of a board, and otherwise as good as random.
pub fn symmetry_class(board: &Board) -> u64 {
    let mut board = board.clone();
    let mut next_image = |turn: usize| {
        if turn.is_multiple_of(2) {
            board.flip_horizontal()
        } else {
            board.flip_diagonal()
        }
        let number = |(square, piece): (_, shakmaty::Piece)| u64::from(square) << 8 | piece.char() as u64;
        board.iter().fold(0, |hash, man| hash ^ fastrand::Rng::with_seed(number(man)).u64(..))
    };
    (0..8).map(&mut next_image).min().unwrap_or_default()
}

/// A fastest move, and a worse move of each kind that the position has.
fn choices(position: &Chess, oracle: &Oracle, rng: &mut fastrand::Rng) -> Option<(Move, Vec<(Shortfall, Move)>)> {
    let Dtm::Win(fastest) = oracle.dtm_at_hand(position)? else { return None };
    let worth = |legal| Some((legal, oracle.dtm_at_hand(&after(position, legal))?.before()));
    let moves: Vec<(Move, Dtm)> = position.legal_moves().into_iter().filter_map(worth).collect();
    let mut pick = |wanted: &dyn Fn(Dtm) -> bool| {
        rng.choice(moves.iter().filter(|(_, distance)| wanted(*distance)).collect::<Vec<_>>()).map(|(legal, _)| *legal)
    };
    let best = pick(&|distance| distance == Dtm::Win(fastest))?;
    let others = [
        (Shortfall::Slower, pick(&|distance| Dtm::Draw < distance && distance < Dtm::Win(fastest))),
        (Shortfall::SlowerByOne, pick(&|distance| distance == Dtm::Win(fastest + 2))),
        (Shortfall::NoWin, pick(&|distance| distance <= Dtm::Draw)),
    ];
    let others: Vec<_> = others.into_iter().filter_map(|(shortfall, legal)| Some((shortfall, legal?))).collect();
    (!others.is_empty()).then_some((best, others))
}

/// A move that holds the draw and one that loses, neither by an immediate capture.
fn defences(position: &Chess, oracle: &Oracle, rng: &mut fastrand::Rng) -> Option<(Move, Vec<(Shortfall, Move)>)> {
    oracle.dtm_at_hand(position).filter(|&dtm| dtm == Dtm::Draw)?;
    let (mut holding, mut losing) = (Vec::new(), Vec::new());
    for legal in position.legal_moves() {
        let next = after(position, legal);
        if oracle.dtm_at_hand(&next)? != Dtm::Draw {
            if oracle.fastest_move(&next).is_some_and(|reply| !reply.is_capture()) {
                losing.push(legal);
            }
        } else if legal.is_capture() {
            return None;
        } else {
            holding.push(legal);
        }
    }
    Some((rng.choice(holding)?, vec![(Shortfall::Loses, rng.choice(losing)?)]))
}

/// Starts from up to `count` positions where the aim can be reached, no two of them mirror images.
pub fn of_ending(ending: &Material, aim: Aim, tables: &Tablebase, part: Part, count: usize) -> Result<Pool, Error> {
    tables.solve(std::slice::from_ref(ending))?;
    let oracle = &Oracle::new(tables.clone());
    let player = Color::from_white(aim == Aim::Win);
    let choices = if aim == Aim::Win { choices } else { defences };
    let mut rng = fastrand::Rng::with_seed(part as u64);
    let (mut classes, mut starts, mut misses) = (HashSet::new(), Vec::new(), 0);
    while starts.len() < count && misses < MOST_MISSES {
        let position = random_position(ending, player, &mut rng);
        let class = symmetry_class(position.board());
        misses += 1;
        if part.has(class)
            && classes.insert(class)
            && let Some(choices) = choices(&position, oracle, &mut rng)
        {
            starts.push((Game::new(position), choices));
            misses = 0;
        }
    }
    let read = |game: &Game, first: Move| {
        let mut line = vec![first];
        play_on(game, oracle, &mut line, LINE_PLIES - 1, false);
        (readings(game.position(), &line, player), line.get(1).is_none_or(|reply| reply.is_capture()))
    };
    let lines = starts.par_iter().map(|(game, (best, others))| {
        (
            read(game, *best).0,
            others.iter().map(|&(shortfall, legal)| (shortfall, read(game, legal))).collect::<Vec<_>>(),
        )
    });
    let mut pool = Pool::named(if aim == Aim::Win { ending.to_string() } else { defence_name(ending, player) });
    for (better, others) in lines.collect::<Vec<_>>() {
        let better = better.map(|(_, scene)| pool.place(scene.into_white()));
        for (shortfall, (other, is_punished_at_once)) in others {
            let other = other.map(|(_, scene)| pool.place(scene.into_white()));
            pool.pairs.push(Pair { better, other, shortfall });
            // A hung man or a stalemate needs no motif, and would flatter them all.
            if shortfall != Shortfall::NoWin || !is_punished_at_once {
                pool.good.extend(better);
                pool.bad.extend(other);
            }
        }
    }
    Ok(pool)
}

#[cfg(test)]
mod tests {
    use torres_rules::parse_fen;

    use super::*;

    #[test]
    fn mirror_images_fall_in_one_part() {
        let class = |fen| symmetry_class(parse_fen(fen).unwrap().board());
        for image in ["8/8/4k3/8/8/8/8/6RK", "KR6/8/8/8/8/3k4/8/8", "8/8/8/8/5k2/8/R7/K7"] {
            assert_eq!(class(image), class("8/8/3k4/8/8/8/8/KR6"), "{image}");
        }
        assert_ne!(class("8/8/3k4/8/8/8/8/RK6"), class("8/8/3k4/8/8/8/8/KR6"));
        assert!((0..50).all(|class| Part::Training.has(class) != Part::HeldOut.has(class)));
    }
}
