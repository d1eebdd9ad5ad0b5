//! The unit-test frameworks of C and C++, none of which is run.

/// The end of a header's path, and the framework that it belongs to.
const HEADERS: [(&str, &str); 13] = [
    ("unity.h", "Unity"),
    ("catch.hpp", "Catch2"),
    ("catch_test_macros.hpp", "Catch2"),
    ("catch_amalgamated.hpp", "Catch2"),
    ("gtest.h", "GoogleTest"),
    ("doctest.h", "doctest"),
    ("cmocka.h", "cmocka"),
    ("criterion.h", "Criterion"),
    ("<check.h", "Check"),
    ("unit_test.hpp", "Boost.Test"),
    ("CUnit/Basic.h", "CUnit"),
    ("CUnit.h", "CUnit"),
    ("TestSuite.h", "CxxTest"),
];

pub fn included_by(source: &str) -> Option<&'static str> {
    let directives = source.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let mut included = directives.filter_map(|it| it.trim_start().strip_prefix("include"));
    included.find_map(|rest| {
        let is_named = |header: &str| {
            let before = rest.split_once(header).map(|(before, _)| before);
            before.is_some_and(|it| !it.ends_with(crate::lang::lexer::is_in_word))
        };
        HEADERS.iter().find(|(header, _)| is_named(header)).map(|(_, name)| *name)
    })
}
