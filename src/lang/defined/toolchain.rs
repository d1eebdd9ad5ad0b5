//! Builds and runs a defined language's programs, by the course's commands.

use std::ffi::OsString;

use super::commands::{Placeholders, placeholders_in};
use super::keys::{BUILD, ENV, READABLE, RUN};
use super::survey::DefinedEntry;
use crate::exec::{Command, Exchange, ForkServers, Sandbox, Scratch};
use crate::lang::file_names::{FileNames, without_folder};
use crate::lang::profile::Profile;
use crate::lang::provided::own_error;
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session, Toolchain, ToolchainId};
use crate::lang::{compiling, disk, locate};
use crate::prelude::*;

/// What a shell or the loader exits with when a tool could not be started.
const NOT_STARTED: [i32; 2] = [126, 127];

pub struct DefinedToolchain {
    profile: &'static Profile,
    sandbox: Arc<Sandbox>,
    settings: LanguageSettings,
    compiler: Option<PathBuf>,
    /// `None` if what is run is the student's own file, or what the build made.
    runtime: Option<PathBuf>,
    readable: Vec<PathBuf>,
    path: OsString,
    id: ToolchainId,
    /// Of the course's own scripts.
    _copies: Scratch,
}

impl DefinedToolchain {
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

    /// All of `program`'s, the entry first.
    fn sources(&self, program: &Program) -> Vec<RelPath> {
        let DefinedEntry(entry) = program.entry.read();
        let others = program.files.keys().filter(|path| **path != entry).cloned().collect_vec();
        [vec![entry], others].concat()
    }

    fn command(&self, program: PathBuf, key: &str, values: &Placeholders<'_>) -> Command {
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

    /// Only a message that names a student's file shows that the mistake is theirs.
    fn rejection(&self, program: &Program, message: &str) -> BuildFailure {
        let names = |path: &RelPath| message.contains(path.file_name());
        if program.sources.iter().any(names) && !program.hidden.iter().any(names) {
            return BuildFailure::Rejected(message.to_owned(), Vec::new());
        }
        if program.provided.iter().any(names) {
            return own_error(program, message);
        }
        let what = format!(
            "The build failed without naming any file that was handed in, so the cause may be a \
             mistake in the course's set-up.\n{}\n",
            excerpt(message.as_bytes(), 12, 200).trim_end()
        );
        let remedy = format!(
            "correct `{BUILD}` or `{READABLE}` in [languages.{}] and grade again; or, if the \
             submission is at fault, use `grader marks override`",
            self.profile.id
        );
        BuildFailure::NeedsAttention(Explanation::new(what, &remedy))
    }
}

impl Toolchain for DefinedToolchain {
    fn identify(&self) -> ToolchainId {
        self.id.clone()
    }

    fn build(&self, program: &Program, _: &Libraries) -> Result<Build<FileSet>, Fault> {
        let Some(compiler) = &self.compiler else { return Ok(Ok(FileSet::new())) };
        let (site, sources) = (self.sandbox.scratch()?, &self.sources(program));
        let (folder, limits) = (site.path(), compiling::LIMITS);
        disk::write_all(folder, &program.files)?;
        let values = Placeholders { sources, folder, memory_mib: limits.memory_mib };
        let command = Command {
            writable: vec![folder.to_owned()],
            folder: Some(folder.to_owned()),
            limits,
            is_compiler: true,
            ..self.command(compiler.clone(), BUILD, &values)
        };
        let execution = self.sandbox.run(&command, Exchange::default())?;
        let said =
            String::from_utf8_lossy(&[execution.stdout, execution.stderr].concat()).into_owned();
        let said = file_names(program).restore_text(&without_folder(said.trim_end(), folder));
        let name = &self.settings.words(BUILD)[0];
        Ok(match compiling::exit_code(name, execution.ending)? {
            Err(limit) => Err(BuildFailure::Rejected(limit, Vec::new())),
            Ok(0) => {
                let mut made = disk::read_all(folder)?;
                made.retain(|path, _| !program.files.contains_key(path));
                Ok(made)
            }
            Ok(code) if NOT_STARTED.contains(&code) => return Err(compiling::broke(name, &said)),
            Ok(_) => Err(self.rejection(program, &said)),
        })
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        _: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        let (folder, sources) = (self.sandbox.scratch()?, self.sources(program));
        for (path, bytes) in program.files.iter().chain(built) {
            let path = path.under(folder.path());
            disk::make_folder(path.parent().unwrap_or(folder.path()))?;
            disk::write_program(&path, bytes)?;
        }
        let values = Placeholders { sources: &sources, folder: folder.path(), memory_mib: 0 };
        let first = &self.settings.words(RUN)[0];
        let start = self.runtime.clone().unwrap_or_else(|| folder.path().join(values.word(first)));
        if !start.is_file() {
            return Err(Fault(format!(
                "the build left no `{first}` to run; make `{BUILD}` and `{RUN}` in [languages.{}] \
                 agree, as by having both name {{program}}",
                self.profile.id
            )));
        }
        Ok(Box::new(DefinedProgram {
            toolchain: self,
            start,
            folder,
            sources,
            files: program.files.clone(),
            made: built.keys().cloned().collect(),
            names: file_names(program),
        }))
    }
}

fn is_a_script_in(course: &Path, tool: &Path) -> bool {
    let is_installed = tool.is_symlink() || tool.parent().is_some_and(|it| it.ends_with("bin"));
    let is_a_script = || std::fs::read(tool).is_ok_and(|it| decode(&it).0.starts_with("#!"));
    tool.starts_with(course) && !is_installed && is_a_script()
}

fn file_names(program: &Program) -> FileNames {
    FileNames::of_paths(program, |path| Some(path.to_string()))
}

struct DefinedProgram {
    toolchain: Arc<DefinedToolchain>,
    start: PathBuf,
    folder: Scratch,
    sources: Vec<RelPath>,
    files: FileSet,
    /// By the build.
    made: BTreeSet<RelPath>,
    names: FileNames,
}

impl Executable for DefinedProgram {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let Invocation { args, exchange, limits, fresh } = invocation;
        let (sources, folder) = (&self.sources, self.folder.path());
        let values = Placeholders { sources, folder, memory_mib: limits.memory_mib };
        let mut command = Command {
            limits: Limits { processes: limits.processes + 1, ..limits },
            ..self.toolchain.command(self.start.clone(), RUN, &values)
        };
        for word in &mut command.args {
            let made = word.to_str().and_then(RelPath::new).filter(|it| self.made.contains(it));
            made.into_iter().for_each(|path| *word = path.under(folder).into());
        }
        command.args.extend(args.iter().map(Into::into));
        command.readable.push(folder.to_owned());
        // Scripts look for their other files in the working folder, as they do at home.
        let own = self.files.iter().map(|(path, bytes)| (path.as_str(), &**bytes));
        let files = &own.chain(exchange.files.iter().copied()).collect_vec();
        let (sandbox, exchange) = (&self.toolchain.sandbox, Exchange { files, ..exchange });
        let mut execution = match fresh {
            true => sandbox.run(&command, exchange)?,
            false => session.kept::<ForkServers>().run(sandbox, &command, exchange)?,
        };
        execution.files.retain(|name, _| sources.iter().all(|source| source.as_str() != name));
        if let Ok(said) = str::from_utf8(&execution.stderr) {
            execution.stderr = self.names.restore(without_folder(said, folder).as_bytes());
        }
        Ok(execution)
    }
}
