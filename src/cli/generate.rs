//! `grader generate`.

use std::fs;

use clap::CommandFactory;
use clap_complete::Shell;

use super::globals::Globals;
use super::{Cli, Outcome, output};
use crate::config;
use crate::prelude::*;

/// Print shell completions, the man page or the JSON Schema of grader.toml
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  source <(grader generate completions bash)
  grader generate man --output ~/.local/share/man/man1
  grader generate schema > grader.schema.json")]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(Debug, clap::Subcommand)]
enum What {
    /// Print the script that completes commands and options in a shell
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
    /// Print the man page
    Man {
        /// Write it into this folder instead, with a page for each command
        #[arg(long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Print the JSON Schema of grader.toml, for editors
    Schema,
}

pub fn run(args: &Args, _: &Globals) -> Result<Outcome> {
    let mut command = Cli::command();
    match &args.what {
        What::Completions { shell } => {
            // Made in memory, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut command, "grader", &mut script);
            output::document(|stdout| stdout.write_all(&script))?;
        }
        What::Man { output: None } => {
            output::document(|stdout| clap_mangen::Man::new(command).render(stdout))?;
        }
        What::Man { output: Some(folder) } => {
            (fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder)))
                .map_err(|cause| Error::in_file(folder, format!("cannot write there: {cause}")))?;
            output::say(format!("Wrote the man pages into {}.", folder.display()));
        }
        What::Schema => output::json(&config::schema())?,
    }
    Ok(Outcome::Done)
}
