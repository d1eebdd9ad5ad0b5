//! Checks the `[problems.ID.groups.NAME]` tables.

use wildmatch::WildMatch;

use super::Table;
use super::file::GroupTable;
use super::values::Amount;
use crate::prelude::*;

type GroupTables = BTreeMap<String, GroupTable>;

/// In the file's order.
pub fn check(
    at: &Table<'_>,
    tables: &GroupTables,
    cases: &[Case],
    warnings: &mut Vec<String>,
) -> Result<Vec<CaseGroup>> {
    let group = |(name, table): (&str, &GroupTable)| {
        at.require_plain(name, &["groups", name])?;
        Ok(CaseGroup {
            name: name.to_owned(),
            cases: members(at, name, table, cases, warnings)?,
            all_or_nothing: table.all_or_nothing,
            needs: all_needs(at, name, tables)?,
        })
    };
    at.in_order("groups", tables).into_iter().map(group).collect()
}

/// Shares the `weight` of each group that has one among its cases.
pub fn weigh(
    at: &Table<'_>,
    tables: &GroupTables,
    groups: &[CaseGroup],
    cases: &mut [Case],
) -> Result<()> {
    let mut weighed: Vec<&CaseGroup> = Vec::new();
    for group in groups {
        let Some(Amount(weight)) = &tables[&group.name].weight else { continue };
        let error = |cause| at.source.error(&at.keys(&["groups", &group.name, "weight"]), cause);
        if let Some(other) = weighed.iter().find(|other| !other.cases.is_disjoint(&group.cases)) {
            let other = &other.name;
            return Err(error(format!(
                "group `{other}` has a weight and some of the same cases; remove one `weight`"
            )));
        }
        weighed.push(group);
        let members = cases.iter_mut().filter(|case| group.has(&case.name)).collect_vec();
        let total: Marks = members.iter().map(|case| case.weight.clone()).sum();
        if !total.is_zero() {
            members.into_iter().for_each(|it| it.weight = &it.weight * weight / total.clone());
        } else if !weight.is_zero() {
            return Err(error("all of its cases have weight 0; give one a weight".to_owned()));
        }
    }
    if !weighed.is_empty() && cases.iter().all(|case| case.weight.is_zero()) {
        return Err(at.error("groups", "every case has weight 0; give at least one a weight"));
    }
    Ok(())
}

fn members(
    at: &Table<'_>,
    name: &str,
    table: &GroupTable,
    cases: &[Case],
    warnings: &mut Vec<String>,
) -> Result<BTreeSet<String>> {
    let (mut members, mut idle) = (BTreeSet::new(), Vec::new());
    for pattern in &table.cases {
        let wanted = WildMatch::new(pattern);
        let mut matching = cases.iter().filter(|case| case.matches(&wanted)).peekable();
        if matching.peek().is_none() {
            idle.push(no_case_matches(at, pattern, cases));
        }
        members.extend(matching.map(|case| case.name.clone()));
    }
    let keys = at.keys(&["groups", name, "cases"]);
    if members.is_empty() {
        let why = idle.first().map_or("list names or patterns, such as [\"large-*\"]", |it| it);
        return Err(at.source.error(&keys, format!("group `{name}` is empty: {why}")));
    }
    warnings.extend(idle.iter().map(|message| at.source.describe(&keys, message)));
    Ok(members)
}

pub fn no_case_matches(at: &Table<'_>, pattern: &str, cases: &[Case]) -> String {
    let hint = suggestion(pattern, cases.iter().map(|case| case.name.as_str()));
    format!("no case of {} matches `{pattern}`{hint}", at.name)
}

/// The groups that `name` needs, then those that they need, and so on.
fn all_needs(at: &Table<'_>, name: &str, tables: &GroupTables) -> Result<Vec<String>> {
    let error = |group, cause| at.source.error(&at.keys(&["groups", group, "needs"]), cause);
    // Each group reached, with the place in this list of the one that needs it.
    let mut reached = vec![(name, None)];
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some(&(group, _)) = reached.get(next) {
        for needed in &tables[group].needs {
            if !tables.contains_key(needed) {
                let known = tables.keys().map(String::as_str);
                return Err(error(group, no_such("group", &shown(needed), known)));
            }
            if needed == name {
                let back = std::iter::successors(Some(next), |at| reached[*at].1).collect_vec();
                let cycle = back.iter().rev().map(|at| reached[*at].0).chain([name]).join(" → ");
                let cause = format!("these groups need each other in a cycle: {cycle}");
                return Err(error(name, format!("{cause}; take one out of a `needs` list")));
            }
            if seen.insert(needed) {
                reached.push((needed, Some(next)));
            }
        }
        next += 1;
    }
    Ok(reached[1..].iter().map(|(group, _)| (*group).to_owned()).collect())
}
