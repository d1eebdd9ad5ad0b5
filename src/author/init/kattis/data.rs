//! A package's tests, the folders that group them, and what its YAML files say of each.

use toml_edit::{Table, Value};
use walkdir::WalkDir;

use super::package::KattisPackage;
use super::yaml::Yaml;
use crate::author::init::settings::subtable;
use crate::paths;
use crate::prelude::*;

pub const DATA: &str = "data";
pub const SAMPLE: &str = "sample";
pub const SECRET: &str = "secret";

/// Paths here start inside `data/`, which is itself `""`.
pub struct TestData {
    folder: PathBuf,
    /// Sorted.
    pub cases: Vec<String>,
    /// Of the cases and folders that have any.
    settings: BTreeMap<String, Yaml>,
}

impl TestData {
    pub fn read(package: &KattisPackage) -> Result<Self> {
        let folder = package.folder.join(DATA);
        let cases = [cases_in(&folder, SAMPLE)?, cases_in(&folder, SECRET)?].concat();
        if cases.is_empty() {
            let cause = "there is no NAME.in in sample/ or secret/; if the package generates its \
                         tests, do that first";
            return Err(Error::in_file(&folder, cause));
        }
        let mut settings = BTreeMap::new();
        for case in &cases {
            let own = package.yaml(&format!("{DATA}/{case}.yaml"))?;
            settings.extend(own.map(|yaml| (case.clone(), yaml)));
        }
        for group in cases.iter().flat_map(|case| upwards(case).skip(1)).unique() {
            for name in ["testdata.yaml", "test_group.yaml"] {
                let own = package.yaml(&format!("{DATA}/{}", paths::join(group, name)))?;
                settings.extend(own.map(|yaml| (group.to_owned(), yaml)));
            }
        }
        Ok(Self { folder, cases, settings })
    }

    pub fn place(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    pub fn is_case(&self, path: &str) -> bool {
        self.cases.binary_search_by(|case| case.as_str().cmp(path)).is_ok()
    }

    /// The cases in a folder or below it, or the one that `path` names.
    pub fn cases_at<'d>(&'d self, path: &'d str) -> impl Iterator<Item = &'d str> {
        let is_there = move |case: &&str| upwards(case).contains(&path);
        self.cases.iter().map(String::as_str).filter(is_there)
    }

    /// The cases and folders directly in a folder, in the order in which they are judged.
    pub fn children<'d>(&'d self, folder: &'d str) -> Vec<&'d str> {
        let child = |case| upwards(case).take_while(|path| *path != folder).last();
        self.cases_at(folder).filter_map(child).sorted().dedup().collect()
    }

    pub fn own_settings(&self, path: &str) -> Option<&Yaml> {
        self.settings.get(path)
    }

    pub fn own(&self, path: &str, keys: &[&str]) -> Option<&Yaml> {
        self.own_settings(path)?.any_of(keys)
    }

    /// Its own, or that of the nearest folder above it.
    pub fn inherited(&self, path: &str, keys: &[&str]) -> Option<&Yaml> {
        upwards(path).find_map(|path| self.own(path, keys))
    }

    /// Wherever one of `keys` is set.
    pub fn anywhere(&self, keys: &[&str]) -> impl Iterator<Item = &Yaml> {
        self.settings.values().filter_map(|yaml| yaml.any_of(keys))
    }

    /// The arguments that a case gives the validator called `name`.
    pub fn arguments(&self, case: &str, keys: &[&str], name: &str) -> Result<Vec<String>> {
        let given = self.inherited(case, keys).and_then(|given| match given.get("name") {
            _ if given.entries().is_none() => Some(given),
            Some(named) if named.text().is_ok() => {
                given.get("flags").filter(|_| named.text().is_ok_and(|it| paths::stem(it) == name))
            }
            _ => given.entries()?.find(|(key, _)| paths::stem(key) == name).map(|(_, args)| args),
        });
        let words = given.map(Yaml::words).transpose()?.unwrap_or_default();
        Ok(words.into_iter().map(str::to_owned).collect())
    }

    /// Secret cases that are links to samples, or the other way round, have nothing to hide.
    pub fn hidden(&self) -> HashSet<&str> {
        let input = |case: &str| paths::real(self.place(&format!("{case}.in")));
        let shown: HashSet<_> = self.cases_at(SAMPLE).map(input).collect();
        self.cases_at(SECRET).filter(|case| !shown.contains(&input(case))).collect()
    }

    pub fn pattern(&self, path: &str) -> String {
        if self.is_case(path) { path.to_owned() } else { paths::join(path, "*") }
    }

    /// Sets `key` for each case that has a value, with one pattern for a folder whose cases agree.
    pub fn set_each(
        &self,
        settings: &mut Table,
        key: &str,
        value_of: impl Fn(&str) -> Result<Option<Value>>,
    ) -> Result<()> {
        let values: HashMap<_, _> = (self.cases.iter())
            .map(|case| value_of(case).map(|value| (case.as_str(), value)))
            .try_collect()?;
        let mut left = vec![""];
        while let Some(path) = left.pop() {
            let mut there = self.cases_at(path).map(|case| &values[case]).peekable();
            let first = there.peek().copied().cloned().flatten();
            if !there.map(|value| value.as_ref().map(Value::to_string)).all_equal() {
                left.extend(self.children(path).into_iter().rev());
            } else if let Some(value) = first {
                subtable(settings, "cases", &self.pattern(path)).insert(key, value.into());
            }
        }
        Ok(())
    }
}

/// A path, and then each folder above it.
fn upwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| paths::folder(path)))
}

fn cases_in(data: &Path, group: &str) -> Result<Vec<String>> {
    let folder = data.join(group);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let holds_data = entry.file_type().is_dir() && CaseFile::names_a_folder(entry.path());
        !name.starts_with('.') && !paths::is_system_clutter(&name) && !holds_data
    };
    let mut cases = Vec::new();
    for entry in WalkDir::new(&folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        let path = entry.map_err(in_file(&folder))?.into_path();
        if !path.is_file() || !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("in")) {
            continue;
        }
        if !["ans", "ANS", "out"].iter().any(|ending| path.with_extension(ending).is_file()) {
            return Err(Error::in_file(&path, "it has no .ans file; add its answer, or remove it"));
        }
        let name = path.strip_prefix(data).unwrap_or(&path).with_extension("");
        cases.push(name.to_string_lossy().replace('\\', "/"));
    }
    cases.sort();
    Ok(cases)
}
