//! A pack's `grader.toml`. It is written anew from a list of harmless keys, so that no comment,
//! pattern or later setting can give a secret away.

use toml::{Table, Value};
use toml_edit::Key;

use super::languages::{self, TablesById};
use super::style::{self, STYLE_KEYS};
use super::{Packed, case_settings, problems_of};
use crate::config::{OUTPUT_KEYS, TomlFile};
use crate::prelude::*;

const PROBLEM_KEYS: &[&str] = &[
    "title",
    "marks",
    "time_limit",
    "stop_after_timeouts",
    "memory_limit",
    "output_limit",
    "process_limit",
    "disk_limit",
    "forbid",
    "require",
    "rule_deduction",
];
const UNIT_KEYS: [&str; 2] = ["run_disabled", "shared_state"];
const ASSIGNMENT_KEYS: [&str; 2] = ["title", "compile_failure"];

pub fn rewrite(
    course: &Course,
    assignments: &[Assignment],
    packed: &[Packed<'_>],
    languages: TablesById,
) -> Result<String> {
    // Its format was checked when the course was loaded.
    let original: Table = TomlFile::read(&course.config, u32::MAX)?.parse()?;
    let copied = |section: &str, name: &str, keys: &[&'static str]| -> Vec<(&str, Value)> {
        let table = original.get(section).and_then(|tables| tables.get(name));
        keys.iter().filter_map(|key| Some((*key, table?.get(key)?.clone()))).collect()
    };
    let mut text = "# Written by grader from the course's own settings.\n".to_owned();
    for (id, settings) in &languages {
        let entries = settings.iter().map(|(key, value)| (&**key, value.clone()));
        text += &table(&["languages", id], entries.collect());
    }
    for assignment in assignments {
        let name = assignment.name.as_str();
        let ids: Vec<&str> = problems_of(assignment, packed).iter().map(|it| &*it.id).collect();
        if ids.is_empty() {
            continue;
        }
        let levels = (assignment.levels.iter())
            .filter(|level| level.problems.iter().all(|id| ids.contains(&id.as_str())))
            .map(|level| (level.name.as_str(), level.problems.clone().into()));
        let mut entries = copied("assignments", name, &ASSIGNMENT_KEYS);
        entries.push(("problems", ids.clone().into()));
        text += &table(&["assignments", name], entries);
        text += &table(&["assignments", name, "levels"], levels.collect());
    }
    for each in packed {
        let id = each.problem.id.as_str();
        let mut entries = copied("problems", id, PROBLEM_KEYS);
        entries.extend(languages::choice(course, each.problem).map(|it| ("languages", it)));
        if each.suite.is_some() {
            entries.extend(copied("problems", id, &OUTPUT_KEYS));
        }
        if let Some(units) = each.problem.unit_tests.as_ref().filter(|_| each.unit_tests.is_some())
        {
            entries.extend(copied("problems", id, &UNIT_KEYS));
            // Students cannot act on the warning that the setting's absence brings.
            let is_settled = entries.iter().any(|(key, _)| *key == "run_disabled");
            if !is_settled && units.tests.iter().any(|test| test.is_disabled) {
                entries.push(("run_disabled", false.into()));
            }
        }
        text += &table(&["problems", id], [entries, places(each)].concat());
        let cases = case_settings::of(each);
        let cases = cases.iter().map(|(name, settings)| (&**name, settings.clone().into()));
        text += &table(&["problems", id, "cases"], cases.collect());
        text += &groups(each);
    }
    for checker in style::checkers(packed) {
        let entries = [copied("style", &checker.id, &STYLE_KEYS), style::places(checker, packed)];
        text += &table(&["style", &checker.id], entries.concat());
    }
    Ok(text)
}

fn places(packed: &Packed<'_>) -> Vec<(&'static str, Value)> {
    let mut entries = Vec::from_iter(packed.suite.clone().map(|it| ("suite", it.into())));
    entries.extend(packed.unit_tests.clone().map(|place| ("unit_tests", place)));
    entries.extend(packed.data.clone().map(|folder| ("files", vec![folder].into())));
    if !packed.provided.is_empty() {
        entries.push(("provided", packed.provided.clone().into()));
    }
    if !packed.libraries.is_empty() {
        entries.push(("libraries", packed.libraries.clone().into()));
    }
    entries.extend(packed.crates.clone().map(|folder| ("crates", folder.into())));
    if let Some(tool) = &packed.checker {
        let mut checker = Table::new();
        checker.insert("path".into(), tool.path.display().to_string().into());
        checker.extend(tool.main.clone().map(|main| ("main".into(), main.into())));
        if !tool.args.is_empty() {
            checker.insert("args".into(), tool.args.clone().into());
        }
        entries.push(("checker", checker.into()));
    }
    entries
}

/// Each group that has a case in the pack, with its cases by name. It still needs the groups that
/// it needed through one that is left out.
fn groups(packed: &Packed<'_>) -> String {
    let Problem { id, groups, .. } = packed.problem;
    let members = |group: &CaseGroup| {
        packed.cases.iter().map(|case| case.name.as_str()).filter(|it| group.has(it)).collect_vec()
    };
    let kept = groups.iter().filter(|group| !members(group).is_empty()).collect_vec();
    let settings = |group: &&CaseGroup| {
        let needs = group.needs.iter().filter(|name| kept.iter().any(|it| it.name == **name));
        let entries = vec![
            ("cases", members(group).into()),
            ("all_or_nothing", group.all_or_nothing.into()),
            ("needs", needs.cloned().collect_vec().into()),
        ];
        table(&["problems", id, "groups", &group.name], entries)
    };
    kept.iter().map(settings).collect()
}

/// Nothing at all if there are no entries.
fn table(name: &[&str], entries: Vec<(&str, Value)>) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let name = name.iter().map(|part| Key::new(*part).to_string()).join(".");
    let lines = entries.iter().map(|(key, value)| format!("{} = {value}\n", Key::new(*key)));
    format!("\n[{}]\n{}", name, lines.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A new setting that decides verdicts must reach packs, or students would be judged otherwise.
    #[test]
    fn every_setting_of_a_problem_is_copied_rewritten_or_kept_back() {
        let rewritten = [
            "languages",
            "suite",
            "names",
            "unit_tests",
            "files",
            "provided",
            "libraries",
            "crates",
            "checker",
            "cases",
            "groups",
        ];
        let kept_back = [
            "layout",
            "manual",
            "reference",
            "reference_main",
            "generator",
            "validator",
            "solutions",
            "trust_setup",
            "timed",
            "show_diagnosis",
        ];
        let schema = crate::config::schema().to_value();
        let keys_of = |table: &str| -> Vec<&str> {
            let keys = schema["$defs"][table]["properties"].as_object().unwrap().keys();
            let mut keys: Vec<&str> = keys.map(String::as_str).collect();
            keys.sort_unstable();
            keys
        };
        let mut handled = [PROBLEM_KEYS, &OUTPUT_KEYS, &UNIT_KEYS, &rewritten, &kept_back].concat();
        handled.sort_unstable();
        assert_eq!(keys_of("ProblemTable"), handled);
        let of_a_case = "args checker_args full_score hidden memory_limit time_limit \
                         validator_args weight";
        assert_eq!(keys_of("CaseTable").join(" "), of_a_case);
        let others = ["files", "problems", "rubric", "gradescope_packages"];
        let of_a_checker = STYLE_KEYS.into_iter().chain(others).sorted().collect_vec();
        assert_eq!(keys_of("StyleTable"), of_a_checker);
        assert_eq!(keys_of("GroupTable"), ["all_or_nothing", "cases", "needs", "weight"]);
    }
}
