//! The one mark formula: a problem's marks, times the weight passed, over the weight of all.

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

/// Shares a problem's marks among a list of cases.
pub struct Formula<'a> {
    problem: &'a Problem,
    pub possible: Marks,
}

impl<'a> Formula<'a> {
    /// `None` if the cases weigh nothing, and so give no mark.
    pub fn over<'n>(
        problem: &'a Problem,
        cases: impl IntoIterator<Item = &'n str>,
    ) -> Option<Self> {
        Some(Self { problem, possible: weigh(problem, cases) }).filter(|it| !it.possible.is_zero())
    }

    pub fn marks<'n>(&self, passed: impl IntoIterator<Item = &'n str>) -> Marks {
        &self.problem.marks * &weigh(self.problem, passed) / self.possible.clone()
    }
}

/// What passing just these cases earns, in the suite as it is now.
pub fn marks_for<'n>(problem: &Problem, passed: impl IntoIterator<Item = &'n str>) -> Marks {
    let all = problem.cases.iter().map(|case| case.name.as_str());
    Formula::over(problem, all).map_or(Marks::zero(), |formula| formula.marks(passed))
}
