//! Finds the programs that a definition's commands start, and all that they must read.

use std::ffi::OsString;

use super::commands::{Placeholders, placeholders_in};
use super::keys::{BUILD, ENV, READABLE, RUN};
use super::survey::DefinedEntry;
use crate::exec::{Command, Sandbox, Scratch};
use crate::lang::file_names::FileNames;
use crate::lang::profile::Profile;
use crate::lang::toolchain::ToolchainId;
use crate::lang::{compiling, disk, locate};
use crate::prelude::*;

/// A runtime that loads OpenSSL stops if these are there and it may not read them.
const SYSTEM_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

pub struct DefinedTools {
    pub profile: &'static Profile,
    pub sandbox: Arc<Sandbox>,
    pub settings: LanguageSettings,
    pub compiler: Option<PathBuf>,
    /// `None` if what is run is the student's own file, or what the build made.
    pub runtime: Option<PathBuf>,
    readable: Vec<PathBuf>,
    path: OsString,
    pub id: ToolchainId,
    /// Of the course's own scripts.
    _copies: Scratch,
}

impl DefinedTools {
    pub fn find(
        profile: &'static Profile,
        sandbox: Arc<Sandbox>,
        settings: &LanguageSettings,
    ) -> Result<Self, Fault> {
        let missing = |what: &str, key: &str| {
            let id = profile.id;
            Fault(format!("there is no {what}; install it, or correct `{key}` in [languages.{id}]"))
        };
        let copies = sandbox.scratch()?;
        let tool = |key: &str, name: &String| {
            let place = if locate::is_a_path(name) { "" } else { " on the PATH" };
            let found = locate::named_program(name, settings).filter(|it| it.is_file());
            let found = found.ok_or_else(|| missing(&format!("`{name}`{place}"), key))?;
            if !is_a_script_in(&settings.course, &found) {
                return Ok(found);
            }
            // In a pack, or from Windows, it has lost its mode, and perhaps its line endings.
            let copy = copies.path().join(key);
            let text = std::fs::read(&found).map_err(cannot("read", &found))?;
            disk::write_program(&copy, decode_lines(&text).as_bytes()).map(|()| copy)
        };
        let compiler = settings.words(BUILD).first().map(|name| tool(BUILD, name)).transpose()?;
        let is_made = |word: &str| {
            placeholders_in(word).next().is_some() || (compiler.is_some() && word.starts_with("./"))
        };
        let runtime = settings.words(RUN).first().filter(|word| !is_made(word));
        let runtime = runtime.map(|name| tool(RUN, name)).transpose()?;
        let tools = || compiler.iter().chain(&runtime).unique();
        let mut readable = tools().flat_map(|it| locate::needed_by(it, settings)).collect_vec();
        for written in settings.words(READABLE) {
            let path = Some(locate::course_path(written, settings)).filter(|path| path.exists());
            readable.push(path.ok_or_else(|| missing(&format!("`{written}`"), READABLE))?);
        }
        let pins = (&settings.values, compiling::LIMITS);
        let hash = tools().fold(Digest::builder(profile.id).value(&pins), |hash, tool| {
            hash.value(&std::fs::read(tool).ok().map(Digest::of))
        });
        let installed = readable.iter().filter(|it| !it.starts_with(copies.path()));
        let digest = installed.fold(hash, |hash, it| locate::stamp_all(hash, it)).finish();
        let firsts = [(BUILD, &compiler), (RUN, &runtime)].into_iter().filter_map(|(key, tool)| {
            let is_copy = tool.as_ref()?.starts_with(copies.path());
            Some(if is_copy {
                settings.words(key)[0].clone()
            } else {
                tool.as_ref()?.display().to_string()
            })
        });
        let version = firsts.unique().join(" and ");
        let id =
            ToolchainId { version: unless_blank(&version).unwrap_or("no tool".into()), digest };
        readable.extend(SYSTEM_SETTINGS.map(PathBuf::from));
        let path = locate::search_path(tools().filter_map(|tool| tool.parent()))?;
        Ok(Self {
            profile,
            sandbox,
            settings: settings.clone(),
            compiler,
            runtime,
            readable,
            path,
            id,
            _copies: copies,
        })
    }

    pub fn command(&self, program: PathBuf, key: &str, values: &Placeholders<'_>) -> Command {
        let variables = self.settings.words(ENV).iter().filter_map(|it| it.split_once('='));
        let variables = variables.map(|(name, value)| (name.to_owned(), values.word(value)));
        Command {
            program,
            args: values.words(&self.settings.words(key)[1..]),
            env: [("PATH".to_owned(), self.path.clone())].into_iter().chain(variables).collect(),
            readable: self.readable.clone(),
            ..Command::default()
        }
    }
}

fn is_a_script_in(course: &Path, tool: &Path) -> bool {
    let is_installed = tool.is_symlink() || tool.parent().is_some_and(|it| it.ends_with("bin"));
    let is_a_script = || std::fs::read(tool).is_ok_and(|it| decode(&it).0.starts_with("#!"));
    tool.starts_with(course) && !is_installed && is_a_script()
}

pub fn file_names(program: &Program) -> FileNames {
    FileNames::of_paths(program, |path| Some(path.to_string()))
}

/// All of `program`'s, the entry first.
pub fn sources_of(program: &Program) -> Vec<RelPath> {
    let DefinedEntry(entry) = program.entry.read();
    let others = program.files.keys().filter(|path| **path != entry).cloned().collect_vec();
    [vec![entry], others].concat()
}
