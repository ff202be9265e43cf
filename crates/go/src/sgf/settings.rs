//! The size, rules, komi and handicap that a game declares.

use clap::ValueEnum;
use sgf_parse::go::Prop;

use super::fault::Cause;
use crate::rules::{LARGEST_BOARD, Rules, Ruleset, SMALLEST_BOARD};

/// What the user puts in place of the file's own.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub ruleset: Option<Ruleset>,
    pub komi: Option<f64>,
}

pub struct Settings {
    pub size: u8,
    pub rules: Rules,
    pub handicap: i64,
}

pub fn unreadable(name: &str, values: &[String]) -> Cause {
    Cause::Value(torres_text::excerpt(&format!("{name}[{}]", values.join("]["))))
}

/// Fox writes hundredths. Chinese counting gives komi in stones, each worth two points, so that 3.75 is 7.5.
fn komi_in_points(written: f64, is_fox: bool) -> Option<f64> {
    let is_hundredths = written % 25.0 == 0.0 && (is_fox || !Rules::is_komi(written));
    let komi = if is_hundredths { written / 100.0 } else { written };
    [komi, 2.0 * komi].into_iter().find(|&points| Rules::is_komi(points))
}

impl Settings {
    /// From the properties up to the first move.
    pub fn new<'a>(properties: impl Iterator<Item = &'a Prop>, overrides: Overrides) -> Result<Self, Cause> {
        let (mut size, mut ruleset, mut komi, mut handicap) = (LARGEST_BOARD, Ruleset::Japanese, None, 0);
        let mut is_fox = false;
        for property in properties {
            match property {
                &Prop::SZ((columns, rows)) if columns != rows || !(SMALLEST_BOARD..=LARGEST_BOARD).contains(&rows) => {
                    return Err(Cause::Size(columns, rows));
                }
                &Prop::SZ((_, rows)) => size = rows,
                &Prop::HA(stones) => handicap = stones,
                &Prop::KM(written) => komi = Some(written.to_string()),
                Prop::RU(name) => ruleset = Ruleset::from_str(name.text.trim(), true).unwrap_or(ruleset),
                Prop::Invalid(name, values) => match (name.as_str(), values.concat().trim()) {
                    ("AP", program) => is_fox |= program.eq_ignore_ascii_case("foxwq"),
                    ("KM", text) if !text.is_empty() => komi = Some(text.replace(',', ".")),
                    ("SZ", _) => return Err(unreadable(name, values)),
                    _ => {}
                },
                _ => {}
            }
        }
        let ruleset = overrides.ruleset.unwrap_or(ruleset);
        let komi = match (overrides.komi, komi) {
            (Some(points), _) => points,
            (_, Some(text)) => {
                let points = text.parse().ok().and_then(|written| komi_in_points(written, is_fox));
                points.ok_or_else(|| Cause::Komi(torres_text::excerpt(&text)))?
            }
            _ if handicap > 1 => 0.5,
            _ if ruleset == Ruleset::Japanese => 6.5,
            _ => 7.5,
        };
        Ok(Self { size, rules: Rules { ruleset, komi }, handicap })
    }
}
