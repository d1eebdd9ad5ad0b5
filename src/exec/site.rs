//! Folders that serve one student's program after another's. Since the paths stay the same, so can
//! the sandbox's read-only root, which takes a tenth as long to make as a small program to compile.

use std::sync::Mutex;

use super::command::{Command, Exchange};
use super::fork_server::{ForkServer, ForkServers};
use super::resident::Resident;
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use crate::prelude::*;
use crate::threads::lock;

/// Those for one purpose.
#[derive(Clone)]
pub struct Sites {
    sandbox: Arc<Sandbox>,
    spare: Arc<Mutex<Vec<SiteParts>>>,
}

struct SiteParts {
    servers: ForkServers,
    folder: Arc<Scratch>,
}

/// Dropping it empties it for the next user. No student's code may be able to write in it, since
/// emptying does not undo a change to the folder itself.
pub struct Site {
    servers: Mutex<ForkServers>,
    folder: Arc<Scratch>,
    origin: Sites,
}

impl Sites {
    pub fn new(sandbox: &Arc<Sandbox>) -> Self {
        Self { sandbox: Arc::clone(sandbox), spare: Arc::default() }
    }

    /// An empty one.
    pub fn lend(&self) -> Result<Site, Fault> {
        let spare = lock(&self.spare).pop();
        let (servers, folder) = match spare {
            Some(SiteParts { servers, folder }) => (servers, folder),
            None => (ForkServers::default(), self.sandbox.scratch()?.into()),
        };
        Ok(Site { servers: servers.into(), folder, origin: self.clone() })
    }
}

impl Site {
    /// One that serves nobody afterwards, and so may be written by anyone's code.
    pub fn for_one_use(sandbox: &Arc<Sandbox>) -> Result<Self, Fault> {
        Sites::new(sandbox).lend()
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// As [`Sandbox::run`], with no input.
    pub fn run(&self, command: &Command) -> Result<Execution, Fault> {
        lock(&self.servers).run(&self.origin.sandbox, command, Exchange::default())
    }

    /// As [`Sandbox::spawn`], with no data files.
    pub fn spawn(self, command: &Command) -> Result<Resident, Fault> {
        let sandbox = &self.origin.sandbox;
        let server = lock(&self.servers).take(sandbox, command)?;
        let server = server.ok_or_else(|| Fault::new("this sandbox has no fork servers"))?;
        let output = server.spawn(sandbox, command)?;
        Ok(Resident::forked(server, self, output))
    }

    pub(super) fn keep(&self, server: ForkServer) {
        lock(&self.servers).keep(server);
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let (servers, folder) = (std::mem::take(&mut *lock(&self.servers)), self.folder.clone());
        if folder.empty().is_ok() {
            lock(&self.origin.spare).push(SiteParts { servers, folder });
        }
    }
}
