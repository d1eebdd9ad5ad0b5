//! A source's functions and variables, as far as its tokens show them.

use super::source::{EditableSource, TokenSpan, is_type};
use crate::prelude::*;

/// How far above a place a variable is taken to be in scope, in lines.
const REACH: usize = 25;
/// After these a name is used; after any other word it is declared.
const BEFORE_A_USE: [&str; 11] =
    ["return", "in", "not", "and", "or", "is", "if", "elif", "else", "while", "yield"];
/// A heading with one of these is not a function's.
const NOT_A_FUNCTION: [&str; 8] = ["if", "for", "while", "switch", "match", "try", "new", "="];
const CHANGES: [&str; 8] = ["=", "+=", "-=", "*=", "/=", "%=", "++", "--"];
const LENGTHS: [&str; 3] = ["len", "length", "size"];

pub struct FunctionSpan {
    /// With their brackets.
    pub parameters: TokenSpan,
    /// Never empty, and without its braces.
    pub body: TokenSpan,
}

impl FunctionSpan {
    /// Whether what it returns, if anything, is an answer.
    pub fn gives_an_answer(&self, source: &EditableSource<'_>) -> bool {
        let name = self.parameters.start - 1;
        source.before(name) != "void" && source.at(name) != "main"
    }

    fn whole(&self) -> TokenSpan {
        self.parameters.start..self.body.end
    }
}

pub struct Scopes<'s, 'a> {
    pub source: &'s EditableSource<'a>,
    pub functions: Vec<FunctionSpan>,
    /// Every place where one is named.
    pub variables: Vec<usize>,
    places: HashMap<&'a str, Vec<usize>>,
}

impl<'s, 'a> Scopes<'s, 'a> {
    pub fn new(source: &'s EditableSource<'a>) -> Self {
        let statements = source.statements();
        let functions = (0..statements.len()).filter_map(|it| function(source, &statements[it..]));
        let variables = source.logic().filter(|&at| is_variable(source, at)).collect_vec();
        let places = variables.iter().map(|&at| (source.at(at), at)).into_group_map();
        Self { source, functions: functions.collect(), variables, places }
    }

    /// The innermost.
    pub fn function_at(&self, at: usize) -> Option<&FunctionSpan> {
        self.functions.iter().rfind(|it| it.whole().contains(&at))
    }

    /// The variables that can be named here, the latest used first.
    pub fn nearest(&self, at: usize) -> impl Iterator<Item = &'a str> {
        let source = self.source;
        let above = self.variables[..self.variables.partition_point(|&it| it < at)].iter().rev();
        let near =
            above.take_while(move |&&it| source.tokens[it].line + REACH >= source.tokens[at].line);
        near.filter(move |&&it| self.function_at(it).is_none_or(|own| own.whole().contains(&at)))
            .map(|&it| source.at(it))
            .unique()
    }

    /// Every place of this variable's name within its function.
    pub fn uses(&self, at: usize) -> impl Iterator<Item = usize> {
        let span = self.function_at(at).map_or(self.source.all(), FunctionSpan::whole);
        self.namesakes(at).filter(move |it| span.contains(it))
    }

    /// The same within the whole source.
    pub fn namesakes(&self, at: usize) -> impl Iterator<Item = usize> {
        self.places.get(self.source.at(at)).into_iter().flatten().copied()
    }

    /// The tokens within reach of a local variable that is set here and never read; else none.
    pub fn after_unread(&self, at: usize) -> impl Iterator<Item = usize> {
        let source = self.source;
        let is_set = is_declared(source, at) || is_changed(source, at);
        let function = self.function_at(at).filter(|it| is_set && it.body.contains(&at));
        let end = function.filter(|_| self.uses(at).count() == 1).map_or(at, |it| it.body.end);
        let line = source.tokens[at].line;
        (at + 1..end)
            .skip_while(move |&it| source.tokens[it].line == line)
            .take_while(move |&it| source.tokens[it].line <= line + REACH)
    }

    /// The parameters that are indexed, measured or looped over.
    pub fn collections(&self, function: &FunctionSpan) -> Vec<&'a str> {
        let source = self.source;
        let is_collection = |at: usize| {
            source.at(at + 1) == "["
                || source.before(at) == "in"
                || (source.before(at) == "("
                    && matches!(source.before(at - 1), "len" | "enumerate"))
        };
        let parameters = function.parameters.clone().filter(|&at| self.uses(at).any(is_collection));
        parameters.map(|at| source.at(at)).collect()
    }

    /// In the words that the language, or else the source, uses for it.
    pub fn length_of(&self, name: &str) -> Option<String> {
        let source = self.source;
        if !source.has_braces {
            return Some(format!("len({name})"));
        }
        let member = source
            .all()
            .filter(|&at| source.before(at) == "." && LENGTHS.contains(&source.at(at)))
            .min_by_key(|&at| (source.before(at - 1) != name, source.at(at + 1) == "("))?;
        let brackets = if source.at(member + 1) == "(" { "()" } else { "" };
        Some(format!("{name}.{}{brackets}", source.at(member)))
    }
}

/// The one that the first of `statements` heads.
fn function(source: &EditableSource<'_>, statements: &[TokenSpan]) -> Option<FunctionSpan> {
    let (heading, rest) = statements.split_first()?;
    let mut outer = heading.clone().filter(|&at| !source.is_bracketed(at));
    let open =
        outer.clone().rfind(|&at| source.at(at) == "(" && source.is_name(at.wrapping_sub(1)))?;
    let end = if source.has_braces {
        let is_other = outer.any(|at| NOT_A_FUNCTION.contains(&source.at(at)));
        source.tokens[heading.end - 1].partner.filter(|_| !is_other)?
    } else {
        let width = |span: &TokenSpan| source.indentation(span.start).len();
        let body = rest.iter().take_while(|it| width(it) > width(heading));
        body.last().filter(|_| source.at(heading.start) == "def")?.end
    };
    let (parameters, body) = (open..source.skip(open), heading.end..end);
    (!body.is_empty()).then_some(FunctionSpan { parameters, body })
}

fn is_variable(source: &EditableSource<'_>, at: usize) -> bool {
    let (name, next) = (source.at(at), source.at(at + 1));
    let is_member = matches!(source.before(at), "." | "::");
    source.is_name(at)
        && !is_type(name)
        && !is_member
        && !matches!(next, "(" | "!" | "::")
        && (!source.is_name(at + 1) || source.ends_line(at))
}

pub fn is_declared(source: &EditableSource<'_>, at: usize) -> bool {
    let before = source.before(at);
    let is_word = before.starts_with(char::is_alphabetic) && !source.starts_line(at);
    let is_parameter = source.tokens[at]
        .inside
        .is_some_and(|open| open > 1 && matches!(source.at(open - 2), "def" | "fn"));
    (is_word && !BEFORE_A_USE.contains(&before))
        || is_parameter
        || (before == "]" && !source.starts_line(at))
}

pub fn is_changed(source: &EditableSource<'_>, at: usize) -> bool {
    CHANGES.contains(&source.at(at + 1)) || matches!(source.before(at), "++" | "--" | "&")
}
