//! Scores as the legacy format's default grader gives them, by `testdata.yaml`.

use super::data::{SAMPLE, SECRET, TestData};
use super::package::{KattisPackage, cannot_mark};
use super::share::{ScoreShare, cannot_score};
use super::yaml::{Yaml, amount_in};
use crate::author::init::exercise::Exercise;
use crate::prelude::*;

pub const KEYS: [&str; 4] = ["accept_score", "grader_flags", "on_reject", "range"];

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    Sum,
    Mean,
    Lowest,
    Highest,
}

/// How one folder's result comes from those of what it holds.
struct GraderRules {
    aggregation: Aggregation,
    /// One rejection rejects the folder, which then scores nothing.
    is_strict: bool,
    /// Nothing after the first rejection is judged.
    stops: bool,
    ignores_sample: bool,
}

struct ScoredFolder {
    /// Its own comes first.
    shares: Vec<ScoreShare>,
    /// It is rejected unless these shares pass whole.
    must_pass: Vec<String>,
}

struct LegacyScores<'a> {
    package: &'a KattisPackage,
    data: &'a TestData,
    /// The validator gives each case its score.
    has_scores: bool,
    exercise: &'a mut Exercise,
}

/// Those of the secret tests.
pub fn shares(
    package: &KattisPackage,
    data: &TestData,
    has_scores: bool,
    exercise: &mut Exercise,
) -> Result<Vec<ScoreShare>> {
    let mut scores = LegacyScores { package, data, has_scores, exercise };
    let (root, mut secret) = (scores.rules("")?, scores.score(SECRET)?);
    if data.cases_at(SAMPLE).next().is_some() {
        let is_gate = root.stops || (root.is_strict && !root.ignores_sample);
        if is_gate && scores.rules(SAMPLE)?.is_strict {
            secret.shares[0].needs.push(SAMPLE.to_owned());
        }
        if !root.ignores_sample && scores.accept_score(SAMPLE)? > 0.0 {
            let note = "The samples earn nothing here, though the package gives them a score.";
            scores.exercise.notes.push(note.to_owned());
        }
    }
    Ok(secret.shares)
}

