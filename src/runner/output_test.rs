//! The kind of test that gives a program an input and files, and judges what it prints and writes.

use super::expected::check_expected;
use super::judge::Judge;
use super::request::Stimulus;
use super::runnable::Runnable;
use super::sessions::TestSessions;
use super::verdict::Attempt;
use crate::config::{read_all_expected, require_expected};
use crate::judge::outside::Circumstances;
use crate::lang::CaseNote;
use crate::prelude::*;

const INPUT_LINES: usize = 30;
const INPUT_WIDTH: usize = 72;
/// Of a test's own data files, how many are quoted in reports, and how much of each.
const QUOTED_FILES: usize = 3;
const QUOTED_LINES: usize = 12;

/// Its files, read once for the whole class.
pub struct LoadedOutputTest<'a> {
    pub test: &'a OutputTest,
    pub given: Stimulus,
    pub expected: Expected,
    pub hidden: bool,
    /// It always gets a new process, so that everyone's time is measured alike.
    pub is_timed: bool,
    /// Leaves out the name and what is expected.
    run_key: Digest,
}

impl<'a> LoadedOutputTest<'a> {
    pub fn load(judge: &Judge<'_>, test: &'a OutputTest) -> Result<Self> {
        let problem = judge.problem;
        require_expected(problem, test)?;
        let (given, expected) = (Stimulus::of(problem, test)?, read_all_expected(problem, test)?);
        check_expected(problem, test, &given, &expected)?;
        let run_key = given.request(test.limits, false).key();
        Ok(Self {
            test,
            given,
            expected,
            hidden: problem.hides(&test.name),
            is_timed: false,
            run_key,
        })
    }

    /// Adds all that could change its verdict.
    pub fn add_to(&self, hash: DigestBuilder) -> DigestBuilder {
        let Expected { output, files, status, stderr } = &self.expected;
        let hash = hash.field(&self.test.name).field(self.run_key);
        let hash = hash.field(output.as_deref().unwrap_or_default());
        let checking = &self.test.checking;
        let hash = if checking == CaseChecking::USUAL { hash } else { hash.value(checking) };
        if self.expected.is_only_output() {
            return hash;
        }
        let files = files.values().map(|it| (it.text.is_some(), Digest::of(it.compared())));
        hash.value(&(
            output.is_some(),
            files.collect_vec(),
            status,
            stderr.as_ref().map(Digest::of),
        ))
    }

    /// A hidden test's output may come from a process that saw others, so it never stands for a
    /// visible test's, even with the same input.
    fn cache_key(&self) -> Digest {
        match (self.is_timed, self.hidden) {
            (true, _) => Digest::builder("timed").field(self.run_key).finish(),
            (_, true) => Digest::builder("hidden").field(self.run_key).finish(),
            _ => self.run_key,
        }
    }

    /// For [`SuiteRecord::inputs`].
    pub fn excerpt(&self) -> (String, String) {
        (self.test.name.clone(), both_ends(&self.given.input, INPUT_LINES, INPUT_WIDTH))
    }

    /// For [`SuiteRecord::given`].
    pub fn given(&self) -> Option<(String, GivenRecord)> {
        let Stimulus { io, data, .. } = &self.given;
        let own = || self.test.data.keys();
        let texts = own().filter_map(|name| {
            let bytes = &*data.get(name)?.bytes;
            let start = &bytes[..bytes.len().min(1 << 10)];
            (!start.is_empty() && reads_as_text(start))
                .then(|| (visible(name.as_str()), excerpt(bytes, QUOTED_LINES, INPUT_WIDTH)))
        });
        let given = GivenRecord {
            args: io.filled_in_args().iter().map(visible).collect(),
            files: own()
                .map(RelPath::as_str)
                .chain(io.input_file.as_deref())
                .map(visible)
                .collect(),
            excerpts: texts.take(QUOTED_FILES).collect(),
        };
        (given != GivenRecord::default()).then(|| (self.test.name.clone(), given))
    }

    /// With `fresh`, it runs in a new process and never comes from the cache.
    pub fn run(
        &self,
        judge: &Judge<'_>,
        runnable: &Runnable<'_>,
        sessions: &mut TestSessions,
        fresh: bool,
    ) -> Result<CaseRecord, Fault> {
        let (input, expected, limits) = (&self.given.input, &self.expected, self.test.limits);
        let request = self.given.request(limits, fresh || self.is_timed);
        let (student, instructor) = sessions.for_test(self.hidden);
        let execution = &match fresh {
            true => runnable.run(student, request)?,
            false => runnable.run_test(student, self.cache_key(), request)?,
        };
        let attempt = Attempt {
            program: &runnable.program,
            execution,
            question: self.given.question(),
            expected,
            limits,
        };
        let (verdict, mut failure) = judge.verdict(instructor, attempt)?;
        if let Some(Failure { outside, hints, .. }) = &mut failure {
            let (Stimulus { io, data, .. }, program) = (&self.given, &runnable.program);
            let rules = judge.problem.comparison;
            *outside =
                Circumstances { program, execution, io, input, data, expected, rules, hints }
                    .causes();
        }
        Ok(CaseRecord {
            name: self.test.name.clone(),
            verdict,
            cpu_ms: execution.usage.cpu_ms,
            peak_memory_kib: execution.usage.peak_memory_kib,
            near_limit: verdict == Verdict::Passed && limits.is_near(&execution.usage),
            timed: self.is_timed,
            // A copy has no spare room in its texts and lists, and a whole class's are kept.
            failure: failure.as_ref().cloned().map(Box::new),
            note: CaseNote::of(execution).map(|it| Hint { text: printable(it.text), ..it }.into()),
        })
    }
}
