//! `grader doctor`.

use serde_json::json;

use super::globals::Globals;
use super::{Outcome, output};
use crate::exec::{self, Containment, MissingTier, Sandbox, Ulimit};
use crate::intake::load_libraries;
use crate::lang::{self, Framework, StyleTool, Toolchains, profiles};
use crate::prelude::*;
use crate::report::terminal::wrap;
use crate::runner::LowLimits;
use crate::workspace::course_if_any;

const FORMAT: u32 = 1;
const LABEL_WIDTH: usize = 10;
const LIFT_LIMITS: &str = "Marks are withheld where such a limit could have caused a failure. Start \
    grader from a shell or job that does not set it, or ask an administrator to raise it.";

/// Show the toolchains and the sandbox, and what is missing
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Needs no course. In one, it shows the toolchains as the course sets them up, and
the framework that unit tests would use, and the style checkers. Exits with 3 if
that framework or a scored checker is missing, or if nothing could be graded on
this machine for one of the problems.")]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let sandbox = Arc::new(Sandbox::new(Containment::BestEffort, Vec::new()));
    let toolchains = Toolchains::new(Arc::clone(&sandbox), false);
    let course = course_if_any(globals.config.as_deref());
    let assignments = course.iter().flat_map(|course| &course.assignments);
    let chosen = assignments.filter(|it| globals.assignment.iter().all(|name| *name == it.name));
    let problems = chosen.flat_map(|it| &it.problems).unique_by(|it| &it.id).collect_vec();
    let versions = profiles().map(|it| (it, version(it.id, &problems, &toolchains))).collect_vec();
    let (tier, jobs) = (sandbox.tier(), exec::default_jobs(None, Limits::default().memory_mib));
    let low_limits = LowLimits::new(jobs);
    let shortfalls = [low_limits.of_run(Limits::default()).0, low_limits.of_builds().0].concat();
    let shortfalls = Ulimit::ALL
        .into_iter()
        .filter_map(|limit| {
            shortfalls.iter().filter(|it| it.limit == limit).max_by_key(|it| it.needed)
        })
        .collect_vec();
    let frameworks = frameworks(&problems);
    let checkers = problems.iter().flat_map(|it| &it.style).unique_by(|it| &it.id);
    let checkers = checkers.map(|it| (it, style_tool(&sandbox, it))).collect_vec();
    if args.json {
        let mut json =
            json!({ "format": FORMAT, "version": env!("CARGO_PKG_VERSION"), "jobs": jobs });
        for (profile, version) in &versions {
            json[profile.id] =
                json!({ "version": version.as_ref().ok(), "problem": problem(version) });
        }
        let missing = sandbox
            .refusals()
            .iter()
            .map(|it| json!({ "tier": it.tier, "reason": it.reason, "remedy": remedy(it.tier) }));
        json["sandbox"] = json!({ "tier": tier.as_ref().ok(), "problem": problem(&tier) });
        json["sandbox"]["missing"] = missing.collect();
        json["low_limits"] = json!(shortfalls);
        if !frameworks.is_empty() {
            json["unit_tests"] = frameworks.iter().map(frameworks_json).collect();
        }
        if !checkers.is_empty() {
            let each = checkers.iter().map(|(it, found)| {
                json!({ "id": it.id, "program": found.as_ref().ok(), "problem": problem(found) })
            });
            json["style"] = each.collect();
        }
        output::json(&json)?;
    } else {
        row("grader", env!("CARGO_PKG_VERSION"));
        for (profile, version) in &versions {
            row(profile.name, version.as_deref().unwrap_or("missing"));
            problem(version).iter().for_each(|problem| row("", problem));
        }
        show_frameworks(&frameworks);
        for (checker, found) in &checkers {
            row("Style", &format!("{}: {}", checker.id, found.as_deref().unwrap_or("missing")));
            problem(found).iter().for_each(|problem| row("", problem));
        }
        row("Jobs", &format!("{jobs} at once, by this machine's cores and memory"));
        row("Sandbox", &tier.as_ref().map_or("none".to_owned(), Tier::to_string));
        row("", tier.as_ref().map_or_else(|fault| &*fault.0, |tier| promise(*tier)));
        for MissingTier { tier, reason } in sandbox.refusals() {
            row("Missing", &format!("{tier}: {reason}"));
            row("", remedy(*tier));
        }
        shortfalls.iter().for_each(|shortfall| row("Too low", &shortfall.to_string()));
        if !shortfalls.is_empty() {
            row("", LIFT_LIMITS);
        }
    }
    let found = versions.iter().filter(|(_, version)| version.is_ok()).map(|(it, _)| it.id);
    let can_grade = |problem: &&Problem| found.clone().any(|id| problem.languages.accepts(id));
    let has_no_toolchain = found.clone().next().is_none() || !problems.iter().all(can_grade);
    let lacks_a_framework = frameworks.iter().any(|(_, found)| found.is_err());
    let lacks_a_checker = checkers.iter().any(|(it, found)| it.scoring.is_some() && found.is_err());
    Ok(Outcome::of(
        tier.is_err() || has_no_toolchain || lacks_a_framework || lacks_a_checker,
        false,
    ))
}

