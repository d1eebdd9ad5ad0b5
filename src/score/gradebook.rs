//! Exact marks, each with its reason.
//!
//! Every `reason` is fit for the student to read. Flags are for staff.

use jiff::Timestamp;

use super::{CommentPlace, Part};
use crate::prelude::*;

#[derive(Debug, Clone)]
pub struct Gradebook {
    /// One for each student of the record, in the same order: sorted by id.
    pub students: Vec<StudentMarks>,
    /// Everyone who is owed a mark, sorted by id: groups give way to their members, and the
    /// roster adds those who handed in nothing.
    pub people: Vec<Person>,
    pub parts: Vec<Part>,
    /// Students who have a marks file but are in neither the results nor the roster.
    pub strays: Vec<StudentId>,
    pub automatic_maximum: Marks,
    pub maximum: Marks,
}

/// Of people's marks from tests, so a group's counts for each member.
pub struct Averages {
    pub mean: Marks,
    pub median: Marks,
    pub lowest: Marks,
    pub highest: Marks,
}

/// How many submissions are not known to be on time. Each is in one count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct LateCounts {
    pub late: usize,
    pub after_cut_off: usize,
    pub time_unknown: usize,
}

impl LateCounts {
    /// Such as "3 late, 1 after the cut-off"; `None` if all are on time.
    pub fn in_words(&self) -> Option<String> {
        let counts = [
            (self.late, "late"),
            (self.after_cut_off, "after the cut-off"),
            (self.time_unknown, "at an unknown time"),
        ];
        let told = counts.iter().filter(|(number, _)| *number > 0);
        unless_blank(&told.map(|(number, what)| format!("{number} {what}")).join(", "))
    }
}

impl Gradebook {
    /// Extensions and the grace period are allowed for, and excused work is left out.
    pub fn late_counts(&self) -> LateCounts {
        let owed = || self.students.iter().filter(|student| !student.excused);
        let count = |timing| owed().filter(|student| student.lateness.timing == timing).count();
        LateCounts {
            late: count(Timing::Late),
            after_cut_off: count(Timing::AfterCutOff),
            time_unknown: count(Timing::Unknown),
        }
    }

    /// Their own or their group's mark from tests.
    pub fn automatic(&self, person: &Person) -> Option<&Marks> {
        self.students[person.submission?].automatic.as_ref()
    }

    pub fn averages(&self) -> Option<Averages> {
        let mut marks =
            self.people.iter().filter_map(|it| self.automatic(it).cloned()).collect_vec();
        marks.sort();
        let (lowest, highest) = (marks.first()?.clone(), marks.last()?.clone());
        let median = (&marks[(marks.len() - 1) / 2] + &marks[marks.len() / 2]) / Marks::from(2_u32);
        let mean = marks.iter().cloned().sum::<Marks>() / Marks::from(marks.len());
        Some(Averages { mean, median, lowest, highest })
    }

    pub fn finished(&self) -> usize {
        self.students.iter().filter(|student| student.is_finished()).count()
    }

    /// Each part that waits for a marker, with whose.
    pub fn left_to_mark(&self) -> impl Iterator<Item = (&Part, Vec<&StudentId>)> {
        self.parts.iter().enumerate().filter_map(|(place, part)| {
            let open = self.students.iter().filter(|student| !student.is_finished());
            let waiting = open.filter(|it| it.manual[place].state == MarkingState::Unmarked);
            let ids = waiting.map(|student| &student.id).collect_vec();
            (!ids.is_empty()).then_some((part, ids))
        })
    }

    /// Each group's, by its id.
    pub fn members(&self) -> BTreeMap<&StudentId, Vec<&Person>> {
        grouped(self.people.iter().filter_map(|person| Some((person.group.as_ref()?, person))))
    }

    /// Those on the roster who handed in nothing.
    pub fn absent(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().filter(|person| person.submission.is_none())
    }

    /// Those of them who have neither a mark nor an excusal.
    pub fn absent_and_undecided(&self) -> impl Iterator<Item = &Person> {
        self.absent().filter(|person| person.total.is_none() && !person.excused)
    }
}

