//! A program that another JDK would compile needs attention, and one with a slip does not.

use std::ops::RangeInclusive;

use crate::common::{Project, java};
use crate::support::{assert_has, grade, jdk_release, problem};

const NEVER: RangeInclusive<u32> = 0..=0;

fn importing(name: &str) -> String {
    format!("import {name};\n{}", java("Sum", ""))
}

fn doing(body: &str) -> String {
    java("Sum", body)
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn what_another_jdk_has_needs_attention() {
    let own_list = "abstract class Own extends AbstractList<String>";
    // An id, the source, the releases that compile it, and what the message must name.
    let elsewhere = [
        ("removed", importing("javax.xml.bind.DatatypeConverter"), NEVER, "javax.xml.bind"),
        ("whole", importing("java.security.acl.*"), 8..=13, "last in Java 13"),
        ("nashorn", importing("jdk.nashorn.api.tree.Tree"), 9..=14, "jdk.nashorn"),
        ("closed", importing("sun.security.util.Length"), NEVER, "sun.security.util"),
        ("internal-class", importing("sun.misc.BASE64Encoder"), NEVER, "BASE64Encoder"),
        ("qualified", doing("javax.xml.bind.JAXB.class.getName();"), NEVER, "javax.xml.bind"),
        ("extension", importing("javax.vecmath.Point2d"), NEVER, "javax.vecmath"),
        ("new-class", importing("java.util.SequencedMap"), 21..=99, "SequencedMap"),
        ("in-scope", doing("SequencedSet<String> set;"), 21..=99, "SequencedSet"),
        ("io", doing("IO.println(1);"), 25..=99, "java.lang.IO"),
        ("method", doing("new ArrayList<String>(List.of(\"\")).getFirst();"), 21..=99, "getFirst"),
        ("reference", doing("Optional.of(List.of(1)).map(List::getLast);"), 21..=99, "getLast"),
        ("overload", doing("\"a\".indexOf('a', 0, 1);"), 21..=99, "String.indexOf"),
        ("field", doing("double turn = Math.TAU;"), 19..=99, "Math.TAU"),
        ("static", importing("static java.lang.Math.clamp"), 21..=99, "Math.clamp"),
        ("inherited", doing(&format!("{own_list} {{ {{ getLast(); }} }}")), 21..=99, "getLast"),
        (
            "override",
            doing(&format!(
                "{own_list} {{ @Override\npublic String getLast() {{ return null; }} }}"
            )),
            21..=99,
            "getLast",
        ),
        (
            "closeable",
            doing("try (var pool = java.util.concurrent.Executors.newCachedThreadPool()) {}"),
            19..=99,
            "ExecutorService.close",
        ),
        ("gone", doing("new Thread().destroy();"), NEVER, "last in Java 10"),
        (
            "clash",
            doing(&format!("{own_list} {{ public int getFirst() {{ return 0; }} }}")),
            8..=20,
            "getFirst",
        ),
        (
            "pattern",
            doing("switch ((Object) 1) { case Integer n -> {} default -> {} }"),
            21..=99,
            "21",
        ),
        ("reserved", doing("class var {}"), NEVER, "reserved"),
    ];
    let slips = [
        ("package", importing("java.utils.*")),
        ("javax", importing("javax.swng.*")),
        ("javax-for-java", importing("javax.util.Scanner")),
        ("class", importing("java.util.Scaner")),
        ("member", doing("new ArrayList<String>().getFrist();")),
        ("arguments", doing("new ArrayList<String>().getFirst(1);")),
        ("other-class", doing("\"a\".getFirst();")),
        ("own-list", doing("class List {} new List().getFirst();")),
        ("override", doing(&format!("{own_list} {{ @Override void getLats() {{}} }}"))),
        ("long-switch", doing("switch (1L) { case 1: }")),
        ("spare-brace", "public class Sum { } public static void main(String[] a) { } }".into()),
    ];
    let project = Project::sum("");
    let ours = jdk_release();
    let elsewhere: Vec<_> = elsewhere.iter().filter(|it| !it.2.contains(&ours)).collect();
    for (id, source, ..) in &elsewhere {
        project.write(&format!("class/{id}/Sum.java"), source);
    }
    for (id, source) in &slips {
        project.write(&format!("class/slip-{id}/Sum.java"), source);
    }
    let results = grade(&project, &[]);
    for (id, _, _, named) in elsewhere {
        let problem = problem(&results, id);
        assert_eq!(problem["status"], "needs-attention", "{id}: {}", problem["message"]);
        assert_has(&problem["message"], named);
    }
    for (id, _) in slips {
        let problem = problem(&results, &format!("slip-{id}"));
        assert_eq!(problem["status"], "compile-error", "{id}: {}", problem["message"]);
    }
}
