//! Finding students and numbers in any gradebook or roster.

use crate::prelude::*;
use crate::sheet::{Row, unwrapped};

/// Titles of the columns that identify a student, the most useful first.
const KEYS: &[&str] = &[
    "username",
    "user name",
    "login",
    "login id",
    "orgdefinedid",
    "student id",
    "id",
    "user id",
    "display id",
    "sis user id",
    "sis login id",
    "id number",
    "student number",
    "sid",
    "github username",
    "identifier",
    "email",
    "email address",
];

/// The columns that say who a row is about.
pub struct IdColumns {
    pub keys: Vec<usize>,
    /// To be joined in this order.
    pub name: Vec<usize>,
    pub group: Option<usize>,
}

impl IdColumns {
    pub fn of(titles: &Row) -> Self {
        let mut keys: Vec<usize> = KEYS.iter().filter_map(|key| titles.find(&[key])).collect();
        keys.dedup();
        let first = titles.find(&["first name", "given name"]);
        let last = titles.find(&["last name", "surname", "family name"]);
        let whole = titles.find(&["full name", "name", "student name"]);
        let student = titles.find(&["student"]);
        let mut name: Vec<usize> = first.into_iter().chain(last).collect();
        if name.is_empty() {
            name.extend(whole.or(student.filter(|_| !keys.is_empty())));
        }
        let columns = Self { keys, name, group: titles.find(&["group", "group name", "team"]) };
        let student = student.filter(|student| !columns.name.contains(student));
        columns.led_by(student)
    }

    pub fn by_place(keys: Vec<usize>, name: Vec<usize>) -> Self {
        Self { keys, name, group: None }
    }

    pub fn led_by(mut self, key: Option<usize>) -> Self {
        self.keys.retain(|&each| Some(each) != key);
        self.keys.splice(0..0, key);
        self
    }

    pub fn student(&self, row: &Row) -> Option<Enrolled> {
        let text = |column: &usize| Some(row.get(*column)).filter(|text| !text.is_empty());
        let keys =
            self.keys.iter().filter_map(text).map(|key| unwrapped(key).trim_start_matches('#'));
        let mut keys: Vec<String> =
            keys.filter(|key| key.contains(char::is_alphanumeric)).map(str::to_owned).collect();
        keys.dedup();
        let id = StudentId((!keys.is_empty()).then(|| keys.remove(0))?);
        let name = self.name.iter().filter_map(text).join(" ");
        let group = self.group.as_ref().and_then(text);
        Some(Enrolled { id, name: one_line(&name), aliases: keys, group: group.and_then(one_line) })
    }
}

/// A name without the line breaks and invisible characters that pasting leaves in a cell.
fn one_line(name: &str) -> Option<String> {
    let shown: String = name.chars().filter(|c| c.is_whitespace() || !is_invisible(*c)).collect();
    unless_blank(&shown.split_whitespace().join(" "))
}

pub fn number_after<'a>(title: &'a str, label: &str) -> Option<&'a str> {
    let start = title.to_ascii_lowercase().find(label)? + label.len();
    let mut words = title[start..].split([' ', ']', '>']);
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}
