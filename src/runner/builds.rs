//! Finds and builds what one submission has for one problem, up to the point where tests can run.

use super::fair_time::FairTime;
use super::runnable::Runnable;
use super::suite::{BuildKind, Suite};
use crate::intake::{Located, Sought, Wanted};
use crate::lang::{self, BuiltProgram};
use crate::prelude::*;

const ONLY_WARNINGS: &str = "These are warnings, which this course counts as errors.";

/// Why no test of a problem is run.
pub type Stop = (Status, Explanation);

#[derive(Default)]
pub struct Builds<'a> {
    pub notes: Vec<String>,
    /// Withholds the mark if the program fails.
    pub doubt: Option<Box<Explanation>>,
    pub outside: Vec<OutsideCause>,
    pub stopped: Option<Stop>,
    /// It is stopped by warnings alone, and [`Builds::get`] gives it as built in spite of them.
    pub has_only_warnings: bool,
    program: Option<ProgramRecord>,
    runnables: BTreeMap<BuildKind, Runnable<'a>>,
    /// Why the cases of one build fail, where others can run.
    lost: BTreeMap<BuildKind, Failure>,
    is_a_trial: bool,
}

impl<'a> Builds<'a> {
    /// `mains` is what every problem in the assignment looks for.
    pub fn of(suite: &Suite<'a>, submission: &Submission, mains: &[Sought]) -> Self {
        Self::default().with_kinds(suite, submission, mains, suite.kinds())
    }

    /// For one of many edited copies, which the cache is spared.
    pub fn for_a_trial(suite: &Suite<'a>, copy: &Submission, mains: &[Sought]) -> Self {
        Self { is_a_trial: true, ..Self::default() }.with_kinds(suite, copy, mains, suite.kinds())
    }

    /// Gives a trial's next runs at most this much time.
    pub fn hurry(&mut self, most_cpu_ms: u64) {
        self.runnables.values_mut().for_each(|runnable| runnable.hurry(most_cpu_ms));
    }

    /// Those of the unit tests alone, for a solution that is known to be for this problem.
    pub fn of_unit_tests(suite: &Suite<'a>, solution: &Submission) -> Self {
        let kinds = suite.kinds().filter(|kind| *kind != BuildKind::Program);
        Self::default().with_kinds(suite, solution, &[], kinds)
    }

    fn with_kinds(
        self,
        suite: &Suite<'a>,
        submission: &Submission,
        mains: &[Sought],
        kinds: impl Iterator<Item = BuildKind>,
    ) -> Self {
        if let Some(why) = &submission.attention {
            return Self::stopped((Status::NeedsAttention, why.clone()));
        }
        let (mut builds, mut stops) = (self, Vec::new());
        for kind in kinds {
            let signs = builds.outside.len();
            let Err(stop) = builds.add(suite, kind, submission, mains) else { continue };
            let is_misfit = |cause: &OutsideCause| matches!(cause, OutsideCause::Misfit(_));
            if stop.0 != Status::Missing && !builds.outside[signs..].iter().any(is_misfit) {
                builds.stopped = Some(stop);
                break;
            }
            let message = printable(stop.1.for_all.trim_end());
            let outside = builds.outside[signs..].iter().filter(|it| is_misfit(it)).cloned();
            let failure = Failure { message, outside: outside.collect(), ..Failure::default() };
            builds.lost.insert(kind, failure);
            stops.push(stop);
        }
        if builds.runnables.keys().all(|kind| builds.lost.contains_key(kind)) {
            let telling = stops.into_iter().min_by_key(|(status, _)| *status == Status::Missing);
            builds.stopped = builds.stopped.or(telling);
        }
        builds.notes.extend(builds.unused_note());
        builds
    }

    pub fn stopped(stop: Stop) -> Self {
        Self { stopped: Some(stop), ..Self::default() }
    }

