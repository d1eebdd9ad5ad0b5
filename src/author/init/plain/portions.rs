//! Tells a folder's exercises apart, by the names that their solutions and tests share.

use crate::author::init::inputs::{FileRole, is_one_of, is_said, role, role_named, words};
use crate::paths;
use crate::prelude::*;

/// A folder or a file that is named with these alone names no exercise.
const GENERAL_WORDS: &str = "solution solutions sol soln reference references ref model \
    implementation implementations src source sources code main starter skeleton template test \
    tests testcase testcases case cases suite suites data io files sample samples example examples \
    secret hidden public private visible easy medium hard small large basic edge exercises problems";
pub const SOLUTION_WORDS: &str = "solution solutions sol soln reference ref";
/// With a number, these name an exercise wherever they are.
const EXERCISE_WORDS: &str = "ex exercise p prob problem q question task part lab hw";

/// What belongs to one exercise.
#[derive(Default)]
pub struct Portion {
    /// The names that mark its files, outermost first. A folder's only exercise has none.
    pub labels: Vec<String>,
    /// The files in which its programs start.
    pub entries: Vec<String>,
    pub files: Vec<String>,
}

/// Gives one portion, unless there are plainly several. Files that fit none are left out.
pub fn split(files: &[String], entries: &[String]) -> Vec<Portion> {
    let tests = files.iter().filter(|it| role(it).is_some()).map(|it| parts(it)).collect_vec();
    let is_in_tests = |labels: &[String]| tests.iter().any(|test| has_all(test, labels));
    let mut portions = Vec::new();
    for (labels, entries) in grouped(entries.iter().map(|entry| {
        let mut labels = labels_of(paths::folder(entry));
        labels.retain(|label| is_in_tests(std::slice::from_ref(label)));
        (labels, entry.clone())
    })) {
        let with_own = |entry: &String| [labels.clone(), labels_of(paths::stem(entry))].concat();
        let own = entries.iter().map(with_own).filter(|it| *it != labels && is_in_tests(it));
        if labels.is_empty() || own.unique().count() > 1 {
            let by_own = grouped(entries.iter().map(|entry| (with_own(entry), entry.clone())));
            portions.extend(by_own.into_iter().filter(|(labels, _)| !labels.is_empty()));
        } else {
            portions.push((labels, entries));
        }
    }
    let mut portions = (grouped(portions).into_iter())
        .map(|(labels, entries)| Portion { labels, entries: entries.concat(), files: Vec::new() })
        .collect_vec();
    let (mut rest, mut unsolved) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for path in files {
        let parts = parts(path);
        let fitting = portions.iter_mut().filter(|portion| has_all(&parts, &portion.labels));
        match fitting.max_by_key(|it| it.labels.iter().map(|it| words(it).len()).sum::<usize>()) {
            Some(portion) => portion.files.push(path.clone()),
            None => rest.push(path),
        }
    }
    portions.retain(|portion| portion.files.iter().any(|path| role(path).is_some()));
    for path in rest.iter().filter(|path| role(path).is_some()) {
        unsolved.entry(home_of(path)).or_default().push((*path).clone());
    }
    // Folders may as well group one exercise's tests, or hold one test each.
    let is_solved_apart = !portions.is_empty() && portions.iter().all(Portion::is_a_folder);
    let is_apart = |labels: &[String], files: &[String]| {
        let inputs = files.iter().filter(|it| role(it) == Some(FileRole::Said(CaseFile::Input)));
        let is_numbered = labels.iter().any(|label| is_numbered(label));
        files.iter().any(|it| is_said(it))
            && !labels.is_empty()
            && (is_solved_apart || (entries.is_empty() && (is_numbered || inputs.count() > 1)))
    };
    unsolved.retain(|labels, files| is_apart(labels, files));
    let unsolved = unsolved.into_iter();
    portions.extend(unsolved.map(|(labels, files)| Portion { labels, files, entries: Vec::new() }));
    if portions.len() > 1 {
        portions.sort_by_cached_key(|portion| natural_order(&portion.labels.join("/")));
        return portions;
    }
    // Of several programs, the one that every test is named after.
    let is_named = |_: &Portion| !rest.iter().any(|it| is_said(it));
    let named = portions.pop().filter(is_named).map(|portion| portion.entries);
    let entries = named.filter(|it| !it.is_empty()).unwrap_or_else(|| entries.to_vec());
    vec![Portion { labels: Vec::new(), entries, files: files.to_vec() }]
}

impl Portion {
    fn is_a_folder(&self) -> bool {
        self.entries.iter().all(|entry| !self.folder_of(entry).is_empty())
            || self.labels.iter().any(|label| is_numbered(label))
    }