impl LegacyScores<'_> {
    /// The oldest packages have these in `problem.yaml`.
    fn setting(&self, path: &str, key: &str) -> Option<&Yaml> {
        self.data.inherited(path, &[key]).or(self.package.settings.get(&format!("grading.{key}")))
    }

    fn accept_score(&self, path: &str) -> Result<f64> {
        self.setting(path, "accept_score").map_or(Ok(1.0), Yaml::amount)
    }

    fn rules(&self, path: &str) -> Result<GraderRules> {
        if let Some(score) = self.setting(path, "reject_score")
            && score.amount()? != 0.0
        {
            return Err(score.error(cannot_mark("gives a score for a failed test")));
        }
        let goes_on =
            |it: &Yaml| ["continue", "grade", "worst_error"].iter().any(|word| it.is(word));
        let mut rules = GraderRules {
            aggregation: Aggregation::Sum,
            is_strict: true,
            stops: !self.setting(path, "on_reject").is_some_and(goes_on),
            ignores_sample: false,
        };
        let Some(flags) = self.setting(path, "grader_flags") else { return Ok(rules) };
        let mut accepts_any = false;
        for flag in flags.words()? {
            match flag {
                "sum" => rules.aggregation = Aggregation::Sum,
                "avg" => rules.aggregation = Aggregation::Mean,
                "min" => rules.aggregation = Aggregation::Lowest,
                "max" => rules.aggregation = Aggregation::Highest,
                "worst_error" | "first_error" | "no_errors" => rules.is_strict = true,
                "always_accept" => rules.is_strict = false,
                "accept_if_any_accepted" => accepts_any = true,
                "ignore_sample" => rules.ignores_sample = true,
                _ => {
                    let flag = shown(flag);
                    return Err(flags.error(format!("the default grader has no flag `{flag}`")));
                }
            }
        }
        Ok(GraderRules { is_strict: rules.is_strict && !accepts_any, ..rules })
    }

    fn score(&mut self, path: &str) -> Result<ScoredFolder> {
        let (data, rules) = (self.data, self.rules(path)?);
        let children = data.children(path);
        let counts_until_a_failure =
            rules.stops && !rules.is_strict && rules.aggregation != Aggregation::Lowest;
        if children.len() > 1 && counts_until_a_failure && rules.aggregation != Aggregation::Sum {
            return Err(cannot_score(data, path, "the mean or the best until the first failure"));
        }
        if data.is_case(path) {
            self.of_cases(path, &GraderRules { is_strict: true, ..rules })
        } else if children.iter().all(|child| data.is_case(child)) && !counts_until_a_failure {
            self.of_cases(path, &rules)
        } else {
            let parts = children.iter().map(|child| self.score(child)).try_collect()?;
            self.of_parts(path, &rules, parts)
        }
    }

    fn of_cases(&mut self, path: &str, rules: &GraderRules) -> Result<ScoredFolder> {
        let cases = self.data.cases_at(path).count();
        let aggregation = if cases == 1 { Aggregation::Sum } else { rules.aggregation };
        let times = if aggregation == Aggregation::Sum { cases as f64 } else { 1.0 };
        let each = if self.has_scores { self.top(path, times)? } else { self.accept_score(path)? };
        let is_partial = self.has_scores && each > 0.0;
        let is_whole = rules.is_strict && !is_partial;
        match aggregation {
            Aggregation::Lowest if is_partial => {
                return Err(cannot_score(self.data, path, "the lowest of their partial scores"));
            }
            Aggregation::Highest if !is_whole => {
                return Err(cannot_score(self.data, path, "the best of their scores"));
            }
            Aggregation::Sum | Aggregation::Mean if rules.is_strict && cases > 1 && each > 0.0 => {
                self.exercise.warnings.push(match is_partial {
                    true => format!(
                        "a rejected test in {path} costs only its own share here, where Kattis \
                         would reject the whole group"
                    ),
                    false => format!(
                        "{path} earns nothing unless all of its tests pass, as the package says; \
                         to mark each test, remove its `all_or_nothing`"
                    ),
                });
            }
            _ => {}
        }
        let share = ScoreShare {
            all_or_nothing: is_whole || aggregation == Aggregation::Lowest,
            full_score: if is_partial { each } else { 0.0 },
            ..ScoreShare::of(path, Some(each * times))
        };
        let must_pass = Vec::from_iter(is_whole.then(|| path.to_owned()));
        Ok(ScoredFolder { shares: vec![share], must_pass })
    }

    /// The most that the validator gives a case, which counts so many `times` in its folder's score.
    fn top(&self, path: &str, times: f64) -> Result<f64> {
        let range = match path {
            SECRET => self.setting(path, "range"),
            _ => self.data.own(path, &["range"]),
        };
        let top = range.map(Yaml::words).transpose()?.and_then(|ends| amount_in(ends.last()?));
        match (top, self.setting(path, "accept_score")) {
            (Some(top), _) => Ok(top / times),
            (None, Some(usual)) => usual.amount(),
            (None, None) => Err(Error::in_file(
                &self.data.place(path),
                "the scores of these tests have no upper limit, so they give no mark; add a \
                 `range`, such as `0 100`, to their testdata.yaml",
            )),
        }
    }

    fn of_parts(
        &mut self,
        path: &str,
        rules: &GraderRules,
        parts: Vec<ScoredFolder>,
    ) -> Result<ScoredFolder> {
        let (mut must_pass, mut each) = (Vec::new(), Vec::new());
        for mut part in parts {
            if rules.stops && !rules.is_strict {
                // The last of them needs the earlier ones in turn.
                part.shares[0].needs.extend(must_pass.iter().cloned());
                if !part.must_pass.is_empty() && part.must_pass[0] == part.shares[0].path {
                    must_pass.clear();
                }
            }
            must_pass.append(&mut part.must_pass);
            each.push(part.shares);
        }
        must_pass.retain(|_| rules.is_strict);
        let parts = each.len() as f64;
        let scale = match rules.aggregation {
            _ if each.len() == 1 => 1.0,
            Aggregation::Sum => 1.0,
            Aggregation::Mean => parts,
            Aggregation::Highest => {
                return Err(cannot_score(self.data, path, "the best of their groups"));
            }
            Aggregation::Lowest => {
                let must_pass = Vec::from_iter(rules.is_strict.then(|| path.to_owned()));
                let shares = vec![ScoreShare::lowest(self.data, path, &each)?];
                return Ok(ScoredFolder { shares, must_pass });
            }
        };
        if must_pass.len() > 1 {
            self.exercise.warnings.push(format!(
                "{path} earns nothing unless all of its groups pass, as the package says; to mark \
                 each group, remove its `needs`"
            ));
        }
        let scaled =
            |share: ScoreShare| ScoreShare { points: share.points.map(|it| it / scale), ..share };
        let own = ScoreShare { needs: must_pass.clone(), ..ScoreShare::of(path, None) };
        let shares = [own].into_iter().chain(each.into_iter().flatten().map(scaled)).collect();
        Ok(ScoredFolder { shares, must_pass })
    }
}
