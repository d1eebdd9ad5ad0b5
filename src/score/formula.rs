//! The one mark formula: a problem's marks, times the weight earned, over the weight of all.
//!
//! A case earns its weight if it passes, and its partial credit if not. It earns nothing if it is
//! in a group that is lost.

use super::case_groups::LostGroup;
use crate::prelude::*;

/// The weight of some cases. One that has left the suite weighs 1.
pub fn weigh<'a>(problem: &Problem, cases: impl IntoIterator<Item = &'a str>) -> Marks {
    // Cases of weight 1 are counted rather than added, since exact sums are slow.
    let (one, mut plain, mut weighted) = (Marks::from(1_u32), 0_usize, Marks::zero());
    for name in cases {
        match problem.case(name).filter(|case| case.weight != one) {
            Some(case) => weighted = &weighted + &case.weight,
            None => plain += 1,
        }
    }
    weighted + Marks::from(plain)
}

pub(super) fn has_weights(problem: &Problem) -> bool {
    problem.cases.iter().any(|case| !case.weight.is_one())
}

/// Shares a problem's marks among the cases of one program's results.
pub struct Formula<'a> {
    problem: &'a Problem,
    cases: &'a [CaseRecord],
    /// Without weights, cases are only counted, which spares a large class many look-ups.
    has_weights: bool,
    pub possible: Marks,
    pub lost: Vec<LostGroup<'a>>,
}

impl<'a> Formula<'a> {
    /// `None` if the cases weigh nothing, and so give no mark.
    pub fn over(problem: &'a Problem, cases: &'a [CaseRecord]) -> Option<Self> {
        let (has_weights, lost) = (has_weights(problem), LostGroup::all(problem, cases));
        let mut formula = Self { problem, cases, has_weights, possible: Marks::zero(), lost };
        formula.possible = formula.weight_of(cases);
        Some(formula).filter(|it| !it.possible.is_zero())
    }

    pub fn weight_earned(&self) -> Marks {
        self.weight_earned_by(self.cases)
    }

    pub fn marks(&self) -> Marks {
        self.marks_of(self.cases)
    }

    /// What some of its cases add to the mark.
    pub fn marks_of<'c>(&self, cases: impl IntoIterator<Item = &'c CaseRecord>) -> Marks {
        self.scaled(&self.weight_earned_by(cases))
    }

    /// The most that they could add.
    pub fn worth_of<'c>(&self, cases: impl IntoIterator<Item = &'c CaseRecord>) -> Marks {
        self.scaled(&self.weight_of(cases))
    }

    fn weight_of<'c>(&self, cases: impl IntoIterator<Item = &'c CaseRecord>) -> Marks {
        let names = cases.into_iter().map(|case| &*case.name);
        if self.has_weights { weigh(self.problem, names) } else { names.count().into() }
    }

    fn scaled(&self, weight: &Marks) -> Marks {
        &self.problem.marks * weight / self.possible.clone()
    }

    fn weight_earned_by<'c>(&self, cases: impl IntoIterator<Item = &'c CaseRecord>) -> Marks {
        let counts = |case: &&CaseRecord| !self.lost.iter().any(|lost| lost.group.has(&case.name));
        let (passed, failed): (Vec<_>, Vec<_>) =
            cases.into_iter().filter(counts).partition(|case| case.verdict == Verdict::Passed);
        let in_part =
            |case: &&CaseRecord| Some(case.credit()?.share() * weigh(self.problem, [&*case.name]));
        failed.iter().filter_map(in_part).fold(self.weight_of(passed), |sum, part| sum + part)
    }
}

/// What the results of a whole suite earn.
pub fn marks_for(problem: &Problem, cases: &[CaseRecord]) -> Marks {
    Formula::over(problem, cases).map_or(Marks::zero(), |formula| formula.marks())
}

/// The most that these cases can earn, in the suite as it is now.
pub fn worth<'n>(problem: &Problem, cases: impl IntoIterator<Item = &'n str>) -> Marks {
    let possible = weigh(problem, problem.cases.iter().map(|case| &*case.name));
    let formula = Formula { problem, cases: &[], has_weights: true, possible, lost: Vec::new() };
    if formula.possible.is_zero() { Marks::zero() } else { formula.scaled(&weigh(problem, cases)) }
}
