//! Tells inputs from outputs among a folder's files, and pairs them, by their names.

use walkdir::{DirEntry, WalkDir};

use crate::prelude::*;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const OUTPUT_WORDS: [&str; 9] =
    ["out", "output", "outputs", "ans", "answer", "answers", "expected", "exp", "result"];
/// Endings that say nothing of a file's part.
const DATA_ENDINGS: [&str; 4] = ["txt", "dat", "data", "csv"];
const NOT_DATA: [&str; 8] =
    ["readme", "notes", "license", "licence", "todo", "requirements", "cmakelists", "handout"];
const NOT_SEARCHED: [&str; 7] =
    ["target", "build", "bin", "results", "submissions", "node_modules", "__MACOSX"];
const MOST_DEPTH: usize = 4;

pub struct Input {
    /// For its case; no two are alike.
    pub name: String,
    pub path: RelPath,
    pub output: Option<RelPath>,
    /// Nothing in its name says that it is an input.
    pub is_guess: bool,
}

#[derive(Default)]
pub struct FoundFiles {
    pub inputs: Vec<Input>,
    /// Outputs that belong to no input.
    pub orphans: Vec<RelPath>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileRole {
    Input,
    Output,
    Unsaid,
}

pub fn find(folder: &Path) -> Result<FoundFiles> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_of_a_case = entry.file_type().is_dir() && CaseFile::names_a_folder(entry.path());
        entry.depth() == 0
            || !(name.starts_with('.') || NOT_SEARCHED.contains(&&*name) || is_of_a_case)
    };
    let mut paths = Vec::new();
    let walk = WalkDir::new(folder).max_depth(MOST_DEPTH).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_searched) {
        let entry = entry.map_err(in_file(folder))?;
        let inside = entry.path().strip_prefix(folder).ok().filter(|_| entry.path().is_file());
        paths.extend(inside.and_then(|path| RelPath::new(path.to_str()?)));
    }
    Ok(pair(paths))
}

fn pair(paths: Vec<RelPath>) -> FoundFiles {
    let parts = paths.into_iter().filter_map(|path| Some((part(&path)?, path)));
    let (outputs, inputs): (Vec<_>, Vec<_>) =
        parts.partition(|(part, _)| *part == FileRole::Output);
    let mut outputs: Vec<RelPath> = outputs.into_iter().map(|(_, path)| path).collect();
    let mut names = HashSet::new();
    let mut inputs: Vec<Input> = (inputs.into_iter())
        .map(|(part, path)| {
            let own = stem(path.file_name()).to_owned();
            let mut is_free = |name: &String| names.insert(name.to_lowercase());
            let longer = stem(path.as_str()).replace('/', "-");
            let name = if is_free(&own) { own } else { free_name(&longer, is_free) };
            Input { name, path, output: None, is_guess: part == FileRole::Unsaid }
        })
        .collect();
    // Equal stems pair first, so that a looser likeness takes nobody's partner.
    let keys: [fn(&str) -> String; 2] = [|path| stem(path).to_owned(), without_parts];
    for key in keys {
        for input in inputs.iter_mut().filter(|input| input.output.is_none()) {
            let wanted = key(input.path.as_str());
            let partner = outputs.iter().position(|output| key(output.as_str()) == wanted);
            input.output = partner.map(|index| outputs.remove(index));
        }
    }
    FoundFiles { inputs, orphans: outputs }
}

/// The last word that says anything decides: `out-of-range.in`, `tests/expected/1.txt`.
fn part(path: &RelPath) -> Option<FileRole> {
    let name = path.file_name().to_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_numbered = ending.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(part) = part_named(ending) {
        return Some(part);
    }
    if NOT_DATA.contains(&stem) || !(is_numbered || DATA_ENDINGS.contains(&ending)) {
        return None;
    }
    let named = words(path.as_str()).iter().rev().find_map(|word| part_named(word));
    named.or((!is_numbered).then_some(FileRole::Unsaid))
}

fn part_named(word: &str) -> Option<FileRole> {
    let input = INPUT_WORDS.contains(&word).then_some(FileRole::Input);
    input.or(OUTPUT_WORDS.contains(&word).then_some(FileRole::Output))
}

/// Without the endings that say what it is: `a.in.txt` is `a`.
fn stem(mut path: &str) -> &str {
    while let Some((before, ending)) = path.rsplit_once('.') {
        let ending = ending.to_lowercase();
        if part_named(&ending).is_none() && !DATA_ENDINGS.contains(&ending.as_str()) {
            break;
        }
        path = before;
    }
    path
}

/// What `input/01.txt` and `output/01.txt`, or `in1.txt` and `out1.txt`, have in common.
fn without_parts(path: &str) -> String {
    let mut words = words(stem(path));
    words.retain(|word| part_named(word).is_none());
    words.join("-")
}

/// Runs of letters and runs of digits, in lower case; a capital after a small letter starts a word.
fn words(path: &str) -> Vec<String> {
    let characters: Vec<char> = path.chars().collect();
    let joined = |a: &char, b: &char| {
        let are_letters = a.is_alphabetic() && b.is_alphabetic();
        (are_letters && !(a.is_lowercase() && b.is_uppercase()))
            || (a.is_numeric() && b.is_numeric())
    };
    let runs = characters.chunk_by(joined).filter(|run| run[0].is_alphanumeric());
    runs.map(|run| run.iter().collect::<String>().to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_pair_up_however_they_are_named() {
        for (files, cases) in [
            ("a.in a.out b.in README.txt Makefile Main.java", "a=a.out b="),
            ("out-of-range.in out-of-range.ans", "out-of-range=out-of-range.ans"),
            ("input1.txt input2.txt output2.txt", "input1= input2=output2.txt"),
            ("input.txt output.txt", "input=output.txt"),
            ("in/1.txt out/1.txt", "1=out/1.txt"),
            ("t.txt t_expected.txt", "t=t_expected.txt"),
            ("smallInput.txt smallOutput.txt", "smallInput=smallOutput.txt"),
            ("a.in.txt a.out.txt", "a=a.out.txt"),
            ("input.1 output.1", "input.1=output.1"),
            ("x/1.in y/1.in y/1.out", "1= y-1=y/1.out"),
        ] {
            let found = pair(files.split(' ').filter_map(RelPath::new).collect());
            let shown = |input: &Input| {
                format!("{}={}", input.name, input.output.as_ref().map_or("", RelPath::as_str))
            };
            assert_eq!(found.inputs.iter().map(shown).join(" "), cases);
            assert!(found.orphans.is_empty(), "{files}");
        }
    }
}
