//! Unit tests in the commands around grading.

mod authoring;
mod feedback;
mod frameworks;
mod packs;

use std::process::Command;

use crate::common::workflow::files_in;
use crate::common::{Project, Ran, repository};

/// What only the hidden test of the `junit4` example says.
const SECRETS: [&str; 2] = ["7919", "1982.75"];

/// A copy of one of the example courses.
pub fn example(name: &str) -> Project {
    let project = Project::empty();
    let files = files_in(&repository().join("examples/courses").join(name));
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

/// Adds to its last problem's settings.
fn set(project: &Project, settings: &str) {
    project.write("grader.toml", format!("{}{settings}\n", project.read("grader.toml")));
}

/// Makes `project` the whole machine, as far as jars go.
fn without_junit<'a>(project: &Project, command: &'a mut Command) -> &'a mut Command {
    let places = ["HOME", "USERPROFILE", "GRADLE_USER_HOME", "GRADER_SYSTEM_JARS"];
    // rustup looks in the home folder too, and must still find its toolchains.
    let rustup = std::env::var_os("RUSTUP_HOME").map(Into::into);
    let rustup = rustup.or_else(|| Some(std::env::home_dir()?.join(".rustup")));
    command.envs(rustup.map(|home| ("RUSTUP_HOME", home)));
    command.envs(places.map(|name| (name, project.path(".machine"))))
}

fn run_without_junit(project: &Project, args: &[&str]) -> Ran {
    Ran::of(without_junit(project, &mut project.command(args)))
}

#[track_caller]
fn assert_keeps_secrets(name: &str, text: &str) {
    // Whole words, since a hash may hold the digits by chance.
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '.');
    assert!(!words.any(|word| SECRETS.contains(&word)), "{name}: {text}");
}
