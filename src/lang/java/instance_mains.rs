//! The classes that start by a main which is not static, their own or one that they inherit.

use super::names::mentions;
use super::outline::{Lineage, Outline};
use super::profile::PROFILE;
use crate::prelude::*;

/// Gives such classes their `main` in the outlines, each of which comes with its source.
pub fn add(sources: &mut [(&mut Outline, &[u8])], libraries: &FileSet) {
    let lineages = || sources.iter().flat_map(|(outline, _)| &outline.lineages);
    if lineages().all(|each| !each.has_instance_main && each.parents.is_empty()) {
        return;
    }
    let supplied = (libraries.iter())
        .filter(|(path, _)| PROFILE.is_source(path.as_str()))
        .map(|(_, bytes)| Outline::of(&String::from_utf8_lossy(bytes)))
        .collect_vec();
    let with_main = heirs(lineages().chain(supplied.iter().flat_map(|it| &it.lineages)).collect());
    let callers = (sources.iter().enumerate())
        .filter(|(_, (outline, _))| outline.calls_main && !outline.is_test())
        .map(|(at, (_, bytes))| (at, mentions(&String::from_utf8_lossy(bytes))))
        .collect_vec();
    for (at, (outline, _)) in sources.iter_mut().enumerate() {
        let Outline { lineages, types, .. } = &mut **outline;
        let has_static_main = types.iter().any(|each| each.main.is_some());
        // A method that another main leads to is a part of that program, whatever its name.
        let is_called = |name: &str| {
            let mut others = callers.iter().filter(|(caller, _)| *caller != at || has_static_main);
            others.any(|(_, mentions)| mentions.contains(name))
        };
        let runs = |each: &&Lineage| {
            let has_main = each.has_instance_main
                || each.parents.iter().any(|parent| with_main.contains(parent));
            each.can_be_made && has_main && !is_called(each.own_name())
        };
        for Lineage { class, outermost, .. } in lineages.iter().filter(runs) {
            let Some(outer) = types.get_mut(*outermost) else { continue };
            if outer.main.is_none() || *class == outer.name {
                outer.main = Some(class.clone());
            }
        }
    }
}

/// The simple names of the types that declare or inherit an instance main.
fn heirs(lineages: Vec<&Lineage>) -> BTreeSet<String> {
    let children = grouped(
        lineages
            .iter()
            .flat_map(|each| each.parents.iter().map(|parent| (parent.as_str(), each.own_name()))),
    );
    let declarers = lineages.iter().filter(|each| each.has_instance_main);
    let mut waiting = declarers.map(|each| each.own_name()).collect_vec();
    let mut found = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if found.insert(name.to_owned()) {
            waiting.extend(children.get(name).into_iter().flatten());
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::super::survey::JavaSurvey;
    use crate::lang::{ProvidedContext, Survey};
    use crate::prelude::*;

    /// The classes that could be run, when the first source is in `Sum.java`.
    fn mains(sources: &[&str]) -> String {
        let named = ["Sum.java", "Other.java"].into_iter().zip(sources);
        let files = named.map(|(name, text)| (RelPath::new(name).unwrap(), text.as_bytes().into()));
        let files: FileSet = files.collect();
        let candidates =
            JavaSurvey::new(&files, &FileSet::new(), ProvidedContext::NOTHING).candidates();
        candidates.into_iter().filter(|it| it.has_main).filter_map(|it| it.class).sorted().join(" ")
    }

    #[test]
    fn a_main_is_what_the_launcher_could_start_and_nothing_else_calls() {
        let driver = "class Other { public static void main(String[] a) { new Sum().main(); } }";
        let class: [(&[&str], &str); 16] = [
            (&["import module java.base; enum E {} void main() {} public record R() {}"], "Sum"),
            (&["class Node {} static void main(String[] a) {}"], "Sum"),
            (&["void main() {} class Node { public static void main(String[] a) {} }"], "Sum"),
            (&["class Sum { protected void main(final String... a) throws Exception {} }"], "Sum"),
            (&["record Sum() { void main(java.lang.String a[]) {} }"], "Sum"),
            (&["class Sum { static class In { void main() {} } }"], "Sum$In"),
            (&["class Sum extends A<B> {} abstract class A<T> { void main() {} }"], "Sum"),
            (
                &["class Sum implements Other {}", "interface Other { default void main() {} }"],
                "Sum",
            ),
            (&["class Sum { void main() {} }", driver], "Other"),
            (&["class Sum { void main() { this.main(); } }"], "Sum"),
            (
                &[
                    "class Sum { private void main() {} void main(int n) {} void main(String s) {} }",
                ],
                "",
            ),
            (
                &[
                    "class Sum { class In { void main() {} } Object o = new X() { void main() {} }; }",
                ],
                "",
            ),
            (&["interface A { void main(); } class Sum extends B<A> {}"], ""),
            (&["class Sum { } void main() {}"], "Sum"),
            (&["class Total { } void main() {} }"], ""),
            (&["package a; void main() {}"], ""),
        ];
        for (sources, expected) in class {
            assert_eq!(mains(sources), expected, "{sources:?}");
        }
    }
}
