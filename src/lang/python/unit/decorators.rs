//! What a test's decorators and marks say of it: its weight, its rows, and whether it runs.

use super::names::SuiteNames;
use super::statements::{closing, dotted, items_in, split, strings, with_depths, words};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::prelude::*;

/// Of constants that are given in terms of others.
const LONGEST_CHAIN: usize = 8;
const MOST_ROWS: usize = 1000;

const MACHINE: [&str; 4] = ["sys", "os", "platform", "shutil"];

/// A decorator, or a mark that is given in another way. Each is known by its last name.
#[derive(Clone)]
pub struct Decorator<'n, 'a> {
    names: &'n SuiteNames<'a>,
    /// The module and the class in which its arguments are written.
    scope: (usize, Option<usize>),
    pub name: &'a str,
    arguments: Vec<&'n [Token<'a>]>,
}

impl<'n, 'a> Decorator<'n, 'a> {
    /// Those that `tokens` stand for, which may be a list of them or a name for one.
    pub fn read(
        names: &'n SuiteNames<'a>,
        scope: (usize, Option<usize>),
        tokens: &'n [Token<'a>],
    ) -> Vec<Self> {
        let (scope, tokens) = spelt_out(names, scope, tokens);
        let all = listed_items(tokens).unwrap_or_else(|| vec![tokens]);
        let one = |tokens| {
            let (scope, tokens) = spelt_out(names, scope, tokens);
            let (path, rest) = dotted(tokens);
            let imports = names.items_of(scope.0).filter_map(|item| item.import.as_ref());
            let unaliased = imports.filter(|it| path[..] == [it.bound]).find_map(|it| it.member);
            Some(Self {
                names,
                scope,
                name: unaliased.or(path.last().copied())?,
                arguments: items_in(rest),
            })
        };
        all.into_iter().filter_map(one).collect()
    }

    /// By its place, or by one of its `keys`.
    fn argument(&self, place: usize, keys: &[&str]) -> Option<&'n [Token<'a>]> {
        let by_key = self.arguments.iter().filter_map(|it| keyword(it));
        let mut by_place = self.arguments.iter().copied().filter(|it| keyword(it).is_none());
        by_key
            .into_iter()
            .find(|(key, _)| keys.contains(key))
            .map(|it| it.1)
            .or(by_place.nth(place))
    }

    fn value(&self, place: usize, keys: &[&str]) -> Option<&'n [Token<'a>]> {
        Some(spelt_out(self.names, self.scope, self.argument(place, keys)?).1)
    }

    pub fn weight(&self) -> Option<Result<Marks, String>> {
        matches!(self.name, "weight" | "partial_credit" | "max_score").then(|| {
            let written = self.argument(0, &["val", "weight", "value", "points", "maximum_points"]);
            let weight = written.and_then(|it| number(self.names, self.scope, it, LONGEST_CHAIN));
            weight.ok_or_else(|| {
                format!("is not a number that can be read from its `@{}`", self.name)
            })
        })
    }

    /// A visibility that cannot be read hides.
    pub fn hides(&self) -> Option<bool> {
        (self.name == "visibility")
            .then(|| self.value(0, &["val", "value"]) != Some(&[Text("visible")]))
    }

    /// An expected failure is disabled too: as a case, it would reward writing nothing.
    pub fn disables(&self) -> bool {
        let condition = self.argument(0, &["condition"]);
        match self.name {
            "skip" | "expectedFailure" => true,
            "skipif" | "skipIf" | "xfail" => condition.is_none_or(|it| it == [Word("True")]),
            "skipUnless" => condition == Some(&[Word("False")]),
            _ => false,
        }
    }

    pub fn skips_by_machine(&self) -> bool {
        let condition = self.value(0, &["condition"]).unwrap_or_default();
        matches!(self.name, "skipif" | "skipIf" | "skipUnless")
            && words(condition).any(|word| MACHINE.contains(&word))
    }

    pub fn asks_for_order(&self) -> bool {
        matches!(self.name, "order" | "dependency" | "incremental")
    }

    pub fn own_limit_ms(&self) -> Option<u64> {
        let written = self.value(0, &["seconds", "timeout"]).filter(|_| self.name == "timeout")?;
        let seconds: f64 = numeral(written)?.parse().ok()?;
        Some((seconds.min(3600.0) * 1000.0) as u64)
    }

    pub fn has_argument(&self, key: &str) -> bool {
        self.arguments.iter().any(|it| keyword(it).is_some_and(|(own, _)| own == key))
    }

    /// The parameters that a `parametrize` gives values to.
    pub fn parameters(&self) -> Vec<&'a str> {
        strings(self.value(0, &["argnames"]).unwrap_or_default()).flat_map(words_of).collect()
    }

    /// The marks of each row of a `parametrize`, if the source shows how many rows there are.
    pub fn rows(&self) -> Option<Vec<Vec<Self>>> {
        let (scope, table) = spelt_out(self.names, self.scope, self.argument(1, &["argvalues"])?);
        let marks = |row: &'n [Token<'a>]| {
            let own = Self::read(self.names, scope, row).pop().filter(|it| it.name == "param");
            let marks = own.and_then(|it| it.argument(usize::MAX, &["marks"]));
            marks.map_or_else(Vec::new, |marks| Self::read(self.names, scope, marks))
        };
        let rows = match table {
            [Word("range"), Mark('('), Word(end), Mark(')')] => plain_rows("0", end)?,
            [Word("range"), Mark('('), Word(start), Mark(','), Word(end), Mark(')')] => {
                plain_rows(start, end)?
            }
            _ => listed_items(table)?.into_iter().map(marks).collect(),
        };
        (1..=MOST_ROWS).contains(&rows.len()).then_some(rows)
    }
}

