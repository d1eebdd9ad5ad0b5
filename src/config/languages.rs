//! Checks the `[languages.ID]` tables, and each problem's `languages`.

use schemars::{JsonSchema, json_schema};
use toml::Value;

use super::Table;
use super::toml_file::TomlFile;
use crate::lang::{self, Defined, GRADESCOPE_PACKAGES, SettingKey, SettingKind};
use crate::prelude::*;

const KEY: &str = "languages";

/// Tables of settings, by language.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct LanguageTables(BTreeMap<String, toml::Table>);

/// A list of ids, or tables with the problem's own settings.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct LanguageChoice(Value);

/// Makes the languages that the course defines known, and gives its settings for every language.
pub fn of_course(source: &TomlFile, root: &Path, tables: &LanguageTables) -> Result<SettingsById> {
    let (mut all, mut defined) = (Vec::new(), Vec::new());
    for (id, table) in source.in_order(&[KEY], &tables.0) {
        let built_in = lang::built_in().find(|profile| profile.id == id);
        let keys = built_in.map_or(lang::DEFINITION_KEYS, |profile| profile.settings);
        if built_in.is_none() && !lang::is_a_definition(table.keys().map(String::as_str)) {
            let known = lang::built_in().map(|profile| profile.id);
            let cause = no_such("built-in language", id, known);
            let cause = format!("a new language needs `extensions` and `run`, and {cause}");
            return Err(source.error(&[KEY, id], cause));
        }
        let settings = settings(source, &[KEY, id], keys, table, root)?;
        if built_in.is_none() {
            let others = lang::built_in().chain(defined.iter().map(Defined::facts)).collect_vec();
            let language = Defined::new(id, &settings, &others);
            defined.push(language.map_err(|(key, why)| source.error(&[KEY, id, key], why))?);
        }
        all.push((id, settings));
    }
    lang::define(defined);
    let known = |id| lang::find(id).map(|profile| profile.id);
    let all = all.into_iter().filter(|(_, settings)| !settings.values.is_empty());
    let all: SettingsById = all.filter_map(|(id, it)| Some((known(id)?, it))).collect();
    all.iter().try_for_each(|(id, settings)| check(source, &[KEY, id], id, settings))?;
    Ok(all)
}

pub fn of_problem(
    at: &Table<'_>,
    choice: Option<&LanguageChoice>,
    course: &SettingsById,
) -> Result<ProblemLanguages> {
    let mut languages = ProblemLanguages { accepted: None, settings: course.clone() };
    let Some(LanguageChoice(choice)) = choice else { return Ok(languages) };
    let no_table = toml::Table::new();
    let chosen: Option<Vec<(&str, &toml::Table)>> = match choice {
        Value::Array(ids) => ids.iter().map(|id| Some((id.as_str()?, &no_table))).collect(),
        Value::Table(all) => all.iter().map(|(id, it)| Some((&**id, it.as_table()?))).collect(),
        _ => None,
    };
    let ids = || lang::profiles().map(|profile| profile.id);
    let Some(chosen) = chosen.filter(|chosen| !chosen.is_empty()) else {
        let (first, all) = (ids().next().unwrap_or_default(), listed(ids()));
        let cause = format!("`{KEY}` must list one or more of {all}, such as [\"{first}\"]");
        return Err(at.error(KEY, cause));
    };
    for (id, table) in chosen {
        let keys = at.keys(&[KEY, id]);
        let unknown = || at.source.error(&keys, no_such("language", id, ids()));
        let profile = lang::find(id).ok_or_else(unknown)?;
        languages.accepted.get_or_insert_default().push(profile.id);
        if let Some(key) = table.keys().find(|key| lang::is_for_whole_course(key)) {
            let cause = format!("`{key}` holds for the whole course; set it in [{KEY}.{id}]");
            return Err(at.source.error(&[&keys[..], &[key]].concat(), cause));
        }
        let own = settings(at.source, &keys, profile.settings, table, at.root)?;
        if !own.values.is_empty() {
            let all = languages.settings.entry(profile.id).or_insert_with(|| own.clone());
            all.values.extend(own.values);
            check(at.source, &keys, profile.id, all)?;
        }
    }
    languages.accepted.iter_mut().for_each(|ids| *ids = ids.iter().copied().unique().collect());
    Ok(languages)
}

