use proptest::prelude::*;

use super::*;

#[track_caller]
fn assert_mends(file: &str, wrong: &str, right: &str, clues: &Clues<'_>) {
    let edits = candidates(&RelPath::new(file).unwrap(), wrong, clues);
    let results = edits.iter().map(|edit| edit.applied_to(wrong)).collect_vec();
    assert!(results.iter().any(|it| it == right), "{right:?} is not among {results:#?}");
}

#[test]
fn each_kind_of_slip_has_its_edit() {
    let clues = Clues { compiles: true, ..Clues::default() };
    for (file, wrong, right) in [
        ("A.java", "if (c > 0) n++;", "if (c >= 0) n++;"),
        ("A.java", "while (i < a.length - 1) i++;", "while (i < a.length) i++;"),
        ("A.java", "while (i < a.size()) i++;", "while (i < a.size() - 1) i++;"),
        ("A.java", "if (a && f(b, c) || d) x();", "if (a || d) x();"),
        ("A.java", "if (n > 0) show(n);", "show(n);"),
        ("A.java", "{ count++; break; }", "{ count++; }"),
        ("A.java", "x = s.trim().strip();", "x = s.trim();"),
        ("A.java", "show(c + \",\" + r);", "show(r + \",\" + c);"),
        ("A.java", "int i, j;\nsum += a[i][i];", "int i, j;\nsum += a[i][j];"),
        ("a.c", "for (;;) {\n  n++;\n  show();\n}\n", "for (;;) {\n  n++;\n}\nshow();\n"),
        ("a.c", "n = 0;\nwhile (a) {\n  n++;\n}\n", "while (a) {\n  n = 0;\n  n++;\n}\n"),
        ("a.rs", "for i in 1..n { f(i); }", "for i in 1..=n { f(i); }"),
        (
            "a.py",
            "def f(a):\n  for x in a:\n    g(x)\n    return a\n",
            "def f(a):\n  for x in a:\n    g(x)\n  return a\n",
        ),
        (
            "a.py",
            "for x in a:\n  if x:\n    g(x)\nh(x)\n",
            "for x in a:\n  if x:\n    g(x)\n  h(x)\n",
        ),
        (
            "a.py",
            "def f(a):\n for x in a:\n  if x:\n   return 1\n  else:\n   return 0\n",
            "def f(a):\n for x in a:\n  if x:\n   return 1\n return 0\n",
        ),
        ("a.py", "def f(a):\n  print(a)\n", "def f(a):\n  return (a)\n"),
        ("a.py", "if x in a:\n  g(x / 2)\n", "if x not in a:\n  g(x / 2)\n"),
    ] {
        assert_mends(file, wrong, right, &clues);
    }
}

#[test]
fn one_value_takes_the_place_of_another() {
    let clues = Clues { compiles: true, ..Clues::default() };
    for (file, around, wrong, right) in [
        ("a.py", "def f(a):\n  for x in a:\n    g(x)\n  return @\n", "x + 1", "len(a)"),
        ("a.py", "def f(a):\n  if a:\n    return True\n  @\n", "return", "return False"),
        ("a.py", "if @:\n  b = a\n", "a > b", "a[1] > b[1]"),
        ("a.py", "def f(a):\n for i in range(len(a)):\n  g(@ < 3)\n", "i", "a[i]"),
        ("a.py", "g(@)\n", "a[1]", "a"),
        ("a.py", "b += @\n", "x", "[x]"),
        ("a.py", "b = @\n", "()", "[]"),
        ("a.py", "if @:\n  g()\n", "a == ()", "len(a) == 0"),
        ("a.py", "for i in @:\n  g()\n", "len(a)", "range(len(a))"),
        ("a.py", "@\n", "a = a.append(x)", "a.append(x)"),
        ("a.py", "a.pop@\n", "[i]", "(i)"),
        ("a.py", "a.reverse@\n", "", "()"),
        ("a.c", "@ sum = 0;", "int", "double"),
        ("a.c", "show(\"@\", x);", "%f", "%.2f"),
        ("A.java", "g[r][c] = @.length;", "g", "g[0]"),
        ("A.java", "n = b.length; while (i < @) f(a[i++]);", "4", "a.length"),
        ("A.java", "a.remove(@);", "a.size() - 1", "0"),
        ("A.java", "show(@);", "r + 1, c + 1", "r, c"),
        ("A.java", "if (@d) x();", "a && b && c || ", ""),
        ("A.java", "void f() {\n for (T t : a) {\n  g(@);\n }\n}", "a.get(0)", "t"),
    ] {
        assert_mends(file, &around.replace('@', wrong), &around.replace('@', right), &clues);
    }
}

#[test]
fn what_was_left_out_is_added() {
    let clues = Clues { compiles: true, differences: vec![("1", "1")], ..Clues::default() };
    for (file, around, added) in [
        ("a.py", "def f(a):\n  for x in a:\n    g(x) # why@\n", "\n  return len(a)"),
        ("a.py", "def f(a):@\n  return a[0]\n", "\n  if len(a) == 0:\n      return 0"),
        ("a.py", "def f(a):\n  n = 0\n  if a:@\n    g()\n  return n\n", "\n    n += 1"),
        ("a.py", "steps = [(0, 1), (1, 1)@, (1, 0)]\n", ", (0, 0)"),
        ("a.py", "word = input()@\n", ".strip()"),
        ("A.java", "if (r < 0 || r >= h || @c >= w) x();", "c < 0 || "),
        ("A.java", "void f() {\n boolean b = g();\n if (a@) x();\n}", " && b"),
        ("a.c", "int main() {\n printf(s);@\n return 0;\n}", "\n printf(\"\\n\");"),
    ] {
        assert_mends(file, &around.replace('@', ""), &around.replace('@', added), &clues);
    }
}

