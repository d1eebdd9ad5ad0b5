//! Every command and option of the release is still in `--help`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::common::Project;
use crate::{pinned, run};

/// What is true of each option, and of each argument by its position, in the words of `flags.txt`.
type Options = BTreeMap<String, BTreeSet<String>>;

#[test]
fn none_has_gone_or_changed() {
    let project = Project::empty();
    let list = fs::read_to_string(pinned("flags.txt")).unwrap();
    let mut sections = list.split("\n\n").filter(|section| !section.starts_with('#'));
    let shared: Vec<&str> = sections.next().unwrap().lines().skip(1).collect();
    let mut gone = Vec::new();
    for section in sections {
        let mut lines = section.lines();
        let command = lines.next().unwrap();
        let words = command.strip_prefix("grader").unwrap();
        let help = run(&project, &format!("{words} --help")).exits(0).stdout;
        let options = options(&help);
        for line in lines.chain(shared.iter().copied()) {
            let (name, facts) = line.trim().split_once(": ").unwrap();
            let holds = |fact: &&str| options.get(name).is_some_and(|it| it.contains(*fact));
            let lost = facts.split(", ").filter(|fact| !holds(fact));
            gone.extend(lost.map(|fact| format!("{command} {name}: {fact}")));
        }
    }
    assert!(gone.is_empty(), "no longer in --help:\n{}", gone.join("\n"));
}

fn options(help: &str) -> Options {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut options = Options::new();
    let (mut heading, mut position) = ("", 0);
    let mut lines = help.lines().filter(|line| !line.trim().is_empty()).peekable();
    while let Some(line) = lines.next() {
        if indent(line) == 0 {
            heading = line;
            continue;
        }
        let (head, text) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
        let mut text = vec![text];
        while let Some(more) = lines.next_if(|line| indent(line) > 6) {
            text.push(more.trim());
        }
        let mut facts = described(&text);
        let mut add = |fact: &str| facts.insert(fact.to_owned());
        let name = if head.starts_with('-') {
            let (short, long) = head.split_once(", ").unwrap_or(("", head));
            let (name, value) = long.split_once(' ').unwrap_or((long, ""));
            add(if value.is_empty() { "switch" } else { "value" });
            if !short.is_empty() {
                add(short);
            }
            name.to_owned()
        } else if head.starts_with(['<', '[']) {
            add("value");
            if head.starts_with('[') {
                add("optional");
            }
            if head.ends_with("...") {
                add("many");
            }
            position += 1;
            format!("argument {position}")
        } else if heading.ends_with("ommands:") {
            add("command");
            head.to_owned()
        } else {
            continue;
        };
        options.insert(name, facts);
    }
    options
}

/// The default, the variable and the possible values, from the lines that describe an option.
fn described(lines: &[&str]) -> BTreeSet<String> {
    let text = lines.join(" ");
    let note = |label: &str| Some(text.split_once(&format!("[{label}: "))?.1.split_once(']')?.0);
    let inline = note("possible values").into_iter().flat_map(|values| values.split(", "));
    let listed = lines.iter().filter_map(|line| line.strip_prefix("- ")?.split(':').next());
    let variable = note("env").and_then(|setting| setting.split('=').next());
    (inline.chain(listed).map(|value| format!("={value}")))
        .chain(note("default").map(|value| format!("default {value}")))
        .chain(variable.map(|name| format!("env {name}")))
        .collect()
}
