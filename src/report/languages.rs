//! Who stands out from the class by their language, or fails only on a compiler's warnings.

use crate::lang;
use crate::prelude::*;
use crate::score::marks_for;

/// Students who are not where most of the class is, each with what to say of them.
pub struct OddOnes {
    pub what: String,
    /// By their places in the record.
    pub students: Vec<(usize, String)>,
}

impl OddOnes {
    pub fn names(&self, record: &RunRecord) -> Vec<String> {
        let named = |(index, detail): &(usize, String)| {
            format!("{} ({detail})", visible(record.students[*index].identity.id.as_str()))
        };
        self.students.iter().map(named).collect()
    }

    fn among<'r>(
        record: &'r RunRecord,
        problem: &Problem,
        what: String,
        detail: impl Fn(&'r ProblemRecord) -> Option<String>,
    ) -> Option<Self> {
        let results = record.students.iter().map(|student| student.problem(&problem.id));
        let students = results.enumerate().filter_map(|(at, it)| Some((at, detail(it?)?)));
        Some(Self { what, students: students.collect() }).filter(|it| !it.students.is_empty())
    }
}

/// Those who chose another language than most did, and those who handed in two.
pub fn by_language(record: &RunRecord, problem: &Problem) -> Vec<OddOnes> {
    let results = record.results().filter(|result| result.id == problem.id);
    let used = results.filter_map(|result| Some(&*result.program.as_ref()?.language)).counts();
    let rank = |id: &str| std::cmp::Reverse(lang::profiles().position(|it| it.id == id));
    let usual = used.iter().max_by_key(|(id, count)| (**count, rank(id))).map(|(id, _)| *id);
    let name = |id: &str| lang::find(id).map_or(visible(id), |profile| profile.name.to_owned());
    let in_another = usual.filter(|_| problem.languages.accepted.is_none()).and_then(|usual| {
        OddOnes::among(record, problem, format!("not in {}", name(usual)), |result| {
            Some(&result.program.as_ref()?.language).filter(|it| *it != usual).map(|it| name(it))
        })
    });
    let what = "also in another language, which was not graded".to_owned();
    let in_two = OddOnes::among(record, problem, what, |result| {
        Some(shown(result.program.as_ref()?.passed_over.first()?.as_str()))
    });
    in_another.into_iter().chain(in_two).collect()
}

/// With what each would have scored.
pub fn failing_on_warnings(record: &RunRecord, problem: &Problem) -> Option<OddOnes> {
    let what = "only on warnings, which the course makes errors".to_owned();
    OddOnes::among(record, problem, what, |result| {
        let cases = result.despite_warnings()?;
        Some(format!("{} of {}", marks_for(problem, cases), problem.marks))
    })
}
