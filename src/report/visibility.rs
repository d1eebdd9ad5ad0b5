//! The one rule for what a student may see. Every output that can reach one is made from this.

use std::borrow::Cow;

use super::findings::{FoundEdit, StyleGroup, style_by_rule, style_gaps};
use super::given::ShownGiven;
use super::unit::own_words;
use crate::prelude::*;
use crate::score::{Class, Flag, FlagKind, StudentMarks, group_losses};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Staff,
    /// Someone checking work on their own machine, where a fault is theirs to mend.
    SelfCheck,
    /// Someone who is sent results. A fault's account may quote the course's own files.
    Student,
}

/// One student's result on one problem, as one reader may see it.
#[derive(Clone, Copy)]
pub struct ShownProblem<'a> {
    pub problem: &'a Problem,
    record: &'a ProblemRecord,
    suite: Option<&'a SuiteRecord>,
    reader: Reader,
}

pub struct ShownCase<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    /// To be shown in the verdict's place.
    pub own_words: Option<&'static str>,
    pub hidden: bool,
    /// `None` if the verdict is all that may be told.
    pub details: Option<CaseDetails<'a>>,
}

impl ShownCase<'_> {
    /// Through the student's doing.
    pub fn has_failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Passed | Verdict::GraderFault)
    }

    /// As it is stored, unless it has words of its own.
    pub fn short_verdict(&self) -> String {
        self.own_words.map_or(self.verdict.to_string(), str::to_owned)
    }
}

pub struct CaseDetails<'a> {
    pub record: Cow<'a, CaseRecord>,
    pub given: ShownGiven<'a>,
}

impl Reader {
    /// Flags are advice to staff. Others learn only why a mark is withheld, and of broken rules.
    pub fn flags(
        self,
        class: &Class<'_>,
        student: &StudentRecord,
        marks: &StudentMarks,
    ) -> Vec<Flag> {
        if self == Self::Staff {
            return marks.flags.clone();
        }
        let withheld = self.problems(class, student).filter(|it| it.status().is_withheld());
        let rules = marks.flags.iter().filter(|flag| flag.kind == FlagKind::Rule).cloned();
        withheld.map(|it| Flag::withheld(&it.problem.id, it.message())).chain(rules).collect()
    }

    /// On what they handed in.
    pub fn notes(self, student: &StudentRecord) -> Vec<&str> {
        let may_see =
            |note: &&str| self == Self::Staff || !note.starts_with(StudentRecord::NOTE_ON_OTHERS);
        student.notes.iter().map(String::as_str).filter(may_see).collect()
    }

    /// In the assignment's order, and only those that have been graded.
    pub fn problems<'a>(
        self,
        class: &'a Class<'_>,
        student: &'a StudentRecord,
    ) -> impl Iterator<Item = ShownProblem<'a>> {
        class.assignment.problems.iter().filter_map(move |problem| {
            let (record, suite) =
                (student.problem(&problem.id)?, class.record.suites.get(&problem.id));
            Some(ShownProblem { problem, record, suite, reader: self })
        })
    }
}

impl<'a> ShownProblem<'a> {
    pub fn status(self) -> Status {
        self.record.status
    }

