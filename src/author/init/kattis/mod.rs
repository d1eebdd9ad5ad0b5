//! Reads a Kattis problem package: the legacy format, that of 2025-09, and the drafts between.

mod accepted;
mod comparison;
mod data;
mod group_scores;
mod languages;
mod legacy_scores;
mod limits;
mod package;
mod scoring;
mod share;
mod sources;
mod tables;
mod validators;
mod yaml;

use toml_edit::value;

use self::data::{DATA, SAMPLE, TestData};
use self::package::KattisPackage;
use self::validators::PackageValidators;
use super::exercise::{Exercise, Site};
use crate::prelude::*;

pub fn read(site: &Site<'_>) -> Result<Option<Exercise>> {
    let Some(package) = KattisPackage::open(site.folder())? else { return Ok(None) };
    let (package, data) = (&package, &TestData::read(&package)?);
    let (tests, samples) = (count(data.cases.len(), "test"), data.cases_at(SAMPLE).count());
    let found = format!("a Kattis package with {tests} ({})", count(samples, "sample"));
    let mut exercise = Exercise { found, ..Exercise::default() };

    let settings = &mut exercise.settings;
    settings.extend(package.title()?.map(|title| ("title", title)));
    settings["suite"] = value(site.setting(DATA));
    settings["layout"] = value("kattis");
    let hidden = data.hidden();
    data.set_each(settings, "hidden", |case| Ok(hidden.contains(case).then(|| true.into())))?;
    data.set_each(settings, "args", |case| {
        Ok(tables::list(&data.arguments(case, &["args"], "")?))
    })?;

    languages::add_choice(package, &mut exercise)?;
    languages::add_included(site, package, &mut exercise)?;
    let validators = PackageValidators { site, package, data };
    let may_score = validators.add_output(&mut exercise)?;
    validators.add_input(&mut exercise)?;
    scoring::add(package, data, may_score, &mut exercise)?;
    limits::add_sizes(package, &mut exercise)?;
    accepted::add(site, package, &mut exercise)?;
    if package.folder.join("static_validator").exists() {
        let warning = "static_validator/ is not run, so no program is rejected for its source";
        exercise.warnings.push(warning.to_owned());
    }
    Ok(Some(exercise))
}
