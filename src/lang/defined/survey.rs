//! Finds a program with no knowledge of its language: it is its entry, and the sources beside and
//! below that.

use crate::lang::namesakes::{copies_of_provided, is_a_test, is_same_name};
use crate::lang::profile::Profile;
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::survey::{Assembled, Candidate, Clash, Driven, Replaced, Survey};
use crate::paths;
use crate::prelude::*;

/// What a driver needs of students, as far as we can tell.
const ANY_PART: &str = "*";

/// Where a program starts, among its files.
#[derive(Serialize, Deserialize)]
pub struct DefinedEntry(pub RelPath);

pub struct DefinedSurvey<'a> {
    profile: &'static Profile,
    files: &'a FileSet,
    given: ProvidedContext<'a>,
    own: Vec<Candidate<'a>>,
    replaced: Vec<Replaced<'a>>,
}

impl<'a> DefinedSurvey<'a> {
    pub fn new(profile: &'static Profile, files: &'a FileSet, given: ProvidedContext<'a>) -> Self {
        let replaced = copies_of_provided(profile, files, given.provided);
        let is_own = |path: &RelPath| {
            profile.is_source(path.as_str()) && replaced.iter().all(|copy| copy.path != path)
        };
        let texts = files.iter().filter(|(path, _)| is_own(path));
        let texts = texts.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes))).collect_vec();
        let users = texts.iter().filter(|(path, _)| !is_a_test(path));
        let mentions: HashMap<&str, usize> = users
            .flat_map(|(path, text)| names_in(text).filter(|it| *it != name_of(path)).unique())
            .counts();
        let candidate = |(path, text): &(&'a RelPath, std::borrow::Cow<'_, str>)| {
            let name = name_of(path);
            let is_wanted = given.main.into_iter().chain(["main"]).any(|it| is_same_name(name, it));
            Candidate {
                language: profile.id,
                path,
                names: vec![name.to_owned()],
                class: None,
                has_main: match profile.main_sign {
                    Some(sign) => text.contains(sign),
                    None => is_wanted || texts.len() == 1 || !mentions.contains_key(name),
                },
                is_broken: false,
                is_test: is_a_test(path) && !is_wanted,
                is_notes: false,
            }
        };
        let mut own = texts.iter().map(candidate).collect_vec();
        let is_usual = |each: &Candidate<'_>| is_same_name(&each.names[0], "main");
        if profile.main_sign.is_none() && given.main.is_none() && own.iter().any(is_usual) {
            own.iter_mut().for_each(|each| each.has_main = is_usual(each));
        }
        Self { profile, files, given, own, replaced }
    }

    /// Not another program, nor a test in a program whose top is `folder`.
    fn is_a_helper(&self, each: &Candidate<'_>, folder: &str) -> bool {
        let ProvidedContext { other_mains, other_parts, main, .. } = self.given;
        let mut programs = other_mains.iter().chain(other_parts).chain(&main);
        !(is_a_test(&placed(each.path, folder))
            || (each.has_main && self.profile.main_sign.is_some())
            || programs.any(|name| is_same_name(&each.names[0], name)))
    }

    /// Adds the sources that `sources` load, wherever those are and whatever they are called.
    fn with_loaded(&self, mut sources: Vec<&'a RelPath>) -> Vec<&'a RelPath> {
        for at in 0.. {
            let Some(&user) = sources.get(at) else { break };
            let text = String::from_utf8_lossy(&self.files[user]);
            let strings = text.split(['"', '\'']).skip(1);
            let places = strings.filter(|it| !it.contains('\n')).filter_map(|it| {
                paths::resolve(paths::folder(user.as_str()), it.trim_start_matches('/'))
            });
            let places: HashSet<_> = places.collect();
            let parts =
                self.own.iter().filter(|it| !it.has_main || self.profile.main_sign.is_none());
            for each in parts.map(|each| each.path) {
                let path = each.as_str();
                let bare = paths::join(paths::folder(path), paths::stem(path));
                if (places.contains(path) || places.contains(&bare)) && !sources.contains(&each) {
                    sources.push(each);
                }
            }
        }
        sources
    }

    fn lay_out(&self, entry: RelPath, sources: Vec<&RelPath>, folder: &str) -> Assembled {
        let mut program = Program::new(self.profile.id, EntryPoint::new(&DefinedEntry(entry)));
        for path in sources {
            let place = placed(path, folder);
            program.files.insert(place.clone(), with_unix_newlines(&self.files[path]));
            program.original_paths.extend((place != *path).then(|| (place, path.clone())));
            program.sources.push(path.clone());
        }
        let provided = self.given.provided;
        for (path, text) in provided.code().filter(|(it, _)| self.profile.is_source(it.as_str())) {
            let is_a_program = self.profile.shows_a_main(&String::from_utf8_lossy(text));
            if !is_a_program || self.given.driver.is_some_and(|driver| driver.path == *path) {
                provided.add_to(&mut program, path, path.clone(), with_unix_newlines(text));
            }
        }
        Assembled { program, notes: Vec::new() }
    }
}