    /// The build, or how each of its cases fails for want of it. Only for those that are not stopped.
    pub fn get(&self, kind: BuildKind) -> Result<&Runnable<'a>, &Failure> {
        self.lost.get(&kind).map_or_else(|| Ok(&self.runnables[&kind]), Err)
    }

    pub(super) fn times(&self) -> impl Iterator<Item = &FairTime> {
        self.runnables.values().map(|it| &it.time)
    }

    /// The programs that compiled; none, if it is stopped.
    pub fn compiled(&self) -> Vec<&Program> {
        self.usable().map(|it| &it.program).collect()
    }

    fn usable(&self) -> impl Iterator<Item = &Runnable<'a>> {
        let runs = |kind: &BuildKind| self.stopped.is_none() && !self.lost.contains_key(kind);
        self.runnables.iter().filter(move |(kind, _)| runs(kind)).map(|(_, it)| it)
    }

    /// With what its runs so far have shown.
    pub fn record(&self) -> Option<ProgramRecord> {
        let sandbox = self.runnables.values().filter_map(Runnable::tier).min();
        let toolchain = self.runnables.values().next().map(|it| it.version.clone());
        Some(ProgramRecord { sandbox, toolchain, ..self.program.clone()? })
    }

    /// Over all that compiled.
    pub(super) fn check_rules(&self, rules: &[CodeRule]) -> Result<Vec<RuleCheck>, Fault> {
        let mut builds: Vec<BuiltProgram<'_>> = Vec::new();
        for it in self.usable() {
            builds.push((&it.program, Box::new(|| it.built_files())));
        }
        lang::check_rules(rules, &builds)
    }

    fn add(
        &mut self,
        suite: &Suite<'a>,
        kind: BuildKind,
        submission: &Submission,
        mains: &[Sought],
    ) -> Result<(), Stop> {
        let fault = |Fault(why): Fault| (Status::GraderFault, why.into());
        let judge = &suite.judge;
        let compiles = &|program| judge.compile(program).is_ok_and(|built| built.is_ok());
        let (located, signs) =
            Sought::locate(mains, submission, Wanted { compiles, ..suite.wanted(kind) });
        self.outside.extend(signs);
        let program = match located {
            Located::Found { program, notes, doubt, outside } => {
                self.notes.extend(notes);
                self.doubt = self.doubt.take().or(doubt);
                self.outside.extend(
                    outside.into_iter().filter(|it| !self.outside.contains(it)).collect_vec(),
                );
                *program
            }
            Located::Missing(why) => return Err((Status::Missing, why.into())),
            Located::NeedsAttention(why) => return Err((Status::NeedsAttention, why)),
        };
        self.describe(&program, submission);
        let libraries = suite.libraries(kind).map_err(fault)?;
        let settings = judge.problem.languages.settings_of(program.language);
        let runnable = Runnable::new(judge.engine, program, libraries, settings).map_err(fault)?;
        let runnable = self.runnables.entry(kind).or_insert(runnable);
        if self.is_a_trial {
            runnable.hurry(u64::MAX);
        }
        let compiled = match suite.quick_outlook() {
            Some(outlook) => runnable.compile_quickly(outlook),
            None => runnable.compile(),
        };
        match compiled.map_err(fault)? {
            Ok(()) => {
                self.doubt = self.doubt.take().or(runnable.doubt().map_err(fault)?.map(Box::new));
                Ok(())
            }
            Err(BuildFailure::Rejected(..))
                if kind == BuildKind::Program
                    && !runnable.program.provided.is_empty()
                    && let Some(why) = judge.misfit_of_reference() =>
            {
                Err((Status::NeedsAttention, why))
            }
            Err(BuildFailure::Rejected(message, outside)) => {
                let forgiven = runnable.forgiving_warnings().filter(|_| suite.kinds().count() == 1);
                let forgiven = forgiven.filter(|_| !self.is_a_trial);
                let Some(forgiven) = forgiven.filter(|it| it.compile().is_ok_and(|it| it.is_ok()))
                else {
                    self.outside.extend(outside);
                    return Err((Status::CompileError, message.into()));
                };
                (*runnable, self.has_only_warnings) = (forgiven, true);
                Err((Status::CompileError, format!("{ONLY_WARNINGS}\n\n{message}").into()))
            }
            Err(BuildFailure::NeedsAttention(why)) => Err((Status::NeedsAttention, why)),
        }
    }

    fn describe(&mut self, program: &Program, submission: &Submission) {
        let earlier = self.program.take();
        let sources = earlier.iter().flat_map(|it| &it.sources).chain(&program.sources);
        let sources = sources.unique().cloned().collect_vec();
        let contents = sources.iter().filter_map(|path| submission.files.get(path));
        let digest = digest_code(contents);
        let whole =
            earlier.as_ref().and_then(|it| it.whole_digest).map_or(program.digest(), |it| {
                Digest::builder("builds").field(it).field(program.digest()).finish()
            });
        self.program = Some(ProgramRecord {
            language: earlier.map_or(program.language.to_owned(), |it| it.language),
            sources,
            digest,
            whole_digest: Some(whole),
            toolchain: None,
            sandbox: None,
            passed_over: program.passed_over.clone(),
        });
    }

    /// Worded alike for every problem, so that a student reads it once.
    fn unused_note(&self) -> Option<String> {
        let spares = self.runnables.values().map(|it| it.program.spare.clone());
        let unused = spares.reduce(|all, more| &all & &more).filter(|it| !it.is_empty())?;
        let unused = listed(unused.iter().map(RelPath::as_str));
        Some(format!("Left out sources that no graded program uses: {unused}"))
    }
}
