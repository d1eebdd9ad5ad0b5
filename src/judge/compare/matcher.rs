//! One regular expression, compiled once, that a text must match from end to end.

use std::sync::{LazyLock, OnceLock};

use regex_automata::hybrid::dfa::DFA;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::{Compiler, Config, WhichCaptures};
use regex_automata::{Anchored, Input};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Hir, Look};

use crate::prelude::*;
use crate::threads::Memo;

const MOST_COMPILED_BYTES: usize = 32 << 20;
const TOO_LARGE: &str = "the pattern is too large; use fewer lines or lower counts in { }, or \
                         write [a-z] and [0-9] for \\w and \\d";

type Matchers = Memo<(String, bool), Result<Arc<Matcher>, PatternError>>;

/// Compiling costs far more than matching, and a whole class meets the same patterns.
static MATCHERS: LazyLock<Matchers> = LazyLock::new(Memo::new);

pub struct Matcher {
    syntax: Hir,
    regex: Regex,
    /// Built when a failure must first be located.
    stepper: OnceLock<Option<DFA>>,
}

#[derive(Clone)]
pub struct PatternError {
    /// From 1; `None` if the pattern is too large.
    pub line: Option<usize>,
    pub cause: String,
}

impl Matcher {
    pub fn of(pattern: String, ignore_case: bool) -> Result<Arc<Self>, PatternError> {
        let key = (pattern, ignore_case);
        MATCHERS.get(&key, || {
            let inner = parse(&key.0, ignore_case)?;
            let syntax = Hir::concat(vec![Hir::look(Look::Start), inner, Hir::look(Look::End)]);
            let config = Regex::config()
                .nfa_size_limit(Some(MOST_COMPILED_BYTES))
                .which_captures(WhichCaptures::Implicit);
            let regex = (Regex::builder().configure(config).build_from_hir(&syntax))
                .map_err(|_| PatternError { line: None, cause: TOO_LARGE.to_owned() })?;
            Ok(Arc::new(Self { syntax, regex, stepper: OnceLock::new() }))
        })
    }

    pub fn is_valid(pattern: &str) -> bool {
        parse(pattern, false).is_ok()
    }

    pub fn matches(&self, text: &[u8]) -> bool {
        self.regex.is_match(&*String::from_utf8_lossy(text))
    }

    /// How many bytes at the start of `text` are known to be the start of some match.
    pub fn fitting_start(&self, text: &[u8]) -> usize {
        let Some(stepper) = self.stepper.get_or_init(|| self.stepper()) else { return 0 };
        let mut cache = stepper.create_cache();
        let start =
            stepper.start_state_forward(&mut cache, &Input::new(text).anchored(Anchored::Yes));
        let Ok(start) = start else { return 0 };
        let states = text.iter().scan(start, |state, byte| {
            *state = stepper.next_state(&mut cache, *state, *byte).ok()?;
            (!state.is_dead() && !state.is_quit()).then_some(())
        });
        states.count()
    }

    fn stepper(&self) -> Option<DFA> {
        let no_captures = Config::new().which_captures(WhichCaptures::None);
        let nfa = Compiler::new().configure(no_captures).build_from_hir(&self.syntax).ok()?;
        let config = DFA::config().unicode_word_boundary(true).skip_cache_capacity_check(true);
        DFA::builder().configure(config).build_from_nfa(nfa).ok()
    }
}

fn parse(pattern: &str, ignore_case: bool) -> Result<Hir, PatternError> {
    let mut parser = ParserBuilder::new().multi_line(true).case_insensitive(ignore_case).build();
    parser.parse(pattern).map_err(|error| {
        let (line, why) = match &error {
            regex_syntax::Error::Parse(it) => (it.span().start.line, it.kind().to_string()),
            regex_syntax::Error::Translate(it) => (it.span().start.line, it.kind().to_string()),
            other => (1, other.to_string()),
        };
        let fix = "mend it, or put \\ before a character that should stand for itself";
        PatternError { line: Some(line), cause: format!("it is not a valid pattern: {why}; {fix}") }
    })
}
