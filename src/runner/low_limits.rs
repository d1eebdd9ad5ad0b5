//! The grader's own `ulimit` is never charged to a student.

use std::sync::OnceLock;

use crate::exec::{self, Inherited, Shortfall};
use crate::lang::COMPILER_LIMITS;
use crate::prelude::*;

pub struct LowLimits {
    inherited: Inherited,
    notice: OnceLock<String>,
}

/// The inherited limits that are too low for one build or run. Usually there are none.
pub struct Shortfalls(pub Vec<Shortfall>);

impl LowLimits {
    pub fn new(jobs: usize) -> Self {
        Self { inherited: exec::inherited_limits(jobs), notice: OnceLock::new() }
    }

    pub fn of_builds(&self) -> Shortfalls {
        self.noted(self.inherited.short_for_compiler(COMPILER_LIMITS))
    }

    pub fn of_run(&self, limits: Limits) -> Shortfalls {
        self.noted(self.inherited.short_for_program(limits))
    }

    /// Makes a failed test a fault if a low limit could have led to its `ending`.
    pub fn refuse_failure(
        &self,
        limits: Limits,
        ending: Ending,
        verdict: Verdict,
    ) -> Result<(), Fault> {
        self.of_run(limits).behind(ending).refuse(&format!("a test ended as {verdict}"))
    }

    /// A line for the user, if any build or run was short of something.
    pub fn notice(&self) -> Option<String> {
        self.notice.get().cloned()
    }

    fn noted(&self, short: Vec<Shortfall>) -> Shortfalls {
        if let Some(first) = short.first() {
            self.notice.get_or_init(|| {
                format!(
                    "{first}, so a failure that this could cause is withheld; see `grader doctor`"
                )
            });
        }
        Shortfalls(short)
    }
}

impl Shortfalls {
    /// So that a key covers the limits that really applied.
    pub fn added_to(&self, key: Digest) -> Digest {
        let add = |hash: DigestBuilder, it: &Shortfall| hash.value(&(it.limit, it.allowed));
        self.0.iter().fold(Digest::builder("limits").field(key), add).finish()
    }

    /// Those that could have led to `ending`, or to a wrong output before it.
    pub fn behind(mut self, ending: Ending) -> Self {
        self.0.retain(|each| each.could_cause(ending));
        self
    }

    /// Makes `failure` a fault if there are any.
    pub fn refuse(&self, failure: &str) -> Result<(), Fault> {
        if self.0.is_empty() { Ok(()) } else { Err(self.explain(Fault::new(failure))) }
    }

    pub fn explain(&self, fault: Fault) -> Fault {
        if self.0.is_empty() {
            return fault;
        }
        let limits = self.0.iter().join(", and ");
        Fault(format!(
            "the grader's own {limits}; lift that and grade again. That may be why {fault}"
        ))
    }
}
