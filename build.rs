//! Builds the page of `torres serve` from `web/` with npm, for the binary to embed.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

const SOURCES: [&str; 4] = ["package.json", "package-lock.json", ".npmrc", "src"];
const BUILT: [&str; 3] = ["index.html", "main.js", "main.css"];

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    let output = output.map_err(|error| format!("npm, which comes with Node.js, could not be run ({error})"))?;
    if !output.status.success() {
        eprintln!("{}", String::from_utf8_lossy(&output.stderr));
        return Err(format!("`npm {}` failed", arguments.join(" ")));
    }
    Ok(())
}

/// A build may write only to its own folder, so it works on a copy.
fn build(folder: &Path) -> Result<(), String> {
    let installed = folder.join("installed-lock.json");
    let is_installed = fs::read(&installed).ok() == fs::read("web/package-lock.json").ok();
    for name in SOURCES {
        copy(&Path::new("web").join(name), &folder.join(name)).map_err(|error| format!("web/{name}: {error}"))?;
    }
    if !is_installed {
        npm(folder, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::copy("web/package-lock.json", installed).map_err(|error| error.to_string())?;
    }
    npm(folder, &["run", "build"])
}

fn main() -> io::Result<()> {
    for name in SOURCES {
        println!("cargo::rerun-if-changed=web/{name}");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::create_dir_all(folder.join("dist"))?;
    if let Err(cause) = build(&folder) {
        // Installing Node.js changes the path, and a release must not go out without the page.
        println!("cargo::rerun-if-env-changed=PATH");
        println!("cargo::rerun-if-env-changed=TORRES_NEEDS_PAGE");
        let level = if env::var_os("TORRES_NEEDS_PAGE").is_some() { "error" } else { "warning" };
        println!("cargo::{level}=`torres serve` will have no page: {cause}");
        println!("cargo::rustc-env=TORRES_NO_PAGE={cause}");
        for name in BUILT {
            fs::write(folder.join("dist").join(name), "")?;
        }
    }
    Ok(())
}
