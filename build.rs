//! Packs the shipped course into the archive that `grader init --example` unpacks.
//!
//! The same files give the same bytes: entries are sorted and carry no time or owner.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

const COURSE: [&str; 4] = ["grader.toml", "reference", "suites", "examples"];
/// What trying the course in a checkout can leave among its files.
const LEFT_OVERS: [&str; 2] = ["target", "results"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let file = File::create(out.join("example.tar.gz"))?;
    // Build scripts are not optimised, and higher levels gain little on these files.
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::fast()));
    for path in COURSE {
        println!("cargo::rerun-if-changed={path}");
        append(&mut archive, path)?;
    }
    archive.into_inner()?.finish().map(drop)
}

fn append(archive: &mut tar::Builder<impl Write>, path: &str) -> io::Result<()> {
    if !Path::new(path).is_dir() {
        let bytes = fs::read(path)?;
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        return archive.append_data(&mut header, path, &bytes[..]);
    }
    let mut names = fs::read_dir(path)?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect::<io::Result<Vec<String>>>()?;
    names.retain(|name| !name.starts_with('.') && !LEFT_OVERS.contains(&name.as_str()));
    names.sort();
    names.iter().try_for_each(|name| append(archive, &format!("{path}/{name}")))
}
