//! The interpreter that a course names, and where it travels.

use std::fs;
use std::io::read_to_string;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::{Project, Ran, assert_class, student};
use crate::python::{RIGHT, using};

/// A course with a virtual environment inside it, and that environment's folder of packages.
fn with_environment() -> (Project, String) {
    let project = Project::sum("[languages.python]\ninterpreter = 'venv'\n");
    let mut venv = Command::new("/usr/bin/python3");
    Ran::of(venv.args(["-m", "venv", "--without-pip"]).arg(project.path("venv"))).exits(0);
    let release = fs::read_dir(project.path("venv/lib")).unwrap().next().unwrap().unwrap();
    let site = format!("venv/lib/{}/site-packages", release.file_name().display());
    project.write(&format!("{site}/adding/__init__.py"), "def add(a, b): return a + b\n");
    project.write(&format!("{site}/adding-1.2.dist-info/METADATA"), "");
    (project, site)
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn an_environment_in_the_course_gives_its_packages_and_nothing_else() {
    let (project, site) = with_environment();
    let root = project.root().display();
    project.write(&format!("{site}/editable.pth"), format!("{root}\n{root}/suite\n"));
    project.write("answers.py", "def add(a, b): return a + b\n");
    let reads = format!("print(open('{root}/suite/big.out').read())");
    let class = |passed| {
        assert_class(
            &project,
            &[
                ("package", &[("sum.py", &using("from adding import add"))], passed, ""),
                (
                    "editable",
                    &[("sum.py", &using("from answers import add"))],
                    "needs-attention",
                    "answers",
                ),
                ("reads", &[("sum.py", &reads)], "0", "crashed"),
            ],
        )
    };
    class("4");
    assert_eq!(class("4")["stats"]["tests_run"], 0);
    project.write(&format!("{site}/adding/__init__.py"), "def add(a, b): return (a - b)\n");
    class("1");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn gradescope_is_told_of_an_environments_release_and_packages() {
    let (project, _) = with_environment();
    project.run(&["doctor"]).says("Python 3.");
    project.run(&["gradescope", "--output", "grader.zip"]).exits(0);
    let mut zip =
        zip::ZipArchive::new(fs::File::open(project.path("grader.zip")).unwrap()).unwrap();
    let mut read = |name: &str| read_to_string(zip.by_name(name).unwrap()).unwrap();
    let settings = read("settings.sh");
    assert!(
        settings.contains("python_wants=(python3.") && settings.contains("adding==1.2"),
        "{settings}"
    );
    assert!(!read("course/grader.toml").contains("venv"));
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_shim_is_seen_through_and_a_wrong_interpreter_withholds_marks() {
    let project = Project::sum("");
    project.write("class/a/sum.py", RIGHT).write("empty/notes.txt", "");
    for (name, script) in [
        ("shim", "exec /usr/bin/python3 \"$@\""),
        ("old", "[ \"$1\" = -V ] && echo Python 2.7.18 >&2"),
        ("other", "echo hello"),
    ] {
        project.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let config = project.read("grader.toml");
    for (interpreter, status, words) in [
        ("./shim", "graded", "Python 3."),
        ("./old", "grader-fault", "is Python 2.7.18, and the oldest"),
        ("./other", "grader-fault", "it is not Python"),
        ("./empty", "grader-fault", "no environment"),
        ("python9", "grader-fault", "no `python9` on the PATH"),
    ] {
        project.write(
            "grader.toml",
            format!("{config}[languages.python]\ninterpreter = '{interpreter}'"),
        );
        let results = project.run(&["grade", "class", "--json"]).says(words).json();
        assert_eq!(student(&results, "a")["problems"][0]["status"], status);
    }
}
