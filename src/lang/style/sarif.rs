//! Reads SARIF 2.1.0.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::raw::{NoReport, RawFinding};

const NOT_FAULTS: [&str; 3] = ["pass", "notApplicable", "informational"];

pub fn read(text: &str) -> Result<Vec<RawFinding>, NoReport> {
    // Some tools print a summary after the report.
    let log = serde_json::Deserializer::from_str(text).into_iter::<Value>().next();
    let log = log.and_then(Result::ok).ok_or(NoReport::Unreadable)?;
    let runs = log["runs"].as_array().filter(|runs| !runs.is_empty());
    let mut given = Vec::new();
    for run in runs.ok_or(NoReport::Unreadable)? {
        if let Some(why) = each(&run["invocations"]).find_map(failure) {
            return Err(NoReport::Failed(why.to_owned()));
        }
        // A tool that found nothing has an empty list, and one that did not run has none.
        let results = run["results"].as_array().ok_or(NoReport::Unreadable)?;
        for result in results.iter().filter(|it| counts(it)) {
            given.push(finding(run, result).ok_or(NoReport::Unreadable)?);
        }
    }
    Ok(given)
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn at<'a>(list: &'a Value, index: &Value) -> Option<&'a Value> {
    list.get(usize::try_from(index.as_u64()?).ok()?)
}

fn failure(invocation: &Value) -> Option<&str> {
    let kinds = ["toolExecutionNotifications", "toolConfigurationNotifications"];
    let mut notices = kinds.into_iter().flat_map(|kind| each(&invocation[kind]));
    let error = notices.find(|notice| notice["level"] == "error");
    (error.is_some() || invocation["executionSuccessful"] == false)
        .then(|| error.and_then(|it| it["message"]["text"].as_str()).unwrap_or_default())
}

fn counts(result: &Value) -> bool {
    let is_accepted = |it: &Value| it["status"].as_str().is_none_or(|status| status == "accepted");
    !NOT_FAULTS.iter().any(|kind| result["kind"] == *kind)
        && !each(&result["suppressions"]).any(is_accepted)
}

fn finding(run: &Value, result: &Value) -> Option<RawFinding> {
    let rules = &run["tool"]["driver"]["rules"];
    let id = result["ruleId"].as_str().or(result["rule"]["id"].as_str());
    let rule = (at(rules, &result["ruleIndex"]).or(at(rules, &result["rule"]["index"])))
        .or_else(|| each(rules).find(|rule| rule["id"].as_str() == id));
    let place = &result["locations"][0]["physicalLocation"];
    let file = &place["artifactLocation"];
    let listed = || at(&run["artifacts"], &file["index"])?["location"]["uri"].as_str();
    let uri = file["uri"].as_str().or_else(listed).unwrap_or_default();
    Some(RawFinding {
        rule: id.or_else(|| rule?["id"].as_str()).map(str::to_owned),
        file: percent_decode_str(uri).decode_utf8_lossy().into_owned(),
        line: place["region"]["startLine"].as_u64().and_then(|line| line.try_into().ok()),
        message: message(&result["message"], rule)?,
    })
}

/// Its text may be its rule's, and may have `{0}` for its first argument.
fn message(message: &Value, rule: Option<&Value>) -> Option<String> {
    let of_rule = || rule?["messageStrings"][message["id"].as_str()?]["text"].as_str();
    let text = message["text"].as_str().or_else(of_rule)?.to_owned();
    let arguments = each(&message["arguments"]).filter_map(Value::as_str).enumerate();
    Some(arguments.fold(text, |text, (number, it)| text.replace(&format!("{{{number}}}"), it)))
}
