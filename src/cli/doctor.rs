//! `grader doctor`.

use super::globals::Globals;
use super::{Outcome, output};
use crate::exec::{
    Containment, MissingTier, Sandbox, {self},
};
use crate::lang::{Toolchains, profiles};
use crate::prelude::*;
use crate::report::terminal::wrap;

const FORMAT: u32 = 1;
const LABEL_WIDTH: usize = 10;

/// Show the toolchains and the sandbox, and what is missing
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Needs no course. Exits with 3 if nothing could be graded on this machine.")]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Findings {
    format: u32,
    version: &'static str,
    /// By language.
    #[serde(flatten)]
    toolchains: BTreeMap<&'static str, ToolchainFinding>,
    sandbox: SandboxFinding,
    /// At the default memory limit.
    jobs: usize,
}

#[derive(Serialize)]
struct ToolchainFinding {
    version: Option<String>,
    problem: Option<String>,
}

#[derive(Serialize)]
struct SandboxFinding {
    tier: Option<Tier>,
    problem: Option<String>,
    /// The stronger tiers.
    missing: Vec<TierFinding>,
}

#[derive(Serialize)]
struct TierFinding {
    tier: Tier,
    reason: String,
    remedy: &'static str,
}

pub fn run(args: &Args, _globals: &Globals) -> Result<Outcome> {
    let findings = examine();
    if args.json {
        output::json(&findings)?;
    } else {
        show(&findings);
    }
    let has_toolchain = findings.toolchains.values().any(|found| found.version.is_some());
    let can_grade = has_toolchain && findings.sandbox.tier.is_some();
    Ok(if can_grade { Outcome::Done } else { Outcome::Withheld })
}

fn examine() -> Findings {
    let sandbox = Arc::new(Sandbox::new(Containment::BestEffort, Vec::new()));
    let toolchains = Toolchains::new(Arc::clone(&sandbox), false);
    let toolchain = |language| match toolchains.get(language) {
        Ok(found) => ToolchainFinding { version: Some(found.identify().version), problem: None },
        Err(fault) => ToolchainFinding { version: None, problem: Some(fault.to_string()) },
    };
    let tier = sandbox.tier();
    let missing = sandbox.refusals().iter().map(|MissingTier { tier, reason }| TierFinding {
        tier: *tier,
        reason: reason.clone(),
        remedy: remedy(*tier),
    });
    Findings {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION"),
        toolchains: profiles().map(|profile| (profile.id, toolchain(profile.id))).collect(),
        sandbox: SandboxFinding {
            problem: tier.as_ref().err().map(ToString::to_string),
            tier: tier.ok(),
            missing: missing.collect(),
        },
        jobs: exec::default_jobs(None, Limits::default().memory_mib),
    }
}

fn remedy(missing: Tier) -> &'static str {
    match missing {
        Tier::LimitsOnly => "Set TMPDIR to a folder that has room and where programs may run.",
        _ if !cfg!(target_os = "linux") => "Grade on Linux, or in a Linux virtual machine.",
        Tier::Full => {
            "It needs Linux namespaces. On Ubuntu, an administrator can allow them with `sysctl \
             kernel.apparmor_restrict_unprivileged_userns=0`; elsewhere, see `sysctl \
             user.max_user_namespaces`. Containers usually refuse them."
        }
        Tier::Restricted => {
            "It needs Linux 5.13 or later on x86-64 or AArch64, with `landlock` listed in \
             /sys/kernel/security/lsm. gVisor has no Landlock."
        }
    }
}

fn promise(tier: Tier) -> &'static str {
    match tier {
        Tier::Full => {
            "Programs see only their own folder and the toolchain, with no network and no other \
             process."
        }
        Tier::Restricted => {
            "Programs can open only their own folder and the toolchain, and have no network. They \
             can tell that other files exist. This is enough for grading."
        }
        Tier::LimitsOnly => {
            "Limits apply, but programs can use your files and the network. `check` works; `grade` \
             needs `--sandbox limits-only`."
        }
    }
}

fn show(findings: &Findings) {
    row("grader", findings.version);
    for profile in profiles() {
        let found = &findings.toolchains[profile.id];
        row(profile.name, found.version.as_deref().unwrap_or("missing"));
        found.problem.iter().for_each(|problem| row("", problem));
    }
    row("Jobs", &format!("{} at once, by this machine's cores and memory", findings.jobs));
    let SandboxFinding { tier, problem, missing } = &findings.sandbox;
    row("Sandbox", &tier.map_or("none".to_owned(), |tier| tier.to_string()));
    tier.map(promise).or(problem.as_deref()).into_iter().for_each(|text| row("", text));
    for TierFinding { tier, reason, remedy } in missing {
        row("Missing", &format!("{tier}: {reason}"));
        row("", remedy);
    }
}

fn row(label: &str, text: &str) {
    let text = wrap(&printable(&text), LABEL_WIDTH, LABEL_WIDTH);
    output::say(format_args!("{label:LABEL_WIDTH$}{}", text.trim_start()));
}
