//! Languages that `grader.toml` defines.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::common::{Project, assert_class, assert_example, student};

pub const PERL: &str =
    "[languages.perl]\nextensions = [\"pl\", \"pm\"]\nrun = [\"perl\", \"{entry}\"]\n";

pub fn perl_printing(expression: &str) -> String {
    format!("my ($a, $b) = split ' ', <STDIN>;\nprint {expression}, \"\\n\";\n")
}

#[test]
#[ignore = "needs Perl; run by .ci/steps/45-languages.sh"]
fn an_interpreted_language_takes_three_lines() {
    let (right, wrong) = (&perl_printing("$a + $b"), &perl_printing("$a - $b"));
    let uses_helper = &format!("require './add.pl';\n{}", perl_printing("add($a, $b)"));
    let helper = "sub add { $_[0] + $_[1] }\n1;\n";
    assert_class(
        &Project::sum(PERL),
        &[
            ("right", &[("Sum.pl", right)], "4", "\"language\":\"perl\""),
            ("wrong", &[("lab/sum.pl", wrong)], "1", "wrong-output"),
            ("helper", &[("a/Sum.pl", uses_helper), ("a/add.pl", helper), ("x.txt", "")], "4", ""),
            (
                "test-day",
                &[("test 1/Sum.pl", uses_helper), ("test 1/add.pl", helper), ("x.md", "")],
                "4",
                "",
            ),
            (
                "above",
                &[
                    (
                        "src/Sum.pl",
                        &uses_helper.replace(
                            "'./add",
                            "(__FILE__ =~ s/.Sum.pl//r =~ s,^,./,r) . '/../lib/add",
                        ),
                    ),
                    ("lib/add.pl", helper),
                ],
                "4",
                "",
            ),
            (
                "windows",
                &[("Sum.pl", &format!("die if <DATA> =~ /\\r/;\n{right}__DATA__\r\nx\r\n"))],
                "4",
                "",
            ),
            ("misnamed", &[("-e.pl", right)], "4", "the only main"),
            ("placeholder", &[("{folder}.pl", right)], "4", ""),
            ("dies", &[("Sum.pl", "my $x;\ndie 'no';\n")], "0", "crashed|Sum.pl:2, `die 'no';`"),
            ("gives-up", &[("Sum.pl", "exit 3;")], "0", "exited with status 3"),
            ("two", &[("v1/Sum.pl", right), ("v2/Sum.pl", wrong)], "needs-attention", ""),
            ("other", &[("Sum.rb", "puts(1)\n")], "needs-attention", ""),
        ],
    );
}

const FORTRAN: &str = "[languages.fortran]\nextensions = [\"f90\"]\n";

fn fortran_printing(expression: &str) -> String {
    format!("program sum\ninteger :: a, b\nread *, a, b\nprint '(i0)', {expression}\nend program\n")
}

#[test]
#[ignore = "needs gfortran; run by .ci/steps/45-languages.sh"]
fn a_compiled_language_names_its_program_either_way() {
    let helper = "integer function add(a, b)\ninteger :: a, b\nadd = a + b\nend function\n";
    let uses_helper = &fortran_printing("add(a, b)").replace(":: a, b", ":: a, b, add");
    let module = &format!("module ops\ncontains\n{helper}end module\n");
    let uses_module = &fortran_printing("add(a, b)").replace("integer", "use ops\ninteger");
    for commands in [
        "build = ['gfortran', '-o', '{program}', '{sources}']\nrun = ['{program}']",
        "build = ['gfortran', '{sources}']\nrun = ['./a.out']",
    ] {
        assert_class(
            &Project::sum(&format!("{FORTRAN}{commands}")),
            &[
                ("right", &[("Sum.f90", uses_helper), ("add.f90", helper)], "4", ""),
                (
                    "module",
                    &[("Sum.f90", uses_module), ("ops.f90", module), ("draft.f90", "x(")],
                    "4",
                    "",
                ),
                (
                    "broken",
                    &[("x/Sum.f90", &fortran_printing("a +"))],
                    "compile-error",
                    "Sum.f90:4",
                ),
            ],
        );
    }
}

