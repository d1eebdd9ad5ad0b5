//! A JVM that runs one owner's programs many times.
//!
//! It has a small part of a fresh JVM's time, heap and stack, and dies on reaching any of them,
//! so it never gives a verdict about a limit. `helpers/Worker.java` is its other half.

use std::io;
use std::sync::Mutex;

use memchr::memmem;

use super::archive::ClassArchive;
use super::reuse::Reusable;
use super::shelf::Shelf;
use super::{JavaToolchain, flags};
use crate::exec::Exchange;
use crate::lang::toolchain::Invocation;
use crate::lang::wire::{Channel, HelperRequest};
use crate::prelude::*;
use crate::threads::lock;

const MAIN_CLASS: &str = "grader.warm.Worker";
const SAMPLE_CLASS: &str = "grader.warm.WarmUp";

/// Where a fresh JVM would have said something else: our classes show in a stack trace or a failed
/// cast, and a lambda's name counts those of earlier runs.
const SIGNS_OF_REUSE: [&[u8]; 2] = [b"grader.warm.", b"$$Lambda"];

const FLAGS: [&str; 9] = [
    flags::QUICK_JIT,
    // Most of what would be compiled is never run again before the student's tests end.
    "-XX:CompileThresholdScaling=5",
    "-Xms16m",
    "-XX:MetaspaceSize=48m",
    // Identity hashes in sequence, so that they can be counted.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=3",
    // A stack overflow ends the JVM, whether or not the program would have caught it.
    "-XX:AbortVMOnException=java.lang.StackOverflowError",
    "-XX:+SuppressFatalErrorMessage",
    // Calling main through a method handle would draw identity hashes.
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

const START_CPU_MS: u64 = 10_000;

const STARTS_WITHOUT_ARCHIVE: usize = 8;

/// What a write to a real pipe is taken to cost, generously. Here it costs nothing.
const WRITE_MICROS: u64 = 10;

const MOST_OUTPUT_BYTES: u64 = 8 << 20;

const MOST_WRITTEN_MIB: u64 = 16;

/// For its copies of data files, and for what earlier runs left open.
const OWN_DISK_MIB: u64 = 32;

pub struct WarmJvm {
    channel: Channel,
    shelf: Shelf,
    heap_mib: u64,
    disk_mib: u64,
    /// In the order sent, which is how the worker knows them.
    programs: Vec<Arc<Reusable>>,
}

/// Ample for a fresh JVM to start in.
pub const ROOMY_CPU_MS: u64 = 1000;

/// The most CPU time that a warm run may take. `None` if the limits are so tight that a fresh
/// JVM's start-up could decide the verdict.
pub fn budget_ms(limits: &Limits) -> Option<u64> {
    let is_roomy =
        limits.cpu_ms >= ROOMY_CPU_MS && limits.memory_mib >= 32 && limits.processes >= 1;
    is_roomy.then(|| (limits.cpu_ms / 4).min(750))
}

fn heap_mib(limits: &Limits) -> u64 {
    (limits.memory_mib / 2).min(256)
}

/// Where warm JVMs come from. One that is started early warms itself up on the JDK's own classes.
#[derive(Default)]
pub struct WarmJvms {
    /// No program has been near them.
    early: Mutex<Vec<WarmJvm>>,
    /// The next will probably be wanted for the same.
    last_limits: Mutex<Limits>,
    archive: ClassArchive,
}

impl WarmJvms {
    /// A large class's second JVM makes the archive, on the core that is free while the compiler starts.
    pub fn expect_students(&self, students: usize) {
        if students > STARTS_WITHOUT_ARCHIVE {
            self.archive.count_as_started(STARTS_WITHOUT_ARCHIVE - 1);
        }
    }

    /// Unless `most` are waiting already.
    pub fn start_early(&self, java: &JavaToolchain, most: usize) {
        if lock(&self.early).len() < most {
            let limits = *lock(&self.last_limits);
            let jvm = WarmJvm::start(java, &self.archive, &limits);
            lock(&self.early).extend(jvm);
        }
    }

    pub fn take(&self, java: &JavaToolchain, limits: &Limits) -> Option<WarmJvm> {
        *lock(&self.last_limits) = *limits;
        let early = lock(&self.early).pop();
        let early =
            early.filter(|it| (it.heap_mib, it.disk_mib) == (heap_mib(limits), limits.disk_mib));
        let mut jvm = early.or_else(|| WarmJvm::start(java, &self.archive, limits))?;
        java.count(|counters| counters.warm_jvms += 1);
        (jvm.channel.ask(Some(&HelperRequest::new()), START_CPU_MS, Channel::number).ok()? == 1)
            .then_some(jvm)
    }
}

impl WarmJvm {
    /// Does not wait for it to be ready.
    fn start(java: &JavaToolchain, archive: &ClassArchive, limits: &Limits) -> Option<Self> {
        let heap_mib = heap_mib(limits);
        let heap = format!("-Xmx{heap_mib}m");
        let (shelf, disk_mib) = (Shelf::new(&java.sandbox)?, limits.disk_mib);
        let limits = Limits {
            memory_mib: heap_mib + flags::OVERHEAD_MIB,
            processes: flags::OWN_THREADS + 4,
            disk_mib: disk_mib.saturating_add(OWN_DISK_MIB),
            ..*limits
        };
        let options = [&FLAGS[..], &[&heap]].concat();
        let mut command = java.helper(&options, &[MAIN_CLASS], shelf.path(), limits)?;
        let sample = || java.helper(&options, &[SAMPLE_CLASS], shelf.path(), limits);
        archive.add_to(&mut command, &java.sandbox, STARTS_WITHOUT_ARCHIVE, sample);
        let channel = Channel::new(java.sandbox.spawn(&command, &NO_DATA).ok()?);
        Some(Self { channel, shelf, heap_mib, disk_mib, programs: Vec::new() })
    }

    /// Whether all that fits in this JVM would fit within `limits`, and it refuses no write
    /// that they allow.
    pub fn suits(&self, limits: &Limits) -> bool {
        self.heap_mib <= heap_mib(limits) && self.disk_mib >= limits.disk_mib
    }

    /// `None` if only a fresh JVM can say. After an error this one is dead.
    pub fn run(
        &mut self,
        java: &JavaToolchain,
        program: &Arc<Reusable>,
        main_class: &str,
        invocation: Invocation<'_>,
        budget_ms: u64,
    ) -> io::Result<Option<Execution>> {
        let Invocation { args, exchange, limits, .. } = invocation;
        let needs_folder = program.uses_files || !exchange.collect.is_empty();
        let given = if needs_folder { exchange } else { Exchange::default() };
        let Some(data) = self.shelf.stock(&java.sandbox, &java.originals, given) else {
            return Ok(None);
        };
        let mut request = HelperRequest::new();
        match self.programs.iter().position(|sent| Arc::ptr_eq(sent, program)) {
            Some(number) => drop(request.number(number)),
            None => {
                request.number(self.programs.len()).files(program.classes.iter());
                self.programs.push(program.clone());
            }
        }
        (request.bytes(main_class).bytes(&program.main.declarer))
            .number(program.main.takes_arguments.into())
            .texts(args)
            .bytes(exchange.stdin)
            .number(exchange.echo.into())
            .number(needs_folder.into())
            .number(data.len());
        for file in data {
            request.bytes(file.path).bytes(file.name_on_shelf).number(file.is_copied.into());
        }
        (request.files(given.files.iter().copied()))
            .texts(exchange.collect)
            .number(limits.output_bytes.min(MOST_OUTPUT_BYTES) as usize)
            .number((limits.disk_mib.min(2 * MOST_WRITTEN_MIB) << 20) as usize / 2);
        let execution = self.channel.ask(Some(&request), budget_ms, read_reply)?;
        Ok(execution.filter(|execution| {
            let outputs =
                [&execution.stdout, &execution.stderr].into_iter().chain(execution.files.values());
            execution.usage.cpu_ms <= budget_ms
                && (outputs.cartesian_product(SIGNS_OF_REUSE))
                    .all(|(output, sign)| memmem::find(output, sign).is_none())
        }))
    }
}

fn read_reply(channel: &mut Channel) -> io::Result<Option<Execution>> {
    if channel.number()? != 1 {
        return Ok(None);
    }
    let code = channel.number()?;
    let (cpu, wall, waited) = (channel.count()?, channel.count()?, channel.count()?);
    let (peak_memory_kib, writes) = (channel.count()?, channel.count()?);
    Ok(Some(Execution {
        ending: Ending::Exited(if cfg!(unix) { code & 0xFF } else { code }),
        stdout: channel.bytes()?,
        stderr: channel.bytes()?,
        files: channel.files()?.into_iter().collect(),
        usage: Usage {
            cpu_ms: (cpu + writes * WRITE_MICROS).div_ceil(1000),
            wall_ms: wall.div_ceil(1000),
            waited_ms: waited / 1000,
            peak_memory_kib,
        },
    }))
}
