//! Tries the edits in turn, and confirms the best.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::edits::{self, Clues, Edit};
use super::trials::{Screening, Workbench, stop_of};
use crate::author::hunt::{self, Budget, Oracle};
use crate::exec::interrupt;
use crate::prelude::*;
use crate::runner::{BuildKind, TestSessions};
use crate::score::marks_for;
use crate::threads::map_until;

/// A larger source is no student's own writing, and every edit of it is a copy.
const LARGEST_SOURCE: usize = 100 << 10;
const HUNTED_INPUTS: usize = 150;
/// After this many edits that only fit the tests, the first of them stands.
const MOST_HUNTS: usize = 4;
const DIFFERENCES_FOLLOWED: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// Chooses among the edits where there are too many, and the hunt's inputs.
    pub seed: u64,
    pub edits: usize,
    /// The backstop, and the only part that depends on the machine.
    pub time: Duration,
}

impl Effort {
    pub const DEFAULT: Self = Self { seed: 1, edits: 2000, time: Duration::from_secs(120) };
}

pub struct EditSearch<'a, 's> {
    pub bench: &'a Workbench<'a, 's>,
    pub oracle: Option<&'a Oracle<'s>>,
    pub submission: &'a Submission,
    /// The student's own, by their paths in the submission.
    pub sources: &'a [RelPath],
    /// Each step's cases, or the compiler's message.
    pub before: Result<Vec<Vec<CaseRecord>>, String>,
    pub effort: Effort,
}

struct FileEdit<'a> {
    path: &'a RelPath,
    text: &'a str,
    edit: Edit,
}

