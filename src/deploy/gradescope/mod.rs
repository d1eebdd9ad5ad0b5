//! The zip that Gradescope builds an autograder from.
//!
//! ```text
//! setup.sh   run_autograder   settings.sh   grader   course/
//! ```

mod binary;
mod run;

use std::io::{self, Seek, Write};

pub use binary::LinuxBinary;
use clap::ValueEnum;
pub use run::run_autograder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::pack::{Audience, Pack};
use crate::lang::{self, GRADESCOPE_PACKAGES, Profile, built_in};
use crate::prelude::*;
use crate::report::gradescope::Visibility;
use crate::store::atomic;
use crate::workspace::Workspace;

const SETUP: &str = include_str!("setup.sh");
const RUN: &str = include_str!("run_autograder.sh");

/// Gradescope gives 0 to a run that reaches its time limit, so ours ends this much sooner.
const SPARE_SECONDS: u64 = 30;
/// What Gradescope's default machine has.
const MEMORY_MIB: u64 = 768;
const CORES: f64 = 0.5;
/// For the grader, and for a runtime beyond its heap.
const OVERHEAD_MIB: u64 = 256;

pub struct Autograder<'a> {
    /// The Linux build to put in it; this binary unless given.
    pub binary: Option<&'a Path>,
    /// Otherwise every language that a problem takes is installed. That of a checker or a unit test always is.
    pub only_language: Option<&'a str>,
    /// The value of each language's [`crate::lang::ReleaseFlag`], by its name.
    pub releases: &'a [(&'static str, u32)],
    pub hidden_tests: Visibility,
    /// Gradescope's own time limit.
    pub minutes: u64,
}

