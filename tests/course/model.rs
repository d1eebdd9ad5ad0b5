//! A brute-force model of the four problems. It shares no code with the reference.

use std::collections::HashSet;
use std::fs;

use crate::common::repository;

pub type Direction = (&'static str, i32, i32);
type Cell = (i32, i32);

pub const ALL_DIRECTIONS: [Direction; 8] = [
    ("right", 0, 1),
    ("left", 0, -1),
    ("up", -1, 0),
    ("down", 1, 0),
    ("up-right", -1, 1),
    ("up-left", -1, -1),
    ("down-right", 1, 1),
    ("down-left", 1, -1),
];

pub struct Input {
    pub problem: &'static str,
    pub grids: Vec<Vec<Vec<u8>>>,
    pub words: Vec<String>,
}

pub struct Location {
    direction: &'static str,
    pub cells: Vec<Cell>,
}

impl Input {
    pub fn parse(problem: &'static str, text: &str) -> Self {
        let mut tokens = text.split_ascii_whitespace();
        let mut grids = Vec::new();
        for _ in 0..if problem == "p2" { 2 } else { 1 } {
            let mut number = || tokens.next().unwrap().parse::<usize>().unwrap();
            let height = number();
            let width = if problem == "brock" { number() } else { height };
            let row = |_| tokens.by_ref().take(width).flat_map(str::bytes).collect();
            grids.push((0..height).map(row).collect());
        }
        let words = tokens.skip(usize::from(problem != "brock")).map(String::from).collect();
        Self { problem, grids, words }
    }

    /// In row-major order.
    pub fn locations(&self, grid: usize, word: &str, directions: &[Direction]) -> Vec<Location> {
        let (grid, word) = (&self.grids[grid], word.as_bytes());
        let letter = |(row, column): Cell| grid.get(row as usize)?.get(column as usize);
        let mut found = Vec::new();
        for (letters, row) in grid.iter().zip(0..) {
            for (_, column) in letters.iter().zip(0..).filter(|&(&first, _)| first == word[0]) {
                for &(direction, down, right) in directions {
                    let cells =
                        (0..word.len() as i32).map(|i| (row + i * down, column + i * right));
                    if cells.clone().map(letter).eq(word.iter().map(Some)) {
                        found.push(Location { direction, cells: cells.collect() });
                    }
                }
            }
        }
        found
    }

    /// The output of a program that searches only in `directions` and is otherwise right.
    pub fn answer(&self, directions: &[Direction]) -> String {
        let find = |grid, word: &str| self.locations(grid, word, directions);
        let words = self.words.iter();
        let lines: Vec<String> = match self.problem {
            "p1" => words.map(|word| format!("{} {word}", find(0, word).len())).collect(),
            "p2" => {
                words.filter(|word| find(0, word).len() != find(1, word).len()).cloned().collect()
            }
            "p3" => self.unchained(directions),
            _ => self.located(directions),
        };
        match self.problem {
            "p2" if lines.is_empty() => "Grids are equivalent.\n".into(),
            "p3" if lines.is_empty() => "Grid is chained.\n".into(),
            _ => lines.join("\n") + "\n",
        }
    }

    fn unchained(&self, directions: &[Direction]) -> Vec<String> {
        let mut left = Vec::new();
        for (index, word) in self.words.iter().enumerate() {
            left.extend(
                self.locations(0, word, directions).into_iter().map(|at| (index, at.cells)),
            );
        }
        let mut chain = HashSet::new();
        let mut next = (!left.is_empty()).then_some(0);
        while let Some(link) = next {
            chain.extend(left.remove(link).1);
            next = left.iter().position(|(_, cells)| cells.iter().any(|cell| chain.contains(cell)));
        }
        left.dedup_by_key(|(index, _)| *index);
        left.iter().map(|&(index, _)| self.words[index].clone()).collect()
    }

    fn located(&self, directions: &[Direction]) -> Vec<String> {
        let mut lines: Vec<String> = self.grids[0].iter().map(|row| spaced(row, " ")).collect();
        lines.push(String::new());
        for word in &self.words {
            lines.push(match self.locations(0, word, directions).first() {
                Some(Location { direction, cells }) => {
                    format!("{word} found ({direction}) at ({},{})", cells[0].0, cells[0].1)
                }
                None => format!("{word} not found"),
            });
        }
        lines
    }
}

pub fn spaced(row: &[u8], separator: &str) -> String {
    row.iter().map(|&letter| char::from(letter).to_string()).collect::<Vec<_>>().join(separator)
}

pub struct Case {
    pub name: String,
    pub text: String,
    pub input: Input,
    pub expected: String,
}

pub fn suite(problem: &'static str) -> Vec<Case> {
    let entries = fs::read_dir(repository().join("suites").join(problem)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let cases: Vec<Case> = paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "in"))
        .map(|path| {
            let text = fs::read_to_string(&path).unwrap();
            Case {
                name: path.file_stem().unwrap().to_str().unwrap().into(),
                input: Input::parse(problem, &text),
                text,
                expected: fs::read_to_string(path.with_extension("out")).unwrap(),
            }
        })
        .collect();
    assert!(cases.len() >= 20, "suites/{problem} has lost cases");
    cases
}
