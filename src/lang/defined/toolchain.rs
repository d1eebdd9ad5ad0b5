//! Builds a defined language's programs, by the course's command.

use super::commands::Placeholders;
use super::keys::{BUILD, READABLE};
use super::order::orders_of;
use super::run::{BUILT_IN, DefinedProgram};
use super::survey::DefinedEntry;
use super::tools::{DefinedTools, file_names};
use crate::exec::{Command, Exchange};
use crate::lang::file_names::without_folder;
use crate::lang::provided::own_error;
use crate::lang::toolchain::{Executable, Libraries, Toolchain, ToolchainId};
use crate::lang::{compiling, disk};
use crate::prelude::*;

/// What a shell or the loader exits with when a tool could not be started.
const NOT_STARTED: [i32; 2] = [126, 127];

pub struct DefinedToolchain(pub Arc<DefinedTools>);

impl DefinedToolchain {
    /// Also says whether the compiler refused the sources, and stayed within its limits.
    fn build_from(
        &self,
        compiler: &Path,
        program: &Program,
        sources: &[RelPath],
    ) -> Result<(Build<FileSet>, bool), Fault> {
        let DefinedEntry(entry) = &program.entry.read();
        let site = self.0.sandbox.scratch()?;
        let (folder, limits) = (site.path(), compiling::LIMITS);
        disk::write_all(folder, &program.files)?;
        let values = Placeholders { entry, sources, folder, memory_mib: limits.memory_mib };
        let command = Command {
            writable: vec![folder.to_owned()],
            folder: Some(folder.to_owned()),
            limits,
            is_compiler: true,
            ..self.0.command(compiler.to_owned(), BUILD, &values)
        };
        let execution = self.0.sandbox.run(&command, Exchange::default())?;
        let said =
            String::from_utf8_lossy(&[execution.stdout, execution.stderr].concat()).into_owned();
        let said = file_names(program).restore_text(&without_folder(said.trim_end(), folder));
        let name = &self.0.settings.words(BUILD)[0];
        Ok(match compiling::exit_code(name, execution.ending)? {
            Err(limit) => (Err(BuildFailure::Rejected(limit, Vec::new())), false),
            Ok(0) => {
                let mut made = disk::read_all(folder)?;
                made.retain(|path, _| !program.files.contains_key(path));
                let place = folder.to_string_lossy();
                made.extend(RelPath::new(BUILT_IN).map(|name| (name, place.as_bytes().into())));
                (Ok(made), false)
            }
            Ok(code) if NOT_STARTED.contains(&code) => return Err(compiling::broke(name, &said)),
            Ok(_) => (Err(self.rejection(program, &said)), true),
        })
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
            self.0.profile.id
        );
        BuildFailure::NeedsAttention(Explanation::new(what, &remedy))
    }
}

impl Toolchain for DefinedToolchain {
    fn identify(&self) -> ToolchainId {
        self.0.id.clone()
    }

    fn build(&self, program: &Program, _: &Libraries) -> Result<Build<FileSet>, Fault> {
        let Some(compiler) = &self.0.compiler else { return Ok(Ok(FileSet::new())) };
        let takes_all = self.0.settings.words(BUILD).iter().any(|it| it == "{sources}");
        let [given, ordered, reached] = orders_of(program);
        let (mut outcome, mut was_refused) = self.build_from(compiler, program, &given)?;
        if takes_all && was_refused && ordered != given {
            (outcome, was_refused) = self.build_from(compiler, program, &ordered)?;
        }
        if takes_all && was_refused && reached != ordered {
            outcome = self.build_from(compiler, program, &reached)?.0.or(outcome);
        }
        Ok(outcome)
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        _: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        Ok(Box::new(DefinedProgram::install(self.0.clone(), program, built)?))
    }
}
