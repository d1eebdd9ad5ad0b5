//! Java's pinned settings, and the names in its messages.

use crate::common::{Project, Ran, java, java_printing, verdicts};
use crate::support::{assert_has, grade, jdk_release, printed, problem, showing};

#[test]
fn nothing_in_the_environment_reaches_a_program() {
    let project = showing("Main", "", &["é"]);
    let body = r#"String word = new Scanner(System.in).next();
        System.out.printf("%s%d %.1f %s %s %d %s", word, word.length(), 1.5, Locale.getDefault(),
            TimeZone.getDefault().getID(), System.lineSeparator().length(), System.getProperty("planted"));
        File.createTempFile("abc", null);"#;
    project.write("class/settings/Main.java", java("Main", body));
    let mut command = project.command(&["grade", "class", "--json"]);
    for name in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"] {
        command.env(name, "-Dplanted=yes -Duser.language=de");
    }
    command.env("LC_ALL", "de_DE.ISO-8859-1").env("TZ", "Asia/Tokyo");
    let results = Ran::of(&mut command).exits(0).json();
    assert_eq!(printed(&problem(&results, "settings")["cases"][0]), "é1 1.5 en_US UTC 1 null");
    // Except the choice of JDK, which must not quietly fall back to another.
    assert!(project.read("results/run.json").contains(&format!("javac {}", jdk_release())));
}

#[test]
fn deep_recursion_passes_on_any_thread_and_endless_recursion_crashes() {
    let project = showing("Main", "time_limit = 10\nmemory_limit = 32\n", &["100000", "-1"]);
    let source = "public class Main {
        static long down(long n, long a, long b) { return n == 0 ? 0 : 1 + down(n - 1, b, a); }
        public static void main(String[] args) throws Exception {
            long n = new java.util.Scanner(System.in).nextLong();
            System.out.print(down(n, 1, 2));
            new Thread(() -> System.out.print(\" \" + down(n, 1, 2))).start();
        }
    }";
    project.write("class/deep/Main.java", source);
    let results = grade(&project, &[]);
    let cases = &problem(&results, "deep")["cases"];
    assert_eq!(printed(&cases[0]), "100000 100000");
    assert_eq!(cases[1]["verdict"], "crashed");
    assert_has(&cases[1]["stderr"], "StackOverflowError");
}

#[test]
fn packages_work_and_messages_name_the_students_own_files() {
    let project = Project::sum("");
    let main = format!("package app;\n{}", java_printing("Sum", "tools.Adder.add(a, b)"));
    let adder = |body| {
        format!(
            "package tools;\npublic class Adder {{ public static int add(int a, int b) {{ {body} }} }}"
        )
    };
    for (id, body) in
        [("right", "return a + b;"), ("broken", "return c;"), ("crash", "return a / 0;")]
    {
        project.write(&format!("class/{id}/src/app/Sum.java"), &main);
        project.write(&format!("class/{id}/src/Adder (2).java"), adder(body));
    }
    let results = grade(&project, &[]);
    assert_eq!(verdicts(problem(&results, "right")), ["passed"; 4]);
    let message = problem(&results, "broken")["message"].as_str().unwrap();
    assert!(message.contains("Adder (2).java:2: error: cannot find symbol"), "{message}");
    assert!(!message.contains("sources"), "{message}");
    let trace = &problem(&results, "crash")["cases"][0]["stderr"];
    assert_has(trace, "at tools.Adder.add(Adder (2).java:2)");
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn an_exception_that_is_thrown_often_keeps_its_message_and_trace() {
    let project = showing("Main", "time_limit = 30\n", &["1"]);
    let source = "public class Main {
        static int divide(int a, int b) { return a / b; }
        public static void main(String[] args) {
            int bare = 0;
            for (int n = 0; n < 200_000; n++) {
                try { divide(n, n % 4); } catch (ArithmeticException e) {
                    if (e.getMessage() == null || e.getStackTrace().length != 2) bare++;
                }
            }
            System.out.print(bare);
        }
    }";
    project.write("class/hot/Main.java", source);
    assert_eq!(printed(&problem(&grade(&project, &[]), "hot")["cases"][0]), "0");
}

#[test]
#[ignore = "spends seconds on reaching the limit"]
fn keeping_messages_does_not_run_a_program_out_of_time() {
    let project = showing("Main", "time_limit = 2\n", &["1"]);
    let body = "int[] row = new int[3]; int outside = 0;
        for (int n = 0; n < 20_000_000; n++) {
            try { row[n % 4]++; } catch (IndexOutOfBoundsException e) { outside++; }
        }
        System.out.print(outside);";
    project.write("class/edges/Main.java", java("Main", body));
    assert_eq!(printed(&problem(&grade(&project, &[]), "edges")["cases"][0]), "5000000");
}
