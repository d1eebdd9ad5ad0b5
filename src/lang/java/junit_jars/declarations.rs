//! Sources for the annotations that other graders supply, so that tests which use them compile.
//! They do nothing at run time: weights and visibility are read from the tests' text.

use super::jar::Jar;
use crate::lang::Libraries;
use crate::lang::disk::with_extension;
use crate::lang::java::source_file::{Author, JavaFile, qualify};
use crate::prelude::*;

const FOLDER: &str = ".declared/";
const GRADED_TEST: &str = "GradedTest";

/// Every element that some grader's `GradedTest` has, but for its visibility.
const GRADED: &str = r#"String name() default ""; String number() default "";
    String description() default ""; boolean includeOutput() default true;
    double max_score() default 1.0; double points() default 1.0;"#;
const JACQUARD: &str = "com.spertus.jacquard.junittester";
const VISIBILITY: &str = "com.spertus.jacquard.common.Visibility";
const JGRADES: [&str; 2] =
    ["com.github.tkutcher.jgrade.gradedtest", "com.github.dscpsyl.jgrade2.gradedtest"];
const JH61B: &str = "com.gradescope.jh61b.grader";
const VISIBILITIES: [&str; 4] = ["VISIBLE", "HIDDEN", "AFTER_DUE_DATE", "AFTER_PUBLISHED"];

const ARES: &str = "de.tum.in.test.api";
const TEXT: &str = "String value();";
const TEXTS: &str = "String[] value();";
const PATHS: &str = "String[] value();
    de.tum.in.test.api.PathType type() default de.tum.in.test.api.PathType.STARTS_WITH;
    de.tum.in.test.api.PathActionLevel level() default de.tum.in.test.api.PathActionLevel.READ;";

