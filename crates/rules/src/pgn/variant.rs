//! The values of the `Variant` tag that mean the rules of chess.

/// The names are in lower case, with only their letters and digits. FICS gives its time controls as variants.
const STANDARD: &[&str] = &[
    "",
    "standard",
    "normal",
    "chess",
    "classical",
    "fromposition",
    "rapid",
    "blitz",
    "bullet",
    "lightning",
    "untimed",
];
/// FICS's `wild/0` and `wild/1` are not among these, as they castle in a way of their own.
const OWN_START: &[&str] = &[
    "handicap",
    "nocastle",
    "setup",
    "shuffle",
    "shufflechess",
    "thematic",
    "wild2",
    "wild3",
    "wild4",
    "wild5",
    "wild7",
    "wild8",
    "wild8a",
];
const CHESS960: &[&str] = &[
    "chess960",
    "960",
    "frc",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
    "freestyle",
    "freestylechess",
    "wildfr",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Variant {
    #[default]
    Standard,
    /// The rules are the standard ones, from a position that the game must give.
    OwnStart,
    Chess960,
}

impl Variant {
    /// `None` for a game with other rules.
    pub fn named(value: &str) -> Option<Self> {
        let name = value.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        if STANDARD.contains(&name.as_str()) {
            Some(Self::Standard)
        } else if OWN_START.contains(&name.as_str()) || name.contains("odds") {
            Some(Self::OwnStart)
        } else {
            CHESS960.contains(&name.as_str()).then_some(Self::Chess960)
        }
    }
}
