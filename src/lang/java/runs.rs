//! Chooses, run by run, between a reused JVM and a fresh one.

use super::{Application, Java, fresh};
use crate::error::Fault;
use crate::lang::{Invocation, Owner};
use crate::model::Execution;

pub struct Runs {
    owner: Owner,
}

impl Runs {
    pub fn new(owner: Owner) -> Self {
        Self { owner }
    }

    pub fn run(
        &mut self,
        java: &Java,
        application: &Application,
        invocation: Invocation<'_>,
    ) -> Result<Execution, Fault> {
        let mut execution = fresh::run(java, application, invocation)?;
        execution.stderr = application.names.restore(&execution.stderr);
        Ok(execution)
    }
}
