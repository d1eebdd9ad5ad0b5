//! `grader mark`.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use super::Outcome;
use super::globals::Globals;
use super::output::{note, say, warn};
use crate::exec::Scratch;
use crate::exec::interrupt::on_interrupt;
use crate::marking::marker_name;
use crate::prelude::*;
use crate::web::{PageState, Server};

const BROWSER_START_TIME: Duration = Duration::from_secs(30);

/// Mark code quality in the browser
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  grader mark --marker sam")]
pub struct Args {
    /// The port on 127.0.0.1; 0 for any free one [default: 8417, if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Your name, kept with your marks [default: GRADER_MARKER, or your login]
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// Start with students' names hidden
    #[arg(long)]
    hide_names: bool,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_to_change()?;
    let marker = marker_name(args.marker.as_deref());
    let greeting = format!("marking as {marker}; changes are saved as you go, and Ctrl-C stops");
    let (config, assignment) = (workspace.course.config.clone(), &workspace.assignment().name);
    let server = Server::bind(
        PageState::open(config, assignment, workspace.folder.root(), marker)?,
        args.port,
    )?;
    let finish = server.finisher();
    on_interrupt(move || {
        if let Err(cause) = finish() {
            warn(format!(
                "marks are saved, but the reports are behind; run `grader report`: {cause}"
            ));
        }
    });
    let url = format!("{}{}", server.url(), if args.hide_names { "&hide=true" } else { "" });
    say(&url);
    note(greeting);
    if !args.no_open && io::stdout().is_terminal() && has_a_desktop() {
        thread::spawn(move || {
            open_browser(&url).map_err(|_| note("open that address in a browser"))
        });
    }
    server.serve()
}

/// Without one, `xdg-open` would start a text browser in this terminal.
fn has_a_desktop() -> bool {
    let is_set = |name| std::env::var_os(name).is_some();
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Goes by way of a private file, because other users can read a command's arguments.
fn open_browser(url: &str) -> io::Result<()> {
    let folder = Scratch::new().map_err(io::Error::other)?;
    let mut page = tempfile::Builder::new().suffix(".html").tempfile_in(folder.path())?;
    write!(page, r#"<!DOCTYPE html><meta http-equiv="refresh" content="0;url={url}">"#)?;
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut command = Command::new(opener);
    command.arg(page.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.status()?;
    thread::sleep(BROWSER_START_TIME);
    Ok(())
}
