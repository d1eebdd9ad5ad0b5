//! Finds the programs that a definition's commands start, and all that they must read.

use std::ffi::OsString;

use super::commands::{Placeholders, placeholders_in};
use super::keys::{BUILD, ENV, READABLE, RUN};
use super::survey::DefinedEntry;
use crate::exec::{Command, Sandbox};
use crate::lang::file_names::FileNames;
use crate::lang::named_tools::NamedTools;
use crate::lang::profile::Profile;
use crate::lang::toolchain::ToolchainId;
use crate::lang::{compiling, locate};
use crate::prelude::*;

pub struct DefinedTools {
    pub profile: &'static Profile,
    pub sandbox: Arc<Sandbox>,
    pub settings: LanguageSettings,
    pub compiler: Option<PathBuf>,
    /// `None` if what is run is the student's own file, or what the build made.
    pub runtime: Option<PathBuf>,
    named: NamedTools,
    path: OsString,
    pub id: ToolchainId,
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
        let mut named = NamedTools::new(&sandbox, &settings.course)?;
        let mut tool = |key: &str, name: &String| {
            let place = if locate::is_a_path(name) { "" } else { " on the PATH" };
            named.add_program(name, key)?.ok_or_else(|| missing(&format!("`{name}`{place}"), key))
        };
        let compiler = settings.words(BUILD).first().map(|name| tool(BUILD, name)).transpose()?;
        let is_made = |word: &str| {
            placeholders_in(word).next().is_some() || (compiler.is_some() && word.starts_with("./"))
        };
        let runtime = settings.words(RUN).first().filter(|word| !is_made(word));
        let runtime = runtime.map(|name| tool(RUN, name)).transpose()?;
        if let Some(written) = settings.words(READABLE).iter().find(|it| !named.add_readable(it)) {
            return Err(missing(&format!("`{written}`"), READABLE));
        }
        let pins = (&settings.values, compiling::LIMITS);
        let digest = named.add_to(Digest::builder(profile.id).value(&pins)).finish();
        let firsts = [(BUILD, &compiler), (RUN, &runtime)].into_iter().filter_map(|(key, tool)| {
            Some(if named.is_a_copy(tool.as_ref()?) {
                settings.words(key)[0].clone()
            } else {
                tool.as_ref()?.display().to_string()
            })
        });
        let version = firsts.unique().join(" and ");
        let id =
            ToolchainId { version: unless_blank(&version).unwrap_or("no tool".into()), digest };
        let (path, settings) = (named.search_path(None)?, settings.clone());
        Ok(Self { profile, sandbox, settings, compiler, runtime, named, path, id })
    }

    pub fn command(&self, program: PathBuf, key: &str, values: &Placeholders<'_>) -> Command {
        Command {
            program,
            args: values.words(&self.settings.words(key)[1..]),
            env: values.variables(&self.path, self.settings.words(ENV)),
            readable: self.named.readable(),
            ..Command::default()
        }
    }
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
