//! Runs a program.

use super::modules::module_name;
use super::profile::PythonStart;
use super::toolchain::PythonToolchain;
use crate::exec::{Command, Exchange, ForkServers};
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session};
use crate::paths;
use crate::prelude::*;

pub struct PythonScript {
    python: Arc<PythonToolchain>,
    /// Without a test's arguments and limits.
    command: Command,
    /// What its working folder gets. Hidden code is there only as bytecode.
    files: Vec<(String, Arc<[u8]>)>,
}

impl PythonScript {
    pub fn new(
        python: Arc<PythonToolchain>,
        program: &Program,
        start: &PythonStart,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Self, Fault> {
        let laid = |path: &RelPath| match built.get(path) {
            Some(code) => (format!("{path}c"), code.clone()),
            None => (path.to_string(), program.files[path].clone()),
        };
        let mut command = python.interpreter.command();
        command.args = match paths::folder(start.file.as_str()) {
            "" => vec![laid(&start.file).0.into()],
            _ => vec!["-m".into(), module_name(&start.file).into()],
        };
        if let Some(folder) = python.library_folder(libraries)? {
            command.env.push(("PYTHONPATH".into(), folder.path().into()));
            command.readable.push(folder.path().to_owned());
        }
        Ok(Self { python, command, files: program.files.keys().map(laid).collect() })
    }
}

impl Executable for PythonScript {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let Invocation { args, exchange, limits, fresh } = invocation;
        let limits = Limits { processes: limits.processes + 1, ..limits };
        let mut command = Command { limits, ..self.command.clone() };
        command.args.extend(args.iter().map(Into::into));
        command.env.extend(exchange.echo.then(|| ("PYTHONUNBUFFERED".into(), "1".into())));
        let own = self.files.iter().map(|(name, bytes)| (name.as_str(), &**bytes));
        let files = &own.chain(exchange.files.iter().copied()).collect_vec();
        let (sandbox, exchange) = (&self.python.sandbox, Exchange { files, ..exchange });
        let mut execution = match fresh {
            true => sandbox.run(&command, exchange)?,
            false => session.kept::<ForkServers>().run(sandbox, &command, exchange)?,
        };
        execution.files.retain(|name, _| self.files.iter().all(|(own, _)| own != name));
        Ok(execution)
    }
}
