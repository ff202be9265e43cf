//! The size, rules, komi and handicap that a game declares.

use sgf_parse::go::Prop;
use torres_text::excerpt;

use super::{
    fault::Cause,
    handicap::Opening,
    komi::{HANDICAP_KOMI, Komi},
};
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
    /// What the file leaves open, in words for the user.
    pub assumptions: Vec<String>,
}

pub fn unreadable(name: &str, values: &[String]) -> Cause {
    Cause::Value(excerpt(&format!("{name}[{}]", values.join("]["))))
}

/// The properties as they are written. Blank ones count as missing.
#[derive(Default)]
struct Declared {
    size: Option<u8>,
    rules: Option<String>,
    komi: Option<String>,
    handicap: u16,
    is_fox: bool,
}

impl Declared {
    fn new<'a>(properties: impl Iterator<Item = &'a Prop>) -> Result<Self, Cause> {
        let mut declared = Self::default();
        let mut names_gnu_go = false;
        let mut has_period_time = false;
        for property in properties {
            match property {
                &Prop::SZ((columns, rows)) if columns != rows || !(SMALLEST_BOARD..=LARGEST_BOARD).contains(&rows) => {
                    return Err(Cause::Size(columns, rows));
                }
                &Prop::SZ((_, rows)) => declared.size = Some(rows),
                &Prop::HA(stones) => declared.handicap = stones.clamp(0, u16::MAX.into()) as u16,
                Prop::KM(written) => declared.komi = Some(written.to_string()),
                Prop::RU(name) if !name.text.trim().is_empty() => declared.rules = Some(name.text.clone()),
                Prop::AP((program, _)) => {
                    declared.is_fox |= program.text.eq_ignore_ascii_case("foxwq");
                    names_gnu_go |= program.text == "GNU Go";
                }
                Prop::Invalid(name, values) | Prop::Unknown(name, values) => {
                    match (name.as_str(), values.concat().trim()) {
                        ("SZ", _) => return Err(unreadable(name, values)),
                        (_, "") => {}
                        ("AP", program) => declared.is_fox |= program.eq_ignore_ascii_case("foxwq"),
                        ("HA", "1") => declared.handicap = 1,
                        ("KM", text) => declared.komi = Some(text.into()),
                        // Tygem's komi. In standard SGF, `KO` has no value.
                        ("KO", text) => drop(declared.komi.get_or_insert_with(|| text.into())),
                        ("TT", _) => has_period_time = true,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        // Fox's older files name only GNU Go, which itself writes no `TT`.
        declared.is_fox |= names_gnu_go && has_period_time;
        Ok(declared)
    }

    /// With the reason, if they are assumed.
    fn ruleset(&self, komi: Option<Komi>) -> (Ruleset, Option<String>) {
        let usual = if komi.is_some_and(|komi| komi.is_in_stones) { Ruleset::CHINESE } else { Ruleset::JAPANESE };
        match &self.rules {
            Some(name) => match name.parse() {
                Ok(ruleset) => (ruleset, None),
                Err(_) => (usual, Some(format!("the rules '{}' are unknown", excerpt(name)))),
            },
            None => (usual, Some("the file names no rules".into())),
        }
    }

    /// The same for the komi.
    fn komi(&self, komi: Option<Komi>, ruleset: Ruleset, opening: &Opening) -> (f64, Option<&'static str>) {
        let has_handicap = self.handicap > 1 || opening.handicap() > 0;
        let usual = if has_handicap { HANDICAP_KOMI } else { ruleset.usual_komi() };
        let Some(Komi { points, .. }) = komi else { return (usual, Some("the file gives no komi")) };
        let hides_handicap = opening.handicap() > 0 && (self.handicap < 2 || opening.played > 1);
        if self.is_fox && hides_handicap && points > HANDICAP_KOMI {
            (usual, Some("Fox gives this handicap game the komi of an even one"))
        } else if self.is_fox && points == 0.0 && self.handicap == 0 && !has_handicap {
            (usual, Some("Fox leaves out the komi of this even game"))
        } else {
            (points, None)
        }
    }
}

impl Settings {
    /// From the properties up to the first move.
    pub fn new<'a>(
        properties: impl Iterator<Item = &'a Prop>,
        opening: &Opening,
        overrides: Overrides,
    ) -> Result<Self, Cause> {
        let declared = Declared::new(properties)?;
        let written = declared.komi.as_ref().and_then(|text| Komi::read(text, declared.is_fox));
        if let (Some(text), None, None) = (&declared.komi, written, overrides.komi) {
            return Err(Cause::Komi(excerpt(text)));
        }
        let mut assumptions = Vec::new();
        let (ruleset, reason) = overrides.ruleset.map_or_else(|| declared.ruleset(written), |given| (given, None));
        assumptions.extend(reason.map(|reason| format!("{reason}, so {ruleset} ones are assumed")));
        let (komi, reason) =
            overrides.komi.map_or_else(|| declared.komi(written, ruleset, opening), |given| (given, None));
        assumptions.extend(reason.map(|reason| format!("{reason}, so {komi} is assumed")));
        let handicap = if declared.handicap > 1 { declared.handicap } else { opening.handicap() };
        let size = declared.size.unwrap_or(LARGEST_BOARD);
        Ok(Self { size, rules: Rules { ruleset, komi, handicap }, assumptions })
    }
}
