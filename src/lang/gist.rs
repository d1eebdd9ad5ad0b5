//! Errors without the places, values and names that differ between students who made one mistake.

use super::is_source;
use crate::prelude::*;

const BLANK: &str = "…";
const ASIDES: [&str; 2] = ["warning: ", "note: "];
/// How compilers quote a name.
const QUOTES: [(char, char); 4] = [('`', '`'), ('`', '\''), ('‘', '’'), ('\'', '\'')];

/// What a runtime said, without its numbers, its strings and the names of sources.
pub fn without_values(said: &str) -> String {
    let outside_strings = said.split('"').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.split(' ').map(without_number_or_file).join(" "),
        _ => BLANK.to_owned(),
    });
    outside_strings.format("\"").to_string()
}

fn without_number_or_file(word: &str) -> String {
    if word.split([':', ',', '(', ')']).any(is_source) {
        return BLANK.to_owned();
    }
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let pieces = word.split_inclusive(is_gap).flat_map(|piece| {
        let (run, gap) = piece.split_at(piece.trim_end_matches(is_gap).len());
        [if run.starts_with(|c: char| c.is_ascii_digit()) { BLANK } else { run }, gap]
    });
    pieces.collect::<String>().replace("-…", BLANK)
}

/// A compiler's first error, as it gave it and without the student's own names.
pub fn compile_error(message: &str) -> (String, String) {
    let error = first_error(message);
    (error.to_owned(), without_names(error))
}

/// Without its place. Indented lines quote the source.
fn first_error(message: &str) -> &str {
    let said = || message.lines().filter(|line| line.starts_with(|c: char| !c.is_whitespace()));
    let labelled = said().find_map(|line| {
        let mut ends = line.match_indices(": ").map(|(at, _)| at);
        ends.find_map(|end| {
            let label = line[..end].rsplit(' ').next()?;
            match label.split('[').next()? {
                "error" => Some(&line[end + 2..]),
                named if named.ends_with("Error") => Some(&line[end - label.len()..]),
                _ => None,
            }
        })
    });
    let unlabelled = || {
        // A linker labels no error, and its words follow the compiler's warnings.
        let is_aside =
            |line: &str| line.ends_with(':') || ASIDES.iter().any(|it| line.contains(it));
        let line = said().find(|line| !is_aside(line)).or_else(|| said().next())?;
        let placed = line.split_once(": ").filter(|(place, _)| place.split(':').any(is_source));
        Some(placed.map_or(line, |(_, error)| error))
    };
    labelled.or_else(unlabelled).unwrap_or_default()
}

/// Without the variables and functions that it quotes. A type's name says what is missing.
fn without_names(error: &str) -> String {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_lowercase() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let (mut kept, mut rest) = (String::new(), error);
    while let Some(first) = rest.chars().next() {
        kept.push(first);
        rest = &rest[first.len_utf8()..];
        let closings = QUOTES.iter().filter(|(opening, _)| *opening == first);
        let mut names = closings.filter_map(|(_, closing)| Some(&rest[..rest.find(*closing)?]));
        if let Some(name) = names.find(|name| is_name(name)) {
            kept.push_str(BLANK);
            rest = &rest[name.len()..];
        }
    }
    without_values(&kept)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_first_error_is_found_in_each_compilers_message() {
        for (message, gist) in [
            ("A.java:1: error: ';' expected\nint x = 1\n         ^\n1 error", "';' expected"),
            (
                "error[E0425]: cannot find value `n` here\n --> a.rs:1:3",
                "cannot find value `…` here",
            ),
            ("error[E0412]: cannot find type `HashMap`", "cannot find type `HashMap`"),
            (
                "a.c: In function ‘main’:\na.c:1:2: error: expected ‘;’ before ‘int’",
                "expected ‘;’ before ‘…’",
            ),
            (
                "in function `main':\na.c:1: undefined reference to `f'",
                "undefined reference to `…'",
            ),
            (
                "a.c:1:2: warning: unused ‘n’\n  1 | int n;\na.c:1:1: note: here\n\
                 warning: relocation against `z'\nin function `main':\na.c:1: multiple definition of `z'",
                "multiple definition of `…'",
            ),
            (
                "File \"a.py\", line 2\n    print(\"Error: x\"\nSyntaxError: bad on line 1",
                "SyntaxError: bad on line …",
            ),
            ("The compiler used more than its 30 s.", "The compiler used more than its … s."),
        ] {
            assert_eq!(without_names(first_error(message)), gist);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn values_and_places_make_no_difference(
            [a, b] in any::<[i32; 2]>(), typed in "[^\"]{0,9}", file in "[a-z]{1,5}", other in ".{0,40}",
        ) {
            let said = format!("index {a} of u8 is past {b}, for \"{typed}\" at {file}.rs:3");
            prop_assert_eq!(without_values(&said), "index … of u8 is past …, for \"…\" at …");
            prop_assert!(other.contains(first_error(&other)));
            prop_assert_eq!(without_names(&other).is_empty(), other.is_empty());
        }
    }
}
