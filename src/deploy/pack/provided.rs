//! A problem's provided code in a pack.

use toml::{Table, Value};

use super::units::provided_as_in;
use super::{Audience, Pack, Secrets};
use crate::intake::{self, Wanted};
use crate::lang;
use crate::prelude::*;

impl Pack {
    /// Gives the entries of its `provided` setting; `None` if students could not build it.
    pub(super) fn add_provided(
        &mut self,
        problem: &Problem,
        units: Option<&UnitSuite>,
        secrets: &Secrets,
        audience: Audience,
    ) -> Result<Option<Vec<Value>>> {
        let libraries = intake::load_libraries(&problem.libraries)?;
        let mut provided = intake::load_provided(problem, &libraries)?;
        units.iter().for_each(|units| provided_as_in(units, problem, &mut provided));
        let provided = &provided;
        let wanted = Wanted::of(problem, &libraries, provided);
        let used = wanted.drivers().flat_map(|it| &it.files).collect_vec();
        // Without a driver, a student's own program may use any of it.
        // So may unit tests.
        let is_needed = |path: &RelPath| used.is_empty() || units.is_some() || used.contains(&path);
        if audience == Audience::Students && provided.hidden.iter().any(is_needed) {
            return Ok(None);
        }
        secrets.check_provided(problem, provided)?;
        let parts = wanted
            .drivers()
            .flat_map(|it| it.parts.iter().map(|part| lang::with_id(it.language).file_for(part)));
        self.parts.insert(problem.id.clone(), parts.collect());
        let mut folders = BTreeSet::new();
        for (path, bytes) in &provided.files {
            let is_hidden = provided.hidden.contains(path);
            if !is_hidden || audience == Audience::Autograder {
                let folder =
                    format!("{}/{}", if is_hidden { "hidden" } else { "provided" }, problem.id);
                self.add(&format!("{folder}/{path}"), bytes)?;
                folders.insert((is_hidden, folder));
            }
        }
        let entry = |(is_hidden, folder): (bool, String)| match is_hidden {
            true => {
                Table::from_iter([("path".into(), folder.into()), ("hidden".into(), true.into())])
                    .into()
            }
            false => folder.into(),
        };
        Ok(Some(folders.into_iter().map(entry).collect()))
    }
}
