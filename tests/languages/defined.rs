//! Languages that `grader.toml` defines.

use crate::common::{Project, assert_class};

pub const PERL: &str =
    "[languages.perl]\nextensions = [\"pl\", \"pm\"]\nrun = [\"perl\", \"{entry}\"]\n";

pub fn perl_printing(expression: &str) -> String {
    format!("my ($a, $b) = split ' ', <STDIN>;\nprint {expression}, \"\\n\";\n")
}

#[test]
#[ignore = "needs Perl; run by .ci/steps/45-languages.sh"]
fn an_interpreted_language_takes_three_lines() {
    let (right, wrong) = (&perl_printing("$a + $b"), &perl_printing("$a - $b"));
    let uses_helper = &format!("require './add.pl';\n{}", perl_printing("add($a, $b)"));
    let helper = "sub add { $_[0] + $_[1] }\n1;\n";
    assert_class(
        &Project::sum(PERL),
        &[
            ("right", &[("Sum.pl", right)], "4", "\"language\":\"perl\""),
            ("wrong", &[("lab/sum.pl", wrong)], "1", "wrong-output"),
            ("helper", &[("a/Sum.pl", uses_helper), ("a/add.pl", helper), ("x.txt", "")], "4", ""),
            ("misnamed", &[("-e.pl", right)], "4", "the only main"),
            ("placeholder", &[("{folder}.pl", right)], "4", ""),
            ("dies", &[("Sum.pl", "my $x;\ndie 'no';\n")], "0", "crashed|Sum.pl:2, `die 'no';`"),
            ("two", &[("v1/Sum.pl", right), ("v2/Sum.pl", wrong)], "needs-attention", ""),
            ("other", &[("Sum.rb", "puts(1)\n")], "needs-attention", ""),
        ],
    );
}
