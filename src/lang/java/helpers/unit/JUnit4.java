package grader.unit;

import grader.unit.Wanted.Outcome;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 4 and JUnit 3 tests with JUnit's own runners. */
final class JUnit4 extends RunListener {
    private final Results results;

    private JUnit4(Results results) {
        this.results = results;
    }

    /** All of the tests are in one class. */
    static void run(Results results, ClassLoader loader) throws ClassNotFoundException {
        for (Wanted test : results.wanted) {
            test.key = test.method;
        }
        Class<?> testClass = Class.forName(results.wanted.get(0).testClass(), false, loader);
        JUnit4 listener = new JUnit4(results);
        org.junit.runner.Runner runner = Request.aClass(testClass).getRunner();
        JUnitCore core = new JUnitCore();
        core.addListener(listener);
        core.run(isError(runner) ? Request.runner(runner) : Request.runner(runner).filterWith(listener.new Chosen()));
    }

    /** A filter would put its own complaint in the place of this runner's. */
    private static boolean isError(org.junit.runner.Runner runner) {
        return runner.getClass().getSimpleName().equals("ErrorReportingRunner");
    }

    /** A row's name follows its method's, in brackets. */
    private static String methodOf(Description description) {
        String name = description.getDisplayName();
        int end = 0;
        while (end < name.length() && Character.isJavaIdentifierPart(name.charAt(end))) {
            end++;
        }
        return name.substring(0, end);
    }

    @Override
    public void testStarted(Description description) {
        results.begin(methodOf(description));
    }

    @Override
    public void testFailure(Failure failure) {
        decide(Results.outcomeOf(failure.getException()), failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        decide(Outcome.SKIPPED, failure.getException());
    }

    private void decide(Outcome outcome, Throwable thrown) {
        if (results.isInATest()) {
            results.end(outcome, thrown);
        } else {
            results.failAll(test -> true, outcome, thrown);
        }
    }

    @Override
    public void testFinished(Description description) {
        results.end(Outcome.PASSED, null);
        results.leave();
    }

    /** It is asked about each row in turn, and then about that row's tests. Names may repeat. */
    private final class Chosen extends Filter {
        private int row;

        @Override
        public boolean shouldRun(Description description) {
            row += description.isSuite() ? 1 : 0;
            for (Wanted test : results.wanted) {
                if (test.covers(row) && (description.isSuite() || test.method.equals(methodOf(description)))) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public String describe() {
            return "the test to be marked";
        }
    }
}
