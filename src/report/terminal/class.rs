//! The class at a glance: a table, a summary, and what needs a person.

use std::cmp::Reverse;

use comfy_table::{Cell, CellAlignment, Color, ContentArrangement, Table, presets};

use super::{BOLD, DOUBT, WIDTH, styled, wrap};
use crate::prelude::*;
use crate::report::languages::{by_language, failing_on_warnings};
use crate::score::{
    Averages, Class, FlagKind, OpenResult, ProblemMarks, StudentMarks, marks_for, setup,
};

/// Longer lists are in the report.
const LISTED: usize = 12;

pub fn class_report(class: &Class<'_>) -> String {
    let blocks = [
        table(class),
        summary(class),
        list("Needs a person", attention(class)),
        list("Tests that nearly everybody fails", hard_tests(class)),
        list("Near misses", [only_warnings(class), near_misses(class)].concat()),
        list("Languages", odd_languages(class)),
    ];
    blocks.into_iter().filter(|block| !block.is_empty()).join("\n\n")
}

fn table(class: &Class<'_>) -> String {
    let (assignment, gradebook) = (class.assignment, &class.gradebook);
    let has_levels = !assignment.levels.is_empty();
    let has_totals = gradebook
        .students
        .iter()
        .any(|student| student.total.is_some() && student.total != student.automatic);
    let mut header = vec!["Student".to_owned()];
    header.extend(assignment.problems.iter().map(|problem| problem.id.clone()));
    header.push(format!("Mark/{}", gradebook.automatic_maximum));
    header.extend(has_totals.then(|| format!("Total/{}", gradebook.maximum)));
    header.extend(has_levels.then(|| "Level".to_owned()));

    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED).set_header(header).enforce_styling();
    let width = table.width().unwrap_or(0).max(WIDTH as u16);
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    for student in &gradebook.students {
        let mut row = vec![Cell::new(who(student))];
        row.extend(student.problems.iter().map(problem_cell));
        row.push(match &student.automatic {
            _ if student.is_withheld() => Cell::new("withheld").fg(Color::Yellow),
            automatic => automatic.as_ref().map_or(Cell::new("-"), Cell::new),
        });
        row.extend(has_totals.then(|| student.total.as_ref().map_or(Cell::new("-"), Cell::new)));
        row.extend(has_levels.then(|| Cell::new(student.level.as_deref().unwrap_or("-"))));
        table.add_row(row);
    }
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.to_string()
}

fn who(student: &StudentMarks) -> String {
    let name = student.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    clip(&visible(format!("{}{name}", student.id)), 60).into_owned()
}

fn problem_cell(problem: &ProblemMarks) -> Cell {
    let score = || Cell::new(format!("{}/{}", problem.passed, problem.tests));
    match problem.status {
        Status::Graded if problem.passed == problem.tests => score().fg(Color::Green),
        Status::Graded => score(),
        Status::CompileError => Cell::new("compile error").fg(Color::Red),
        Status::Missing => Cell::new("missing").fg(Color::DarkGrey),
        Status::NeedsAttention => Cell::new("attention").fg(Color::Yellow),
        Status::GraderFault => Cell::new("fault").fg(Color::Yellow),
    }
}

