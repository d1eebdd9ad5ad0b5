//! Which language counts, and which release of Java.

use crate::common::{Project, assert_class, java, java_printing, student};
use crate::defined::{PERL, perl_printing};

#[test]
#[ignore = "needs Perl; run by .ci/steps/45-languages.sh"]
fn java_wins_over_what_lies_beside_it_and_the_summary_names_the_odd_ones() {
    let (right, wrong) = (&java_printing("Sum", "a + b"), &java_printing("Sum", "a - b"));
    let (script, noise) = (&perl_printing("$a + $b"), "print 1;\n");
    let project = Project::sum(PERL);
    let stand_in = &java_printing("Demo", "a");
    assert_class(
        &project,
        &[
            ("plain", &[("Sum.java", right)], "4", "!Left out"),
            ("built", &[("Sum.class", "x"), ("gen.pl", noise)], "needs-attention", "Sum.class"),
            ("tool", &[("Sum.java", right), ("gen.pl", noise)], "4", "!Left out"),
            (
                "both",
                &[("Sum.java", wrong), ("Sum.pl", script)],
                "1",
                "Left out Sum.pl|passed_over",
            ),
            ("broken", &[("Sum.java", "class Sum {"), ("gen.pl", noise)], "compile-error", ""),
            ("perl", &[("Sum.pl", script)], "4", ""),
            (
                "starter",
                &[("Sum.java", &java("Sum", "")), ("Sum.pl", script)],
                "needs-attention",
                "",
            ),
            ("idle", &[("Sum.java", "class Sum {}"), ("Sum.pl", script)], "needs-attention", ""),
            ("stand-in", &[("Demo.java", stand_in), ("Sum.pl", script)], "needs-attention", ""),
            ("no-main", &[("Add.java", "class Add {}"), ("gen.pl", noise)], "needs-attention", ""),
        ],
    );
    (project
        .run(&["report"])
        .says("sum not in Java: built (Perl), no-main (Perl) and perl (Perl)"))
    .says("also in another language, which was not graded: both (Sum.pl)");
    assert!(project.read("results/report.html").contains("not in Java"));
    project.run(&["settle", "starter", "--main", "sum=Sum.pl"]).exits(0);
    let problem = student(&project.grade("class"), "starter")["problems"][0].clone();
    assert_eq!((&problem["language"], &problem["passed"]), (&"perl".into(), &4.into()));
}

#[test]
#[ignore = "needs Perl; run by .ci/steps/45-languages.sh"]
fn work_in_a_language_that_is_not_listed_needs_attention() {
    let (java, script) = (&java_printing("Sum", "a + b"), &perl_printing("$a + $b"));
    let project = Project::sum(&format!("languages = ['perl']\nreference = 'Sum.java'\n{PERL}"));
    let refused = "is in Java, and sum takes only Perl. Hand in Sum.pl";
    assert_class(
        &project,
        &[
            ("perl", &[("Sum.pl", script)], "4", ""),
            ("both", &[("Sum.java", java), ("Sum.pl", script)], "4", "\"language\":\"perl\""),
            ("java", &[("Sum.java", java)], "needs-attention", refused),
            ("renamed", &[("src/Work.java", java)], "needs-attention", refused),
            (
                "starter",
                &[("Sum.java", java), ("Sum.pl", "1;")],
                "needs-attention",
                "Sum.java may be",
            ),
            ("nothing", &[("notes.txt", "Sorry.")], "missing", "There is no Sum.pl"),
        ],
    );
    project.write("Sum.java", java).run(&["regen"]).exits(0);
    project.run(&["pack", "--output", "pack"]).exits(0);
    project.run(&["check", "class/java", "--config", "pack/grader.toml"]).says(refused);

    project.write("stand-in", b"\x7fELF");
    let zipping = ["gradescope", "--output", "a.zip", "--binary", "stand-in"];
    project.run(&zipping).exits(0).says("nothing installs Perl");
    let settings = project.read("grader.toml") + "gradescope_packages = ['perl', 'a b']\n";
    project.write("grader.toml", settings).run(&zipping).exits(0).never_says("nothing installs");
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(project.path("a.zip")).unwrap()).unwrap();
    let script = std::io::read_to_string(zip.by_name("settings.sh").unwrap()).unwrap();
    assert!(
        script.contains("needs_java=false") && script.contains("packages=(perl 'a b')"),
        "{script}"
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/45-languages.sh"]
fn a_release_of_java_holds_whatever_the_jdk() {
    let project = Project::sum("[languages.java]\nrelease = 11\n");
    let record = java_printing("Sum", "a + b") + "record Pair(int a) {}\n";
    let newer = java_printing("Sum", "\"%d\".formatted(a + b)");
    let class: &[crate::common::Student<'_>] = &[
        ("right", &[("Sum.java", &java_printing("Sum", "(\"\" + (a + b)).strip()"))], "4", ""),
        ("record", &[("Sum.java", &record)], "compile-error", "needs Java 16; this is Java 11"),
        ("method", &[("Sum.java", &newer)], "compile-error", "String.formatted"),
    ];
    let results = assert_class(&project, class);
    assert_eq!(results["stats"]["java"]["plain_compiles"], 0);
    project.run(&["pack", "--output", "pack"]).exits(0);
    let check =
        |config: &str| project.run(&["check", "class/record", "--fresh-jvm", "--config", config]);
    check("pack/grader.toml").exits(1).says("needs Java 16");

    // A problem's own setting wins, and one that no JDK here can meet withholds the mark.
    let own = |release| {
        project
            .read("grader.toml")
            .replace("marks", &format!("languages.java.release = {release}\nmarks"))
    };
    project.write("far.toml", own(99));
    check("far.toml").exits(3).says("install JDK 99 or later");
    project.write("old.toml", own(8));
    project.write("xml/Sum.java", format!("import javax.xml.bind.JAXB;\n{}", java("Sum", "")));
    project.run(&["check", "xml", "--config", "old.toml"]).says("no longer has");
    project.run(&["pack", "--output", "old", "--config", "old.toml"]).exits(0);
    project.run(&["check", "class/right", "--config", "old/grader.toml"]).exits(1).says("strip");
}
