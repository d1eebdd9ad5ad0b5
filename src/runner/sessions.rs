//! Keeps hidden tests from reaching visible ones through a process that serves both.

use crate::lang::Session;

/// One thread's sessions for a suite's tests. One that has seen a hidden test is never given out
/// for a visible one, so running the visible tests first saves starting the student's again.
#[derive(Default)]
pub struct TestSessions {
    student: Session,
    student_saw_hidden: bool,
    /// Checkers outlive a student, so they are kept apart instead of being started again.
    visible_checkers: Session,
    hidden_checkers: Session,
}

impl TestSessions {
    /// Ends the student's processes.
    pub fn end_student(&mut self) {
        self.student = Session::default();
        self.student_saw_hidden = false;
    }

    /// The student's session and the checker's.
    pub(super) fn for_test(&mut self, hidden: bool) -> (&mut Session, &mut Session) {
        if self.student_saw_hidden && !hidden {
            self.end_student();
        }
        self.student_saw_hidden = hidden;
        let checkers = if hidden { &mut self.hidden_checkers } else { &mut self.visible_checkers };
        (&mut self.student, checkers)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn no_order_of_tests_takes_a_session_from_hidden_to_visible(order: Vec<bool>) {
            let mut sessions = TestSessions::default();
            for hidden in order {
                let (student, checkers) = sessions.for_test(hidden);
                for saw_hidden in [student.kept::<bool>(), checkers.kept::<bool>()] {
                    prop_assert!(hidden || !*saw_hidden);
                    *saw_hidden |= hidden;
                }
            }
        }
    }
}
