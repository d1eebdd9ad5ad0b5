//! The process that starts one program, holds it to its limits and outlives all its descendants.

mod disk;
mod files;
mod meter;
mod streams;

use std::io::{self, BufWriter, ErrorKind, PipeReader, Read, Write};
use std::process::{self, Child, ExitCode};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use self::disk::Disk;
use self::meter::Meter;
use self::streams::{Capture, Signals, StandardStreams};
use super::platform::{self, Tree};
use super::protocol::{self, ASLEEP, AWAKE, Message, Mode, Plan};
use crate::prelude::*;

pub const ARGUMENT: &str = "--supervise";

/// How often the program is measured. Its exit is noticed at once.
const TICK: Duration = Duration::from_millis(20);

/// Near the end of its CPU time, which the kernel counts in hundredths of a second.
const SHORTEST_TICK: Duration = Duration::from_millis(10);

/// For compilers, and for residents with many threads to measure. Their limits are far above their need.
const SLOW_TICK: Duration = Duration::from_millis(100);
const MANY_THREADS: u64 = 8;

pub fn main() -> ExitCode {
    let report = supervise();
    match protocol::write_report(&mut BufWriter::new(io::stderr().lock()), &report) {
        Ok(()) if report.is_ok() => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn read_plan() -> Result<Plan, Fault> {
    match Message::read(&mut io::stdin()) {
        Ok(Message::Plan(plan)) => Ok(*plan),
        _ => Err(Fault::new("the supervisor is only for the grader's own use")),
    }
}

fn supervise() -> Result<Execution, Fault> {
    let mut plan = read_plan()?;
    platform::enter(&plan)?;
    if plan.mode == Mode::ForkServer {
        plan = platform::fork_for_each_run(plan.tier, read_plan)?;
    }
    let input = files::receive(&plan)?;
    let wanted = files::wanted(&plan);
    let disk = Disk::new(&plan)?;
    let signals = Arc::new(Signals::default());
    let mut tree = Tree::default();
    let streams = StandardStreams::open(&plan, input, &mut tree)?;
    let mut meter = Meter::new(&plan);

    let (mut child, stdout, stderr) = start(&plan, streams, &mut tree, &signals)?;
    let is_heavy = plan.mode == Mode::Resident && plan.command.limits.processes >= MANY_THREADS;
    let tick = if is_heavy || plan.command.is_compiler { SLOW_TICK } else { TICK };
    let stopped = watch(tick, &mut child, &mut tree, &mut meter, &disk, &signals);
    signals.disarm();
    let (status, totals) = tree.end(&mut child).map_err(failed("stop the program"))?;
    let usage = meter.close(totals);
    let (stdout, stderr) = (stdout.map(Capture::finish).unwrap_or_default(), stderr.finish());
    let cap = plan.command.limits.output_bytes;
    let has_said_too_much = stdout.len() as u64 > cap.saturating_add(totals.echoed_bytes);

    let collected = files::collect(plan.working_folder(), &wanted);
    let exit = platform::ending(status);
    let ending = (has_said_too_much.then_some(Ending::OutputLimit).or(stopped?))
        .or(signals.limit())
        .or(meter.final_limit(exit))
        .or(disk.is_exceeded(0).then_some(Ending::DiskLimit))
        .or(collected.as_ref().err().copied())
        .unwrap_or(exit);
    if ending != Ending::DiskLimit {
        disk.check_host()?;
    }
    Ok(Execution { ending, stdout, stderr, files: collected.unwrap_or_default(), usage })
}

/// Starts the program and the threads that serve its streams.
fn start(
    plan: &Plan,
    StandardStreams { stdin, stdout_end, stdout, most_echoed }: StandardStreams,
    tree: &mut Tree,
    signals: &Arc<Signals>,
) -> Result<(Child, Option<Capture>, Capture), Fault> {
    let is_resident = plan.mode == Mode::Resident;
    let (stderr, stderr_end) = io::pipe().map_err(failed("open a pipe"))?;
    let mut command = describe(plan);
    command.stdin(stdin).stdout(stdout_end).stderr(stderr_end);
    tree.confine(plan, &mut command)?;
    let spawned = spawn(&mut command);
    drop(command);
    let mut child = match spawned {
        Ok(child) => child,
        Err(cause) => return Err(not_started(plan, &cause, stderr)),
    };
    signals.arm(child.id());

    let cap = plan.command.limits.output_bytes;
    let stopper = Arc::clone(signals);
    let threads = || {
        tree.follow(&child, move |limit| stopper.stop(Some(limit)))?;
        streams::listen(child.stdin.take(), signals)?;
        let stdout = stdout.map(|it| Capture::capped(it, cap.saturating_add(most_echoed), signals));
        let stderr = if is_resident {
            Capture::opening(stderr)
        } else {
            Capture::capped(stderr, cap, signals)
        };
        Ok((stdout.transpose()?, stderr?))
    };
    match { threads }() {
        Ok((stdout, stderr)) => Ok((child, stdout, stderr)),
        Err(cause) => {
            let _ = tree.end(&mut child);
            Err(failed("watch the program")(cause))
        }
    }
}

fn describe(plan: &Plan) -> process::Command {
    let mut command = process::Command::new(&plan.command.program);
    #[cfg(unix)]
    if let Some(name) = &plan.command.name {
        std::os::unix::process::CommandExt::arg0(&mut command, name);
    }
    command.args(&plan.command.args).current_dir(plan.working_folder());
    command.env_clear().envs(platform::environment()).env("LC_ALL", "C.UTF-8").env("TZ", "UTC");
    command.envs(platform::HOME_VARIABLES.iter().map(|name| (name, &plan.home)));
    command.envs(plan.command.env.iter().cloned());
    command
}

fn spawn(command: &mut process::Command) -> io::Result<Child> {
    // A binary that was just written stays busy while another of the grader's threads is forking.
    let deadline = Instant::now() + Duration::from_secs(5);
    loop {
        match command.spawn() {
            Err(cause)
                if cause.kind() == ErrorKind::ExecutableFileBusy && Instant::now() < deadline =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            spawned => return spawned,
        }
    }
}

/// A step that fails between fork and exec explains itself on the program's standard error.
fn not_started(plan: &Plan, cause: &io::Error, mut stderr: PipeReader) -> Fault {
    let mut explanation = String::new();
    if stderr.read_to_string(&mut explanation).is_ok_and(|length| length > 0) {
        return Fault(explanation);
    }
    let program = &plan.command.program;
    if cause.kind() == ErrorKind::PermissionDenied && program.starts_with(&plan.scratch_root) {
        let cause = format!("{cause}; set TMPDIR to a folder where programs may run");
        return Fault::io("run", program, cause);
    }
    Fault::io("run", program, cause)
}

/// Returns when the program has exited or must be killed, with the limit that it reached.
fn watch(
    tick: Duration,
    child: &mut Child,
    tree: &mut Tree,
    meter: &mut Meter,
    disk: &Disk,
    signals: &Signals,
) -> Result<Option<Ending>, Fault> {
    let mut threads = 0;
    loop {
        // Measuring the many threads of a runtime that loops would take a tenth of a core.
        let is_costly = threads >= MANY_THREADS && meter.is_steady();
        let tick = if is_costly { SLOW_TICK } else { tick };
        let tick = meter.cpu_left().map_or(tick, |left| left.clamp(SHORTEST_TICK, tick));
        let exit = child.wait_timeout(tick).map_err(failed("wait for the program"))?;
        if exit.is_some() || signals.is_stopped() {
            return Ok(None);
        }
        let (sample, was_asleep) = (tree.sample(), meter.is_asleep());
        threads = sample.tasks;
        if let Some(limit) = meter.record(&sample, Instant::now(), signals.take_allowance()) {
            return Ok(Some(limit));
        }
        if meter.is_asleep() != was_asleep {
            // If the grader has gone, the lifeline says so.
            let _ = io::stderr().write_all(&[if was_asleep { AWAKE } else { ASLEEP }]);
        }
        if disk.is_exceeded(sample.unlinked_bytes) {
            return Ok(Some(Ending::DiskLimit));
        }
        disk.check_host()?;
    }
}

fn failed(action: &str) -> impl Fn(io::Error) -> Fault {
    move |cause| Fault(format!("the sandbox cannot {action}: {cause}"))
}
