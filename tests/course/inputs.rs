//! The generator, the validator and the shipped suites.

use std::collections::HashSet;

use crate::authoring::{fairness, small};
use crate::model::{ALL_DIRECTIONS, Input, suite};
use crate::wordsearch::{Problem, input};

fn generate(problem: Problem, seed: u64, size: usize) -> String {
    input::render(problem, &small::puzzle(problem, seed, size))
}

#[test]
fn generated_inputs_are_fair_varied_repeatable_and_within_their_size() {
    for problem in Problem::ALL {
        for (size, seeds) in [(1, 200), (2, 200), (3, 200), (20, 10), (usize::MAX, 1)] {
            let mut distinct = HashSet::new();
            for seed in 0..seeds {
                let text = generate(problem, seed, size);
                assert_eq!(fairness::validate(problem, text.as_bytes()), Ok(()), "{text}");
                assert_eq!(generate(problem, seed, size), text);
                let Input { grids, words, .. } = Input::parse(problem.id(), &text);
                let sides = grids.iter().flat_map(|grid| [grid.len(), grid[0].len()]);
                assert!(sides.chain([words.len()]).all(|count| count - 1 <= size), "{text}");
                distinct.insert(text);
            }
            assert!(distinct.len() as u64 * 4 > seeds * 3, "{problem:?} repeats at size {size}");
        }
    }
}

#[test]
fn a_missing_direction_shows_on_the_smallest_grid_with_one_word() {
    for problem in [Problem::Search, Problem::Equiv, Problem::Brock] {
        let inputs = (0..300).map(|seed| Input::parse(problem.id(), &generate(problem, seed, 1)));
        let inputs: Vec<Input> = inputs.filter(|input| input.words.len() == 1).collect();
        for missing in ALL_DIRECTIONS {
            let rest: Vec<_> = ALL_DIRECTIONS.into_iter().filter(|&kept| kept != missing).collect();
            let shows = |input: &Input| input.answer(&rest) != input.answer(&ALL_DIRECTIONS);
            assert!(inputs.iter().any(shows), "{problem:?} hides {missing:?}");
        }
    }
}

#[test]
fn the_validator_refuses_what_a_careful_student_could_read_otherwise() {
    use Problem::{Brock, Chain, Equiv, Search};
    let square = |side: usize, row: &str| format!("{side}\n{}", format!("{row}\n").repeat(side));
    let many_locations = square(20, &["A B"; 10].join(" ")) + "1\nAB\n";
    let too_slow = square(100, &["A"; 100].join(" ")) + "6000\n" + &"BC\n".repeat(6000);
    for (problem, text, reason) in [
        (Search, "2\nA A\nC D\n1\nAA\n", "palindrome AA"),
        (Search, "2\nA  B\nC D\n1\nAB\n", "line 2: not as the handout"),
        (Search, "\u{feff}2\nA B\nC D\n1\nAB\n", "byte-order mark"),
        (Search, "2\nA B\nC D\n1\nab\n", "line 5"),
        (Search, &too_slow, "too slow for nested loops"),
        (Equiv, "2\nA B\nC D\n2\nE F\nG H\n2\nAB\nAB\n", "AB is listed twice"),
        (Chain, "2\nA B\nC D\n3\nAB\nCD\nCD\n", "CD is listed twice"),
        (Chain, "2\nA B\nC D\n1\nXY\n", "no word occurs"),
        (Chain, "3\nA B X\nX X X\nA B X\n1\nAB\n", "AB is chained if whole words"),
        (Chain, &many_locations, "more than 400 locations"),
        (Brock, "1\t2\nA\tB\nAB\n\n", "line 4: a blank line"),
        (Brock, "1\t2\nA B\nAB\n", "line 2"),
        (Brock, "1\t2\nA\tB\nA\n", "no direction"),
        (Brock, "1\t2\nA\tB\n", "no words"),
    ] {
        let refusal = fairness::validate(problem, text.as_bytes()).expect_err(reason);
        assert!(refusal.contains(reason), "{refusal:?} lacks {reason:?}");
    }
}

#[test]
fn the_validator_allows_what_every_reading_answers_alike() {
    for (problem, text) in [
        (Problem::Search, "2\nA B\nC D\n3\nAB\nAB\nXX\n"),
        (Problem::Chain, "2\nA B\nB D\n2\nXY\nAB\n"),
        (Problem::Brock, "1\t2\r\nA\tB\r\nAB"),
    ] {
        assert_eq!(fairness::validate(problem, text.as_bytes()), Ok(()), "{text}");
    }
}

/// The CI step validates the two large cases with an optimised build.
#[test]
fn small_suite_cases_are_fair_and_have_the_brute_force_answer() {
    for problem in Problem::ALL {
        for case in suite(problem.id()).iter().filter(|case| !case.name.starts_with("max-")) {
            let name = format!("{}/{}", problem.id(), case.name);
            assert_eq!(fairness::validate(problem, case.text.as_bytes()), Ok(()), "{name}");
            assert_eq!(case.input.answer(&ALL_DIRECTIONS), case.expected, "{name}");
        }
    }
}

#[test]
fn brock_inputs_are_laid_out_as_brocks_own_files_and_several_have_the_handouts_size() {
    let cases = suite("brock");
    let generated = (0..50).map(|seed| generate(Problem::Brock, seed, 3));
    for text in cases.iter().map(|case| case.text.clone()).chain(generated) {
        assert!(text.split("\r\n").all(|line| !line.is_empty() && !line.contains(['\r', '\n'])));
    }
    let like_the_handout = cases.iter().filter(|case| {
        case.text.starts_with("18\t18\r\n")
            && case.input.words.len() == 52
            && !case.expected.contains("not found")
    });
    assert_eq!(like_the_handout.count(), 4);
}
