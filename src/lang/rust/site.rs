//! The scratch folder of one build, and what a compiler's run in it came to.

use super::transcript::Transcript;
use super::{binary, misfit};
use crate::exec::{Command, Sandbox, SiteUse, WorkSite};
use crate::lang::file_names::without_folder;
use crate::lang::{compiling, disk};
use crate::prelude::*;

/// One run of a compiler that was not our failure.
pub enum CompilerRun {
    Built(FileSet, Transcript),
    Refused(Transcript),
    /// Says which.
    ReachedLimit(String),
}

/// The sources lie apart from all that is built.
pub struct RustcSite(WorkSite);

impl RustcSite {
    pub fn new(sandbox: &Arc<Sandbox>, purpose: SiteUse, files: &FileSet) -> Result<Self, Fault> {
        let site = Self(WorkSite::new(sandbox, purpose)?);
        disk::write_all(&site.sources(), files)?;
        Ok(site)
    }

    pub fn run(&self, command: &Command) -> Result<Execution, Fault> {
        self.0.run(command)
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    pub fn sources(&self) -> PathBuf {
        self.0.path().join("sources")
    }

    /// `text` without this folder's path.
    pub fn hidden_in(&self, text: &str) -> String {
        without_folder(&without_folder(text, &self.sources()), &self.root())
    }

    /// `product` is where the program should be.
    pub fn outcome(
        &self,
        compiler: &str,
        execution: &Execution,
        transcript: Transcript,
        product: &str,
    ) -> Result<CompilerRun, Fault> {
        // An error of the program's could quote the runtime's words.
        if transcript.errors().next().is_none() && binary::allocation_was_refused(execution) {
            return Ok(CompilerRun::ReachedLimit(compiling::out_of_memory()));
        }
        match compiling::exit_code(compiler, execution.ending)? {
            Err(limit) => Ok(CompilerRun::ReachedLimit(limit)),
            Ok(0) => {
                let missing = || Fault::new(format!("{compiler} succeeded but left no program"));
                let product = RelPath::new(product).ok_or_else(missing)?;
                let bytes = disk::read_product(&self.root(), &product)?.ok_or_else(missing)?;
                Ok(CompilerRun::Built(binary::as_built(bytes), transcript))
            }
            Ok(_) if transcript.is_our_failure() => {
                Err(compiling::broke(compiler, &self.hidden_in(&transcript.whole())))
            }
            Ok(_) => Ok(CompilerRun::Refused(transcript)),
        }
    }

    pub fn build(&self, run: CompilerRun, program: &Program) -> Build<FileSet> {
        match run {
            CompilerRun::Built(files, _) => Ok(files),
            CompilerRun::ReachedLimit(limit) => Err(BuildFailure::Rejected(limit, Vec::new())),
            CompilerRun::Refused(transcript) => {
                let names = binary::file_names(program);
                let text = |it: &Transcript| names.restore_text(&self.hidden_in(&it.for_people()));
                Err(misfit::explain(program, transcript, text))
            }
        }
    }
}
