//! What a `Cargo.toml` says about how its code is compiled, for builds that do without Cargo.

use toml::{Table, Value};

use crate::prelude::*;

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PackageSettings {
    pub name: Option<String>,
    /// What code calls its library.
    pub library: Option<String>,
    pub edition: Option<String>,
    /// Those that are on unless asked otherwise.
    pub features: BTreeSet<String>,
    pub dependencies: Dependencies,
    pub test_dependencies: Dependencies,
    /// Its `[[test]]` tables.
    pub tests: Vec<DeclaredTest>,
}

/// By the names that code uses.
pub type Dependencies = BTreeMap<String, Dependency>;

/// As a manifest would have it. Nothing else that a student wrote there reaches Cargo.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Dependency {
    pub package: String,
    pub version: String,
    pub features: BTreeSet<String>,
    pub default_features: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DeclaredTest {
    pub name: String,
    pub path: String,
    pub has_harness: bool,
}

impl PackageSettings {
    pub fn read(manifest: &[u8]) -> Result<Self, String> {
        let table = decode(manifest).0.parse::<Table>().map_err(|it| it.message().to_owned())?;
        let table = Value::Table(table);
        let setting = |section: &str, key: &str| table.get(section)?.get(key)?.as_str();
        let name = setting("package", "name");
        let mut features = BTreeSet::new();
        let mut waiting = vec!["default"];
        while let Some(feature) = waiting.pop() {
            let implied = table.get("features").and_then(|all| all.get(feature));
            if implied.is_some() && features.insert(feature.to_owned()) {
                waiting.extend(strings(implied));
            }
        }
        let declared = |test: &Value| {
            let name = test.get("name")?.as_str()?.to_owned();
            let path =
                test.get("path").and_then(Value::as_str).map(crate::paths::without_leading_dot);
            let path = path.map_or(format!("tests/{name}.rs"), String::from);
            Some(DeclaredTest { name, path, has_harness: is_on(test, "harness") })
        };
        let tests = table.get("test").and_then(Value::as_array).into_iter().flatten();
        Ok(Self {
            name: name.map(String::from),
            library: setting("lib", "name").or(name).map(in_code),
            edition: setting("package", "edition")
                .filter(|it| EDITIONS.contains(it))
                .map(String::from),
            features,
            dependencies: dependencies(table.get("dependencies")),
            test_dependencies: dependencies(table.get("dev-dependencies")),
            tests: tests.filter_map(declared).collect(),
        })
    }
}

impl Dependency {
    pub fn any_version_of(package: &str) -> Self {
        let (package, version) = (package.to_owned(), "*".to_owned());
        Self { package, version, features: BTreeSet::new(), default_features: true }
    }
}

/// A package's name as code spells it.
pub fn in_code(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "_")
}

pub fn dependencies(table: Option<&Value>) -> Dependencies {
    let dependency = |(name, value): (&String, &Value)| {
        let text = |key: &str| value.get(key).and_then(Value::as_str);
        let dependency = Dependency {
            package: text("package").unwrap_or(name).to_owned(),
            version: value.as_str().or(text("version")).unwrap_or("*").to_owned(),
            features: strings(value.get("features")).map(String::from).collect(),
            default_features: is_on(value, "default-features"),
        };
        (in_code(name), dependency)
    };
    table.and_then(Value::as_table).into_iter().flatten().map(dependency).collect()
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn is_on(table: &Value, key: &str) -> bool {
    table.get(key).and_then(Value::as_bool).unwrap_or(true)
}
