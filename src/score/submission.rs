//! Adds one submission's parts up to its total.

use super::gradebook::deducted;
use super::late::Cost;
use super::manual::maximum;
use super::problem::ProblemScorer;
use super::{
    Flag, FlagKind, Lateness, Marking, MarkingState, Override, Part, PartMarks, ProblemMarks,
    Remark, Rubric, StudentMarks, StudentWork, code_hash, late, part,
};
use crate::prelude::*;

/// What is the same for every submission.
pub(super) struct Scorer<'a> {
    pub assignment: &'a Assignment,
    pub record: &'a RunRecord,
    pub rubric: &'a Rubric,
    pub schemes: Vec<ProblemScorer<'a>>,
    pub parts: Vec<Part>,
    pub automatic_maximum: Marks,
    pub maximum: Marks,
    pub keeps_deadlines: bool,
}

impl<'a> Scorer<'a> {
    pub fn new(assignment: &'a Assignment, record: &'a RunRecord, rubric: &'a Rubric) -> Self {
        let parts = Part::all(assignment);
        let problems = &assignment.problems;

        Self {
            assignment,
            record,
            rubric,
            schemes: problems.iter().map(|problem| ProblemScorer::new(problem, record)).collect(),
            parts,
            maximum: maximum(assignment),
            automatic_maximum: assignment.automatic_maximum(),
            keeps_deadlines: true,
        }
    }

    pub fn mark(&self, student: &StudentRecord, work: &StudentWork) -> StudentMarks {
        let mut flags = self.misfits(student, work);
        let forfeit_reason = self.forfeit_reason(student, work);
        let problems = self.problems(student, work, forfeit_reason.as_deref(), &mut flags);
        let manual = self.manual(student, work, &problems, forfeit_reason.as_deref(), &mut flags);
        let remarks: Vec<Remark> = work.comments.iter().map(Remark::from).collect();

        let automatic: Option<Marks> = problems.iter().map(|problem| problem.marks.clone()).sum();
        let by_hand: Option<Marks> = manual.iter().map(|part| part.marks.clone()).sum();
        let raw = (automatic.clone().zip(by_hand))
            .map(|(tests, by_hand)| (tests + by_hand - deducted(&remarks)).max(Marks::zero()));

        let (mut lateness, cost) = if self.keeps_deadlines {
            let untimed = self.record.facts_for(student).untimed;
            late::judge(&self.assignment.policy, student, work, untimed, &mut flags)
        } else {
            (Lateness::default(), Cost::Nothing)
        };
        let penalty = match &work.overrides.penalty {
            Some(decision) => {
                lateness.reason = joined(&lateness.reason, &overridden(decision));
                Some(raw.iter().fold(decision.mark.clone(), |most, raw| most.min(raw.clone())))
            }
            None => cost.of(raw.as_ref(), &self.maximum),
        };

        let is_too_late = matches!(cost, Cost::Everything) && work.overrides.penalty.is_none();
        let decision = decided(work).or_else(|| {
            is_too_late.then(|| (Some(Marks::zero()), "handed in after the cut-off".to_owned()))
        });
        let is_decided = decision.is_some();
        let (total, reason) = match (decision, &raw, &penalty) {
            (Some(decision), ..) => decision,
            (None, Some(raw), Some(penalty)) => (Some(raw - penalty), String::new()),
            _ => (None, unfinished(&problems, &manual)),
        };
        let mut marks = StudentMarks {
            id: student.identity.id.clone(),
            name: student.identity.name.clone(),
            level: if forfeit_reason.is_some() { None } else { self.level(student, &problems) },
            problems,
            automatic,
            manual,
            remarks,
            raw,
            lateness,
            penalty,
            excused: work.excused.is_some(),
            total,
            reason,
            is_decided: false,
            flags,
        };
        if is_decided {
            self.close(student, work, &mut marks);
        }
        marks
    }

    /// Drops the flags that no total depends on any more. Whose work it is still matters, and so
    /// does a doubt about the decision itself.
    pub fn close(&self, student: &StudentRecord, work: &StudentWork, marks: &mut StudentMarks) {
        marks.is_decided = true;
        marks.flags.retain(|flag| flag.kind == FlagKind::Roster);
        if !marks.excused {
            marks.flags.splice(..0, self.misfits(student, work));
        }
    }

    /// Why the whole assignment gets 0, if it does.
    fn forfeit_reason(&self, student: &StudentRecord, work: &StudentWork) -> Option<String> {
        if self.assignment.policy.compile_failure != CompileFailure::Assignment {
            return None;
        }
        (self.assignment.problems.iter().filter_map(|problem| student.problem(&problem.id)))
            .filter(|problem| !work.overrides.problems.contains_key(&problem.id))
            .find(|problem| problem.status == Status::CompileError)
            .map(|problem| format!("{} does not compile, which costs the assignment", problem.id))
    }

