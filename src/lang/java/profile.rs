//! The facts about Java.

use crate::lang::lexer::Syntax;
use crate::lang::profile::{Clutter, Profile, ReleaseFlag};
use crate::lang::settings::{SettingKey, SettingKind};
use crate::prelude::*;

pub static PROFILE: Profile = Profile {
    id: "java",
    name: "Java",
    extensions: &["java"],
    project_files: &[],
    library_endings: &["java", "jar"],
    built_endings: &["jar", "war", "jmod", "apk", "class"],
    clutter: &[
        (Clutter::BuildOutput, "*.class"),
        (Clutter::Ide, "nbproject/ *.drjava *.pjt *.bluej *.ctxt *.classpath *.gpj"),
        (
            Clutter::Other("module declarations, since programs run on the class path"),
            "module-info.java",
        ),
    ],
    main_sign: Some("void main"),
    has_precedence: true,
    settings: &[RELEASE],
    syntax: Syntax {
        keywords: KEYWORDS,
        line_comment: "//",
        block_comment: Some(("/*", "*/")),
        comments_nest: false,
        quotes: &[("\"\"\"", true), ("\"", false)],
        raw_prefixes: &[],
    },
    variables: &["JAVA_HOME"],
    starter: Some(("Sum.java", STARTER)),
    gradescope_script: include_str!("gradescope.sh"),
    gradescope_release: Some(ReleaseFlag {
        name: "jdk",
        help: "The release of Java to install; use the one that your students write for",
        default: "17",
        oldest: 11,
    }),
};

pub const RELEASE: SettingKey = SettingKey {
    name: "release",
    kind: SettingKind::Number(8),
    help: "The release that programs are compiled for, whatever the JDK; the JDK's unless given.",
    binds_tools: false,
};

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class continue \
    default do double else enum extends false final finally float for if implements import \
    instanceof int interface long native new null package permits private protected public record \
    return sealed short static super switch synchronized this throw throws transient true try var \
    void volatile while yield";

const STARTER: &str = "\
import java.util.Scanner;

/** Reads two integers and prints their sum. Replace it with your own solution. */
public class Sum {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
";

/// Its JSON is part of saved digests.
#[derive(Serialize, Deserialize)]
pub enum JavaEntry {
    /// `compile` goes to `javac`; the other files lie on the source path, by package.
    Java { main_class: String, compile: Vec<RelPath> },
    /// Unit tests, with every source compiled. They may have been moved to the student's `package`.
    Tests { package: Option<String> },
}
