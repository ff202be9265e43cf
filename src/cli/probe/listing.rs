//! A position's moves, as a table and as JSON.

use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use torres_oracle::{Answer, Bounds, Obstacle, Outcome, ProvenMove};
use torres_rules::{diagram, fen, san};
use torres_tablebase::Error;

use crate::{
    cli::json::{RecordJson, obstacle_name},
    engine::{Record, Score, moves_to_mate, spoiled_name},
    render::Table,
};

pub struct Listing<'a> {
    position: &'a Chess,
    answer: &'a Answer,
    /// One for each of the answer's moves, best first.
    records: Vec<Record>,
    /// The search's scores for moves that are open, best first.
    estimates: Vec<(Move, Score)>,
}

#[derive(Serialize)]
pub struct ListingJson {
    fen: String,
    /// Of an EPD line.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    over: Option<&'static str>,
    /// Why some moves are not proven.
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<&'static str>,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    #[serde(flatten)]
    record: RecordJson,
    best: bool,
    /// The search's score in centipawns, for a move that is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<i32>,
}

impl<'a> Listing<'a> {
    /// Among moves with the same bounds, the estimates give the order.
    pub fn new(
        position: &'a Chess,
        answer: &'a Answer,
        mut records: Vec<Record>,
        estimates: Vec<(Move, Score)>,
    ) -> Self {
        let bounds = |record: &Record| answer.of(record.first()).map(|proven| proven.bounds);
        for equals in records.chunk_by_mut(|one, other| bounds(one) == bounds(other)) {
            equals.sort_by_key(|record| estimates.iter().position(|&(legal, _)| legal == record.first()));
        }
        Self { position, answer, records, estimates }
    }

    fn estimate(&self, record: &Record) -> Option<Score> {
        self.estimates.iter().find(|&&(legal, _)| legal == record.first()).map(|&(_, score)| score)
    }

    fn ending(&self) -> Option<&'static str> {
        self.records.is_empty().then_some(if self.position.is_check() { "checkmate" } else { "stalemate" })
    }

    /// Whether the move is proven to be as good as any.
    fn is_best(&self, record: &Record) -> bool {
        let keeps_result = record.proven.is_some_and(|proven| proven.bounds.at_least >= self.answer.bounds.at_most);
        keeps_result && !self.records[0].score.beats(record.score)
    }

    pub fn json(&self, id: Option<String>) -> ListingJson {
        let mut moves = Vec::new();
        for record in &self.records {
            let mut json = RecordJson::new(self.position, record);
            json.centipawns = None;
            let estimate = self.estimate(record).map(Score::centipawns);
            moves.push(MoveJson { record: json, best: self.is_best(record), estimate });
        }
        let open = self.answer.open.as_ref().map(obstacle_name);
        ListingJson { fen: fen(self.position), id, over: self.ending(), open, moves }
    }

    pub fn text(&self) -> String {
        let board = diagram(self.position);
        if let Some(ending) = self.ending() {
            return format!("{board}\n\nThe game is over: {ending}.");
        }
        let has_distances = self.answer.moves.iter().any(has_distance);
        let mut text = format!("{board}\n\n{}\n", self.table(has_distances));
        text += if has_distances {
            "* as good as any. DTZ is the plies to the next capture, pawn move or mate."
        } else if self.estimates.is_empty() {
            "* proven as good as any."
        } else {
            "An estimate is a short search's opinion, and proves nothing."
        };
        if self.answer.moves.iter().any(|proven| mate_cell(proven).starts_with('(')) {
            text += "\nA mate in brackets ignores the fifty-move rule.";
        }
        if let Some(cause) = &self.answer.open {
            text += &format!("\nNot every result is proven, as {cause}.{}", remedy(cause));
        }
        if self.answer.bounds.exact().is_none() && self.answer.bounds != Bounds::OPEN {
            text += &format!("\nThe position is {}.", self.answer.bounds);
        }
        text
    }

    fn table(&self, has_distances: bool) -> Table {
        let mut headings = vec!["  Move", "Result"];
        if has_distances {
            headings.extend(["Mate in", "DTZ"]);
        }
        if self.records[0].network.is_some() {
            headings.push("Network");
        }
        if !self.estimates.is_empty() {
            headings.push("Estimate");
        }
        let mut table = Table::new(headings);
        for record in &self.records {
            let Some(proven) = self.answer.of(record.first()) else { continue };
            let star = if self.is_best(record) { '*' } else { ' ' };
            let mut cells = vec![format!("{star} {}", san(self.position, proven.legal)), result_cell(proven)];
            if has_distances {
                let dtz = proven.dtz.and_then(|dtz| dtz.plies());
                cells.extend([mate_cell(proven), dtz.map_or("-".into(), |plies| plies.to_string())]);
            }
            cells.extend(record.network.map(|score| format!("{score:.3}")));
            if !self.estimates.is_empty() {
                cells.push(self.estimate(record).map_or("-".into(), |score| score.to_string()));
            }
            table.row(cells);
        }
        table
    }
}

/// A sentence on what would help, if anything would.
fn remedy(cause: &Obstacle) -> &'static str {
    match cause {
        Obstacle::Time => " --proof-time gives it more.",
        Obstacle::Memory => " --memory gives it more.",
        Obstacle::Promotion => " Syzygy files of this many men would have it: see --syzygy.",
        Obstacle::Tables(Error::TooManyMen { .. }) => {
            " Beyond the tables, Torres proves endings of up to three pieces."
        }
        _ => "",
    }
}

pub fn has_distance(proven: &ProvenMove) -> bool {
    proven.dtm.is_some() || proven.dtz.is_some()
}

fn result_cell(proven: &ProvenMove) -> String {
    match (spoiled_name(proven), proven.verdict, proven.on_board) {
        (Some(name), ..) => format!("draw ({name})"),
        (_, None, Some(outcome @ (Outcome::Win | Outcome::Loss))) => format!("{outcome}, clock allowing"),
        _ => proven.bounds.to_string(),
    }
}

fn mate_cell(proven: &ProvenMove) -> String {
    match (proven.verdict.and_then(|verdict| verdict.mate()), moves_to_mate(proven)) {
        (Some(moves), _) => moves.abs().to_string(),
        (None, Some(moves)) => format!("({moves})"),
        (None, None) => "-".into(),
    }
}
