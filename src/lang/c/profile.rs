//! The facts about C and C++.

use super::keys::KEYS;
use crate::lang::lexer::{Syntax, Token};
use crate::lang::profile::{Clutter, Profile};
use crate::paths;
use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    C,
    Cpp,
}

impl Dialect {
    pub fn profile(self) -> &'static Profile {
        match self {
            Self::C => &C_PROFILE,
            Self::Cpp => &CPP_PROFILE,
        }
    }

    /// For the compiler's `-x`.
    pub fn flag(self) -> &'static str {
        self.pick("c", "c++")
    }

    pub fn pick<T>(self, in_c: T, in_cpp: T) -> T {
        if self == Self::C { in_c } else { in_cpp }
    }

    /// Of a *unit*: a file that is compiled by itself, as a header is not.
    pub fn of_unit(path: &RelPath, text: &str) -> Option<Self> {
        // Compilers take `.C` for C++, but Windows users write C in it too.
        let shows_cpp = || {
            let is_sign = |token: &Token<'_>| {
                matches!(token, Token::Word("std" | "class" | "template" | "iostream"))
            };
            CPP_PROFILE.syntax.tokens(text).iter().any(is_sign)
        };
        match &*paths::ending(path.as_str()) {
            "c" if path.as_str().ends_with('C') && shows_cpp() => Some(Self::Cpp),
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            _ => None,
        }
    }
}

/// Of either language, and a header too.
pub fn is_source(path: &str) -> bool {
    C_PROFILE.is_source(path) || CPP_PROFILE.is_source(path)
}

const SYNTAX: Syntax = Syntax {
    keywords: C_KEYWORDS,
    line_comment: "//",
    block_comment: Some(("/*", "*/")),
    comments_nest: false,
    quotes: &[("\"", false)],
    raw_prefixes: &[],
};

const C: Profile = Profile {
    id: "c",
    name: "C",
    // C++ programs have `.h` files too, but one alone is no sign of C++.
    extensions: &["c", "h"],
    project_files: &[],
    library_endings: &["c", "h", "a", "so"],
    built_endings: &["o", "gch"],
    // CMake leaves programs of its own, each with a main.
    clutter: &[
        (Clutter::BuildOutput, "CMakeFiles/ cmake-build-debug/ cmake-build-release/ *.gch *.pch"),
        (Clutter::Ide, "*.cbp *.vcxproj *.sln"),
    ],
    main_sign: Some("int main"),
    has_precedence: false,
    settings: KEYS,
    syntax: SYNTAX,
    variables: &[],
    starter: None,
    gradescope_script: include_str!("gradescope.sh"),
    gradescope_release: None,
};

pub static C_PROFILE: Profile = C;

pub static CPP_PROFILE: Profile = Profile {
    id: "cpp",
    name: "C++",
    extensions: CPP_ENDINGS,
    library_endings: CPP_ENDINGS,
    built_endings: &[],
    clutter: &[],
    syntax: Syntax {
        keywords: CPP_KEYWORDS,
        raw_prefixes: &["R", "LR", "uR", "UR", "u8R"],
        ..SYNTAX
    },
    ..C
};

const CPP_ENDINGS: &[&str] = &["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "tpp", "ipp"];

const C_KEYWORDS: &str = "auto bool break case char const continue default do double else enum \
    extern false float for goto if inline int long register restrict return short signed sizeof \
    static struct switch true typedef union unsigned void volatile while";

const CPP_KEYWORDS: &str = "alignas alignof auto bool break case catch char class concept const \
    const_cast consteval constexpr continue decltype default delete do double dynamic_cast else \
    enum explicit extern false float for friend goto if inline int long mutable namespace new \
    noexcept nullptr operator override private protected public reinterpret_cast requires return \
    short signed sizeof static static_assert static_cast struct switch template this thread_local \
    throw true try typedef typeid typename union unsigned using virtual void volatile while";
