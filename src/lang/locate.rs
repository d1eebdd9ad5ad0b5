//! Finds installed programs, and tells one installation from another.

use std::ffi::OsString;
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

/// Where a setting's program is: on the `PATH`, or at a path from the course's folder. Links are
/// not followed, since a program may go by the name or the place that it was started from.
pub fn named_program(written: &str, settings: &LanguageSettings) -> Option<PathBuf> {
    match is_a_path(written) {
        true => Some(course_path(written, settings)).filter(|path| path.exists()),
        false => on_path(written).into_iter().next(),
    }
}

pub fn is_a_path(written: &str) -> bool {
    written.contains(['/', '\\'])
}

/// It may start with `~/`, for the user's home.
pub fn course_path(written: &str, settings: &LanguageSettings) -> PathBuf {
    let written = written.replace('\\', "/");
    let at_home = written.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| settings.course.join(&written)).components().collect()
}

/// The folder above the `bin` that really holds `program`.
pub fn installation_of(program: &Path) -> Option<PathBuf> {
    Some(real_path(program)?.parent()?.parent()?.to_owned())
}

/// What a sandbox must let `program` read: itself, and the folder that it was installed in, both
/// as it is named and beyond any link. Never a folder that holds the course or a user's own files.
pub fn needed_by(program: &Path, settings: &LanguageSettings) -> Vec<PathBuf> {
    let home = env::home_dir().map(crate::paths::real).unwrap_or_default();
    let installation = |program: &Path| {
        let folder = real_path(program.parent()?)?;
        let top = match folder.ends_with("bin") {
            true => folder.parent()?,
            false => Some(&folder).filter(|it| !it.starts_with(&settings.course))?,
        };
        let private = [&settings.course, &home.join(".local"), &env::temp_dir()];
        (!private.iter().any(|it| it.starts_with(top))).then(|| top.to_owned())
    };
    let names = [Some(program.to_owned()), real_path(program)].into_iter().flatten();
    names.flat_map(|name| [installation(&name), Some(name)]).flatten().unique().collect()
}

/// A `PATH` for the sandbox: `folders`, then the system's.
pub fn search_path<'a>(folders: impl Iterator<Item = &'a Path>) -> Result<OsString, Fault> {
    let system: Vec<PathBuf> = match cfg!(windows) {
        true => env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
        false => vec!["/usr/bin".into(), "/bin".into()],
    };
    let all = env::join_paths(folders.map(Path::to_owned).chain(system).unique());
    all.map_err(|cause| Fault(format!("cannot put a toolchain on the PATH: {cause}")))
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
        (file.len(), age.map(|age| age.as_nanos()))
    });
    hash.field(file.as_os_str().as_encoded_bytes()).value(&facts)
}

/// The same for what lies near the top of a folder, where any new installation shows. The system's
/// own folders change for other reasons, and are left out.
pub fn stamp_all(hash: DigestBuilder, place: &Path) -> DigestBuilder {
    const DEPTH: usize = 3;
    const MOST: usize = 5000;
    let is_system = ["/usr", "/usr/local"].iter().any(|it| place == Path::new(it));
    let walk = walkdir::WalkDir::new(place).max_depth(DEPTH).sort_by_file_name();
    let entries = walk.into_iter().flatten().take(if is_system { 0 } else { MOST });
    entries.fold(hash, |hash, entry| stamp(hash, entry.path()))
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
