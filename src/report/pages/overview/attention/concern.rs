//! One thing that is the matter with some students, told once for all of them.

use maud::{Markup, html};

use super::prose::{command_html, prose};
use super::{AttentionItem, Urgency};
use crate::prelude::*;
use crate::report::pages::overview::folded_list;
use crate::report::pages::overview::roll::{Party, Subset, names};
use crate::score::Class;

const ENTRIES_SHOWN: usize = 3;
/// More students than this share one command with `ID` in it, so that the page stays small.
const MOST_COMMANDED: usize = 40;

pub struct Concern {
    pub urgency: Urgency,
    pub tag: &'static str,
    pub problems: Vec<String>,
    pub heading: String,
    pub advice: String,
    pub affected: Vec<Affected>,
    /// What to run once for all of them, each after a few words.
    pub commands: Vec<(&'static str, StaffCommand)>,
}

pub struct Affected {
    pub party: Party,
    pub reason: String,
    /// The ways to deal with it, of which one is to be run.
    pub commands: Vec<StaffCommand>,
}

impl Affected {
    pub fn new(party: Party) -> Self {
        Self { party, reason: String::new(), commands: Vec::new() }
    }

    /// The commands, for whichever student.
    fn pattern(&self) -> Vec<StaffCommand> {
        let mut commands = self.commands.clone();
        let about_one = commands.iter_mut().filter(|command| command.student.is_some());
        about_one.for_each(|command| command.student = Some(StudentId("ID".to_owned())));
        commands
    }
}

impl Concern {
    pub fn new(
        urgency: Urgency,
        tag: &'static str,
        heading: &str,
        affected: Vec<Affected>,
    ) -> Self {
        let (heading, advice) = (heading.to_owned(), String::new());
        Self { urgency, tag, problems: Vec::new(), heading, advice, affected, commands: Vec::new() }
    }

    pub fn item(self, class: &Class<'_>, options: &str) -> AttentionItem {
        let about = self.problems.iter().map(String::as_str).join(", ");
        let lead = if about.is_empty() { about } else { about + ": " };
        let label = format!("{lead}{}", self.tag);
        let only = self.problems.iter().exactly_one().ok();
        let problem = class.assignment.problems.iter().position(|it| Some(&it.id) == only);

        let by_reason = grouped(self.affected.iter().map(|it| (it.reason.as_str(), it)));
        let shared_reason = by_reason.keys().exactly_one().ok().copied();
        let entry = |reason: &str, affected: &[&Affected], commands: &[StaffCommand]| {
            let parties = affected.iter().map(|it| it.party.clone()).collect_vec();
            let one = if commands.is_empty() { "" } else { &parties[0].name };
            let distinction = [&self.heading, &self.advice, reason, one].join("\n");
            html! {
                li.affected {
                    div { (names(&label, problem, &distinction, &parties)) }
                    @if shared_reason.is_none() { (prose(reason)) }
                    @for command in commands { (command_html(command, options)) }
                }
            }
        };
        let entries = by_reason.iter().flat_map(|(reason, affected)| {
            match affected.iter().map(|it| it.pattern()).all_equal_value() {
                Ok(pattern)
                    if affected.len() > MOST_COMMANDED || pattern == affected[0].commands =>
                {
                    vec![entry(reason, affected, &pattern)]
                }
                _ => affected.iter().map(|it| entry(reason, &[it], &it.commands)).collect(),
            }
        });
        let entries = entries.collect_vec();
        let noun = if entries.len() == self.affected.len() { "student" } else { "reason" };

        let parties = self.affected.iter().map(|it| it.party.clone()).collect_vec();
        let everybody = Subset::of(&label, problem, &parties);
        let show_all = || {
            let distinction = [&self.heading, &self.advice, shared_reason.unwrap_or("")].join("\n");
            let words = html! { (count(everybody.people.len(), "student")) };
            everybody.button("link", &distinction, words)
        };
        let content: Markup = html! {
            p {
                b { (lead) (self.heading) }
                @if entries.len() > 1 && !everybody.people.is_empty() { " " (show_all()) }
            }
            @if let Some(reason) = shared_reason { (prose(reason)) (prose(&self.advice)) }
            div { (folded_list(&entries, ENTRIES_SHOWN, noun)) }
            @if shared_reason.is_none() { (prose(&self.advice)) }
            @for (words, command) in &self.commands {
                .afterwards { span.soft { (words) } (command_html(command, options)) }
            }
        };
        let outsiders = parties.iter().filter(|party| party.people.is_empty()).count();
        let (people, others) = (everybody.people, Some(("student", outsiders)));
        AttentionItem { urgency: self.urgency, tag: self.tag, content, people, others }
    }
}
