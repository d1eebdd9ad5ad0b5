//! Setting up the engine for a course, and what its sandbox must hide.

use std::num::NonZeroUsize;

use super::Workspace;
use crate::exec::{self, Containment, interrupt};
use crate::prelude::*;
use crate::runner::{Engine, Settings};
use crate::store::cache::user_cache;

#[derive(Default, Clone, Copy)]
pub struct RunOptions {
    pub jobs: Option<NonZeroUsize>,
    pub no_cache: bool,
    pub always_fresh: bool,
    /// Unless given, the strongest that the machine has.
    pub tier: Option<Tier>,
    /// The cores that a scheduler gave us, of all that we can see.
    pub granted_cores: Option<NonZeroUsize>,
}

impl Workspace {
    /// For other people's code, in `submissions`: no sandbox is an error unless asked for.
    pub fn engine_for_class(
        &self,
        options: RunOptions,
        submissions: &Path,
        cache: PathBuf,
    ) -> Engine {
        self.engine(options, Containment::Required, Some(submissions), cache)
    }

    pub fn engine_for_own_code(&self, options: RunOptions) -> Engine {
        self.engine(options, Containment::BestEffort, None, self.own_cache())
    }

    /// The cache of commands that have no results folder, unless the user has no home.
    pub fn own_cache(&self) -> PathBuf {
        user_cache().unwrap_or_else(|| self.folder.cache())
    }

    /// Ends a command's use of the engine, saying so if it had to use a weaker sandbox. Gives its
    /// statistics, and never returns after an interrupt, whose faults are not results.
    pub fn finish(&self, engine: Engine) -> serde_json::Value {
        interrupt::checkpoint();
        engine.notices().for_each(|notice| self.note(notice));
        engine.stats()
    }

    fn engine(
        &self,
        options: RunOptions,
        usual: Containment,
        submissions: Option<&Path>,
        cache: PathBuf,
    ) -> Engine {
        let steps = self.assignments().iter().flat_map(|it| &it.problems).flat_map(|it| &it.steps);
        let largest = steps.map(|step| step.limits().memory_mib).max().unwrap_or(0);
        let cache_folder = std::path::absolute(&cache).unwrap_or(cache);
        let own =
            [self.course.root.clone(), cache_folder.clone()].into_iter().chain(self.course_paths());
        let secrets =
            own.chain(submissions.map(Path::to_owned)).filter_map(|path| path.canonicalize().ok());
        let fitting = || exec::default_jobs(options.granted_cores, largest);
        let jobs = options.jobs.map_or_else(fitting, NonZeroUsize::get);
        Engine::new(Settings {
            containment: options.tier.map_or(usual, Containment::Forced),
            secrets: secrets.collect(),
            cache_folder,
            use_cache: !options.no_cache,
            always_fresh: options.always_fresh,
            jobs,
            most_programs: exec::most_programs(jobs, largest),
        })
    }
}
