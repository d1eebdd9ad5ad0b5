//! Lays out a suite with the modules that it asks of one student.

use super::names::{SuiteNames, imports_in};
use super::selector::STARTER_ENDING;
use super::sorting::{
    ModuleUse, computes_names, example_lines, is_from_outside, is_made_for_tests, uses_of,
};
use super::{by_path, doctests};
use crate::lang::provided::{Provided, ProvidedContext, ProvidedEntry};
use crate::lang::python::layout::{PythonLayout, provided_module};
use crate::lang::python::modules::{PythonModules, is_among, module_name, module_names, place_of};
use crate::lang::python::names::serves_tests;
use crate::lang::python::profile::{PROFILE, PyTestPlan, PythonEntry, PythonStart};
use crate::lang::survey::{Clash, Driven, Replaced};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

pub fn entry(provided: &Provided, libraries: &Libraries) -> ProvidedEntry {
    let asked = asked_of_students(provided, &module_names(&libraries.files));
    let (standard, own): (Vec<_>, Vec<_>) =
        asked.iter().partition(|it| is_from_outside(&it.name[0]));
    let named = |uses: Vec<&ModuleUse>| {
        uses.into_iter().filter_map(|it| it.name.last()).unique().cloned().collect()
    };
    let first = provided.with_tests.first().or(provided.files.keys().next());
    ProvidedEntry {
        language: PROFILE.id,
        path: first.cloned().or_else(|| RelPath::new("tests")).expect("that is a plain name"),
        names: provided
            .with_tests
            .iter()
            .filter(|it| PROFILE.is_source(it.as_str()))
            .map(|it| paths::stem(it.as_str()).to_owned())
            .collect(),
        class: None,
        has_main: true,
        files: provided.files.keys().filter(|it| PROFILE.is_source(it.as_str())).cloned().collect(),
        possible_parts: named(standard),
        parts: named(own),
    }
}

/// The modules that the course's files name and lack, and that a student's file could be.
fn asked_of_students(provided: &Provided, in_libraries: &BTreeSet<String>) -> Vec<ModuleUse> {
    let names = SuiteNames::read(&provided.files);
    let mut uses =
        (0..names.modules.len()).flat_map(|module| uses_of(&names, module)).collect_vec();
    let plain = |name: Vec<&str>, member: Option<&str>| ModuleUse {
        name: name.into_iter().map(str::to_owned).collect(),
        member: member.map(str::to_owned),
        found: None,
    };
    for path in provided.with_tests.iter().filter(|it| !PROFILE.is_source(it.as_str())) {
        let starter = path.as_str().strip_suffix(STARTER_ENDING);
        uses.extend(starter.map(|it| plain(vec![paths::stem(it)], None)));
        let text = String::from_utf8_lossy(&provided.files[path]);
        let examples = doctests::examples_in(path.as_str(), &text);
        let imports =
            examples.iter().flat_map(|it| example_lines(it.text)).flat_map(|it| imports_in(&it));
        uses.extend(
            imports
                .filter(|it| it.level == 0 && !it.module.is_empty())
                .map(|it| plain(it.module, it.member)),
        );
    }
    let supplied = module_names(&provided.files);
    uses.retain(|it| {
        let name = it.name.join(".");
        it.found.is_none()
            && !serves_tests(&it.name[0])
            && !is_among(&name, in_libraries)
            && !is_among(&name, &supplied)
            && provided_module(&provided.files, &name).is_none()
    });
    uses
}

