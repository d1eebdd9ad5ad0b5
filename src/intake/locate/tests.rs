//! Finding programs in generated text, and what a program is allowed to depend on.

use proptest::prelude::*;

use super::*;
use crate::lang::Libraries;
use crate::prelude::*;

fn found(files: &[(&str, &str)], main: &str) -> Located {
    let mut submission = Submission::empty(Identity::new("example", ""));
    for (path, text) in files {
        submission.files.insert(RelPath::new(path).unwrap(), text.as_bytes().into());
    }
    let (main, libraries) = (Some(main), &Libraries::new(FileSet::new()));
    locate(&submission, Wanted { only_problem: false, ..Wanted::alone("p", main, libraries) })
}

proptest! {
    #![proptest_config(crate::seeded(256))]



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
