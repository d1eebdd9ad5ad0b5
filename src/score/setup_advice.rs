//! The setting that would mend each mistake in a set-up.

use crate::prelude::*;

pub fn advice(cause: &OutsideCause) -> String {
    let give_it = "Give it with `files`, to one test in NAME.files/, or as the test's input with \
                   `input_file`";
    match cause {
        OutsideCause::AbsentFile(name) => {
            format!(
                "The programs look for {}, which is not there. {give_it}.{}",
                shown(name),
                folder_advice(name)
            )
        }
        OutsideCause::UnnamedFile => {
            format!("The programs look for a file that is not there. {give_it}.")
        }
        OutsideCause::NamedFile(name) => format!(
            "The programs name {}, which the tests neither give nor judge. {give_it}; or, if the \
             programs write it, judge it with `output_file` or NAME.outputs/.{}",
            shown(name),
            folder_advice(name)
        ),
        OutsideCause::Arguments => {
            "The programs want arguments. Give them with `args`, or to one test in NAME.args."
                .into()
        }
        OutsideCause::ExitStatus(status) => format!(
            "The programs print the right output and exit with status {status}. If they should, \
             write that number in NAME.rc."
        ),
        OutsideCause::Echo => "The expected output is a console log, which shows the input too. \
                               Set `echo_input = true`."
            .into(),
        OutsideCause::UnwantedEcho => {
            "The expected output does not show the input. Remove `echo_input`.".into()
        }
        OutsideCause::PrintedInstead => "The programs print the right output instead of writing \
                                         it to a file. Remove `output_file`, or set \
                                         `allow_stdout = true`."
            .into(),
        OutsideCause::AbsentCode(name) => format!(
            "The programs lack {}. If that is the course's code, add it to `provided` or \
             `libraries`; if provided code calls it, check its name against the handout.",
            shown(name)
        ),
        OutsideCause::Misfit(reason) => {
            format!("Their authors are told \"{reason}\". Check `provided` against the handout.")
        }
        OutsideCause::EditedCopy { file, .. } => format!(
            "The students each have their own version of {}, which the provided one replaced. If \
             they write it, take it out of `provided`.",
            shown(file)
        ),
        OutsideCause::LibraryNamesake { name, .. } => format!(
            "If students must write {name}, import by name in the provided code, and leave it out."
        ),
        OutsideCause::CrashInProvided => "The programs crash in the provided code. Check it, and \
                                          that it reads the inputs as they are written."
            .into(),
        OutsideCause::CrashInTests => "The tests crash with none of the students' code running. \
                                       Check them, and that they have the files that they read."
            .into(),
        OutsideCause::Unbuilt(reason) => format!(
            "Their authors are told \"{reason}\". Check the tests against the handout, and against \
             the libraries that are installed."
        ),
        OutsideCause::Skipped | OutsideCause::Refused => {
            "It is skipped for all of them. Mend what it assumes, or give it weight 0.".into()
        }
        OutsideCause::NoMain => "The programs have no main. Add the driver that calls them to \
                                 `provided`, and name it as `main`."
            .into(),
        OutsideCause::Uncalled(name) => format!(
            "The students hand in {}, but not the program that the problem starts in. If a driver \
             calls their code, add it to `provided`; either way, check `main`.",
            shown(name)
        ),
        OutsideCause::UnrunDriver(name) => format!(
            "The provided {name} calls the students' code, but is not run. Set `main = \"{name}\"`."
        ),
        OutsideCause::RunCommand(said) => format!(
            "The programs stop with \"{said}\". Check `run`, `env` and `readable` for their language."
        ),
        OutsideCause::Terminal => {
            "The programs ask for a terminal, and tests have none. They must \
                                   read standard input, or a driver in `provided` must call them."
                .into()
        }
        OutsideCause::Window => "The programs open a window, and tests have no screen. Supply a \
                                 stand-in without windows in `libraries` or `provided`."
            .into(),
    }
}

/// `files = ["data"]` gives programs `words.txt`, not `data/words.txt`.
fn folder_advice(name: &str) -> String {
    let folder = name.split_once('/').map(|(folder, _)| folder);
    folder.filter(|it| it.starts_with(char::is_alphanumeric)).map_or(String::new(), |folder| {
        format!(
            " `files` gives a folder's contents, so name a folder that holds {}.",
            shown(folder)
        )
    })
}
