//! Whether a name is the one wanted, or only like it.

use super::Wanted;
use crate::lang::simple_name;

impl Wanted<'_> {
    /// Whether a file or folder is called after the problem, or exactly after its main.
    pub(super) fn is_filed_under(&self, name: &str) -> bool {
        self.main.is_some_and(|main| squashed(name) == squashed(main))
            || suggests_problem(name, self.problem)
    }
}

/// Without case, spacing or punctuation.
fn squashed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).take(100).flat_map(char::to_lowercase).collect()
}

/// How many slips make `name` of `main`, if few. A program's name may also be a part of the
/// main's, or hold it; a helper's often does, by design.
fn distance(name: &str, main: &str, is_program: bool) -> Option<usize> {
    let (name, main) = (squashed(name), squashed(simple_name(main)));
    let slips = strsim::damerau_levenshtein(&name, &main);
    let overlaps = name.contains(&main) || (name.len() >= 4 && main.contains(&name));
    (slips <= main.len().div_ceil(4).min(3) || (is_program && overlaps)).then_some(slips)
}

/// Like `main`, and no more like any of `others`.
pub fn is_near(name: &str, main: &str, others: &[&str], is_program: bool) -> bool {
    distance(name, main, is_program).is_some_and(|slips| {
        let mut rivals = others.iter().filter_map(|other| distance(name, other, is_program));
        rivals.all(|rival| rival >= slips)
    })
}

/// `Problem2`, `q2` and `p2` all suggest the problem `p2`.
fn suggests_problem(name: &str, problem: &str) -> bool {
    let (name, problem) = (squashed(name), squashed(problem));
    let split = |text: &str| {
        let (word, number) =
            text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        (word.to_owned(), number.parse::<u32>().ok())
    };
    let ((word, number), (_, wanted)) = (split(&name), split(&problem));
    let words = ["p", "q", "problem", "prob", "question", "part", "task", "exercise", "ex"];
    name == problem || (number.is_some() && number == wanted && words.contains(&word.as_str()))
}
