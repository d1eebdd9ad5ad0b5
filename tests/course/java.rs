//! Compiles and runs the course's own Java, without the grader.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::common::{Project, Ran, repository};

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("course-java");
    let mut javac = Command::new("javac");
    javac.arg("-d").arg(&classes);
    for folder in ["suites/brock/checker", "suites/brock/basicio/BasicIO", "tests/course"] {
        let paths =
            fs::read_dir(repository().join(folder)).unwrap().map(|file| file.unwrap().path());
        javac.args(paths.filter(|path| path.extension().is_some_and(|ending| ending == "java")));
    }
    Ran::of(&mut javac).exits(0);
    classes
});

/// Runs a class, the first of `args`, inside `project`.
pub fn run(project: &Project, args: &[&str], stdin: &[u8]) -> Ran {
    project.write("stdin", stdin);
    let mut java = Command::new("java");
    java.args([
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Duser.language=en",
        "-Duser.country=US",
    ]);
    java.arg("-cp").arg(&*CLASSES).args(args).current_dir(project.root());
    Ran::of(java.stdin(File::open(project.path("stdin")).unwrap()))
}
