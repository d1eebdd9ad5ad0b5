//! Turns a scoring problem's rules into marks, weights and groups.

use toml_edit::value;

use super::data::{SAMPLE, SECRET, TestData};
use super::package::{KattisPackage, cannot_mark};
use super::share::ScoreShare;
use super::tables::{list, number};
use super::{group_scores, legacy_scores};
use crate::author::init::exercise::Exercise;
use crate::author::init::settings::subtable;
use crate::prelude::*;

/// With `may_score`, the output validator can write scores.
pub fn add(
    package: &KattisPackage,
    data: &TestData,
    may_score: bool,
    exercise: &mut Exercise,
) -> Result<()> {
    require_plain_grading(package, data)?;
    if !package.is("scoring") {
        let note = "Each test earns an equal share of the marks, where Kattis would accept a \
                    program only if all pass.";
        exercise.notes.extend((data.cases.len() > 1).then(|| note.to_owned()));
        return Ok(());
    }
    // Packages between the two versions name one of them and use the keys of the other.
    let uses = |keys: &[&str]| data.anywhere(keys).next().is_some();
    let is_legacy = !uses(&group_scores::KEYS) && (package.is_legacy || uses(&legacy_scores::KEYS));
    // Since then, a validator may give scores without the package saying so.
    let has_scores = may_score && (package.is("score") || !is_legacy);
    let secret = match data.cases_at(SECRET).next() {
        None => Vec::new(),
        Some(_) if is_legacy => legacy_scores::shares(package, data, has_scores, exercise)?,
        Some(_) => group_scores::shares(data, has_scores, exercise)?,
    };
    let total = (ScoreShare::total(&secret) * 1e6).round() / 1e6;
    if total == 0.0 {
        let cause = "no secret test has a score; give one a score, or make the problem pass-fail";
        return Err(Error::in_file(&data.place(SECRET), cause));
    }
    exercise.settings["marks"] = value(number(total));
    let sample = data.cases_at(SAMPLE).next().map(|_| ScoreShare::of(SAMPLE, Some(0.0)));
    let shares = sample.into_iter().chain(secret).collect_vec();
    if shares.iter().any(|share| share.full_score > 0.0) {
        exercise.settings["partial_credit"] = value(true);
        data.set_each(&mut exercise.settings, "full_score", |case| {
            let share = shares.iter().rfind(|share| data.cases_at(&share.path).contains(&case));
            Ok(share.map(|share| number(share.full_score)))
        })?;
    }
    add_groups(data, &shares, exercise);
    Ok(())
}

fn require_plain_grading(package: &KattisPackage, data: &TestData) -> Result<()> {
    let objective = package.settings.any_of(&["grading.objective", "scoring.objective"]);
    let static_scores = data.anywhere(&["static_validation_score"]);
    let refused = [
        (data.anywhere(&["grading"]).find(|it| it.is("custom")), "has a grader program of its own"),
        (objective.filter(|it| it.is("min")), "takes the lowest score as the best"),
        (static_scores.into_iter().find(|it| !it.is("pass-fail")), "scores the source code itself"),
    ];
    let refusal = refused.into_iter().find_map(|(at, why)| Some(at?.error(cannot_mark(why))));
    refusal.map_or(Ok(()), Err)
}

fn add_groups(data: &TestData, shares: &[ScoreShare], exercise: &mut Exercise) {
    let needed = shares.iter().flat_map(|share| &share.needs).collect_vec();
    // A folder that is needed may have been merged into the one above it.
    let unlisted = needed.iter().filter(|path| shares.iter().all(|share| share.path != ***path));
    let unlisted = unlisted.unique().map(|path| ScoreShare::of(path, None)).collect_vec();
    let matters = |share: &&ScoreShare| {
        share.points.is_some() || !share.needs.is_empty() || needed.contains(&&share.path)
    };
    let shares = shares.iter().chain(&unlisted).filter(matters).collect_vec();
    let mut names: HashMap<&str, String> = HashMap::new();
    for share in &shares {
        let path = share.path.strip_prefix("secret/").unwrap_or(&share.path);
        let name = path.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).join("-");
        let name = unless_blank(&name).unwrap_or("group".to_owned());
        names.insert(&share.path, free_name(&name, |name| !names.values().contains(name)));
    }
    for share in shares {
        let group = subtable(&mut exercise.settings, "groups", &names[&*share.path]);
        let needs = share.needs.iter().unique().map(|path| names[&**path].clone()).collect_vec();
        let entries = [
            ("cases", list(&[data.pattern(&share.path)])),
            ("weight", share.points.map(number)),
            ("all_or_nothing", share.all_or_nothing.then(|| true.into())),
            ("needs", list(&needs)),
        ];
        group.extend(entries.into_iter().filter_map(|(key, value)| Some((key, value?))));
    }
}
