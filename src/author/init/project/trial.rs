//! Runs the tests on what may be the solution, in a copy, before anything is written.

use std::time::Instant;

use toml_edit::{Item, Table, Value};

use super::marks::set_for_case;
use crate::author::init::check::check_all;
use crate::author::init::exercise::{Exercise, Site};
use crate::author::init::settings::SettingsText;
use crate::author::init::writing::{copy_into, write_all};
use crate::exec::Scratch;
use crate::prelude::*;
use crate::workspace::{CONFIG_NAME, Selection, Silent, Workspace};

const ID: &str = "p1";
const PATH_KEYS: [&str; 5] = ["unit_tests", "provided", "libraries", "crates", "reference"];

/// A project's tests have no time limit, so a few may need more than the usual one.
const MOST_SLOW_TESTS: usize = 3;
const PATIENCE_SECONDS: i64 = 30;
/// Students may take this many times as long as the solution.
const MARGIN: u64 = 3;

pub struct ProjectTrial<'a> {
    pub site: &'a Site<'a>,
    /// What the tests read, beyond the places that the settings name.
    pub beside: Vec<String>,
}

impl ProjectTrial<'_> {
    /// How the `reference` does, once the tests that it is too slow for have been given more time.
    /// `None` if it cannot be graded.
    pub fn run(&self, exercise: &mut Exercise) -> Result<Option<ProblemRecord>> {
        let mut files = exercise.files.clone();
        let named = PATH_KEYS.iter().filter_map(|key| exercise.settings.get(key)?.as_value());
        for place in named.flat_map(paths_in).chain(self.beside.iter().map(String::as_str)) {
            if self.site.root.join(place).exists() {
                copy_into(&mut files, &self.site.root.join(place), place)?;
            }
        }
        let copy = Scratch::new()?;
        write_all(copy.path(), &files)?;
        let _busy = self.site.observer.progress("Running the tests".to_owned(), None);
        let Some(first) = self.grade(copy.path(), exercise.settings.clone())? else {
            return Ok(None);
        };

        let slow = first.cases.iter().filter(|case| case.verdict == Verdict::TimeLimit);
        let slow = slow.map(|case| case.name.as_str()).collect_vec();
        let is_only_slow = first.passed() + slow.len() == first.cases.len() && first.passed() > 0;
        if slow.is_empty() || slow.len() > MOST_SLOW_TESTS || !is_only_slow {
            return Ok(Some(first));
        }
        let mut patient = exercise.settings.clone();
        slow.iter()
            .for_each(|name| set_for_case(&mut patient, name, "time_limit", PATIENCE_SECONDS));
        let start = Instant::now();
        let Some(second) = self.grade(copy.path(), patient)?.filter(ProblemRecord::is_solved)
        else {
            return Ok(Some(first));
        };
        // The clock also counts a test that mostly waits, and the other tests' runs were kept.
        let seconds = (start.elapsed().as_secs() + 1) * MARGIN;
        let seconds = seconds.next_multiple_of(10).cast_signed();
        slow.iter()
            .for_each(|name| set_for_case(&mut exercise.settings, name, "time_limit", seconds));
        exercise.notes.push(format!(
            "The solution needs more than the usual time for {}, so `cases` allows {seconds} s.",
            listed(slow)
        ));
        Ok(Some(second))
    }

    fn grade(&self, folder: &Path, problem: Table) -> Result<Option<ProblemRecord>> {
        let mut settings = SettingsText::new();
        let languages = self.site.languages.and_then(Item::as_table_like);
        for (id, table) in languages.iter().flat_map(|it| it.iter()) {
            table
                .clone()
                .into_table()
                .into_iter()
                .for_each(|it| settings.add_table("languages", id, it));
        }
        settings.add_table("problems", ID, problem);
        let config = folder.join(CONFIG_NAME);
        std::fs::write(&config, settings.bytes()).map_err(cannot("write", &config))?;
        // Whatever stops it here is reported when the course itself is opened and checked.
        let selection = Selection { config: Some(&config), ..Selection::default() };
        let Ok(workspace) = Workspace::open(selection, &Silent) else { return Ok(None) };
        let check = check_all(&workspace, &[ID.to_owned()], self.site.options)?.pop();
        let record = check.and_then(|it| it.result.ok().flatten());
        Ok(record.filter(|it| matches!(it.status, Status::Graded | Status::CompileError)))
    }
}

fn paths_in(setting: &Value) -> Vec<&str> {
    match setting {
        Value::Array(all) => all.iter().flat_map(paths_in).collect(),
        Value::InlineTable(table) => table.get("path").map(paths_in).unwrap_or_default(),
        one => Vec::from_iter(one.as_str()),
    }
}
