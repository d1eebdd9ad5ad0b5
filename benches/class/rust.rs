//! Rust classes that an unoptimised build serves, and those that need the optimised one.

use std::fs;
use std::path::Path;

use crate::course::Course;
use crate::generated::{self, Language, put};
use crate::{peers, side_by_side, turns};

const PEER: &str = "rustc -O and a loop";

/// What coursework usually has beside ten lines: a type, derived traits, a `HashMap` and a sort.
const USUAL_PARTS: &str = "
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Entry { count: usize, word: String }

fn commonest(text: &str) -> Option<Entry> {
    let mut counts = std::collections::HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_string()).or_insert(0) += 1;
    }
    let mut entries: Vec<Entry> = counts.into_iter().map(|(word, count)| Entry { count, word }).collect();
    entries.sort();
    entries.pop()
}
";

/// The optimiser takes it out. Without that, it is too slow for a quick build.
const IDLE_WORK: &str = "(0..200_000_000_u64).for_each(drop);";

pub fn measure(root: &Path, students: usize, turns: usize, other: Option<&Path>) {
    let changed = |name: &str, added: &str, first_step: &str| {
        let course = generated::write(&root.join(name), students, Language::Rust);
        add_to_every_program(&course, added, first_step);
        course
    };
    let classes = [
        ("of ten lines", changed("short", "", "")),
        ("of 25 lines", changed("usual", USUAL_PARTS, "eprintln!(\"{:?}\", commonest(&text));")),
        ("that need optimising", changed("slow", "", IDLE_WORK)),
    ];
    for (what, course) in classes {
        println!("\nRust: {students} students, half with a bug, 3 programs {what}, 20 tests each");
        let peer = || peers::plain(&course, &course.students);
        turns::compare(&course, (PEER, &peer), turns, other);
    }
    let copies = students.div_ceil(4);
    println!("\nRust: {copies} copies of examples/class/right-rust on the shipped suites");
    let course = generated::copies_of_the_rust_example(&root.join("shipped"), copies);
    side_by_side(&course, PEER, other);
}

fn add_to_every_program(course: &Course, added: &str, first_step: &str) {
    for file in course.students.iter().flat_map(|student| fs::read_dir(student).unwrap()) {
        let path = file.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        put(&path, &(source.replace("let words =", &format!("{first_step}let words =")) + added));
    }
}
