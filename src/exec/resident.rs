//! A sandboxed program that serves many requests.

use std::io::{self, Read, Write};

use super::client::SupervisorClient;
use super::protocol::Message;
use crate::prelude::*;

/// A long-lived sandboxed program; `Send`, and killed with all its descendants when dropped.
/// Writes go to its standard input and reads come from its standard output. Both fail, rather
/// than block for ever, once it has ended or outrun its allowance.
pub struct Resident {
    client: SupervisorClient,
}

impl Resident {
    pub(super) fn new(client: SupervisorClient) -> Self {
        Self { client }
    }

    /// Kills it unless `allow` is called again within `cpu_ms` more of CPU time and the matching
    /// wall-clock backstop. `None` lets it idle. Cheap enough to call for every request.
    pub fn allow(&mut self, cpu_ms: Option<u64>) {
        // If it has already ended, the next read says so.
        let _ = self.client.send(&Message::Allow(cpu_ms));
    }

    /// Kills it if it is still running, and says how it ended. Only the start of standard error is kept.
    pub fn end(self) -> Result<Execution, Fault> {
        self.client.cut();
        self.client.report()
    }
}

impl Read for Resident {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.client.output.read(buffer)
    }
}

impl Write for Resident {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.client.send(&Message::Input(bytes.into()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
