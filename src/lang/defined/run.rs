//! Runs a defined language's programs, by the course's command.

use super::commands::Placeholders;
use super::keys::{BUILD, ENV, READABLE, RUN};
use super::tools::{DefinedTools, file_names, sources_of};
use crate::exec::{Command, Exchange, ForkServers, Scratch};
use crate::lang::disk;
use crate::lang::file_names::{FileNames, without_folder};
use crate::lang::toolchain::{Executable, Invocation, Session};
use crate::prelude::*;

/// Among what a build made, it holds the path of the build's folder, which traces may show.
pub const BUILT_IN: &str = ".built-in";

pub struct DefinedProgram {
    tools: Arc<DefinedTools>,
    start: PathBuf,
    folder: Scratch,
    sources: Vec<RelPath>,
    files: FileSet,
    hidden: BTreeSet<RelPath>,
    /// By the build.
    made: BTreeSet<RelPath>,
    built_in: Option<PathBuf>,
    names: FileNames,
}

impl DefinedProgram {
    pub fn install(
        tools: Arc<DefinedTools>,
        program: &Program,
        built: &FileSet,
    ) -> Result<Self, Fault> {
        let (folder, sources, mut made) =
            (tools.sandbox.scratch()?, sources_of(program), built.clone());
        let built_in = RelPath::new(BUILT_IN).and_then(|name| made.remove(&name));
        for (path, bytes) in program.files.iter().chain(&made) {
            let path = path.under(folder.path());
            disk::make_folder(path.parent().unwrap_or(folder.path()))?;
            disk::write_program(&path, bytes)?;
        }
        let values = Placeholders {
            entry: &sources[0],
            sources: &sources,
            folder: folder.path(),
            memory_mib: 0,
        };
        let first = &tools.settings.words(RUN)[0];
        let start = tools.runtime.clone().unwrap_or_else(|| folder.path().join(values.word(first)));
        if !start.is_file() {
            return Err(Fault(format!(
                "the build left no `{first}` to run; make `{BUILD}` and `{RUN}` in [languages.{}] \
                 agree, as by having both name {{program}}",
                tools.profile.id
            )));
        }
        Ok(Self {
            tools,
            start,
            folder,
            sources,
            files: program.files.clone(),
            hidden: program.hidden.clone(),
            made: made.into_keys().collect(),
            built_in: built_in.map(|path| String::from_utf8_lossy(&path).into_owned().into()),
            names: file_names(program),
        })
    }

    /// With `files` for its sources.
    fn start(
        &self,
        session: &mut Session,
        invocation: Invocation<'_>,
        files: &FileSet,
    ) -> Result<Execution, Fault> {
        let Invocation { args, exchange, limits, fresh } = invocation;
        let (sources, folder) = (&self.sources, self.folder.path());
        let values =
            Placeholders { entry: &sources[0], sources, folder, memory_mib: limits.memory_mib };
        let mut command = Command {
            limits: Limits { processes: limits.processes + 1, ..limits },
            ..self.tools.command(self.start.clone(), RUN, &values)
        };
        for word in &mut command.args {
            let made = word.to_str().and_then(RelPath::new).filter(|it| self.made.contains(it));
            made.into_iter().for_each(|path| *word = path.under(folder).into());
        }
        command.args.extend(args.iter().map(Into::into));
        command.readable.push(folder.to_owned());
        // Scripts look for their other files in the working folder, as they do at home.
        let own = files.iter().filter(|(path, _)| !exchange.data.contains_key(path));
        let own = own.map(|(path, bytes)| (path.as_str(), &**bytes));
        let files = &own.chain(exchange.files.iter().copied()).collect_vec();
        let (sandbox, exchange) = (&self.tools.sandbox, Exchange { files, ..exchange });
        let mut execution = match fresh {
            true => sandbox.run(&command, exchange)?,
            false => session.kept::<ForkServers>().run(sandbox, &command, exchange)?,
        };
        execution.files.retain(|name, _| sources.iter().all(|source| source.as_str() != name));
        if let Ok(said) = str::from_utf8(&execution.stderr) {
            let folders = self.built_in.as_deref().into_iter().chain([folder]);
            let said = folders.fold(said.to_owned(), |said, folder| without_folder(&said, folder));
            execution.stderr = self.names.restore(said.as_bytes());
        }
        execution.stderr = self.without_hidden_lines(execution.stderr);
        Ok(execution)
    }

    /// Many an interpreter quotes the line at which it stopped, after the name of its file.
    fn without_hidden_lines(&self, stderr: Vec<u8>) -> Vec<u8> {
        /// Anything shorter gives nothing away, and may be part of any message.
        const SHORTEST: usize = 8;
        let said = String::from_utf8_lossy(&stderr);
        let named = self.hidden.iter().filter(|path| said.contains(path.file_name()));
        let texts = named.map(|path| String::from_utf8_lossy(&self.files[path])).collect_vec();
        let lines = texts.iter().flat_map(|text| text.lines()).map(str::trim);
        let lines = lines.filter(|it| it.len() >= SHORTEST && said.contains(it));
        let longest_first = lines.sorted_by_key(|it| std::cmp::Reverse(it.len())).collect_vec();
        if longest_first.is_empty() {
            return stderr;
        }
        let hide = |said: String, line| said.replace(line, "(hidden code)");
        longest_first.into_iter().fold(said.into_owned(), hide).into_bytes()
    }

    /// Whether the interpreter may have failed by itself, which a program with no code would show.
    fn may_be_blameless(&self, execution: &Execution) -> bool {
        let said = String::from_utf8_lossy(&execution.stderr);
        let is_entry_given = self.tools.settings.words(RUN)[1..]
            .iter()
            .any(|it| it == "{entry}" || it == "{sources}");
        is_entry_given
            && self.made.is_empty()
            && execution.stdout.is_empty()
            && !matches!(
                execution.ending,
                Ending::Exited(0)
                    | Ending::CpuLimit
                    | Ending::WallLimit
                    | Ending::Asleep
                    | Ending::Starved
            )
            && !self.sources.iter().any(|path| said.contains(path.file_name()))
    }
}

impl Executable for DefinedProgram {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let execution = self.start(session, invocation, &self.files)?;
        if !self.may_be_blameless(&execution) {
            return Ok(execution);
        }
        let blank = self.files.keys().map(|path| (path.clone(), Arc::default())).collect();
        let without_code = self.start(session, invocation, &blank)?;
        if without_code.ending != execution.ending {
            return Ok(execution);
        }
        Err(Fault(format!(
            "{} fails even on an empty program; check `{RUN}`, `{ENV}` and `{READABLE}` in \
             [languages.{}], and the problem's limits\n{}",
            self.tools.id.version,
            self.tools.profile.id,
            excerpt(without_code.stderr.trim_ascii(), 8, 200).trim_end()
        )))
    }
}