#[test]
fn another_functions_variables_are_not_tried() {
    let text = "def f(far):\n  return far\ndef g(a, near):\n  return a\n";
    let clues = Clues { compiles: true, ..Clues::default() };
    let edits = candidates(&RelPath::new("a.py").unwrap(), text, &clues);
    assert!(edits.iter().all(|it| !it.applied_to(text).ends_with("return far\n")));
    assert_mends("a.py", text, &text.replace("return a", "return near"), &clues);
}

#[test]
fn a_string_takes_the_expected_text() {
    for (printed, expected, wrong, right) in [
        ("All chained", "All chained.", "p(\"All chained\");", "p(\"All chained.\");"),
        (
            "Min: 1, Max: 2",
            "min: 1, max: 2",
            "p(\"Min: %d, Max: %d\");",
            "p(\"min: %d, max: %d\");",
        ),
        ("3cat", "3 cat", "p(\"%d%s\", n, \"\");", "p(\"%d%s\", n, \" \");"),
        ("12", "1", "p(\"%d\", n);", "p(\"%d\\n\", n);"),
    ] {
        let clues =
            Clues { compiles: true, differences: vec![(printed, expected)], ..Clues::default() };
        assert_mends("a.c", wrong, right, &clues);
    }
}

#[test]
fn the_compilers_message_leads_to_the_repair() {
    for (file, complaint, wrong, right) in [
        ("a.c", "a.c:3:1: error", "int x = 1\n\nint y;", "int x = 1;\n\nint y;"),
        ("a.c", "a.c:1:1: error", "f(g(x);\nh();", "f(g(x));\nh();"),
        ("a.c", "a.c:1:1: error", "f(\"text);", "f(\"text\");"),
        (
            "a.c",
            "a.c:5:1: error",
            "f() {\n  if (a) {\n    b;\n  c;\n}",
            "f() {\n  if (a) {\n    b;\n  }\n  c;\n}",
        ),
        ("a.c", "note: include ‘<stdio.h>’ or", "int x;", "#include <stdio.h>\nint x;"),
        (
            "A.java",
            "symbol:   class Scanner",
            "package p;\nclass A {}",
            "package p;\nimport java.util.Scanner;\nclass A {}",
        ),
        ("A.java", "symbol: variable totl", "int total;\ntotl++;", "int total;\ntotal++;"),
        ("a.rs", "1 + use std::io::Read;", "fn f() {}", "use std::io::Read;\nfn f() {}"),
        ("a.py", "File \"a.py\", line 1", "if x\n  y()", "if x:\n  y()"),
        ("a.py", "name 'math' is not defined", "math.pi", "import math\nmath.pi"),
        ("a.py", "name 'b' is not defined", "a = 1\nf(b)\ng(b)", "a = 1\nf(a)\ng(a)"),
        ("a.c", "a.c:1:1: error", "read(s, n);", "read(s, &n);"),
        ("a.c", "a.c:2:1: error", "f();\n//why\n", "f();\n/*why */\n"),
        ("a.c", "a.c:2:1: error", "f() {\n int a, b;\n g(a);\n}", "f() {\n int a;\n g(a);\n}"),
        (
            "a.c",
            "a.c:3:1: error",
            "f() {\n g();\n int a = h(), b;\n}",
            "f() {\n int a, b;\n g();\n a = h();\n}",
        ),
        (
            "a.c",
            "a.c:2:1: error",
            "f() {\n for (int i = 0;;) g();\n for (int i = 1;;) g();\n}",
            "f() {\n int i;\n for (i = 0;;) g();\n for (i = 1;;) g();\n}",
        ),
        ("a.py", "name 'true' is not defined", "x = true", "x = True"),
    ] {
        assert_mends(
            file,
            wrong,
            right,
            &Clues { complaint: complaint.into(), ..Clues::default() },
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded(384))]

    #[test]
    fn any_text_gives_edits_that_each_change_it(
        head in "(|def f\\(a\\):\n  |int f\\(int a\\) \\{\n)",
        text in "(int |range|len|0|==|if |else|for |return |in |not |a|bé|1|[-+=<,;:.(){}\\[\\]\"'#/ \n]|&&|\n  ){0,30}",
        file in prop::sample::select(&["a.py", "a.c", "a.rs"][..]),
        compiles: bool, printed in "[aé1 ]{0,4}", expected in "[aé1\"]{0,4}",
    ) {
        let text = head + &text;
        let complaint = format!("{file}:2: a bé");
        let clues = Clues { compiles, complaint, differences: vec![(&printed, &expected)] };
        let edits = candidates(&RelPath::new(file).unwrap(), &text, &clues);
        prop_assert!(edits.iter().map(|edit| edit.applied_to(&text)).chain([text.clone()]).all_unique());
    }
}
