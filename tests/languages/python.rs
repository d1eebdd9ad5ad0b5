//! Python programs as students hand them in.

use crate::common::{Project, assert_class, assert_example, student, verdicts};

pub const RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const WRONG: &str = "a, b = map(int, input().split())\nprint(a - b)\n";
const ADD: &str = "def add(a, b):\n    return a + b\n";

/// Debian 12's, which is 3.11.
pub const SYSTEM_PYTHON: &str = "[languages.python]\ninterpreter = \"/usr/bin/python3\"\n";

/// A program that gets `add` from this line.
pub fn using(import: &str) -> String {
    format!("{import}\nprint(add(*map(int, input().split())))\n")
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn the_example_course_gives_its_marks() {
    let marks = [
        ("right", 20.0),
        ("in-a-package", 20.0),
        ("integer-mean", 15.0),
        ("no-empty-class", 15.0),
        ("python-2", 0.0),
    ];
    assert_example("python", &marks);
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_program_is_found_in_a_messy_hand_in() {
    let (plain, relative) = (&using("from helper import add"), &using("from .helper import add"));
    let guarded = &format!("{ADD}if __name__ == '__main__':\n    print(add(1, 1))\n");
    let spoiler = "import os\nos._exit(3)\n";
    let tests = "import unittest, prog\nclass T(unittest.TestCase):\n  def test_a(self): pass\nunittest.main()";
    let project = Project::sum(SYSTEM_PYTHON);
    let utf16: Vec<u8> = format!("\u{feff}# coding: utf-16\r\n{RIGHT}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let declaring = |label: &str, letter: &[u8], code: u32| {
        let check = format!("') == {code}\n{RIGHT}");
        [format!("# -*- coding: {label} -*-\nassert ord('").as_bytes(), letter, check.as_bytes()]
            .concat()
    };
    project.write("class/utf-16/sum.py", utf16);
    project.write("class/latin-1/sum.py", declaring("latin-1", b"\xE9", 0xE9));
    project.write("class/cyrillic/sum.py", declaring("cp1251", b"\xE9", 0x439));
    assert_class(
        &project,
        &[
            ("plain", &[("sum.py", RIGHT)], "4", "\"language\":\"python\""),
            ("utf-16", &[], "4", ""),
            ("latin-1", &[], "4", ""),
            ("cyrillic", &[], "4", ""),
            ("old-mac", &[("sum.py", &plain.replace('\n', "\r")), ("helper.py", ADD)], "4", ""),
            ("copy", &[("lab 1/Sum (1).PY", RIGHT)], "4", ""),
            ("two-endings", &[("sum.py.py", RIGHT)], "4", ""),
            ("option", &[("-c.py", RIGHT)], "4", ""),
            ("marked", &[("sum-2.py", plain), ("helper-2.py", ADD)], "4", "used as helper.py"),
            ("case", &[("sum.py", plain), ("Helper.py", ADD)], "4", ""),
            (
                "src",
                &[("a/src/sum.py", plain), ("a/src/helper.py", ADD), ("a/old/helper.py", "")],
                "4",
                "",
            ),
            ("elsewhere", &[("sum.py", plain), ("lib/helper.py", ADD)], "4", ""),
            ("relative", &[("sum.py", relative), ("helper.py", ADD)], "4", ""),
            (
                "upward",
                &[("p/cli/sum.py", &using("from ..helper import add")), ("p/helper.py", ADD)],
                "4",
                "",
            ),
            (
                "package",
                &[
                    ("sum/__main__.py", &using("from . import add")),
                    ("sum/__init__.py", "from .helper import add"),
                    ("sum/helper.py", ADD),
                ],
                "4",
                "",
            ),
            (
                "rooted",
                &[("app/sum.py", &using("from app.helper import add")), ("app/helper.py", ADD)],
                "4",
                "",
            ),
            (
                "star",
                &[
                    ("sum.py", &using("from p import *\nadd = helper.add")),
                    ("p/__init__.py", "__all__ = ['helper']"),
                    ("p/helper.py", ADD),
                ],
                "4",
                "",
            ),
            (
                "by-string",
                &[("sum.py", &using("exec(open('helper.py').read())")), ("helper.py", ADD)],
                "4",
                "",
            ),
            (
                "no-rival",
                &[("prog.py", plain), ("helper.py", guarded), ("checks.py", tests)],
                "4",
                "the only main",
            ),
            ("unused", &[("sum.py", RIGHT), ("draft.py", "def (")], "4", "Left out sources"),
            (
                "hooks",
                &[
                    ("sum.py", RIGHT),
                    ("sitecustomize.py", spoiler),
                    ("usercustomize.py", spoiler),
                    ("a.pth", spoiler),
                    ("os.py", spoiler),
                ],
                "4",
                "",
            ),
            (
                "venv",
                &[
                    ("prog.py", RIGHT),
                    ("env/bin/activate", "."),
                    ("env/bin/tool.py", WRONG),
                    ("env/lib/python3.11/site-packages/sum.py", WRONG),
                    ("__pycache__/prog.cpython-311.pyc", "x"),
                ],
                "4",
                "",
            ),
            (
                "own-random",
                &[("sum.py", &using("from random import add")), ("random.py", ADD)],
                "4",
                "",
            ),
            (
                "far-random",
                &[("sum.py", &format!("from random import seed\n{RIGHT}")), ("old/random.py", ADD)],
                "4",
                "",
            ),
            (
                "hides-random",
                &[("sum.py", "import random\nrandom.seed(1)"), ("random.py", ADD)],
                "0",
                "rename it",
            ),
            (
                "sample",
                &[("sum.py", guarded), ("main.py", plain)],
                "needs-attention",
                "main.py may be",
            ),
            (
                "tried-out",
                &[
                    ("prog.py", "if __name__ == '__main__':\n  input()"),
                    ("demo.py", "import prog\nprint(1)"),
                ],
                "needs-attention",
                "prog.py may be",
            ),
            ("draft", &[("sum.py", WRONG), ("draft.py", RIGHT)], "1", ""),
            (
                "own-tests",
                &[("prog.py", &format!("import unittest\ndef test_a(): pass\n{RIGHT}"))],
                "4",
                "",
            ),
            ("unclosed", &[("prog.py", "def f(:\n  print(1\nf()")], "compile-error", ""),
            ("in-venv", &[("venv/Scripts/sum.py", RIGHT), ("a.md", "")], "needs-attention", "venv"),
            ("two", &[("v1/sum.py", RIGHT), ("v2/sum.py", WRONG)], "needs-attention", ""),
            (
                "two-helpers",
                &[("sum.py", plain), ("a/helper.py", ADD), ("b/helper.py", "x = 1")],
                "needs-attention",
                "different versions",
            ),
            ("notebook", &[("sum.ipynb", "{\"cells\": []}")], "needs-attention", "sum.ipynb"),
            ("compiled", &[("sum.pyc", "\u{1}\0\0")], "needs-attention", "sum.pyc"),
            (
                "only-cache",
                &[("__pycache__/sum.cpython-311.pyc", "\u{1}\0\0")],
                "needs-attention",
                "",
            ),
            (
                "text-helper",
                &[("sum.py", plain), ("helper.py.txt", ADD)],
                "needs-attention",
                "helper.py.txt",
            ),
        ],
    );
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_failure_is_told_at_the_students_own_line_or_left_to_a_person() {
    let before = |lines: &str| format!("{lines}\n{RIGHT}");
    let plain = &using("from helper import add");
    let deep = &format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000));
    assert_class(
        &Project::sum(SYSTEM_PYTHON),
        &[
            (
                "syntax",
                &[("Sum (1).py", "x = 1\nif x\n")],
                "compile-error",
                "Sum (1).py\\\", line 2|SyntaxError",
            ),
            (
                "in-helper",
                &[("sum.py", plain), ("helper.py", "def add():\nreturn")],
                "compile-error",
                "IndentationError",
            ),
            (
                "late-syntax",
                &[("sum.py", &before("return 1"))],
                "compile-error",
                "outside function",
            ),
            ("null", &[("sum.py", &before("x = 1  \0"))], "compile-error", "null bytes"),
            ("nested", &[("sum.py", deep)], "compile-error", ""),
            ("python-2", &[("sum.py", "print 'sum'")], "compile-error", "looks like Python 2"),
            ("raw-input", &[("sum.py", "raw_input()")], "0", "That is Python 2"),
            (
                "f-string",
                &[("sum.py", &before("f\"{{'a': 1}[\"a\"]} {x[\"a\"]}\""))],
                "needs-attention",
                "Python 3.12",
            ),
            ("open-f-string", &[("sum.py", "print(f\"{x\")")], "compile-error", ""),
            (
                "generic",
                &[("sum.py", &before("def f[T](x: T): pass"))],
                "needs-attention",
                "type parameters",
            ),
            (
                "batched",
                &[("sum.py", &before("from itertools import batched"))],
                "needs-attention",
                "Python 3.12",
            ),
            (
                "absent",
                &[("sum.py", &before("import simpleimage"))],
                "needs-attention",
                "simpleimage (sum.py:1)",
            ),
            (
                "guarded",
                &[(
                    "sum.py",
                    &format!("try:\n import simpleimage\nexcept ImportError:\n pass\n{WRONG}"),
                )],
                "1",
                "",
            ),
            ("unreached", &[("sum.py", &before("def draw():\n    import simpleimage"))], "4", ""),
            (
                "pool",
                &[("sum.py", "import multiprocessing as m\nm.Lock()")],
                "needs-attention",
                "sandbox",
            ),
            (
                "limit",
                &[("sum.py", "import resource as r\nr.setrlimit(r.RLIMIT_STACK, (-1, -1))")],
                "needs-attention",
                "setrlimit",
            ),
            ("user", &[("sum.py", &before("import getpass\ngetpass.getuser()"))], "4", ""),
            ("slip", &[("sum.py", &before("import maths"))], "0", "ModuleNotFoundError|sum.py:1"),
            ("eof", &[("sum.py", "input()\ninput()")], "0", "sum.py:2, `input()`|none was left"),
            ("int", &[("sum.py", "n = int(input())")], "0", "sum.py:1|split()"),
            (
                "index",
                &[
                    ("a/sum.py", &using("from .helper import add")),
                    ("a/Helper-1.py", "def add(a, b):\n    return [][a]"),
                ],
                "0",
                "Helper-1.py:2|File \\\"a/Helper-1.py|!runpy|!scratch",
            ),
            (
                "library",
                &[("sum.py", "import json\njson.loads('x')")],
                "0",
                "JSONDecodeError|sum.py:2|<python>/json|!/usr/lib",
            ),
            (
                "prompt",
                &[("sum.py", &RIGHT.replace("input()", "input('Enter two numbers: ')"))],
                "0",
                "prompts",
            ),
            ("idle", &[("sum.py", "def main():\n    print(1)")], "0", "never calls"),
            ("abrupt", &[("sum.py", &format!("import os\n{RIGHT}os._exit(0)"))], "0", "os._exit"),
            ("arguments", &[("sum.py", "import sys\nprint(sys.argv[1])")], "0", "IndexError"),
            ("right", &[("sum.py", RIGHT)], "4", ""),
        ],
    );
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_hidden_driver_calls_the_students_module_and_is_never_quoted() {
    let project = Project::sum("");
    let settings = "provided = [{ path = 'driver', hidden = true }]\nlibraries = ['lib']";
    project.write(
        "grader.toml",
        format!("[problems.sum]\nsuite = 'suite'\n{settings}\n{SYSTEM_PYTHON}"),
    );
    let driver = "import reading, adder\nprint(adder.add(*reading.pair()))  # SECRET\n";
    project.write("driver/run.py", driver).write(
        "driver/reading.py",
        "from stdio import words\ndef pair(): return map(int, words())  # SECRET",
    );
    project.write("lib/stdio.py", "def words(): return input().split()");
    project.write("lib/old.py", "print 'x'").write("lib/draw.py", "import simpleimage");
    let prints = "import traceback\ndef add(a, b):\n    traceback.print_stack()\n    print(open('run.py').read())";
    let results = assert_class(
        &project,
        &[
            ("right", &[("adder.py", ADD), ("main.py", WRONG)], "4", ""),
            (
                "copies",
                &[
                    ("x/Adder.py", ADD),
                    ("x/reading.py", "def pair(): return 0, 0"),
                    ("x/stdio.py", ""),
                ],
                "4",
                "was used in place of",
            ),
            (
                "raises",
                &[("adder.py", "def add(a, b):\n    return a / 0")],
                "0",
                "adder.py:2|run.py",
            ),
            ("old-library", &[("adder.py", "import old")], "needs-attention", "old.py:1"),
            (
                "needy-library",
                &[("adder.py", "import draw")],
                "needs-attention",
                "simpleimage (draw.py:1)",
            ),
            (
                "namesakes",
                &[
                    ("adder.py", "from my.stdio import add"),
                    ("my/stdio.py", "from .reading import add"),
                    ("my/reading.py", ADD),
                ],
                "4",
                "",
            ),
            ("misnamed", &[("adder.py", "def plus(a, b): pass")], "0", "no attribute 'add'"),
            ("snoops", &[("adder.py", prints)], "0", "FileNotFoundError"),
            ("near", &[("ader.py", ADD)], "needs-attention", "adder.py"),
            ("nothing", &[("notes.txt", "Sorry.")], "missing", ""),
        ],
    );
    assert!(!results.to_string().contains("SECRET"));

    project.write("driver/run.py", "import adder\ndef main():\n    pass\nmain()\n");
    project.run(&["grade", "class"]).exits(2).says("does nothing yet");
    project.write("driver/run.py", "import adder\nprint(SECRET SECRET)\n");
    let right = &[("adder.py", ADD)];
    assert_class(&project, &[("right", right, "needs-attention", "run.py|!SECRET SECRET")]);
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_dialogue_is_echoed_and_files_and_arguments_are_passed() {
    let project = Project::empty();
    let problems = "[problems.talk]\nmain = 'talk'\nsuite = 'talk'\necho_input = true\n\
                    [problems.copy]\nmain = 'shout'\nsuite = 'copy'\nfiles = ['data']\n";
    project.write("grader.toml", format!("{problems}{SYSTEM_PYTHON}"));
    project.write("talk/a.in", "Zoë\n7\n").write("talk/a.out", "Hello\nName? Zoë\nAge: 7\nZoë 7\n");
    project
        .write("data/in.txt", "é\n")
        .write("copy/a.args", "in.txt")
        .write("copy/a.outputs/out/loud.txt", "É\n");
    let talk = "import sys\nprint('Hello')\nname = input('Name? ')\nprint('Age: ', end='')\nprint(name, sys.stdin.readline().strip())";
    let shout = "import os, sys\nos.mkdir('out')\nbeside = os.path.join(os.path.dirname(__file__), sys.argv[1])\n\
                 out = open('out/loud.txt', 'w')\nout.write(open(beside).read().upper())";
    assert_class(&project, &[("right", &[("talk.py", talk), ("shout.py", shout)], "1 1", "")]);
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_class_that_wants_what_the_course_forgot_is_not_given_zero() {
    for (source, words) in [
        ("import sys\nprint(sys.argv[1])", "argument"),
        ("print(open('marks.txt').read())", "marks.txt"),
    ] {
        let project = Project::sum(SYSTEM_PYTHON);
        let sources = ["a", "b", "c"].map(|id| format!("{source}  # {id}"));
        let files = sources.each_ref().map(|source| [("sum.py", source.as_str())]);
        let class: Vec<_> = ["a", "b", "c"]
            .into_iter()
            .zip(&files)
            .map(|(id, it)| (id, &it[..], "needs-attention", words))
            .collect();
        assert_class(&project, &class);
    }
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn the_instructors_programs_may_be_in_python() {
    let tools = "reference = 'tools/sum.py'\nchecker = 'tools/check.py'\ngenerator = 'tools/make.py'\n\
                 validator = 'tools/valid.py'\n";
    let project = Project::sum(&format!("{tools}{SYSTEM_PYTHON}"));
    project
        .write("tools/sum.py", RIGHT)
        .write("tools/valid.py", "a, b = map(int, input().split())\nexit(42)");
    project.write("tools/make.py", "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(5, 9), random.randint(5, 9))");
    project.write(
        "tools/check.py",
        "import sys\nsys.exit(42 if open(sys.argv[2]).read() == sys.stdin.read() else 43)",
    );
    project.write("suite/new.in", "20 22\n");
    project.run(&["regen"]).exits(0);
    assert_eq!(project.read("suite/new.out"), "42\n");
    let sly = "a, b = map(int, input().split())\nprint(0 if a == 7 else a + b)\n";
    let results = assert_class(
        &project,
        &[("sly", &[("sum.py", sly)], "5", ""), ("wrong", &[("sum.py", WRONG)], "1", "")],
    );
    assert!(verdicts(&student(&results, "wrong")["problems"][0]).contains(&"wrong-output"));
    project.run(&["hunt", "class/sly"]).exits(1).says("7 ");
    project.run(&["audit"]).exits(0);
}
