//! Takes hidden tests out of a suite, with whatever only they use.

use std::ops::Range;

use super::doctests;
use super::names::{PySuiteItem, SuiteNames};
use super::selector::{PyEngine, PySelector};
use super::statements::strings;
use super::uses::ItemUses;
use crate::lang::provided::edited;
use crate::lang::unit::drop_data_of_hidden;
use crate::prelude::*;

pub fn without(suite: &UnitSuite, places: &BTreeSet<&CodePlace>) -> FileSet {
    let tests =
        suite.tests.iter().filter_map(|it| Some((it, PySelector::read(&it.selector).ok()?)));
    let (hidden, visible): (Vec<_>, Vec<_>) =
        tests.partition(|(test, _)| places.contains(&test.code));
    let names = SuiteNames::read(&suite.files);
    let uses = ItemUses::new(&names, hidden.iter().chain(&visible));
    let kept = uses.reached_from(&visible, &hidden);
    let mut gone = &uses.reached_from(&hidden, &[]) - &kept;
    // What no test uses goes too, if it would be left naming something that is gone.
    while let Some(more) = (0..names.items.len()).find(|id| {
        let is_orphan = names.items[*id].class.is_some_and(|class| gone.contains(&class));
        !gone.contains(id) && !kept.contains(id) && (is_orphan || uses.names_any(*id, &gone))
    }) {
        gone.insert(more);
    }
    let mut files = suite.files.clone();
    let has_any = |tests: &[(&UnitTest, PySelector)], path: &RelPath| {
        tests.iter().any(|it| it.1.file == path.as_str())
    };
    files.retain(|path, _| {
        has_any(&visible, path) || !has_any(&hidden, path) || names.at(path.as_str()).is_some()
    });
    for (module, own) in names.modules.iter().enumerate() {
        let ids =
            (0..names.items.len()).filter(|id| names.items[*id].module == module).collect_vec();
        let is_needed = has_any(&visible, own.path) || ids.iter().any(|id| kept.contains(id));
        let is_touched = has_any(&hidden, own.path) || ids.iter().any(|id| gone.contains(id));
        let examples = hidden
            .iter()
            .filter(|it| it.1.engine == PyEngine::Doctest && it.1.file == own.path.as_str());
        let starts = examples.map(|it| it.0.code.start).collect_vec();
        if is_touched && (is_needed || own.path.file_name() == "__init__.py") {
            let edits = edits(&names, &ids, &gone)
                .into_iter()
                .chain(doctests::removals(own.source, &starts));
            files.insert(own.path.clone(), edited(own.source, edits).into_bytes().into());
        } else if is_touched {
            files.remove(own.path);
        }
    }
    let strings_of = |ids: &mut dyn Iterator<Item = usize>, tests: &[(&UnitTest, PySelector)]| {
        let statements = ids.map(|id| &names.items[id].statement);
        let code = statements.flat_map(|it| it.lines()).flat_map(strings).map(str::to_owned);
        code.chain(tests.iter().flat_map(|it| strings_in_examples(suite, it))).collect_vec()
    };
    let secret = strings_of(&mut gone.iter().copied(), &hidden);
    let mut open =
        strings_of(&mut (0..names.items.len()).filter(|id| !gone.contains(id)), &visible);
    open.extend(super::settings::FILES.map(|it| it.0.to_owned()));
    let [secret, open] = [&secret, &open].map(|all| all.iter().map(String::as_str).collect_vec());
    drop_data_of_hidden(&mut files, &secret, &open);
    files
}

/// With the name of the file that has them, which no other test's strings may take away.
fn strings_in_examples(
    suite: &UnitSuite,
    (test, selector): &(&UnitTest, PySelector),
) -> Vec<String> {
    let file = suite.files.iter().find(|(path, _)| path.as_str() == selector.file);
    let Some((path, bytes)) = file.filter(|_| selector.engine == PyEngine::Doctest) else {
        return Vec::new();
    };
    let source = String::from_utf8_lossy(bytes);
    let examples = doctests::examples_in(path.as_str(), &source);
    let lines = examples
        .iter()
        .filter(|it| it.start == test.code.start)
        .flat_map(|it| super::sorting::example_lines(it.text));
    let own = lines.flat_map(|line| strings(&line).collect_vec());
    own.chain([path.file_name()]).map(str::to_owned).collect()
}

/// `ids` are the items of one module.
fn edits(
    names: &SuiteNames<'_>,
    ids: &[usize],
    gone: &BTreeSet<usize>,
) -> Vec<(Range<usize>, String)> {
    let mut edits = Vec::new();
    for (_, group) in &ids.iter().chunk_by(|id| names.items[**id].statement.span.start) {
        let (lost, left): (Vec<usize>, Vec<usize>) = group.partition(|id| gone.contains(id));
        let Some(item) = lost.first().map(|id| &names.items[*id]) else { continue };
        let (source, span) = (names.modules[item.module].source, item.statement.span.clone());
        if !left.is_empty() {
            edits.push((span, left.iter().map(|id| import_of(&names.items[*id])).join("; ")));
            continue;
        }
        let line_start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let lead = &source[line_start..span.start];
        let rest = source[span.end..].split('\n').next().unwrap_or_default();
        let is_alone = lead.trim().is_empty() && !rest.trim_start().starts_with(';');
        let is_last = |class: usize| {
            let members = &names.items[class].members;
            members.iter().all(|it| gone.contains(it)) && members.last() == lost.last()
        };
        let filler = if !is_alone || item.is_nested || item.class.is_some_and(is_last) {
            "pass"
        } else {
            ""
        };
        if is_alone {
            let above = ids
                .iter()
                .map(|id| &names.items[*id].statement)
                .flat_map(|it| [it.head.end, it.span.end]);
            let floor = above.filter(|end| *end <= line_start).max().unwrap_or(0);
            edits.push((comments_above(source, floor, line_start)..line_start, String::new()));
            let end = comments_inside(source, span.end + rest.len(), lead.len());
            edits.push((
                line_start..end,
                if filler.is_empty() { String::new() } else { format!("{lead}{filler}") },
            ));
        } else {
            edits.push((span, filler.to_owned()));
        }
    }
    edits
}

/// Where the comments start that are between the statement before, which ends at `floor`, and `line`.
fn comments_above(source: &str, floor: usize, line: usize) -> usize {
    source[floor..line].find('\n').filter(|_| floor > 0).map_or(floor, |at| floor + at + 1)
}

/// Where the comments end that follow a body at its own depth.
fn comments_inside(source: &str, end: usize, indent: usize) -> usize {
    let is_inside = |line: &&str| {
        let text = line.trim_start();
        text.is_empty() || (text.starts_with('#') && line.len() - text.len() > indent)
    };
    let lines = source[end..].split_inclusive('\n').take_while(is_inside);
    let length: usize = lines.map(str::len).sum();
    end + source[end..end + length].trim_end().len()
}

fn import_of(item: &PySuiteItem<'_>) -> String {
    let Some(import) = &item.import else { return String::new() };
    let (module, own) = (import.module.join("."), import.member.or(import.module.first().copied()));
    let alias =
        if own == Some(import.bound) { String::new() } else { format!(" as {}", import.bound) };
    match import.member {
        Some(member) => format!("from {}{module} import {member}{alias}", ".".repeat(import.level)),
        None => format!("import {module}{alias}"),
    }
}
