//! Totals against the same sums done in whole numbers.

use proptest::prelude::*;

use crate::common::seeded;
use crate::support::*;

const CASES: [&str; 4] = ["big", "negative", "small", "zero"];

/// A fraction of a mark, rounded half up to two places.
fn shown(numerator: u64, denominator: u64) -> f64 {
    ((numerator * 200 + denominator) / (denominator * 2)) as f64 / 100.0
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn marks_are_exact_until_shown(
        weights in prop::array::uniform4(1..8_u64),
        percent in 1..30_u64,
        days in 0..4_u64,
        hundredths in 0..=600_u64,
    ) {
        let cases = CASES.iter().zip(weights);
        let cases: String = cases.map(|(name, weight)| format!("[problems.sum.cases.{name}]\nweight = {weight}\n")).collect();
        let policy = format!("due = \"2027-03-01T12:00:00Z\"\nlate_penalty = {percent}\n");
        let project = graded(&format!("{BY_HAND}{policy}{cases}"));
        enlarge(&project, 16);
        edit_record(&project, |record| {
            // Each student passes the tests that the bits of their number pick.
            for (number, student) in record["students"].as_array_mut().unwrap().iter_mut().enumerate() {
                student["identity"]["submitted"] = format!("2027-03-0{}T11:00:00Z", days + 1).into();
                for case in (0..4).filter(|case| number & (1 << case) == 0) {
                    student["problems"][0]["cases"][case]["verdict"] = "crashed".into();
                }
            }
        });
        let quality = format!("{}.{:02}", hundredths / 100, hundredths % 100);
        let rows: String = (0..16).map(|number| format!("s{number:03},{quality},1\n")).collect();
        project.write("sheet.csv", format!("student,sum.quality,clarity\n{rows}"));
        project.ok("marks import sheet.csv");

        let results: serde_json::Value = serde_json::from_str(&project.read("results/results.json")).unwrap();
        let all: u64 = weights.iter().sum();
        for number in 0..16 {
            let student = &results["students"][number];
            let passed: u64 = (0..4).filter(|case| number & (1 << case) != 0).map(|case| weights[case]).sum();
            let raw = 1000 * passed + (hundredths + 100) * all;
            prop_assert_eq!(student["automatic"].as_f64(), Some(shown(10 * passed, all)));
            prop_assert_eq!(student["total"].as_f64(), Some(shown(raw * (100 - percent * days), 10_000 * all)));
        }
    }
}
