//! Tables, plots and boards, as text or as self-contained HTML.

mod chart;
mod diagram;
mod plot;
mod svg;
mod table;

pub use chart::Chart;
pub use diagram::{Diagram, arrow};
pub use plot::Plot;
pub use table::Table;

/// Text made safe for an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A whole page. `body` is HTML; `title` is text.
pub fn page(title: &str, body: &str) -> String {
    let (title, style) = (escape(title), include_str!("style.css"));
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <title>{title}</title><style>{style}</style></head>\n<body><h1>{title}</h1>\n{body}\n</body></html>\n"
    )
}