impl Autograder<'_> {
    /// Gives the number of tests in it.
    pub fn write(&self, workspace: &Workspace, path: &Path) -> Result<usize> {
        let assignment = workspace.assignment();
        let pack =
            Pack::new(&workspace.course, std::slice::from_ref(assignment), Audience::Autograder)?;
        let binary = (self.binary.map_or_else(std::env::current_exe, |it| Ok(it.to_owned())))
            .map_err(|cause| {
                Fault::new(format!("cannot find this binary: {cause}; use --binary"))
            })?;
        let binary = LinuxBinary::read(&binary)?;
        let settings = self.settings(&pack, workspace)?;
        atomic::replace(path, |file| Self::fill(&pack, &settings, &binary, file))?;
        for concern in binary.concern().into_iter().chain(self.concerns(assignment)) {
            workspace.warn(concern);
        }
        Ok(pack.tests)
    }

    /// Ways in which `assignment` could outgrow Gradescope's default machine.
    fn concerns(&self, assignment: &Assignment) -> Vec<String> {
        let limits = || assignment.problems.iter().flat_map(|it| &it.steps).map(Step::limits);
        let mut concerns = Vec::new();
        let memory = limits().map(|limits| limits.memory_mib).max().unwrap_or(0) + OVERHEAD_MIB;
        if memory > MEMORY_MIB {
            concerns.push(format!(
                "a test can need {memory} MB, and Gradescope gives {MEMORY_MIB} unless you raise it"
            ));
        }
        // A program that never ends runs a quarter beyond each limit.
        let cpu_seconds = limits().map(|limits| limits.cpu_ms).sum::<u64>() as f64 * 1.25 / 1000.0;
        if cpu_seconds / CORES > self.seconds() as f64 {
            concerns.push(format!(
                "a program that never ends takes about {:.0} minutes on half a CPU, and would be left \
                 ungraded; give the autograder more CPU, or raise its timeout and --timeout",
                (cpu_seconds / CORES / 60.0).ceil()
            ));
        }
        concerns
    }

    fn seconds(&self) -> u64 {
        self.minutes * 60 - SPARE_SECONDS
    }

    /// The problems that need the language `id` installed.
    fn needing<'p>(&self, id: &str, pack: &Pack, assignment: &'p Assignment) -> Vec<&'p Problem> {
        let needs = |problem: &&Problem| {
            let is_asked_for = self.only_language.is_none_or(|only| only == id)
                || built_in().all(|profile| profile.id != id);
            (is_asked_for && problem.languages.accepts(id))
                || problem.unit_tests.as_ref().is_some_and(|suite| suite.language == id)
                || pack.checkers.get(&problem.id).is_some_and(|it| *it == id)
        };
        assignment.problems.iter().filter(needs).collect()
    }

    fn settings(&self, pack: &Pack, workspace: &Workspace) -> Result<String> {
        let array = |words: Vec<String>| words.iter().unique().map(|it| quoted(it)).join(" ");
        let ids = built_in().map(|profile| profile.id).join(" ");
        let (mut lines, mut packages) = (vec![format!("languages='{ids}'")], Vec::new());
        for language in lang::languages() {
            let Profile { id, name, gradescope_script, .. } = language.profile();
            let problems = self.needing(id, pack, workspace.assignment());
            let settings = || problems.iter().map(|it| it.languages.settings_of(id)).unique();
            let own = settings().flat_map(|it| it.words(GRADESCOPE_PACKAGES.name)).collect_vec();
            if gradescope_script.is_empty() && !problems.is_empty() && own.is_empty() {
                workspace.warn(format!(
                    "nothing installs {name} on Gradescope; unless Ubuntu has it already, set `{}` in \
                     [languages.{id}]",
                    GRADESCOPE_PACKAGES.name
                ));
            }
            packages.extend(own.into_iter().cloned());
            let checkers = problems.iter().flat_map(|it| &it.style).filter(|it| it.language == *id);
            for checker in checkers.unique_by(|it| &it.id) {
                packages.extend(checker.gradescope_packages.clone());
                uninstalled(checker).into_iter().for_each(|concern| workspace.warn(concern));
            }
            let mut wants: Vec<_> =
                settings().map(|it| language.gradescope_wants(it)).flatten_ok().try_collect()?;
            let suites = problems.iter().flat_map(|it| &it.unit_tests);
            for suite in suites.filter(|suite| suite.language == *id) {
                wants.extend(lang::unit_testing(suite).gradescope_wants(suite));
            }
            lines.push(format!(
                "needs_{id}={}\n{id}_wants=({})",
                !problems.is_empty(),
                array(wants)
            ));
        }
        lines.push(format!("packages=({})", array(packages)));
        lines.extend(self.releases.iter().map(|(name, release)| format!("{name}={release}")));
        let hidden_tests = self.hidden_tests.to_possible_value().unwrap_or_default();
        lines.push(format!("hidden_tests={}\nseconds={}", hidden_tests.get_name(), self.seconds()));
        lines.extend(built_in().map(|profile| format!("\n{}", profile.gradescope_script)));
        Ok(lines.join("\n"))
    }

    fn fill(
        pack: &Pack,
        settings: &str,
        binary: &LinuxBinary,
        file: impl Write + Seek,
    ) -> io::Result<()> {
        let mut zip = ZipWriter::new(file);
        let mut add = |name: &str, mode: u32, bytes: &[u8]| {
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .compression_level(Some(1))
                .unix_permissions(mode);
            zip.start_file(name, options)?;
            zip.write_all(bytes)
        };
        add("setup.sh", 0o755, SETUP.as_bytes())?;
        add("run_autograder", 0o755, RUN.as_bytes())?;
        add("settings.sh", 0o644, settings.as_bytes())?;
        add("grader", 0o755, binary.bytes())?;
        for (path, bytes) in &pack.files {
            add(&format!("course/{path}"), 0o600, bytes)?;
        }
        zip.finish()?.flush()
    }
}

fn uninstalled(checker: &StyleChecker) -> Option<String> {
    let StyleCommand { words, course, .. } = &*checker.command;
    let is_packed = lang::script_in_course(&words[0], course).is_some();
    let risk = if checker.scoring.is_some() { "marks are withheld" } else { "it finds nothing" };
    (!is_packed && checker.gradescope_packages.is_empty()).then(|| {
        format!(
            "unless `{}` is there already, nothing installs it on Gradescope, and {risk} there; set \
             `{}` in [style.{}]",
            words[0], GRADESCOPE_PACKAGES.name, checker.id
        )
    })
}
