//! Reads from a program's text whether a fork could differ from a new interpreter, and what a fork
//! may be spared. Strings and comments count too, since a string may be run.

use super::imports::imports_of;
use super::modules::{is_among, module_names, place_of};
use super::profile::{PROFILE, PythonStart};
use crate::lang::lexer::is_in_word;
use crate::prelude::*;

/// What starts a thread or a process, or can see that the interpreter is older than the test.
const NOTICING: &str = "threading _thread multiprocessing concurrent subprocess asyncio fork system \
    popen ctypes resource psutil signal gc tracemalloc modules getpid getppid process_time \
    process_time_ns thread_time clock_gettime fstat getallocatedblocks getrefcount atexit";
const NOTICING_PATHS: [&str; 2] = ["/proc", "/dev/"];

/// What may still have work to do when the interpreter is taken apart.
const LINGERING: &str = "open fdopen io codecs __del__ async detach Path TextIOWrapper";

/// What may choose an exit status, which a child cannot learn before it is taken apart.
const EXITING: &str = "exit quit SystemExit eval exec getattr globals vars __import__ __builtins__";

/// What could tell that the script was started from our code, a few calls deep, or could hide that
/// it ran out of depth. Or a failure could be chance, and the second try would forgive it.
const LOOKING_BACK: &str = "Exception BaseException RuntimeError RecursionError finally __exit__ \
    __file__ __loader__ __cached__ __spec__ __dict__ __class__ dir locals help breakpoint _getframe \
    f_back settrace setprofile path_importer_cache random time datetime";

/// Importing them does nothing that a program could date, and their objects need no ending.
const PLAIN_MODULES: &str = "__future__ abc array bisect calendar cmath collections copy csv \
    dataclasses datetime decimal enum fractions functools heapq itertools json math numbers \
    operator pprint random re statistics string sys textwrap time typing unicodedata";

pub struct PythonForkPlan {
    /// What every run imports, and the parent can import once.
    pub preloaded: Vec<String>,
    /// Nothing is lost if a child that has finished is not taken apart.
    pub may_leave_early: bool,
    /// The parent may compile the script, for each child to run at once.
    pub may_be_prepared: bool,
}

impl PythonForkPlan {
    /// `None` if each run needs a new interpreter.
    pub fn of(program: &Program, start: &PythonStart, libraries: &FileSet) -> Option<Self> {
        let sources = program.files.iter().chain(libraries);
        let sources = sources.filter(|(path, _)| PROFILE.is_source(path.as_str()));
        let texts = sources.map(|(_, text)| String::from_utf8_lossy(text)).collect_vec();
        let words: HashSet<_> = texts.iter().flat_map(|it| it.split(|c| !is_in_word(c))).collect();
        let has_any = |list: &str| list.split_whitespace().any(|word| words.contains(word));
        if has_any(NOTICING)
            || NOTICING_PATHS.iter().any(|it| texts.iter().any(|text| text.contains(it)))
        {
            return None;
        }
        let laid = &module_names(&program.files) | &module_names(libraries);
        let is_known = |top: &str| is_among(top, &laid) || is_plain(top);
        let imports = texts.iter().flat_map(|text| imports_of(text)).collect_vec();
        // A generator that was left waiting is closed at the end, and can act on that.
        let has_waiting_code = has_any("yield") && has_any("try with");
        let may_leave_early = !has_any(EXITING)
            && !has_any(LINGERING)
            && !has_waiting_code
            && imports.iter().all(|it| it.top().is_none_or(is_known));
        let mut handlers = texts.iter().flat_map(|text| text.split("except").skip(1));
        let catches_all = handlers.any(|rest| rest.trim_start().starts_with([':', '\\']));
        Some(Self {
            preloaded: certain_imports(program, start, &laid),
            may_leave_early,
            may_be_prepared: may_leave_early && !catches_all && !has_any(LOOKING_BACK),
        })
    }
}

fn is_plain(module: &str) -> bool {
    PLAIN_MODULES.split_whitespace().any(|it| it == module)
}

fn certain_imports(program: &Program, start: &PythonStart, laid: &BTreeSet<String>) -> Vec<String> {
    let (mut files, mut plain) = (vec![start.file.clone()], Vec::new());
    for at in 0.. {
        let Some(text) = files.get(at).and_then(|it| program.files.get(it)) else { break };
        let imports = imports_of(&String::from_utf8_lossy(text));
        for import in imports.into_iter().filter(|it| it.is_certain && it.level == 0) {
            match place_of(&import.module, false).filter(|it| program.files.contains_key(it)) {
                Some(place) if !files.contains(&place) => files.push(place),
                None if is_plain(&import.module) && !is_among(&import.module, laid) => {
                    plain.push(import.module);
                }
                _ => {}
            }
        }
    }
    plain.into_iter().unique().collect()
}
