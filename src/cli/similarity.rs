//! `grader similarity`.

use super::Outcome;
use super::globals::Globals;
use super::output::say;
use crate::lang;
use crate::prelude::*;
use crate::report::pages::similarity;

/// Write clean source trees for JPlag and Dolos
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  grader similarity --output similarity --problem p1")]
pub struct Args {
    /// A new or empty folder, or one that this command wrote before
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    /// Only the sources of this problem [default: every source file]
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_results()?;
    let problem = args.problem.as_deref();
    workspace.problems(problem)?;
    let record = workspace.folder.record()?;
    let written = similarity::write(&record, &workspace.folder, problem, &args.output)?;
    if written.is_empty() {
        let cause = "it holds no source files to compare; run `grader grade` first";
        return Err(Error::in_file(workspace.folder.root(), cause));
    }
    let quoted = |inside: String| quoted(&args.output.join(inside).to_string_lossy());
    for (language, students) in written {
        let students = count(students, "student");
        say(format!("Wrote the {language} sources of {students}. Compare them with"));
        let [jplag, dolos] = lang::with_id(language).similarity_options();
        say(format!("  java -jar jplag.jar {jplag} {}", quoted(format!("jplag/{language}"))));
        let index = quoted(format!("dolos/{language}/info.csv"));
        say(format!("  dolos run -f web {dolos} {index}"));
    }
    Ok(Outcome::Done)
}
