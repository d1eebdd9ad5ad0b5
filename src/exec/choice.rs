//! Choosing the tier: each candidate must carry a canary through its entire set-up.

use std::fs;

use super::{Command, Containment, Exchange, Sandbox};
use crate::error::Fault;
use crate::model::{Ending, Execution, Limits, Tier};

/// A tier that this machine cannot provide.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Refusal {
    pub tier: Tier,
    pub reason: String,
}

pub struct Choice {
    pub tier: Result<Tier, Fault>,
    pub refusals: Vec<Refusal>,
}

impl Choice {
    pub fn make(sandbox: &Sandbox) -> Self {
        let mut refusals = Vec::new();
        // A full or missing temporary folder is no reason to try a weaker tier.
        let tier = sandbox.scratch().and_then(|_| first_working(sandbox, &mut refusals));
        Self { tier, refusals }
    }

    pub fn notice(&self) -> Option<String> {
        let (tier, refusal) = (self.tier.as_ref().ok()?, self.refusals.last()?);
        Some(format!(
            "using the {tier} sandbox, as the {} one is not available ({}); see `grader doctor`",
            refusal.tier, refusal.reason
        ))
    }
}

fn first_working(sandbox: &Sandbox, refusals: &mut Vec<Refusal>) -> Result<Tier, Fault> {
    let candidates = match sandbox.containment {
        Containment::Required => vec![Tier::Full, Tier::Restricted],
        Containment::BestEffort => vec![Tier::Full, Tier::Restricted, Tier::LimitsOnly],
        Containment::Forced(tier) => vec![tier],
    };
    for tier in candidates {
        match canary(sandbox, tier) {
            Ok(()) => return Ok(tier),
            Err(Fault(reason)) => refusals.push(Refusal { tier, reason }),
        }
    }
    let reasons = refusals.iter().map(|each| format!("{}: {}", each.tier, each.reason));
    let reasons = reasons.collect::<Vec<_>>().join("; ");
    Err(Fault(match sandbox.containment {
        Containment::Required => format!(
            "this machine has no sandbox for student code ({reasons}); see `grader doctor`, or \
             pass `--sandbox limits-only` to run it with access to your files and the network"
        ),
        _ => format!("the sandbox does not start ({reasons}); see `grader doctor`"),
    }))
}

/// Reads what it was given and writes in its own folder; then tries both on a planted file.
const SCRIPT: &str = r#"read -r given < "$1" && echo "$given" > own && read -r own < own && echo "$own"
read -r planted < "$2" && echo "$planted"
echo changed >> "$2"
exit 0"#;

fn canary(sandbox: &Sandbox, tier: Tier) -> Result<(), Fault> {
    let limits = Limits { cpu_ms: 10_000, ..Limits::default() };
    let run = |command| succeeded(sandbox.run_in(tier, &command, Exchange::default())?);
    if tier == Tier::LimitsOnly {
        // This tier hides nothing, and its platforms have no shell in common.
        let program = std::env::current_exe()
            .map_err(|cause| Fault(format!("cannot find the grader's own binary: {cause}")))?;
        let args = vec!["--version".into()];
        return run(Command { program, args, limits, ..Command::default() }).map(drop);
    }
    let folder = sandbox.scratch()?;
    let (given, planted) = (folder.path().join("given"), folder.path().join("planted"));
    for (path, text) in [(&given, "given\n"), (&planted, "planted\n")] {
        fs::write(path, text).map_err(|cause| Fault::io("write", path, cause))?;
    }
    let stdout = run(Command {
        program: "/bin/sh".into(),
        args: vec!["-c".into(), SCRIPT.into(), "sh".into(), (&given).into(), (&planted).into()],
        readable: vec![given],
        limits,
        ..Command::default()
    })?;
    if !stdout.starts_with(b"given\n") {
        return Err(Fault::new("the canary could not use its own files"));
    }
    if stdout != b"given\n" || fs::read(&planted).is_ok_and(|text| text != b"planted\n") {
        return Err(Fault::new("the canary reached a file outside the sandbox"));
    }
    Ok(())
}

fn succeeded(run: Execution) -> Result<Vec<u8>, Fault> {
    if run.ending == Ending::Exited(0) {
        return Ok(run.stdout);
    }
    let stderr = String::from_utf8_lossy(&run.stderr);
    Err(Fault(format!("the canary ended with {:?} {}", run.ending, stderr.trim())))
}
