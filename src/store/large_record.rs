//! Reads a record's students side by side, which is most of the time of a small change to a large class.

use crate::prelude::*;
use crate::threads::map_each;

/// It cannot be inside a string, whose quotes are escaped.
const NEXT_STUDENT: &str = ",{\"identity\":{";
/// Of the list of students, which comes last, and of the record.
const END: &str = "]}";

/// `None` unless the text is whole and laid out as we write it.
pub fn parse(text: &str) -> Option<RunRecord> {
    let text = text.strip_suffix(END)?;
    let commas = memchr::memmem::find_iter(text.as_bytes(), NEXT_STUDENT).collect_vec();
    let with_first = format!("{}{END}", &text[..*commas.first()?]);
    let mut record: RunRecord = serde_json::from_str(&with_first).ok()?;
    let bounds = commas.into_iter().chain([text.len()]).tuple_windows();
    let others = bounds.map(|(comma, end)| &text[comma + 1..end]).collect_vec();
    for student in map_each(&others, |text| serde_json::from_str(text)) {
        record.students.push(student.ok()?);
    }
    Some(record)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn record(names: &[String]) -> RunRecord {
        let student = |name: &String| StudentRecord {
            identity: Identity::new(name, name),
            origin: String::new(),
            digest: Digest::of(name),
            documents: None,
            unpatched: None,
            displaced: Vec::new(),
            notes: vec![name.clone()],
            problems: Vec::new(),
        };
        let (origins, suites) = Default::default();
        let students = names.iter().map(student).collect();
        RunRecord { format: RECORD_FORMAT, assignment: "a".into(), origins, suites, students }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(2110),
            failure_persistence: None,
            cases: 64,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_text_of_a_students_splits_them_and_no_cut_file_is_read(
            names in prop::collection::vec(r#"(,\{"identity":\{|\]\}|[\\"aé]){1,4}"#, 2..5),
            cut in any::<prop::sample::Index>(),
        ) {
            let whole = record(&names);
            let text = serde_json::to_string(&whole).unwrap();
            prop_assert_eq!(parse(&text), Some(whole));
            prop_assert_eq!(parse(&text[..text.floor_char_boundary(cut.index(text.len()))]), None);
        }
    }
}
