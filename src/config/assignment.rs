//! Checks one `[assignments.NAME]` table.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, tz};

use super::file::AssignmentTable;
use super::values::{Amount, Moment};
use super::{Table, parse_time};
use crate::prelude::*;

pub fn check(at: &Table<'_>, table: &AssignmentTable, all: &[Problem]) -> Result<Assignment> {
    at.check_name()?;
    let problems: Vec<Problem> = match &table.problems {
        Some(ids) => select(at, &["problems"], ids, all)?.into_iter().cloned().collect(),
        None => all.to_vec(),
    };
    let mut levels = Vec::new();
    for (name, ids) in at.in_order("levels", &table.levels) {
        select(at, &["levels", name], ids, &problems)?;
        levels.push(Level { name: name.to_owned(), problems: ids.clone() });
    }
    levels.sort_by_key(|level| level.problems.len());
    Ok(Assignment {
        name: at.name.to_owned(),
        title: table.title.clone().unwrap_or_else(|| at.name.to_owned()),
        revision: at.source.revision(),
        problems,
        lists_problems: table.problems.is_some(),
        manual: at.manual(&table.manual)?,
        levels,
        policy: policy(at, table)?,
        rubric: table.rubric.as_deref().map(|path| at.path(path)),
        marks_folder: table.marks_folder.as_deref().map(|path| at.path(path)),
    })
}

pub fn select<'a>(
    at: &Table<'_>,
    keys: &[&str],
    ids: &[String],
    problems: &'a [Problem],
) -> Result<Vec<&'a Problem>> {
    let refuse = |message: String| at.source.error(&at.keys(keys), message);
    let known = || problems.iter().map(|problem| problem.id.as_str());
    if ids.is_empty() {
        return Err(refuse("the list is empty; name at least one problem".to_owned()));
    }
    let mut selected: Vec<&Problem> = Vec::new();
    for id in ids {
        if selected.iter().any(|problem| problem.id == *id) {
            return Err(refuse(format!("`{id}` is listed twice; remove one")));
        }
        let found = problems.iter().find(|problem| problem.id == *id);
        selected.push(found.ok_or_else(|| refuse(no_such("problem", id, known())))?);
    }
    Ok(selected)
}

fn policy(at: &Table<'_>, table: &AssignmentTable) -> Result<Policy> {
    let time_zone = time_zone(at, table)?;
    let moment = |key: &str, moment: &Option<Moment>| {
        (moment.as_ref().map(|moment| parse_time(&moment.0, &time_zone)).transpose())
            .map_err(|cause| at.error(key, cause))
    };
    let (due, cut_off) = (moment("due", &table.due)?, moment("cut_off", &table.cut_off)?);
    if due.zip(cut_off).is_some_and(|(due, cut_off)| cut_off.time < due.time) {
        return Err(at.error("cut_off", "the cut-off is before `due`; move one of them"));
    }
    let needs_due = [
        ("late_penalty", table.late_penalty.is_some()),
        ("grace_minutes", table.grace_minutes.is_some()),
        ("uploads", table.uploads == UploadRule::LatestOnTime),
    ];
    if let Some((key, _)) = needs_due.iter().find(|(_, is_set)| *is_set && due.is_none()) {
        let cause = format!("this `{key}` needs a deadline; add `due = \"2027-01-29 16:00\"`");
        return Err(at.error(key, cause));
    }
    let all = Marks::from(100_u32);
    let percent = |key: &str, amount: &Option<Amount>| match amount {
        Some(Amount(percent)) if *percent > all => {
            Err(at.error(key, "a percentage cannot be above 100"))
        }
        _ => Ok(amount.clone().map(|amount| amount.0)),
    };
    let max_percent = percent("late_max", &table.late_max)?.unwrap_or_else(|| all.clone());
    let (per, of) = (table.late_per, table.late_of);
    let late_penalty = percent("late_penalty", &table.late_penalty)?.map(|percent| LatePenalty {
        percent,
        per,
        of,
        max_percent,
    });
    Ok(Policy {
        time_zone,
        due,
        grace: SignedDuration::from_mins(table.grace_minutes.unwrap_or(0).into()),
        cut_off,
        late_penalty,
        compile_failure: table.compile_failure,
        uploads: table.uploads,
    })
}

/// Never the machine's own zone, which would let the same work be late on one laptop only.
fn time_zone(at: &Table<'_>, table: &AssignmentTable) -> Result<TimeZone> {
    if let Some(name) = &table.time_zone {
        return TimeZone::get(name).map_err(|_| {
            let known: Vec<String> = tz::db().available().map(|name| name.to_string()).collect();
            let hint = suggestion(name, known.iter().map(String::as_str));
            let cause = format!("`{name}` is not a time zone such as \"America/Toronto\"{hint}");
            at.error("time_zone", cause)
        });
    }
    match [("due", &table.due), ("cut_off", &table.cut_off)]
        .iter()
        .find_map(|(key, moment)| Some((key, moment.as_ref()?)))
    {
        None => Ok(TimeZone::UTC),
        Some((key, moment)) => (moment.zone()).ok_or_else(|| {
            let cause = "this time has no zone; add one, such as `time_zone = \"America/Toronto\"`";
            at.error(key, cause)
        }),
    }
}
