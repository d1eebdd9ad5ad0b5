//! What one source defines and what it needs from others, as far as its tokens show.

use std::ops::Range;

use super::directives::{Include, SplitSource, word};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::prelude::*;

/// Deeper namespaces and classes are not looked into.
const DEEPEST: usize = 16;

/// Names are as `push`, or with their nearest class or namespace, as `Stack::push`.
#[derive(Default)]
pub struct COutline {
    pub includes: Vec<Include>,
    pub main: Option<MainFunction>,
    /// What other files can link with.
    pub exports: BTreeSet<String>,
    /// Those, and its static functions and macros.
    pub defines: BTreeSet<String>,
    pub declares: BTreeSet<String>,
    /// The types of the parameters of each function that it declares or defines.
    pub overloads: BTreeMap<String, BTreeSet<String>>,
    /// The words of its bodies, initial values and macros.
    pub uses: BTreeSet<String>,
    pub calls: BTreeSet<String>,
    /// Its braces do not match, so it may have more than we see.
    pub is_broken: bool,
}

pub struct MainFunction {
    /// From its type to its name.
    pub heading: Range<usize>,
    /// Where its last brace is.
    pub end: usize,
    pub is_void: bool,
    pub returns_a_value: bool,
    /// As under `#ifdef TEST`.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    name: Option<&'a str>,
    is_class: bool,
    is_private: bool,
    depth: usize,
}

impl COutline {
    pub fn of(source: &str) -> Self {
        let split = SplitSource::of(source);
        let count = |mark| split.code.iter().filter(|it| **it == Mark(mark)).count();
        let owned = |words: &BTreeSet<&str>| words.iter().map(|it| it.to_string()).collect();
        let mut outline = Self {
            defines: owned(&split.macros),
            uses: owned(&split.macro_words),
            calls: owned(&split.macro_words),
            is_broken: count('{') != count('}'),
            ..Self::default()
        };
        outline.read(&split, 0..split.code.len(), Scope::default());
        // A brace that is never closed swallows the main after it.
        if outline.is_broken && outline.main.is_none() {
            let heading =
                split.code.windows(3).position(|it| it == [Word("int"), Word("main"), Mark('(')]);
            outline.main =
                heading.map(|at| main_function(&split, at..at + 1, &(at + 2..split.code.len())));
        }
        Self { includes: split.includes, ..outline }
    }

    pub fn has_main(&self) -> bool {
        self.main.as_ref().is_some_and(|main| !main.is_optional)
    }

