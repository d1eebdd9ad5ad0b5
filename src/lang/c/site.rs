//! Folders to build in. Each keeps its sandbox's read-only root from one build to the next, since
//! making that takes a tenth as long as compiling a small program.

use std::sync::Mutex;

use super::compiler::{CCompiler, ToolRun};
use crate::exec::{Exchange, ForkServers, Scratch};
use crate::prelude::*;
use crate::threads::lock;

const HUGE_PAGES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4000000";

#[derive(Default)]
pub struct CSites(Mutex<Vec<CSite>>);

pub struct CSite {
    servers: ForkServers,
    pub folder: PathBuf,
    scratch: Scratch,
}

impl CSites {
    /// Lends `work` an empty one.
    pub fn with<T>(
        &self,
        compiler: &CCompiler,
        work: impl FnOnce(&mut CSite) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let spare = lock(&self.0).pop();
        let mut site = match spare {
            Some(site) => site,
            None => {
                let scratch = compiler.sandbox.scratch()?;
                let folder = scratch.path().to_owned();
                CSite { servers: ForkServers::default(), folder, scratch }
            }
        };
        let result = work(&mut site)?;
        lock(&self.0).extend(site.scratch.empty().is_ok().then_some(site));
        Ok(result)
    }
}

impl CSite {
    pub fn compile(
        &mut self,
        compiler: &CCompiler,
        args: &[String],
        readable: &[PathBuf],
    ) -> Result<ToolRun, Fault> {
        let mut command = compiler.command(&compiler.path, args, &self.folder, readable);
        command.ask_for_huge_pages("GLIBC_TUNABLES", HUGE_PAGES);
        let execution = self.servers.run(&compiler.sandbox, &command, Exchange::default())?;
        compiler.outcome(&command, &execution)
    }
}
