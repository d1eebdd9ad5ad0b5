//! Compiles a submission, and then each crate of tests until what is left of it compiles.

use super::attributes::Conditions;
use super::blame::{TestBlamer, UnbuiltCause};
use super::clashes::{self, OF_THE_TESTS};
use super::compiler::{CrateKind, TestCompiler};
use super::finding::{FoundTest, TestFinder};
use super::mending::{Mender, apply};
use super::modules::modules;
use super::own_errors::OwnErrors;
use super::preparing::{add_tests, own_std, prepared};
use super::protocol::{self, FIRST_PROBE, LAST_PROBE};
use crate::lang::provided::own_error;
use crate::lang::rust::RustToolchain;
use crate::lang::rust::flags::BuildPurpose;
use crate::lang::rust::site::CompilerRun;
use crate::lang::rust::test_plan::{PlannedTests, TestPlace, TestPlan};
use crate::lang::toolchain::Libraries;
use crate::prelude::*;

/// Each round takes something out, so this is reached only by a long chain of helpers.
const MOST_ROUNDS: usize = 40;

/// The names of what a build gives.
pub const INDEX: &str = "index.json";
pub const HARNESSES: &str = "harnesses";
pub const BINARIES: &str = "binaries";

/// What became of each test.
#[derive(Default, Serialize, Deserialize)]
pub struct TestIndex {
    /// By selector: the number of its harness, and its name there.
    pub built: BTreeMap<String, (usize, String)>,
    /// By selector: one of `causes`.
    pub unbuilt: BTreeMap<String, usize>,
    pub causes: Vec<UnbuiltCause>,
    /// The tests' files as they were compiled, to which a panic's column points.
    pub sources: BTreeMap<RelPath, String>,
}

struct TestBuild<'a> {
    program: &'a Program,
    plan: &'a TestPlan,
    compiler: TestCompiler<'a>,
    mender: Mender<'a>,
    index: TestIndex,
    std: String,
}

pub fn build(
    toolchain: &RustToolchain,
    program: &Program,
    plan: &TestPlan,
    libraries: &Libraries,
    purpose: BuildPurpose,
) -> Result<Build<FileSet>, Fault> {
    let files = prepared(program, plan);
    let mut compiler = built!(TestCompiler::new(toolchain, program, plan, libraries, purpose));
    let mut products = FileSet::new();
    let mut add =
        |path: String, bytes: Arc<[u8]>| products.extend(RelPath::new(&path).map(|it| (it, bytes)));

    // The student's own crates come first, while no test is on the disk for them to read.
    let mut own = files.clone();
    own.retain(|path, _| !program.tests.contains(path));
    own.extend(
        plan.library.clone().filter(|it| !files.contains_key(it)).map(|it| (it, Arc::default())),
    );
    compiler.write(&own)?;
    if let Some(root) = &plan.library {
        built!(compiler.own_crate(root, CrateKind::Library));
    }
    for (number, root) in plan.binaries.values().enumerate() {
        add(format!("{BINARIES}/{number}"), built!(compiler.own_crate(root, CrateKind::Binary)));
    }
    let crates = grouped(plan.parts.iter().map(|part| (part.root(), part)));
    for root in crates
        .keys()
        .flatten()
        .filter(|it| own.contains_key(it) && plan.library.as_ref() != Some(it))
    {
        built!(compiler.own_crate(root, CrateKind::Checked));
    }

    let mender =
        Mender::new(program, TestBlamer::new(program, plan), Conditions(&plan.course.features));
    let (index, std) = (TestIndex::default(), own_std(program));
    let mut build = TestBuild { program, plan, compiler, mender, index, std };
    for (number, (root, parts)) in crates.into_iter().enumerate() {
        let Some(root) = root else {
            parts.into_iter().for_each(|part| build.give_up(part, &files));
            continue;
        };
        if let Some(harness) = built!(build.harness_in_any_edition(number, root, &parts, &files)) {
            add(format!("{HARNESSES}/{number}"), harness);
        }
    }
    let index = TestIndex { causes: build.mender.causes, ..build.index };
    add(INDEX.to_owned(), serde_json::to_vec(&index).expect("an index is plain data").into());
    Ok(Ok(products))
}

type Harness = Option<Arc<[u8]>>;

