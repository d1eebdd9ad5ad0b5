//! The mark as it stands, which feedback opens with.

use super::addressee::{Addressee, Recipient, Standing};
use crate::prelude::*;
use crate::report::pages::wording::sentence;
use crate::score::{Gradebook, StudentMarks};

const NO_MARK: &str = "No mark yet";
const IF_HANDED_IN: &str = "If you did hand something in, tell your instructor.";

pub struct Headline {
    pub label: &'static str,
    /// A number, or a few words in its place.
    pub figure: String,
    /// What follows a number; otherwise empty.
    pub out_of: String,
    pub is_final: bool,
    /// Sentences that explain it.
    pub note: String,
}

impl Headline {
    pub fn new(gradebook: &Gradebook, to: &Addressee<'_>) -> Self {
        let label = if to.role == Recipient::Group { "Your group's mark" } else { "Your mark" };
        let in_words = |figure: &str, note: &str| Self {
            label,
            figure: figure.to_owned(),
            out_of: String::new(),
            is_final: false,
            note: note.to_owned(),
        };
        let of_total = |total: &Marks| Self {
            out_of: format!(" / {}", gradebook.maximum),
            is_final: true,
            ..in_words(&total.to_string(), "")
        };
        match (to.standing, to.submission) {
            (Standing::Final(total, reason), None) if total.is_zero() => {
                let note = format!("{} {IF_HANDED_IN}", sentence(reason));
                Self { note, ..of_total(total) }
            }
            (Standing::Final(total, reason), _) => {
                Self { note: sentence(reason), ..of_total(total) }
            }
            (Standing::Excused, _) => in_words("Excused", "You need no mark for this assignment."),
            (Standing::EachTheirOwn, _) => in_words(
                "Given to each member",
                "This is about the work that you share. Your own mark is in the gradebook.",
            ),
            (Standing::InDoubt(reason), _) => in_words(
                NO_MARK,
                &format!("You are {reason}, so your instructor must decide which mark is yours."),
            ),
            (Standing::Unfinished, Some(index)) => {
                let (so_far, note) = so_far(&gradebook.students[index]);
                so_far.map_or(in_words(NO_MARK, &note), |(earned, decided)| Self {
                    label: "Mark so far, not final",
                    out_of: format!(" of the {decided} marked"),
                    ..in_words(&earned.to_string(), &note)
                })
            }
            (Standing::Absent | Standing::Unfinished, _) => {
                in_words(NO_MARK, &format!("No work was found under your name. {IF_HANDED_IN}"))
            }
        }
    }
}

/// What is earned and out of what, unless that would read as a zero; and what is still to come.
fn so_far(marks: &StudentMarks) -> (Option<(Marks, Marks)>, String) {
    let tests =
        marks.problems.iter().map(|it| (format!("{} tests", it.id), &it.marks, &it.maximum));
    let by_hand = marks.manual.iter().map(|it| (it.name.clone(), &it.marks, &it.maximum));
    let (decided, open): (Vec<_>, Vec<_>) = tests.chain(by_hand).partition(|it| it.1.is_some());
    let [decided_maximum, open_maximum]: [Marks; 2] =
        [&decided, &open].map(|parts| parts.iter().map(|it| it.2.clone()).sum());
    let deducted: Marks = marks.remarks.iter().map(|remark| remark.deduct.clone()).sum();
    let earned = decided.iter().filter_map(|it| it.1.clone()).sum::<Marks>() - deducted;
    let has_earned = earned > Marks::zero();

    let nothing = (!has_earned && !decided_maximum.is_zero())
        .then(|| format!("The parts marked so far, worth {decided_maximum}, earned nothing."));
    let to_come = (!open.is_empty()).then(|| {
        let names = listed(open.iter().map(|it| &it.0));
        format!("Still to be marked, and worth {open_maximum}: {names}.")
    });
    let late = (marks.penalty.as_ref().is_none_or(|penalty| !penalty.is_zero()))
        .then(|| "A late penalty may still come off.".to_owned());
    let note = [nothing, to_come, late].into_iter().flatten().join(" ");
    (has_earned.then_some((earned, decided_maximum)), note)
}