    fn read<'a>(&mut self, split: &SplitSource<'a>, part: Range<usize>, scope: Scope<'a>) {
        let (code, mut start, mut at) = (&split.code[..part.end], part.start, part.start);
        while let Some(token) = code.get(at) {
            let heading = &code[start..at];
            match token {
                Mark(';') if is_old_style(heading, &code[at..]) => {
                    at += code[at..].iter().position(|it| *it == Mark('{')).unwrap_or(1);
                    continue;
                }
                Mark(';') => self.read_statement(heading, scope),
                Mark('{') => {
                    let body = at + 1..closing(code, at);
                    self.read_block(split, start..at, body.clone(), scope);
                    at = body.end;
                }
                Mark('}') => {}
                Mark(':') if matches!(heading, [Word("public" | "private" | "protected")]) => {}
                _ => {
                    at += 1;
                    continue;
                }
            }
            at += 1;
            start = at;
        }
    }

    fn read_statement(&mut self, statement: &[Token<'_>], scope: Scope<'_>) {
        let has = |word| statement.contains(&Word(word));
        if ["typedef", "using", "static_assert"].into_iter().any(has) {
            return;
        }
        let value = statement.iter().position(|it| *it == Mark('=')).unwrap_or(statement.len());
        self.note_uses(&statement[value..]);
        let scope = if has("friend") { Scope::default() } else { scope };
        if let Some(name) = function_in(statement) {
            self.note_overload(statement, name, scope);
            match statement {
                [.., Mark('='), Word("0" | "delete")] => {}
                [.., Mark('='), Word("default")] => self.define(statement, name, scope),
                _ => drop(self.declares.insert(full_name(statement, name, scope))),
            }
            return;
        }
        for name in variables_in(statement) {
            if has("extern") || (scope.is_class && has("static") && value == statement.len()) {
                self.declares.insert(full_name(statement, name, scope));
            } else if !scope.is_class {
                self.define(statement, name, scope);
            }
        }
    }

    fn read_block<'a>(
        &mut self,
        split: &SplitSource<'a>,
        head: Range<usize>,
        body: Range<usize>,
        scope: Scope<'a>,
    ) {
        let (heading, inside) = (&split.code[head.clone()], &split.code[body.clone()]);
        let deeper = Scope { depth: scope.depth + 1, ..scope };
        let class = heading.windows(2).rev().find_map(|pair| match pair {
            [Word("class" | "struct" | "union"), Word(name)] => Some(*name),
            _ => None,
        });
        let inner = match (heading, function_in(heading)) {
            (_, Some(name)) => {
                let is_main =
                    heading[name] == Word("main") && full_name(heading, name, scope) == "main";
                if !is_main {
                    self.note_overload(heading, name, scope);
                    self.define(heading, name, scope);
                } else if !self.has_main() {
                    self.main = Some(main_function(split, head.start..head.start + name, &body));
                }
                None
            }
            ([.., Word("extern"), Text(_)], _) => Some(deeper),
            ([.., Word("namespace")], _) => Some(Scope { is_private: true, ..deeper }),
            ([.., Word(name)], _) if heading.contains(&Word("namespace")) => {
                Some(Scope { name: Some(name), ..deeper })
            }
            _ if class.is_some() && !heading.contains(&Mark('=')) => {
                Some(Scope { name: class, is_class: true, ..deeper })
            }
            _ => {
                self.read_statement(heading, scope);
                None
            }
        };
        match inner.filter(|it| it.depth < DEEPEST) {
            Some(inner) => self.read(split, body, inner),
            None => self.note_uses(inside),
        }
    }

    fn define(&mut self, heading: &[Token<'_>], name: usize, scope: Scope<'_>) {
        let name = full_name(heading, name, scope);
        if !(scope.is_private || scope.is_class || heading.contains(&Word("static"))) {
            self.exports.insert(name.clone());
        }
        self.defines.insert(name);
    }

    fn note_overload(&mut self, heading: &[Token<'_>], name: usize, scope: Scope<'_>) {
        let forms = self.overloads.entry(full_name(heading, name, scope)).or_default();
        forms.insert(parameter_types(&heading[name..]));
    }

    fn note_uses(&mut self, tokens: &[Token<'_>]) {
        self.uses.extend(tokens.iter().filter_map(word).unique().map(String::from));
        let calls = tokens.windows(2).filter(|pair| pair[1] == Mark('('));
        self.calls.extend(calls.filter_map(|pair| word(&pair[0])).unique().map(String::from));
    }
}

/// `lead` is the tokens before its name.
fn main_function(split: &SplitSource<'_>, lead: Range<usize>, body: &Range<usize>) -> MainFunction {
    let gives = |pair: &[Token<'_>]| pair[0] == Word("return") && pair[1] != Mark(';');
    MainFunction {
        heading: split.places[lead.start].start..split.places[lead.end].end,
        end: split.places[body.end.min(split.places.len() - 1)].start,
        is_void: split.code[lead.clone()].contains(&Word("void")),
        returns_a_value: split.code[body.clone()].windows(2).any(gives),
        is_optional: split.is_optional[lead.end],
    }
}

/// Roughly: `int,string`, for `f(int n, const std::string &name = "")`.
fn parameter_types(heading: &[Token<'_>]) -> String {
    let list = heading.iter().skip_while(|it| **it != Mark('(')).take_while(|it| **it != Mark(')'));
    let kind = |parameter: &[&Token<'_>]| {
        let words = parameter.iter().take_while(|it| ***it != Mark('=')).filter_map(|it| word(it));
        let words =
            words.filter(|it| !["const", "std", "struct", "void"].contains(it)).collect_vec();
        let has_a_name = words.len() > 1 && !parameter.ends_with(&[&Mark('>')]);
        words[..words.len() - usize::from(has_a_name)].join(" ")
    };
    list.collect_vec().split(|it| **it == Mark(',')).map(kind).join(",")
}

/// Where the block that opens at `open` closes, or the end.
fn closing(code: &[Token<'_>], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token<'_>| {
        depth += i32::from(*token == Mark('{')) - i32::from(*token == Mark('}'));
        depth == 0
    };
    code[open..].iter().position(closes).map_or(code.len(), |length| open + length)
}

/// As in `main(argc, argv) int argc; char **argv; {`.
fn is_old_style(heading: &[Token<'_>], rest: &[Token<'_>]) -> bool {
    let mut ahead = rest.iter().take(64).tuple_windows().take_while(|(it, _)| **it != Mark('('));
    heading.windows(2).any(|pair| matches!(pair, [Mark(')'), Word(_)]))
        && ahead.any(|pair| pair == (&Mark(';'), &Mark('{')))
}

/// Where the name is, if it is a function's heading.
fn function_in(heading: &[Token<'_>]) -> Option<usize> {
    let before_a_value = heading.iter().take_while(|it| **it != Mark('=')).count();
    let is_name = |at: &usize| match heading[*at..] {
        [Word("operator"), ..] => true,
        [Word("__attribute__" | "decltype" | "alignas"), ..] | [_, Mark('('), Mark('*'), ..] => {
            false
        }
        [Word(_), Mark('('), ..] => !heading[..*at].ends_with(&[Mark('(')]),
        _ => false,
    };
    (0..before_a_value).find(is_name)
}

/// Where the names are, in a statement such as `int a[2], *b = c`.
fn variables_in(statement: &[Token<'_>]) -> Vec<usize> {
    let (mut names, mut depth, mut is_value) = (Vec::new(), 0, false);
    for (at, token) in statement.iter().enumerate() {
        match token {
            Mark('(' | '[' | '<') => depth += 1,
            Mark(')' | ']' | '>') => depth -= 1,
            Mark(mark @ ('=' | ',')) if depth == 0 => is_value = *mark == '=',
            Word(_) if depth == 0 && !is_value && at > 0 => {
                let is_a_tag = matches!(statement[at - 1], Word("struct" | "class" | "enum"));
                let is_last = matches!(statement.get(at + 1), None | Some(Mark('[' | '=' | ',')));
                names.extend((is_last && !is_a_tag).then_some(at));
            }
            _ => {}
        }
    }
    names
}

fn full_name(heading: &[Token<'_>], at: usize, scope: Scope<'_>) -> String {
    let (tilde, before) = match heading[..at].strip_suffix(&[Mark('~')]) {
        Some(before) => ("~", before),
        None => ("", &heading[..at]),
    };
    let owner = match before.strip_suffix(&[Mark(':'), Mark(':')]) {
        Some([lead @ .., Mark('>')]) => {
            lead.iter().rposition(|it| *it == Mark('<')).and_then(|it| word(lead[..it].last()?))
        }
        Some(lead) => lead.last().and_then(word),
        None => scope.name,
    };
    let name = word(&heading[at]).unwrap_or_default();
    let sign = heading[at + 1..].iter().map_while(|token| match token {
        Mark(mark) if name == "operator" && *mark != '(' => Some(*mark),
        _ => None,
    });
    let owner = owner.map(|it| format!("{it}::")).unwrap_or_default();
    format!("{owner}{tilde}{name}{}", String::from_iter(sign))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn definitions_are_told_from_declarations() {
        let outline = COutline::of(
            "extern int n; int a[N], *b = f(c); static int s(void) { return 1; } int d(int);\n\
             namespace m { int e(); } struct P { int x; P(); ~P(); static int k; int g() { } };\n\
             P::~P() = default; template <class T> void Q<T>::h(T) { } int old(x) int x; { }\n\
             struct P *make(void) { } bool operator<(P, P) { } auto t = R\"x(\" } )\" )x\";",
        );
        let names = |set: &BTreeSet<String>| set.iter().join(" ");
        assert_eq!(names(&outline.exports), "P::~P Q::h a b make old operator< t");
        assert_eq!(names(&outline.declares), "P::P P::k P::~P d m::e n");
        assert!(!outline.is_broken && outline.calls.contains("f"));
    }

    #[test]
    fn a_main_is_found_in_every_form_and_nowhere_else() {
        for (source, expected) in [
            ("main() {}", true),
            ("using namespace std;\nsigned\nmain (void)\n{", true),
            ("int main(c, v) int c; char **v; { }", true),
            ("#define A \\\r\n {\r\nauto main() -> int try { } catch (...) { }", true),
            ("void f() { int main() {}", true),
            ("#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n} main() {}", true),
            ("#if 0\nint main() {}\n#endif", false),
            ("#ifdef TEST\nint main() {}\n#endif", false),
            ("int main(); /* int main() {} */ char *s = \"\\\nint main() {}\";", false),
            ("struct A { int main() {} }; int B::main() {}", false),
        ] {
            assert_eq!(COutline::of(source).has_main(), expected, "{source}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(16),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_has_an_outline_whose_places_are_in_it(
            source in r#"(#include |#if 0|#endif|main\(\)|int |operator|class |::|R"|/\*|[é{}()<>;=,~"'#\\\n\r a]){0,40}"#
        ) {
            let outline = COutline::of(&source);
            for include in &outline.includes {
                prop_assert!(source[include.range.clone()].contains(&include.name));
            }
            if let Some(main) = outline.main {
                prop_assert!(source[main.heading].ends_with("main") && source.is_char_boundary(main.end));
            }
        }
    }
}
