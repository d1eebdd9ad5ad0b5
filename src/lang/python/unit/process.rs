//! An interpreter that runs one build's tests. `_grader/serving.py` is its other half.

use std::io;

use serde_json::{Value, json};

use crate::exec::{Command, Sandbox};
use crate::lang::unit::UnitOutcome;
use crate::lang::wire::{Channel, HelperRequest};
use crate::prelude::*;
use crate::token::random_hex;

const START_CPU_MS: u64 = 20_000;

/// For pytest to read its settings and load its plug-ins, which costs no test any time.
const SET_UP_CPU_MS: u64 = 1500;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum PyEvent {
    Ready {
        folder: String,
        memory_kib: u64,
    },
    /// The framework is set up, and is about to import the file.
    Importing,
    Loaded {
        cpu_ms: u64,
        memory_kib: u64,
    },
    Begin {
        index: usize,
    },
    Result(PyResult),
    /// From the process that ran the tests.
    Finished {
        memory_kib: u64,
        is_last: bool,
    },
    /// From the parent of a fork. A status below 0 is a signal.
    Ended {
        status: i32,
        is_clean: bool,
    },
}

/// What the interpreter said of one test.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PyResult {
    pub index: usize,
    pub outcome: UnitOutcome,
    pub cpu_ms: u64,
    /// The class of an error that no assertion raised.
    pub error: String,
    pub message: String,
    pub values: Option<(String, String)>,
    /// Files, lines and functions, outermost first.
    pub frames: Vec<(String, usize, String)>,
    pub credit: Option<f64>,
    pub is_out_of_memory: bool,
    #[serde(skip)]
    pub printed: Vec<u8>,
}

impl PyResult {
    fn leave_out(&mut self, folder: &str) {
        let inside = format!("{folder}{}", std::path::MAIN_SEPARATOR);
        let plain = |text: &str| text.replace(&inside, "").replace(folder, ".");
        self.message = plain(&self.message);
        self.values =
            self.values.take().map(|(expected, actual)| (plain(&expected), plain(&actual)));
        self.printed = plain(&String::from_utf8_lossy(&self.printed)).into_bytes();
    }
}

pub struct PyAnswer {
    /// In the order in which they began.
    pub results: Vec<PyResult>,
    pub ending: Ending,
    /// Beyond the framework's own.
    pub memory_kib: u64,
    /// If it is fit for another test.
    pub process: Option<PyTestProcess>,
}

/// What importing a file took. Each of its tests is charged with that, as if it ran alone.
#[derive(Default)]
struct ImportCost {
    cpu_ms: u64,
    memory_kib: u64,
    printed: Vec<u8>,
}

pub struct PyTestProcess {
    channel: Channel,
    token: Vec<u8>,
    /// Its working folder, which no report may name.
    folder: String,
    framework_kib: u64,
    /// The request that imported the file which it has now.
    file: Option<Value>,
    import: ImportCost,
}

/// How a request came to an end.
enum PyClose {
    Done { is_clean: bool },
    Stopped(Ending),
}

impl PyTestProcess {
    /// Nothing of a student's runs yet, so a failure is ours.
    pub fn start(
        sandbox: &Sandbox,
        command: &Command,
        folder: &DataFiles,
        start: &Value,
    ) -> Result<Self, Fault> {
        let (channel, token) = (Channel::new(sandbox.spawn(command, folder)?), random_hex()?);
        let request = message(&json!({ "token": token, "build": start }));
        let (token, mut said) = (token.into_bytes(), Vec::new());
        let mut process = Self {
            channel,
            token,
            folder: String::new(),
            framework_kib: 0,
            file: None,
            import: ImportCost::default(),
        };
        let first = process.channel.ask(Some(&request), START_CPU_MS, |channel| {
            next_event(channel, &process.token, &mut said, Limits::default())
        });
        if let Ok(Some(PyEvent::Ready { folder, memory_kib })) = first {
            return Ok(Self { folder, framework_kib: memory_kib, ..process });
        }
        said.extend(process.channel.end()?.stderr);
        let fix = "check that it works with this Python, as `grader doctor` shows them";
        Err(Fault(format!(
            "the test framework could not be started; {fix}:\n{}",
            both_ends(&said, 8, 200)
        )))
    }

    /// `None` if the file that it had before has left its mark.
    pub fn ready_for(mut self, file: &Value) -> Option<Self> {
        if self.file.as_ref().is_none_or(|own| own == file) {
            return Some(self);
        }
        let left =
            self.channel.ask(Some(&message(&json!({ "tests": [] }))), START_CPU_MS, |channel| {
                next_event(channel, &self.token, &mut Vec::new(), Limits::default())
            });
        matches!(left, Ok(Some(PyEvent::Ended { is_clean: true, .. })))
            .then_some(Self { file: None, ..self })
    }

