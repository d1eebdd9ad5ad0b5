//! A problem's libraries, jars, and classes that nobody supplied.

use std::fs;

use crate::common::{Project, java, java_printing, verdicts};
use crate::support::{assert_has, counter, grade, jdk_tool, problem};

/// Where a class file says which Java it is for.
const MAJOR_VERSION: usize = 7;

fn adder(package: &str, sum: &str) -> String {
    format!(
        "package {package};\npublic class Adder {{ public static int add(int a, int b) {{ return {sum}; }} }}"
    )
}

fn importing(import: &str, body: &str) -> String {
    format!("import {import};\n{}", java("Sum", body))
}

#[test]
fn a_class_that_we_lack_needs_attention_and_a_typo_does_not() {
    let project = Project::sum("libraries = [\"lib\"]\n");
    project.write("lib/Adder.java", adder("toolkit", "a + b"));
    let class = [
        ("whole", importing("toolkit.*", "new Window();"), "toolkit.Window"),
        ("static-use", importing("toolkit.*", "Window.open();"), "toolkit.Window"),
        ("named", importing("toolkit.Window", ""), "toolkit.Window"),
        ("third-party", importing("org.example.maths.Big", ""), "org.example.maths"),
        ("javafx", importing("javafx.scene.*", ""), "javafx.scene"),
        ("class-typo", importing("toolkit.*", "Ader.add(1, 2);"), ""),
        ("named-typo", importing("toolkit.adder", ""), ""),
        ("package-typo", importing("Toolkit.*", ""), ""),
        ("jdk-typo", importing("java.utils.*", ""), ""),
        ("jdk-class-typo", importing("toolkit.*", "Scaner in; Strng text;"), ""),
        ("forgotten-import", importing("toolkit.*", "BigInteger n;"), ""),
        ("lower-case", importing("toolkit.*", "system.out.println(total);"), ""),
        ("no-import", java("Sum", "new Window();"), ""),
    ];
    for (id, source, _) in &class {
        project.write(&format!("class/{id}/Sum.java"), source);
    }
    let results = grade(&project, &[]);
    for (id, _, lacking) in class {
        let problem = problem(&results, id);
        let status = if lacking.is_empty() { "compile-error" } else { "needs-attention" };
        assert_eq!(problem["status"], status, "{id}: {}", problem["message"]);
        assert_has(&problem["message"], lacking);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn jars_work_and_a_library_comes_before_a_submitted_copy() {
    let project = Project::sum("time_limit = 10\nlibraries = [\"lib\", \"extra.jar\"]\n");
    project.write("lib/Adder.java", adder("toolkit", "extra.Adder.add(a, b)"));
    project.write("lib/Log.java", "package toolkit; class Log { Thread never = new Thread(); }");
    let sources = [("extra", "a + b"), ("toolkit", "0"), ("own", "toolkit.Adder.add(a, b)")];
    let mut javac = jdk_tool("javac");
    for (package, sum) in sources {
        project.write(&format!("jars/{package}/Adder.java"), adder(package, sum));
        javac.arg(project.path(&format!("jars/{package}/Adder.java")));
    }
    assert!(javac.status().unwrap().success());
    let jar = |path: &str, packages: &[&str]| {
        let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for class in packages.iter().map(|package| format!("{package}/Adder.class")) {
            let mut bytes = fs::File::open(project.path("jars").join(&class)).unwrap();
            jar.start_file(class, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::copy(&mut bytes, &mut jar).unwrap();
        }
        project.write(path, jar.finish().unwrap().into_inner());
    };
    jar("extra.jar", &["extra"]);
    jar("class/jar/lib/mine.jar", &["own"]);
    let using =
        |package| format!("import {package}.Adder;\n{}", java_printing("Sum", "Adder.add(a, b)"));
    project.write("class/jar/Sum.java", using("own"));
    project.write("class/copy/Sum.java", using("toolkit"));
    project.write("class/copy/toolkit/Adder.java", adder("toolkit", "0"));

    for flags in [&[][..], &["--fresh-jvm"]] {
        let results = grade(&project, flags);
        for id in ["jar", "copy"] {
            assert_eq!(verdicts(problem(&results, id)), ["passed"; 4], "{id} {flags:?}");
        }
        assert_eq!(counter(&results, "warm_runs"), if flags.is_empty() { 8 } else { 0 });
    }

    let mut later = fs::read(project.path("jars/own/Adder.class")).unwrap();
    later[MAJOR_VERSION] = 200;
    project.write("jars/own/Adder.class", later);
    jar("class/jar/lib/mine.jar", &["own"]);
    let results = grade(&project, &[]);
    assert_eq!(problem(&results, "jar")["status"], "needs-attention");
    assert_has(&problem(&results, "jar")["message"], "a later Java");
}

#[test]
fn a_library_that_does_not_compile_withholds_the_marks() {
    let project = Project::sum("libraries = [\"lib\"]\n");
    project.write("lib/Adder.java", adder("toolkit", "c"));
    project.write("class/right/Sum.java", java_printing("Sum", "a + b"));
    let results = project.run(&["grade", "class", "--json"]).exits(3).json();
    assert_eq!(problem(&results, "right")["status"], "grader-fault");
    assert_has(&problem(&results, "right")["message"], "Adder.java:2: error");
}
