//! Reports laid out as tables, for the terminal and the web page alike.

use super::{
    metrics::{Accuracy, Metrics},
    report::Report,
};
use crate::{
    network::{Category, Kind},
    render::Table,
};

fn percent(fraction: f64) -> String {
    format!("{:.2}%", 100.0 * fraction)
}

type Figure = (&'static str, fn(&Metrics) -> String);

const FIGURES: [Figure; 11] = [
    ("positions", |m| m.accuracy.positions.to_string()),
    ("preferred piece has an optimal move", |m| percent(m.accuracy.top_piece_optimal)),
    ("  always answering \"rook\"", |m| percent(m.always_rook.top_piece_optimal)),
    ("both labels right", |m| percent(m.accuracy.exact_set)),
    ("  always answering \"rook\"", |m| percent(m.always_rook.exact_set)),
    ("first move is optimal", |m| percent(m.accuracy.top_move_optimal)),
    ("cross-entropy of its own target (nats)", |m| format!("{:.4}", m.cross_entropy)),
    ("probes to an optimal move", |m| format!("{:.2}", m.probes.network_order)),
    ("  in the move generator's order", |m| format!("{:.2}", m.probes.generator_order)),
    ("  probes saved", |m| percent(1.0 - m.probes.network_order / m.probes.generator_order)),
    ("  legal moves", |m| format!("{:.2}", m.probes.legal_moves)),
];

fn figures(title: &str, columns: &[(&str, &Metrics)]) -> Table {
    let mut table = Table::new([title].into_iter().chain(columns.iter().map(|column| column.0)));
    for (name, figure) in FIGURES {
        table.row([name.to_owned()].into_iter().chain(columns.iter().map(|column| figure(column.1))));
    }
    table
}

/// The held-out figures of several models.
pub fn side_by_side(reports: &[Report]) -> Table {
    let columns: Vec<_> = reports.iter().map(|report| (report.model.as_str(), &report.held_out)).collect();
    let mut table = figures("Held out", &columns);
    let mut row = |name: &str, cell: fn(&Report) -> String| {
        table.row([name.to_owned()].into_iter().chain(reports.iter().map(cell)))
    };
    row("trained on these positions too", |report| if report.trained_on_all { "yes" } else { "no" }.into());
    row("bytes", |report| report.bytes.to_string());
    table
}

impl Report {
    /// What to know before reading the tables.
    pub fn preface(&self) -> Vec<String> {
        let super::report::Categories { king, rook, mixed } = self.categories;
        let mut lines = vec![
            format!("A {} model of {} bytes.", self.kind.name(), self.bytes),
            format!(
                "Optimal moves are by the king only in {king} positions, the rook only in {rook} and both in {mixed}."
            ),
        ];
        if self.trained_on_all {
            lines.push("It was trained on every position, so its held-out figures show memorization.".into());
        }
        if let Some(playout) = &self.playout {
            lines.push(format!(
                "Against the longest defence it mates from {} of {} positions, wasting {} moves in those games.",
                playout.mated, playout.games, playout.wasted_moves
            ));
        }
        lines
    }

    pub fn tables(&self) -> Vec<Table> {
        let parts = [("training", &self.training), ("validation", &self.validation), ("held out", &self.held_out)];
        let mut tables = vec![figures("Overall", &parts)];
        for (part, metrics) in [("Training", &self.training), ("Held out", &self.held_out)] {
            let title = format!("{part}: table (rows), network (columns)");
            let mut confusion = Table::new([title.as_str()].into_iter().chain(Category::ALL.map(Category::name)));
            for (category, counts) in Category::ALL.iter().zip(metrics.confusion) {
                confusion.row([category.name().to_owned()].into_iter().chain(counts.map(|count| count.to_string())));
            }
            let last = if self.kind == Kind::Policy { "first move" } else { "both labels" };
            let mut groups = Table::new([part, "positions", "preferred piece", last]);
            for group in metrics.by_category.iter().chain(&metrics.by_mate) {
                let Accuracy { positions, top_piece_optimal, exact_set, top_move_optimal } = group.accuracy;
                let last = if self.kind == Kind::Policy { top_move_optimal } else { exact_set };
                groups.row([group.name.clone(), positions.to_string(), percent(top_piece_optimal), percent(last)]);
            }
            tables.extend([confusion, groups]);
        }
        tables
    }
}