fn summary(class: &Class<'_>) -> String {
    let students = &class.gradebook.students;

    let people = class.gradebook.people.len();
    let mut first = styled(BOLD, count(people, "student"));
    if people != students.len() {
        first += &format!(", {}", count(students.len(), "submission"));
    }
    if let Some(Averages { mean, median, lowest, highest }) = class.gradebook.averages() {
        first += &format!(
            ": mean {mean}, median {median}, lowest {lowest}, highest {highest} of {}",
            class.gradebook.automatic_maximum
        );
    }
    let withheld = students.iter().filter(|student| student.is_withheld()).count();
    if withheld > 0 {
        first += &styled(DOUBT, format!("; {withheld} withheld"));
    }
    let mut lines = vec![first];
    let marked = || students.iter().filter(|student| student.automatic.is_some());
    let at_level = |name: Option<&str>| marked().filter(|it| it.level.as_deref() == name).count();
    let levels: Vec<String> = (class.assignment.levels.iter().rev())
        .map(|level| format!("{} {}", level.name, at_level(Some(&level.name))))
        .collect();
    if !levels.is_empty() {
        lines.push(format!("Levels: {}, none {}", levels.join(", "), at_level(None)));
    }
    let mut solved = class.assignment.problems.iter().map(|problem| {
        let solvers =
            results(class).filter(|(_, record)| record.id == problem.id && record.is_solved());
        format!("{} by {}", problem.id, solvers.count())
    });
    lines.push(format!("Solved: {}", solved.join(", ")));
    lines.extend(class.gradebook.late_counts().in_words().map(|it| format!("Handed in: {it}")));
    let tiers: BTreeSet<Tier> =
        results(class).filter_map(|(_, record)| record.program.as_ref()?.sandbox).collect();
    if !tiers.is_empty() {
        lines.push(format!("Sandbox: {}", tiers.iter().map(Tier::to_string).join(", ")));
    }
    lines.iter().map(|line| wrap(line, 0, 2)).join("\n")
}

fn results<'a>(class: &'a Class<'_>) -> impl Iterator<Item = (&'a StudentId, &'a ProblemRecord)> {
    let students = class.record.students.iter();
    students.flat_map(|student| student.problems.iter().map(|it| (&student.identity.id, it)))
}

/// Each reason once, with everyone it concerns: a missing compiler is told once, not 300 times.
fn attention<'a>(class: &'a Class<'_>) -> Vec<String> {
    let mut reasons: BTreeMap<(bool, String), BTreeSet<&str>> = BTreeMap::new();
    // What withholds no mark comes last.
    let mut add = |is_minor, why, id: &'a StudentId| {
        reasons.entry((is_minor, why)).or_default().insert(id.as_str());
    };
    for result in class.open_results() {
        let OpenResult { id, record, .. } = result;
        if let Some((status, why)) = result.withheld() {
            add(false, format!("{status}: {why}"), id);
        }
        if record.is_near_limit() {
            let text = format!("passed {} close to the time limit", record.id);
            add(true, text, id);
        }
        let noted = record.cases.iter().filter(|case| case.verdict == Verdict::Passed);
        for note in noted.filter_map(|case| case.note.as_ref()) {
            let kind = visible(note.kind.replace('-', " "));
            add(true, format!("passed tests of {} that showed a fault: {kind}", record.id), id);
        }
        // Without their lines, which would keep students apart.
        let problem = class.assignment.problem(&record.id);
        for check in problem.iter().flat_map(|it| it.rules.broken(&record.rules)) {
            add(false, format!("{} {}", record.id, check.offence()), id);
        }
        if record.passes_but_is_wrong() {
            let why =
                format!("passed every test of {}, but the hunt found a failing input", record.id);
            add(true, why, id);
        }
    }
    for student in &class.gradebook.students {
        let is_told = |kind| matches!(kind, FlagKind::Withheld | FlagKind::Rule);
        for flag in student.flags.iter().filter(|flag| !is_told(flag.kind)) {
            add(false, printable(&flag.text), &student.id);
        }
    }
    for person in class.gradebook.absent_and_undecided() {
        add(false, "handed in nothing".to_owned(), &person.id);
    }
    for id in &class.gradebook.strays {
        let why = "manual marks are kept, but there are no results".to_owned();
        add(true, why, id);
    }
    let unmatched = class.record.origins.iter().flat_map(|origin| &origin.unmatched);
    let unmatched = unmatched.map(|entry| format!("not graded: {}", visible(entry)));
    let reasons = reasons.into_iter().map(|((_, why), ids)| (styled(BOLD, listed(ids)), why));
    unmatched.chain(reasons.map(|(who, why)| format!("{who}: {why}"))).collect()
}

