//! What macOS and Windows have in place of the things that only Linux can do.

use std::io;

use super::{Tree, cannot_echo};
use crate::exec::protocol::Plan;
use crate::prelude::*;

/// Only the Linux tiers have fork servers.
pub fn fork_for_each_run(
    _tier: Tier,
    _read_plan: impl FnOnce() -> Result<Plan, Fault>,
) -> Result<Plan, Fault> {
    Err(Fault::new("a fork server needs Linux"))
}

/// Only a fork server needs one.
pub struct Courier;

impl Courier {
    pub fn to_a_child() -> io::Result<(Self, std::process::Stdio)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn send(&self, _file: io::PipeWriter) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Only Linux can vouch that a file was not changed.
pub enum Watcher {}

pub struct Watch;

impl Watcher {
    pub fn new(_has_guest: bool) -> Option<Self> {
        None
    }

    pub fn watch(&self, _path: &Path) -> Option<Watch> {
        match *self {}
    }

    pub fn was_only_read(&self, _watch: Watch, _path: &Path) -> bool {
        match *self {}
    }
}

impl Tree {
    pub fn open_console(
        &mut self,
        _plan: &Plan,
        _input: Vec<u8>,
        _stdout: &io::PipeWriter,
    ) -> Result<io::PipeReader, Fault> {
        Err(cannot_echo("this system does not say when a program reads"))
    }
}

/// Only Linux counts them.
pub fn tasks_of_program_user() -> u64 {
    0
}

/// Only Linux counts them.
pub fn memory_kills() -> Option<u64> {
    None
}
