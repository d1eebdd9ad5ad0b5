//! Students who handed in the same code.

use crate::prelude::*;

/// Students whose code for `problems` is the same, byte for byte.
pub struct Identical<'a> {
    pub members: Vec<usize>,
    pub problems: Vec<&'a str>,
}

/// Largest first.
pub fn identical(record: &RunRecord) -> Vec<Identical<'_>> {
    let found = |it: &ProblemRecord| Some(it.program.as_ref()?.digest);
    let programs: HashSet<_> =
        record.results().filter_map(|it| Some((&it.id, found(it)?))).collect();
    // Where nobody has chosen the program yet, any source may be it; failing that, all must match.
    let code = |result: &ProblemRecord| {
        let ProblemRecord { id, candidates, .. } = result;
        let copied = candidates.iter().filter(|&&it| programs.contains(&(id, it))).copied();
        let whole = (!candidates.is_empty()).then(|| Digest::of_value(candidates));
        found(result).into_iter().chain(copied).chain(whole).collect_vec()
    };
    let owners = record.students.iter().enumerate().flat_map(|(index, student)| {
        (student.problems.iter())
            .flat_map(move |it| code(it).into_iter().map(move |code| ((&*it.id, code), index)))
    });
    let shared = grouped(owners).into_iter().filter(|(_, members)| members.len() > 1);
    let by_members = grouped(shared.map(|((problem, _), members)| (members, problem)).unique());
    let sets = by_members.into_iter().map(|(members, problems)| Identical { members, problems });
    sets.sorted_by_key(|set| std::cmp::Reverse(set.members.len())).collect()
}
