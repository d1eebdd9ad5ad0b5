//! Folders that serve one student's program after another's. Since the paths stay the same, so can
//! the sandbox's read-only root, which takes a tenth as long to make as a small program to compile.
//!
//! There are never more than were in use at once, and each keeps one fork server, so they fit in
//! what a job is allowed however many languages and settings a course has.

use std::sync::Mutex;

use super::command::{Command, Exchange};
use super::kept::{ForkServer, ForkServers, SiteUse, SpareSite};
use super::resident::Resident;
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use crate::prelude::*;
use crate::threads::lock;

/// Dropping it empties it for the next user.
pub struct WorkSite {
    servers: Mutex<ForkServers>,
    folder: Arc<Scratch>,
    purpose: SiteUse,
    sandbox: Arc<Sandbox>,
}

impl WorkSite {
    /// An empty one.
    pub fn new(sandbox: &Arc<Sandbox>, purpose: SiteUse) -> Result<Self, Fault> {
        let spare = {
            let mut all = lock(&sandbox.spare_sites);
            all.iter().rposition(|it| it.purpose == purpose).map(|place| all.remove(place))
        };
        let (servers, folder) = match spare {
            Some(SpareSite { servers, folder, .. }) => (servers, folder),
            None => (ForkServers::default(), sandbox.scratch()?.into()),
        };
        Ok(Self { servers: servers.into(), folder, purpose, sandbox: Arc::clone(sandbox) })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// As [`Sandbox::run`], with no input.
    pub fn run(&self, command: &Command) -> Result<Execution, Fault> {
        lock(&self.servers).run(&self.sandbox, command, Exchange::default())
    }

    /// As [`Sandbox::spawn`], with no data files.
    pub fn spawn(self, command: &Command) -> Result<Resident, Fault> {
        let server = lock(&self.servers).take(&self.sandbox, command)?;
        let server = server.ok_or_else(|| Fault::new("this sandbox has no fork servers"))?;
        let output = server.spawn(&self.sandbox, command)?;
        Ok(Resident::forked(server, output, Box::new(move |server| self.keep(server))))
    }

    fn keep(self, server: ForkServer) {
        lock(&self.servers).keep(server);
    }
}

impl Drop for WorkSite {
    fn drop(&mut self) {
        if self.purpose != SiteUse::Once && self.folder.empty().is_ok() {
            let mut servers = std::mem::take(&mut *lock(&self.servers));
            servers.end_all_but(1);
            let spare = SpareSite { servers, folder: self.folder.clone(), purpose: self.purpose };
            lock(&self.sandbox.spare_sites).push(spare);
        }
    }
}
