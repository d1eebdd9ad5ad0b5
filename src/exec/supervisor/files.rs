//! The files that a program is given, and those taken from it afterwards.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Component;

use crate::exec::command::EVERY_FILE;
use crate::exec::platform;
use crate::exec::protocol::{Message, Mode, Plan};
use crate::prelude::*;

/// Writes the files that the grader sends before `Start`, and returns the input, if any.
pub fn receive(plan: &Plan) -> Result<Option<Vec<u8>>, Fault> {
    let folder = plan.working_folder();
    let mut input = None;
    let next = || Message::read(&mut io::stdin());
    loop {
        match next() {
            Ok(Message::Start) => return Ok(input),
            Ok(Message::Input(bytes)) => input = Some(bytes.into_owned()),
            Ok(Message::Name(name)) => {
                let Ok(Message::File(bytes)) = next() else { break };
                place(folder, Path::new(&name), &bytes)
                    .map_err(cannot("write", &folder.join(&name)))?;
            }
            _ => break,
        }
    }
    Err(Fault::new("the grader went away"))
}

fn place(folder: &Path, name: &Path, bytes: &[u8]) -> io::Result<()> {
    if !is_plain(name) {
        return Err(io::Error::other("the name leads out of the program's folder"));
    }
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    if bytes.is_empty() && name.ends_with(FOLDER_KEEPER) { Ok(()) } else { fs::write(path, bytes) }
}

/// The files to collect, and how long each may be: what it was given with is not its output.
/// Call before the program starts.
pub fn wanted(plan: &Plan) -> Vec<(&str, u64)> {
    let Mode::Once { collect, .. } = &plan.mode else { return Vec::new() };
    let given = |name| plan.working_folder().join(name).metadata().map_or(0, |it| it.len());
    let cap = |name| plan.command.limits.output_bytes.saturating_add(given(name));
    collect.iter().map(|name| (name.as_str(), cap(name))).collect()
}

/// Call when the whole tree is dead, so that nothing can change between the look and the read.
pub fn collect(folder: &Path, wanted: &[(&str, u64)]) -> Result<BTreeMap<String, Vec<u8>>, Ending> {
    if wanted.iter().any(|(name, _)| *name == EVERY_FILE) {
        return Ok(digests(folder));
    }
    let mut files = BTreeMap::new();
    for &(name, cap) in wanted {
        let Some(file) = open_regular(folder, Path::new(name)) else { continue };
        let mut bytes = Vec::new();
        match file.take(cap.saturating_add(1)).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > cap => return Err(Ending::OutputLimit),
            Ok(_) => drop(files.insert(name.to_owned(), bytes)),
            Err(_) => {}
        }
    }
    Ok(files)
}

fn digests(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let digest = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).ok()?;
        let hash =
            blake3::Hasher::new().update_reader(open_regular(folder, name)?).ok()?.finalize();
        Some((RelPath::new(name.to_str()?)?.into(), hash.as_bytes().to_vec()))
    };
    walkdir::WalkDir::new(folder).min_depth(1).into_iter().flatten().filter_map(digest).collect()
}

fn open_regular(folder: &Path, name: &Path) -> Option<File> {
    let kind = |part: &Path| folder.join(part).symlink_metadata().ok().map(|it| it.file_type());
    let is_regular = is_plain(name)
        && name.ancestors().skip(1).all(|parent| kind(parent).is_some_and(|kind| kind.is_dir()))
        && kind(name)?.is_file();
    is_regular.then(|| platform::open_unfollowed(&folder.join(name)).ok())?
}

fn is_plain(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
