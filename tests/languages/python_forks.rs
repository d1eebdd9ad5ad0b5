//! A fork and a new interpreter, on programs written to tell them apart.
//!
//! Each prints what it sees on standard error and fails, so that the results hold all of it.

use serde_json::Value;

use crate::common::{Project, Ran, student};
use crate::python::SYSTEM_PYTHON;

const SAY: &str = "import sys\ndef say(*what): print(*what, file=sys.stderr)\n";

/// Each of these must be forked.
const FORKED: [(&str, &str); 31] = [
    (
        "names",
        "say(__name__, __file__.rsplit('/')[-1], __spec__, __package__, type(__loader__), sorted(globals()))",
    ),
    ("arguments", "say(sys.argv, getattr(sys, 'orig_argv', [0])[1:], sys.flags)"),
    (
        "path",
        "import os\nsay(sys.path[1:], sys.path[0] == os.getcwd() == os.environ['HOME'], sorted(os.environ))",
    ),
    (
        "streams",
        "for s in sys.stdin, sys.stdout, sys.stderr: say(s, s.buffer, s.errors, s.seekable(), s.isatty(), s.line_buffering, s.write_through)",
    ),
    (
        "input",
        "say(repr(sys.stdin.read()), sys.stdin.seek(0), repr(input()), sys.stdin is sys.__stdin__)",
    ),
    ("raw-input", "say(open(0, 'rb').read())"),
    ("descriptors", "import os\nsay(os.dup(0), [os.get_inheritable(it) for it in range(3)])"),
    ("hashes", "say(hash('a'), {'x', 'y', 'z', 'w'})"),
    ("seeded", "import random\nrandom.seed(1)\nsay(random.random())"),
    (
        "depth",
        "def down(n):\n    try: return down(n + 1)\n    except RecursionError: return n\nsay(down(0))",
    ),
    (
        "frames",
        "import traceback\ntraceback.print_stack()\nsay(sys.exc_info(), sys._getframe().f_back)",
    ),
    (
        "state",
        "import math, builtins\nsay(hasattr(math, 'seen'), hasattr(builtins, 'seen'))\nmath.seen = builtins.seen = 1",
    ),
    (
        "folder",
        "import os\nsay(sorted(os.listdir()), os.listdir('hollow'), open('data.txt').read())\nos.makedirs('a/b')\nopen('data.txt', 'w').write('x')\nos.chdir('a')",
    ),
    ("unflushed", "out = open('out.txt', 'w')\nout.write('kept')\ndef cycle(): pass"),
    ("finaliser", "class A:\n    def __del__(self): say('gone')\na = A()"),
    ("generator", "def g():\n    try: yield\n    finally: say('closed')\nit = g()\nnext(it)"),
    ("at-exit", "__import__('at' + 'exit').register(say, 'last')"),
    ("unended", "print('no newline', end='')\nsys.stderr.write('nor here')"),
    ("status", "print('said')\nsys.exit(259)"),
    ("message", "exit('in words')"),
    ("raises", "print('said')\nimport json\njson.loads('{')"),
    ("caught-exit", "try: sys.exit(4)\nexcept SystemExit: say('on')"),
    ("quits-late", "def f():\n    print('said')\n    raise SystemExit(5)\nf()"),
    ("evaluated", "eval('sys.ex' + 'it(6)')"),
    ("closed", "print('said')\nsys.stdout.close()"),
    ("swapped", "print('said')\nsys.stdout = sys.stderr\nprint('moved')"),
    ("warns", "say(1 is 1)"),
    (
        "prepared",
        "say(__name__, __doc__, sys.path[0] == sys.path[0].rstrip('/') != '', len(sys.path))",
    ),
    ("just-deep-enough", "def down(n): return n and down(n - 1)\nsay(down(996))"),
    (
        "catches-all",
        "def down(n):\n    try: return down(n + 1)\n    except: return n\nsay(down(0))",
    ),
    ("fails-later", "print('said')\nsay(1 // (len(sys.argv) - 1))"),
];

/// These may be left to a new interpreter.
const OTHERS: [(&str, &str); 8] = [
    ("thread", "T = __import__('thread' + 'ing')\nT.Timer(0.02, say, ['late']).start()"),
    ("child", "import os\nif getattr(os, 'fo' + 'rk')(): os.wait()\nsay('twice')"),
    ("killed", "import os\nos.abort()"),
    ("interrupted", "raise KeyboardInterrupt"),
    ("link", "import os\nsay(os.path.lexists('link'))\nos.symlink('data.txt', 'link')"),
    ("loaded", "say(sorted(sys.modules))"),
    ("shadowed", "import random, select\nsay(select.OWN)"),
    ("device", "say(open('/dev/null').read())"),
];

