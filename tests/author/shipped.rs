//! The audit and the hunt on the shipped course.

use serde_json::Value;

use crate::common::*;

const MOST_SIDE: usize = 4;
const MOST_WORDS: usize = 4;

#[test]
#[ignore = "takes minutes; run by .ci/steps/70-audit.sh"]
fn the_audit_is_clean_and_the_hunt_finds_a_small_input_for_every_bug() {
    let config = repository().join("grader.toml");
    let options = [
        "--json",
        "--hunt",
        "--budget=400",
        "--give-up-after=900",
        "--config",
        config.to_str().unwrap(),
    ];
    let report = Project::empty().run(&[&["audit"], &options[..]].concat()).exits(0).json();
    let problems = report["problems"].as_array().unwrap();
    assert_eq!(
        problems.iter().map(|problem| &problem["id"]).collect::<Vec<_>>(),
        ["p1", "p2", "p3", "brock"]
    );

    for problem in problems {
        let id = problem["id"].as_str().unwrap();
        let with_role = |role: &str| -> Vec<&Value> {
            problem["solutions"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|each| each["role"] == role)
                .collect()
        };
        assert_eq!(problem["valid_inputs"], problem["cases"].as_array().unwrap().len());
        let (right, wrong) = (with_role("right"), with_role("wrong"));
        for ending in [".java", ".rs"] {
            assert!(right.iter().any(|each| each["name"].as_str().unwrap().ends_with(ending)));
        }
        for hunt in right.iter().map(|each| &each["hunt"]) {
            assert!(hunt["found"].is_null() && hunt["agreed"].as_u64().unwrap() > 380, "{hunt}");
        }
        assert!(wrong.len() >= 8);
        for bug in wrong {
            let input = bug["hunt"]["found"]["input"].as_str().unwrap();
            let (side, words) = measure(input);
            println!("{id} {}: side {side}, {words} words", bug["name"]);
            assert!(side <= MOST_SIDE && (1..=MOST_WORDS).contains(&words), "{input}");
        }
    }
}

/// The longest side of any grid, and the number of words.
fn measure(input: &str) -> (usize, usize) {
    let mut lines = input.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let (mut side, mut words) = (0, 0);
    while let Some(line) = lines.next() {
        let numbers: Vec<usize> = line.iter().filter_map(|word| word.parse().ok()).collect();
        // Two numbers head a rectangle. One heads a square, or the words if nothing follows.
        match numbers[..] {
            [] => words += 1,
            [height, width] => {
                side = height.max(width);
                lines.by_ref().take(height).for_each(drop);
            }
            _ => {
                let block: Vec<Vec<&str>> = lines.by_ref().take(numbers[0]).collect();
                match lines.clone().next() {
                    Some(_) => side = side.max(block.len()),
                    None => words = block.len(),
                }
            }
        }
    }
    (side, words)
}
