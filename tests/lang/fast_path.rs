//! What beginners and instructors usually write starts one JVM, not one for each test.

use crate::common::{Project, java, java_printing, repository, verdicts};
use crate::support::{counter, grade, jdk_release, problem};

const WITH_RECORDS: &str = r#"
import java.util.*;
public class Sum {
    record Pair(int a, int b) {}
    public static void main(String[] args) {
        var in = new Scanner(System.in);
        var pair = new Pair(in.nextInt(), in.nextInt());
        Set<Pair> seen = new HashSet<>(List.of(pair));
        Object found = seen.contains(new Pair(pair.a(), pair.b())) ? pair : pair.toString();
        if (found instanceof Pair p) System.out.println(switch (args.length) {
            case 0 -> p.a() + p.b();
            default -> 0;
        });
    }
}"#;

const WITH_BASIC_IO: &str = r#"
import BasicIO.*;
import static BasicIO.Formats.*;
public class Sum {
    public Sum() {
        ASCIIDataFile in = new ASCIIDataFile();
        ASCIIDisplayer out = new ASCIIDisplayer();
        String[] both = in.readLine().split(" ");
        out.writeInt(Integer.parseInt(both[0]) + Integer.parseInt(both[1]));
        out.newLine();
        in.close();
        out.close();
    }
    public static void main(String[] args) { new Sum(); }
}"#;

const CHECKER: &str = r#"
int expected = Integer.parseInt(java.nio.file.Files.readString(java.nio.file.Path.of(args[1])).trim());
int first = new Scanner(new File(args[0])).nextInt();
try (PrintWriter message = new PrintWriter(new File(args[2], "teammessage.txt"))) {
    if (new Scanner(System.in).nextInt() == expected) System.exit(42);
    message.println("wrong for " + first);
    message.flush();
    message.println("never flushed");
    System.exit(43);
}"#;

#[test]
fn usual_code_takes_the_fast_path() {
    let library = repository().join("suites/brock/basicio");
    let project = Project::sum(&format!("time_limit = 10\nlibraries = [{library:?}]\n"));
    let mut class =
        vec![("usual", include_str!("programs/Usual.java")), ("basicio", WITH_BASIC_IO)];
    if jdk_release() >= 16 {
        class.push(("records", WITH_RECORDS));
    }
    for (id, source) in &class {
        project.write(&format!("class/{id}/Sum.java"), source);
    }
    let results = grade(&project, &[]);
    for (id, _) in &class {
        assert_eq!(verdicts(problem(&results, id)), ["passed"; 4], "{:#}", problem(&results, id));
    }
    assert_eq!(counter(&results, "fresh_jvms") + counter(&results, "plain_compiles"), 0);
    assert_eq!(counter(&results, "resident_compilers"), 1);
    assert_eq!(counter(&results, "warm_jvms"), class.len() as u64, "a JVM serves one student");
}

#[test]
fn a_checker_that_uses_files_shares_a_jvm() {
    let project = Project::sum("time_limit = 10\nchecker = \"checker\"\n");
    project.write("checker/Check.java", java("Check", CHECKER));
    project.write("class/absolute/Sum.java", java_printing("Sum", "Math.abs(a + b)"));
    let results = grade(&project, &[]);
    let graded = problem(&results, "absolute");
    assert_eq!(verdicts(graded), ["passed", "wrong-output", "passed", "passed"]);
    let message = graded["cases"][1]["message"].as_str().unwrap();
    assert!(message.contains("wrong for -4") && !message.contains("never"), "{message}");
    assert_eq!((counter(&results, "warm_jvms"), counter(&results, "fresh_jvms")), (2, 0));
}
