//! `torres serve`

use std::{
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
};

use super::common::{Fallible, SyzygyArguments, TableArguments, about, print, warn};
use crate::{coach::Knowledge, records::Store, web};

/// The year of Torres Quevedo's automaton.
const USUAL_PORT: u16 = 1912;

/// Practise endings, review games and explore positions, on a board in the browser
///
/// It needs no network, and only this computer can reach it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres serve")]
pub struct Arguments {
    /// The port to listen on; 0 for any [default: 1912, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Keep the practice records here, not in the platform's data folder
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    #[command(flatten)]
    tables: TableArguments,
    #[command(flatten)]
    syzygy: SyzygyArguments,
}

pub fn run(arguments: &Arguments) -> Fallible {
    if let Some(cause) = web::NO_PAGE {
        return Err(
            format!("this build has no page, as {cause}. Install Node.js 20 or later, and then Torres again").into()
        );
    }
    let folder = arguments.data.clone().or_else(|| Some(dirs::data_dir()?.join("torres")));
    let folder = folder.ok_or("this system names no data folder; give one with --data")?;
    let store = Store::open(&folder).map_err(about(&folder))?;
    let knowledge = Knowledge::new(arguments.syzygy.oracle(&arguments.tables)?);
    let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match arguments.port {
        Some(port) => listen(port).map_err(|error| format!("cannot listen on port {port}: {error}"))?,
        None => listen(USUAL_PORT).or_else(|_| listen(0))?,
    };
    let address = format!("http://{}/", listener.local_addr()?);
    print(format!("Torres is at {address}\nPress Ctrl+C to stop."))?;
    if !arguments.no_open
        && let Err(error) = open::that_detached(&address)
    {
        warn(format!("no browser opened ({error}); go to that address yourself"));
    }
    Ok(web::serve(listener, knowledge, store)?)
}
