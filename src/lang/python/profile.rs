//! The facts about Python.

use crate::lang::lexer::Syntax;
use crate::lang::profile::{Clutter, Profile};
use crate::lang::settings::{SettingKey, SettingKind};
use crate::prelude::*;

pub const INTERPRETER: &str = "interpreter";

pub static PROFILE: Profile = Profile {
    id: "python",
    name: "Python",
    extensions: &["py"],
    project_files: &[],
    library_endings: &["py"],
    built_endings: &["pyc"],
    clutter: &[
        (Clutter::BuildOutput, "__pycache__/"),
        // A package in another language may be called `env`, so only what gives one away counts.
        (
            Clutter::Packages,
            "site-packages/ conda-meta/ pyvenv.cfg venv/bin venv/Scripts venv/lib venv/Lib \
             venv/lib64 venv/include venv/Include venv/share lib/python3.8 lib/python3.9 \
             lib/python3.10 lib/python3.11 lib/python3.12 lib/python3.13 lib/python3.14 \
             lib/python3.15",
        ),
    ],
    main_sign: Some("__main__"),
    has_precedence: false,
    settings: &[SettingKey {
        name: INTERPRETER,
        kind: SettingKind::Program,
        help: "The Python to use: a name, a path, or the folder of a virtual or conda environment.",
        binds_tools: true,
    }],
    syntax: Syntax {
        keywords: KEYWORDS,
        line_comment: "#",
        block_comment: None,
        comments_nest: false,
        quotes: &[("\"\"\"", true), ("'''", true), ("\"", false), ("'", false)],
        raw_prefixes: &[],
    },
    variables: &["PYENV_VERSION"],
    starter: None,
    gradescope_script: include_str!("gradescope.sh"),
    gradescope_release: None,
};

const KEYWORDS: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield";

/// Its JSON is part of saved digests.
#[derive(Clone, Serialize, Deserialize)]
pub enum PythonEntry {
    Script(PythonStart),
    Tests(PythonStart, PyTestPlan),
}

/// What a run of unit tests must know of how they were laid out.
#[derive(Clone, Serialize, Deserialize)]
pub struct PyTestPlan {
    /// What the tests ask of students, with dots, whether or not it was handed in.
    pub student_modules: Vec<String>,
    /// The places of the files that have tests in them.
    pub with_tests: BTreeSet<RelPath>,
    /// A file of the student's that differs from one among the tests, which may be a solution.
    pub rival: Option<RelPath>,
}

/// Where a program starts.
#[derive(Clone, Serialize, Deserialize)]
pub struct PythonStart {
    /// In a folder, it is a package's module, and is run with `-m`.
    pub file: RelPath,
    /// Files that it may import by a name that it works out, or may never use.
    pub optional: BTreeSet<RelPath>,
}
