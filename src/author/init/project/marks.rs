//! Which of a project's tests are marked, and what they are worth.

use toml_edit::{InlineTable, Table, Value, value};

use crate::author::init::exercise::Exercise;
use crate::prelude::*;

pub fn choose_tests<'t>(exercise: &mut Exercise, all: &'t [UnitTest]) -> Vec<&'t UnitTest> {
    let disabled = all.iter().filter(|test| test.is_disabled).count();
    // An exercise that is done one test at a time starts with only the first enabled.
    let runs_disabled = disabled * 2 >= all.len();
    if disabled > 0 {
        exercise.settings["run_disabled"] = value(runs_disabled);
        let are = if disabled == 1 { "is" } else { "are" };
        let fate = if runs_disabled { "marked all the same" } else { "left out" };
        exercise.notes.push(format!(
            "Of its {}, {disabled} {are} disabled or ignored, and {are} {fate}; `run_disabled` changes that.",
            count(all.len(), "test")
        ));
    }
    let tests = all.iter().filter(|test| runs_disabled || !test.is_disabled).collect_vec();
    for test in &tests {
        let Some(Err(why)) = &test.weight else { continue };
        set_for_case(&mut exercise.settings, &test.name, "weight", 1);
        exercise.warnings.push(format!(
            "the weight of {} {why}, so it is 1 for now; correct it in `cases`, and then `marks`",
            shown(&test.name)
        ));
    }
    let hidden = tests.iter().filter(|test| test.is_hidden).count();
    if hidden > 0 {
        exercise
            .notes
            .push(format!("The tests' own settings hide {hidden} of them from students."));
    }
    tests
}

/// Where tests have weights of their own, each is worth just that, and a test of output is worth 1.
pub fn add(exercise: &mut Exercise, tests: &[&UnitTest], outputs: usize) {
    if tests.iter().all(|test| test.weight.is_none()) {
        return;
    }
    let weight =
        |test: &&UnitTest| test.weight.clone().and_then(Result::ok).unwrap_or(1_u32.into());
    let marks: Marks = tests.iter().map(weight).chain([outputs.into()]).sum();
    let exact = marks.rounded(4);
    let whole = exact.to_string().parse::<i64>().ok().filter(|_| exact == marks.rounded(0));
    exercise.settings["marks"] = value(whole.map_or(exact.to_f64().into(), Value::from));
    let others = if outputs > 0 { ", with 1 for each test of output," } else { "" };
    exercise.notes.push(format!("The tests' own weights{others} add up to {marks} marks."));
}

pub fn set_for_case(settings: &mut Table, name: &str, key: &str, to: i64) {
    let mut dotted = Table::new();
    dotted.set_dotted(true);
    let case = &mut settings.entry("cases").or_insert(dotted.into())[name];
    case.or_insert(value(InlineTable::new()))[key] = value(to);
}
