//! A JVM that runs one build's tests, under their full limits. `helpers/unit/` is its other half.

use std::io;

use super::feedback::{StackFrame, Thrown};
use super::installed::InstalledFramework;
use super::selector::{Selector, TestEngine};
use crate::lang::java::fresh::limit_reached;
use crate::lang::java::{JavaToolchain, flags};
use crate::lang::unit::UnitOutcome;
use crate::lang::wire::{Channel, HelperRequest};
use crate::prelude::*;
use crate::token::random_hex;

const START_CPU_MS: u64 = 20_000;

/// The framework's share of the heap.
const FRAMEWORK_MIB: u64 = 16;

/// In the order of `Outcome` in `helpers/unit/Wanted.java`. The last is the test's own timeout.
const OUTCOMES: [UnitOutcome; 6] = {
    use UnitOutcome::*;
    [Passed, Failed, Threw, Skipped, Refused, Unfinished]
};

const FLAGS: [&str; 2] = [
    // Most of the framework's code is never run again before the student's tests end.
    "-XX:CompileThresholdScaling=5",
    "-XX:MetaspaceSize=64m",
];

pub struct TestJvm {
    channel: Channel,
    token: Vec<u8>,
    started: BTreeSet<TestEngine>,
}

/// What the JVM said of one test.
#[derive(Default)]
pub struct Told {
    pub outcome: UnitOutcome,
    pub cpu_ms: u64,
    /// The number that a body which could not be compiled gave.
    pub unbuilt: Option<usize>,
    pub thrown: Vec<Thrown>,
    pub printed: Vec<u8>,
}

pub struct JvmAnswer {
    /// By their places in the request, in the order in which they began.
    pub tests: Vec<(usize, Told)>,
    pub ending: Ending,
    pub peak_memory_kib: u64,
    /// If it is fit for another test.
    pub jvm: Option<TestJvm>,
}

/// How a request came to an end.
enum Close {
    Done { is_clean: bool, peak_memory_kib: u64 },
    Stopped(Ending),
}

impl TestJvm {
    pub fn start(
        java: &JavaToolchain,
        framework: &InstalledFramework,
        class_path: &[PathBuf],
        data: &DataFiles,
        limits: Limits,
    ) -> Result<Self, Fault> {
        let heap_mib = limits.memory_mib + FRAMEWORK_MIB;
        let options = flags::heap(heap_mib).into_iter().chain(flags::generous_stacks());
        let mut command = framework
            .command(java, options.map(Into::into).chain(FLAGS.map(Into::into)).collect())?;
        command.readable.extend_from_slice(class_path);
        command.limits = flags::with_overhead(Limits {
            memory_mib: heap_mib,
            processes: limits.processes + 2,
            ..limits
        });
        let token = random_hex()?.into_bytes();
        let mut request = HelperRequest::new();
        let entries = class_path.iter().map(|path| path.to_string_lossy()).collect_vec();
        request.bytes(&token).number(flags::STACK_MIB as usize).texts(&entries);
        let channel = Channel::new(java.sandbox.spawn(&command, data)?);
        java.count(|counters| counters.test_jvms += 1);
        Self { channel, token, started: BTreeSet::new() }.prepare(&request)
    }

    /// For a request that runs nothing of a student's, so that its failure is ours.
    fn prepare(mut self, request: &HelperRequest) -> Result<Self, Fault> {
        let mut samples = Vec::new();
        let limits = Limits { cpu_ms: START_CPU_MS, ..Limits::default() };
        if let Ok(Close::Done { .. }) = self.converse(request, limits, &mut samples) {
            return Ok(self);
        }
        let mut said = self.channel.end()?.stderr;
        for thrown in samples.iter().flat_map(|(_, told)| &told.thrown) {
            said.extend(format!("{}: {}\n", thrown.class, thrown.message).bytes());
        }
        let fix = "check that its jars are of one release and suit this JDK, as `grader doctor` lists them";
        Err(Fault(format!("JUnit could not be started; {fix}:\n{}", excerpt(&said, 6, 200))))
    }