impl<'a> Survey<'a> for DefinedSurvey<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>> {
        self.own.clone()
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        let folder = paths::folder(candidate.path.as_str());
        let helpers = self.own.iter().filter(|each| {
            paths::is_within(each.path.as_str(), folder)
                && each.names != candidate.names
                && self.is_a_helper(each, folder)
        });
        let sources = [candidate].into_iter().chain(helpers).map(|each| each.path).collect();
        let sources = self.with_loaded(sources);
        let mut top = folder;
        while !top.is_empty() && !sources.iter().all(|it| paths::is_within(it.as_str(), top)) {
            top = paths::folder(top);
        }
        Ok(self.lay_out(placed(candidate.path, top), sources, top))
    }

    fn drive(&self) -> Option<Result<Driven, Clash>> {
        let driver = self.given.driver?;
        let depth = |path: &RelPath| path.as_str().matches('/').count();
        let parts =
            self.own.iter().filter(|it| self.is_a_helper(it, "")).map(|it| it.path).collect_vec();
        let tops = parts.iter().copied().min_set_by_key(|path| depth(path));
        let folders = tops.iter().map(|path| paths::folder(path.as_str())).unique();
        let chosen = self.given.chosen.map(|path| paths::folder(path.as_str()));
        let Some(folder) = chosen.or(folders.at_most_one().ok().map(Option::unwrap_or_default))
        else {
            let paths = tops.into_iter().cloned().collect();
            return Some(Err(Clash { name: "one folder of sources".into(), paths }));
        };
        let sources =
            parts.into_iter().filter(|it| paths::is_within(it.as_str(), folder)).collect();
        let assembled = self.lay_out(driver.path.clone(), sources, folder);
        Some(Ok(Driven { assembled, absent: Vec::new(), borrowed: Vec::new() }))
    }

    fn replaced(&self) -> &[Replaced<'a>] {
        &self.replaced
    }

    fn lacking<'p>(&self, program: &Program, mut unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        let is_named = |path: &RelPath| {
            let texts = program.files.values().map(|bytes| String::from_utf8_lossy(bytes));
            texts.into_iter().any(|text| names_in(&text).contains(&name_of(path)))
        };
        unused.retain(|path| {
            self.profile.is_suggested_by(path.as_str())
                && program.files.keys().all(|own| name_of(own) != name_of(path))
                && is_named(path)
        });
        unused
    }
}

/// Any of them may be the one that `main` names.
pub fn provided_entries(profile: &Profile, files: &FileSet) -> Vec<ProvidedEntry> {
    let sources = || files.iter().filter(|(path, _)| profile.is_source(path.as_str()));
    let entry = |(path, bytes): (&RelPath, &Arc<[u8]>)| {
        let shows_a_main = profile.shows_a_main(&String::from_utf8_lossy(bytes));
        let part = vec![ANY_PART.to_owned()];
        let (parts, possible_parts) = if shows_a_main { (part, vec![]) } else { (vec![], part) };
        ProvidedEntry {
            language: profile.id,
            path: path.clone(),
            names: vec![name_of(path).to_owned()],
            class: None,
            has_main: shows_a_main || profile.main_sign.is_none(),
            files: sources().map(|(path, _)| path.clone()).collect(),
            parts,
            possible_parts,
        }
    };
    sources().map(entry).collect()
}

/// A shell takes a carriage return for part of a word.
fn with_unix_newlines(source: &[u8]) -> Arc<[u8]> {
    decode_lines(source).into_bytes().into()
}

fn placed(path: &RelPath, folder: &str) -> RelPath {
    RelPath::new(paths::below(path.as_str(), folder)).unwrap_or_else(|| path.clone())
}

pub fn name_of(path: &RelPath) -> &str {
    paths::bare_name(path.as_str())
}

pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}
