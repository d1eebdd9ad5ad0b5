//! Reads a record a megabyte at a time, and its students side by side. That is most of the time
//! of a small change to a large class, and would be most of a regrade's memory.

use std::io::Read;

use memchr::memmem;

use crate::prelude::*;
use crate::threads::map_each;

/// It cannot be inside a string, whose quotes are escaped.
const NEXT_STUDENT: &[u8] = b",{\"identity\":{";
/// Of the list of students, which comes last, and of the record.
const END: &[u8] = b"]}";

const PART_BYTES: u64 = if cfg!(test) { 300 } else { 1 << 20 };

/// Whether a saved student's failures must be read whole.
pub type NeedsDetails<'a> = &'a dyn Fn(&StudentRecord) -> bool;

/// `None` unless the file is whole, of today's format and laid out as we write it.
pub fn read(mut file: impl Read, needs_details: NeedsDetails<'_>) -> Option<RunRecord> {
    let (mut record, mut text) = (None::<RunRecord>, Vec::new());
    loop {
        let is_last =
            (file.by_ref().take(PART_BYTES).read_to_end(&mut text).ok()? as u64) < PART_BYTES;
        let mut ends = memmem::find_iter(&text, NEXT_STUDENT).collect_vec();
        if is_last {
            ends.push(text.strip_suffix(END)?.len());
        }
        let Some((&first, &last)) = ends.first().zip(ends.last()) else { continue };
        let record = match &mut record {
            Some(record) => record,
            none => none.insert(serde_json::from_slice(&[&text[..first], END].concat()).ok()?),
        };
        let others = ends.iter().tuple_windows().map(|(comma, end)| &text[comma + 1..*end]);
        let parse = |text: &&[u8]| serde_json::from_str(str::from_utf8(text).ok()?).ok();
        for student in map_each(&others.collect_vec(), parse) {
            let mut student: StudentRecord = student?;
            if !needs_details(&student) {
                let cases = student.problems.iter_mut().flat_map(|problem| &mut problem.cases);
                cases.for_each(CaseRecord::drop_details);
                // A copy has no spare room in its lists.
                student = student.clone();
            }
            record.students.push(student);
        }
        if is_last {
            break;
        }
        text.drain(..last);
    }
    record.filter(|it| it.format == RECORD_FORMAT)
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
            names in prop::collection::vec(r#"(,\{"identity":\{|\]\}|[\\"aé]){1,4}"#, 0..5),
            cut in any::<prop::sample::Index>(),
        ) {
            let whole = record(&names);
            let text = serde_json::to_string(&whole).unwrap();
            prop_assert_eq!(read(text.as_bytes(), &|_| true), Some(whole));
            prop_assert_eq!(read(&text.as_bytes()[..cut.index(text.len())], &|_| true), None);
        }
    }
}
