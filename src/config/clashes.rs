//! Refuses files that cannot lie together in one working folder, on every system.

use super::{Table, data};
use crate::prelude::*;

/// A name in a working folder, and where it comes from.
type Claim<'a> = (&'a str, Claimant<'a>);

#[derive(Clone, Copy)]
enum Claimant<'a> {
    File(&'a DataSource),
    Key(&'static str),
}

pub fn check(at: &Table<'_>, problem: &Problem) -> Result<()> {
    let ProgramIo { input_file, output_file, .. } = &problem.io;
    let keys = [("input_file", input_file), ("output_file", output_file)];
    let named =
        keys.into_iter().filter_map(|(key, name)| Some((name.as_deref()?, Claimant::Key(key))));
    let mut shared = WorkingFolder::default();
    // Two settings never clash with each other: a program may well rewrite its input.
    named.for_each(|claim| shared.insert(claim));
    let check_given = |given: &DataSources| {
        let same = given.iter().find(|(name, _)| Some(name.as_str()) == input_file.as_deref());
        refuse_if(same, "holds the test's input (`input_file`)")
    };
    (check_given(&problem.data)
        .and_then(|()| shared.add(&problem.data, &WorkingFolder::default())))
    .and_then(|()| check_size(&problem.data, &DataSources::new()))
    .map_err(|why| at.error("files", why))?;

    for test in problem.output_tests().filter(|it| !(it.data.is_empty() && it.outputs.is_empty())) {
        let mut own = WorkingFolder::default();
        (check_given(&test.data).and_then(|()| own.add(&test.data, &shared)))
            .and_then(|()| check_size(&problem.data, &test.data))
            .map_err(in_file(test.place_for(CaseFile::Files)))?;
        let same =
            test.outputs.iter().find(|(name, _)| Some(name.as_str()) == output_file.as_deref());
        refuse_if(same, "is the `output_file`, whose contents belong in the test's .out")
            .and_then(|()| own.add(&test.outputs, &shared))
            .map_err(in_file(test.place_for(CaseFile::Outputs)))?;
    }
    Ok(())
}

fn refuse_if(file: Option<(&RelPath, &Arc<DataSource>)>, what: &str) -> Result<(), String> {
    let Some((name, source)) = file else { return Ok(()) };
    Err(format!("{} would be `{name}`, which {what}; rename one", source.path.display()))
}

fn check_size(shared: &DataSources, own: &DataSources) -> Result<(), String> {
    let kept = shared.iter().filter(|(name, _)| !own.contains_key(name));
    let sizes = kept.chain(own).map(|(_, source)| source.size);
    data::check_size(sizes.clone().count(), sizes.sum())
}

/// Each file and folder, by its path in lower case.
#[derive(Default)]
struct WorkingFolder<'a>(HashMap<String, (&'a str, Claim<'a>)>);

impl<'a> WorkingFolder<'a> {
    /// A file may replace one of the very same name, here or `beneath`.
    fn add(&mut self, files: &'a DataSources, beneath: &Self) -> Result<(), String> {
        for (name, source) in files {
            let claim = (name.as_str(), Claimant::File(source));
            [&*self, beneath].iter().try_for_each(|folder| folder.make_room(claim))?;
            self.insert(claim);
        }
        Ok(())
    }

    fn insert(&mut self, claim: Claim<'a>) {
        self.0.extend(parts(claim.0).map(|part| (part.to_lowercase(), (part, claim))));
    }

    fn make_room(&self, claim: Claim<'_>) -> Result<(), String> {
        for part in parts(claim.0) {
            let Some(&(taken, other)) = self.0.get(&part.to_lowercase()) else { continue };
            let why = if taken != part {
                format!("`{taken}` and `{part}` differ only by case, which not every system allows")
            } else if (taken == other.0) != (part == claim.0) {
                format!("`{part}` would be both a file and a folder")
            } else {
                continue;
            };
            return Err(format!("{why}; rename {} or {}", shown_as(other.1), shown_as(claim.1)));
        }
        Ok(())
    }
}

/// Each folder on the way to `name`, and then itself.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(at, _)| &name[..at]).chain([name])
}

fn shown_as(claimant: Claimant<'_>) -> String {
    match claimant {
        Claimant::File(source) => source.path.display().to_string(),
        Claimant::Key(key) => format!("the `{key}`"),
    }
}
