//! The programs that a course's own commands start, and all that they must read.

use std::ffi::OsString;

use super::{disk, locate};
use crate::exec::{Sandbox, Scratch};
use crate::paths;
use crate::prelude::*;

/// A runtime that loads OpenSSL stops if these are there and it may not read them.
const SYSTEM_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

pub struct NamedTools {
    /// Says only where the course is.
    settings: LanguageSettings,
    programs: Vec<PathBuf>,
    readable: Vec<PathBuf>,
    /// Of the course's own scripts.
    copies: Scratch,
}

impl NamedTools {
    pub fn new(sandbox: &Sandbox, course: &Path) -> Result<Self, Fault> {
        let (settings, copies) = (in_course(course), sandbox.scratch()?);
        Ok(Self { settings, programs: Vec::new(), readable: Vec::new(), copies })
    }

    /// What to start for the program `name`, or `None` if it is not there. `label` names its copy.
    pub fn add_program(&mut self, name: &str, label: &str) -> Result<Option<PathBuf>, Fault> {
        let found = locate::named_program(name, &self.settings).filter(|it| it.is_file());
        let Some(mut found) = found else { return Ok(None) };
        if is_a_script_in(&self.settings.course, &found) {
            // In a pack, or from Windows, it has lost its mode, and perhaps its line endings.
            let text = std::fs::read(&found).map_err(cannot("read", &found))?;
            found = self.copies.path().join(label);
            disk::write_program(&found, decode_lines(&text).as_bytes())?;
        }
        if !self.programs.contains(&found) {
            self.readable.extend(locate::needed_by(&found, &self.settings));
            self.programs.push(found.clone());
        }
        Ok(Some(found))
    }

    /// Says whether it is there.
    pub fn add_readable(&mut self, written: &str) -> bool {
        self.readable.push(locate::course_path(written, &self.settings));
        self.readable.last().is_some_and(|path| path.exists())
    }

    pub fn is_a_copy(&self, program: &Path) -> bool {
        program.starts_with(self.copies.path())
    }

    /// Adds what tells one installation of them from another.
    pub fn add_to(&self, hash: DigestBuilder) -> DigestBuilder {
        let contents = self.programs.iter().map(|it| std::fs::read(it).ok().map(Digest::of));
        let hash = contents.fold(hash, |hash, contents| hash.value(&contents));
        let installed = self.readable.iter().filter(|it| !self.is_a_copy(it));
        installed.fold(hash, |hash, it| locate::stamp_all(hash, it))
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        self.readable.iter().cloned().chain(SYSTEM_SETTINGS.map(PathBuf::from)).collect()
    }

    /// A `PATH` for the sandbox, which begins with `first`.
    pub fn search_path(&self, first: Option<&Path>) -> Result<OsString, Fault> {
        let own = self.programs.iter().filter_map(|it| it.parent());
        locate::search_path(first.into_iter().chain(own))
    }
}

/// The course's own file that a command's first word names, which a pack must hold.
pub fn script_in_course(word: &str, course: &Path) -> Option<RelPath> {
    let is_inside = locate::is_a_path(word) && Path::new(word).is_relative();
    RelPath::new(word).filter(|it| is_inside && it.under(course).is_file())
}

/// Refuses what would let programs read the whole course.
pub fn check_readable(all: &[String], course: &Path) -> Result<(), String> {
    let place = |written: &str| paths::real(locate::course_path(written, &in_course(course)));
    all.iter().find(|it| course.starts_with(place(it))).map_or(Ok(()), |written| {
        Err(format!("`{written}` holds the course; name only what the tools need"))
    })
}

fn in_course(course: &Path) -> LanguageSettings {
    LanguageSettings { course: course.to_owned(), ..LanguageSettings::default() }
}

fn is_a_script_in(course: &Path, tool: &Path) -> bool {
    let is_installed = tool.is_symlink() || tool.parent().is_some_and(|it| it.ends_with("bin"));
    let is_a_script = || std::fs::read(tool).is_ok_and(|it| decode(&it).0.starts_with("#!"));
    tool.starts_with(course) && !is_installed && is_a_script()
}
