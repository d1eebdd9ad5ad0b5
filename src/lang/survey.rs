//! What a language sees in a submission: where programs could start, and what each needs.

use crate::prelude::*;

pub trait Survey<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>>;

    /// Lays out one of its own candidates for the compiler, mending packaging but never code.
    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash>;

    /// Lays out the problem's driver with the sources that it needs, if this language has one.
    fn drive(&self) -> Option<Result<Driven, Clash>> {
        None
    }

    /// The copies of provided code, which are no candidates.
    fn replaced(&self) -> &[Replaced<'a>] {
        &[]
    }

    /// Files that may be the real program, if `program` fails.
    fn rivals(&self, _program: &Program) -> Vec<&'a RelPath> {
        Vec::new()
    }

    /// Those of the `unused` files that may hold something that `program` needs and lacks.
    fn lacking<'p>(&self, program: &Program, unused: Vec<&'p RelPath>) -> Vec<&'p RelPath>;
}

/// A place where a program could start.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub language: &'static str,
    pub path: &'a RelPath,
    /// What it goes by: its class or binary, then its file.
    pub names: Vec<String>,
    /// In a language whose programs start in a class, that class's full name.
    pub class: Option<String>,
    pub has_main: bool,
    /// So malformed that it may have a main which we cannot see.
    pub is_broken: bool,
    pub is_test: bool,
    /// It holds only documentation, so nothing is lost by leaving it out.
    pub is_notes: bool,
}

pub struct Assembled {
    pub program: Program,
    pub notes: Vec<String>,
}

/// A driver, with what the submission has of its parts.
pub struct Driven {
    pub assembled: Assembled,
    /// The parts that it does not have.
    pub absent: Vec<String>,
    /// Those of the driver's possible parts for which it has the standard library's.
    pub borrowed: Vec<String>,
}

/// A submission's copy of provided code.
pub struct Replaced<'a> {
    pub path: &'a RelPath,
    /// Among [`super::Provided::files`].
    pub by: &'a RelPath,
    /// The class or module, if the file holds the student's own code too.
    pub part: Option<String>,
    /// Of the file, or of that part.
    pub text: String,
    /// More than its line endings, encoding or package differ.
    pub is_edited: bool,
}

/// Different files that would each serve as the same part of a program.
pub struct Clash {
    pub name: String,
    pub paths: Vec<RelPath>,
}

impl Clash {
    /// Where the files are the course's.
    pub fn given_twice(&self) -> String {
        let paths = listed(self.paths.iter().map(RelPath::as_str));
        format!("{} is given twice, in {paths}; keep only one", self.name)
    }
}

pub fn copies_note<'a>(
    used: &RelPath,
    copies: impl Iterator<Item = &'a RelPath>,
) -> Option<String> {
    let copies: Vec<&str> = copies.filter(|copy| *copy != used).map(RelPath::as_str).collect();
    (!copies.is_empty()).then(|| {
        format!("Left out identical copies of {}: {}", shown(used.as_str()), listed(copies))
    })
}

/// The same but for line endings.
pub fn same_text(a: &[u8], b: &[u8]) -> bool {
    let [a, b] = [a, b].map(|text| text.trim_ascii_end().iter().filter(|&&byte| byte != b'\r'));
    a.eq(b)
}

/// A main may be given with its package.
pub fn simple_name(main: &str) -> &str {
    main.rsplit('.').next().unwrap_or(main)
}
