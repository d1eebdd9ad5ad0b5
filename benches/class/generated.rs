//! Writes a course of three small problems, and a class of any size.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::course::Course;
use crate::programs;

pub const TESTS: u64 = 20;

#[derive(Clone, Copy)]
pub enum Language {
    Java,
    Rust,
}

/// Every second student has a bug in one problem. No two sources are the same.
pub fn write(root: &Path, students: usize, language: Language) -> Course {
    assert!(!root.exists(), "{} exists already; remove it or name another", root.display());
    let cases = [summary, frequent, islands];
    let ids = programs::MAINS.map(str::to_lowercase);
    let mut config = String::new();
    for (problem, (id, main)) in ids.iter().zip(programs::MAINS).enumerate() {
        config += &format!("[problems.{id}]\nmain = \"{main}\"\nsuite = \"{id}\"\nmarks = 10\n");
        for test in 0..TESTS {
            let (input, output) = cases[problem](&mut Random(test));
            put(&root.join(format!("{id}/{test:02}.in")), &input);
            put(&root.join(format!("{id}/{test:02}.out")), &output);
        }
        for student in 0..students {
            let has_bug = student % 2 == 1 && student / 2 % 3 == problem;
            let (name, source) = match language {
                Language::Java => {
                    (format!("{main}.java"), programs::java(problem, student, has_bug))
                }
                Language::Rust => (format!("{id}.rs"), programs::rust(problem, student, has_bug)),
            };
            put(&root.join(format!("class/example-{student:04}/{name}")), &source);
        }
    }
    put(&root.join("grader.toml"), &config);
    Course::read(root, &root.join("class"), &ids.each_ref().map(String::as_str))
}

/// Everybody hands in the same programs, so that the first run takes little time.
pub fn all_wrong(root: &Path, students: usize) -> Course {
    let course = write(root, students, Language::Java);
    let body = "for (int n = 0; n < 5; n++) System.out.println(\"The answer is \" + n);";
    for student in &course.students {
        for main in programs::MAINS {
            put(
                &student.join(format!("{main}.java")),
                &programs::only_main(Language::Java, main, body),
            );
        }
    }
    course
}

/// Each copy has a comment of its own, so that none is answered from the cache.
pub fn copies_of_the_rust_example(root: &Path, students: usize) -> Course {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    for file in fs::read_dir(repository.join("examples/class/right-rust")).unwrap().flatten() {
        let source = fs::read_to_string(file.path()).unwrap();
        for student in 0..students {
            let folder = root.join(format!("class/example-{student:04}"));
            put(&folder.join(file.file_name()), &format!("{source}// Copy {student}\n"));
        }
    }
    Course::read(repository, &root.join("class"), &["p1", "p2", "p3"])
}

pub fn change_one_test(course: &Course) {
    let (input, output) = summary(&mut Random(TESTS));
    let path = &course.problems[0].tests[0].input;
    put(path, &input);
    put(&path.with_extension("out"), &output);
}

pub fn put(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// The sum, least and greatest of some numbers.
fn summary(random: &mut Random) -> (String, String) {
    let count = 1 + random.below(40);
    let least = random.below(200) as i64 - 100;
    let numbers: Vec<i64> = (0..count).map(|_| least + random.below(100) as i64).collect();
    let text: Vec<String> = numbers.iter().map(i64::to_string).collect();
    let (sum, min, max) = (numbers.iter().sum::<i64>(), numbers.iter().min(), numbers.iter().max());
    let output = format!("sum {sum}\nmin {}\nmax {}\n", min.unwrap(), max.unwrap());
    (format!("{count}\n{}\n", text.join(" ")), output)
}

/// How often each word occurs, whatever its case, in alphabetical order.
pub fn frequent(random: &mut Random) -> (String, String) {
    let known = ["ant", "Ant", "bee", "cat", "CAT", "dog", "eel", "fox", "gnu", "hen"];
    let words: Vec<&str> = (0..1 + random.below(30)).map(|_| known[random.below(10)]).collect();
    let mut counts = BTreeMap::new();
    for word in &words {
        *counts.entry(word.to_lowercase()).or_insert(0) += 1;
    }
    let lines: Vec<_> = counts.iter().map(|(word, count)| format!("{word} {count}\n")).collect();
    (format!("{}\n{}\n", words.len(), words.join(" ")), lines.concat())
}

/// The number of groups of `#` that are joined by their sides.
fn islands(random: &mut Random) -> (String, String) {
    let (rows, columns) = (2 + random.below(10), 2 + random.below(10));
    let mut grid: Vec<Vec<u8>> =
        (0..rows).map(|_| (0..columns).map(|_| b"#."[random.below(2)]).collect()).collect();
    let input = format!("{rows} {columns}\n{}\n", String::from_utf8_lossy(&grid.join(&b'\n')));
    let mut count = 0;
    for start in (0..rows * columns).map(|cell| (cell / columns, cell % columns)) {
        count += usize::from(grid[start.0][start.1] == b'#');
        let mut waiting = vec![start];
        while let Some((r, c)) = waiting.pop() {
            if r < rows && c < columns && std::mem::replace(&mut grid[r][c], b'.') == b'#' {
                waiting.extend([(r + 1, c), (r.wrapping_sub(1), c), (r, c + 1)]);
                waiting.push((r, c.wrapping_sub(1)));
            }
        }
    }
    (input, format!("islands {count}\n"))
}

/// A linear congruential generator, so that every run has the same tests.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}