fn check(source: &TomlFile, at: &[&str], id: &'static str, all: &LanguageSettings) -> Result<()> {
    let checked = lang::with_id(id).check_settings(all);
    checked.map_err(|(key, why)| source.error(&[at, &[key]].concat(), why))
}

fn settings(
    source: &TomlFile,
    at: &[&str],
    keys: &'static [SettingKey],
    table: &toml::Table,
    root: &Path,
) -> Result<LanguageSettings> {
    let keys = || keys.iter().chain([&GRADESCOPE_PACKAGES]);
    let entry = |(name, value): (&String, &Value)| {
        let refuse = |cause: String| source.error(&[at, &[name]].concat(), cause);
        let unknown = || refuse(no_such("key", name, keys().map(|key| key.name)));
        let key = keys().find(|key| key.name == name).ok_or_else(unknown)?;
        let wrong = || refuse(format!("`{name}` must be {}", wanted(key.kind)));
        Ok((key.name, value_of(key.kind, value).ok_or_else(wrong)?))
    };
    let values = table.iter().map(entry).collect::<Result<_>>()?;
    Ok(LanguageSettings { values, course: root.to_owned() })
}

fn value_of(kind: SettingKind, value: &Value) -> Option<SettingValue> {
    let text = |value: &Value| {
        let text = value.as_str().filter(|it| !it.trim().is_empty() && !it.contains('\0'));
        text.map(str::to_owned)
    };
    Some(match kind {
        SettingKind::Switch => SettingValue::Switch(value.as_bool()?),
        SettingKind::Number(least) => {
            SettingValue::Number(value.as_integer()?.try_into().ok().filter(|it| *it >= least)?)
        }
        SettingKind::Text | SettingKind::Program => SettingValue::Text(text(value)?),
        SettingKind::Choice(all) => {
            SettingValue::Text(text(value).filter(|it| all.contains(&&**it))?)
        }
        SettingKind::Words => {
            SettingValue::Words(value.as_array()?.iter().map(text).collect::<Option<_>>()?)
        }
    })
}

fn wanted(kind: SettingKind) -> String {
    match kind {
        SettingKind::Switch => "true or false, without quotes".into(),
        SettingKind::Number(least) => format!("a whole number without quotes, {least} or more"),
        SettingKind::Text => "text in double quotes".into(),
        SettingKind::Program => "a program's name or path, in double quotes".into(),
        SettingKind::Choice(all) => all.iter().map(|it| format!("\"{it}\"")).join(" or "),
        SettingKind::Words => {
            "a list with each word in its own quotes, such as [\"a\", \"b\"]".into()
        }
    }
}

impl JsonSchema for LanguageTables {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "LanguageTables".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let table = |keys: &[SettingKey]| {
            let keys = keys.iter().chain([&GRADESCOPE_PACKAGES]);
            let keys: serde_json::Map<_, _> = keys.map(|it| (it.name.into(), schema(it))).collect();
            serde_json::json!({ "type": "object", "additionalProperties": false, "properties": keys })
        };
        let built_in: serde_json::Map<_, _> =
            lang::built_in().map(|it| (it.id.into(), table(it.settings))).collect();
        let defined = table(lang::DEFINITION_KEYS);
        json_schema!({ "type": "object", "properties": built_in, "additionalProperties": defined })
    }
}

impl JsonSchema for LanguageChoice {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "LanguageChoice".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let forms =
            [generator.subschema_for::<Vec<String>>(), generator.subschema_for::<LanguageTables>()];
        json_schema!({ "anyOf": forms })
    }
}

fn schema(key: &SettingKey) -> serde_json::Value {
    use serde_json::json;
    let mut schema = match key.kind {
        SettingKind::Switch => json!({ "type": "boolean" }),
        SettingKind::Number(least) => json!({ "type": "integer", "minimum": least }),
        SettingKind::Text | SettingKind::Program => json!({ "type": "string" }),
        SettingKind::Choice(all) => json!({ "enum": all }),
        SettingKind::Words => json!({ "type": "array", "items": { "type": "string" } }),
    };
    schema["description"] = key.help.into();
    schema
}
