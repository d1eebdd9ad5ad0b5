//! One variable in another's place, and names that are misspelt.

use super::Edit;
use super::EditKind::{Order, Spelling, Variable};
use super::source::{EditableSource, is_type};
use crate::prelude::*;

/// How far above a place a variable is taken to be in scope, in lines.
const REACH: usize = 25;
const NEAREST_VARIABLES: usize = 8;
/// After these a name is used; after any other word it is declared.
const BEFORE_A_USE: [&str; 11] =
    ["return", "in", "not", "and", "or", "is", "if", "elif", "else", "while", "yield"];

pub fn swapped(source: &EditableSource<'_>) -> Vec<Edit> {
    let variables = source.logic().filter(|&at| is_variable(source, at)).collect_vec();
    let mut edits = Vec::new();
    for (place, &at) in variables.iter().enumerate().filter(|(_, at)| !is_declared(source, **at)) {
        let (line, own) = (source.tokens[at].line, source.at(at));
        let above = variables[..place]
            .iter()
            .rev()
            .take_while(|&&it| source.tokens[it].line + REACH >= line);
        let others = above.map(|&it| source.at(it)).filter(|it| *it != own).unique();
        edits.extend(
            others.take(NEAREST_VARIABLES).map(|it| source.replace(Variable, at..at + 1, it)),
        );
        let later = variables[place + 1..].iter().take_while(|&&it| source.tokens[it].line == line);
        let later = later.filter(|&&it| source.at(it) != own && !is_declared(source, it)).take(2);
        edits.extend(later.map(|&it| source.swap(Order, &(at..at + 1), &(it..it + 1))));
    }
    edits
}

fn is_variable(source: &EditableSource<'_>, at: usize) -> bool {
    let (name, next) = (source.at(at), source.at(at + 1));
    let is_member = matches!(source.before(at), "." | "::");
    source.is_name(at)
        && !is_type(name)
        && !is_member
        && !matches!(next, "(" | "!" | "::")
        && !source.is_name(at + 1)
}

fn is_declared(source: &EditableSource<'_>, at: usize) -> bool {
    let before = source.before(at);
    let is_word = before.starts_with(char::is_alphabetic) && !source.starts_line(at);
    let is_parameter = source.tokens[at]
        .inside
        .is_some_and(|open| open > 1 && matches!(source.at(open - 2), "def" | "fn"));
    (is_word && !BEFORE_A_USE.contains(&before))
        || is_parameter
        || (before == "]" && !source.starts_line(at))
}

/// For the words that a complaint quotes, or that nothing else uses: those that they are nearly.
pub fn respelt(source: &EditableSource<'_>, complaint: &str) -> Vec<Edit> {
    let said: BTreeSet<&str> =
        complaint.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let uses = source.all().filter(|&at| source.is_name(at)).map(|at| source.at(at)).counts();
    let known = uses.keys().chain(&said).copied().chain(source.syntax.keywords.split(' '));
    let known: BTreeSet<&str> =
        known.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit())).collect();
    let mut edits = Vec::new();
    for at in source.all().filter(|&at| source.is_name(at)) {
        let own = source.at(at);
        if uses[own] > 1 && !(said.contains(own) && uses[own] <= 3) {
            continue;
        }
        let near = known.iter().filter(|other| is_nearly(own, other));
        let near = near.filter(|other| said.contains(own) || said.contains(*other));
        edits.extend(near.map(|other| source.replace(Spelling, at..at + 1, *other)));
        // A class is named with a capital, which the message cannot suggest.
        let mut letters = own.chars();
        let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters);
        let is_quoted = said.contains(own) && own.len() > 3;
        edits.extend(
            is_quoted.then(|| source.replace(Spelling, at..at + 1, String::from_iter(capitalised))),
        );
    }
    edits
}

fn is_nearly(one: &str, other: &str) -> bool {
    let slips = one.len().max(other.len()).div_ceil(4).min(2)
        - usize::from(one.len() < 3 && other.len() < 3);
    one != other
        && one.len().abs_diff(other.len()) <= slips
        && strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase()) <= slips
}
