//! `torres annotate`

mod output;
mod players;

use std::{collections::VecDeque, path::PathBuf};

use shakmaty::ByColor;
use torres_rules::pgn::{self, Chunk, MainLine};
use torres_tablebase::Cancel;
use torres_text::{counted, excerpt};

use self::{
    output::{Entry, Output},
    players::PlayerArguments,
};
use super::{
    analysis::ExplainerArguments,
    common::{Fallible, TableArguments, about, warn},
};
use crate::coach::{Pending, Scope, Team, passages};

/// Review games: mark the mistakes, and say why they are mistakes
///
/// Every move is judged by the best knowledge there is: the tables, a proof, or else a search. The games go to
/// standard output, with evaluations, comments, arrows and a summary.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres annotate games.pgn --player Carlsen > annotated.pgn")]
pub struct Arguments {
    /// A PGN file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    players: PlayerArguments,
    /// Also mark a slower win and a quicker loss, in the tables
    #[arg(long)]
    mark_slower: bool,
    /// Print a line of JSON for each mistake, in place of the games
    #[arg(long)]
    json: bool,
    /// Judge only what the tables or a proof decide
    #[arg(long, conflicts_with = "engine", overrides_with = "search")]
    no_search: bool,
    /// Judge the other moves too, by a search [default]
    #[arg(long, overrides_with = "no_search")]
    search: bool,
    #[command(flatten)]
    explainer: ExplainerArguments,
    #[command(flatten)]
    tables: TableArguments,
}

impl Arguments {
    fn searches(&self) -> bool {
        !self.no_search
    }
}

#[derive(Default)]
struct Counts {
    games: usize,
    broken: usize,
    with_player: usize,
    reviewed_before: usize,
}

struct Run<'a> {
    arguments: &'a Arguments,
    team: Team,
    output: Output<'a>,
    counts: Counts,
}

impl Run<'_> {
    fn take(&mut self, chunk: Chunk) -> Fallible {
        let end = self.output.bar.position() + chunk.bytes.len() as u64;
        let read = chunk.stretches();
        self.counts.games += usize::from(read.is_some());
        let (number, mut sides, mut passages) = (self.counts.games, ByColor::default(), VecDeque::new());
        match read {
            Some(Ok(stretches)) => {
                sides = self.sides_to_review(&chunk, &stretches);
                if sides.white || sides.black {
                    passages = self.begin(&stretches, sides, chunk.bytes.len());
                }
            }
            Some(Err(fault)) => {
                let file = self.arguments.file.display();
                self.output.bar.suspend(|| warn(format!("{file}: game {number}, {fault}")));
                self.counts.broken += 1;
            }
            None => {}
        }
        self.output.bar.set_position(end);
        self.output.add(Entry { chunk, number, sides, passages, judged: Vec::new() })
    }

    /// Those that were asked for, and have a move that Torres has not reviewed.
    fn sides_to_review(&mut self, chunk: &Chunk, stretches: &[MainLine]) -> ByColor<bool> {
        let asked = self.arguments.players.sides_in(chunk);
        let plies = || stretches.iter().flat_map(|line| &line.plies).filter(|ply| asked[ply.mover]);
        self.counts.with_player += usize::from(asked.white || asked.black);
        self.counts.reviewed_before += usize::from(plies().count() > 0 && plies().all(|ply| ply.is_annotated));
        ByColor::new_with(|side| plies().any(|ply| ply.mover == side && !ply.is_annotated))
    }

    /// Hands out the passages of a game that has this many bytes.
    fn begin(&self, stretches: &[MainLine], sides: ByColor<bool>, bytes: usize) -> VecDeque<Pending> {
        let scope = Scope { sides, searches: self.arguments.searches(), marks_slower: self.arguments.mark_slower };
        let plies: usize = stretches.iter().map(|line| line.plies.len()).sum();
        let mut pending = VecDeque::new();
        for passage in stretches.iter().flat_map(passages) {
            let share = bytes * passage.len() / plies;
            pending.push_back(self.team.begin(passage, scope));
            self.output.bar.inc(share as u64);
        }
        pending
    }
}

pub fn run(arguments: &Arguments) -> Fallible {
    let path = &arguments.file;
    let chunks = pgn::chunks(torres_text::open(path).map_err(about(path))?);
    let team = Team::start(arguments.explainer.reviewers(&arguments.tables)?, &Cancel::new())?;
    let mut run = Run { arguments, team, output: Output::new(arguments), counts: Counts::default() };
    for chunk in chunks {
        match chunk {
            Ok(chunk) => run.take(chunk)?,
            Err(error) => return run.output.write_until(0).and(Err(about(path)(error).into())),
        }
    }
    run.output.write_until(0)?;
    let Counts { games, broken, with_player, reviewed_before } = run.counts;
    if reviewed_before > 0 {
        run.output.bar.suspend(|| warn(format!("{} left alone, as reviewed before", counted(reviewed_before, "game"))));
    }
    run.output.finish(games);
    match (games, broken, &arguments.players.player) {
        (0, ..) => Err(about(path)("there is no game in this file").into()),
        (_, 1.., _) => {
            Err(format!("{} could not be read, and passed through unchanged", counted(broken, "game")).into())
        }
        (.., Some(name)) if with_player == 0 => {
            Err(about(path)(format!("no game has the player '{}'", excerpt(name))).into())
        }
        _ => Ok(()),
    }
}