/// The marks of each row that several `parametrize` make together, in pytest's order.
pub fn all_rows<'n, 'a>(tables: &[&Decorator<'n, 'a>]) -> Option<Vec<Vec<Decorator<'n, 'a>>>> {
    tables.iter().try_fold(vec![Vec::new()], |rows, table| {
        let more = table.rows().filter(|more| more.len() * rows.len() <= MOST_ROWS)?;
        Some(rows.iter().cartesian_product(&more).map(|(a, b)| [&a[..], b].concat()).collect())
    })
}

fn plain_rows<T: Clone>(start: &str, end: &str) -> Option<Vec<Vec<T>>> {
    let count = end.parse::<usize>().ok()?.checked_sub(start.parse().ok()?)?;
    Some(vec![Vec::new(); count.min(MOST_ROWS + 1)])
}

fn keyword<'t, 'a>(argument: &'t [Token<'a>]) -> Option<(&'a str, &'t [Token<'a>])> {
    match argument {
        [Word(key), Mark('='), value @ ..] if value.first() != Some(&Mark('=')) => {
            Some((key, value))
        }
        _ => None,
    }
}

/// The items of a list or a tuple that has them all written out.
fn listed_items<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<Vec<&'t [Token<'a>]>> {
    let has = |wanted: Token<'_>| with_depths(tokens).any(|it| it == (wanted, 1));
    let is_a_list = match tokens.first()? {
        Mark('[') => true,
        Mark('(') => has(Mark(',')),
        _ => false,
    };
    let items = items_in(tokens);
    // A lambda's parameters have commas of their own.
    let is_cut = |item: &&[Token<'_>]| item[0] == Word("lambda") && !item.contains(&Mark(':'));
    let is_spread = items.iter().any(|item| item[0] == Mark('*') || is_cut(item));
    (is_a_list && closing(tokens) + 1 == tokens.len() && !has(Word("for")) && !is_spread)
        .then_some(items)
}

/// `tokens`, or the value of the constant that they name.
fn spelt_out<'n, 'a>(
    names: &'n SuiteNames<'a>,
    mut scope: (usize, Option<usize>),
    mut tokens: &'n [Token<'a>],
) -> ((usize, Option<usize>), &'n [Token<'a>]) {
    for _ in 0..LONGEST_CHAIN {
        let (name, rest) = dotted(tokens);
        let is_a_name = rest.is_empty() && !name.is_empty();
        let Some((module, value)) =
            is_a_name.then(|| names.constant(scope.0, scope.1, &name)).flatten()
        else {
            break;
        };
        (scope, tokens) = ((module, scope.1.filter(|_| module == scope.0)), value);
    }
    (scope, tokens)
}

fn numeral(tokens: &[Token<'_>]) -> Option<String> {
    let digits = match tokens {
        [Word(whole)] | [Word(whole), Mark('.')] => (*whole).to_owned(),
        [Word(whole), Mark('.'), Word(part)] => format!("{whole}.{part}"),
        [Mark('.'), Word(part)] => format!("0.{part}"),
        _ => return None,
    };
    digits.starts_with(|it: char| it.is_ascii_digit()).then(|| digits.replace('_', ""))
}

/// A number, a constant, or a product or quotient of those.
fn number(
    names: &SuiteNames<'_>,
    scope: (usize, Option<usize>),
    tokens: &[Token<'_>],
    fuel: usize,
) -> Option<Marks> {
    let (scope, tokens) = spelt_out(names, scope, tokens);
    let signs = with_depths(tokens).positions(|it| matches!(it, (Mark('*' | '/'), 0)));
    let Some(at) = signs.last() else {
        return split(tokens, Mark(',')).first().and_then(|it| numeral(it)?.parse().ok());
    };
    let side = |tokens| number(names, scope, tokens, fuel.checked_sub(1)?);
    let (left, right) = (side(&tokens[..at])?, side(&tokens[at + 1..])?);
    match tokens[at] {
        Mark('*') => Some(left * right),
        _ => (!right.is_zero()).then(|| left / right),
    }
}