    /// Imports the `file`, unless it has already, and runs its `tests`.
    pub fn run(mut self, file: &Value, tests: &Value, limits: Limits) -> Result<PyAnswer, Fault> {
        let (mut results, mut memory_kib) = (Vec::new(), 0);
        let close = match self.load(file, limits) {
            Ok(None) => self.converse(tests, limits, &mut results, &mut memory_kib),
            Ok(Some(ending)) => Ok(PyClose::Stopped(ending)),
            Err(error) => Err(error),
        };
        let memory_kib = memory_kib.max(self.import.memory_kib).saturating_sub(self.framework_kib);
        if results.is_empty() {
            results.push(PyResult { printed: self.import.printed.clone(), ..PyResult::default() });
        }
        results.iter_mut().for_each(|result| result.leave_out(&self.folder));
        let is_too_big =
            memory_kib > limits.memory_kib() || results.iter().any(|it| it.is_out_of_memory);
        let ending = match close {
            Ok(_) if is_too_big => Ending::MemoryLimit,
            Ok(PyClose::Done { is_clean: true }) => {
                return Ok(PyAnswer {
                    results,
                    ending: Ending::Exited(0),
                    memory_kib,
                    process: Some(self),
                });
            }
            Ok(PyClose::Done { is_clean: false }) => match self.channel.end()?.ending {
                limit @ (Ending::DiskLimit | Ending::ProcessLimit) => limit,
                _ => {
                    return Ok(PyAnswer {
                        results,
                        ending: Ending::Exited(0),
                        memory_kib,
                        process: None,
                    });
                }
            },
            Ok(PyClose::Stopped(ending)) => ending,
            Err(_) => self.channel.end()?.ending,
        };
        if ending == Ending::MemoryLimit {
            results.truncate(
                results.iter().position(|it| it.is_out_of_memory).map_or(usize::MAX, |at| at + 1),
            );
        }
        // It may have passed, but not been torn down.
        results.last_mut().into_iter().for_each(|last| {
            *last = PyResult {
                index: last.index,
                printed: std::mem::take(&mut last.printed),
                ..PyResult::default()
            };
        });
        Ok(PyAnswer { results, ending, memory_kib, process: None })
    }

    /// Gives how it ended, if it did.
    fn load(&mut self, file: &Value, limits: Limits) -> io::Result<Option<Ending>> {
        if self.file.replace(file.clone()).is_some() {
            return Ok(None);
        }
        let Self { channel, token, import, .. } = self;
        *import = ImportCost::default();
        channel.ask(Some(&message(file)), limits.cpu_ms + SET_UP_CPU_MS, |channel| {
            loop {
                match next_event(channel, token, &mut import.printed, limits)? {
                    Some(PyEvent::Importing) => channel.allow(limits.cpu_ms),
                    Some(PyEvent::Loaded { cpu_ms, memory_kib }) => {
                        (import.cpu_ms, import.memory_kib) = (cpu_ms, memory_kib);
                        return Ok(None);
                    }
                    other => return ending_in(other).map(Some),
                }
            }
        })
    }

    /// Each test gets the time and the output that `limits` allow.
    fn converse(
        &mut self,
        tests: &Value,
        limits: Limits,
        results: &mut Vec<PyResult>,
        peak_kib: &mut u64,
    ) -> io::Result<PyClose> {
        let Self { channel, token, import, .. } = self;
        let (mut early, mut is_finished) = (import.printed.clone(), false);
        channel.ask(Some(&message(tests)), limits.cpu_ms, |channel| {
            loop {
                let printed = results.last_mut().map_or(&mut early, |it| &mut it.printed);
                match next_event(channel, token, printed, limits)? {
                    Some(PyEvent::Begin { index }) => {
                        let known = results
                            .iter()
                            .position(|it| it.index == index)
                            .map(|at| results.remove(at));
                        results.push(known.unwrap_or_else(|| PyResult {
                            index,
                            printed: std::mem::take(&mut early),
                            ..PyResult::default()
                        }));
                        channel.allow(limits.cpu_ms);
                    }
                    Some(PyEvent::Result(told)) => {
                        let own = results
                            .iter_mut()
                            .find(|it| it.index == told.index)
                            .ok_or(io::ErrorKind::InvalidData)?;
                        *own = PyResult {
                            printed: std::mem::take(&mut own.printed),
                            cpu_ms: told.cpu_ms + import.cpu_ms,
                            ..told
                        };
                    }
                    Some(PyEvent::Finished { memory_kib, is_last }) => {
                        (*peak_kib, is_finished) = (memory_kib, true);
                        if is_last {
                            return Ok(PyClose::Done { is_clean: false });
                        }
                    }
                    Some(PyEvent::Ended { status, is_clean }) if is_finished => {
                        return Ok(PyClose::Done { is_clean: is_clean && status == 0 });
                    }
                    other => return ending_in(other).map(PyClose::Stopped),
                }
            }
        })
    }
}

fn message(content: &Value) -> HelperRequest {
    let mut request = HelperRequest::new();
    request.bytes(content.to_string());
    request
}

/// `None` once `printed` holds more than a test may print.
fn next_event(
    channel: &mut Channel,
    token: &[u8],
    printed: &mut Vec<u8>,
    limits: Limits,
) -> io::Result<Option<PyEvent>> {
    if !channel.skip_to(token, printed, limits.output_bytes)? {
        return Ok(None);
    }
    Ok(Some(serde_json::from_slice(&channel.bytes()?)?))
}

fn ending_in(event: Option<PyEvent>) -> io::Result<Ending> {
    match event {
        None => Ok(Ending::OutputLimit),
        Some(PyEvent::Ended { status, .. }) if status < 0 => Ok(Ending::Signalled(-status)),
        Some(PyEvent::Ended { status, .. }) => Ok(Ending::Exited(status)),
        Some(_) => Err(io::ErrorKind::InvalidData.into()),
    }
}
