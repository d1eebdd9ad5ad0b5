//! What is kept from one run to the next, so that the next starts sooner.

use super::client::SupervisorClient;
use super::command::Command;
use super::platform::Courier;
use super::scratch::Scratch;
use crate::prelude::*;

/// Supervisors for one run at a time, the latest used last. Dropping it ends them.
#[derive(Default)]
pub struct ForkServers(pub(super) Vec<ForkServer>);

/// One that can take a plan.
pub(super) struct ForkServer {
    pub client: SupervisorClient,
    /// Brings a resident the pipe for its output.
    pub courier: Courier,
    pub first: Command,
    /// Of the run at hand. The full tier has none, and mounts a new folder in the same place.
    pub home_on_disk: Option<Scratch>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SiteUse {
    /// For a compiler that runs none of a student's code.
    Building,
    /// For a program, which may only read it.
    Running,
    /// For anyone's code to write in. Emptying would not undo a change to the folder itself.
    Once,
}

pub(super) struct SpareSite {
    pub servers: ForkServers,
    pub folder: Arc<Scratch>,
    pub purpose: SiteUse,
}
