//! One student's mark, line by line, with what is needed to reproduce it. Private notes stay
//! out, since it may be sent to the student.

use crate::prelude::*;
use crate::report::terminal::{BOLD, styled, wrap};
use crate::report::unit::own_words;
use crate::score::{
    AccountLine, Class, Decided, FormerDecision, FoundStudent, Remark, StudentMarks, StudentWork,
    group_losses, signed,
};

const MARKS_WIDTH: usize = 13;

/// `history` is numbered from 1, as `marks restore` takes it.
pub fn explanation(
    class: &Class<'_>,
    found: FoundStudent<'_>,
    history: &[(StudentId, FormerDecision)],
) -> String {
    let name = match found.person {
        Some(person) => person.name.as_deref(),
        None => found.submission.and_then(|marks| marks.name.as_deref()),
    };
    let heading = format!("{}, {}", found.id.with_name(name), class.assignment.title);
    let mut page = Page(vec![styled(BOLD, visible(&heading))]);

    let submission = found.submission.and_then(|it| Some((class.record.student(&it.id)?, it)));
    if let Some((record, marks)) = submission {
        page.account(class, record, marks);
    }
    if let Some(person) = found.person.filter(|it| it.group.is_some() || it.submission.is_none()) {
        let why = match &person.group {
            Some(group) if person.reason.is_empty() => format!("as a member of {group}"),
            _ => person.reason.clone(),
        };
        let total = person.total.as_ref().map_or("no mark".to_owned(), Marks::to_string);
        page.section(&format!("{}: {total}", person.id), [why]);
    }
    let policy = &class.assignment.policy;
    let works = found.ids().filter_map(|id| class.manual.students.get(id));
    page.section("Decisions", works.flat_map(|work| decisions(policy, work)));
    let former = history.iter().zip(1..);
    page.section(
        "Replaced decisions, which `grader marks restore` brings back",
        former.map(|((_, it), number)| format!("{number}. {}", it.describe(policy))),
    );
    if let Some((record, marks)) = submission {
        page.section("Notes", record.notes.clone());
        page.section("Needs a look", marks.flags.iter().map(|flag| flag.text.clone()));
        page.section("What was graded", provenance(record));
    }
    page.0.join("\n")
}

struct Page(Vec<String>);

impl Page {
    fn add(&mut self, untrusted: &str, first: usize, rest: usize) {
        self.0.push(wrap(&printable(untrusted), first, rest));
    }

    fn section(&mut self, title: &str, items: impl IntoIterator<Item = String>) {
        let items: Vec<String> = items.into_iter().collect();
        if !items.is_empty() {
            self.0.push(format!("\n{}", styled(BOLD, visible(title))));
            items.iter().for_each(|item| self.add(item, 2, 4));
        }
    }

    fn account(&mut self, class: &Class<'_>, record: &StudentRecord, marks: &StudentMarks) {
        let lines = marks.lines(&class.gradebook);
        let width = lines.iter().map(|line| line.label.chars().count()).max().unwrap_or(0);
        let reasons_at = 2 + width + MARKS_WIDTH + 3;
        self.0.push(String::new());
        for AccountLine { label, marks, maximum, reason, remarks, tests_of } in &lines {
            let mark = marks.as_ref().map_or("-".to_owned(), Marks::to_string);
            let out_of = maximum.map(|maximum| format!("/ {maximum}")).unwrap_or_default();
            self.add(&format!("{label:width$} {mark:>6} {out_of:6}  {reason}"), 2, reasons_at);
            let problem = tests_of.and_then(|id| record.problem(id));
            let failures = problem.into_iter().flat_map(|problem| failures(class, problem));
            for detail in failures.chain(remarks.iter().map(Remark::to_string)) {
                self.add(&detail, reasons_at, reasons_at + 2);
            }
        }
        if let Some(level) = &marks.level {
            self.add(&format!("{:width$} {level:>6}", "level"), 2, 2);
        }
    }
}

fn failures(class: &Class<'_>, record: &ProblemRecord) -> Vec<String> {
    let problem = class.assignment.problems.iter().find(|problem| problem.id == record.id);
    let failed = record.cases.iter().filter(|case| case.verdict != Verdict::Passed);
    let lines = failed.map(|case| {
        let weight = problem.and_then(|problem| problem.case(&case.name)).map(|case| &case.weight);
        let weight = weight.filter(|weight| **weight != Marks::from(1_u32));
        let weight = weight.map(|weight| format!(" (weight {weight})")).unwrap_or_default();
        let is_told = problem.is_some_and(|it| !it.hides(&case.name));
        let verdict = own_words(case, is_told).map_or(case.verdict.to_string(), str::to_owned);
        let credit = case.credit().filter(|_| is_told);
        let credit = credit.map(|credit| format!(", {credit} credit")).unwrap_or_default();
        format!("{}: {verdict}{credit}{weight}", case.name)
    });
    let message = record.message.iter().filter_map(|message| message.lines().next());
    let losses = problem.into_iter().flat_map(|problem| group_losses(problem, record));
    message.map(str::to_owned).chain(lines).chain(losses).collect()
}

fn decisions(policy: &Policy, work: &StudentWork) -> Vec<String> {
    let marked = work.parts.iter().filter(|(_, marking)| marking.is_marked());
    let marked = marked.filter_map(|(name, marking)| {
        Some(signed(&format!("{name} marked"), marking.by.as_ref()?, marking.at?, "", policy))
    });
    // The account has the marks themselves.
    let others = work.decisions().into_iter().filter(|it| !matches!(it, Decided::Mark { .. }));
    marked.chain(others.map(|it| it.describe(policy))).collect()
}

fn provenance(record: &StudentRecord) -> Vec<String> {
    let mut lines =
        vec![format!("from {}", record.identity.entry), format!("submission {}", record.digest)];
    for ProblemRecord { id, suite, program, .. } in &record.problems {
        lines.push(format!("{id} suite {suite}"));
        if let Some(program) = program {
            let sources = program.sources.iter().map(|path| path.as_str()).join(", ");
            let toolchain = program.toolchain.as_deref().unwrap_or("no toolchain");
            let sandbox =
                program.sandbox.map(|tier| format!(", sandbox {tier}")).unwrap_or_default();
            lines.push(format!("{id} code {} ({})", program.digest.short(), sources));
            lines.push(format!("{id} built with {toolchain}{sandbox}"));
        }
    }
    lines.push(format!("explained by grader {}", env!("CARGO_PKG_VERSION")));
    lines
}
