//! What earlier runs built and ran, keyed by content.
//!
//! Each program has one log, a checksummed line an entry, appended as soon as the result is
//! known; larger contents are files named by their hash. Nothing is trusted until it matches its
//! hash, so a damaged or missing piece is simply computed again, and failing to write costs only time.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::sync::Mutex;

use serde::de::DeserializeOwned;

use super::atomic;
use crate::prelude::*;
use crate::threads::{Memo, lock};

/// Text up to this size stays in the log.
const INLINE_BYTES: usize = 2048;

/// For commands that have no results folder.
pub fn user_cache() -> Option<PathBuf> {
    let variable =
        |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("GRADER_CACHE_DIR").or_else(|| {
        let caches = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
        Some(caches.or_else(|| Some(variable("HOME")?.join(".cache")))?.join("grader"))
    })
}

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
    /// Where the cache is not to be used: for each program so far, whether it had a log to empty.
    emptied: Option<Arc<Memo<Digest, bool>>>,
}

impl Cache {
    /// A cache that is not used gives nothing and takes no new program. What it has of a program
    /// is replaced, or the next run would go back to the results that were doubted.
    pub fn new(root: PathBuf, is_used: bool) -> Self {
        if is_used {
            let _ = atomic::write(&root.join(".gitignore"), "*\n");
        }
        atomic::remove_abandoned(&root.join("contents"));
        Self { root, emptied: (!is_used).then(|| Arc::new(Memo::new())) }
    }

    /// Everything known about a program under these settings. Its log holds the lines of any
    /// other settings too, so that they are all replaced together.
    pub fn log(&self, program: Digest, settings: Digest) -> ProgramLog {
        let path = self.path("programs", program);
        let (bytes, is_kept) = match &self.emptied {
            None => (fs::read(&path).unwrap_or_default(), true),
            Some(emptied) => (Vec::new(), emptied.get(&program, || empty_if_there(&path))),
        };
        let program = Digest::builder("log").field(program).field(settings).finish();
        let (path, mut known) = (is_kept.then_some(path), KeptWork::default());
        for line in bytes.split(|&byte| byte == b'\n') {
            let entry = line
                .split_at_checked(CHECKSUM_LENGTH)
                .filter(|(sum, json)| *sum == checksum(program, json).as_bytes());
            if let Some(entry) = entry.and_then(|(_, json)| serde_json::from_slice(json).ok()) {
                known.add(entry);
            }
        }
        ProgramLog { cache: self.clone(), program, path, known: Mutex::new(known) }
    }

    fn path(&self, kind: &str, digest: Digest) -> PathBuf {
        self.root.join(kind).join(&digest.to_string()[..40])
    }

    fn keep(&self, bytes: &[u8]) -> Content {
        if let Some(text) =
            (bytes.len() <= INLINE_BYTES).then(|| str::from_utf8(bytes).ok()).flatten()
        {
            return Content::Text(text.to_owned());
        }
        let digest = Digest::of(bytes);
        let _ = atomic::write(&self.path("contents", digest), bytes);
        Content::File { digest }
    }

    fn fetch(&self, content: Content) -> Option<Vec<u8>> {
        match content {
            Content::Text(text) => Some(text.into_bytes()),
            Content::File { digest } => fs::read(self.path("contents", digest))
                .ok()
                .filter(|bytes| Digest::of(bytes) == digest),
        }
    }
}

const CHECKSUM_LENGTH: usize = 12;

/// Covers the program and settings too, so that a line is worth nothing to any others.
fn checksum(program: Digest, json: &[u8]) -> String {
    Digest::builder("log entry").field(program).field(json).finish().short()
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    File { digest: Digest },
}

#[derive(Serialize, Deserialize)]
enum LogEntry {
    Build(KeptBuild),
    Run(Digest, KeptRun),
    /// What a search of many runs came to.
    Finding(serde_json::Value),
}

#[derive(Clone, Serialize, Deserialize)]
struct KeptBuild {
    outcome: Build<()>,
    tier: Tier,
    files: BTreeMap<RelPath, Content>,
}

