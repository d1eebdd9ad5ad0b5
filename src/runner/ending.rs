//! Words for how a program ended.

use crate::lang;
use crate::prelude::*;

const IDLE: &str = "sat idle until the wall-clock limit: it was asleep, or waiting for something";
const STDERR_LINES: usize = 30;
pub(super) const LINE_WIDTH: usize = 200;

/// The verdict that an ending settles by itself, with its reason; `None` for a clean exit.
pub fn describe_ending(ending: Ending, limits: Limits) -> Option<(Verdict, String)> {
    let seconds = limits.cpu_ms as f64 / 1000.0;
    let (verdict, what) = match ending {
        Ending::Exited(0) => return None,
        Ending::Exited(status) => (Verdict::Crashed, format!("exited with status {status}")),
        Ending::Signalled(6) => (Verdict::Crashed, "aborted (signal 6)".to_owned()),
        Ending::Signalled(11) => {
            (Verdict::Crashed, "used memory that is not its own (signal 11)".to_owned())
        }
        Ending::Signalled(signal) => (Verdict::Crashed, format!("was ended by signal {signal}")),
        Ending::CpuLimit => {
            (Verdict::TimeLimit, format!("used more than its {seconds} s of CPU time"))
        }
        Ending::WallLimit | Ending::Asleep => (Verdict::TimeLimit, IDLE.to_owned()),
        Ending::OwnTimeout => {
            (Verdict::TimeLimit, "took longer than the test itself allows".to_owned())
        }
        Ending::MemoryLimit => (
            Verdict::MemoryLimit,
            format!("needed more than its {} MiB of memory", limits.memory_mib),
        ),
        Ending::OutputLimit => (
            Verdict::OutputLimit,
            format!("wrote more than its {} KiB of output", limits.output_bytes >> 10),
        ),
        Ending::ProcessLimit => (
            Verdict::ResourceLimit,
            format!("started more than its {} processes or threads", limits.processes),
        ),
        Ending::DiskLimit => (
            Verdict::ResourceLimit,
            format!("wrote too many files, or more than its {} MiB of disk", limits.disk_mib),
        ),
        Ending::Starved => {
            (Verdict::GraderFault, "did not get its time on a busy machine".to_owned())
        }
    };
    Some((verdict, format!("The program {what}.")))
}

/// The exit status, if it was the runtime's answer to an error and not the program's choice.
pub fn uncaught_error(program: &Program, execution: &Execution) -> Option<i32> {
    let Ending::Exited(status) = execution.ending else { return None };
    lang::with_id(program.language).has_crashed(status, &execution.stderr).then_some(status)
}

pub fn how_it_ended(ending: Ending, limits: Limits) -> String {
    describe_ending(ending, limits).map_or("The program exited with status 0.".into(), |it| it.1)
}

/// A stack trace's cause is at its top, but debugging output may come before it.
pub(super) fn stderr_shown(stderr: &[u8]) -> String {
    both_ends(stderr.trim_ascii(), STDERR_LINES, LINE_WIDTH)
}
