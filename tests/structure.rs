//! The rules of `docs/architecture.md` that the compiler does not keep.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each source below `src/` by its module path, without its unit tests.
fn sources() -> BTreeMap<Vec<String>, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let files =
        files.filter(|path| path.extension() == Some("rs".as_ref()) && !path.ends_with("tests.rs"));
    let read = |path: std::path::PathBuf| {
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let module = inside.iter().map(|part| part.to_str().unwrap().to_owned()).collect();
        let text = fs::read_to_string(&path).unwrap();
        (module, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    files.map(read).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn without_comments(text: &str) -> String {
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The names that follow `root`, as in `root::a::b` or `root::{a, b::c}`.
fn imported_from(root: &str, text: &str) -> BTreeSet<String> {
    let code = without_comments(text);
    let firsts = code.split(root).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    firsts.filter_map(|path| words(path).next()).map(str::to_owned).collect()
}

#[test]
fn a_module_imports_only_from_those_listed_before_it() {
    let sources = sources();
    let lines = sources[&vec!["lib".to_owned()]].lines();
    let order: Vec<&str> =
        lines.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let place = |name: &str| order.iter().position(|each| *each == name);
    for (module, text) in sources.iter().filter(|(module, _)| place(&module[0]).is_some()) {
        for used in imported_from("crate::", text) {
            assert!(place(&used) <= place(&module[0]), "{module:?} imports {used}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = sources();
    let mut imports: BTreeMap<Vec<String>, BTreeSet<Vec<String>>> = BTreeMap::new();
    for (module, text) in &sources {
        let module = module.strip_suffix(&["mod".to_owned()]).unwrap_or(module);
        // A folder counts as one among its neighbours.
        for depth in 1..module.len() {
            let (folder, own) = (&module[..depth], &module[..=depth]);
            let roots =
                [format!("crate::{}::", folder.join("::")), "super::".repeat(module.len() - depth)];
            let names = roots.iter().flat_map(|root| imported_from(root, text));
            let others = names.map(|name| [folder, &[name]].concat()).filter(|other| other != own);
            imports.entry(own.to_vec()).or_default().extend(others);
        }
    }
    assert!(imports.values().flatten().count() > 200, "the imports were not found");
    // Whatever imports nothing that is left is in no circle.
    while let Some(free) =
        imports.iter().find(|(_, used)| used.iter().all(|it| !imports.contains_key(it)))
    {
        imports.remove(&free.0.clone());
    }
    assert!(imports.is_empty(), "these are in a circle, or import one: {:?}", imports.keys());
}

/// Our own build and crates, a released flag, the command that starts JPlag, and an example in an error.
const NOT_LANGUAGES: [&str; 8] = [
    "CARGO_PKG",
    "encoding_rs",
    "lzma_rust2",
    "sevenz_rust2",
    "structure.rs",
    "--fresh-jvm",
    "java -jar jplag.jar",
    "p1=Sum.java",
];

/// Help text gives examples, so it may name anything.
fn assert_unnamed_outside(homes: &[&str], names: &[&str]) {
    for (module, text) in sources().iter().filter(|(module, _)| !homes.contains(&&*module[0])) {
        let is_help = |line: &str| {
            let line = line.trim_start();
            module[0] == "cli"
                && ["///", "grader ", "#[arg("].iter().any(|start| line.starts_with(start))
        };
        for line in text.lines().filter(|line| !is_help(line)) {
            let rest = NOT_LANGUAGES.iter().fold(line.to_owned(), |rest, it| rest.replace(it, ""));
            let rest = rest.to_lowercase();
            let named = rest.split(|c: char| !c.is_alphabetic()).find(|word| names.contains(word));
            assert_eq!(named, None, "in {module:?}: {line}");
        }
    }
}

#[test]
fn only_lang_names_a_language() {
    assert_unnamed_outside(
        &["lang"],
        &[
            "java", "javac", "jdk", "jvm", "jar", "jars", "rust", "rustc", "rs", "cargo", "python",
            "pytest", "gcc", "clang", "cpp",
        ],
    );
}

#[test]
fn only_lms_names_an_lms() {
    assert_unnamed_outside(&["lms"], &["blackboard", "brightspace", "canvas", "moodle", "sakai"]);
}

#[test]
fn no_two_types_share_a_name() {
    let mut homes = BTreeMap::new();
    // Each command has its own `Args`, and each platform its own `Courier`, `Tree` and `Watcher`.
    let shared = ["Args", "Courier", "Tree", "Watch", "Watcher"];
    for (module, text) in sources() {
        for line in text.lines().filter(|line| !line.starts_with([' ', '/'])) {
            let mut words = words(line).skip_while(|word| ["pub", "super"].contains(word));
            if let (Some("struct" | "enum" | "trait"), Some(name)) = (words.next(), words.next()) {
                let other = homes
                    .insert(name.to_owned(), module.clone())
                    .filter(|_| !shared.contains(&name));
                assert_eq!(other, None, "{name} is also in {module:?}");
            }
        }
    }
}
