//! A pack's `grader.toml`. It is written anew from a list of harmless keys, so that no comment,
//! pattern or later setting can give a secret away.

use toml::{Table, Value};
use toml_edit::Key;

use super::{Packed, problems_of};
use crate::config::TomlFile;
use crate::prelude::*;

const PROBLEM_KEYS: &[&str] = &[
    "title",
    "main",
    "marks",
    "time_limit",
    "memory_limit",
    "output_limit",
    "process_limit",
    "disk_limit",
    "compare",
    "ignore_case",
    "ignore_punctuation",
    "float_tolerance",
    "any_order",
    "partial_credit",
    "raw_files",
    "crlf_input",
    "input_file",
    "args",
    "output_file",
    "allow_stdout",
    "check_stderr",
    "echo_input",
];
const ASSIGNMENT_KEYS: [&str; 2] = ["title", "compile_failure"];

pub fn rewrite(
    course: &Course,
    assignments: &[Assignment],
    packed: &[Packed<'_>],
) -> Result<String> {
    // Its format was checked when the course was loaded.
    let original: Table = TomlFile::read(&course.config, u32::MAX)?.parse()?;
    let copied = |section: &str, name: &str, keys: &[&'static str]| -> Vec<(&str, Value)> {
        let table = original.get(section).and_then(|tables| tables.get(name));
        keys.iter().filter_map(|key| Some((*key, table?.get(key)?.clone()))).collect()
    };
    let mut text = "# Written by grader from the course's own settings.\n".to_owned();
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
        text += &table(
            &["problems", id],
            [copied("problems", id, PROBLEM_KEYS), places(each)].concat(),
        );
        let cases = each.cases.iter().map(|case| (case.name.as_str(), case_settings(each, case)));
        let special = cases.filter(|(_, settings)| !settings.is_empty());
        let special = special.map(|(name, settings)| (name, settings.into()));
        text += &table(&["problems", id, "cases"], special.collect());
        text += &groups(each);
    }
    Ok(text)
}

fn places(packed: &Packed<'_>) -> Vec<(&'static str, Value)> {
    let mut entries = vec![("suite", packed.suite.clone().into())];
    entries.extend(packed.data.clone().map(|folder| ("files", vec![folder].into())));
    if !packed.provided.is_empty() {
        entries.push(("provided", packed.provided.clone().into()));
    }
    if !packed.libraries.is_empty() {
        entries.push(("libraries", packed.libraries.clone().into()));
    }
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

/// Whatever sets this case apart from the problem's others.
fn case_settings(packed: &Packed<'_>, test: &OutputTest) -> Table {
    let case_of = |test: &OutputTest| packed.problem.case(&test.name);
    let Some(case) = case_of(test) else { return Table::new() };
    let (own, usual) = (test.limits, packed.problem.limits);
    // Samples often weigh nothing, and a suite of them alone would have no mark to give.
    let has_weights =
        packed.cases.iter().filter_map(|test| case_of(test)).any(|case| !case.weight.is_zero());
    let settings: [(&str, bool, Value); 4] = [
        ("time_limit", own.cpu_ms != usual.cpu_ms, (own.cpu_ms as f64 / 1000.0).into()),
        ("memory_limit", own.memory_mib != usual.memory_mib, own.memory_mib.cast_signed().into()),
        ("weight", has_weights && case.weight != 1_u32.into(), case.weight.to_f64().into()),
        ("hidden", case.hidden, true.into()),
    ];
    let special = settings.into_iter().filter(|(_, is_special, _)| *is_special);
    special.map(|(key, _, value)| (key.to_owned(), value)).collect()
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
        let rewritten = ["suite", "files", "provided", "libraries", "checker", "cases", "groups"];
        let kept_back = [
            "manual",
            "reference",
            "reference_main",
            "generator",
            "validator",
            "solutions",
            "trust_setup",
        ];
        let schema = crate::config::schema().to_value();
        let keys_of = |table: &str| -> Vec<&str> {
            let keys = schema["$defs"][table]["properties"].as_object().unwrap().keys();
            let mut keys: Vec<&str> = keys.map(String::as_str).collect();
            keys.sort_unstable();
            keys
        };
        let mut handled = [PROBLEM_KEYS, &rewritten, &kept_back].concat();
        handled.sort_unstable();
        assert_eq!(keys_of("ProblemTable"), handled);
        assert_eq!(keys_of("CaseTable"), ["hidden", "memory_limit", "time_limit", "weight"]);
        assert_eq!(keys_of("GroupTable"), ["all_or_nothing", "cases", "needs"]);
    }
}
