//! Canvas's file names, which can often be read in two ways.
//!
//! `team_1_5001_9001_lab.zip` is either user 1's `9001_lab.zip`, or the `lab.zip` that user 5001
//! handed in for `Team_1`.

use crate::prelude::*;

const ANONYMOUS_ID: usize = 5;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CanvasName<'a> {
    /// A student's or a group's; `None` with anonymous grading.
    pub person: Option<&'a str>,
    pub is_late: bool,
    pub user: &'a str,
    /// Empty unless it is a quiz's.
    pub question: &'a str,
    /// Empty for a text or link entry.
    pub attachment: &'a str,
    pub file: &'a str,
}

/// `NAME[_LATE]_USER_REST` or `[LATE_]anon_ID_REST`, in each way that Canvas could have meant it,
/// from the shortest name.
pub fn readings(name: &str) -> Vec<CanvasName<'_>> {
    let named = name.match_indices('_').filter_map(|(at, _)| {
        let (person, reading) = (&name[..at], after_person(&name[at + 1..])?);
        is_number(reading.user).then_some(CanvasName { person: Some(person), ..reading })
    });
    let (is_late, rest) = without_late(name);
    let anonymous = rest.strip_prefix("anon_").and_then(after_person);
    let anonymous = (anonymous.filter(|it| it.user.len() == ANONYMOUS_ID || !is_number(it.user)))
        .map(|it| CanvasName { is_late: is_late || it.is_late, ..it });
    // Canvas writes names in lower case, and closes up a number between two underscores.
    let is_written = |person: &str| {
        let inner = person.split_once('_').and_then(|(_, rest)| rest.rsplit_once('_'));
        !person.contains(char::is_uppercase)
            && !inner.is_some_and(|(inner, _)| inner.split('_').any(is_number))
    };
    let mut all = anonymous.into_iter().chain(named);
    let Some(first) = all.next() else { return Vec::new() };
    let is_other = |it: &CanvasName<'_>| it.user != first.user && it.person.is_some_and(is_written);
    [first].into_iter().chain(all.find(is_other)).collect()
}

/// Old releases write it in lower case.
fn without_late(text: &str) -> (bool, &str) {
    let rest = text.strip_prefix("LATE_").or(text.strip_prefix("late_"));
    (rest.is_some(), rest.unwrap_or(text))
}

fn after_person(text: &str) -> Option<CanvasName<'_>> {
    let (is_late, rest) = without_late(text);
    let (user, rest) = rest.split_once('_')?;
    let (attachment, file) = match rest {
        "text.html" | "link.html" => ("", rest),
        _ => numbered(rest)?,
    };
    Some(CanvasName { is_late, user, attachment, file, ..CanvasName::default() })
}

fn numbered(text: &str) -> Option<(&str, &str)> {
    text.split_once('_').filter(|(id, rest)| is_number(id) && !rest.is_empty())
}

/// `NAMEUSER_question_QUESTION_ATTACHMENT_file`. Nothing parts the name from the id, so there is a
/// reading for each digit that the name could end with.
pub fn quiz_readings(name: &str) -> Vec<CanvasName<'_>> {
    let parts = name.match_indices("_question_").find_map(|(at, word)| {
        let (question, rest) = numbered(&name[at + word.len()..])?;
        Some((&name[..at], question, numbered(rest)?))
    });
    let Some((who, question, (attachment, file))) = parts else { return Vec::new() };
    // An assignment's file, which a student named so.
    if readings(name).first().is_some_and(|first| first.person.map_or(0, str::len) < who.len()) {
        return Vec::new();
    }
    let letters = who.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let splits = (letters..who.len()).map(|at| who.split_at(at));
    let shared = CanvasName { question, attachment, file, ..CanvasName::default() };
    (splits.filter(|(_, user)| !user.starts_with('0')))
        .map(|(person, user)| CanvasName { person: Some(person), user, ..shared })
        .collect()
}

