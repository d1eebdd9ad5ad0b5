//! Many runs of a few small programs, for which building the sandbox would be most of the cost.
//!
//! A supervisor stays for each program. It keeps what no run can change, the read-only root and
//! the empty network, and forks for each run, which gets a new folder, new process ids and new pipes.

use std::io::{self, PipeReader};

use super::client::SupervisorClient;
use super::command::{Command, Exchange};
use super::kept::{ForkServer, ForkServers};
use super::platform::Courier;
use super::protocol::{Message, Mode, StartingFiles};
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use crate::prelude::*;

/// Enough for a generator, a validator, a reference and a checker to take turns.
const MOST_KEPT: usize = 4;

impl ForkServers {
    /// The same as [`Sandbox::run`], only sooner.
    pub fn run(
        &mut self,
        sandbox: &Sandbox,
        command: &Command,
        exchange: Exchange<'_>,
    ) -> Result<Execution, Fault> {
        let Some(server) = self.take(sandbox, command)? else {
            return sandbox.run(command, exchange);
        };
        let (tier, home) = (sandbox.tier()?, server.home());
        let delivery = sandbox.deliver(tier, command, exchange, home)?;
        let plan = sandbox.plan(tier, command, exchange.mode(), delivery.given, home)?;
        // If it has stopped listening, its report says why.
        let _ = server.client.send([Message::Plan(Box::new(plan))]);
        let execution = delivery.run(&server.client)?;
        self.keep(server);
        Ok(execution)
    }

    /// `None` if this machine can have none.
    pub(super) fn take(
        &mut self,
        sandbox: &Sandbox,
        command: &Command,
    ) -> Result<Option<ForkServer>, Fault> {
        let tier = sandbox.tier()?;
        if tier == Tier::LimitsOnly {
            return Ok(None);
        }
        let mut server = match self.0.iter().position(|it| sees_the_same(&it.first, command)) {
            Some(index) => self.0.remove(index),
            None => ForkServer::start(sandbox, command)?,
        };
        server.home_on_disk = (tier != Tier::Full).then(|| sandbox.scratch()).transpose()?;
        Ok(server.client.is_ready().then_some(server))
    }

    /// Call once it has reported.
    pub(super) fn keep(&mut self, server: ForkServer) {
        self.0.push(ForkServer { home_on_disk: None, ..server });
        self.end_all_but(MOST_KEPT);
    }

    pub(super) fn end_all_but(&mut self, latest: usize) {
        self.0.drain(..self.0.len().saturating_sub(latest));
    }
}

impl ForkServer {
    fn start(sandbox: &Sandbox, command: &Command) -> Result<Self, Fault> {
        let (courier, stdout) = Courier::to_a_child().map_err(SupervisorClient::cannot_start)?;
        let (tier, given, home) = (sandbox.tier()?, StartingFiles::default(), sandbox.scratch()?);
        let client = sandbox.start(tier, command, Mode::ForkServer, given, home, stdout)?;
        Ok(Self { client, courier, first: command.clone(), home_on_disk: None })
    }

    fn home(&self) -> &Scratch {
        self.home_on_disk.as_ref().unwrap_or(&self.client.home)
    }

    /// Starts a resident, and gives its output.
    pub fn spawn(&self, sandbox: &Sandbox, command: &Command) -> Result<PipeReader, Fault> {
        let given = StartingFiles::default();
        let plan = sandbox.plan(sandbox.tier()?, command, Mode::Resident, given, self.home())?;
        let start = || {
            let (output, stdout) = io::pipe()?;
            self.courier.send(stdout)?;
            self.client.follow_in_background()?;
            self.client.send([Message::Plan(Box::new(plan)), Message::Start])?;
            Ok(output)
        };
        start().map_err(SupervisorClient::cannot_start)
    }
}

fn sees_the_same(one: &Command, other: &Command) -> bool {
    (&one.program, &one.readable, &one.writable, &one.folder)
        == (&other.program, &other.readable, &other.writable, &other.folder)
}