#[test]
#[ignore = "needs Perl and gfortran; run by .ci/steps/45-languages.sh"]
fn the_example_course() {
    // Three tests of 2 marks, one with a fraction.
    let marks = [("right-perl", 6.0), ("right-fortran", 6.0), ("whole-numbers", 4.0)];
    assert_example("other-languages", &marks);
}

#[test]
#[ignore = "needs Perl and gfortran; run by .ci/steps/45-languages.sh"]
fn a_mistake_in_the_commands_withholds_the_mark() {
    let fortran = ("Sum.f90", fortran_printing("a + b"));
    let perl = ("Sum.pl", perl_printing("$a + $b"));
    let compiled = |build: &str, run: &str| format!("{FORTRAN}build = [{build}]\nrun = [{run}]");
    for (settings, (name, text), status, said) in [
        (PERL.replace("\"perl\"", "\"perl9\""), &perl, "grader-fault", "no `perl9` on the PATH"),
        (PERL.replace("\"perl\"", "'perl', '-Z'"), &perl, "grader-fault", "on an empty program"),
        (
            compiled("'gfortran', '{entry}'", "'env', '-Z', 'a.out'"),
            &fortran,
            "needs-attention",
            "Check `run`",
        ),
        (format!("{PERL}readable = ['/no/where']"), &perl, "grader-fault", "/no/where"),
        (
            compiled("'gfortran', '-Oops', '{entry}'", "'./a.out'"),
            &fortran,
            "needs-attention",
            "-O",
        ),
        (compiled("'gfortran', '{entry}'", "'{program}'"), &fortran, "grader-fault", "left no"),
    ] {
        let files: &[_] = &[(*name, &**text)];
        assert_class(
            &Project::sum(&settings),
            &["a", "b", "c"].map(|id| (id, files, status, said)),
        );
    }
}