/// Below [`ARES`], with their elements.
const ARES_ANNOTATIONS: [(&str, &str); 20] = [
    ("jupiter.Public", ""),
    ("jupiter.Hidden", ""),
    ("jupiter.PublicTest", ""),
    ("jupiter.HiddenTest", ""),
    ("Deadline", TEXT),
    ("ExtendedDeadline", TEXT),
    ("ActivateHiddenBefore", TEXT),
    ("localization.UseLocale", TEXT),
    ("PrivilegedExceptionsOnly", r#"String value() default "";"#),
    (
        "StrictTimeout",
        "long value();
        java.util.concurrent.TimeUnit unit() default java.util.concurrent.TimeUnit.SECONDS;",
    ),
    (
        "MirrorOutput",
        "MirrorOutputPolicy value() default MirrorOutputPolicy.ENABLED;
        long maxCharCount() default 0; enum MirrorOutputPolicy { DISABLED, ENABLED }",
    ),
    ("WhitelistPath", PATHS),
    ("BlacklistPath", PATHS),
    ("WhitelistPackage", TEXTS),
    ("BlacklistPackage", TEXTS),
    ("AddTrustedPackage", TEXTS),
    ("WhitelistClass", "Class<?>[] value();"),
    ("AllowThreads", "int maxActiveCount() default 1000;"),
    (
        "AllowLocalPort",
        "int[] value() default {}; int allowPortsAbove() default 65535; int[] exclude() default {};",
    ),
    (
        "TrustedThreads",
        "TrustScope value(); enum TrustScope { MINIMAL, INCLUDE_COMMON_POOL, ALL_THREADS }",
    ),
];

const ARES_ENUMS: [(&str, &str); 2] = [
    ("PathType", "STARTS_WITH, GLOB, REGEX, GLOB_ABSOLUTE, REGEX_ABSOLUTE"),
    ("PathActionLevel", "READ, READLINK, WRITE, EXECUTE, DELETE"),
];

/// For what `tests` use, and neither they nor the libraries, whose `jars` these are, declare.
pub fn missing(tests: &FileSet, given: &Libraries, jars: &[Arc<Jar>]) -> FileSet {
    let (tests, given) = (with_extension(tests, "java"), with_extension(&given.files, "java"));
    let sources = tests.iter().chain(&given);
    let sources = sources.map(|(path, text)| JavaFile::new(path, text.clone(), Author::Instructor));
    let sources = sources.collect_vec();
    let declared: BTreeSet<_> = sources.iter().flat_map(JavaFile::declared).collect();
    let exists = |name: &str| declared.contains(name) || jars.iter().any(|jar| jar.has_class(name));
    let known = known();
    let mut wanted = BTreeMap::new();
    for source in &sources[..tests.len()] {
        let references = source.references();
        wanted
            .extend(references.iter().filter_map(|it| Some((it.clone(), known.get(it)?.clone()))));
        let is_graded_test = |name: &&String| name.rsplit('.').next() == Some(GRADED_TEST);
        let mut meanings = references.iter().filter(is_graded_test).peekable();
        if meanings.peek().is_some() && !meanings.any(|it| exists(it) || known.contains_key(it)) {
            let imported = source.outline.imports.iter().find(is_graded_test).cloned();
            let name = imported.unwrap_or_else(|| source.qualified(GRADED_TEST));
            wanted.insert(name, graded_test(references.iter().any(|it| it == VISIBILITY)));
        }
    }
    wanted.retain(|name, _| !exists(name));
    let is_used = |name: &String| wanted.values().any(|text| text.contains(&format!("{name} ")));
    let used = known.into_iter().filter(|(name, _)| is_used(name) && !exists(name)).collect_vec();
    wanted.extend(used);
    wanted.iter().filter_map(|(name, text)| source_file(name, text)).collect()
}

fn source_file(name: &str, declaration: &str) -> Option<(RelPath, Arc<[u8]>)> {
    let heading = name.rsplit_once('.').map(|(package, _)| format!("package {package};\n"));
    let text = format!("{}{declaration}\n", heading.unwrap_or_default());
    Some((
        RelPath::new(&format!("{FOLDER}{}.java", name.replace('.', "/")))?,
        text.as_bytes().into(),
    ))
}

/// Declarations, by qualified name.
fn known() -> BTreeMap<String, String> {
    let mut known = BTreeMap::from([
        (qualify(JH61B, GRADED_TEST), graded_test(false)),
        (qualify(JACQUARD, GRADED_TEST), graded_test(true)),
        (
            VISIBILITY.to_owned(),
            format!("public enum Visibility {{ {} }}", VISIBILITIES.join(", ")),
        ),
    ]);
    let constant = |name: &str| format!("String {name} = \"{}\"; ", name.to_lowercase());
    let constants =
        format!("public interface GradedTestResult {{ {}}}", VISIBILITIES.map(constant).concat());
    for package in JGRADES {
        known.insert(qualify(package, GRADED_TEST), graded_test(false));
        known.insert(qualify(package, "GradedTestResult"), constants.clone());
    }
    for (name, elements) in ARES_ANNOTATIONS {
        let own = name.rsplit('.').next().unwrap_or(name);
        let test = if own.ends_with("Test") { "@org.junit.jupiter.api.Test\n" } else { "" };
        // Those that list what is allowed may be repeated.
        let text = if own.contains("list") || own.starts_with("Add") {
            let all = annotation("All", &format!("{own}[] value();"));
            let repeated = annotation(own, &format!("{elements}\n{all}"));
            format!("@java.lang.annotation.Repeatable({own}.All.class)\n{repeated}")
        } else {
            format!("{test}{}", annotation(own, elements))
        };
        known.insert(qualify(ARES, name), text);
    }
    for (name, values) in ARES_ENUMS {
        known.insert(qualify(ARES, name), format!("public enum {name} {{ {values} }}"));
    }
    known
}

fn graded_test(has_enum: bool) -> String {
    let visibility = match has_enum {
        true => format!("{VISIBILITY} visibility() default {VISIBILITY}.VISIBLE;"),
        false => r#"String visibility() default "visible";"#.to_owned(),
    };
    annotation(GRADED_TEST, &format!("{GRADED}\n    {visibility}"))
}

fn annotation(name: &str, elements: &str) -> String {
    format!(
        "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)\n\
         public @interface {name} {{\n    {elements}\n}}"
    )
}