    /// All of the tests have one engine.
    pub fn run(mut self, selectors: &[Selector], limits: Limits) -> Result<JvmAnswer, Fault> {
        let engine = selectors[0].engine;
        if self.started.insert(engine) {
            self = self.prepare(HelperRequest::new().bytes(engine.name()))?;
        }
        let (selectors, mut tests) =
            (selectors.iter().map(Selector::to_string).collect_vec(), Vec::new());
        let close =
            self.converse(HelperRequest::new().bytes("").texts(&selectors), limits, &mut tests);
        tests.retain(|(index, _)| *index < selectors.len());
        let (ending, peak_memory_kib) = match close {
            Ok(Close::Done { is_clean, peak_memory_kib }) => {
                return Ok(JvmAnswer {
                    tests,
                    ending: Ending::Exited(0),
                    peak_memory_kib,
                    jvm: is_clean.then_some(self),
                });
            }
            Ok(Close::Stopped(ending)) => (ending, self.channel.end()?.usage.peak_memory_kib),
            Err(_) => {
                let execution = self.channel.end()?;
                // It may have passed, but not been torn down.
                tests.last_mut().into_iter().for_each(|(_, told)| told.thrown.clear());
                (
                    limit_reached(&execution).unwrap_or(execution.ending),
                    execution.usage.peak_memory_kib,
                )
            }
        };
        tests.last_mut().into_iter().for_each(|(_, told)| told.outcome = UnitOutcome::Unfinished);
        Ok(JvmAnswer { tests, ending, peak_memory_kib, jvm: None })
    }

    /// Each test gets the time and the output that `limits` allow.
    fn converse(
        &mut self,
        request: &HelperRequest,
        limits: Limits,
        tests: &mut Vec<(usize, Told)>,
    ) -> io::Result<Close> {
        let token = &self.token;
        self.channel.ask(Some(request), limits.cpu_ms, |channel| {
            // What a class prints while it is set up goes to its first test.
            let mut early = Vec::new();
            loop {
                let printed = tests.last_mut().map_or(&mut early, |(_, told)| &mut told.printed);
                if !channel.skip_to(token, printed, limits.output_bytes)? {
                    return Ok(Close::Stopped(Ending::OutputLimit));
                }
                let kind = channel.count()?;
                if kind == u64::from(b'D') {
                    return Ok(Close::Done {
                        is_clean: channel.number()? == 1,
                        peak_memory_kib: channel.count()?,
                    });
                }
                let index = channel.count()? as usize;
                let at = tests
                    .iter()
                    .rposition(|(known, _)| *known == index)
                    .filter(|_| kind == u64::from(b'E'));
                let at = at.unwrap_or_else(|| {
                    tests.push((
                        index,
                        Told { printed: std::mem::take(&mut early), ..Told::default() },
                    ));
                    tests.len() - 1
                });
                if kind == u64::from(b'B') {
                    channel.allow(limits.cpu_ms);
                } else if read_end(channel, &mut tests[at].1)? == UnitOutcome::Unfinished {
                    // Its thread may be running still.
                    tests.truncate(at + 1);
                    return Ok(Close::Stopped(Ending::OwnTimeout));
                }
            }
        })
    }
}

fn read_end(channel: &mut Channel, told: &mut Told) -> io::Result<UnitOutcome> {
    let outcome = *OUTCOMES.get(channel.count()? as usize).ok_or(io::ErrorKind::InvalidData)?;
    (told.outcome, told.cpu_ms, told.unbuilt) =
        (outcome, channel.count()?, channel.text()?.parse().ok());
    let frame = |channel: &mut Channel| {
        io::Result::Ok(StackFrame {
            class: channel.text()?,
            method: channel.text()?,
            file: channel.text()?,
            line: channel.count()? as usize,
        })
    };
    let thrown = |channel: &mut Channel| {
        let (class, message) = (channel.text()?, channel.text()?);
        let values = channel.list(Channel::text)?.into_iter().collect_tuple();
        io::Result::Ok(Thrown { class, message, values, frames: channel.list(frame)? })
    };
    told.thrown = channel.list(thrown)?;
    Ok(outcome)
}
