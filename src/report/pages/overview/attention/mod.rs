//! What the grader could not settle, or doubts, with what matters most first.

mod concern;
mod doubts;
mod prose;
mod withheld;

use maud::{Markup, html};

use super::roll::Roll;
use super::{Tally, folded_list, test_link};
use crate::prelude::*;
use crate::score::Class;
use crate::score::setup::is_nearly_all;

const ITEMS_SHOWN: usize = 10;

/// From the most pressing. A wrong test spoils everybody's mark, and nothing else shows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    NobodyPasses,
    Withheld,
    NotGraded,
    FewPass,
    Flagged,
    /// It changes no mark.
    Notable,
}

struct AttentionItem {
    urgency: Urgency,
    tag: &'static str,
    content: Markup,
    /// What it adds to the total: places in the class, and a number of something else.
    people: Vec<usize>,
    others: Option<(&'static str, usize)>,
}

pub struct Attention {
    items: Vec<AttentionItem>,
    /// By noun. A student counts once, however many items they are in.
    totals: Vec<(&'static str, usize)>,
}

impl Attention {
    pub fn of(class: &Class<'_>, roll: &Roll<'_>, tallies: &[Tally<'_>], options: &str) -> Self {
        let concerns = [withheld::marks, withheld::flags, doubts::all];
        let concerns = concerns.into_iter().flat_map(|find| find(class, roll));
        let mut items = concerns.map(|concern| concern.item(class, options)).collect_vec();
        items.extend(tallies.iter().enumerate().flat_map(doubtful_tests));
        items.extend(unmatched(&class.record));
        items.sort_by_key(|item| (item.urgency, std::cmp::Reverse(item.people.len())));

        let students = items.iter().flat_map(|item| &item.people).unique().count();
        let counts = items.iter().filter_map(|item| item.others).chain([("student", students)]);
        let totals =
            grouped(counts).into_iter().rev().map(|(noun, each)| (noun, each.iter().sum()));
        Self { totals: totals.filter(|(_, number)| *number > 0).collect(), items }
    }

    pub fn total(&self) -> usize {
        self.totals.iter().map(|(_, number)| number).sum()
    }

    pub fn section(&self) -> Markup {
        let item = |AttentionItem { urgency, tag, content, .. }: &AttentionItem| {
            let tone = match urgency {
                Urgency::NobodyPasses | Urgency::Withheld | Urgency::NotGraded => "tag urgent",
                Urgency::FewPass | Urgency::Flagged => "tag caution",
                Urgency::Notable => "tag",
            };
            html! { li.concern { div { span class=(tone) { (tag) } } .stack { (content) } } }
        };
        // Nothing that keeps a mark from a student is folded away.
        let pressing = self.items.iter().filter(|item| item.urgency < Urgency::Notable).count();
        let parts = listed(self.totals.iter().map(|(noun, number)| count(*number, noun)));
        html! {
            @if self.items.is_empty() {
                p.card { "Nothing. No mark is withheld, no run came close to its time limit, and no \
                          test is failed by nearly everybody." }
            } @else {
                p #attention-total {
                    b { @if self.totals.len() > 1 { (self.total()) " in all: " } (parts) ". " }
                    span.soft { "The most pressing come first. Where there is a command, run it in the \
                                 course's folder, with your own words for those in capitals." }
                }
                .card {
                    (folded_list(&self.items.iter().map(item).collect_vec(), pressing.max(ITEMS_SHOWN), "item"))
                }
            }
        }
    }
}

/// One item for the tests that nobody passes, and one for those that few do.
fn doubtful_tests((problem, tally): (usize, &Tally<'_>)) -> Vec<AttentionItem> {
    let doubtful = (tally.tests.iter().enumerate())
        .filter(|(_, (_, rate))| is_nearly_all(rate.judged - rate.passed, rate.judged))
        .map(|(column, (name, rate))| {
            let line = html! {
                li { (test_link(problem, column, name)) " (" (rate.passed) " of " (rate.judged) " pass)" }
            };
            (rate.passed == 0, line)
        });
    let item = |(is_nobody, tests): (bool, Vec<Markup>)| AttentionItem {
        urgency: if is_nobody { Urgency::NobodyPasses } else { Urgency::FewPass },
        tag: if is_nobody { "nobody passes" } else { "nearly all fail" },
        content: html! {
            p { b { (tally.problem.id) ": " } "check the input and the expected result of "
                @if tests.len() == 1 { "this test." } @else { "these " (tests.len()) " tests." } }
            div { (folded_list(&tests, 4, "test")) }
        },
        people: Vec::new(),
        others: Some(("test", tests.len())),
    };
    grouped(doubtful).into_iter().map(item).collect()
}

fn unmatched(record: &RunRecord) -> Option<AttentionItem> {
    let entries: Vec<Markup> = (record.origins.iter().flat_map(|origin| &origin.unmatched))
        .map(|entry| html! { li { (printable(entry)) } })
        .collect();
    (!entries.is_empty()).then(|| AttentionItem {
        urgency: Urgency::NotGraded,
        tag: "not graded",
        content: html! {
            p { b { "These entries fit no student and were not graded." } }
            div { (folded_list(&entries, 3, "item")) }
        },
        people: Vec::new(),
        others: Some(("stray file", entries.len())),
    })
}