#[test]
fn a_definition_is_checked_at_its_line() {
    let with = |more: &str| format!("[languages.perl]\nextensions = ['pl']\n{more}");
    for (settings, said) in [
        (with(""), "grader.toml:5:12: `run` must be the command"),
        (with("run = 'perl {entry}'"), "grader.toml:7:1: `run` must be a list"),
        (with("run = ['perl {entry}']"), r#"quote each word apart: ["perl", "{entry}"]"#),
        (with("run = ['perl', '{enrty}']"), "did you mean `entry`"),
        (with("run = ['perl', '{entry}', '|', 'sort']"), "`|` needs a shell"),
        (with("run = ['perl']"), "does not name the student's program"),
        (with("run = ['{program}']"), "nothing makes {program}"),
        (with("run = ['perl', '-f{sources}']"), "a word by itself"),
        (with("run = ['perl', '{entry}']\nenv = ['X']"), "NAME=VALUE"),
        (with("run = ['perl', '{entry}']\nreadable = ['..']"), "holds the course"),
        (with("run = ['perl', '{entry}']\nbiuld = ['x']"), "did you mean `build`"),
        (PERL.replace("\"pl\"", "'.JAVA'"), "are Java; use [languages.java]"),
        (PERL.replace("\"pl\", \"pm\"", "'pl, pm'"), "must list the endings"),
        (PERL.replace("s.perl", "s.'../x'"), "lower-case letters"),
        ("[languages.jaav]\nrelease = 11".into(), "did you mean `java`"),
        ("[languages.java]\nrelease = '11'".into(), "a whole number without quotes, 8 or more"),
        ("[languages.java]\nrun = ['x']".into(), "there is no key `run`"),
        ("languages = ['perl']".into(), "there is no language `perl`"),
        ("languages = []".into(), "must list one or more"),
        ("languages = 'java'".into(), "must list one or more"),
        (format!("languages.perl.extensions = ['t']\n{PERL}"), "holds for the whole course"),
    ] {
        Project::sum(&settings).run(&["check", "suite"]).exits(2).says(said);
    }
}

#[test]
#[ignore = "needs Perl; run by .ci/steps/45-languages.sh"]
fn a_toolchain_is_readable_and_is_part_of_the_cache_key() {
    let tools = Project::empty();
    let (tool, library) = (tools.path("kit/bin/calc"), tools.path("kit/lib/Calc.pm"));
    tools.write("kit/bin/calc", "#!/bin/sh\nexec perl -I\"${0%/*}/../lib\" -MCalc \"$@\"\n");
    tools.write("beside", "private");
    std::fs::set_permissions(&tool, PermissionsExt::from_mode(0o755)).unwrap();
    let project = Project::sum(&PERL.replace("\"perl\"", &format!("{tool:?}")));
    let peek = |path: PathBuf| format!("die if open my $f, '<', '{}';\n", path.display());
    let peeks = peek(tools.path("beside")) + &peek(project.path("suite/big.out"));
    project.write("class/a/Sum.pl", peeks + &perl_printing("op($a, $b)"));
    for (operator, passed) in [("+", 4), ("-", 1)] {
        let text = format!("sub main::op {{ $_[0] {operator} $_[1] }}\n1;\n");
        tools.write(library.to_str().unwrap(), text);
        for tests_run in [4, 0] {
            let results = project.grade("class");
            assert_eq!(student(&results, "a")["problems"][0]["passed"], passed, "{results:#}");
            assert_eq!(results["stats"]["tests_run"], tests_run);
        }
    }
}

#[test]
#[ignore = "needs Perl; run by .ci/steps/45-languages.sh"]
fn drivers_data_and_the_instructors_programs_work_and_reach_packs() {
    let settings = "provided = ['driver']\nfiles = ['data']\nreference = 'answer'\nchecker = 'check.pl'\n\
        [languages.perl]\nextensions = ['pl']\nrun = ['tools/start', '{entry}']\n";
    let project = Project::sum(settings);
    let right = "sub add { $_[0] + $_[1] }\n1;\n";
    let driver =
        "require './add.pl';\n-e 'seen.txt' or die;\n".to_owned() + &perl_printing("add($a, $b)");
    project
        .write("driver/Sum.pl", &driver)
        .write("data/seen.txt", "")
        .write("answer/add.pl", right);
    project.write("tools/start", "#!/bin/sh\r\nexec perl \"$@\"\r\n");
    project.write("check.pl", "open my $f, '<', $ARGV[1]; exit(<$f> == <STDIN> ? 42 : 43);\n");
    std::fs::remove_file(project.path("suite/big.out")).unwrap();
    project.run(&["regen"]).exits(0);
    assert_eq!(project.read("suite/big.out"), "3000\n");
    assert!(!project.path("suite/big.outputs").exists());
    assert_class(
        &project,
        &[
            ("right", &[("lab/add.pl", right), ("lab/Sum.pl", "print 3000")], "4", "been edited"),
            ("wrong", &[("add.pl", &right.replace('+', "-"))], "1", ""),
            ("nothing", &[("notes.txt", "Sorry.")], "missing", ""),
        ],
    );
    project.run(&["pack", "--output", "pack"]).exits(0);
    project.run(&["check", "class/right", "--config", "pack/grader.toml"]).exits(0).says("4 of 4");
    project.run(&["doctor"]).says("Perl tools/start");
    project.run(&["similarity", "--output", "like"]).exits(0).says("-l char");
    assert_eq!(project.read("like/jplag/perl/wrong/add.pl"), right.replace('+', "-"));
}

#[test]
#[ignore = "needs Bash; run by .ci/steps/45-languages.sh"]
fn a_hidden_line_that_an_interpreter_quotes_is_not_shown() {
    let project = Project::sum(
        "provided = [{ path = 'driver', hidden = true }]\n\
         [languages.shell]\nextensions = ['sh']\nrun = ['bash', '{entry}']\n",
    );
    project.write("driver/Sum.sh", ". ./add.sh\nadd ) SECRET\n");
    assert_class(&project, &[("a", &[("add.sh", "add() { :; }")], "0", "(hidden code)|!SECRET")]);
}
