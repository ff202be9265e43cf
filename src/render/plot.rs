//! A line plot of fractions, as inline SVG.

use std::fmt::Write;

use super::escape;

const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555"];

/// Both coordinates run from 0 to 1. The vertical axis starts just below the lowest point.
pub struct Plot<'a> {
    pub title: &'a str,
    pub ticks: Vec<(f64, String)>,
    pub series: Vec<(&'a str, Vec<(f64, f64)>)>,
}

impl Plot<'_> {
    pub fn html(&self) -> String {
        let lowest = self.series.iter().flat_map(|(_, points)| points).map(|point| point.1).fold(0.99, f64::min);
        let floor = (lowest * 50.0).floor() / 50.0;
        let x = |value: f64| 50.0 + 290.0 * value;
        let y = |value: f64| 210.0 - 200.0 * (value - floor) / (1.0 - floor);
        let mut svg = String::new();
        for value in (0..=4).map(|step| floor + (1.0 - floor) * f64::from(step) / 4.0) {
            let _ = write!(
                svg,
                r##"<path d="M50 {0:.1}H340" stroke="#ddd"/><text x="46" y="{0:.1}" dy="4" text-anchor="end">{1:.1}%</text>"##,
                y(value),
                100.0 * value
            );
        }
        for (at, name) in &self.ticks {
            let _ = write!(svg, r#"<text x="{:.1}" y="228" text-anchor="middle">{}</text>"#, x(*at), escape(name));
        }
        let mut legend = String::new();
        for ((name, points), colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            let path: String = points.iter().map(|point| format!("{:.1},{:.1} ", x(point.0), y(point.1))).collect();
            let _ = write!(svg, r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>"#);
            let _ = write!(legend, r#"<br><span style="color:{colour}">&#9632;</span> {}"#, escape(name));
        }
        let title = escape(self.title);
        format!(
            r#"<figure class="plot"><svg viewBox="0 0 360 235" font-size="10" role="img" aria-label="{title}">{svg}</svg><figcaption><b>{title}</b>{legend}</figcaption></figure>"#
        )
    }
}