    fn problems(
        &self,
        student: &StudentRecord,
        work: &StudentWork,
        forfeit_reason: Option<&str>,
        flags: &mut Vec<Flag>,
    ) -> Vec<ProblemMarks> {
        let mark = |scheme: &ProblemScorer<'_>| {
            let id = &scheme.problem.id;
            let mut own_flags = Vec::new();
            let mut problem = scheme.mark(student.problem(id), &mut own_flags);
            if let Some(decision) = work.overrides.problems.get(id) {
                problem.marks = Some(decision.mark.clone());
                problem.reason = overridden(decision);
                (problem.is_overridden, problem.deducted) = (true, Marks::zero());
                return problem;
            }
            if let Some(reason) = forfeit_reason.filter(|_| problem.status == Status::Graded) {
                (problem.marks, problem.deducted) = (Some(Marks::zero()), Marks::zero());
                problem.reason = reason.to_owned();
            }
            flags.append(&mut own_flags);
            problem
        };
        self.schemes.iter().map(mark).collect()
    }

    fn manual(
        &self,
        student: &StudentRecord,
        work: &StudentWork,
        problems: &[ProblemMarks],
        forfeit_reason: Option<&str>,
        flags: &mut Vec<Flag>,
    ) -> Vec<PartMarks> {
        let forfeit = |part: &Part| {
            let problem = problems.iter().find(|each| Some(&each.id) == part.problem.as_ref());
            match problem {
                Some(problem) if work.overrides.problems.contains_key(&problem.id) => None,
                Some(problem)
                    if matches!(problem.status, Status::Missing | Status::CompileError) =>
                {
                    Some(problem.reason.as_str())
                }
                _ => forfeit_reason,
            }
        };
        let untouched = Marking::default();
        (self.parts.iter())
            .map(|part| {
                let marking = work.parts.get(&part.name).unwrap_or(&untouched);
                part::mark(part, student, marking, self.rubric, forfeit(part), flags)
            })
            .collect()
    }

    /// A level is a mark too, so it waits for every withheld problem.
    fn level(&self, student: &StudentRecord, problems: &[ProblemMarks]) -> Option<String> {
        if problems.iter().any(|problem| problem.marks.is_none()) {
            return None;
        }
        // A withheld problem has only the mark that a person gave it.
        let is_vouched_for = |it: &ProblemMarks| {
            it.status.is_withheld() && it.marks.as_ref().is_some_and(|marks| *marks >= it.maximum)
        };
        let solved = |id: &String| {
            student.problem(id).is_some_and(ProblemRecord::is_solved)
                || problems.iter().any(|problem| problem.id == *id && is_vouched_for(problem))
        };
        (self.assignment.levels.iter().rev())
            .find(|level| level.problems.iter().all(solved))
            .map(|level| level.name.clone())
    }

    /// Flags work that no longer fits the settings or the code.
    fn misfits(&self, student: &StudentRecord, work: &StudentWork) -> Vec<Flag> {
        let problem = |id: &str| self.assignment.problems.iter().find(|each| each.id == id);
        let parts = work.parts.keys();
        let unknown = (parts.filter(|name| self.parts.iter().all(|part| part.name != **name)))
            .chain(work.overrides.problems.keys().filter(|id| problem(id).is_none()));
        let text =
            |name| format!("`{name}` is not in the assignment; its mark is kept but not counted");
        let mut flags: Vec<Flag> =
            unknown.map(|name| Flag::new(FlagKind::MarksFile, text(name))).collect();

        let of_problems = (work.overrides.problems.iter())
            .filter_map(|(id, it)| Some((id.as_str(), Some(id.as_str()), it, &problem(id)?.marks)));
        let of_whole =
            [("the total", &work.overrides.total), ("the late penalty", &work.overrides.penalty)]
                .into_iter()
                .filter_map(|(name, decision)| {
                    Some((name, None, decision.as_ref()?, &self.maximum))
                });
        for (name, id, decision, maximum) in of_problems.chain(of_whole) {
            let what = format!("the override of {name}");
            if decision.code.as_ref().is_some_and(|code| *code != code_hash(student, id)) {
                let text = format!("{what} stands, but the code has changed since");
                flags.push(Flag::new(FlagKind::CodeChanged, text));
            }
            if decision.mark > *maximum {
                flags.push(Flag::new(FlagKind::MarksFile, format!("{what} is above {maximum}")));
            }
        }
        flags
    }
}

/// The total and its reason, where a person has settled it outright.
pub(super) fn decided(work: &StudentWork) -> Option<(Option<Marks>, String)> {
    match (&work.excused, &work.overrides.total) {
        (Some(_), _) => Some((None, "excused".to_owned())),
        (None, Some(decision)) => Some((Some(decision.mark.clone()), overridden(decision))),
        (None, None) => None,
    }
}

fn overridden(decision: &Override) -> String {
    format!("set by {}: {}", decision.by, decision.reason)
}

fn unfinished(problems: &[ProblemMarks], manual: &[PartMarks]) -> String {
    let in_state = |state| {
        (manual.iter().filter(move |part| part.state == state)).map(|part| part.name.as_str())
    };
    let withheld = problems.iter().filter(|problem| problem.marks.is_none());
    let withheld =
        withheld.map(|problem| problem.id.as_str()).chain(in_state(MarkingState::InDoubt));
    let list = |names: Vec<&str>, state: &str| match names[..] {
        [] => String::new(),
        _ => format!("{} {state}", names.join(", ")),
    };
    let reason = joined(
        &list(withheld.collect(), "withheld"),
        &list(in_state(MarkingState::Unmarked).collect(), "not yet marked"),
    );
    if reason.is_empty() { "the late penalty is not known".to_owned() } else { reason }
}

fn joined(first: &str, second: &str) -> String {
    let separator = if first.is_empty() || second.is_empty() { "" } else { "; " };
    format!("{first}{separator}{second}")
}