fn course(interpreter: &str) -> Project {
    let project = Project::empty();
    project.write(
        "grader.toml",
        format!("[problems.p]\nmain = 'main'\nsuite = 'suite'\nfiles = ['data']\n{interpreter}"),
    );
    project.write("data/data.txt", "clean").write("data/hollow/.keep", "");
    for (name, input, args) in
        [("a", &b"one\r\ntwo\xFF\n"[..], "-x 'é y'"), ("b", b"three", ""), ("c", b"\n", "z")]
    {
        project
            .write(&format!("suite/{name}.in"), input)
            .write(&format!("suite/{name}.args"), args);
        project
            .write(&format!("suite/{name}.out"), "never\n")
            .write(&format!("suite/{name}.outputs/out.txt"), "kept");
    }
    project
}

/// The cases of each student, without their measurements.
fn outcomes(results: &Value, ids: &[&str]) -> Vec<Value> {
    let outcome = |id: &&str| {
        let mut cases = student(results, id)["problems"][0]["cases"].clone();
        assert_eq!(cases.as_array().unwrap().len(), 3, "{id}: {}", student(results, id));
        for case in cases.as_array_mut().unwrap() {
            (case["cpu_ms"], case["peak_memory_kib"]) = (Value::Null, Value::Null);
        }
        cases
    };
    ids.iter().map(outcome).collect()
}

fn assert_forks_agree(interpreter: &str, tier: &str) {
    let project = course(interpreter);
    for (id, source) in FORKED.iter().chain(&OTHERS) {
        project.write(&format!("class/{id}/main.py"), format!("{SAY}{source}\n"));
    }
    project.write("class/shadowed/select.py", "OWN = 1");
    project.write(
        "class/module/p/main.py",
        format!("{SAY}from . import other\nsay(__spec__.name, sys.argv[1:])\n1 / 0"),
    );
    project.write("class/module/p/other.py", "");
    let grade = |more: &[&str]| {
        let mut grade = project.command(&["grade", "class", "--json", "--no-cache"]);
        Ran::of(grade.args(more).env("GRADER_SANDBOX", tier)).exits(0).json()
    };
    let (forked, fresh) = (grade(&[]), grade(&["--fresh-jvm"]));
    let ids: Vec<_> = FORKED.iter().chain(&OTHERS).map(|(id, _)| *id).chain(["module"]).collect();
    for ((id, forked), fresh) in ids.iter().zip(outcomes(&forked, &ids)).zip(outcomes(&fresh, &ids))
    {
        assert_eq!(forked, fresh, "{id}");
    }
    assert_eq!(fresh["stats"]["python"]["forked_runs"], 0);
    let forks = forked["stats"]["python"]["forked_runs"].as_u64().unwrap() as usize;
    assert_eq!(forks, 3 * (FORKED.len() + 1));
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_fork_sees_what_a_new_interpreter_sees() {
    // To try others: GRADER_TEST_PYTHONS="/opt/python3.8 /opt/python3.14".
    let others = std::env::var("GRADER_TEST_PYTHONS").unwrap_or_default();
    for other in others.split_whitespace() {
        assert_forks_agree(&format!("[languages.python]\ninterpreter = '{other}'"), "auto");
    }
    assert_forks_agree(SYSTEM_PYTHON, "auto");
    assert_forks_agree(SYSTEM_PYTHON, "restricted");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn each_fork_draws_other_random_numbers() {
    let project = course(SYSTEM_PYTHON);
    project.write("class/a/main.py", format!("{SAY}import random\nsay(random.getrandbits(128))"));
    let results = project.run(&["grade", "class", "--json", "--jobs", "1"]).exits(0).json();
    assert_eq!(results["stats"]["python"]["forking_interpreters"], 1);
    assert_eq!(results["stats"]["python"]["forked_runs"], 3);
    let cases = &student(&results, "a")["problems"][0]["cases"];
    let drawn = [0, 1, 2].map(|at| cases[at]["stderr"].as_str().unwrap());
    assert!(drawn[0] != drawn[1] && drawn[1] != drawn[2], "{drawn:?}");
}
