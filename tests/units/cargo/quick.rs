//! Which build of a suite decides a test follows from that test and the student's code alone.

use super::{course, failures};

const TESTS: &str = "use tally::*;
    #[test] fn heavy() { assert_eq!(f(2_000_000), 2_000_000) }
    #[test] fn light() { assert_eq!(f(3), 3) }
    #[test] fn power() { assert_eq!(grow(1.1, 10), 1.1_f64.powi(std::hint::black_box(10))) }
    #[test] #[should_panic] fn refuses() { f(u64::MAX); }";

const GIVEN: &str = "#[inline] pub fn grow(rate: f64, n: i32) -> f64 { rate.powi(n) }
    fn down(n: u64, sum: u64) -> u64 { if n == 0 { sum } else { down(n - 1, sum.wrapping_add(1)) } }
    fn on(n: u64) -> u64 { on((0..30).fold(n, u64::wrapping_add)) }";

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn checks_are_alike_in_both_builds_and_each_decides_what_it_should() {
    let project = course("unit_tests = \"tests\"\ntime_limit = 1", &[("tests/t.rs", TESTS)]);
    let class = [
        ("overflows", "n + 1 - 1", ""),
        ("asserts", "debug_assert!(n < 9); n", "t.heavy:crashed"),
        ("deep", "debug_assert!(n < 1 << 60); down(n, 0)", ""),
        ("endless", "if n == 3 { on(n) } else { n + 1 - 1 }", "t.light:crashed"),
    ];
    for (id, body, _) in class {
        let library = format!("{GIVEN} pub fn f(n: u64) -> u64 {{ {body} }}");
        project.write(&format!("class/{id}/lib.rs"), &library);
        project.write(&format!("class/{id}-unsafe/lib.rs"), library + "unsafe fn unused() {}");
    }
    for flags in [&["--jobs=1"][..], &["--fresh-jvm"]] {
        let results = project.run(&[&["grade", "class", "--json"], flags].concat()).exits(0).json();
        for (id, _, failed) in class {
            assert_eq!(failures(&results, id), failed, "{id} {flags:?}");
            // The optimiser works the power out beforehand, to another last digit.
            let optimised = format!(
                "{} t.power:wrong-output",
                failed.replace("light:crashed", "light:time-limit")
            );
            assert_eq!(failures(&results, &format!("{id}-unsafe")), optimised.trim(), "{id}");
        }
    }
}
