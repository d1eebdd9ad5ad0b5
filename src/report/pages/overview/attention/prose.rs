//! Messages and commands. Only a [`StaffCommand`] can be copied: a message may quote a student.

use maud::{Markup, html};

use crate::prelude::*;

/// The words with which messages name a command, apart from its options.
const COMMAND_WORDS: &str = "grader confirm doctor grade link marks members override report roster settle submitted ID FOLDER";

/// The script gives it its button.
pub fn command_html(command: &StaffCommand, options: &str) -> Markup {
    html! { p.command { code { (command.line(options)) } } }
}

/// Whole. Any lines after the first are a compiler's, and keep their layout.
pub fn prose(text: &str) -> Markup {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let pieces = first.split('`').collect_vec();
    html! {
        @if !first.is_empty() {
            p.reason {
                (pieces[0])
                @for pair in pieces[1..].chunks(2) {
                    @match pair {
                        [term, after] if is_term(term) => { code { (term) } (after) }
                        _ => { @for piece in pair { "`" (piece) } }
                    }
                }
            }
        }
        @if !rest.trim().is_empty() { pre { samp { (rest) } } }
    }
}

/// A setting, or the name of one of our commands. Nothing else is made to look like code.
fn is_term(text: &str) -> bool {
    let is_plain =
        |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "_-\"".contains(c));
    let is_ours = |word: &str| {
        COMMAND_WORDS.split(' ').contains(&word) || (word.starts_with("--") && is_plain(word))
    };
    text.split(" = ").all(is_plain) || text.split(' ').all(is_ours)
}

/// `text` with each of `commands` cut down to its name, so that students' messages can be the same.
pub fn without_particulars(text: &str, commands: &[StaffCommand]) -> String {
    commands.iter().fold(text.to_owned(), |text, command| {
        let option = command.options.split(' ').next().unwrap_or_default();
        text.replace(&command.mention(), &StaffCommand::new(command.verb).options(option).mention())
    })
}