#[derive(Clone, Serialize, Deserialize)]
struct KeptRun {
    ending: Ending,
    usage: Usage,
    tier: Tier,
    stdout: Content,
    stderr: Content,
    files: BTreeMap<String, Content>,
}

#[derive(Default)]
struct KeptWork {
    build: Option<KeptBuild>,
    runs: HashMap<Digest, KeptRun>,
    finding: Option<serde_json::Value>,
}

impl KeptWork {
    fn add(&mut self, entry: LogEntry) {
        match entry {
            LogEntry::Build(build) => self.build = Some(build),
            LogEntry::Run(key, run) => drop(self.runs.insert(key, run)),
            LogEntry::Finding(finding) => self.finding = Some(finding),
        }
    }
}

pub struct ProgramLog {
    cache: Cache,
    program: Digest,
    path: Option<PathBuf>,
    known: Mutex<KeptWork>,
}

impl ProgramLog {
    pub fn build(&self) -> Option<(Build<()>, Tier)> {
        lock(&self.known).build.as_ref().map(|build| (build.outcome.clone(), build.tier))
    }

    pub fn built_files(&self) -> Option<FileSet> {
        let files = lock(&self.known).build.as_ref()?.files.clone();
        files
            .into_iter()
            .map(|(path, content)| Some((path, self.cache.fetch(content)?.into())))
            .collect()
    }

    pub fn keep_build(&self, build: &Build<FileSet>, tier: Tier) {
        self.append(|| {
            let files =
                build.iter().flatten().map(|(path, bytes)| (path.clone(), self.cache.keep(bytes)));
            let outcome = build.as_ref().map(drop).map_err(Clone::clone);
            LogEntry::Build(KeptBuild { outcome, tier, files: files.collect() })
        });
    }

    pub fn run(&self, key: Digest) -> Option<(Execution, Tier)> {
        let run = lock(&self.known).runs.get(&key)?.clone();
        let files =
            run.files.into_iter().map(|(name, content)| Some((name, self.cache.fetch(content)?)));
        let execution = Execution {
            ending: run.ending,
            stdout: self.cache.fetch(run.stdout)?,
            stderr: self.cache.fetch(run.stderr)?,
            files: files.collect::<Option<_>>()?,
            usage: run.usage,
        };
        Some((execution, run.tier))
    }

    pub fn keep_run(&self, key: Digest, execution: &Execution, tier: Tier) {
        self.append(|| {
            let files =
                execution.files.iter().map(|(name, it)| (name.clone(), self.cache.keep(it)));
            let run = KeptRun {
                ending: execution.ending,
                usage: execution.usage,
                tier,
                stdout: self.cache.keep(&execution.stdout),
                stderr: self.cache.keep(&execution.stderr),
                files: files.collect(),
            };
            LogEntry::Run(key, run)
        });
    }

    pub fn finding<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_value(lock(&self.known).finding.clone()?).ok()
    }

    pub fn keep_finding(&self, finding: &impl Serialize) {
        self.append(|| LogEntry::Finding(serde_json::json!(finding)));
    }

    /// From now on it knows nothing, and keeps nothing.
    pub fn detach(&mut self) {
        (self.path, self.known) = (None, Mutex::default());
    }

    fn append(&self, entry: impl FnOnce() -> LogEntry) {
        let Some(path) = &self.path else { return };
        let entry = entry();
        if let Ok(json) = serde_json::to_vec(&entry) {
            // Starting with a newline seals off any line that a killed run left unfinished.
            let _ =
                append_to(path, &[b"\n", checksum(self.program, &json).as_bytes(), &json].concat());
        }
        lock(&self.known).add(entry);
    }
}

fn empty_if_there(path: &Path) -> bool {
    // Another user's log may be read-only to us, in a folder that we can change.
    OpenOptions::new().write(true).truncate(true).open(path).is_ok()
        || fs::remove_file(path).is_ok()
}

fn append_to(path: &Path, line: &[u8]) -> std::io::Result<()> {
    let open = || OpenOptions::new().append(true).create(true).open(path);
    let make_folder = || path.parent().map_or(Ok(()), fs::create_dir_all);
    open().or_else(|_| make_folder().and_then(|()| open()))?.write_all(line)
}
