//! The people of `marks.csv`, as the report names them and links to them.

use maud::{Markup, html};

use crate::prelude::*;
use crate::score::{Gradebook, Person, plain_name};

const NAMES_SHOWN: usize = 6;

pub struct Roll<'a> {
    book: &'a Gradebook,
    /// For each submission, its places in [`Gradebook::people`].
    by_submission: Vec<Vec<usize>>,
    /// For each person, whether another has the same name.
    has_namesake: Vec<bool>,
}

/// A student, or a group that handed in together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Party {
    pub name: String,
    /// Places in [`Gradebook::people`]. There are none for somebody who is not in the class.
    pub people: Vec<usize>,
}

/// Some of the class, to which a click narrows the grid.
pub struct Subset<'a> {
    pub label: &'a str,
    /// The problem that it is about, by its place in the assignment.
    pub problem: Option<usize>,
    pub people: Vec<usize>,
}

impl<'a> Roll<'a> {
    pub fn of(book: &'a Gradebook) -> Self {
        let mut by_submission = vec![Vec::new(); book.students.len()];
        for (place, person) in book.people.iter().enumerate() {
            person.submission.into_iter().for_each(|index| by_submission[index].push(place));
        }
        let names = book.people.iter().map(|person| plain_name(name_of(person))).collect_vec();
        let bearers = names.iter().counts();
        let has_namesake = names.iter().map(|name| bearers[name] > 1).collect();
        Self { book, by_submission, has_namesake }
    }

    /// What a count of submissions is a count of.
    pub fn unit(&self) -> &'static str {
        if self.has_groups() { "submission" } else { "student" }
    }

    /// For a section that counts submissions.
    pub fn note_on_groups(&self) -> &'static str {
        if self.has_groups() { " Work that was handed in together counts once." } else { "" }
    }

    fn has_groups(&self) -> bool {
        self.by_submission.iter().any(|people| people.len() > 1)
    }

    pub fn person(&self, place: usize) -> Party {
        let person = &self.book.people[place];
        let name = match &person.name {
            Some(name) if self.has_namesake[place] => format!("{name} ({})", person.id),
            _ => name_of(person).to_owned(),
        };
        Party { name: visible(name), people: vec![place] }
    }

    pub fn submission(&self, index: usize) -> Party {
        self.party(index, self.by_submission[index].clone())
    }

    /// Without the members whose totals no longer depend on it, unless that is all of them.
    pub fn waiting_on(&self, index: usize) -> Party {
        let mut people = self.by_submission[index].clone();
        people.retain(|place| !self.book.people[*place].has_own_decision);
        if people.is_empty() { self.submission(index) } else { self.party(index, people) }
    }

    fn party(&self, index: usize, people: Vec<usize>) -> Party {
        let marks = &self.book.students[index];
        let own = visible(marks.name.as_deref().unwrap_or(marks.id.as_str()));
        let members = people.iter().map(|place| self.person(*place).name).join(", ");
        let name = match people.first().map(|place| &self.book.people[*place].group) {
            None => own,
            Some(None) => members,
            Some(Some(_)) => format!("{own} [{members}]"),
        };
        Party { name, people }
    }
}

pub fn name_of(person: &Person) -> &str {
    person.name.as_deref().unwrap_or(person.id.as_str())
}

impl<'a> Subset<'a> {
    pub fn of(label: &'a str, problem: Option<usize>, parties: &[Party]) -> Self {
        let people = parties.iter().flat_map(|party| party.people.iter().copied());
        Self { label, problem, people: people.sorted().dedup().collect() }
    }

    /// The page's address keeps the choice by a key, which is made of the label and `distinction`.
    /// So it outlasts a rewrite of the page, as places in the class would not.
    pub fn button(&self, class: &str, distinction: &str, content: Markup) -> Markup {
        let Self { label, problem, people } = self;
        let key = Digest::of(format!("{label}\n{distinction}")).short();
        let spoken = format!("{label}, {}", count(people.len(), "student"));
        html! {
            button class=(class) type="button" data-students=(people.iter().join(" ")) data-key=(key)
                data-label=(label) data-problem=[problem] disabled[people.is_empty()]
                title=(spoken) aria-label=[(class == "band").then_some(&spoken)] { (content) }
        }
    }
}

/// The first few of `parties`, on a button that shows them all in the grid. Paper has every name.
pub fn names(label: &str, problem: Option<usize>, distinction: &str, parties: &[Party]) -> Markup {
    let (first, rest) = parties.split_at(NAMES_SHOWN.min(parties.len()));
    let content = html! {
        (first.iter().map(|party| &party.name).join(", "))
        @if !rest.is_empty() {
            span.others data-people=(rest.iter().flat_map(|party| &party.people).join(" ")) {
                " and " (count(rest.len(), "other"))
            }
        }
    };
    Subset::of(label, problem, parties).button("link", distinction, content)
}