/// Its expected output or its limit may be at fault, though nothing proves it.
fn hard_tests(class: &Class<'_>) -> Vec<String> {
    let of_problem = |problem: &Problem| {
        let tests = setup::nearly_all_fail(&class.record, &problem.id);
        let alike = grouped(tests.into_iter().map(|it| ((Reverse(it.failed), it.ran), it.name)));
        let line = |((Reverse(failed), ran), names): ((Reverse<usize>, usize), Vec<&str>)| {
            let who =
                if failed == ran { format!("all {ran}") } else { format!("{failed} of {ran}") };
            let names = names.into_iter().map(visible).join(", ");
            format!("{}: {who} students fail {names}", problem.id)
        };
        alike.into_iter().map(line).collect_vec()
    };
    class.assignment.problems.iter().flat_map(of_problem).collect()
}

/// Problems of which the same is true are told together.
fn odd_languages(class: &Class<'_>) -> Vec<String> {
    let all = class.assignment.problems.iter().flat_map(|problem| {
        let odd = by_language(&class.record, problem).into_iter();
        odd.map(|it| ((listed(it.names(&class.record)), it.what), &problem.id))
    });
    let line = |((who, what), problems)| format!("{} {what}: {who}", listed(problems));
    grouped(all).into_iter().map(line).collect()
}

fn only_warnings(class: &Class<'_>) -> Vec<String> {
    let line = |problem: &Problem| {
        let failing = failing_on_warnings(&class.record, problem)?;
        let (who, all) = (who_fail(failing.students.len()), failing.names(&class.record));
        let marks = |(_, result): (_, &ProblemRecord)| {
            Some(marks_for(problem, result.despite_warnings().filter(|_| result.id == problem.id)?))
        };
        let mean = results(class).filter_map(marks).sum::<Marks>() / Marks::from(all.len());
        let mean = if all.len() > 1 { format!(" a mean of {mean}") } else { String::new() };
        let (id, what) = (&problem.id, failing.what);
        Some(format!("{who} {id} {what}, and would have scored{mean}: {}", listed(all)))
    };
    class.assignment.problems.iter().filter_map(line).collect()
}

fn who_fail(students: usize) -> String {
    format!("{} {}", count(students, "student"), if students == 1 { "fails" } else { "fail" })
}

/// Who would pass a whole problem if one setting were looser.
fn near_misses(class: &Class<'_>) -> Vec<String> {
    let mut forgiven: BTreeMap<(&str, &str, &str), usize> = BTreeMap::new();
    for (_, record) in results(class).filter(|(_, record)| record.status == Status::Graded) {
        let failures = || record.cases.iter().filter_map(|case| case.failure.as_deref());
        let candidates = failures().take(1).flat_map(|failure| &failure.hints);
        for (kind, setting) in
            candidates.filter_map(|hint| Some((&hint.kind, hint.forgiven_by.as_ref()?)))
        {
            if failures().all(|failure| {
                failure.hints.iter().any(|hint| hint.forgiven_by.as_ref() == Some(setting))
            }) {
                *forgiven.entry((&record.id, kind, setting)).or_default() += 1;
            }
        }
    }
    let line = |((problem, kind, setting), students): ((&str, &str, &str), usize)| {
        format!(
            "{} {problem} only on {}; `{setting}` would forgive it",
            who_fail(students),
            kind.replace('-', " ")
        )
    };
    forgiven.into_iter().map(line).collect()
}

fn list(title: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut lines = vec![styled(DOUBT.bold(), title)];
    lines.extend(items.iter().take(LISTED).map(|item| wrap(&format!("- {item}"), 2, 4)));
    if items.len() > LISTED {
        lines.push(format!("  … and {} more, in report.html", items.len() - LISTED));
    }
    lines.join("\n")
}