pub fn drive<'a>(
    modules: &PythonModules<'a>,
    given: ProvidedContext<'a>,
    tests: &'a ProvidedEntry,
) -> Result<Driven, Clash> {
    let provided = given.provided;
    let asked = asked_of_students(provided, &modules.in_libraries);
    let mut layout = PythonLayout::new(modules, given);
    for path in provided.tests.iter().filter(|it| PROFILE.is_source(it.as_str())) {
        layout.add_provided(path.clone(), path);
    }
    asked.iter().try_for_each(|module| add_asked(&mut layout, modules, module, given.chosen))?;
    let own = asked
        .iter()
        .filter(|it| !is_from_outside(&it.name[0]))
        .map(|it| it.name.join("."))
        .collect_vec();
    let is_unasked = |path: &&RelPath| {
        !own.iter().any(|it| it.rsplit('.').next() == Some(paths::stem(path.as_str())))
    };
    let chosen = given.chosen.filter(is_unasked).and_then(|it| modules.own.get_key_value(it));
    if let Some(((path, _), place)) =
        chosen.zip(own.iter().find(|it| !layout.has(it)).and_then(|it| place_of(it, false)))
    {
        layout.add_own(place, path);
    }
    layout.follow()?;
    let names = SuiteNames::read(provided.files.iter().filter(|it| provided.tests.contains(it.0)));
    // Where a module is lacking, another file may be it under a wrong name, and must stay unused.
    let has_all = || {
        asked.iter().all(|it| is_from_outside(&it.name[0]) || layout.has_within(&it.name.join(".")))
    };
    if own.is_empty() || (computes_names(&names) && has_all()) {
        add_every_module(&mut layout, modules)?;
    }
    let start = PythonStart { file: tests.path.clone(), optional: layout.optional.clone() };
    let mut assembled = layout.finish(EntryPoint::new(&()));
    let program = &mut assembled.program;
    for path in provided.tests.iter().filter(|it| !PROFILE.is_source(it.as_str())) {
        provided.add_to(program, path, path.clone(), provided.files[path].clone());
    }
    let supplied = program.provided.iter().map(module_name).collect();
    let outermost = |name: &String| {
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        ends.map(|end| name[..end].to_owned()).find(|it| !is_among(it, &supplied))
    };
    let written = program
        .files
        .keys()
        .filter(|it| !program.provided.contains(it))
        .map(module_name)
        .collect_vec();
    let plan = PyTestPlan {
        student_modules: own.iter().chain(&written).filter_map(outermost).unique().collect(),
        with_tests: provided.with_tests.clone(),
        rival: rival(modules, provided),
    };
    for (place, path) in by_path::handed_in(&names, modules.files, program) {
        program.files.insert(place, modules.files[path].clone());
    }
    program.entry = EntryPoint::new(&PythonEntry::Tests(start, plan));
    let lacking = |names: &[String]| {
        let is_there = |name: &str| written.iter().any(|it| it.split('.').any(|it| it == name));
        names.iter().filter(|name| !is_there(name)).cloned().collect()
    };
    Ok(Driven {
        absent: lacking(&tests.parts),
        borrowed: lacking(&tests.possible_parts),
        assembled,
    })
}

fn add_asked<'a>(
    layout: &mut PythonLayout<'_, 'a>,
    modules: &PythonModules<'a>,
    module: &ModuleUse,
    chosen: Option<&RelPath>,
) -> Result<(), Clash> {
    let name = module.name.join(".");
    let inner = module.member.iter().filter(|it| *it != "*").map(|it| format!("{name}.{it}"));
    let names = [name.clone()].into_iter().chain(inner).collect_vec();
    names.iter().try_for_each(|it| layout.add_module(it, None))?;
    if names.iter().any(|it| layout.has(it)) {
        return Ok(());
    }
    // A student need not hand in the folder, such as `src`, that the tests import from.
    for whole in names.iter().filter(|it| !(is_from_outside(&module.name[0]) && it.contains('.'))) {
        let last = whole.rsplit('.').next().unwrap_or(whole);
        if let Some((path, place)) = modules.find(last, None, chosen)?.zip(place_of(whole, false)) {
            layout.add_own(place, path);
            break;
        }
    }
    Ok(())
}

/// For tests that find the student's as they run.
fn add_every_module(
    layout: &mut PythonLayout<'_, '_>,
    modules: &PythonModules<'_>,
) -> Result<(), Clash> {
    let written = modules.own.iter().filter(|(_, outline)| !outline.has_tests);
    for name in written.map(|(path, _)| paths::stem(path.as_str())).unique() {
        if !layout.has(name) && !is_from_outside(name) {
            layout.add_module(name, None)?;
            layout.optional.extend(place_of(name, false));
        }
    }
    layout.follow()
}

/// An edited copy of a test's helper is a trick or a slip. One of any other module that has the same
/// names in it may be the student's work, and the tests' a solution.
fn rival(modules: &PythonModules<'_>, provided: &Provided) -> Option<RelPath> {
    let is_a_rival = |copy: &&Replaced<'_>| {
        let texts = [(copy.by, &provided.files[copy.by]), (copy.path, &modules.files[copy.path])];
        let names = SuiteNames::read(texts);
        let bound = |module| {
            let own = names.items_of(module).filter(|it| it.class.is_none() && it.import.is_none());
            own.flat_map(|it| it.binds.clone()).collect::<HashSet<_>>()
        };
        !is_made_for_tests(&names, 0) && !bound(0).is_disjoint(&bound(1))
    };
    let is_a_helper =
        |path: &RelPath| provided.tests.contains(path) && !provided.with_tests.contains(path);
    let mut edited = modules.replaced.iter().filter(|it| it.is_edited && is_a_helper(it.by));
    edited.find(is_a_rival).map(|copy| copy.path.clone())
}

/// What a build looks at. A fault in the tests shows when they are run, and withholds the mark then.
pub fn to_be_checked(program: &Program, plan: &PyTestPlan) -> Build<Program> {
    if let Some(path) = &plan.rival {
        let what = format!(
            "The tests have a {} of their own, so {} would not be tested.",
            shown(path.file_name()),
            shown(path.as_str())
        );
        let remedy = "if students write that file, take it out of `unit_tests`; if not, move it to \
                      `provided`; then grade again";
        return Err(BuildFailure::NeedsAttention(Explanation::new(what, remedy)));
    }
    let mut checked = program.clone();
    for path in &program.provided {
        checked.files.insert(path.clone(), Arc::default());
    }
    checked.hidden.clear();
    Ok(checked)
}
