//! Runs `rustc` on each crate of one build of tests, as Cargo would.

use super::clashes::AMBIGUITY_LINT;
use super::needs::BINARY_VARIABLE;
use crate::exec::{Exchange, SiteUse};
use crate::lang::rust::binary::{self, Binary};
use crate::lang::rust::crates::Externs;
use crate::lang::rust::flags::{BuildPurpose, UNOPTIMISED};
use crate::lang::rust::site::{CompilerRun, RustcSite};
use crate::lang::rust::test_plan::TestPlan;
use crate::lang::rust::{EDITIONS, RustToolchain, RustcRequest};
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session};
use crate::lang::{compiling, disk};
use crate::prelude::*;

/// The package's folder, which is the working folder both while tests are built and while they run.
const PACKAGE_FOLDER: &str = if cfg!(target_os = "linux") { "/proc/self/cwd" } else { "." };

/// What Cargo assumes of a manifest that names none.
const FIRST_EDITION: &str = "2015";

#[derive(Clone, Copy, PartialEq)]
pub enum CrateKind {
    Library,
    Binary,
    /// Only to see that it compiles without the tests.
    Checked,
    Tests,
    /// Only for the errors that tests have without the student's code.
    TestsAlone,
}

pub struct TestCompiler<'a> {
    toolchain: &'a RustToolchain,
    program: &'a Program,
    plan: &'a TestPlan,
    libraries: &'a Libraries,
    purpose: BuildPurpose,
    site: RustcSite,
    externs: Externs,
    /// By root, for the student's crates that have compiled.
    editions: BTreeMap<RelPath, &'a str>,
}

/// Tests find a binary on their `PATH`, since its folder is not known until they run.
pub fn binary_name(number: usize) -> String {
    format!("program-under-test-{number}")
}

impl<'a> TestCompiler<'a> {
    pub fn new(
        toolchain: &'a RustToolchain,
        program: &'a Program,
        plan: &'a TestPlan,
        libraries: &'a Libraries,
        purpose: BuildPurpose,
    ) -> Result<Build<Self>, Fault> {
        let TestPlan { course, own, crate_name, .. } = plan;
        let declared =
            course.dependencies.iter().chain(&course.test_dependencies).chain(&own.dependencies);
        let names = [crate_name].into_iter().chain(&own.library).map(String::as_str).collect_vec();
        let needed = toolchain.crates(libraries).supplied.needed_by(program, declared, &names);
        let externs = toolchain.externs(program, libraries, needed, purpose)?;
        let (site, editions) = (
            RustcSite::new(&toolchain.sandbox, SiteUse::Building, &FileSet::new())?,
            BTreeMap::new(),
        );
        Ok(externs.map(|externs| Self {
            toolchain,
            program,
            plan,
            libraries,
            purpose,
            site,
            externs,
            editions,
        }))
    }

    pub fn write(&self, files: &FileSet) -> Result<(), Fault> {
        disk::write_all(&self.site.sources(), files)
    }

    /// In the student's edition, or failing a manifest in any that it compiles in.
    pub fn own_crate(
        &mut self,
        root: &RelPath,
        kind: CrateKind,
    ) -> Result<Build<Arc<[u8]>>, Fault> {
        let TestPlan { course, own, .. } = self.plan;
        let oldest = own.name.as_ref().map(|_| FIRST_EDITION);
        let guesses = course.edition.as_deref().into_iter().chain(EDITIONS).chain(oldest).unique();
        let editions = own.edition.as_deref().map_or_else(|| guesses.collect(), |it| vec![it]);
        let mut first = None;
        for edition in editions {
            match self.run(root, kind, edition)? {
                refused @ CompilerRun::Refused(_) => drop(first.get_or_insert(refused)),
                run => {
                    self.editions.insert(root.clone(), edition);
                    return Ok(self.product(run));
                }
            }
        }
        let run = first.expect("some edition was tried");
        Ok(self
            .toolchain
            .crates(self.libraries)
            .supplied
            .check(self.program, &run)
            .and_then(|()| self.product(run)))
    }

