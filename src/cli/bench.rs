//! `torres bench`

use std::time::Instant;

use shakmaty::Position;
use torres_rules::{Game, parse_fen};
use torres_search::{Request, Search};

use super::common::{Fallible, print};
use crate::engine::DEFAULT_HASH_MIB;

const POSITIONS: [&str; 12] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "rn1qk2r/1p2bppp/p2pbn2/4p3/4P3/1NN1BP2/PPPQ2PP/R3KB1R b KQkq - 2 9",
    "r1bq1rk1/pppnn1bp/3p2p1/3Ppp2/2P1P3/2N1BP2/PP2B1PP/R2QNRK1 b - - 0 11",
    "r1bqrnk1/pp2bppp/2p2n2/3p2B1/3P4/2NBPN2/PPQ2PPP/R4RK1 w - - 8 11",
    "2rq1rk1/pb2bppp/1pn1pn2/8/3P4/P1NQ1N2/1PB2PPP/R1B1R1K1 w - - 1 15",
    "3r2k1/1b3pp1/p3pq1p/1p6/3N4/P3P1P1/1PQ2PKP/3R4 w - - 0 27",
    "6k1/5pp1/1q5p/3P4/8/5QP1/5PKP/8 w - - 0 41",
    "8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w - - 0 45",
    "8/1p3k2/p1n2pp1/3p3p/3P3P/1P1BKPP1/P7/8 w - - 0 38",
    "8/pp3kp1/2p4p/5p2/2P2P2/1P2K1P1/P6P/8 w - - 0 33",
    "8/8/3k4/2r5/8/3KPP2/8/6R1 w - - 0 60",
];

/// Search a fixed set of positions, and print the nodes and the speed
///
/// It uses one thread and no tables, so the node count changes only when the search or its network does.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres bench")]
pub struct Arguments {
    /// How deep to search each position
    #[arg(long, value_name = "PLIES", default_value_t = 14, value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: u32,
}

pub fn run(&Arguments { depth }: &Arguments) -> Fallible {
    let (start, mut total) = (Instant::now(), 0);
    for fen in POSITIONS {
        let game = Game::new(parse_fen(fen)?);
        let (moves, mut nodes) = (game.position().legal_moves(), 0);
        Search::new(DEFAULT_HASH_MIB).run(
            &Request { depth, ..Request::new(&game, &moves) },
            &|| false,
            &mut |iteration| {
                nodes = iteration.nodes;
                true
            },
        );
        total += nodes;
    }
    print(format!("{total} nodes {:.0} nps", total as f64 / start.elapsed().as_secs_f64()))
}
