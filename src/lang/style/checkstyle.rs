//! Reads Checkstyle's XML.

use super::raw::{NoReport, RawFinding};
use crate::prelude::*;

/// These report a file that could not be parsed, where the settings say to go on after one.
const NOT_RULES: [&str; 2] =
    ["com.puppycrawl.tools.checkstyle.Checker", "com.puppycrawl.tools.checkstyle.TreeWalker"];

/// As an enum, so that the root's name is checked.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum XmlRoot {
    Checkstyle {
        #[serde(default)]
        file: Vec<XmlFile>,
        #[serde(default)]
        exception: Vec<String>,
    },
}

#[derive(Deserialize)]
struct XmlFile {
    #[serde(rename = "@name")]
    name: String,
    #[serde(default)]
    error: Vec<XmlError>,
    #[serde(default)]
    exception: Vec<String>,
}

#[derive(Deserialize)]
struct XmlError {
    #[serde(rename = "@line")]
    line: Option<u32>,
    #[serde(rename = "@severity", default)]
    severity: String,
    #[serde(rename = "@message")]
    message: String,
    #[serde(rename = "@source", default)]
    source: String,
}

pub fn read(text: &str) -> Result<Vec<RawFinding>, NoReport> {
    // Some releases print their count of errors after the report.
    let XmlRoot::Checkstyle { file: files, exception } =
        quick_xml::de::from_str(text).map_err(|_| NoReport::Unreadable)?;
    let exceptions = exception.iter().chain(files.iter().flat_map(|file| &file.exception));
    let errors = files.iter().flat_map(|file| &file.error);
    let unparsed = errors.filter(|it| NOT_RULES.contains(&&*it.source)).map(|it| &it.message);
    if let Some(why) = exceptions.chain(unparsed).next() {
        return Err(NoReport::Failed(why.clone()));
    }
    let given = files.into_iter().flat_map(|XmlFile { name, error, .. }| {
        error.into_iter().filter(|it| it.severity != "ignore").map(move |it| RawFinding {
            rule: unless_blank(rule_of(&it.source)),
            file: name.clone(),
            line: it.line,
            message: it.message,
        })
    });
    Ok(given.collect())
}

/// As the settings name it: by its `id` if it has one, and otherwise `MagicNumber` for a class
/// such as `a.b.MagicNumberCheck`.
fn rule_of(source: &str) -> &str {
    let id = source.split_once('#').map(|(_, id)| id);
    id.or_else(|| source.rsplit_once('.')?.1.strip_suffix("Check")).unwrap_or(source)
}
