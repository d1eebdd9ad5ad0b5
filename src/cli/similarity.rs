//! `grader similarity`.

use std::path::PathBuf;

use super::Outcome;
use super::context::{Context, Globals};
use super::output::say;
use crate::error::{Error, Result};
use crate::report::pages::similarity;
use crate::text::{count, visible};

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
    let context = Context::load(globals)?;
    let problem = args.problem.as_deref();
    context.problems(problem)?;
    let record = context.folder.record()?;
    let written = similarity::write(&record, &context.folder, problem, &args.output)?;
    if written.is_empty() {
        let cause = "it holds no source files to compare; run `grader grade` first";
        return Err(Error::in_file(context.folder.root(), cause));
    }
    let quoted = |inside: String| {
        let path = visible(args.output.join(inside).as_os_str().as_encoded_bytes());
        shlex::try_quote(&path).map_or_else(|_| path.clone(), Into::into)
    };
    for (language, students) in written {
        say(format!(
            "Wrote the {language} sources of {}. Compare them with",
            count(students, "student")
        ));
        say(format!("  java -jar jplag.jar -l {language} {}", quoted(format!("jplag/{language}"))));
        let index = quoted(format!("dolos/{language}/info.csv"));
        say(format!("  dolos run -f web -l {language} {index}"));
    }
    Ok(Outcome::Done)
}
