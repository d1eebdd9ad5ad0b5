//! Scores as `test_group.yaml` gives them, or the `scoring` of the drafts before it.

use super::data::{SAMPLE, SECRET, TestData};
use super::package::cannot_mark;
use super::share::ScoreShare;
use super::yaml::Yaml;
use crate::author::init::exercise::Exercise;
use crate::prelude::*;

pub const KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const MAXIMUM: [&str; 3] = ["max_score", "scoring.max_score", "scoring.score"];
const USUAL_MAXIMUM: f64 = 100.0;

/// Those of the secret tests.
pub fn shares(
    data: &TestData,
    has_scores: bool,
    exercise: &mut Exercise,
) -> Result<Vec<ScoreShare>> {
    let shares = of_folder(data, SECRET, Some(USUAL_MAXIMUM), has_scores)?;
    let is_lowest = |share: &&ScoreShare| share.all_or_nothing && share.full_score > 0.0;
    let lowest = shares.iter().filter(is_lowest).map(|share| &share.path).collect_vec();
    if !lowest.is_empty() {
        exercise.warnings.push(format!(
            "if the validator gives a test in {} only part of its score, that group earns nothing \
             here, where Kattis would give it its lowest score",
            listed(lowest)
        ));
    }
    Ok(shares)
}

/// Its own share comes first. It is worth `usual` unless it says otherwise.
fn of_folder(
    data: &TestData,
    path: &str,
    usual: Option<f64>,
    has_scores: bool,
) -> Result<Vec<ScoreShare>> {
    let most = match data.own(path, &MAXIMUM) {
        Some(most) if most.is("unbounded") => None,
        Some(most) => Some(most.amount()?),
        None => usual,
    };
    let aggregation = match data.own(path, &["score_aggregation", "scoring.aggregation"]) {
        Some(given) => {
            let (word, known) = (given.text()?, ["pass-fail", "sum", "min"]);
            if !known.contains(&word) {
                return Err(given.error(no_such("aggregation", &shown(word), known)));
            }
            word
        }
        None if path == SECRET => "sum",
        None => "pass-fail",
    };
    let (children, needs) = (data.children(path), needs(data, path)?);
    let is_group = |child: &&str| !data.is_case(child) && data.own(child, &KEYS).is_some();
    let has_settings = |child: &&str| !data.is_case(child) && data.own_settings(child).is_some();
    if !children.iter().any(|it| is_group(it) || (path == SECRET && has_settings(it))) {
        let unbounded = cannot_mark("has scores with no upper limit; give it a `max_score`");
        let most = most.ok_or_else(|| Error::in_file(&data.place(path), unbounded))?;
        let cases = data.cases_at(path).count();
        let full_score = match aggregation {
            "sum" if has_scores => most / cases as f64,
            "min" if has_scores => most,
            _ => 0.0,
        };
        let all_or_nothing = aggregation == "pass-fail" || (aggregation == "min" && cases > 1);
        return Ok(vec![ScoreShare {
            all_or_nothing,
            needs,
            full_score,
            ..ScoreShare::of(path, Some(most))
        }]);
    }
    if let Some(case) = children.iter().find(|child| data.is_case(child)) {
        let cause = format!("{case} lies beside groups of tests; move it into one of them");
        return Err(Error::in_file(&data.place(path), cause));
    }
    // Groups that name no score share what the others leave.
    let named = children.iter().filter_map(|child| data.own(child, &MAXIMUM)).collect_vec();
    let taken: f64 = named.iter().filter_map(|it| it.amount().ok()).sum();
    let usual = most.map(|most| match aggregation {
        "min" => most,
        _ => (most - taken).max(0.0) / (children.len() - named.len()).max(1) as f64,
    });
    let parts: Vec<_> =
        children.iter().map(|child| of_folder(data, child, usual, has_scores)).try_collect()?;
    let mut shares = match aggregation {
        "min" => vec![ScoreShare::lowest(data, path, &parts)?],
        "pass-fail" => vec![ScoreShare { all_or_nothing: true, ..ScoreShare::of(path, most) }],
        _ => [ScoreShare::of(path, None)].into_iter().chain(parts.into_iter().flatten()).collect(),
    };
    shares[0].needs.extend(needs);
    Ok(shares)
}

fn needs(data: &TestData, path: &str) -> Result<Vec<String>> {
    let Some(given) = data.own(path, &["require_pass", "scoring.require_pass"]) else {
        return Ok(Vec::new());
    };
    let is_there = |name: &str| !name.is_empty() && data.cases_at(name).next().is_some();
    let needed = |name: &str| match name < path && is_there(name) {
        true => Ok(name.to_owned()),
        false => Err(unknown_group(given, name)),
    };
    let names = given.words()?.into_iter().filter(|name| *name != SAMPLE || is_there(name));
    names.map(needed).collect()
}

fn unknown_group(given: &Yaml, name: &str) -> Error {
    let name = shown(name);
    given.error(format!("`{name}` is no earlier group; name one such as `sample` or `secret/easy`"))
}