/// Where it is.
fn style_tool(sandbox: &Sandbox, checker: &StyleChecker) -> Result<String, Fault> {
    let until_then = match checker.scoring {
        Some(_) => "marks are withheld",
        None => "there are no findings, and marks stand",
    };
    let found = StyleTool::find(sandbox, checker).map(|tool| tool.place);
    found.map_err(|why| Fault(format!("It {why} Until that is mended, {until_then}.")))
}

/// Of each toolchain that the `problems` set up for the language `id`, or else of the usual one.
fn version(id: &'static str, problems: &[&Problem], all: &Toolchains) -> Result<String, Fault> {
    let takers = problems.iter().filter(|problem| problem.languages.accepts(id));
    let mut settings = takers.map(|it| it.languages.settings_of(id)).collect_vec();
    if settings.is_empty() {
        settings.push(problems.first().map_or(&USUAL_SETTINGS, |it| it.languages.settings_of(id)));
    }
    let versions = settings.into_iter().map(|it| all.get(id, it).map(|it| it.identify().version));
    versions.process_results(|versions| versions.unique().join("; "))
}

/// A problem's id, and what its unit tests would run on.
type FrameworksOf = (String, Result<Vec<Framework>, Fault>);

fn frameworks(problems: &[&Problem]) -> Vec<FrameworksOf> {
    let find = |problem: &Problem| {
        let suite = problem.unit_tests.as_ref()?;
        let given = load_libraries(&problem.libraries).map_err(|why| Fault(why.to_string()));
        let settings = problem.languages.settings_of(suite.language);
        let found =
            given.and_then(|given| lang::unit_testing(suite).frameworks(suite, &given, settings));
        Some((problem.id.clone(), found))
    };
    problems.iter().copied().filter_map(find).collect()
}

fn places(framework: &Framework) -> Vec<String> {
    let name = |place: &PathBuf| place.display().to_string();
    framework.places.iter().map(|it| it.as_ref().map_or("libraries".to_owned(), name)).collect()
}

fn frameworks_json((id, found): &FrameworksOf) -> serde_json::Value {
    let each =
        |it: &Framework| json!({ "name": it.name, "version": it.version, "from": places(it) });
    let all = found.iter().flatten().map(each).collect_vec();
    json!({ "id": id, "frameworks": all, "problem": problem(found) })
}

/// Problems that would use the same are shown together.
fn show_frameworks(frameworks: &[FrameworksOf]) {
    let describe = |found: &Vec<Framework>| {
        let title = |it: &Framework| [it.name].into_iter().chain(it.version.as_deref()).join(" ");
        let line = |from: Vec<String>| {
            let mut titles = found.iter().filter(|it| places(it) == from).map(title);
            format!("{} from {}", titles.join(", "), from.join(" and "))
        };
        found.iter().map(places).unique().map(line).join("; ")
    };
    let texts =
        frameworks.iter().map(|(id, found)| (found.as_ref().map(describe).map_err(|it| &it.0), id));
    for (text, ids) in grouped(texts) {
        match text {
            Ok(text) if text.is_empty() => {}
            Ok(text) => row("Tests", &format!("{}: {text}", listed(ids))),
            Err(why) => {
                row("Tests", &format!("{}: missing", listed(ids)));
                row("", why);
            }
        }
    }
}

fn problem<T>(found: &Result<T, Fault>) -> Option<&str> {
    found.as_ref().err().map(|fault| &*fault.0)
}

fn remedy(missing: Tier) -> &'static str {
    match missing {
        Tier::LimitsOnly => "Set TMPDIR to a folder that has room and where programs may run.",
        _ if !cfg!(target_os = "linux") => "Grade on Linux, or in a Linux virtual machine.",
        Tier::Full => {
            "It needs Linux user namespaces. On Ubuntu, an administrator can allow them with `sysctl \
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

fn row(label: &str, text: &str) {
    let text = wrap(&printable(text), LABEL_WIDTH, LABEL_WIDTH);
    output::say(format_args!("{label:LABEL_WIDTH$}{}", text.trim_start()));
}
