//! Many runs of a few small programs, for which building the sandbox would be most of the cost.
//!
//! A supervisor stays for each program. It keeps what no run can change, the read-only root and
//! the empty network, and forks for each run, which gets a new folder and new process ids.

use super::client::SupervisorClient;
use super::command::{Command, Exchange};
use super::protocol::{Message, Mode, StartingFiles};
use super::sandbox::Sandbox;
use crate::prelude::*;

/// Enough for a generator, a validator, a reference and a checker to take turns.
const MOST_KEPT: usize = 4;

/// One thread's supervisors, the latest used last. Dropping it ends them.
#[derive(Default)]
pub struct ForkServers(Vec<(Command, SupervisorClient)>);

impl ForkServers {
    /// The same as [`Sandbox::run`], only sooner.
    pub fn run(
        &mut self,
        sandbox: &Sandbox,
        command: &Command,
        exchange: Exchange<'_>,
    ) -> Result<Execution, Fault> {
        let tier = sandbox.tier()?;
        if tier == Tier::LimitsOnly {
            return sandbox.run(command, exchange);
        }
        let kept = self.0.iter().position(|(first, _)| sees_the_same(first, command));
        let client = match kept {
            Some(index) => self.0.remove(index).1,
            None => sandbox.start(
                tier,
                command,
                Mode::ForkServer,
                StartingFiles::default(),
                sandbox.scratch()?,
            )?,
        };
        if !client.is_ready() {
            return sandbox.run(command, exchange);
        }
        // The full tier mounts a new folder in the same place for each run.
        let on_disk = (tier != Tier::Full).then(|| sandbox.scratch()).transpose()?;
        let home = on_disk.as_ref().unwrap_or(&client.home);
        let delivery = sandbox.deliver(tier, command, exchange, home)?;
        let plan = sandbox.plan(tier, command, exchange.mode(), delivery.given, home)?;
        // If it has stopped listening, its report says why.
        let _ = client.send(&Message::Plan(Box::new(plan)));
        let execution = delivery.run(&client)?;
        self.0.push((command.clone(), client));
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
        Ok(execution)
    }
}

fn sees_the_same(one: &Command, other: &Command) -> bool {
    (&one.program, &one.readable, &one.writable, &one.folder)
        == (&other.program, &other.readable, &other.writable, &other.folder)
}
