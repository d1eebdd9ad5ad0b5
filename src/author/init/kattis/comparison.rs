//! The settings that judge output as the format's default validator does.

use toml_edit::value;

use super::data::{DATA, SECRET, TestData};
use super::package::{KattisPackage, cannot_mark};
use super::yaml::{Yaml, amount_in};
use crate::author::init::exercise::Exercise;
use crate::prelude::*;

#[derive(Default, PartialEq)]
struct ValidatorFlags {
    case_sensitive: bool,
    space_change_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

/// What a case gives the output validator called `name`.
pub fn validator_args(
    package: &KattisPackage,
    data: &TestData,
    case: &str,
    name: &str,
) -> Result<Vec<String>> {
    let shared = package.settings.get("validator_flags").map(Yaml::words).transpose()?;
    let own = data.arguments(case, &["output_validator_args", "output_validator_flags"], name)?;
    Ok(shared.into_iter().flatten().map(str::to_owned).chain(own).collect())
}

pub fn add(package: &KattisPackage, data: &TestData, exercise: &mut Exercise) -> Result<()> {
    let flags_of = |case: &str| {
        let args = validator_args(package, data, case, "default_validator")?;
        ValidatorFlags::parse(&args).map_err(|why| {
            let cause = format!("the output validator's flags for {DATA}/{case} {why}");
            Error::in_file(&package.folder, cause)
        })
    };
    let leading = data.cases_at(SECRET).next().unwrap_or(&data.cases[0]);
    let flags = flags_of(leading)?;
    let mut samples_differ = false;
    for case in &data.cases {
        let differs = flags_of(case)? != flags;
        if differs && case.starts_with(SECRET) {
            let why =
                format!("compares the output of {case} by other flags than that of {leading}");
            return Err(Error::in_file(&package.folder, cannot_mark(&why)));
        }
        samples_differ |= differs;
    }
    if samples_differ {
        let warning = "the samples have other validator flags than the secret tests; all are \
                       compared as the secret ones are";
        exercise.warnings.push(warning.to_owned());
    }
    flags.add_spacing_and_case(exercise);
    flags.add_tolerance(exercise);
    Ok(())
}

impl ValidatorFlags {
    fn parse(args: &[String]) -> Result<Self, String> {
        let (mut flags, mut args) = (Self::default(), args.iter());
        while let Some(flag) = args.next() {
            let mut tolerance = || {
                let number = args.next().and_then(|it| amount_in(it));
                number.map(Some).ok_or(format!("need a number, such as 1e-6, after `{flag}`"))
            };
            match flag.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => flags.absolute = tolerance()?,
                "float_relative_tolerance" => flags.relative = tolerance()?,
                "float_tolerance" => [flags.absolute, flags.relative] = [tolerance()?; 2],
                _ => {
                    let flag = shown(flag);
                    return Err(format!(
                        "have `{flag}`, which the default validator does not take"
                    ));
                }
            }
        }
        Ok(flags)
    }

    fn add_spacing_and_case(&self, exercise: &mut Exercise) {
        let forgives_more = !self.case_sensitive || self.absolute.or(self.relative).is_some();
        exercise.settings["compare"] = value(match self.space_change_sensitive {
            false => "tokens",
            true if forgives_more => {
                let warning = "`space_change_sensitive` is not kept in full: spaces at the ends \
                               of lines and blank lines at the end are forgiven";
                exercise.warnings.push(warning.to_owned());
                "lines"
            }
            true => "exact",
        });
        if !self.case_sensitive {
            exercise.settings["ignore_case"] = value(true);
        }
    }

    fn add_tolerance(&self, exercise: &mut Exercise) {
        let (tolerance, kind) = match (self.absolute, self.relative) {
            (None, None) => return,
            (Some(absolute), None) => (absolute, Some("absolute")),
            (None, Some(relative)) => (relative, Some("relative")),
            (Some(absolute), Some(relative)) => {
                if absolute != relative {
                    exercise.warnings.push(format!(
                        "the package allows an absolute error of {absolute:e} or a relative one \
                         of {relative:e}; the larger is used for both, which is more lenient"
                    ));
                }
                (absolute.max(relative), None)
            }
        };
        exercise.settings["float_tolerance"] = value(tolerance);
        kind.into_iter().for_each(|kind| exercise.settings["tolerance_kind"] = value(kind));
    }
}

/// Ours reaches a number among other characters, and the format's only one that stands alone.
pub fn warn_of_joined_numbers(data: &TestData, exercise: &mut Exercise) {
    let is_joined = |word: &str| {
        let mut threes = word.bytes().tuple_windows();
        word.parse::<f64>().is_err()
            && threes.any(|(a, point, b)| a.is_ascii_digit() && point == b'.' && b.is_ascii_digit())
    };
    let has_one = |case: &&String| {
        let answer = read_file(&data.place(&format!("{case}.ans"))).unwrap_or_default();
        decode_lines(&answer).split_whitespace().any(is_joined)
    };
    if exercise.settings.contains_key("float_tolerance")
        && let Some(case) = data.cases.iter().find(has_one)
    {
        exercise.warnings.push(format!(
            "{DATA}/{case}.ans has a number that touches other characters; the tolerance applies \
             to it here, where Kattis would compare it as text"
        ));
    }
}
