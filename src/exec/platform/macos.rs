//! macOS: a process group, measured through libproc.

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use super::{Sample, Totals, guest, rlimits, unix};
use crate::exec::protocol::Plan;
use crate::prelude::*;

unsafe extern "C" {
    /// Writes the numerator and denominator that turn the kernel's ticks into nanoseconds.
    fn mach_timebase_info(ratio: *mut [u32; 2]) -> libc::c_int;
}

pub fn own_binary() -> io::Result<Command> {
    std::env::current_exe().map(Command::new)
}

pub fn input_file(bytes: &[u8], scratch: &Path) -> io::Result<File> {
    super::filled(tempfile::tempfile_in(scratch)?, bytes)
}

pub fn enter(plan: &Plan) -> Result<(), Fault> {
    unix::detach();
    super::require_limits_only(plan)
}

/// Half of what is installed, since macOS keeps little of it free.
pub fn available_memory_mib() -> Option<u64> {
    // SAFETY: takes and returns a number.
    let pages = u64::try_from(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }).ok()?;
    Some((pages * rustix::param::page_size() as u64) >> 21)
}

#[derive(Default)]
pub struct Tree {
    group: libc::pid_t,
}

impl Tree {
    pub fn confine(&mut self, plan: &Plan, command: &mut Command) -> Result<(), Fault> {
        if plan.has_guest {
            guest::share_readable(plan)?;
            guest::hand_over_writable(plan)?;
        }
        let is_guest = plan.has_guest && guest::out_of_guests_reach(plan).is_none();
        let plan = plan.clone();
        let restrict = move || {
            rlimits::set_limits(&plan);
            if is_guest { guest::become_guest() } else { Ok(()) }
        };
        // SAFETY: the supervisor has one thread until the program has started.
        unsafe { command.process_group(0).pre_exec(restrict) };
        Ok(())
    }

    pub fn follow(&mut self, child: &Child, _stop: impl Fn(Ending)) -> io::Result<()> {
        self.group = child.id() as libc::pid_t;
        Ok(())
    }

    pub fn sample(&mut self) -> Sample {
        let mut pids = [0 as libc::pid_t; 4096];
        let mut ratio = [1, 1];
        // SAFETY: each call writes only within the buffer that it is given.
        unsafe {
            libc::proc_listpgrppids(self.group, pids.as_mut_ptr().cast(), size_of_val(&pids) as _);
            mach_timebase_info(&raw mut ratio);
        }
        let mut sample = Sample::default();
        for task in pids.into_iter().take_while(|&pid| pid != 0).filter_map(task_info) {
            let ticks = task.pti_total_user + task.pti_total_system;
            sample.cpu += Duration::from_nanos(ticks) * ratio[0] / ratio[1];
            sample.memory_kib += task.pti_resident_size >> 10;
            sample.tasks += task.pti_threadnum as u64;
            sample.is_runnable |= task.pti_numrunning > 0;
        }
        sample
    }

    pub fn end(&mut self, child: &mut Child) -> io::Result<(ExitStatus, Totals)> {
        unix::kill_group(child.id());
        let _ = child.kill();
        Ok((child.wait()?, unix::reaped()))
    }
}

fn task_info(pid: libc::pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: all zeroes is a valid `proc_taskinfo`, and the call writes only within it.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let written =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        (written == size).then_some(task)
    }
}
