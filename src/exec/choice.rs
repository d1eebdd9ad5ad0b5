//! Choosing the tier: each candidate must carry a trial program through its entire set-up.

use std::fs;

use super::command::Command;
use super::scratch::Scratch;
use crate::prelude::*;

/// A tier that this machine cannot provide.
pub struct MissingTier {
    pub tier: Tier,
    pub reason: String,
}

pub struct Choice {
    pub tier: Result<Tier, Fault>,
    pub refusals: Vec<MissingTier>,
}

impl Choice {
    pub fn make(containment: Containment, folder: Result<Scratch, Fault>, run: RunIn<'_>) -> Self {
        let mut refusals = Vec::new();
        // A full or missing temporary folder is no reason to try a weaker tier.
        let tier = folder.and_then(|folder| {
            first_working(containment, |tier| trial(tier, &folder, run), &mut refusals)
        });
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

type RunIn<'a> = &'a dyn Fn(Tier, &Command) -> Result<Execution, Fault>;

fn first_working(
    containment: Containment,
    trial: impl Fn(Tier) -> Result<(), Fault>,
    refusals: &mut Vec<MissingTier>,
) -> Result<Tier, Fault> {
    let candidates = match containment {
        Containment::Required => vec![Tier::Full, Tier::Restricted],
        Containment::BestEffort => vec![Tier::Full, Tier::Restricted, Tier::LimitsOnly],
        Containment::Forced(tier) => vec![tier],
    };
    for tier in candidates {
        match trial(tier) {
            Ok(()) => return Ok(tier),
            Err(Fault(reason)) => refusals.push(MissingTier { tier, reason }),
        }
    }
    let mut reasons = refusals.iter().map(|each| format!("{}: {}", each.tier, each.reason));
    let reasons = reasons.join("; ");
    Err(Fault(match containment {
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

fn trial(tier: Tier, folder: &Scratch, run_in: RunIn<'_>) -> Result<(), Fault> {
    let limits = Limits { cpu_ms: 10_000, ..Limits::default() };
    let run = |command| succeeded(run_in(tier, &command)?);
    if tier == Tier::LimitsOnly {
        // This tier hides nothing, and its platforms have no shell in common.
        let program = std::env::current_exe()
            .map_err(|cause| Fault(format!("cannot find the grader's own binary: {cause}")))?;
        let args = vec!["--version".into()];
        return run(Command { program, args, limits, ..Command::default() }).map(drop);
    }

    let (given, planted) = (folder.path().join("given"), folder.path().join("planted"));
    for (path, text) in [(&given, "given\n"), (&planted, "planted\n")] {
        fs::write(path, text).map_err(cannot("write", path))?;
    }
    let stdout = run(Command {
        program: "/bin/sh".into(),
        args: vec!["-c".into(), SCRIPT.into(), "sh".into(), (&given).into(), (&planted).into()],
        readable: vec![given],
        limits,
        ..Command::default()
    })?;
    if !stdout.starts_with(b"given\n") {
        return Err(Fault::new("a trial program could not use its own files"));
    }
    if stdout != b"given\n" || fs::read(&planted).is_ok_and(|text| text != b"planted\n") {
        return Err(Fault::new("a trial program reached a file outside the sandbox"));
    }
    Ok(())
}

fn succeeded(run: Execution) -> Result<Vec<u8>, Fault> {
    if run.ending == Ending::Exited(0) {
        return Ok(run.stdout);
    }
    let stderr = String::from_utf8_lossy(&run.stderr);
    Err(Fault(format!("a trial program did not finish. {}", stderr.trim())))
}

/// Which tier to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Containment {
    /// Full, else restricted, else a fault that names the flag for going without.
    Required,
    /// The best tier there is, even limits only: for running one's own code.
    BestEffort,
    Forced(Tier),
}
