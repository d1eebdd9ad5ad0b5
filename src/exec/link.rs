//! The grader's end of one supervisor.

use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::protocol::{self, Plan, READY, Request};
use super::{Exchange, Scratch, platform, supervisor};
use crate::error::Fault;
use crate::model::Execution;

/// The supervisors at work; `None` once we have been interrupted.
static RUNNING: Mutex<Option<Vec<Weak<Supervisor>>>> = Mutex::new(Some(Vec::new()));

struct Supervisor {
    process: Mutex<Child>,
    lifeline: Mutex<Option<BufWriter<ChildStdin>>>,
}

/// Dropping it kills the program, waits until that is done, and removes its folder.
pub struct Link {
    supervisor: Arc<Supervisor>,
    pub output: ChildStdout,
    report: Mutex<Option<BufReader<ChildStderr>>>,
    pub home: Scratch,
}

impl Link {
    pub fn start(plan: Plan, home: Scratch) -> Result<Self, Fault> {
        let cannot_start = |cause| Fault(format!("cannot start the sandbox: {cause}"));
        let mut process = (platform::own_binary().map_err(cannot_start)?)
            .arg(supervisor::ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(cannot_start)?;
        let link = Self {
            output: process.stdout.take().expect("piped above"),
            report: Mutex::new(process.stderr.take().map(BufReader::new)),
            supervisor: Arc::new(Supervisor {
                lifeline: Mutex::new(process.stdin.take().map(BufWriter::new)),
                process: Mutex::new(process),
            }),
            home,
        };
        {
            let mut running = lock(&RUNNING);
            let running = running.as_mut().ok_or_else(interrupted)?;
            running.retain(|each| each.strong_count() > 0);
            running.push(Arc::downgrade(&link.supervisor));
        }
        link.send(&Request::Plan(Box::new(plan))).map_err(cannot_start)?;
        Ok(link)
    }

    /// Never waits for the program: the supervisor queues what it is sent.
    pub fn send(&self, request: &Request<'_>) -> io::Result<()> {
        let mut lifeline = lock(&self.supervisor.lifeline);
        let lifeline = lifeline.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        request.write(lifeline)?;
        lifeline.flush()
    }

    /// Gives a planned run its input, and waits for it to end.
    pub fn run(&self, exchange: Exchange<'_>) -> Result<Execution, Fault> {
        let files = (exchange.files.iter())
            .flat_map(|&(name, bytes)| [Request::Name(name.into()), Request::File(bytes.into())]);
        let rest = [Request::Input(exchange.stdin.into()), Request::Start];
        // A supervisor that stops listening has finished early, and its report says why.
        let _ = files.chain(rest).try_for_each(|request| self.send(&request));
        self.report()
    }

    /// Waits until the supervisor of a series can take a plan, or has failed.
    pub fn is_ready(&self) -> bool {
        let mut said = [0];
        lock(&self.report).as_mut().is_some_and(|stream| stream.read_exact(&mut said).is_ok())
            && said == [READY]
    }

    /// Has the program killed, if it is still running.
    pub fn cut(&self) {
        self.supervisor.cut();
    }

    /// Waits for the program to end.
    pub fn report(&self) -> Result<Execution, Fault> {
        let mut stream = lock(&self.report).take().ok_or_else(interrupted)?;
        let report = protocol::read_report(&mut stream);
        *lock(&self.report) = report.is_ok().then_some(stream);
        if lock(&RUNNING).is_none() {
            return Err(interrupted());
        }
        report.unwrap_or_else(|_| {
            self.cut();
            let status = lock(&self.supervisor.process).wait();
            let status = status.map_or_else(|cause| cause.to_string(), |code| code.to_string());
            Err(Fault(format!("the sandbox ended without a report ({status})")))
        })
    }

    /// Why the supervisor stopped listening.
    pub fn failure(&self) -> Fault {
        self.report().err().unwrap_or_else(|| Fault::new("the sandbox stopped early"))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // With nobody to read it, a long report would keep the supervisor waiting.
        lock(&self.report).take();
        self.cut();
        let _ = lock(&self.supervisor.process).wait();
    }
}

impl Supervisor {
    fn cut(&self) {
        lock(&self.lifeline).take();
    }
}

/// Kills every program, and refuses to start another.
pub fn cut_all() {
    let running = lock(&RUNNING).take().unwrap_or_default();
    let running: Vec<_> = running.iter().filter_map(Weak::upgrade).collect();
    running.iter().for_each(|supervisor| supervisor.cut());
    let deadline = Instant::now() + Duration::from_secs(5);
    for supervisor in running {
        while matches!(lock(&supervisor.process).try_wait(), Ok(None)) && Instant::now() < deadline
        {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

pub fn interrupted() -> Fault {
    Fault::new("interrupted")
}

/// None of our locks guards anything that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
