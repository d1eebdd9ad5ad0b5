//! A package's limits on time, memory and output.

use toml_edit::value;

use super::package::{KattisPackage, text_of};
use super::tables::number;
use super::yaml::{Yaml, amount_in};
use crate::author::init::exercise::Exercise;
use crate::prelude::*;

/// The format leaves it to the judge, and this is what Kattis's own tools take.
const USUAL_MEMORY_MIB: f64 = 1024.0;

pub fn add_sizes(package: &KattisPackage, exercise: &mut Exercise) -> Result<()> {
    let limit = |key| package.settings.get(key).map(Yaml::positive).transpose();
    let memory = limit("limits.memory")?.unwrap_or(USUAL_MEMORY_MIB);
    exercise.settings["memory_limit"] = value(number(memory.ceil()));
    exercise.settings.extend(limit("limits.output")?.map(|mib| ("output_limit", number(mib))));
    Ok(())
}

/// In seconds, if the package has one.
pub fn given_time(package: &KattisPackage) -> Result<Option<f64>> {
    if let Some(limit) = package.settings.get("limits.time_limit") {
        return limit.positive().map(Some);
    }
    let file = package.folder.join(".timelimit");
    let written = match text_of(&file)? {
        Some(text) => Some((file, text)),
        None => package.domjudge("timelimit")?,
    };
    let seconds = |(file, text): (PathBuf, String)| {
        amount_in(&text).filter(|seconds| *seconds > 0.0).ok_or_else(|| {
            let text = snippet(text.trim().as_bytes());
            Error::in_file(&file, format!("`{text}` is no time limit; write seconds, such as 2.5"))
        })
    };
    written.map(seconds).transpose()
}

/// How a time limit follows from the slowest run of an accepted solution.
pub struct TimeRule {
    pub multiplier: f64,
    resolution: f64,
}

impl TimeRule {
    pub fn of(package: &KattisPackage) -> Result<Self> {
        let setting = |keys, usual| package.settings.any_of(keys).map_or(Ok(usual), Yaml::positive);
        let keys = ["limits.time_multipliers.ac_to_time_limit", "limits.time_multiplier"];
        Ok(Self {
            multiplier: setting(&keys, if package.is_legacy { 5.0 } else { 2.0 })?,
            resolution: setting(&["limits.time_resolution"], 1.0)?,
        })
    }

    pub fn limit(&self, slowest_ms: u64) -> f64 {
        let steps = (slowest_ms as f64 * self.multiplier / (self.resolution * 1000.0)).ceil();
        (steps.max(1.0) * self.resolution * 1000.0).round() / 1000.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_the_least_multiple_of_the_resolution_that_is_enough() {
        let limit = |multiplier, resolution, ms| TimeRule { multiplier, resolution }.limit(ms);
        assert_eq!([0, 200, 201, 1010].map(|ms| limit(5.0, 1.0, ms)), [1.0, 1.0, 2.0, 6.0]);
        assert_eq!([1, 150, 151].map(|ms| limit(2.0, 0.1, ms)), [0.1, 0.3, 0.4]);
    }
}
