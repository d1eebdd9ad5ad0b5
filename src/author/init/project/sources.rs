//! A part's sources in one language, and what each of them mentions.

use super::tree::{ProjectPart, ProjectTree, is_a_test_folder, is_at};
use crate::lang::{Profile, ProjectRules, SourceRole, Token, UnitTesting, languages};
use crate::paths;
use crate::prelude::*;

/// A language that has unit tests.
#[derive(Clone, Copy)]
pub struct TestedLanguage {
    pub profile: &'static Profile,
    pub testing: &'static dyn UnitTesting,
    pub rules: &'static ProjectRules,
}

#[derive(Clone)]
pub struct ProjectSource {
    /// From the exercise's folder.
    pub path: String,
    /// From its part's.
    pub inside: String,
    pub text: String,
    pub role: SourceRole,
}

impl ProjectSource {
    pub fn name(&self) -> &str {
        paths::file_name(&self.path)
    }

    pub fn is_code(&self) -> bool {
        matches!(self.role, SourceRole::Code | SourceRole::CodeWithTests)
    }

    /// As `StackTest` is after `Stack`.
    pub fn is_named_after(&self, code: &Self) -> bool {
        let [own, other] = [self, code].map(|it| paths::stem(&it.path).to_lowercase());
        let rest = own.replacen(&other, "", 1);
        rest != own && is_a_test_folder(&rest) && words_of(&rest).count() == 1
    }

    /// `None` for a file at the top of its part.
    pub fn top_folder(&self) -> Option<&str> {
        self.inside.split_once('/').map(|(top, _)| top)
    }

    pub fn is_in_a_usual_place(&self) -> bool {
        is_a_usual_place(&self.inside)
    }
}

/// Any other folder of a part may as well hold another exercise, or a student's work.
pub fn is_a_usual_place(path: &str) -> bool {
    path.split_once('/').is_none_or(|(top, _)| top == "src" || is_a_test_folder(top))
}

impl TestedLanguage {
    pub fn all() -> impl Iterator<Item = Self> {
        languages().filter_map(|language| {
            let testing = language.unit_testing()?;
            Some(Self { profile: language.profile(), testing, rules: testing.projects() })
        })
    }

    /// Without those of any project inside it.
    pub fn sources(self, tree: &ProjectTree, part: &ProjectPart) -> Result<Vec<ProjectSource>> {
        let is_a_build_file = |path: &&str| {
            self.rules.build_files.iter().any(|(name, _)| *name == paths::file_name(path))
        };
        let projects = tree.files_of(part).filter(is_a_build_file).map(paths::folder);
        let is_inner =
            |folder: &&str| *folder != part.folder && !is_a_test_folder(paths::file_name(folder));
        let inner = projects.filter(is_inner).collect_vec();
        let is_own = |path: &&str| {
            self.profile.is_source(path)
                && !self.rules.supplied.contains(&paths::stem(path))
                && !inner.iter().any(|folder| is_at(path, folder))
        };
        tree.files_of(part)
            .filter(is_own)
            .map(|path| self.source(tree, path, &part.folder))
            .collect()
    }

    pub fn source(self, tree: &ProjectTree, path: &str, folder: &str) -> Result<ProjectSource> {
        let (text, inside) = (tree.text(path)?, paths::below(path, folder).to_owned());
        Ok(ProjectSource {
            path: path.to_owned(),
            role: (self.rules.role)(&inside, &text),
            inside,
            text,
        })
    }

    /// It starts the tests for another grader, and so is never built here.
    pub fn is_a_runner(self, source: &ProjectSource) -> bool {
        source.role == SourceRole::Helper && self.profile.shows_a_main(&source.text)
    }

    /// The names in its code, and the parts of any path in its strings.
    pub fn mentions(self, source: &ProjectSource) -> HashSet<String> {
        let words =
            self.profile.syntax.tokens(&source.text).into_iter().filter_map(|it| match it {
                Token::Word(word) => Some(word),
                _ => None,
            });
        let in_strings = self.strings(source).flat_map(|it| it.split('/'));
        words.chain(in_strings.flat_map(|it| [it, paths::stem(it)])).map(String::from).collect()
    }

    pub fn strings(self, source: &ProjectSource) -> impl Iterator<Item = &str> {
        self.profile.syntax.tokens(&source.text).into_iter().filter_map(|token| match token {
            Token::Text(text) => Some(text),
            _ => None,
        })
    }

    /// Those of `others` that `users` lead to. A folder that is no usual place must be named too.
    pub fn reached<'a, 'b>(
        self,
        users: impl IntoIterator<Item = &'b ProjectSource>,
        others: impl IntoIterator<Item = &'a ProjectSource>,
    ) -> Vec<&'a ProjectSource> {
        let mut named: HashSet<_> = users.into_iter().flat_map(|it| self.mentions(it)).collect();
        let (mut reached, mut others) = (Vec::new(), others.into_iter().collect_vec());
        loop {
            let is_named = |it: &mut &ProjectSource| {
                let is_near = it.is_in_a_usual_place()
                    || it.top_folder().is_some_and(|top| named.contains(top));
                let folder = paths::file_name(paths::folder(&it.inside));
                let is_in_package =
                    self.rules.goes_by_path && folder != "src" && named.contains(folder);
                is_near && (named.contains(paths::stem(&it.path)) || is_in_package)
            };
            let more = others.extract_if(.., is_named).collect_vec();
            if more.is_empty() {
                return reached;
            }
            named.extend(more.iter().flat_map(|it| self.mentions(it)));
            reached.extend(more);
        }
    }
}
