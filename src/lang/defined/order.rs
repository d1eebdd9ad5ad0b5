//! The ways to list a program's sources for a compiler that is given them all.

use super::survey::{name_of, names_in};
use super::tools::sources_of;
use crate::prelude::*;

/// As they are; then each after those that it mentions, as Fortran's modules must be; then without
/// those that the entry never leads to, which may be drafts or other programs.
pub fn orders_of(program: &Program) -> [Vec<RelPath>; 3] {
    let given = sources_of(program);
    let mentions = |path: &RelPath| {
        let text = String::from_utf8_lossy(&program.files[path]).to_lowercase();
        let words: HashSet<_> = names_in(&text).collect();
        let is_named = |it: &RelPath| words.contains(&*name_of(it).to_lowercase());
        given.iter().positions(is_named).collect_vec()
    };
    let mut unvisited = given.iter().map(|it| Some(mentions(it))).collect_vec();
    let mut from = |start: usize| {
        let (mut order, mut way) = (Vec::new(), Vec::new());
        way.extend(unvisited[start].take().map(|rest| (start, rest)));
        while let Some((at, rest)) = way.last_mut() {
            match rest.pop() {
                Some(next) => way.extend(unvisited[next].take().map(|rest| (next, rest))),
                None => {
                    order.push(given[*at].clone());
                    way.pop();
                }
            }
        }
        order
    };
    let reached = from(0);
    // A module need not have its file's name, so the rest come before any that may use them.
    let all = (1..given.len()).flat_map(from).chain(reached.clone()).collect();
    [given, all, reached]
}
