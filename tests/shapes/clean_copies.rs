//! Data files that programs change, and that are then outputs.

use crate::common::{Project, student, verdicts};

/// Adds its input to the ledger, if it has any, and writes the ledger's length beside it.
const BOOKKEEPER: &str = r#"use std::{fs, io::{self, Write}};
    fn main() {
        let entry = io::read_to_string(io::stdin()).unwrap();
        if !entry.starts_with("nothing") {
            let mut ledger = fs::File::options().append(true).open("books/ledger.txt").unwrap();
            ledger.write_all(entry.as_bytes()).unwrap();
        }
        fs::create_dir("books/new").unwrap();
        let length = fs::metadata("books/ledger.txt").unwrap().len();
        fs::write("books/new/length.txt", length.to_string()).unwrap();
    }"#;

#[test]
fn every_run_has_a_clean_copy_of_a_large_file_which_may_be_an_output() {
    let project = Project::empty();
    let ledger = "an old entry\n".repeat(20_000);
    project.write("grader.toml", "[problems.p]\nsuite = \"suite\"\nfiles = [\"data\"]\n");
    project.write("data/books/ledger.txt", &ledger);
    for (number, entry) in ["one\n", "nothing\n", "three\n", "nothing more\n"].iter().enumerate() {
        let after = ledger.clone() + if entry.starts_with("nothing") { "" } else { entry };
        let case = format!("suite/{number}");
        project.write(&format!("{case}.in"), entry);
        project.write(&format!("{case}.outputs/books/new/length.txt"), after.len().to_string());
        project.write(&format!("{case}.outputs/books/ledger.txt"), after);
    }
    for id in ["ada", "bob"] {
        project.write(&format!("class/{id}/books.rs"), format!("// {id}\n{BOOKKEEPER}"));
    }
    let results = project.grade("class");
    for id in ["ada", "bob"] {
        assert_eq!(verdicts(&student(&results, id)["problems"][0]), ["passed"; 4], "{results:#}");
    }
    assert_eq!(project.read("data/books/ledger.txt"), ledger);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn more_data_files_than_a_program_may_write_cost_it_nothing() {
    let project = Project::sum("files = [\"data\"]\ndisk_limit = 1\n");
    for number in 0..9000 {
        project.write(&format!("data/{}/{number}", number % 10), [b'.'; 200]);
    }
    let sum = "a + b + std::fs::read(\"9/8999\").unwrap().len() as i64 - 200";
    project.write("class/ada/sum.rs", crate::common::rust_printing(sum));
    assert_eq!(verdicts(&student(&project.grade("class"), "ada")["problems"][0]), ["passed"; 4]);
}
