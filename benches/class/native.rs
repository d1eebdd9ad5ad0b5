//! A class in C or in C++, and the plain loop that compiles and runs it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::course::{Course, Passes, Test, name_of};
use crate::generated::{Random, TESTS, put};
use crate::peers::{on_all_cores, succeeds};

#[derive(Clone, Copy)]
pub struct Native {
    pub name: &'static str,
    pub compiler: &'static str,
    file: &'static str,
    /// `SORT` stands for one of `sorts`, and `STUDENT` for a number.
    source: &'static str,
    sorts: [&'static str; 2],
}

pub const C: Native = Native {
    name: "C",
    compiler: "gcc",
    file: "tally.c",
    source: r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry { char word[32]; int count; };
const char *author = "example STUDENT";

int order(const void *left, const void *right) {
    const struct entry *a = left, *b = right;
    return a->count != b->count ? b->count - a->count : strcmp(a->word, b->word);
}

static struct entry *find(struct entry *entries, int size, const char *word) {
    for (int i = 0; i < size; i++)
        if (strcmp(entries[i].word, word) == 0) return &entries[i];
    return NULL;
}

int main(void) {
    struct entry *entries = NULL;
    int size = 0, total = 0;
    char word[32];
    while (scanf("%31s", word) == 1) {
        struct entry *found = find(entries, size, word);
        if (!found) {
            entries = realloc(entries, (size + 1) * sizeof *entries);
            found = &entries[size++];
            strcpy(found->word, word);
            found->count = 0;
        }
        found->count++;
        total++;
    }
    SORT
    for (int i = 0; i < size && i < 5; i++) printf("%s %d\n", entries[i].word, entries[i].count);
    printf("%d words\n", total);
    free(entries);
    return 0;
}
"#,
    sorts: [
        "qsort(entries, size, sizeof *entries, order);",
        "for (int i = 1; i < size; i++)
        for (int j = i; j > 0 && order(&entries[j - 1], &entries[j]) > 0; j--) {
            struct entry held = entries[j];
            entries[j] = entries[j - 1];
            entries[j - 1] = held;
        }",
    ],
};

pub const CPP: Native = Native {
    name: "C++ with <bits/stdc++.h>",
    compiler: "g++",
    file: "tally.cpp",
    source: r#"#include <bits/stdc++.h>
using namespace std;

const char *author = "example STUDENT";

int main() {
    map<string, int> counts;
    int total = 0;
    for (string word; cin >> word; total++) counts[word]++;
    vector<pair<string, int>> entries(counts.begin(), counts.end());
    SORT
    int size = entries.size();
    for (int i = 0; i < size && i < 5; i++) cout << entries[i].first << " " << entries[i].second << "\n";
    cout << total << " words" << endl;
}
"#,
    sorts: [
        "sort(entries.begin(), entries.end(), [](auto &a, auto &b) {
        return a.second != b.second ? a.second > b.second : a.first < b.first;
    });",
        "stable_sort(entries.begin(), entries.end(), [](auto &a, auto &b) { return a.second > b.second; });",
    ],
};

impl Native {
    /// Every second student has a bug. No two sources are the same.
    pub fn write(self, root: &Path, students: usize) -> Course {
        put(&root.join("grader.toml"), "[problems.tally]\nmain = \"tally\"\nsuite = \"tests\"\n");
        for test in 0..TESTS {
            let random = &mut Random(test);
            let words: Vec<_> =
                (0..3 + 5 * test).map(|_| format!("w{}", random.below(12))).collect();
            put(&root.join(format!("tests/{test:02}.in")), &words.join(" "));
            put(&root.join(format!("tests/{test:02}.out")), &commonest(words));
        }
        for student in 0..students {
            let source = self.source.replace("SORT", self.sorts[student / 2 % 2]);
            let source = source.replace("STUDENT", &student.to_string());
            let source = if student % 2 == 1 { source.replace("i < 5", "i <= 5") } else { source };
            put(&root.join(format!("class/example-{student:04}/{}", self.file)), &source);
        }
        Course::read(root, &root.join("class"), &["tally"])
    }

    /// At the grader's level of optimisation, with no limits and no sandbox.
    pub fn plain(self, course: &Course) -> (Duration, Passes) {
        let scratch = tempfile::tempdir().unwrap();
        let grade = |student: &PathBuf| {
            let program = scratch.path().join(name_of(student));
            let mut compiler = Command::new(self.compiler);
            compiler.arg("-O2").arg(student.join(self.file)).arg("-o").arg(&program).arg("-lm");
            assert!(succeeds(&mut compiler));
            let passes = |test: &Test| {
                let run = Command::new(&program).stdin(File::open(&test.input).unwrap()).output();
                run.unwrap().stdout == fs::read(test.input.with_extension("out")).unwrap()
            };
            (name_of(student), course.problems[0].tests.iter().map(passes).collect())
        };
        let start = Instant::now();
        let passes = on_all_cores(&course.students, grade);
        (start.elapsed(), passes.into_iter().collect())
    }
}

fn commonest(mut words: Vec<String>) -> String {
    words.sort();
    let mut groups: Vec<&[String]> = words.chunk_by(|a, b| a == b).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let lines = groups.iter().take(5).map(|group| format!("{} {}\n", group[0], group.len()));
    format!("{}{} words\n", lines.collect::<String>(), words.len())
}
