//! What the shards of one class must have in common.

use crate::author::hunt::Budget;
use crate::grading::{ClassRun, GradeOptions};
use crate::prelude::*;
use crate::runner::Suite;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    version: String,
    pub assignment: String,
    /// Each problem's tests, with all that decides a verdict.
    pub suites: BTreeMap<String, Digest>,
    marking: Digest,
    /// Each problem that has style checkers.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    style: BTreeMap<String, Digest>,
    options: Digest,
    download: Digest,
}

impl Setup {
    /// Reads every `chosen` submission, not only one shard's: that is how shards made from
    /// different downloads are told apart.
    pub fn new(run: &ClassRun<'_>, suites: &[Suite<'_>]) -> Self {
        let (ClassRun { engine, download, chosen, .. }, assignment) =
            (run, run.workspace.assignment());
        let submissions = engine.map(chosen, |_, index| {
            let work = download.load(*index).ok().map(|work| {
                let is_doubtful = work.attention.is_some();
                (digest_files(&work.files), is_doubtful, work.chosen_mains, work.confirmed_missing)
            });
            Digest::builder("submission").value(&download.students()[*index]).value(&work).finish()
        });
        let marking =
            assignment.problems.iter().fold(Digest::builder("marking"), |hash, problem| {
                let weights: Vec<_> =
                    problem.cases.iter().map(|case| (case.weight.to_f64(), case.hidden)).collect();
                let hash = hash.field(&problem.id).value(&problem.marks).value(&weights);
                let hash = problem.groups.iter().fold(hash, DigestBuilder::value);
                let hash = problem.rules.list.iter().fold(hash, DigestBuilder::value);
                problem.timed.iter().fold(hash, DigestBuilder::field)
            });
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            assignment: assignment.name.clone(),
            suites: suites.iter().map(|suite| (suite.problem.id.clone(), suite.digest)).collect(),
            marking: marking.finish(),
            style: assignment.problems.iter().filter_map(style_of).collect(),
            options: Digest::of(spelled_out(run.options)),
            download: Digest::builder("download").value(&submissions).finish(),
        }
    }

    /// Completes "they were graded …", or is `None` if the two are the same.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut ids = self.suites.keys().chain(other.suites.keys());
        let changed = ids.find(|id| self.suites.get(*id) != other.suites.get(*id));
        Some(if self.version != other.version {
            format!("by different versions of grader, {} and {}", self.version, other.version)
        } else if self.assignment != other.assignment {
            format!("on different assignments, {} and {}", self.assignment, other.assignment)
        } else if let Some(id) = changed {
            format!("with different suites or settings for {id}")
        } else if self.marking != other.marking {
            "with different settings for marks, weights or hidden tests, or for rules or timing"
                .to_owned()
        } else if self.style != other.style {
            "with different settings or files for the style checkers".to_owned()
        } else if self.options != other.options {
            "with different settings for --sandbox, --fresh-jvm, --hunt or --diagnose".to_owned()
        } else if self.download != other.download {
            "from different downloads, or a submission changed in between".to_owned()
        } else {
            return None;
        })
    }
}

fn style_of(problem: &Problem) -> Option<(String, Digest)> {
    let hash = problem.style.iter().fold(Digest::builder("style"), |hash, checker| {
        let scoring = checker.scoring.as_ref().map(|it| (&it.per_finding, &it.most));
        hash.field(&checker.id).field(checker.digest).value(&scoring)
    });
    (!problem.style.is_empty()).then(|| (problem.id.clone(), hash.finish()))
}

/// The options that change how programs run. Saved shards hold the digest of exactly this text.
fn spelled_out(options: &GradeOptions<'_>) -> String {
    let tier = match options.running.tier {
        None => "Auto",
        Some(Tier::Full) => "Full",
        Some(Tier::Restricted) => "Restricted",
        Some(Tier::LimitsOnly) => "LimitsOnly",
    };
    let Budget { seed, inputs, max_size, time } =
        options.hunting.as_ref().map_or(Budget::DEFAULT, |it| it.budget);
    let diagnosing = options.diagnosing.map(|it| format!(" {} {}", it.edits, it.time.as_secs()));
    format!(
        "({tier}, {}, GradeArgs {{ hunt: {}, add: None, budget: BudgetArgs {{ seed: {seed}, \
         budget: {inputs}, max_size: {max_size}, give_up_after: {} }} }}){}",
        options.running.always_fresh,
        options.hunting.is_some(),
        time.as_secs(),
        diagnosing.unwrap_or_default()
    )
}
