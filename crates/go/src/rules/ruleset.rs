//! The sets of rules, by their names and by KataGo's settings.

use std::{fmt, str::FromStr};

/// The values of each setting, as KataGo writes them. The first is the default.
const SETTINGS: [&[&str]; 7] = [
    &["koPOSITIONAL", "koSIMPLE", "koSITUATIONAL"],
    &["scoreAREA", "scoreTERRITORY"],
    &["taxNONE", "taxSEKI", "taxALL"],
    &["sui1", "sui0"],
    &["button0", "button1"],
    &["whb0", "whbN-1", "whbN"],
    &["fpok0", "fpok1"],
];

/// The words of KataGo's JSON, which KaTrain writes, and their short forms.
const SHORT_FORMS: [(&str, &str); 7] = [
    ("scoring", "score"),
    ("suicide", "sui"),
    ("hasbutton", "button"),
    ("whitehandicapbonus", "whb"),
    ("friendlypassok", "fpok"),
    ("true", "1"),
    ("false", "0"),
];

/// A name that KataGo knows, other names in lower case and without spaces, and the settings that KataGo gives it.
const NAMED: [(&str, &[&str], &str); 10] = [
    (
        "Japanese",
        &["jp", "jpn", "japan", "korean", "korea", "ko", "kr", "日本", "韩国", "韓国", "한국"],
        "koSIMPLEscoreTERRITORYtaxSEKIsui0",
    ),
    ("Chinese", &["cn", "china", "中国", "中國", "중국"], "koSIMPLEscoreAREAtaxNONEsui0whbNfpok1"),
    ("Chinese-OGS", &["chinesekgs"], "koPOSITIONALscoreAREAtaxNONEsui0whbNfpok1"),
    ("AGA", &["bga", "french", "agaarea", "agaterritory"], "koSITUATIONALscoreAREAtaxNONEsui0whbN-1fpok1"),
    ("AGA Button", &[], "koSITUATIONALscoreAREAtaxNONEsui0button1whbN-1fpok1"),
    ("New Zealand", &["nz"], "koSITUATIONALscoreAREAtaxNONEsui1fpok1"),
    ("Ing", &["goe", "inggoe", "ingsst", "应氏", "應氏"], "koPOSITIONALscoreAREAtaxNONEsui1fpok1"),
    ("Tromp-Taylor", &["tt"], "koPOSITIONALscoreAREAtaxNONEsui1"),
    ("Stone Scoring", &["ancientarea", "oldchinese"], "koSIMPLEscoreAREAtaxALLsui0fpok1"),
    ("Ancient Territory", &[], "koSIMPLEscoreTERRITORYtaxALLsui0"),
];

/// Words for "rules" that may follow a name.
const SUFFIXES: [&str; 7] = ["ruleset", "rules", "rule", "规则", "規則", "ルール", "룰"];

/// A value for each of the [`SETTINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruleset([&'static str; 7]);

#[derive(Debug, thiserror::Error)]
#[error("the rules are unknown; give a name such as japanese, chinese, aga, new-zealand, ing or tromp-taylor")]
pub struct UnknownRules;

fn plain(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

impl Ruleset {
    pub const JAPANESE: Self = Self(["koSIMPLE", "scoreTERRITORY", "taxSEKI", "sui0", "button0", "whb0", "fpok0"]);
    pub const CHINESE: Self = Self(["koSIMPLE", "scoreAREA", "taxNONE", "sui0", "button0", "whbN", "fpok1"]);

    /// Reads KataGo's short form or its JSON.
    fn from_settings(text: &str) -> Option<Self> {
        let mut text = plain(text);
        for (long, short) in SHORT_FORMS {
            text = text.replace(long, short);
        }
        let mut values = SETTINGS.map(|values| values[0]);
        let mut read = 0;
        for (value, choices) in values.iter_mut().zip(SETTINGS) {
            if let Some(choice) = choices.iter().find(|choice| text.contains(&plain(choice))) {
                *value = choice;
                read += plain(choice).len();
            }
        }
        if values.contains(&"scoreTERRITORY") && !text.contains("tax") {
            values[2] = "taxSEKI";
        }
        (read > 0 && read == text.len()).then_some(Self(values))
    }

    pub fn allows_suicide(self) -> bool {
        self.0.contains(&"sui1")
    }

    pub fn usual_komi(self) -> f64 {
        if self.0.contains(&"scoreTERRITORY") {
            6.5
        } else if self.0.contains(&"button1") {
            7.0
        } else {
            7.5
        }
    }

    /// The points that White gets for Black's handicap stones, besides the komi.
    pub fn compensation(self, handicap: u16) -> u16 {
        if self.0.contains(&"whbN") {
            handicap
        } else if self.0.contains(&"whbN-1") {
            handicap.saturating_sub(1)
        } else {
            0
        }
    }
}

impl FromStr for Ruleset {
    type Err = UnknownRules;

    fn from_str(text: &str) -> Result<Self, UnknownRules> {
        // GoGoD adds remarks, as in "Chinese, pair go".
        let name = plain(text.split(',').next().unwrap_or_default());
        let name = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
        let named = NAMED.iter().find(|(known, others, _)| plain(known) == name || others.contains(&name));
        Self::from_settings(named.map_or(text, |&(.., settings)| settings)).ok_or(UnknownRules)
    }
}

/// KataGo reads what this writes.
impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMED.iter().find(|(.., settings)| Self::from_settings(settings) == Some(*self)) {
            Some((name, ..)) => f.write_str(name),
            None => f.write_str(&self.0.concat()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_that_programs_write_are_known() {
        for (written, name) in [
            ("Chinese Rules", "Chinese"),
            ("Chinese, pair go", "Chinese"),
            ("中国规则", "Chinese"),
            ("chinese_kgs", "Chinese-OGS"),
            ("Korean", "Japanese"),
            ("AGA (Area)", "AGA"),
            ("NewZealand", "New Zealand"),
            ("GOE", "Ing"),
            ("tt", "Tromp-Taylor"),
            ("stone_scoring", "Stone Scoring"),
            ("koPOSITIONALscoreAREAtaxNONEsui1", "Tromp-Taylor"),
            (r#"{"ko": "SIMPLE", "scoring": "TERRITORY", "suicide": false}"#, "Japanese"),
            ("koSIMPLEscoreAREAtaxSEKIsui0whbN-1", "koSIMPLEscoreAREAtaxSEKIsui0button0whbN-1fpok0"),
        ] {
            let ruleset: Ruleset = written.parse().unwrap();
            assert_eq!((ruleset.to_string().as_str(), name.parse().ok()), (name, Some(ruleset)), "{written}");
        }
        assert_eq!(
            ["Japanese", "Chinese"].map(|name| name.parse().ok()),
            [Ruleset::JAPANESE, Ruleset::CHINESE].map(Some)
        );
        for unknown in ["", "rules", "Tibetan", "koSIMPLEkoPOSITIONAL", "scoreAREA and more"] {
            assert!(unknown.parse::<Ruleset>().is_err(), "{unknown}");
        }
    }
}
