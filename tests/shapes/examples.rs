//! The example courses, with marks worked out from each program's mistake.

use crate::common::assert_example as gives;

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn driver() {
    // Four tests of 5 marks, one with a tie.
    gives("driver", &[("right", 20.0), ("last-of-a-tie", 15.0), ("no-size", 0.0)]);
}

#[test]
fn rust_driver() {
    // Three tests of 4 marks, one with an even count.
    gives("rust-driver", &[("right", 12.0), ("upper-middle", 8.0)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn data_files() {
    // Three tests of 5 marks, one with capitals.
    gives("data-files", &[("right", 15.0), ("minds-case", 10.0), ("own-path", 0.0)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn arguments() {
    // Four tests of 2 marks. Two expect status 2, one of them for a count that is no number.
    gives("arguments", &[("right", 8.0), ("exits-with-0", 4.0), ("trusts-the-count", 6.0)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn output_files() {
    // Three tests of 3 marks, one with a negative odd number.
    gives("output-files", &[("right", 9.0), ("negatives-are-even", 6.0), ("never-closes", 0.0)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn console_log() {
    // Three tests of 2 marks; only one asks for no price.
    gives("console-log", &[("right", 6.0), ("right-in-rust", 6.0), ("asks-too-late", 2.0)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn own_words() {
    // Only the patterns mind the wording, and only `numbers` checks the perimeter.
    gives("own-words", &[("plain", 30.0), ("chatty", 20.0), ("half-the-perimeter", 20.0)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn groups() {
    // Five tests of 10 marks. Both wrong programs lose the two of `centuries`: one fails a test of
    // it, the other one of `basic`. Each also gets one line in four wrong, in one other test.
    let wrong = 50.0 - 20.0 - 2.5;
    gives("groups", &[("right", 50.0), ("every-fourth", wrong), ("every-second", wrong)]);
}
