//! A sandboxed program that serves many requests.

use std::io::{self, PipeReader, Read};

use super::client::SupervisorClient;
use super::kept::ForkServer;
use super::protocol::Message;
use crate::prelude::*;

/// A long-lived sandboxed program; `Send`, and killed with all its descendants when dropped.
/// Reads come from its standard output. They fail, rather than block for ever, once it has ended
/// or outrun its allowance.
pub struct Resident {
    output: PipeReader,
    supervisor: ResidentSupervisor,
}

enum ResidentSupervisor {
    Own(SupervisorClient),
    Forked(Box<ForkServer>, ServerOwner),
}

/// Holds the program's folder, and takes its fork server back.
type ServerOwner = Box<dyn FnOnce(ForkServer) + Send>;

impl Resident {
    pub(super) fn new(client: SupervisorClient, output: PipeReader) -> Self {
        Self { output, supervisor: ResidentSupervisor::Own(client) }
    }

    pub(super) fn forked(server: ForkServer, output: PipeReader, owner: ServerOwner) -> Self {
        Self { output, supervisor: ResidentSupervisor::Forked(server.into(), owner) }
    }

    fn client(&self) -> &SupervisorClient {
        match &self.supervisor {
            ResidentSupervisor::Own(client) => client,
            ResidentSupervisor::Forked(server, _) => &server.client,
        }
    }

    /// Kills it unless `allow` is called again within `cpu_ms` more of CPU time and the matching
    /// wall-clock backstop. `None` lets it idle. Cheap enough to call for every request.
    pub fn allow(&mut self, cpu_ms: Option<u64>) {
        // If it has already ended, the next read says so.
        let _ = self.client().send([Message::Allow(cpu_ms)]);
    }

    /// Allows it `cpu_ms`, and writes `request` to its standard input.
    pub fn ask(&mut self, cpu_ms: u64, request: &[u8]) -> io::Result<()> {
        self.client().send([Message::Allow(Some(cpu_ms)), Message::Input(request.into())])
    }

    /// Kills it if it is still running, and says how it ended. Only the start of standard error is kept.
    pub fn end(self) -> Result<Execution, Fault> {
        self.client().cut();
        self.client().report()
    }

    /// Kills one that is idle, and leaves its fork server for the next.
    pub fn dismiss(self) {
        if let ResidentSupervisor::Forked(server, take_back) = self.supervisor
            && server.client.send([Message::Stop]).is_ok()
            && server.client.report().is_ok()
        {
            take_back(*server);
        }
    }
}

impl Read for Resident {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.output.read(buffer)
    }
}
