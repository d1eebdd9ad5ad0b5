//! From gathered files to a submission: wrappers removed, code in UTF-8, and each repair noted.

use crate::lang::{self, Clutter};
use crate::paths;
use crate::prelude::*;
use crate::unpack::limits::MIB;
use crate::unpack::{Gathered, Omission, Refusal, limits};

/// `outcome` is how the gathering ended.
pub fn submission(
    identity: Identity,
    gathered: Gathered,
    outcome: Result<(), Refusal>,
) -> Result<Submission, Fault> {
    let mut submission = Submission::empty(identity);
    match outcome {
        Ok(()) => fill(&mut submission, gathered),
        Err(Refusal::Scratch(cause)) => {
            return Err(Fault::io("write to", &std::env::temp_dir(), cause));
        }
        Err(Refusal::File(why) | Refusal::Said(why)) => {
            let settle = Remedy::settle(&submission.identity.id, PATCHED);
            let what = format!("{why}. Hand in the sources as a plain zip.");
            submission.attention =
                Some(Explanation::new(what, settle.after("put them in a folder and run ")));
        }
    }
    Ok(submission)
}

fn fill(submission: &mut Submission, gathered: Gathered) {
    let wrapper = wrapper(&gathered.files);
    let unwrapped = |path: &str| RelPath::new(paths::below(path, &wrapper));
    let notes = &mut submission.notes;

    let nested = gathered.archives.iter().filter(|(_, is_nested)| **is_nested);
    if nested.clone().next().is_some() {
        let nested = listed(nested.map(|(path, _)| paths::file_name(path)));
        notes.push(format!("Unpacked from inside another archive: {nested}"));
    }
    let ends = wrapper.match_indices('/').map(|(at, _)| at).chain([wrapper.len()]);
    let folders: Vec<&str> = (ends.map(|end| &wrapper[..end]))
        .filter(|path| !path.is_empty() && !gathered.archives.contains_key(*path))
        .map(paths::file_name)
        .collect();
    if !folders.is_empty() {
        notes.push(format!("The wrapper folder {} was removed", shown(folders.join("/"))));
    }
    if !gathered.straying.is_empty() {
        let paths = listed(&gathered.straying);
        notes.push(format!("Paths that led out of their archive were kept inside it: {paths}"));
    }
    for (why, paths) in &gathered.omitted {
        if !matches!(why, Omission::Clutter(kind) if !kind.may_be_work()) {
            submission.left_out.extend(paths.iter().filter_map(|path| unwrapped(path)));
        }
        if let Some(what) = describe(*why) {
            let names = paths.iter().map(|path| paths::file_name(path)).sorted().dedup();
            let names = names.map(str::to_owned).collect_vec();
            let note = format!("Left out {what}: {}", listed(&names));
            // A student who needs a package must still be told why it is not there.
            if matches!(why, Omission::Clutter(kind) if *kind != Clutter::Packages) {
                submission.clutter.insert(note.clone(), names);
            }
            notes.push(note);
        }
    }
    for (path, mut bytes) in gathered.files {
        let path = unwrapped(path.as_str()).unwrap_or(path);
        if lang::is_code(path.as_str()) {
            let (text, encoding) = decode(&bytes);
            if text.as_bytes() != &*bytes {
                let fault = match encoding == encoding_rs::UTF_8 {
                    true => "began with a byte-order mark".to_owned(),
                    false => format!("was saved as {}", encoding.name()),
                };
                notes.push(format!("{} {fault}; a UTF-8 copy was compiled", shown(path.as_str())));
                bytes = text.as_bytes().into();
            }
        }
        submission.files.insert(path, bytes);
    }
    let Documents { read, unread } = gathered.for_markers.documents;
    let inside = |path: RelPath| unwrapped(path.as_str()).unwrap_or(path);
    submission.documents = Documents {
        read: read.into_iter().map(|(path, bytes)| (inside(path), bytes)).collect(),
        unread: unread.into_iter().map(|(path, facts)| (inside(path), facts)).collect(),
    };
    submission.wrapper = wrapper;
}

fn describe(why: Omission) -> Option<String> {
    match why {
        Omission::Clutter(kind) => Clutter::description(kind).map(String::from),
        Omission::Document => None,
        Omission::Special => Some("links and special files, which are never followed".into()),
        Omission::TooLarge => Some(format!(
            "large files (the limit is {} MiB, or {} MiB for a library)",
            limits::RESOURCE / MIB,
            limits::LIBRARY / MIB
        )),
    }
}

/// The folders around everything, short of any that say something: `src`, or a package.
fn wrapper(files: &FileSet) -> String {
    let (Some(first), Some(last)) = (files.keys().next(), files.keys().next_back()) else {
        return String::new();
    };
    let packages: Vec<usize> = (files.iter())
        .filter_map(|(path, bytes)| {
            lang::of_source(path.as_str())?.spare_folders(path.as_str(), &decode(bytes).0)
        })
        .collect();
    let most = packages.into_iter().min().unwrap_or(usize::MAX);
    let [first, last] = [first, last].map(|path| paths::folder(path.as_str()).split('/'));
    let shared = first.zip(last).take_while(|(a, b)| a == b && *a != "src").take(most);
    shared.map(|(part, _)| part).join("/")
}
