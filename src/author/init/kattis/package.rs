//! What kind of problem a package holds, by its `problem.yaml`.

use super::yaml::Yaml;
use crate::prelude::*;

const SETTINGS: &str = "problem.yaml";
const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";

/// Each type of problem that cannot be marked, and why.
const REFUSED: [(&str, &str); 3] = [
    ("interactive", "is interactive: a submission talks to the judge's program as it runs"),
    (
        "multi-pass",
        "is multi-pass: a submission is run again on what the judge makes of its output",
    ),
    ("submit-answer", "is submit-answer: students hand in answers, and no program"),
];

pub struct KattisPackage {
    pub folder: PathBuf,
    pub settings: Yaml,
    /// It follows the format from before 2023.
    pub is_legacy: bool,
    /// The words of its `type` and `validation`.
    kinds: Vec<String>,
    /// What stands for each constant, and its value.
    constants: Vec<(String, String)>,
}

impl KattisPackage {
    /// `None` if the folder is no package.
    pub fn open(folder: PathBuf) -> Result<Option<Self>> {
        let has_any = |names: &[&str]| names.iter().any(|name| folder.join(name).exists());
        let has_parts = ["data/secret", "data/sample", "problem_statement", "statement"];
        let is_package = (has_any(&[SETTINGS, DOMJUDGE_SETTINGS]) && has_any(&has_parts))
            || (has_any(&["data/secret"]) && has_any(&["submissions/accepted"]));
        if !is_package {
            return Ok(None);
        }
        let file = folder.join(SETTINGS);
        let settings = Yaml::parse(&file, &text_of(&file)?.unwrap_or_default())?;
        let mut kinds = Vec::new();
        for value in ["type", "validation"].iter().filter_map(|key| settings.get(key)) {
            let words = value.words()?;
            if let Some((_, why)) = REFUSED.iter().find(|(kind, _)| words.contains(kind)) {
                return Err(value.error(cannot_mark(why)));
            }
            let known = ["pass-fail", "scoring", "default", "custom", "score"];
            if let Some(word) = words.iter().find(|word| !known.contains(word)) {
                return Err(value.error(no_such("type or validation", &shown(word), known)));
            }
            kinds.extend(words.into_iter().map(str::to_owned));
        }
        let version = settings.get("problem_format_version").map(Yaml::text).transpose()?;
        let is_legacy = version.is_none_or(|version| version.starts_with("legacy"));
        let constants = constants(&settings)?;
        let package = Self { folder, settings, is_legacy, kinds, constants };
        package.require_no_judge_script().map(|()| Some(package))
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|it| it == kind)
    }

    /// In English, if it has several.
    pub fn title(&self) -> Result<Option<String>> {
        let name = self.settings.get("name").and_then(|name| match name.entries() {
            Some(mut names) => name.get("en").or(names.next().map(|(_, first)| first)),
            None => Some(name),
        });
        let name = name.map(Yaml::text).transpose()?.and_then(unless_blank);
        Ok(name.or(self.domjudge("name")?.map(|(_, name)| name)))
    }

    /// A value in DOMjudge's own settings, with their file.
    pub fn domjudge(&self, key: &str) -> Result<Option<(PathBuf, String)>> {
        let file = self.folder.join(DOMJUDGE_SETTINGS);
        let text = text_of(&file)?.unwrap_or_default();
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        let value = pairs.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        let value = value.and_then(|(_, it)| unless_blank(it.trim().trim_matches(['"', '\''])));
        Ok(value.map(|value| (file, value)))
    }

    /// `text` with the value of each constant in the place of its `{{name}}`.
    pub fn with_constants(&self, text: &str) -> String {
        self.constants.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    /// One of its other YAML files, if it is there.
    pub fn yaml(&self, path: &str) -> Result<Option<Yaml>> {
        let file = self.folder.join(path);
        text_of(&file)?.map(|text| Yaml::parse(&file, &self.with_constants(&text))).transpose()
    }

    fn require_no_judge_script(&self) -> Result<()> {
        for key in ["special_run", "special_compare"] {
            if let Some((file, _)) = self.domjudge(key)? {
                let why = format!("needs a script that only its judge has, named by `{key}`");
                return Err(Error::in_file(&file, cannot_mark(&why)));
            }
        }
        Ok(())
    }
}

/// A refusal. `why` follows "this problem".
pub fn cannot_mark(why: &str) -> String {
    format!("this problem {why}. grader cannot mark such a problem")
}

pub fn text_of(file: &Path) -> Result<Option<String>> {
    file.exists().then(|| read_file(file).map(|bytes| decode_lines(&bytes))).transpose()
}

fn constants(settings: &Yaml) -> Result<Vec<(String, String)>> {
    let mut constants = Vec::new();
    for (name, constant) in settings.get("constants").and_then(Yaml::entries).into_iter().flatten()
    {
        let variants = constant.entries().map_or(vec![("value", constant)], Iterator::collect);
        for (variant, value) in variants {
            let names = [format!("{name}.{variant}")].into_iter();
            for name in names.chain((variant == "value").then(|| name.to_owned())) {
                constants.push((format!("{{{{{name}}}}}"), value.text()?.to_owned()));
            }
        }
    }
    Ok(constants)
}