impl TestBuild<'_> {
    /// By selector, each under its name in the harness.
    fn tests(&self, parts: &[&PlannedTests], files: &FileSet) -> BTreeMap<String, FoundTest> {
        let mut suite = files.clone();
        suite.retain(|path, _| self.program.tests.contains(path));
        let finder = TestFinder::new(&suite, Conditions(&self.plan.course.features));
        let mut all = BTreeMap::new();
        for part in parts {
            let host =
                if let TestPlace::Module { path, .. } = &part.place { &path[..] } else { &[] };
            let found = finder.in_modules(&modules(&suite, &part.file, finder.conditions));
            for test in found.into_iter().flatten().filter(|test| test.is_built) {
                let name = host.iter().chain([&test.name]).join("::");
                let selector = format!("{}{}", part.prefix, test.name.replace(OF_THE_TESTS, ""));
                all.insert(selector, FoundTest { name, ..test });
            }
        }
        all
    }

    fn give_up(&mut self, part: &PlannedTests, files: &FileSet) {
        let TestPlace::Nowhere(module) = &part.place else { return };
        let text = format!("your code has no {module}");
        let cause = self.mender.add_cause(UnbuiltCause { text, is_students: true });
        self.index.unbuilt.extend(self.tests(&[part], files).into_keys().map(|it| (it, cause)));
    }

    /// Where no manifest names an edition, an error that is not the student's may be the edition's.
    fn harness_in_any_edition(
        &mut self,
        number: usize,
        root: &RelPath,
        parts: &[&PlannedTests],
        files: &FileSet,
    ) -> Result<Build<Harness>, Fault> {
        let editions = self.compiler.editions_of_tests(root);
        let attempt = |build: &mut Self, edition: &str| {
            let selectors = build.tests(parts, files).into_keys().collect_vec();
            build.index.unbuilt.retain(|selector, _| !selectors.contains(selector));
            build.index.built.retain(|selector, _| !selectors.contains(selector));
            let harness = build.harness(number, root, parts, files.clone(), edition)?;
            let mut causes = selectors.iter().filter_map(|it| build.index.unbuilt.get(it));
            let is_explained =
                harness.is_ok() && causes.all(|it| build.mender.causes[*it].is_students);
            Ok::<_, Fault>((harness, is_explained))
        };
        for edition in &editions {
            let (harness, is_explained) = attempt(self, edition)?;
            if is_explained || editions.len() == 1 {
                return Ok(harness);
            }
        }
        Ok(attempt(self, editions[0])?.0)
    }

    /// `None` if none of its tests is left.
    fn harness(
        &mut self,
        number: usize,
        root: &RelPath,
        parts: &[&PlannedTests],
        mut files: FileSet,
        edition: &str,
    ) -> Result<Build<Harness>, Fault> {
        let (as_given, mut own_errors) = (files.clone(), None);
        add_tests(&mut files, root, parts, &self.std, Conditions(&self.plan.course.features));
        self.mender.start_crate();
        let mut tests = self.tests(parts, &files);
        for round in 1.. {
            if tests.is_empty() {
                break;
            }
            self.compiler.write(&files)?;
            let run = self.compiler.run(root, CrateKind::Tests, edition)?;
            if let CompilerRun::Built(_, said) | CompilerRun::Refused(said) = &run
                && clashes::rename(said, self.program, &self.plan.crate_name, &mut files)
            {
                tests = self.tests(parts, &files);
                continue;
            }
            let cuts = match &run {
                CompilerRun::Refused(said) if round < MOST_ROUNDS => {
                    if own_errors.is_none() && said.errors().any(OwnErrors::could_have) {
                        let how = (edition, self.std.as_str());
                        own_errors = Some(OwnErrors::of(
                            &self.compiler,
                            self.program,
                            parts,
                            &as_given,
                            how,
                        )?);
                    }
                    self.mender.cuts_for(said, &files, own_errors.as_ref())
                }
                _ => Vec::new(),
            };
            let Some(first) = cuts.first() else {
                let harness = built!(Ok::<_, Fault>(self.compiler.product(run)));
                built!(self.compare(&harness, &tests));
                let sources =
                    self.program.tests.iter().filter(|it| crate::lang::is_source(it.as_str()));
                for path in sources.filter(|it| files[*it] != self.program.files[*it]) {
                    let text = String::from_utf8_lossy(&files[path]).into_owned();
                    self.index.sources.entry(path.clone()).or_insert(text);
                }
                self.index
                    .built
                    .extend(tests.into_iter().map(|(selector, it)| (selector, (number, it.name))));
                return Ok(Ok(Some(harness)));
            };
            apply(&cuts, &mut files, &self.std);
            let spoiler = cuts.iter().find(|cut| cut.spoils_all);
            let left = if spoiler.is_some() { BTreeMap::new() } else { self.tests(parts, &files) };
            for (selector, FoundTest { code, .. }) in
                tests.into_iter().filter(|it| !left.contains_key(&it.0))
            {
                let own = cuts
                    .iter()
                    .find(|it| it.file.as_str() == code.file && it.range.contains(&code.start));
                self.index.unbuilt.insert(selector, own.or(spoiler).unwrap_or(first).cause);
            }
            tests = left;
        }
        Ok(Ok(None))
    }

    /// The list that marks are counted from must be the harness's own.
    fn compare(
        &self,
        harness: &Arc<[u8]>,
        tests: &BTreeMap<String, FoundTest>,
    ) -> Result<Build<()>, Fault> {
        let execution = self.compiler.ask(harness, &protocol::LIST)?;
        // The student's code can stop it from starting at all, and each test will then fail.
        if execution.ending != Ending::Exited(0) {
            return Ok(Ok(()));
        }
        let stdout = String::from_utf8_lossy(&execution.stdout);
        let built: BTreeSet<&str> = protocol::listed_in(&stdout).collect();
        let names = tests.values().map(|test| test.name.as_str());
        let wanted: BTreeSet<&str> = names.chain([FIRST_PROBE, LAST_PROBE]).collect();
        let account = match (
            built.difference(&wanted).collect_vec(),
            tests.values().filter(|it| !built.contains(&*it.name)).collect_vec(),
        ) {
            (_, lost) if !lost.is_empty() => format!(
                "These tests were listed, but not built: {}",
                listed(lost.iter().map(|it| &it.name))
            ),
            (more, _) if !more.is_empty() => format!(
                "These tests were built, but cannot be listed; write each as a function with `#[test]`: {}",
                listed(more)
            ),
            _ if (built.first(), built.last()) == (Some(&FIRST_PROBE), Some(&LAST_PROBE)) => {
                return Ok(Ok(()));
            }
            _ => "A test's name cannot be used; start each with a lower-case letter.".to_owned(),
        };
        Ok(Err(own_error(self.program, &account)))
    }
}
