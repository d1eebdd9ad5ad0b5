//! The grader's end of one supervisor.

use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, Stdio};
use std::sync::{Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::cores::Cores;
use super::protocol::{self, ASLEEP, AWAKE, Message, Plan, READY};
use super::{Scratch, platform, supervisor};
use crate::prelude::*;
use crate::threads::lock;

/// The supervisors at work; `None` once we have been interrupted.
static RUNNING: Mutex<Option<Vec<Weak<Supervisor>>>> = Mutex::new(Some(Vec::new()));

struct Supervisor {
    process: Mutex<Child>,
    lifeline: Mutex<Option<BufWriter<ChildStdin>>>,
}

/// Dropping it kills the program, waits until that is done, and removes its folder.
pub struct SupervisorClient {
    supervisor: Arc<Supervisor>,
    report: Mutex<Option<ReportStream>>,
    cores: Arc<Cores>,
    pub home: Scratch,
}

enum ReportStream {
    Unread(BufReader<ChildStderr>),
    /// A resident's, since the thread that waits for one is reading its output.
    Followed(JoinHandle<BufReader<ChildStderr>>),
}

/// Reads up to the report, and lends the program's core for as long as it sleeps.
fn follow(mut stream: BufReader<ChildStderr>, cores: &Cores) -> BufReader<ChildStderr> {
    let mut nap = None;
    loop {
        match stream.fill_buf().map(|bytes| bytes.first().copied()) {
            Ok(Some(ASLEEP)) => nap = Some(cores.lend()),
            Ok(Some(AWAKE)) => nap.take().into_iter().for_each(|nap| nap.wake()),
            _ => return stream,
        }
        stream.consume(1);
    }
}

impl SupervisorClient {
    pub fn start(
        plan: Plan,
        home: Scratch,
        stdout: Stdio,
        cores: &Arc<Cores>,
    ) -> Result<Self, Fault> {
        let mut process = (platform::own_binary().map_err(Self::cannot_start)?)
            .arg(supervisor::ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(stdout)
            .stderr(Stdio::piped())
            .spawn()
            .map_err(Self::cannot_start)?;
        let stream = BufReader::new(process.stderr.take().expect("piped above"));
        let client = Self {
            report: Mutex::new(Some(ReportStream::Unread(stream))),
            cores: Arc::clone(cores),
            supervisor: Arc::new(Supervisor {
                lifeline: Mutex::new(process.stdin.take().map(BufWriter::new)),
                process: Mutex::new(process),
            }),
            home,
        };
        {
            let mut running = lock(&RUNNING);
            let running = running.as_mut().ok_or_else(Fault::interrupted)?;
            running.retain(|each| each.strong_count() > 0);
            running.push(Arc::downgrade(&client.supervisor));
        }
        client.send([Message::Plan(Box::new(plan))]).map_err(Self::cannot_start)?;
        Ok(client)
    }

    pub fn cannot_start(cause: io::Error) -> Fault {
        Fault(format!("cannot start the sandbox: {cause}"))
    }

    /// Call before a resident starts.
    pub fn follow_in_background(&self) -> io::Result<()> {
        let (mut report, cores) = (lock(&self.report), Arc::clone(&self.cores));
        if let Some(ReportStream::Unread(stream)) = report.take() {
            let follower = thread::Builder::new().spawn(move || follow(stream, &cores))?;
            *report = Some(ReportStream::Followed(follower));
        }
        Ok(())
    }

    /// Never waits for the program: the supervisor queues what it is sent.
    pub fn send<'a>(&self, messages: impl IntoIterator<Item = Message<'a>>) -> io::Result<()> {
        let mut lifeline = lock(&self.supervisor.lifeline);
        let lifeline = lifeline.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        messages.into_iter().try_for_each(|message| message.write(lifeline))?;
        lifeline.flush()
    }

    /// Waits until a fork server can take a plan, or has failed.
    pub fn is_ready(&self) -> bool {
        let mut said = [0];
        let Some(ReportStream::Unread(stream)) = &mut *lock(&self.report) else { return false };
        stream.read_exact(&mut said).is_ok() && said == [READY]
    }

    /// Has the program killed, if it is still running.
    pub fn cut(&self) {
        self.supervisor.cut();
    }

    /// Waits for the program to end.
    pub fn report(&self) -> Result<Execution, Fault> {
        let stream = lock(&self.report).take().ok_or_else(Fault::interrupted)?;
        let mut stream = match stream {
            ReportStream::Unread(stream) => follow(stream, &self.cores),
            ReportStream::Followed(follower) => {
                follower.join().map_err(|_| Fault::interrupted())?
            }
        };
        let report = protocol::read_report(&mut stream);
        *lock(&self.report) = report.is_ok().then_some(ReportStream::Unread(stream));
        if lock(&RUNNING).is_none() {
            return Err(Fault::interrupted());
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

impl Drop for SupervisorClient {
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
