//! Reports as one self-contained web page.

use std::fmt::Write;

use torres_rules::{parse_fen, parse_move};

use super::{report::Report, tables::side_by_side};
use crate::{
    network::Kind,
    render::{Diagram, Plot, arrow, escape, page},
};

pub fn html(reports: &[Report]) -> String {
    let mut body = side_by_side(reports).html();
    body += "<div class=\"row\">";
    body += &accuracy_plot(reports, "Preferred piece has an optimal move", |_, accuracy| accuracy.top_piece_optimal);
    body += &accuracy_plot(reports, "Both labels right (move network: first move)", |kind, accuracy| match kind {
        Kind::Policy => accuracy.top_move_optimal,
        _ => accuracy.exact_set,
    });
    body += &calibration_plot(reports);
    body += "</div>";
    for report in reports {
        let _ = write!(body, "<h2>{}</h2><p>{}</p>", escape(&report.model), escape(&report.preface().join(" ")));
        let tables: String = report.tables().iter().map(|table| table.html()).collect();
        let misses = if report.worst_misses.is_empty() { "<p>None.</p>".into() } else { misses(report) };
        let _ = write!(body, "<div class=\"row\">{tables}</div><h3>Worst misses</h3><div class=\"row\">{misses}</div>");
    }
    page("Networks against the KRK table", &body)
}

fn accuracy_plot(reports: &[Report], title: &str, figure: fn(Kind, &super::metrics::Accuracy) -> f64) -> String {
    let series = reports.iter().map(|report| {
        let values = report.held_out.by_mate.iter().map(|group| figure(report.kind, &group.accuracy));
        (report.model.as_str(), values.enumerate().map(|(i, value)| ((i as f64 + 0.5) / 4.0, value)).collect())
    });
    let ranges = reports.iter().take(1).flat_map(|report| &report.held_out.by_mate).enumerate();
    let ticks = ranges.map(|(i, group)| ((i as f64 + 0.5) / 4.0, group.name.clone())).collect();
    Plot { title: &format!("{title}, held out"), ticks, series: series.collect() }.html()
}

fn calibration_plot(reports: &[Report]) -> String {
    let calibrated = reports.iter().filter(|report| report.kind != Kind::Policy);
    let series = calibrated.map(|report| {
        (
            report.model.as_str(),
            report.held_out.calibration.iter().map(|bin| (bin.mean_output, bin.mean_target)).collect(),
        )
    });
    let series = series.chain([("perfect calibration", vec![(0.0, 0.0), (1.0, 1.0)])]).collect::<Vec<_>>();
    let ticks = [0, 25, 50, 75, 100].map(|percent| (f64::from(percent) / 100.0, format!("{percent}%"))).to_vec();
    if series.len() == 1 {
        String::new()
    } else {
        Plot { title: "Mean target by output, held out", ticks, series }.html()
    }
}

fn misses(report: &Report) -> String {
    let figure = |miss: &super::report::Miss| {
        let position = parse_fen(&miss.fen).ok()?;
        let arrows = miss.optimal.iter().filter_map(|san| parse_move(&position, san).ok()).map(arrow).collect();
        Some(Diagram { position: &position, arrows, marked: Vec::new() }.html(&format!(
            "{}: {}",
            miss.fen,
            miss.summary()
        )))
    };
    report.worst_misses.iter().filter_map(figure).collect()
}