/// Rules out the readings that the download's other names contradict. Where two are left, the
/// likelier comes first.
pub fn weigh<'a>(all: &[Vec<CanvasName<'a>>]) -> Vec<Vec<CanvasName<'a>>> {
    let others = Others::new(all);
    let weigh_one = |readings: &Vec<CanvasName<'a>>| match readings[..] {
        [short, long] => match others.judge(short, long) {
            Some(only) => vec![only],
            None if seems_a_group(short, long) => vec![long, short],
            None => vec![short, long],
        },
        _ => readings.clone(),
    };
    all.iter().map(weigh_one).collect()
}

/// Groups are numbered from 1, and a site has more files than users.
fn seems_a_group(short: CanvasName<'_>, long: CanvasName<'_>) -> bool {
    let has_more_files = long.attachment.is_empty() || long.attachment.len() >= long.user.len();
    short.user.len() <= 2 && long.user.len() > short.user.len() + 1 && has_more_files
}

/// What the names of a whole download show.
struct Others<'a> {
    /// The readings of names that have only one.
    certain: Vec<CanvasName<'a>>,
    /// Each name's first reading, by its user.
    by_user: BTreeMap<&'a str, Vec<CanvasName<'a>>>,
    /// The names with two readings.
    doubtful: Vec<(CanvasName<'a>, CanvasName<'a>)>,
}

impl<'a> Others<'a> {
    fn new(all: &[Vec<CanvasName<'a>>]) -> Self {
        Self {
            certain: all.iter().filter(|it| it.len() == 1).map(|it| it[0]).collect(),
            by_user: grouped(all.iter().filter_map(|it| it.first()).map(|it| (it.user, *it))),
            doubtful: all.iter().filter_map(|it| it.iter().copied().collect_tuple()).collect(),
        }
    }

    /// The first piece of evidence that fits only one of the two decides.
    fn judge(&self, short: CanvasName<'a>, long: CanvasName<'a>) -> Option<CanvasName<'a>> {
        let (own, strangers): (Vec<&CanvasName<'a>>, Vec<_>) =
            self.by_user[short.user].iter().partition(|it| it.person == short.person);
        let is_padded = |it: CanvasName<'_>| {
            it.attachment.starts_with('0') || (it.person.is_some() && it.user.starts_with('0'))
        };
        let rivals = || self.doubtful.iter().filter(|(first, _)| *first != short);
        let rules_out = [
            // No id starts with a zero.
            (is_padded(short), is_padded(long)),
            // Grading is anonymous for everybody or for nobody.
            (
                short.person.is_none() && self.certain.iter().any(|it| it.person.is_some()),
                self.certain.iter().any(|it| it.person.is_none()),
            ),
            // An attachment appears once, and a group under one member's id.
            (
                own.iter().filter(|it| it.attachment == short.attachment).count() > 1,
                own.iter().any(|it| it.attachment != short.attachment),
            ),
            // A user has one name, and an attachment one owner.
            (
                !strangers.is_empty(),
                !long.attachment.is_empty()
                    && rivals().any(|(_, second)| second.attachment == long.attachment),
            ),
            // `team_1` and `team_2` are not namesakes.
            (rivals().any(|(it, _)| it.person == short.person && it.user != short.user), false),
            (self.is_out_of_range(short), self.is_out_of_range(long)),
        ];
        let (is_long, _) = rules_out.into_iter().find(|(short, long)| short != long)?;
        Some(if is_long { long } else { short })
    }

    /// Its ids are far longer or shorter than any that are certain.
    fn is_out_of_range(&self, reading: CanvasName<'_>) -> bool {
        let is_near =
            |a: &str, b: &str| a.is_empty() || b.is_empty() || a.len().abs_diff(b.len()) < 2;
        !self
            .certain
            .iter()
            .any(|it| is_near(it.user, reading.user) && is_near(it.attachment, reading.attachment))
    }
}
