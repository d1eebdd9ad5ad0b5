//! Finds installed programs, and tells one installation from another.

use std::io::{Read, read_to_string};
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs};

use wait_timeout::ChildExt;

use crate::prelude::*;

/// `name` in `folder`, with the platform's ending for programs.
pub fn program_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// Every `name` on `PATH`, in order. Relative entries could lead into a submission.
pub fn on_path(name: &str) -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    (env::split_paths(&path).filter(|folder| folder.is_absolute()))
        .map(|folder| program_in(&folder, name))
        .filter(|program| program.is_file())
        .collect()
}

/// The folder above the `bin` that really holds `program`.
pub fn installation_of(program: &Path) -> Option<PathBuf> {
    Some(real_path(program)?.parent()?.parent()?.to_owned())
}

/// Follows links, avoiding the `\\?\` form of Windows, which Java cannot read.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).map(PathBuf::from);
    Some(plain.unwrap_or(real))
}

/// Adds a large file to a hash by its size and age.
pub fn stamp(hash: DigestBuilder, file: &Path) -> DigestBuilder {
    let facts = fs::metadata(file).ok().map(|file| {
        let age = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        (file.len(), age.map(|age| age.as_secs()))
    });
    hash.field(file.as_os_str().as_encoded_bytes()).value(&facts)
}

pub struct Answer {
    pub stdout: String,
    pub stderr: String,
}

/// Puts a short question to a tool. It is asked from the root folder, where no file of a
/// submission, such as `rust-toolchain`, can choose another version.
pub fn ask(program: &Path, args: &[&str]) -> Result<Answer, String> {
    fn text(pipe: Option<impl Read>) -> String {
        pipe.and_then(|pipe| read_to_string(pipe).ok()).unwrap_or_default()
    }
    let mut child = (Command::new(program).args(args))
        .current_dir(program.ancestors().last().unwrap_or(program))
        .env("RUSTUP_AUTO_INSTALL", "0")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| cause.to_string())?;
    let Ok(Some(status)) = child.wait_timeout(Duration::from_secs(60)) else {
        let _ = child.kill().and_then(|()| child.wait());
        return Err("it did not answer".to_owned());
    };
    let answer = Answer { stdout: text(child.stdout), stderr: text(child.stderr) };
    if !status.success() {
        return Err(answer.stderr.lines().next().unwrap_or("it failed").to_owned());
    }
    Ok(answer)
}