    /// The folder around `entry` that no other exercise shares; empty if there is none.
    pub fn folder_of<'p>(&self, entry: &'p str) -> &'p str {
        let folders =
            std::iter::successors(Some(paths::folder(entry)), |it| Some(paths::folder(it)));
        let is_own = |folder: &&str| {
            self.labels
                .last()
                .is_some_and(|label| *label == without_solution(paths::file_name(folder)))
        };
        folders.take_while(|it| !it.is_empty()).find(is_own).unwrap_or_default()
    }
}

/// `ex2` comes before `ex10`.
pub fn natural_order(name: &str) -> Vec<(usize, String)> {
    let key = |word: String| (if is_number(&word) { word.len() } else { usize::MAX }, word);
    words(name).into_iter().map(key).collect()
}

/// The parts of a path that could name an exercise.
pub fn labels_of(path: &str) -> Vec<String> {
    let is_general = |word: &String| is_one_of(GENERAL_WORDS, word) || role_named(word).is_some();
    let says_something = |part: &&str| {
        let (numbers, words): (Vec<_>, Vec<_>) =
            words(part).into_iter().partition(|it| is_number(it));
        !words.iter().all(is_general) || (words.is_empty() && !numbers.is_empty())
    };
    path.split('/').filter(says_something).map(without_solution).collect()
}

/// `ex1_solution` and `SumSolution` solve `ex1` and `Sum`.
pub fn without_solution(name: &str) -> String {
    let is_it = |place: &std::ops::Range<usize>| {
        is_one_of(SOLUTION_WORDS, &name[place.clone()].to_lowercase())
    };
    let Some(place) = word_places(name).into_iter().find(is_it) else { return name.to_owned() };
    let rest = [&name[..place.start], &name[place.end..]].concat();
    rest.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

/// The exercise of a test that has no solution. Below `tests/`, most folders only sort tests.
fn home_of(path: &str) -> Vec<String> {
    let folders = paths::folder(path).split('/').collect_vec();
    let own = folders.iter().take_while(|part| !labels_of(part).is_empty()).count();
    let below = folders[own..].iter().filter(|part| own == 0 && is_numbered(part));
    folders[..own].iter().chain(below).map(|part| (*part).to_owned()).collect()
}

pub fn is_numbered(label: &str) -> bool {
    matches!(&words(label)[..], [word, number, ..] if is_one_of(EXERCISE_WORDS, word) && is_number(number))
}

/// The words of each part of a path.
fn parts(path: &str) -> Vec<Vec<String>> {
    let last = paths::stem(path);
    paths::folder(path).split('/').chain([last]).map(words).collect()
}

fn has_all(parts: &[Vec<String>], labels: &[String]) -> bool {
    labels.iter().all(|label| {
        let wanted = words(label);
        // The folder `1` is not the test `1.in`.
        let is_only_number = wanted.iter().all(|word| is_number(word));

        let parts = if is_only_number { &parts[..parts.len() - 1] } else { parts };
        !wanted.is_empty()
            && parts.iter().any(|part| part.windows(wanted.len()).any(|run| run == wanted))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exercises_are_told_apart_by_what_solutions_and_tests_share() {
        for (entries, files, exercises) in [
            ("a.c", "tests/easy/1.in tests/hard/1.in", ":2"),
            ("sum.c gen.c", "sum1.in other.in", ":2"),
            ("sum.c sum_sq.c", "sum1.in sum_sq1.in sum_sq2.in", "sum:1 sum_sq:2"),
            ("ex1/a.c ex2/b.c", "ex1/t/1.in ex2/a.in ex3/1.in", "ex1:1 ex2:1 ex3:1"),
            ("solutions/q2/main.c solutions/q10/main.c", "t/q2/1.in t/q10/2.in", "q2:1 q10:1"),
            (
                "r/l1/e1.c r/l1/e2.c r/l2/e1.c r/l2/e2.c",
                "l1/e1/e1_2.in l1/e2/e2_1.in l2/e1/0.in l2/e2/0.in",
                "l1/e1:1 l1/e2:1 l2/e1:1 l2/e2:1",
            ),
            ("q1_sol.c Q2Solution.c", "q1.in q2.in", "q1:1 Q2:1"),
            ("1/main.c 2/main.c", "1/2.in 2/1.in 2/3.in", "1:1 2:2"),
            ("", "tests/ex1/1.in tests/ex2/1.in", "ex1:1 ex2:1"),
            ("", "empty/input.txt big/input.txt", ":2"),
        ] {
            let paths = |text: &str| text.split_whitespace().map(String::from).collect_vec();
            let shown = |it: &Portion| format!("{}:{}", it.labels.join("/"), it.files.len());
            let portions = split(&paths(files), &paths(entries));
            assert_eq!(portions.iter().map(shown).join(" "), exercises, "{files}");
        }
    }
}
