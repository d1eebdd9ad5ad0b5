//! The supervisor that stays for many runs, and forks one like any other for each.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

use rustix::thread;
use rustix::thread::{LinkNameSpaceType, UnshareFlags};

use super::{adopt_orphans, courier, fork_and_wait, namespaces, unable_to, unshare};
use crate::exec::protocol::{Mode, Plan, READY};
use crate::prelude::*;

/// Returns in a new process for each run, with the plan that `read_plan` gave it there.
pub fn fork_for_each_run(
    tier: Tier,
    read_plan: impl FnOnce() -> Result<Plan, Fault>,
) -> Result<Plan, Fault> {
    fork_until_one_fails(tier).map_err(unable_to("start a run"))?;
    let plan = read_plan()?;
    if plan.mode == Mode::Resident {
        take_output().map_err(unable_to("give a program its output"))?;
    }
    if tier == Tier::Full {
        namespaces::renew(&plan)?;
    }
    adopt_orphans(tier)?;
    Ok(plan)
}

/// Until now, standard output was the socket by which the grader sends each resident's.
fn take_output() -> io::Result<()> {
    let pipe = courier::receive(io::stdout()).ok_or(io::ErrorKind::NotFound)?;
    Ok(rustix::stdio::dup2_stdout(pipe)?)
}

fn fork_until_one_fails(tier: Tier) -> io::Result<()> {
    let own_ids = (tier == Tier::Full).then(|| File::open("/proc/self/ns/pid")).transpose()?;
    loop {
        if let Some(own_ids) = &own_ids {
            // A process can make a new PID namespace only while its children would be in its own.
            let kind = Some(LinkNameSpaceType::ProcessID);
            thread::move_into_link_name_space(own_ids.as_fd(), kind)?;
            unshare(UnshareFlags::NEWPID)?;
        }
        match fork_and_wait()? {
            // Only now is the last run gone, and unable to take this one's input.
            None => return io::stderr().write_all(&[READY]),
            Some(0) => {}
            Some(_) => std::process::exit(1),
        }
    }
}
