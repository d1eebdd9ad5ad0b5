//! The unoptimised build of a suite serves only where the optimised one would agree.

use super::{course, failures};

const TESTS: &str = "use tally::f;
    #[test] fn light() { assert_eq!(f(3), 3) }
    #[test] fn heavy() { assert_eq!(f(2_000_000), 2_000_000) }
    #[test] #[should_panic] fn refuses() { f(u64::MAX); }";

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn a_suite_ends_alike_however_it_was_built() {
    let project = course("unit_tests = \"tests\"", &[("tests/t.rs", TESTS)]);
    let class = [
        ("overflows", "n + 1 - 1", "", [1, 0]),
        ("asserts", "debug_assert!(n < 9); n", "t.heavy:crashed", [1, 0]),
        ("deep", "debug_assert!(n < 1 << 60); down(n, 0)", "", [1, 1]),
        ("unsafe", "unsafe { std::hint::assert_unchecked(n > 0) } n + 1 - 1", "", [0, 0]),
    ];
    let down = "fn down(n: u64, sum: u64) -> u64 { if n == 0 { sum } else { down(n - 1, sum.wrapping_add(1)) } }";
    for (id, body, failed, builds) in class {
        project.write(
            &format!("class/{id}/lib.rs"),
            format!("{down} pub fn f(n: u64) -> u64 {{ {body} }}"),
        );
        for (flags, builds) in [(&[][..], builds), (&["--fresh-jvm"], [0, 0])] {
            let command = [&["grade", "class", "--json", "--student", id], flags].concat();
            let results = project.run(&command).exits(0).json();
            assert_eq!(failures(&results, id), failed, "{id} {flags:?}");
            assert_eq!(
                ["built_quickly", "built_again"].map(|it| &results["stats"][it]),
                builds.each_ref(),
                "{id}"
            );
        }
    }
}