/// The marks of one submission.
#[derive(Debug, Clone, Hash)]
pub struct StudentMarks {
    pub id: StudentId,
    /// As [`Person::name`], or a group's own.
    pub name: Option<String>,
    /// In the assignment's order.
    pub problems: Vec<ProblemMarks>,
    /// From tests alone; `None` while any problem is withheld.
    pub automatic: Option<Marks>,
    pub level: Option<String>,
    /// In the order of [`Gradebook::parts`].
    pub manual: Vec<PartMarks>,
    /// On the submission as a whole.
    pub remarks: Vec<Remark>,
    /// Before any late penalty; `None` until every mark is in.
    pub raw: Option<Marks>,
    pub lateness: Lateness,
    /// What lateness costs; `None` while that is not known.
    pub penalty: Option<Marks>,
    pub excused: bool,
    /// `None` until every mark is in, and for an excused student.
    pub total: Option<Marks>,
    /// Why the total is missing or is not raw less penalty; otherwise empty.
    pub reason: String,
    /// No mark of its own can move anybody's total: an override, an excusal or the cut-off has
    /// settled that, for a group as a whole or for each member. It then waits for nobody.
    pub is_decided: bool,
    pub flags: Vec<Flag>,
}

#[derive(Debug, Clone, Hash)]
pub struct ProblemMarks {
    pub id: String,
    pub status: Status,
    pub passed: usize,
    pub tests: usize,
    /// `None` if withheld.
    pub marks: Option<Marks>,
    pub maximum: Marks,
    pub reason: String,
    /// What broken rules and style findings took from the tests' marks.
    pub deducted: Marks,
    /// It is withheld only because the rules or a style checker have changed since grading.
    pub awaits_regrade: bool,
    pub is_overridden: bool,
}

#[derive(Debug, Clone, Hash)]
pub struct PartMarks {
    pub name: String,
    pub problem: Option<String>,
    pub state: MarkingState,
    /// `None` if not yet marked, or in doubt.
    pub marks: Option<Marks>,
    pub maximum: Marks,
    pub reason: String,
    /// The rubric items that apply, then the comments.
    pub remarks: Vec<Remark>,
    pub by: Option<String>,
    /// The marker gave the number itself, so nothing is deducted from it.
    pub is_direct: bool,
    /// It was marked, and the code has changed since.
    pub code_changed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkingState {
    Unmarked,
    Marked,
    /// 0, because the code is missing or does not compile. It needs no marker.
    Forfeited,
    /// The marker's file does not fit the rubric or the maximum; a flag says how.
    InDoubt,
}

/// A rubric item or a comment, as the student sees it.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize)]
pub struct Remark {
    pub text: String,
    /// 0 for a plain comment, and under a mark given directly.
    pub deduct: Marks,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    #[serde(flatten)]
    pub place: CommentPlace,
}

#[derive(Debug, Clone, Default, Hash)]
pub struct Lateness {
    pub timing: Timing,
    pub submitted: Option<Timestamp>,
    /// This student's own, with any extension.
    pub due: Option<Timestamp>,
    /// Empty where there is nothing to say.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Timing {
    #[default]
    NoDeadline,
    OnTime,
    Late,
    AfterCutOff,
    /// There is a deadline, and the download gives no time.
    Unknown,
}

/// Someone who is owed a mark.
#[derive(Debug, Clone, Default)]
pub struct Person {
    pub id: StudentId,
    /// The roster's or, failing that, the download's.
    pub name: Option<String>,
    /// Where the roster's has taken its place.
    pub name_in_download: Option<String>,
    /// Their own or their group's place in [`Gradebook::students`]; `None` if they handed in
    /// nothing.
    pub submission: Option<usize>,
    /// The id of the group whose submission it is.
    pub group: Option<StudentId>,
    pub total: Option<Marks>,
    pub excused: bool,
    /// As [`StudentMarks::reason`].
    pub reason: String,
    /// Their total is overridden, or they are excused, under their own id rather than a submission's.
    pub has_own_decision: bool,
    /// The ids by which a gradebook may know them.
    pub keys: Vec<String>,
    /// The download's id for them appears in no gradebook, so their name may have to serve.
    pub private_id: bool,
    /// Who the download may mean, the likeliest first, where its id alone does not prove that.
    pub readings: Vec<Member>,
    /// A reading counts only for a row whose name fits it.
    pub needs_name: bool,
    /// They seem to have handed in nothing, but a submission may be theirs, so they have no 0.
    pub is_held_back: bool,
    /// As [`super::StudentWork::gradebook_key`].
    pub gradebook_key: Option<String>,
}

/// Something that a person should look at.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Flag {
    pub kind: FlagKind,
    pub text: String,
    /// The ways to deal with it.
    #[serde(skip)]
    pub commands: Vec<StaffCommand>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlagKind {
    /// A problem needs attention, or the grader failed on it.
    Withheld,
    /// A problem was not graded, or was graded against an older suite.
    Outdated,
    CodeChanged,
    /// A marker's file does not fit the settings or the rubric.
    MarksFile,
    /// It is not known whether, or how much, the work was late.
    Lateness,
    /// The submission cannot be tied to a row of the roster.
    Roster,
    /// The program uses what is forbidden, or lacks what is required.
    Rule,
}

impl Flag {
    pub fn withheld(problem: &str, message: Option<&str>) -> Self {
        let why = message.and_then(|message| message.lines().next()).unwrap_or("the grader failed");
        Self::new(FlagKind::Withheld, format!("{problem}: {why}"))
    }

