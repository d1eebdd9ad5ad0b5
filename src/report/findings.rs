//! Style findings and mending edits, gathered and put into words for every output.

use std::cmp::Reverse;

use serde_json::{Value, json};

use crate::lang::{self, Lexeme};
use crate::prelude::*;

/// Of each line of an edit, in characters.
const MOST_QUOTED: usize = 300;
const MOST_LINES_QUOTED: usize = 8;

/// One rule's findings in one program.
pub struct StyleGroup<'a> {
    pub checker: &'a StyleChecker,
    pub rule: &'a str,
    pub findings: Vec<&'a StyleFinding>,
}

/// The commonest first. A report that was made with other settings is left out.
pub fn style_by_rule<'a>(problem: &'a Problem, result: &'a ProblemRecord) -> Vec<StyleGroup<'a>> {
    let of_checker = |checker: &'a StyleChecker| {
        let findings = checker.report_in(result).into_iter().flat_map(|report| &report.findings);
        let groups = grouped(findings.map(|it| (it.rule.as_str(), it))).into_iter();
        groups.map(move |(rule, findings)| StyleGroup { checker, rule, findings })
    };
    let groups = problem.style_checkers_of(result).flat_map(of_checker);
    groups.sorted_by_key(|group| Reverse(group.findings.len())).collect()
}

/// For each checker whose findings are not all there, why not.
pub fn style_gaps(problem: &Problem, result: &ProblemRecord) -> Vec<String> {
    problem.style_checkers_of(result).filter_map(|checker| style_gap(checker, result)).collect()
}

fn style_gap(checker: &StyleChecker, result: &ProblemRecord) -> Option<String> {
    let id = &checker.id;
    match checker.report_in(result) {
        _ if result.status != Status::Graded => None,
        None => Some(format!("{id} has not run with today's settings; grade again.")),
        Some(StyleReport { trouble: Some(why), .. }) => Some(why.clone()),
        Some(StyleReport { findings, total, .. }) => (findings.len() < *total).then(|| {
            format!("Only the first {} of {total} findings of {id} are kept.", findings.len())
        }),
    }
}

impl StyleGroup<'_> {
    pub fn title(&self) -> String {
        format!("{} ({})", self.rule, self.findings.len())
    }

    /// The first one's message, and where they are.
    pub fn in_words(&self) -> String {
        let place = |it: &&StyleFinding| match it.line {
            Some(line) => format!("{}:{line}", it.file.file_name()),
            None => it.file.file_name().to_owned(),
        };
        let message = self.findings[0].message.trim_end_matches('.');
        format!(
            "{}: {message}. At {}.",
            self.title(),
            listed(self.findings.iter().map(place).dedup())
        )
    }
}

pub fn diagnosis_json(diagnosis: &Diagnosis) -> Value {
    let (found, before) = (diagnosis.found.as_ref(), &diagnosis.before);
    let after = found.map_or(before, |mend| &mend.score);
    let hunt = found.and_then(|mend| mend.hunt.as_ref()).map(|hunt| {
        json!({ "agreed": hunt.agreed, "failing_input": hunt.found.as_ref().map(|it| &it.input) })
    });
    json!({
        "edit": found.map(|mend| &mend.edit),
        "passed": after.passed,
        "tests": diagnosis.tests,
        "marks": after.marks.rounded(2),
        "unedited": {
            "compiles": diagnosis.compiles,
            "passed": before.passed,
            "marks": before.marks.rounded(2),
        },
        "hunt": hunt,
        "edits": diagnosis.candidates,
        "tried": diagnosis.tried,
        "out_of_time": diagnosis.out_of_time,
    })
}

/// Follows the marks of an edited copy, which is not checked for rules or style.
pub fn before_deductions(problem: &Problem) -> &'static str {
    if problem.deducts_for_code() { ", before any deduction for rules or style" } else { "" }
}

/// A diagnosis that found an edit.
#[derive(Clone, Copy)]
pub struct FoundEdit<'a> {
    pub diagnosis: &'a Diagnosis,
    pub mend: &'a Mend,
}

impl<'a> FoundEdit<'a> {
    pub fn of(result: &'a ProblemRecord) -> Option<Self> {
        let diagnosis = result.diagnosis.as_deref()?;
        Some(Self { diagnosis, mend: diagnosis.found.as_ref()? })
    }

    /// For the student, to stand at its line.
    pub fn explained(self) -> String {
        let ChangedLines { file, before, after, .. } = &self.mend.edit;
        let side = |(label, text): (&str, &String)| {
            let code = textwrap::dedent(&without_comments(file, text));
            match excerpt(
                code.trim_end().trim_start_matches('\n').as_bytes(),
                MOST_LINES_QUOTED,
                MOST_QUOTED,
            ) {
                code if code.is_empty() => format!("{label}: nothing"),
                code if code.contains('\n') => {
                    format!("{label}:\n{}", textwrap::indent(&code, "    "))
                }
                code => format!("{label}: {code}"),
            }
        };
        let [before, after] = [("Before", before), ("After", after)].map(side);
        format!("{}\n{before}\n{after}", self.unquoted())
    }

