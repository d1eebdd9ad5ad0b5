//! Compiles in JVMs that stay up, so that `javac` starts and warms up once for a whole class.

use std::io;
use std::sync::{Condvar, Mutex, PoisonError};

use super::class_path::{ClassPath, Classes};
use super::javac::{Compilation, Rejection, SOURCES};
use super::{JavaToolchain, flags};
use crate::lang::compiling;
use crate::lang::wire::{Channel, HelperRequest};
use crate::prelude::*;
use crate::threads::lock;

const MAIN_CLASS: &str = "grader.compiler.Compiler";

/// It loads only the JDK's classes and ours, and starts sooner for not verifying them.
const UNVERIFIED: &str = "-XX:-BytecodeVerificationRemote";

/// Less than a plain `javac` gets, which has the last word on a compile that takes long.
const CPU_MS: u64 = compiling::LIMITS.cpu_ms / 3;

/// Each compiler spends seconds warming up, so another starts only for a queue this long.
const QUEUE_FOR_EACH: usize = 3;

/// After this many deaths with no answer between them, compiles are left to plain `javac`.
const MOST_FAILURES: u32 = 3;

/// The classes, or what the compiler said.
type Reply = Result<FileSet, String>;

#[derive(Default)]
pub struct Compilers {
    pool: Mutex<Pool>,
    changed: Condvar,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Channel>,
    busy: usize,
    waiting: usize,
    failures: u32,
}

impl Compilers {
    /// `None` leaves the compile to a plain `javac`.
    pub fn compile(
        &self,
        java: &JavaToolchain,
        options: &[&str],
        sources: &FileSet,
        roots: &[RelPath],
        class_path: &[&ClassPath],
    ) -> Option<Compilation> {
        let compile = |more: &[&str]| {
            self.ask(java, &request(sources, roots, class_path, &[options, more].concat())?)
        };
        let message = match compile(&[])? {
            Ok(classes) => return Some(Ok(classes)),
            Err(message) => message,
        };
        // The compiler also reports its own crashes, such as a stack overflow, as failures.
        Rejection::with_codes(message, &compile(&flags::ERRORS_AS_CODES)?.err()?).map(Err)
    }

    /// How many would be waiting for a compiler, with one more who asked now.
    pub fn would_wait(&self) -> usize {
        let pool = lock(&self.pool);
        if pool.idle.is_empty() { pool.waiting + 1 } else { 0 }
    }

    fn ask(&self, java: &JavaToolchain, request: &HelperRequest) -> Option<Reply> {
        let mut compiler = self.take_turn()?.or_else(|| start(java));
        let reply = (compiler.as_mut())
            .and_then(|compiler| compiler.ask(Some(request), CPU_MS, read_reply).ok());
        self.end_turn(compiler.filter(|_| reply.is_some()));
        reply.flatten()
    }

    /// Waits for an idle compiler, or until there is room to start one.
    fn take_turn(&self) -> Option<Option<Channel>> {
        let mut pool = lock(&self.pool);
        pool.waiting += 1;
        while pool.idle.is_empty() && pool.waiting <= pool.busy * QUEUE_FOR_EACH {
            pool = self.changed.wait(pool).unwrap_or_else(PoisonError::into_inner);
        }
        pool.waiting -= 1;
        if pool.failures >= MOST_FAILURES {
            return None;
        }
        pool.busy += 1;
        Some(pool.idle.pop())
    }

    fn end_turn(&self, survivor: Option<Channel>) {
        let mut pool = lock(&self.pool);
        pool.busy -= 1;
        pool.failures = if survivor.is_some() { 0 } else { pool.failures + 1 };
        pool.idle.extend(survivor);
        self.changed.notify_all();
    }
}

fn start(java: &JavaToolchain) -> Option<Channel> {
    let options = [&flags::COMPILER_JVM[..], &[UNVERIFIED]].concat();
    let main = [&[MAIN_CLASS][..], &flags::JAVAC].concat();
    let command = java.helper(
        &options,
        &main,
        java.frameworks.folder(&java.sandbox).ok()?,
        compiling::LIMITS,
    )?;
    let compiler = java.sandbox.spawn(&command, &NO_DATA).ok()?;
    java.count(|counters| counters.resident_compilers += 1);
    Some(Channel::new(compiler))
}

/// `None` for what only files on disk can show: bad encodings and unusual jars.
fn request(
    sources: &FileSet,
    roots: &[RelPath],
    class_path: &[&ClassPath],
    options: &[&str],
) -> Option<HelperRequest> {
    if sources.values().any(|source| str::from_utf8(source).is_err()) {
        return None;
    }
    let mut classes = Classes::new();
    for part in class_path.iter().rev() {
        classes.extend(part.unpacked()?.clone());
    }
    let roots = (roots.iter().map(|root| Some((root.as_str(), sources.get(root)?))))
        .collect::<Option<Vec<_>>>()?;
    let mut request = HelperRequest::new();
    (request.bytes(SOURCES).files(roots.into_iter()))
        .files(sources.iter().map(|(path, bytes)| (path.as_str(), bytes)))
        .files(classes.iter().map(|(name, bytes)| (format!("{name}.class"), bytes)))
        .texts(
            &class_path
                .iter()
                .flat_map(|it| it.jars_on_disk())
                .map(|it| it.to_str())
                .collect::<Option<Vec<_>>>()?,
        )
        .texts(options);
    Some(request)
}

fn read_reply(channel: &mut Channel) -> io::Result<Option<Reply>> {
    let (compiled, message, files) = (channel.number()? == 1, channel.text()?, channel.files()?);
    if !compiled {
        return Ok(Some(Err(message)));
    }
    let classes = files.into_iter().map(|(path, bytes)| Some((RelPath::new(&path)?, bytes.into())));
    Ok(classes.collect::<Option<_>>().map(Ok))
}
