//! A pack's settings for languages, without the paths that only the course's own machine has.

use super::{Pack, Packed};
use crate::lang::{self, SettingKind};
use crate::prelude::*;

/// By language, with no table for one that has nothing to say.
pub type TablesById = Vec<(&'static str, toml::Table)>;

impl Pack {
    /// The ids of the languages that the `problem`'s work and checker may be in.
    fn languages_of(&self, problem: &Problem) -> impl Iterator<Item = &'static str> {
        let checker = self.checkers.get(&problem.id).copied();
        let ids = lang::profiles().map(|profile| profile.id);
        ids.filter(move |id| problem.languages.accepts(id) || checker == Some(*id))
    }

    /// Adds the course's own scripts that the settings name, and warns of what is left behind.
    pub(super) fn add_languages(&mut self, problem: &Problem) -> Result<()> {
        for id in self.languages_of(problem).collect_vec() {
            let settings = problem.languages.settings_of(id);
            for script in lang::with_id(id).scripts_in_course(settings) {
                self.add(script.as_str(), &read_file(&script.under(&settings.course))?)?;
            }
            let dropped =
                settings.values.iter().filter(|(key, it)| is_local(id, key, it, &settings.course));
            let warning = |(key, _)| {
                format!(
                    "`{key}` in [languages.{id}] is a path on this machine, so the pack leaves it \
                     out and uses what is on the PATH"
                )
            };
            let new = dropped.map(warning).filter(|it| !self.warnings.contains(it)).collect_vec();
            self.warnings.extend(new);
        }
        Ok(())
    }

    /// The `[languages.ID]` tables that the packed problems need.
    pub(super) fn course_tables(&self, course: &Course, packed: &[Packed<'_>]) -> TablesById {
        let is_used = |id: &str| packed.iter().any(|it| self.languages_of(it.problem).contains(id));
        let used = course.languages.iter().filter(|(id, _)| is_used(id));
        let tables = used
            .map(|(id, settings)| (*id, portable(id, &settings.course, settings.values.iter())));
        tables.filter(|(_, table)| !table.is_empty()).collect()
    }
}

/// A problem's `languages`, with the settings in which it differs from the course.
pub fn choice(course: &Course, problem: &Problem) -> Option<toml::Value> {
    let own = |id: &'static str| {
        let usual = course.languages.get(id).unwrap_or(&USUAL_SETTINGS);
        let LanguageSettings { values, course } = problem.languages.settings_of(id);
        let all = values.iter();
        (id, portable(id, course, all.filter(|(key, value)| usual.values.get(*key) != Some(value))))
    };
    let ids = problem.languages.accepted.as_ref()?;
    let tables: TablesById = ids.iter().copied().map(own).collect();
    Some(match tables.iter().all(|(_, table)| table.is_empty()) {
        true => ids.clone().into(),
        false => BTreeMap::from_iter(tables).into(),
    })
}

fn portable<'a>(
    id: &'static str,
    course: &Path,
    values: impl Iterator<Item = (&'a &'static str, &'a SettingValue)>,
) -> toml::Table {
    let kept: BTreeMap<_, _> =
        values.filter(|(key, value)| !is_local(id, key, value, course)).collect();
    toml::Table::try_from(kept).expect("settings are plain data")
}

fn is_local(id: &'static str, name: &str, value: &SettingValue, course: &Path) -> bool {
    let key = lang::with_id(id).profile().settings.iter().find(|key| key.name == name);
    match (key.map(|key| key.kind), value) {
        (Some(SettingKind::Program), SettingValue::Text(written)) => {
            lang::is_a_path(written) || course.join(written).is_dir()
        }
        _ => false,
    }
}
