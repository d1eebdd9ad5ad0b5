//! What every job of one command shares: sandbox, toolchains, cache and the machine itself.

use std::fs::File;
use std::sync::atomic::AtomicUsize;

use serde::de::DeserializeOwned;

use super::low_limits::LowLimits;
use crate::exec::{self, Containment, Cores, Sandbox};
use crate::lang::{Session, StyleTool, Toolchains};
use crate::prelude::*;
use crate::store::cache::Cache;
use crate::threads::{Memo, map_until};

pub struct Settings {
    pub containment: Containment,
    /// Folders that no program may see.
    pub secrets: Vec<PathBuf>,
    pub cache_folder: PathBuf,
    /// Otherwise nothing is taken from the cache, and what it has of each program is replaced.
    pub use_cache: bool,
    pub always_fresh: bool,
    pub jobs: usize,
    /// With those that sleep, and so hold no core.
    pub most_programs: usize,
}

pub struct Engine {
    pub toolchains: Toolchains,
    pub sandbox: Arc<Sandbox>,
    pub jobs: usize,
    pub(super) most_programs: usize,
    pub(super) cores: Arc<Cores>,
    pub(super) stats: Stats,
    pub(super) cache: Cache,
    pub(super) low_limits: LowLimits,
    /// By id, each sought on first use.
    pub(super) style_tools: Memo<String, Result<Arc<StyleTool>, String>>,
    /// Both are part of every cache key.
    pub(super) identity: Digest,
    pub(super) settings: Digest,
}

/// How much work a command did, and how much the cache saved it.
#[derive(Debug, Default, Serialize)]
pub struct Stats {
    pub compiled: AtomicUsize,
    pub tests_run: AtomicUsize,
    pub tests_from_cache: AtomicUsize,
    pub rerun_alone: AtomicUsize,
    /// Programs that got a quick build, and those of them that needed the usual one too.
    pub built_quickly: AtomicUsize,
    pub built_again: AtomicUsize,
}

impl Engine {
    /// Starts nothing until there is something to run.
    pub fn new(settings: Settings) -> Self {
        // Even a run that takes everything from the cache clears up after a killed one.
        exec::clear_leftovers();
        let jobs = settings.jobs.max(1);
        let cores = Arc::new(Cores::new(jobs));
        let sandbox = Arc::new(
            Sandbox::new(settings.containment, settings.secrets).sharing(Arc::clone(&cores)),
        );
        // The binary itself stands for the version, since a fix need not change the number.
        let mut binary = blake3::Hasher::new();
        let _ = std::env::current_exe()
            .and_then(File::open)
            .and_then(|file| binary.update_reader(file).map(drop));
        let identity =
            Digest::builder(env!("CARGO_PKG_VERSION")).field(binary.finalize().as_bytes()).finish();
        Self {
            toolchains: Toolchains::new(Arc::clone(&sandbox), settings.always_fresh),
            sandbox,
            jobs,
            most_programs: settings.most_programs.max(jobs),
            cores,
            stats: Stats::default(),
            cache: Cache::new(settings.cache_folder, settings.use_cache),
            low_limits: LowLimits::new(jobs),
            style_tools: Memo::new(),
            identity,
            settings: Digest::builder("settings")
                .value(&(settings.containment, settings.always_fresh))
                .finish(),
        }
    }

    /// What the user should know about how programs were run.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        let missing = self.style_tools.finished().into_iter().filter_map(|(id, tool)| {
            Some(format!("the style checker `{id}` {}", tool.err()?.trim_end_matches('.')))
        });
        self.sandbox.notices().chain(self.low_limits.notice()).chain(missing.sorted())
    }

    pub fn stats(&self) -> serde_json::Value {
        let mut stats = serde_json::json!(self.stats);
        self.toolchains.counters().for_each(|(language, counters)| stats[language] = counters);
        stats
    }

    /// What `search` came to before, if that was worth keeping. `key` covers all that it reads.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        search: impl FnOnce() -> Result<T>,
        worth_keeping: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let key = Digest::builder("finding").field(self.identity).field(key).finish();
        let log = self.cache.log(key, self.settings);
        let keep = |finding: &T| {
            exec::interrupt::checkpoint();
            if worth_keeping(finding) {
                log.keep_finding(finding);
            }
        };
        log.finding().map_or_else(|| search().inspect(keep), Ok)
    }

    /// Maps `items` on every job's thread, keeping their order. Each thread has a session for
    /// the instructor's programs.
    pub fn map<I: Sync, O: Send>(
        &self,
        items: &[I],
        each: impl Fn(&mut Session, &I) -> O + Sync,
    ) -> Vec<O> {
        let sessions = (0..self.jobs).map(|_| Session::default());
        map_until(items, sessions, each, |_| false)
    }
}
