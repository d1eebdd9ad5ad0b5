//! What a project itself says of its files: an Exercism exercise in its settings, and a Gradescope
//! autograder in the script that copies a submission.

use super::tree::ProjectTree;
use crate::config::AUTOGRADER;
use crate::paths;
use crate::prelude::*;

const EXERCISM_SETTINGS: &str = ".meta/config.json";

/// Paths are from the exercise's folder.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DeclaredFiles {
    /// The names of those that students write.
    #[serde(rename = "solution")]
    pub handed_in: Vec<String>,
    /// Those that students are given to read.
    #[serde(rename = "editor")]
    pub given: Vec<String>,
    /// The solution's.
    #[serde(rename = "example", alias = "exemplar")]
    pub solution: Vec<String>,
}

#[derive(Deserialize)]
struct ExercismSettings {
    #[serde(default)]
    files: DeclaredFiles,
}

impl DeclaredFiles {
    pub fn of(tree: &ProjectTree) -> Result<Self> {
        let settings = tree.folder.join(EXERCISM_SETTINGS);
        let mut declared = Self::default();
        if settings.is_file() {
            let read = serde_json::from_str::<ExercismSettings>(&tree.text(EXERCISM_SETTINGS)?);
            let refuse =
                |why| Error::in_file(&settings, format!("it cannot be read ({why}); mend it"));
            declared = read.map_err(refuse)?.files;
            let is_there = |path: &String| {
                RelPath::new(path).is_some_and(|it| it.under(&tree.folder).is_file())
            };
            declared.solution.retain(is_there);
        } else if let Some(part) = tree.autograder() {
            declared.handed_in = copied_by(&tree.text(&paths::join(&part.folder, AUTOGRADER))?);
        }
        let names = declared.handed_in.iter().map(|path| paths::file_name(path).to_owned());
        Ok(Self { handed_in: names.unique().collect(), ..declared })
    }
}

/// The files that `script` takes from a submission. Nothing, if it takes any by a pattern.
fn copied_by(script: &str) -> Vec<String> {
    let commands = script.lines().filter_map(shlex::split).flatten();
    let taken = commands.filter_map(|word| Some(word.split_once("submission/")?.1.to_owned()));
    let each = |path: String| match path.split_once('{').zip(path.rsplit_once('}')) {
        Some(((before, _), (inner, after)))
            if inner.len() > before.len() && !before.ends_with('$') =>
        {
            inner[before.len() + 1..].split(',').map(|it| format!("{before}{it}{after}")).collect()
        }
        _ => vec![path.trim_end_matches(';').to_owned()],
    };
    let taken = taken.flat_map(each).collect_vec();
    let is_a_file =
        |path: &String| !path.contains(['*', '?', '$']) && !paths::ending(path).is_empty();
    if taken.iter().all(is_a_file) { taken } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_script_names_the_files_that_it_copies_or_none() {
        for (script, files) in [
            (
                "# cp submission/old.x .\ncp \"/autograder/submission/a b.x\" . # submission/c.x",
                "a b.x",
            ),
            ("cp /autograder/submission/{a,b}.x .; cp ../submission/in/c.x .", "a.x,b.x,in/c.x"),
            ("cp submission/a.x .\ncp submission/*.x .", ""),
            ("cp submission/a.x .\ncp -r submission/src .", ""),
            ("cp submission/${name}.x .", ""),
        ] {
            assert_eq!(copied_by(script).join(","), files, "{script}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_pattern_is_never_taken_for_a_file(rest in "[a{},.*$é;/ \"]{0,12}") {
            let files = copied_by(&format!("cp submission/{rest}"));
            prop_assert!(files.iter().all(|it| it.contains('.') && !it.contains(['*', '$'])));
        }
    }
}
