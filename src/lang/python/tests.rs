use proptest::prelude::*;

use super::encoding::as_utf8;
use super::imports::imports_of;
use super::outline::PythonOutline;
use super::profile::PROFILE;
use super::traceback::PythonTraceback;
use crate::lang::indented::statements;
use crate::prelude::*;

/// Each as dots, module, names and line, with `?` if it is optional.
fn imports(source: &str) -> String {
    let spelt = imports_of(source).into_iter().map(|it| {
        let (dots, mark) = (".".repeat(it.level), if it.is_optional { "?" } else { "" });
        format!("{dots}{}({})@{}{mark}", it.module, it.names.join(" "), it.line)
    });
    spelt.collect_vec().join(" ")
}

#[test]
fn imports_are_read_in_every_form() {
    for (source, expected) in [
        ("import a.b as c, d", "a.b()@1 d()@1"),
        ("from ..a import (\n  b as c,\n  d,\n)\nfrom . import *", "..a(b d)@1 .(*)@5"),
        ("from a \\\n  import b; import c", "a(b)@1 c()@2"),
        ("if (n := 1): import a", "a()@1"),
        ("'''\nimport a\n'''\n# import b\nraise x from y", ""),
        ("print((1)\nimport a", "a()@2"),
        ("m = importlib.import_module('a.b')", "a.b()@1"),
        ("try: import a\nexcept OSError: pass\nexcept ImportError: import b", "a()@1? b()@3"),
        ("try:\n\timport a\nexcept ValueError:\n\tpass", "a()@2"),
        ("if TYPE_CHECKING:\n  import a\nelse:\n  import b", "a()@2? b()@4"),
    ] {
        assert_eq!(imports(source), expected, "{source}");
    }
}

#[test]
fn a_script_is_told_from_a_module() {
    for (source, acts) in [
        ("'''Doc.'''\nimport re\nWORD = re.compile('a')\n@cache\ndef f():\n  print(1)", false),
        ("class A:\n  print(1)\nLIMIT: int = 3", false),
        ("n = int(input())", true),
        ("def f(): pass\nanswer = f()", true),
        ("print(1, end='')", true),
        ("try:\n  main()\nexcept E: pass", true),
    ] {
        assert_eq!(PythonOutline::of(source.as_bytes()).acts, acts, "{source}");
    }
}

const PIECES: &str =
    "(import |from |def |try|except |if |a|é|[ \t\n\r.,:;=#*\\\\()\\[\\]'\"]|'''){0,40}";

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_text_has_statements_in_order(source in PIECES) {
        let lines = statements(&PROFILE.syntax, &source);
        prop_assert!(lines.is_sorted_by_key(|line| line.number));
        for (at, line) in lines.iter().enumerate() {
            prop_assert!(line.parent.is_none_or(|it| it < at && lines[it].indent < line.indent));
        }
        PythonOutline::of(source.as_bytes());
    }

    #[test]
    fn an_import_at_the_top_is_found_whatever_follows(rest in PIECES) {
        prop_assert_eq!(&imports_of(&format!("import first\n{rest}"))[0].module, "first");
    }

    #[test]
    fn a_declaration_goes_and_every_line_stays(label in "[a-z0-9-]{0,8}", rest in "[a-z\n]{0,20}") {
        let source = format!("# coding: {label}\n{rest}").into_bytes().into();
        prop_assert_eq!(as_utf8(&source).to_vec(), format!("#\n{rest}").into_bytes());
    }

    #[test]
    fn the_last_traceback_counts(before in "\\PC{0,30}", file in "[a-z \",]{1,9}", line in 1..999_usize) {
        let text = format!(
            "{before}Traceback (most recent call last):\n  File \"{file}\", line {line}, in f\n    \
             f()\na.KeyError: 'k: 1'\n"
        );
        let read = PythonTraceback::last_in(text.repeat(2).as_bytes()).unwrap();
        prop_assert_eq!(read.frames, [(file, line)]);
        prop_assert_eq!([read.kind, read.message], ["KeyError", "'k: 1'"]);
    }
}