    /// The same, without any of the code.
    pub fn unquoted(self) -> String {
        let (what, gain) = (self.mend.edit.kind.in_words(), self.gain());
        format!("Here {what}. One small edit {gain}.{}", self.reservation())
    }

    /// For the student, with as much as the course shows.
    pub fn told(self, shown: DiagnosisShown) -> Option<String> {
        let ChangedLines { file, line, .. } = &self.mend.edit;
        let place = format!("Look at line {line} of {}.", visible(file));
        match shown {
            DiagnosisShown::Nothing => None,
            DiagnosisShown::Line => {
                Some(format!("{place} One small edit there {}.{}", self.gain(), self.reservation()))
            }
            DiagnosisShown::Edit => Some(format!("{place} {}", self.explained())),
        }
    }

    fn gain(self) -> String {
        let Diagnosis { compiles, before, tests, .. } = self.diagnosis;
        let now = format!("{} of {}", self.mend.score.passed, count(*tests, "test"));
        match compiles {
            true => format!("takes the program from {} to {now} passed", before.passed),
            false => format!("makes the program compile, and pass {now}"),
        }
    }

    fn reservation(self) -> &'static str {
        if self.mend.only_fits_the_tests() { " It is still wrong on other inputs." } else { "" }
    }

    /// For staff: what it would earn, and how far it can be trusted.
    pub fn worth(self, problem: &Problem) -> String {
        let Mend { score, hunt, .. } = self.mend;
        let trust = match hunt {
            _ if score.passed < self.diagnosis.tests => "Something else is wrong too.".to_owned(),
            None => "No other inputs were tried.".to_owned(),
            Some(Hunt { found: Some(_), .. }) => "It only fits the tests.".to_owned(),
            Some(Hunt { agreed, .. }) => {
                format!("It seems a true fix, on {}.", count(*agreed as usize, "generated input"))
            }
        };
        let (marks, most, caveat) = (&score.marks, &problem.marks, before_deductions(problem));
        format!("The tests would give {marks} of {most} marks{caveat}. {trust}")
    }

    /// What it has in common with other students' edits, whatever their names for things.
    pub fn gist(self) -> String {
        use EditKind::{Bound, Constant, Import, Operator, Punctuation};
        let ChangedLines { before, after, kind, .. } = &self.mend.edit;
        let (old, new) = differing(before, after);
        let change = match (&*old, &*new) {
            _ if !matches!(kind, Import | Punctuation | Operator | Bound | Constant) => None,
            ("", new) => Some(format!("add `{new}`")),
            (old, "") => Some(format!("remove `{old}`")),
            (old, new) => Some(format!("`{old}` to `{new}`")),
        };
        let change = change.map(|it| format!(": {}", snippet(it.as_bytes())));
        format!("{}{}", kind.in_words(), change.unwrap_or_default())
    }
}

fn without_comments(file: &str, code: &str) -> String {
    let Some(language) = lang::of_source(file) else { return code.to_owned() };
    let pieces = language.profile().syntax.lex(code).filter(|(kind, _)| *kind != Lexeme::Comment);
    pieces.map(|(_, piece)| piece).collect()
}

/// What is left of each without the words and operators that both start and end with.
fn differing(before: &str, after: &str) -> (String, String) {
    let pieces = |text: &str| {
        let class = |c: &char| (c.is_alphanumeric() || *c == '_', "<>=!&|".contains(*c));
        let characters = text.chars().collect_vec();
        let runs = characters.chunk_by(|a, b| class(a) == class(b) && class(a) != (false, false));
        runs.map(String::from_iter).collect_vec()
    };
    let (mut old, mut new) = (pieces(before), pieces(after));
    while !old.is_empty() && old.last() == new.last() {
        old.pop();
        new.pop();
    }
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    (old[same..].concat().trim().to_owned(), new[same..].concat().trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_told_by_whole_words_and_operators() {
        for (before, after, old, new) in [
            ("if (c > 0) {", "if (c >= 0) {", ">", ">="),
            ("while i<n:", "while i<=n:", "<", "<="),
            ("x = a[10];", "x = a[11];", "10", "11"),
            ("f(n)", "f(n - 1)", "", "- 1"),
            ("int x = 1", "int x = 1;", "", ";"),
            ("class A {", "import a.B;\nclass A {", "", "import a.B;"),
        ] {
            assert_eq!(differing(before, after), (old.to_owned(), new.to_owned()));
        }
    }
}
