//! The source readers on generated text, and what a program is allowed to depend on.

use proptest::prelude::*;

use super::outline::Outline;
use super::*;

/// Each would add a package, a type or a main if it were taken for code.
const DECOYS: [&str; 6] = [
    "",
    "// package no; } class No {\n",
    "/* ' \" } public class No { static void main( */",
    "String s = \"\\\" } class No { /* \\\\\";",
    "char a = '\"', b = '\\'', c = '{', d = '\\u007B';",
    "String t = \"\"\"\n \" } class No { \\\"\"\" // \n\"\"\";",
];

fn found(files: &[(&str, &str)], main: &str) -> Located {
    let mut submission = Submission::empty(crate::intake::identity("example", ""));
    for (path, text) in files {
        submission.files.insert(RelPath::new(path).unwrap(), text.as_bytes().into());
    }
    let (main, libraries) = (Some(main), &FileSet::new());
    locate(
        &submission,
        Wanted { problem: "p", main, other_mains: &[], only_problem: false, libraries },
    )
}

proptest! {
    #![proptest_config(crate::intake::seeded())]

    #[test]
    fn comments_and_strings_declare_nothing(
        package in "x[a-z]{1,4}(\\.x[a-z]{1,4}){0,2}", class in "[A-ZÉ][a-zπ0-9_$]{2,6}",
        decoys in prop::collection::vec(prop::sample::select(&DECOYS[..]), 0..6),
    ) {
        let decoys = decoys.concat();
        let outline = Outline::of(&format!(
            "package {package};\npublic @Uses({{A.class, B.class}}) class {class} {{ {decoys} \
             enum Inner {{}} static public void m\\u0061in(String... a) {{ {decoys} }} }}"
        ));
        prop_assert_eq!(&outline.package, &package);
        let main = Some(class.clone());
        prop_assert_eq!(outline.types, [outline::Type { name: class, is_public: true, main }]);
        prop_assert!(!outline.is_broken);
    }

    #[test]
    fn a_rightly_named_file_is_found_whatever_is_in_it(
        text in "x(\\PC|\n|\"|'|\\\\u?|/\\*|\\{|\\}|\\.|;|r#| class A| package | import | mod a| static void main\\(){0,40}",
        path in prop::sample::select(&["TwoSum.java", "two_sum.rs"][..]),
    ) {
        let is_found = matches!(found(&[(path, &text)], "TwoSum"), Located::Found { .. });
        prop_assert!(is_found);
    }
}

#[test]
fn a_program_does_not_change_with_code_that_it_does_not_use() {
    let manifest = ("Cargo.toml", "[package]\nname = \"lab\"");
    for (entry, used, unused) in [
        (("One.java", "class One { static void main() { Used.f(); } }"), "Used.java", "Two.java"),
        (("one.rs", "mod used; fn main() {}"), "used/mod.rs", "two.rs"),
        (("src/bin/one.rs", "fn main() {}"), "src/lib.rs", "src/bin/two.rs"),
    ] {
        let digest = |used_text, unused_text| match found(
            &[manifest, entry, (used, used_text), (unused, unused_text)],
            "One",
        ) {
            Located::Found { program, .. } => program.digest(),
            _ => panic!("{} was not found", entry.0),
        };
        assert_eq!(digest("a", "a"), digest("a", "b"), "{unused}");
        assert_ne!(digest("a", "a"), digest("b", "a"), "{used}");
    }
}
