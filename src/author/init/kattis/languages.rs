//! The languages that a package allows, and the files that it adds to submissions in each.

use toml_edit::value;

use super::package::KattisPackage;
use super::sources;
use super::tables::list;
use super::yaml::Yaml;
use crate::author::audit::programs_in;
use crate::author::init::exercise::{Exercise, Site};
use crate::prelude::*;
use crate::{lang, paths};

/// The format's codes are our ids, or add the current version to one.
fn id_for(code: &str) -> Option<&'static str> {
    lang::find(code.strip_suffix('3').unwrap_or(code)).map(|profile| profile.id)
}

pub fn add_choice(package: &KattisPackage, exercise: &mut Exercise) -> Result<()> {
    let given = package.settings.get("languages").filter(|given| !given.is("all"));
    let codes = given.map(Yaml::words).transpose()?.unwrap_or_default();
    let ids = codes.iter().filter_map(|code| id_for(code)).map(str::to_owned).collect_vec();
    exercise.settings.extend(list(&ids).map(|ids| ("languages", ids)));
    let unknown = codes.iter().filter(|code| id_for(code).is_none()).collect_vec();
    if !unknown.is_empty() {
        exercise.warnings.push(format!(
            "the package allows {}, which grader does not know; to mark such work, define the \
             language in grader.toml and list it in `languages`",
            listed(unknown)
        ));
    }
    Ok(())
}

/// Sources in `include/` are provided code, and all else there is data.
pub fn add_included(
    site: &Site<'_>,
    package: &KattisPackage,
    exercise: &mut Exercise,
) -> Result<()> {
    let (mut provided, mut data) = (Vec::new(), BTreeMap::new());
    for folder in programs_in(&package.folder.join("include"))? {
        let code = folder.file_name().unwrap_or_default().to_string_lossy();
        let folder = paths::join("include", &code);
        if code != "default" && id_for(&code).is_none() {
            exercise.notes.push(format!("Left out {folder}/, whose language is unknown."));
            continue;
        }
        let place = sources::setting(site, package, &folder, exercise)?;
        let (code, others): (Vec<_>, Vec<_>) = (sources::files_at(package, &folder)?.into_iter())
            .partition(|(path, _)| lang::is_code(path.as_str()));
        provided.extend((!code.is_empty()).then(|| place.clone()));
        for (path, bytes) in others {
            let name = paths::below(path.as_str(), &folder).to_owned();
            // Only a whole folder brings its sub-folders along.
            let setting = if code.is_empty() { place.clone() } else { paths::join(&place, &name) };
            let (first, known) = data.entry(name).or_insert((setting, bytes.clone()));
            if *known != bytes {
                let warning = format!("{path} is not used; every language gets the one in {first}");
                exercise.warnings.push(warning);
            }
        }
    }
    let files = data.into_values().map(|(setting, _)| setting).unique().collect_vec();
    for (key, places) in [("provided", provided), ("files", files)] {
        list(&places).into_iter().for_each(|places| exercise.settings[key] = value(places));
    }
    Ok(())
}