    pub(super) fn new(kind: FlagKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), commands: Vec::new() }
    }

    pub(super) fn advising(self, commands: impl IntoIterator<Item = StaffCommand>) -> Self {
        Self { commands: commands.into_iter().collect(), ..self }
    }
}

/// One line of the account of a mark.
#[derive(Debug, Clone)]
pub struct AccountLine<'a> {
    pub label: String,
    /// Negative for a penalty or a deduction; `None` if there is no mark.
    pub marks: Option<Marks>,
    pub maximum: Option<&'a Marks>,
    pub reason: &'a str,
    pub remarks: &'a [Remark],
    /// The problem whose tests the line is about.
    pub tests_of: Option<&'a str>,
}

impl StudentMarks {
    pub fn is_finished(&self) -> bool {
        self.total.is_some() || self.is_decided
    }

    /// A mark from tests is missing, and somebody's total waits for it.
    pub fn is_withheld(&self) -> bool {
        self.automatic.is_none() && !self.is_decided
    }

    pub fn is_late(&self) -> bool {
        !self.excused && matches!(self.lateness.timing, Timing::Late | Timing::AfterCutOff)
    }

    /// The account of this mark, from the first problem to the total.
    pub fn lines<'a>(&'a self, gradebook: &'a Gradebook) -> Vec<AccountLine<'a>> {
        let line = |label: &str, marks: &Option<Marks>, maximum, reason| AccountLine {
            label: label.to_owned(),
            marks: marks.clone(),
            maximum,
            reason,
            remarks: &[],
            tests_of: None,
        };
        let parts_of = |problem: Option<&'a str>| {
            (self.manual.iter().filter(move |part| part.problem.as_deref() == problem)).map(
                move |part| AccountLine {
                    remarks: &part.remarks,
                    ..line(&part.name, &part.marks, Some(&part.maximum), &part.reason)
                },
            )
        };
        let mut lines = Vec::new();
        for problem in &self.problems {
            let label = format!("{} tests", problem.id);
            let tests = line(&label, &problem.marks, Some(&problem.maximum), &problem.reason);
            lines.push(AccountLine { tests_of: Some(&problem.id), ..tests });
            lines.extend(parts_of(Some(&problem.id)));
        }
        lines.extend(parts_of(None));
        if !self.remarks.is_empty() {
            let change = Some(Marks::zero() - deducted(&self.remarks));
            let comments = line("comments", &change, None, "");
            lines.push(AccountLine { remarks: &self.remarks, ..comments });
        }
        if !self.lateness.reason.is_empty() {
            let change = self.penalty.as_ref().map(|penalty| &Marks::zero() - penalty);
            lines.push(line("raw mark", &self.raw, Some(&gradebook.maximum), ""));
            lines.push(line("late penalty", &change, None, &self.lateness.reason));
        }
        lines.push(line("total", &self.total, Some(&gradebook.maximum), &self.reason));
        lines
    }
}

pub(super) fn deducted(remarks: &[Remark]) -> Marks {
    remarks.iter().map(|remark| remark.deduct.clone()).sum()
}