    pub fn message(self) -> Option<&'a str> {
        let ProblemRecord { message, student_message, status, .. } = self.record;
        match self.reader {
            Reader::Staff => message.as_deref(),
            Reader::Student if *status == Status::GraderFault => None,
            _ if *status != Status::NeedsAttention => message.as_deref(),
            _ => student_message.as_deref().or(message.as_deref()).map(before_advice),
        }
    }

    pub fn cases(self) -> impl Iterator<Item = ShownCase<'a>> {
        self.record.cases.iter().map(move |case| {
            let hidden = self.problem.hides(&case.name);
            let is_told = match self.reader {
                Reader::Staff => true,
                Reader::SelfCheck => !hidden,
                Reader::Student => !hidden && case.verdict != Verdict::GraderFault,
            };
            let details = is_told.then(|| self.details(case));
            let own_words = own_words(case, is_told);
            ShownCase { name: &case.name, verdict: case.verdict, own_words, hidden, details }
        })
    }

    /// Each note once, with the tests that showed it.
    pub fn notes(self) -> Vec<String> {
        let notes = self
            .cases()
            .filter_map(|case| Some((case.details?.record.note.as_ref()?.text.clone(), case.name)));
        let line = |(text, tests)| format!("In {}, at no cost in marks: {text}", listed(tests));
        grouped(notes).into_iter().map(line).collect()
    }

    /// How the tests go if warnings are forgiven, which only staff may do.
    pub fn despite_warnings(self) -> Option<&'a [CaseRecord]> {
        self.record.despite_warnings().filter(|_| self.reader == Reader::Staff)
    }

    /// Which failures cost which groups, in sentences that any reader may see.
    pub fn group_losses(self) -> Vec<String> {
        group_losses(self.problem, self.record)
    }

    /// What the hunt came to, unless its find is a hidden test.
    pub fn hunt(self) -> Option<&'a Hunt> {
        self.record.hunt.as_ref().filter(|hunt| self.reader == Reader::Staff || !hunt.is_secret)
    }

    /// A sentence or two on each broken rule, and on each rule of style.
    pub fn code_remarks(self) -> Vec<String> {
        let rules = self.broken_rules().map(|it| format!("Your program {}.", it.in_words()));
        rules.chain(self.style().iter().map(StyleGroup::in_words)).collect()
    }

    pub fn broken_rules(self) -> impl Iterator<Item = &'a RuleCheck> {
        self.problem.rules.broken(&self.record.rules)
    }

    /// Feedback has only the findings that cost marks; the rest are for a marker to judge.
    fn sees(self, checker: &StyleChecker) -> bool {
        self.reader != Reader::Student || checker.scoring.is_some()
    }

    pub fn style(self) -> Vec<StyleGroup<'a>> {
        let mut groups = style_by_rule(self.problem, self.record);
        groups.retain(|group| self.sees(group.checker));
        groups
    }

    pub fn style_reports(self) -> impl Iterator<Item = &'a StyleReport> {
        let seen = self.problem.style_checkers_of(self.record).filter(move |it| self.sees(it));
        seen.filter_map(move |checker| checker.report_in(self.record))
    }

    /// Why findings are missing. Like a fault's account, it may quote the course's own files.
    pub fn style_gaps(self) -> Vec<String> {
        match self.reader {
            Reader::Student => Vec::new(),
            _ => style_gaps(self.problem, self.record),
        }
    }

    pub fn diagnosis(self) -> Option<&'a Diagnosis> {
        self.record.diagnosis.as_deref().filter(|_| self.reader == Reader::Staff)
    }

    /// As much of a mending edit as the course shows to students.
    pub fn edit_in_words(self) -> Option<String> {
        FoundEdit::of(self.record)?.told(self.problem.show_diagnosis)
    }

    fn details(self, case: &'a CaseRecord) -> CaseDetails<'a> {
        let mut record = Cow::Borrowed(case);
        let is_for_staff = |it: &Failure| it.staff_message.is_some() || !it.outside.is_empty();
        if self.reader != Reader::Staff && case.failure.as_deref().is_some_and(is_for_staff) {
            for failure in record.to_mut().failure.iter_mut() {
                (failure.staff_message, failure.outside) = (None, Vec::new());
            }
        }
        CaseDetails { record, given: ShownGiven::as_run(self.suite, self.record, &case.name) }
    }
}

/// Format 1 also allows the advice to staff to follow in the same text.
fn before_advice(message: &str) -> &str {
    const STARTS: [&str; 3] = ["An instructor can ", "Or choose with `grader ", "; grade with "];
    let end = STARTS.iter().filter_map(|start| message.find(start)).min();
    end.map_or(message, |end| message[..end].trim_end())
}
