//! The supervisor's threads, one for each pipe, so that no pipe can hold up another.

use std::io::{self, PipeReader, Read, Write};
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::failed;
use super::meter::Allowance;
use crate::exec::platform::{self, Tree};
use crate::exec::protocol::{Message, Plan};
use crate::prelude::*;
use crate::threads::lock;

/// The program's standard input and output.
pub struct StandardStreams {
    pub stdin: Stdio,
    pub stdout_end: Stdio,
    /// Our end, unless the output goes straight to the grader.
    pub stdout: Option<Box<dyn Read + Send>>,
    /// The most that the echo can add to the output.
    pub most_echoed: u64,
}

impl StandardStreams {
    /// Only a resident has no `input`.
    pub fn open(plan: &Plan, input: Option<Vec<u8>>, tree: &mut Tree) -> Result<Self, Fault> {
        let Some(input) = input else {
            let (stdin, stdout_end) = (Stdio::piped(), Stdio::inherit());
            return Ok(Self { stdin, stdout_end, stdout: None, most_echoed: 0 });
        };
        let (stdout, stdout_end) = io::pipe().map_err(failed("open a pipe"))?;
        let (most_echoed, stdin) = if plan.echoes() {
            (input.len() as u64 + 1, tree.open_console(plan, input, &stdout_end)?.into())
        } else {
            // With a pipe, how much a program finds ready would depend on timing.
            let file = platform::input_file(&input, &plan.scratch_root);
            (0, file.map_err(cannot("write", &plan.scratch_root))?.into())
        };
        let stdout: Box<dyn Read + Send> =
            if plan.echoes() { Box::new(InBatches(stdout)) } else { Box::new(stdout) };
        Ok(Self { stdin, stdout_end: stdout_end.into(), stdout: Some(stdout), most_echoed })
    }
}

/// A dialogue is many small writes, and to wake for each would cost more than the writes do.
struct InBatches(PipeReader);

impl Read for InBatches {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        if (1..buffer.len()).contains(&length) {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(length)
    }
}

/// What the threads have to tell the one that watches the program.
#[derive(Default)]
pub struct Signals(Mutex<State>);

#[derive(Default)]
struct State {
    program: Option<u32>,
    is_stopped: bool,
    limit: Option<Ending>,
    allowance: Option<Allowance>,
}

impl Signals {
    pub fn arm(&self, program: u32) {
        lock(&self.0).program = Some(program);
    }

    /// Once the program has been waited for, its id may be given to another.
    pub fn disarm(&self) {
        lock(&self.0).program = None;
    }

    /// Kills the program now. The first limit given is the one reported.
    pub fn stop(&self, limit: Option<Ending>) {
        let mut state = lock(&self.0);
        state.is_stopped = true;
        state.limit = state.limit.or(limit);
        if let Some(program) = state.program {
            platform::kill_group(program);
        }
    }

    pub fn is_stopped(&self) -> bool {
        lock(&self.0).is_stopped
    }

    pub fn limit(&self) -> Option<Ending> {
        lock(&self.0).limit
    }

    pub fn take_allowance(&self) -> Option<Allowance> {
        lock(&self.0).allowance.take()
    }
}

/// Passes a resident's input on, and kills the program when told to or when the lifeline closes.
pub fn listen(stdin: Option<ChildStdin>, signals: &Arc<Signals>) -> io::Result<()> {
    let (queue, queued) = mpsc::channel::<Vec<u8>>();
    if let Some(mut stdin) = stdin {
        thread::Builder::new()
            .spawn(move || queued.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
    }
    let signals = Arc::clone(signals);
    thread::Builder::new().spawn(move || {
        loop {
            match Message::read(&mut io::stdin()) {
                // A program may close its input unread; the rest is then dropped.
                Ok(Message::Input(bytes)) => drop(queue.send(bytes.into_owned())),
                Ok(Message::Allow(cpu_ms)) => lock(&signals.0).allowance = Some(Allowance(cpu_ms)),
                _ => return signals.stop(None),
            }
        }
    })?;
    Ok(())
}

/// One of the program's output streams, being read.
pub struct Capture {
    kept: Arc<Mutex<Vec<u8>>>,
    /// Disconnects at the end of the stream.
    reading: Receiver<()>,
}

impl Capture {
    /// Kills the program at the first byte beyond `cap`.
    pub fn capped(
        pipe: impl Read + Send + 'static,
        cap: u64,
        signals: &Arc<Signals>,
    ) -> io::Result<Self> {
        let signals = Arc::clone(signals);
        Self::start(pipe, cap, move |_| signals.stop(Some(Ending::OutputLimit)))
    }

    /// Keeps no more than fits in a pipe, so that the report never waits to be read.
    pub fn opening(pipe: impl Read + Send + 'static) -> io::Result<Self> {
        const KEPT: u64 = 3000;
        Self::start(pipe, KEPT, |rest| drop(io::copy(rest, &mut io::sink())))
    }

    fn start(
        mut pipe: impl Read + Send + 'static,
        cap: u64,
        on_excess: impl FnOnce(&mut dyn Read) + Send + 'static,
    ) -> io::Result<Self> {
        let (done, reading) = mpsc::channel();
        let kept = Arc::new(Mutex::new(Vec::new()));
        let mut keeper = Keeper(Arc::clone(&kept));
        thread::Builder::new().spawn(move || {
            let _done = done;
            let _ = io::copy(&mut pipe.by_ref().take(cap), &mut keeper);
            if pipe.read_exact(&mut [0]).is_ok() {
                on_excess(&mut pipe);
            }
        })?;
        Ok(Self { kept, reading })
    }

    /// Call when the whole tree is dead.
    pub fn finish(self) -> Vec<u8> {
        // Where a descendant can escape us, it could hold the pipe open for ever.
        let _ = self.reading.recv_timeout(Duration::from_secs(10));
        std::mem::take(&mut lock(&self.kept))
    }
}

struct Keeper(Arc<Mutex<Vec<u8>>>);

impl Write for Keeper {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
