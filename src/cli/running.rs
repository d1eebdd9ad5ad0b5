//! The options of every command that runs programs.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::Outcome;
use super::context::Context;
use super::output::note;
use crate::exec;
use crate::exec::Containment;
use crate::model::{Status, StudentRecord, Tier};
use crate::runner::{Engine, Settings};
use crate::store::cache::user_cache;

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// How many programs run at once [default: as many as the cores and memory allow]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Compile and run everything again, and keep nothing
    #[arg(long)]
    pub no_cache: bool,
    /// Start a new JVM for every compilation and test
    #[arg(long = "fresh-jvm")]
    pub always_fresh: bool,
    /// How programs are contained; limits-only lets them read and change your files
    #[arg(long, value_name = "TIER", env = "GRADER_SANDBOX", default_value = "auto")]
    pub sandbox: SandboxChoice,
    /// The cores that a scheduler gave us, of all that we can see.
    #[arg(skip)]
    pub granted_cores: Option<NonZeroUsize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum SandboxChoice {
    Auto,
    Full,
    Restricted,
    LimitsOnly,
}

impl RunArgs {
    /// For other people's code, in `submissions`: no sandbox is an error unless asked for.
    pub fn engine_for_class(
        &self,
        context: &Context,
        submissions: &Path,
        cache_folder: PathBuf,
    ) -> Engine {
        self.engine(context, Containment::Required, Some(submissions), cache_folder)
    }

    /// For the user's own code, with the user's cache.
    pub fn engine_for_own_code(&self, context: &Context) -> Engine {
        self.engine(context, Containment::BestEffort, None, own_cache(context))
    }

    fn engine(
        &self,
        context: &Context,
        automatic: Containment,
        submissions: Option<&Path>,
        cache_folder: PathBuf,
    ) -> Engine {
        let problems = || context.assignments().iter().flat_map(|assignment| &assignment.problems);
        let largest =
            problems().flat_map(|problem| &problem.cases).map(|case| case.limits.memory_mib).max();
        let cache_folder = std::path::absolute(&cache_folder).unwrap_or(cache_folder);
        let own = [&context.course.root, &cache_folder]
            .into_iter()
            .cloned()
            .chain(context.course_paths());
        let secrets =
            own.chain(submissions.map(Path::to_owned)).filter_map(|path| path.canonicalize().ok());
        Engine::new(Settings {
            containment: match self.sandbox {
                SandboxChoice::Auto => automatic,
                SandboxChoice::Full => Containment::Forced(Tier::Full),
                SandboxChoice::Restricted => Containment::Forced(Tier::Restricted),
                SandboxChoice::LimitsOnly => Containment::Forced(Tier::LimitsOnly),
            },
            secrets: secrets.collect(),
            cache_folder,
            use_cache: !self.no_cache,
            always_fresh: self.always_fresh,
            jobs: self.jobs.map_or_else(
                || exec::default_jobs(self.granted_cores, largest.unwrap_or(0)),
                NonZeroUsize::get,
            ),
        })
    }
}

/// Ends a command's use of the engine, saying so if it had to use a weaker sandbox.
pub fn finish(engine: Engine) -> serde_json::Value {
    engine.sandbox.notice().iter().for_each(note);
    engine.stats()
}

/// The cache of commands that have no results folder, unless the user has no home.
pub fn own_cache(context: &Context) -> PathBuf {
    user_cache().unwrap_or_else(|| context.folder.cache())
}

/// A fault anywhere is the run's own outcome, whatever the students scored.
pub fn withheld_or(students: &[StudentRecord], otherwise: Outcome) -> Outcome {
    let mut problems = students.iter().flat_map(|student| &student.problems);
    if problems.any(|problem| problem.status == Status::GraderFault) {
        Outcome::Withheld
    } else {
        otherwise
    }
}