    /// Those to try for the harness that starts at `root`; never none.
    pub fn editions_of_tests(&self, root: &RelPath) -> Vec<&'a str> {
        let TestPlan { course, own, .. } = self.plan;
        match (self.editions.get(root), course.edition.as_deref()) {
            (Some(edition), _) if own.edition.is_some() || course.edition.is_some() => {
                vec![edition]
            }
            (Some(edition), _) => {
                [*edition].into_iter().chain(EDITIONS.last().copied()).unique().collect()
            }
            (None, Some(edition)) => vec![edition],
            (None, None) => EDITIONS.to_vec(),
        }
    }

    pub fn product(&self, run: CompilerRun) -> Build<Arc<[u8]>> {
        self.site
            .build(run, self.program)
            .map(|files| files.into_values().next().unwrap_or_default())
    }

    pub fn run(
        &self,
        root: &RelPath,
        kind: CrateKind,
        edition: &str,
    ) -> Result<CompilerRun, Fault> {
        let TestPlan { crate_name, course, own, library, binaries, .. } = self.plan;
        let rlib = format!("lib{crate_name}.rlib");
        let (product, options) = match kind {
            CrateKind::Library => (rlib.clone(), "--crate-type=rlib -Cembed-bitcode=no"),
            CrateKind::Binary => (binary::file_name("program"), "--crate-type=bin"),
            CrateKind::Checked => ("checked.rmeta".to_owned(), "--crate-type=rlib --emit=metadata"),
            CrateKind::Tests => (binary::file_name("tests"), "--test"),
            CrateKind::TestsAlone => ("checked.rmeta".to_owned(), "--test --emit=metadata"),
        };
        let is_the_library = library.as_ref() == Some(root);
        let is_own = !self.program.tests.contains(root);
        let name = if is_the_library { crate_name } else { "program_under_test" };
        let mut args = options.split(' ').map(String::from).collect_vec();
        args.push(format!("--crate-name={name}"));
        args.extend((kind == CrateKind::Tests).then(|| format!("--force-warn={AMBIGUITY_LINT}")));
        // A library's files would otherwise go by their full paths in the crates that use it.
        args.push(format!("--remap-path-prefix={}=", self.site.sources().display()));
        // The student's features cannot be let near the tests, whose list they could change.
        let features = course
            .features
            .iter()
            .chain(own.features.iter().filter(|_| kind == CrateKind::Library));
        args.extend(features.map(|feature| format!("--cfg=feature={feature:?}")));
        if library.is_some() && !is_the_library && kind != CrateKind::TestsAlone {
            let path = self.site.root().join(rlib);
            let names =
                [crate_name].into_iter().chain(own.library.iter().filter(|_| is_own)).unique();
            args.extend(names.map(|name| format!("--extern={name}={}", path.display())));
        }
        let package = course.name.as_ref().unwrap_or(crate_name);
        let facts = [
            ("CARGO_MANIFEST_DIR", PACKAGE_FOLDER),
            ("CARGO_TARGET_TMPDIR", "."),
            ("CARGO_CRATE_NAME", name),
            ("CARGO_PKG_NAME", package),
            ("CARGO_PKG_VERSION", "0.1.0"),
            ("CARGO_PKG_AUTHORS", ""),
            ("CARGO_PKG_DESCRIPTION", ""),
        ];
        let mut env = facts.map(|(name, value)| (name.to_owned(), value.into())).to_vec();
        let started = binaries.keys().enumerate();
        env.extend(started.map(|(number, name)| {
            (format!("{BINARY_VARIABLE}{name}"), binary_name(number).into())
        }));
        let (externs, purpose) = (&self.externs, self.purpose);
        let request =
            RustcRequest { root, edition, product: &product, args, env, externs, purpose };
        match self.toolchain.rustc(&self.site, &request)? {
            // `cargo test` does not optimise, so that must not be what fails a build.
            CompilerRun::ReachedLimit(_) if purpose == BuildPurpose::Tests => {
                let args = [request.args, vec![UNOPTIMISED.to_owned()]].concat();
                self.toolchain.rustc(&self.site, &RustcRequest { args, ..request })
            }
            run => Ok(run),
        }
    }

    /// Runs a harness that is not to start any test.
    pub fn ask(&self, harness: &Arc<[u8]>, args: &[&str]) -> Result<Execution, Fault> {
        let start = self.toolchain.start_of(self.purpose, self.program, self.libraries);
        let binary = Binary::install(
            self.toolchain.sandbox.clone(),
            self.program,
            &binary::as_built(harness.clone()),
            &start,
        )?;
        let args = &args.iter().map(|it| (*it).to_owned()).collect_vec();
        let limits = Limits { cpu_ms: 5000, ..compiling::LIMITS };
        binary.run(
            &mut Session::default(),
            Invocation { args, exchange: Exchange::default(), limits, fresh: !start.may_fork },
        )
    }
}
