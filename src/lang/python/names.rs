//! What is known of modules' names without asking an interpreter.

/// Those of any release from 3.10 to 3.15, on any system.
const STANDARD: &str = include_str!("standard_modules.txt");

/// Built in or loaded before any program, so that no file can take their place.
const FIXED: [&str; 16] = [
    "__future__",
    "__main__",
    "abc",
    "builtins",
    "codecs",
    "encodings",
    "io",
    "itertools",
    "marshal",
    "os",
    "posix",
    "site",
    "sitecustomize",
    "sys",
    "time",
    "usercustomize",
];

/// Packages that courses often install, and that nobody is asked to write.
const WELL_KNOWN: &str = "PIL bs4 colorama cv2 dateutil flask gradescope_utils hypothesis matplotlib \
    mock networkx nltk numpy pandas pygame pytest requests rich scipy seaborn sklearn \
    sortedcontainers sympy tabulate tensorflow termcolor torch tqdm typing_extensions yaml";

/// What frameworks and tests themselves are made of, and plug-ins that they import.
const FOR_TESTS: &str = "_grader _pytest argparse asyncio collections conftest contextlib copy \
    dataclasses datetime ddt difflib doctest enum fnmatch freezegun func_timeout functools \
    importlib iniconfig inspect json linecache logging math nose nose2 opcode operator packaging \
    parameterized pathlib pdb pexpect pluggy pprint psutil py pycodestyle pygments pylint random re \
    resource responses runpy shutil signal stopit string subprocess subprocess32 tempfile textwrap \
    threading timeout_decorator traceback types typing unittest warnings";

/// Packages that tests may import, beyond those that programs often do.
const FOR_TESTS_INSTALLED: &str = "assertpy django fastapi hamcrest httpx jax keras lxml mysql \
    nbformat openpyxl plotly psycopg2 pydantic pyfakefs pymongo requests_mock selenium spacy \
    sqlalchemy statsmodels testbook testfixtures";

/// Whether unit tests get the installed module of this name, whatever a student hands in.
pub fn serves_tests(name: &str) -> bool {
    is_fixed(name)
        || is_well_known(name)
        || name.starts_with("pytest_")
        || [FOR_TESTS, FOR_TESTS_INSTALLED]
            .iter()
            .flat_map(|it| it.split_whitespace())
            .any(|it| it == name)
}

pub fn standard_modules() -> impl Iterator<Item = &'static str> {
    STANDARD.split_whitespace()
}

pub fn is_standard(name: &str) -> bool {
    standard_modules().any(|it| it == name)
}

pub fn is_fixed(name: &str) -> bool {
    FIXED.contains(&name)
}

pub fn well_known() -> impl Iterator<Item = &'static str> {
    WELL_KNOWN.split_whitespace()
}

pub fn is_well_known(name: &str) -> bool {
    well_known().any(|it| it == name)
}

/// It comes with an interpreter, or is installed in one.
pub fn is_installable(name: &str) -> bool {
    is_fixed(name) || is_standard(name) || is_well_known(name)
}
