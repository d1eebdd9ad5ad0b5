//! Maven, Gradle and IDE projects.

use super::junit_jars::is_frameworks;
use super::outline::Outline;
use super::profile::PROFILE;
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::lang::project::{ProjectRules, SourceRole};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

pub static RULES: ProjectRules = ProjectRules {
    build_files: &[(POM, "Maven"), ("build.gradle", "Gradle"), ("build.gradle.kts", "Gradle")],
    role,
    always_runs_inner_tests: false,
    code_folders: &["src/main", "src"],
    goes_by_path: false,
    supplied: &["GradedTest", "GradedTestResult", "module-info", "package-info"],
    framework_files: &["junit", "hamcrest", "assertj", "mockito", "opentest4j"],
    unsupplied,
};

const POM: &str = "pom.xml";

/// Other graders, whose annotations are declared for the tests.
const GRADERS: [&str; 4] = ["jgrade", "jgrade2", "jacquard", "artemis-java-test-sandbox"];

fn role(path: &str, text: &str) -> SourceRole {
    let is_a_framework = |name: &String| is_frameworks(name) || name.starts_with("org.testng.");
    let marks_a_test = |pair: &[Token<'_>]| match pair {
        [Mark('@' | '.'), Word(name)] => {
            ["Test", "TestFactory", "TestTemplate", "Theory"].iter().any(|it| name.ends_with(it))
        }
        [Word("extends"), Word(name)] => name.contains("Test"),
        _ => false,
    };
    let Outline { imports, .. } = Outline::of(text);
    let uses_a_framework = imports.iter().any(is_a_framework) || text.contains("@org.junit.");
    let is_named = ["Test", "Tests"].iter().any(|it| paths::stem(path).ends_with(it));
    let code = PROFILE.syntax.tokens(text);
    let mut statements = code.split(|it| *it == Mark(';'));
    let has_tests =
        statements.any(|it| it.first() != Some(&Word("import")) && it.windows(2).any(marks_a_test));
    match (uses_a_framework, has_tests) {
        (_, true) if uses_a_framework || is_named => SourceRole::Tests,
        (true, _) => SourceRole::Helper,
        _ => SourceRole::Code,
    }
}

fn unsupplied(file: &str, text: &str, given: &Libraries) -> Option<String> {
    let asked = if file == POM { in_pom(text) } else { in_gradle(text) };
    let is_supplied = |(group, name): &(String, String)| {
        let is_its_jar = |path: &RelPath| path.file_name().starts_with(name.as_str());
        group == "junit"
            || is_frameworks(group)
            || GRADERS.contains(&name.as_str())
            || given.files.keys().any(is_its_jar)
    };
    let lacking = asked.into_iter().filter(|it| !is_supplied(it)).unique();
    let lacking = lacking.map(|(group, name)| format!("{group}:{name}")).collect_vec();
    let how = if file == POM {
        " (`mvn dependency:copy-dependencies -DoutputDirectory=lib` does that)"
    } else {
        ""
    };
    (!lacking.is_empty()).then(|| {
        format!(
            "asks for {}, which the course does not supply; if the tests or students need that, \
             put the jars in lib/{how} and add \"lib\" to `libraries`",
            listed(lacking)
        )
    })
}

/// The groups and names of the project's own dependencies.
fn in_pom(text: &str) -> Vec<(String, String)> {
    let (mut open, mut found, mut group, mut name) = (Vec::new(), Vec::new(), "", "");
    let comments = text.split("<!--").enumerate();
    let uncommented = comments.map(|(number, part)| match number {
        0 => part,
        _ => part.split_once("-->").map_or("", |(_, rest)| rest),
    });
    for (tag, after) in uncommented.flat_map(|it| it.split('<')).filter_map(|it| it.split_once('>'))
    {
        if tag.starts_with('/') {
            if open == ["project", "dependencies", "dependency"] {
                found.push((group.to_owned(), name.to_owned()));
            }
            open.pop();
        } else if !tag.starts_with(['?', '!']) && !tag.ends_with('/') {
            open.extend(tag.split_whitespace().next());
            match open[..] {
                [_, _, "dependency", "groupId"] => group = after.trim(),
                [_, _, "dependency", "artifactId"] => name = after.trim(),
                _ => {}
            }
        }
    }
    found
}

fn in_gradle(text: &str) -> Vec<(String, String)> {
    let in_line = |line: &str| {
        let kind = words_of(line).next()?.to_lowercase();
        let declares = ["implementation", "api", "compile", "only"];
        if line.starts_with(['/', '*']) || !declares.iter().any(|it| kind.ends_with(it)) {
            return None;
        }
        // Either "group:name:version", or each of those on its own.
        let strings = line.split(['"', '\'']).skip(1).step_by(2);
        let (group, name) = strings.flat_map(|it| it.split(':')).next_tuple()?;
        let is_plain = |it: &str| !it.is_empty() && !it.contains(['/', '*']);
        let is_local = line.contains("fileTree") || line.contains("files(");
        (is_plain(group) && is_plain(name) && !is_local).then(|| (group.into(), name.into()))
    };
    text.split(['\n', '{', ';']).map(str::trim).filter_map(in_line).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn names(found: Vec<(String, String)>) -> String {
        found.iter().map(|(group, name)| format!("{group}:{name}")).join(" ")
    }

    #[test]
    fn only_the_projects_own_dependencies_are_read() {
        let one = |name: &str| {
            format!(
                "<dependency><artifactId> {name} </artifactId><groupId>g</groupId><optional/>\
                 <exclusions><exclusion><groupId>x</groupId></exclusion></exclusions></dependency>"
            )
        };
        let [a, old, tool] = ["a", "old", "tool"].map(one);
        let pom = format!(
            "<?xml version=\"1.0\"?><project xmlns=\"x\"><dependencies><!-- {old} -->{a}</dependencies>\
             <build><plugins><plugin><dependencies>{tool}</dependencies></plugin></plugins></build></project>"
        );
        assert_eq!(names(in_pom(&pom)), "g:a");
        let gradle = "plugins { id 'java' }\ndependencies { implementation(\"g:a:1\")\n\
                      // api 'g:old:1'\n testCompile group: 'g', name: 'b', version: '2'\n\
                      implementation fileTree(dir: 'lib', include: 'x.jar')\n api project(':core') }";
        assert_eq!(names(in_gradle(gradle)), "g:a g:b");
    }

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn a_dependency_is_found_after_any_comment(comment in "[<>/a-z \"'{;!]{0,40}", name in "[a-z]{1,8}") {
            let pom = format!(
                "<project><!-- {comment} --><dependencies><dependency><groupId>g</groupId>\
                 <artifactId>{name}</artifactId></dependency></dependencies></project>"
            );
            prop_assert_eq!(names(in_pom(&pom)), format!("g:{name}"));
            let gradle = format!("// {comment}\napi 'g:{name}:1'");
            prop_assert_eq!(in_gradle(&gradle).pop(), Some(("g".to_owned(), name)));
        }
    }
}
