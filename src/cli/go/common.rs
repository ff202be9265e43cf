//! The arguments that say how KataGo is run, and under which rules.

use std::path::{Path, PathBuf};

use torres_go::{Defaults, Explainer, KataGo, Library, Rules, Ruleset, sgf::Overrides};

use crate::cli::common::{Fallible, about, cores, warn};

#[derive(clap::Args)]
pub struct NetworkArguments {
    /// KataGo's network, such as one from katagotraining.org
    #[arg(long, visible_alias = "model", value_name = "FILE")]
    network: Option<PathBuf>,
    /// An analysis configuration for KataGo, in place of the default
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl NetworkArguments {
    pub fn is_given(&self) -> bool {
        self.network.is_some() || self.config.is_some()
    }

    pub fn start(&self, program: &Path, defaults: Defaults) -> Fallible<KataGo> {
        Ok(KataGo::start(program, self.network.as_deref(), self.config.as_deref(), defaults, |warning| warn(warning))?)
    }
}

#[derive(clap::Args)]
pub struct ExplainerArguments {
    /// KataGo's program
    #[arg(long, value_name = "PATH", default_value = "katago")]
    engine: PathBuf,
    #[command(flatten)]
    network: NetworkArguments,
    /// How many visits KataGo spends on each move that is compared
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    visits: u32,
    /// A motif library to use in place of the embedded one
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Count by these rules, whatever the file says: japanese, chinese, aga, new-zealand, ing, tromp-taylor, or any that KataGo knows
    #[arg(long, value_name = "NAME")]
    rules: Option<Ruleset>,
    /// Give White this komi, whatever the file says
    #[arg(long, value_name = "POINTS", value_parser = komi, allow_negative_numbers = true)]
    komi: Option<f64>,
}

fn komi(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&points| Rules::is_komi(points)).ok_or("give whole or half points, from -150 to 150")
}

impl ExplainerArguments {
    pub fn explainer(&self) -> Fallible<Explainer> {
        let library = self.library.as_ref().map(|path| Library::open(path).map_err(about(path))).transpose()?;
        let katago = self.network.start(&self.engine, Defaults { threads: cores(), has_cache: false })?;
        Ok(Explainer { katago, visits: self.visits, library })
    }

    pub fn overrides(&self) -> Overrides {
        Overrides { ruleset: self.rules, komi: self.komi }
    }
}
