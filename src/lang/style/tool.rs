//! A style checker that was found on this machine.

use std::ffi::OsString;

use super::report::StyleRun;
use super::sources::StyleSources;
use crate::exec::{Command, Exchange, Sandbox};
use crate::lang::defined::{Placeholders, check_command, check_variables, placeholders_in};
use crate::lang::named_tools::{NamedTools, check_readable};
use crate::lang::settings::SettingMistake;
use crate::lang::{compiling, disk, locate, registry};
use crate::prelude::*;

const PLACEHOLDERS: [&str; 3] = ["sources", "entry", "folder"];

/// A report in SARIF spends a kilobyte on a finding.
const OUTPUT_BYTES: u64 = 32 << 20;

pub struct StyleTool {
    checker: String,
    command: Arc<StyleCommand>,
    /// For people.
    pub place: String,
    /// Of its installation.
    pub digest: Digest,
    program: PathBuf,
    path: OsString,
    readable: Vec<PathBuf>,
    _named: NamedTools,
}

impl StyleTool {
    /// Runs nothing. An error completes "the checker …".
    pub fn find(sandbox: &Sandbox, checker: &StyleChecker) -> Result<Self, String> {
        let (command, name) = (&checker.command, &checker.command.words[0]);
        let missing = |what: &str| format!("is not installed: there is no {what}.");
        let home =
            registry::find(&checker.language).and_then(|it| registry::with_id(it.id).tool_home());
        let own = home.as_ref().filter(|home| home.own.contains(&&**name));
        let sought = own.map(|home| locate::program_in(&home.programs, name).display().to_string());
        let sought = sought.as_ref().unwrap_or(name);
        let mut named = NamedTools::new(sandbox, &command.course).map_err(not_started)?;
        let program =
            named.add_program(sought, "checker").map_err(not_started)?.ok_or_else(|| {
                let place = if locate::is_a_path(sought) { "" } else { " on the PATH" };
                missing(&format!("`{sought}`{place}"))
            })?;
        if let Some(written) = command.readable.iter().find(|it| !named.add_readable(it)) {
            return Err(missing(&format!("`{written}`")));
        }
        let hash = Digest::builder("style tool").value(&home.as_ref().map(|it| it.digest));
        let path = named.search_path(home.as_ref().map(|it| &*it.programs)).map_err(not_started)?;
        Ok(Self {
            checker: checker.id.clone(),
            command: Arc::clone(command),
            place: if named.is_a_copy(&program) {
                name.clone()
            } else {
                program.display().to_string()
            },
            digest: named.add_to(hash).finish(),
            program,
            path,
            readable: [named.readable(), home.map(|it| it.readable).unwrap_or_default()].concat(),
            _named: named,
        })
    }

    /// All its findings in `sources`, which must not be empty. An error completes "the checker …".
    pub fn run(
        &self,
        sandbox: &Sandbox,
        sources: &StyleSources,
    ) -> Result<Vec<StyleFinding>, String> {
        let site = sandbox.scratch().map_err(not_started)?;
        let folder = site.path();
        let execution = &self.run_in(folder, sandbox, sources).map_err(not_started)?;
        let (checker, format) = (&self.checker, self.command.format);
        StyleRun { checker, format, sources, folder, execution }.findings()
    }

    fn run_in(
        &self,
        folder: &Path,
        sandbox: &Sandbox,
        sources: &StyleSources,
    ) -> Result<Execution, Fault> {
        let StyleCommand { words, env, files, cpu_ms, .. } = &*self.command;
        let mut all = sources.files.clone();
        all.extend(files.iter().map(|(path, file)| (path.clone(), Arc::clone(&file.bytes))));
        disk::write_all(folder, &all)?;
        let limits = Limits { cpu_ms: *cpu_ms, output_bytes: OUTPUT_BYTES, ..compiling::LIMITS };
        let (sources, memory_mib) = (&sources.places, limits.memory_mib);
        let values = Placeholders { entry: &sources[0], sources, folder, memory_mib };
        let command = Command {
            program: self.program.clone(),
            args: values.words(&words[1..]),
            env: values.variables(&self.path, env),
            readable: self.readable.clone(),
            writable: vec![folder.to_owned()],
            folder: Some(folder.to_owned()),
            limits,
            is_compiler: true,
            ..Command::default()
        };
        sandbox.run(&command, Exchange::default())
    }
}

fn not_started(Fault(why): Fault) -> String {
    format!("could not be started: {why}.")
}

/// Refuses what could never run, on any machine.
pub fn check_style_command(command: &StyleCommand) -> Result<(), SettingMistake> {
    let refuse = |why: &str| Err(("command", why.to_owned()));
    let names_code = |word: &String| placeholders_in(word).next().is_some();
    let Some((first, rest)) = command.words.split_first() else {
        return refuse(
            "`command` is empty; name the checker and its arguments, such as [\"lint\", \"{sources}\"]",
        );
    };
    check_command(&command.words, &PLACEHOLDERS).map_err(|why| ("command", why))?;
    if first.trim().is_empty() || names_code(first) {
        return refuse("the first word of `command` must be the checker's name or its path");
    }
    if !rest.iter().any(names_code) {
        return refuse("`command` does not name the student's code; add \"{sources}\"");
    }
    check_variables(&command.env, &PLACEHOLDERS).map_err(|why| ("env", why))?;
    check_readable(&command.readable, &command.course).map_err(|why| ("readable", why))
}
