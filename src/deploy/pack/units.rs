//! A problem's unit tests in a pack, with the framework that they run on.

use super::{Audience, Pack, Secrets};
use crate::intake::{self, Wanted};
use crate::lang::{self, Framework, Libraries, Provided};
use crate::prelude::*;

/// The problem's suite, with only the files and the text that `audience` may have.
pub fn suite_for(problem: &Problem, audience: Audience) -> Option<UnitSuite> {
    let suite = problem.unit_tests.as_deref()?;
    Some(match audience {
        Audience::Students => {
            UnitSuite { files: lang::visible_tests(problem, suite), ..suite.clone() }
        }
        Audience::Autograder => suite.clone(),
    })
}

/// A provided file may be among the tests too, and must then lose its hidden ones.
pub fn provided_as_in(packed: &UnitSuite, problem: &Problem, provided: &mut Provided) {
    for (path, whole) in problem.unit_tests.iter().flat_map(|suite| &suite.files) {
        provided.files.retain(|own, bytes| {
            let is_same = own.file_name() == path.file_name() && bytes == whole;
            !is_same || packed.files.get(path).map(|shown| *bytes = shown.clone()).is_some()
        });
    }
}

impl Pack {
    /// `suite` is from [`suite_for`]. Gives the `unit_tests` setting, and adds to `libraries`.
    pub(super) fn add_unit_tests(
        &mut self,
        problem: &Problem,
        suite: &UnitSuite,
        secrets: &Secrets,
        libraries: &mut Vec<String>,
    ) -> Result<toml::Value> {
        secrets.check_unit_tests(suite)?;
        // Under its id alone, a problem called `test` would be taken for a project's test folder.
        let project = format!("unit-tests/for-{}", problem.id);
        for (path, bytes) in &suite.files {
            self.add(&format!("{project}/{path}"), bytes)?;
        }
        let given = intake::load_libraries(&problem.libraries)?;
        if lang::unit_testing(suite).packs_frameworks() {
            let settings = problem.languages.settings_of(suite.language);
            libraries.extend(self.add_frameworks(suite, &given, settings)?);
        }
        self.add_parts(problem, suite, &given)?;
        let setting = |place: &PathBuf| {
            let inside = place.strip_prefix(&suite.project).unwrap_or(Path::new(""));
            [project.as_str().into()]
                .into_iter()
                .chain(inside.iter().map(|it| it.to_string_lossy()))
                .join("/")
        };
        let is_packed = |place: &&PathBuf| {
            suite.files.keys().any(|path| path.under(&suite.project).starts_with(place))
        };
        Ok(match &suite.places[..] {
            [only] => setting(only).into(),
            places => places.iter().filter(is_packed).map(setting).collect_vec().into(),
        })
    }

    /// Gives their folders, which problems on the same version share.
    fn add_frameworks(
        &mut self,
        suite: &UnitSuite,
        given: &Libraries,
        settings: &LanguageSettings,
    ) -> Result<Vec<String>> {
        let (mut folders, mut seen) = (Vec::new(), HashSet::new());
        for framework in lang::unit_testing(suite).frameworks(suite, given, settings)? {
            let Framework { name, version, mut installed, .. } = framework;
            installed.retain(|path, _| seen.insert(path.clone()));
            let name = words_of(name).map(str::to_lowercase).chain(version).join("-");
            let folder = format!("frameworks/{name}");
            for (path, bytes) in &installed {
                self.add(&format!("{folder}/{path}"), bytes)?;
            }
            folders.extend((!installed.is_empty()).then_some(folder));
        }
        Ok(folders)
    }

    fn add_parts(&mut self, problem: &Problem, suite: &UnitSuite, given: &Libraries) -> Result<()> {
        let provided = intake::load_provided(problem, given)?;
        let wanted = Wanted::of(problem, given, &provided);
        let whole = problem.unit_tests.as_deref().unwrap_or(suite);
        let tests = intake::load_tests(wanted, problem, whole, suite.files.clone(), false)?;
        let parts = tests.test_entry.iter().flat_map(|entry| entry.likely_parts());
        let files = parts.map(|part| lang::with_id(suite.language).file_for(part));
        self.parts.entry(problem.id.clone()).or_default().extend(files);
        Ok(())
    }
}
