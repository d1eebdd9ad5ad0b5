//! What a folder of tests is worth, whichever version of the format says so.

use super::data::TestData;
use super::package::cannot_mark;
use crate::prelude::*;

/// A folder of cases, or one case, as it counts towards the score.
#[derive(Default)]
pub struct ScoreShare {
    pub path: String,
    /// `None` where shares inside it have the points.
    pub points: Option<f64>,
    pub all_or_nothing: bool,
    /// The paths of shares that must pass whole.
    pub needs: Vec<String>,
    /// The validator's score for a case that earns all of its part. 0 where scores do not count.
    pub full_score: f64,
}

impl ScoreShare {
    pub fn of(path: &str, points: Option<f64>) -> Self {
        Self { path: path.to_owned(), points, ..Self::default() }
    }

    pub fn total(shares: &[Self]) -> f64 {
        shares.iter().filter_map(|share| share.points).sum()
    }

    /// One share for the lowest score among `parts`, each of which starts with its own folder's.
    pub fn lowest(data: &TestData, folder: &str, parts: &[Vec<Self>]) -> Result<Self> {
        let is_whole = |part: &Vec<Self>| {
            let Self { path, all_or_nothing, full_score, .. } = &part[0];
            *all_or_nothing || (data.cases_at(path).count() == 1 && *full_score == 0.0)
        };
        if !parts.iter().all(is_whole) {
            return Err(cannot_score(data, folder, "the lowest of several partial scores"));
        }
        let points = parts.iter().map(|part| Self::total(part)).min_by(f64::total_cmp);
        let needs = parts.iter().flatten().flat_map(|share| &share.needs);
        let needs = needs.filter(|path| !crate::paths::is_within(path, folder)).cloned().collect();
        Ok(Self { all_or_nothing: true, needs, ..Self::of(folder, points) })
    }
}

pub fn cannot_score(data: &TestData, folder: &str, how: &str) -> Error {
    Error::in_file(&data.place(folder), cannot_mark(&format!("scores these tests by {how}")))
}