impl EditSearch<'_, '_> {
    pub fn run(&self) -> Result<Diagnosis> {
        let before = self.before.as_deref().unwrap_or_default();
        let mut diagnosis = Diagnosis {
            compiles: self.before.is_ok(),
            before: self.score(before),
            tests: self.bench.suite.problem.cases.len(),
            found: None,
            candidates: 0,
            tried: 0,
            out_of_time: false,
            basis: None,
        };
        let tests = diagnosis.tests;
        if diagnosis.before.passed == tests {
            return Ok(diagnosis);
        }
        let texts = self.sources.iter().filter_map(|path| {
            let bytes = self.submission.files.get(path).filter(|it| it.len() <= LARGEST_SOURCE)?;
            Some((path, decode_lines(bytes)))
        });
        let texts = texts.collect_vec();
        let mut edits = self.edits(&texts);
        diagnosis.candidates = edits.len();
        edits.truncate(self.effort.edits);

        let screening = Screening::new(self.bench, before);
        let deadline = Instant::now().checked_add(self.effort.time);
        // `None` once time is up.
        let screen = |sessions: &mut TestSessions, edit: &FileEdit<'_>| {
            interrupt::checkpoint();
            let is_in_time = deadline.is_none_or(|deadline| Instant::now() < deadline);
            is_in_time.then(|| screening.try_copy(&self.copy(edit), sessions)).transpose()
        };
        let (mut partial, mut hunts) = (Vec::new(), 0);
        while diagnosis.tried < edits.len() && !diagnosis.out_of_time && hunts < MOST_HUNTS {
            let rest = &edits[diagnosis.tried..];
            let sessions = (0..self.bench.threads).map(|_| TestSessions::default());
            let goes_on = |it: &_| matches!(it, Ok(Some(passed)) if *passed != Some(tests));
            let results: Vec<_> =
                map_until(rest, sessions, screen, |it| !goes_on(it)).into_iter().try_collect()?;
            diagnosis.out_of_time = results.last() == Some(&None);
            diagnosis.tried += results.iter().flatten().count();
            for (edit, passed) in
                rest.iter().zip(results).filter_map(|(it, passed)| Some((it, passed??)))
            {
                if passed < tests {
                    // Other edits may make it compile by making it another program.
                    let is_fair = diagnosis.compiles || edit.edit.kind.is_a_repair();
                    partial.extend(is_fair.then_some((Reverse(passed), edit)));
                } else if let Some(mend) = self.confirm(edit)?.filter(|it| it.score.passed == tests)
                {
                    if !mend.only_fits_the_tests() {
                        return Ok(Diagnosis { found: Some(mend), ..diagnosis });
                    }
                    diagnosis.found.get_or_insert(mend);
                    hunts += 1;
                }
            }
        }
        partial.sort_by_key(|(passed, _)| *passed);
        for (_, edit) in partial.iter().take(MOST_HUNTS) {
            if diagnosis.found.is_none() {
                diagnosis.found = self.confirm(edit)?;
            }
        }
        Ok(diagnosis)
    }

    /// By kind. A kind that the budget cuts short is shuffled, so that no part of the code is left out.
    fn edits<'t>(&self, texts: &'t [(&'t RelPath, String)]) -> Vec<FileEdit<'t>> {
        let clues = self.clues();
        let of_file = |(path, text): &'t (&'t RelPath, String)| {
            let edits = edits::candidates(path, text, &clues).into_iter();
            edits.map(move |edit| FileEdit { path, text, edit })
        };
        let mut edits =
            texts.iter().flat_map(of_file).sorted_by_key(|it| it.edit.kind).collect_vec();
        if let Some(cut) = edits.get(self.effort.edits).map(|it| it.edit.kind) {
            let start = edits.partition_point(|it| it.edit.kind < cut);
            edits[start..].sort_by_cached_key(|FileEdit { path, edit, .. }| {
                (edit.kind, Digest::of_value(&(self.effort.seed, path, &edit.place, &edit.text)))
            });
        }
        edits
    }

    /// An edit may be shown to the student, so nothing of it comes from a hidden test.
    fn clues(&self) -> Clues<'_> {
        let cases = match &self.before {
            Ok(steps) => steps.iter().flatten(),
            Err(message) => return Clues { complaint: message.clone(), ..Clues::default() },
        };
        let visible = cases.filter(|case| !self.bench.suite.problem.hides(&case.name));
        let failures = visible.filter_map(|case| Some((case.verdict, case.failure.as_deref()?)));
        let crash = failures.clone().find(|(verdict, _)| *verdict == Verdict::Crashed);
        let differences = failures.filter_map(|(_, failure)| {
            let Difference { actual, expected, .. } = failure.difference.as_ref()?;
            Some((actual.as_deref().unwrap_or_default(), expected.as_deref().unwrap_or_default()))
        });
        Clues {
            compiles: true,
            complaint: crash
                .map(|(_, it)| format!("{}\n{}", it.message, it.stderr))
                .unwrap_or_default(),
            differences: differences.unique().take(DIFFERENCES_FOLLOWED).collect(),
        }
    }

    fn copy(&self, FileEdit { path, text, edit }: &FileEdit<'_>) -> Submission {
        let mut copy = self.submission.clone();
        copy.files.insert((*path).clone(), edit.applied_to(text).as_bytes().into());
        copy
    }

    fn score(&self, steps: &[Vec<CaseRecord>]) -> Score {
        let cases = steps.concat();
        Score { passed: count_passed(&cases), marks: marks_for(self.bench.suite.problem, &cases) }
    }

    /// On the whole suite in fresh processes, where it must gain a test and lose none.
    fn confirm(&self, found: &FileEdit<'_>) -> Result<Option<Mend>> {
        let builds = self.bench.build(&self.copy(found));
        if stop_of(&builds)?.is_some() {
            return Ok(None);
        }
        let after = self.bench.run_all(&builds, true)?;
        let score = self.score(&after);
        if let Ok(before) = &self.before {
            let mut pairs = before.iter().flatten().zip(after.iter().flatten());
            let has_lost = pairs.any(|(old, new)| count_passed([old]) > count_passed([new]));
            if has_lost || score.passed <= count_passed(before.iter().flatten()) {
                return Ok(None);
            }
        }
        let oracle = self.oracle.filter(|_| score.passed == self.bench.suite.problem.cases.len());
        let program =
            oracle.and_then(|oracle| Some((oracle, builds.get(BuildKind::Program).ok()?)));
        let budget = Budget { seed: self.effort.seed, inputs: HUNTED_INPUTS, ..Budget::DEFAULT };
        let hunt = program.map(|(oracle, it)| hunt::hunt(oracle, it, budget, self.bench.threads));
        let FileEdit { path, text, edit } = found;
        let edit = ChangedLines::between(path.to_string(), text, &edit.applied_to(text), edit.kind);
        Ok(Some(Mend { edit, score, hunt: hunt.transpose()?.map(|report| report.record()) }))
    }
}
