//! Komi as servers write it. The facts about Fox are from the SGF readers of KataGo and KaTrain.

use crate::rules::Rules;

pub const HANDICAP_KOMI: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Komi {
    pub points: f64,
    /// Chinese counting gives komi in stones, each worth two points, so that 3.75 is 7.5.
    pub is_in_stones: bool,
}

impl Komi {
    pub fn read(text: &str, is_fox: bool) -> Option<Self> {
        let written: f64 = text.replace(',', ".").parse().ok()?;
        let is_hundredths = written % 25.0 == 0.0 && (is_fox || !Rules::is_komi(written));
        let amount = if is_hundredths { written / 100.0 } else { written };
        let is_in_stones = !Rules::is_komi(amount) || written == 350.0;
        let points = if is_in_stones { 2.0 * amount } else { amount };
        Rules::is_komi(points).then_some(Self { points, is_in_stones })
    }
}
