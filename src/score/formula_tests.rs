//! Seeded courses, read from real settings, against a model that shares nothing with the formula.

use proptest::collection::vec;
use proptest::prelude::*;

use super::Formula;
use crate::prelude::*;

const CASES: usize = 5;
const MARKS: usize = 30;

/// Its cases and the later groups that it needs are sets of bits.
#[derive(Debug, Clone, Copy)]
struct ModelGroup {
    cases: u8,
    all_or_nothing: bool,
    needs: u8,
}

fn among(bits: u8, range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(move |at| bits >> at & 1 == 1)
}

/// `quarters` is how much of each case is right.
fn counts(groups: &[ModelGroup], at: usize, quarters: &[usize]) -> bool {
    let is_whole = |at: usize| among(groups[at].cases, 0..CASES).all(|case| quarters[case] == 4);
    (is_whole(at) || !groups[at].all_or_nothing)
        && among(groups[at].needs, at + 1..groups.len())
            .all(|needed| is_whole(needed) && counts(groups, needed, quarters))
}

fn load(weights: &[usize], groups: &[ModelGroup]) -> Problem {
    let folder = tempfile::tempdir().unwrap();
    let mut text = format!("[problems.p]\nsuite = \".\"\nmarks = {MARKS}\n");
    for (at, weight) in weights.iter().enumerate() {
        std::fs::write(folder.path().join(format!("c{at}.in")), "").unwrap();
        text += &format!("cases.c{at}.weight = {weight}\n");
    }
    for (at, group) in groups.iter().enumerate() {
        let cases = among(group.cases, 0..CASES).map(|it| format!("c{it}")).collect_vec();
        let needs =
            among(group.needs, at + 1..groups.len()).map(|it| format!("g{it}")).collect_vec();
        let whole = group.all_or_nothing;
        text += &format!(
            "groups.g{at} = {{ cases = {cases:?}, needs = {needs:?}, all_or_nothing = {whole} }}\n"
        );
    }
    let path = folder.path().join("grader.toml");
    std::fs::write(&path, text).unwrap();
    crate::config::load(&path).unwrap().0.assignments.remove(0).problems.remove(0)
}

fn record((at, quarters): (usize, &usize)) -> CaseRecord {
    let (verdict, earned) = match *quarters {
        4 => (Verdict::Passed, 0),
        // Whatever it printed first.
        0 => (Verdict::Crashed, 3),
        earned => (Verdict::WrongOutput, earned as u64),
    };
    let failure = Failure { credit: Some(Credit { earned, out_of: 4 }), ..Failure::default() };
    CaseRecord::failed(&format!("c{at}"), verdict, failure)
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn marks_agree_with_the_model(
        weights in vec(0..4_usize, CASES).prop_filter("no weight", |it| it.iter().any(|w| *w > 0)),
        groups in vec((1..32_u8, 1..32_u8, any::<bool>(), any::<u8>()), 0..5),
        students in vec(vec((0..12_usize).prop_map(|it| it.min(4)), CASES), 8),
    ) {
        let group = |(a, b, all_or_nothing, needs): (u8, u8, bool, u8)| {
            ModelGroup { cases: if a & b == 0 { a } else { a & b }, all_or_nothing, needs }
        };
        let groups = groups.into_iter().map(group).collect_vec();
        let problem = load(&weights, &groups);
        for quarters in students {
            let is_kept = |case: &usize| {
                (0..groups.len()).all(|at| groups[at].cases >> case & 1 == 0 || counts(&groups, at, &quarters))
            };
            let earned: usize = (0..CASES).filter(is_kept).map(|at| weights[at] * quarters[at]).sum();
            let marks = Marks::from(MARKS * earned) / Marks::from(4 * weights.iter().sum::<usize>());

            let records = quarters.iter().enumerate().map(record).collect_vec();
            let formula = Formula::over(&problem, &records).unwrap();
            prop_assert_eq!(&formula.marks(), &marks);
            prop_assert_eq!(records.iter().map(|it| formula.marks_of([it])).sum::<Marks>(), marks);
            for lost in &formula.lost {
                // With just the failures that it names mended, the group counts.
                let mend = |at: usize| if lost.failed.contains(&&*records[at].name) { 4 } else { quarters[at] };
                let at = lost.group.name[1..].parse().unwrap();
                prop_assert!(counts(&groups, at, &(0..CASES).map(mend).collect_vec()));
            }
        }
    }
}
