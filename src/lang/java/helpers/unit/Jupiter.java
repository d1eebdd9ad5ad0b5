package grader.unit;

import grader.unit.Wanted.Outcome;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit 5 tests with JUnit's own launcher and engine. */
final class Jupiter implements TestExecutionListener {
    /** How many rows beyond those that were counted the last one looks for. */
    private static final int SPARE_ROWS = 8;

    private static final Launcher LAUNCHER = LauncherFactory.create(LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine())
            .build());

    private final Results results;
    /** The test method that is running, which may hold rows or dynamic tests. */
    private TestIdentifier method;
    private boolean hasRunATest;

    private Jupiter(Results results) {
        this.results = results;
    }

    static void run(Results results, ClassLoader loader) throws ReflectiveOperationException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Wanted test : results.wanted) {
            DiscoverySelector whole = select(test, loader);
            if (test.row == 0) {
                selectors.add(whole);
                continue;
            }
            String template = idOf(whole);
            for (int row = test.row; row <= test.row + SPARE_ROWS && test.covers(row); row++) {
                String id = template + "/[test-template-invocation:#" + row + "]";
                selectors.add(DiscoverySelectors.selectUniqueId(id));
            }
        }
        LAUNCHER.execute(request(selectors), new Jupiter(results));
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request().selectors(selectors)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                // Whose frames come first tells a timeout or an objection from a student's error.
                .configurationParameter("junit.platform.stacktrace.pruning.enabled", "false")
                .build();
    }

    private static String idOf(DiscoverySelector selector) {
        TestPlan plan = LAUNCHER.discover(request(List.of(selector)));
        TestIdentifier innermost = plan.getRoots().iterator().next();
        while (!plan.getChildren(innermost).isEmpty()) {
            innermost = plan.getChildren(innermost).iterator().next();
        }
        return innermost.getUniqueId();
    }

    private static DiscoverySelector select(Wanted test, ClassLoader loader)
            throws ReflectiveOperationException {
        List<Class<?>> outer = new ArrayList<>();
        for (String name : test.classes) {
            outer.add(Class.forName(name, false, loader));
        }
        Class<?> testClass = outer.remove(outer.size() - 1);
        Method method = find(test, Class.forName(test.declarer, false, loader));
        test.key = key(MethodSource.from(testClass, method));
        // Only a nested class that is inherited needs this, which older releases lack.
        boolean isPlain = test.testClass().startsWith(test.classes[0] + "$") || outer.isEmpty();
        return isPlain
                ? DiscoverySelectors.selectMethod(testClass, method)
                : DiscoverySelectors.selectNestedMethod(outer, testClass, method);
    }

    /** Its parameters' names may be type variables, so they only choose among namesakes. */
    private static Method find(Wanted test, Class<?> declarer) throws NoSuchMethodException {
        int count = test.parameters.isEmpty() ? 0 : test.parameters.split(",").length;
        Method found = null;
        for (Method method : declarer.getDeclaredMethods()) {
            if (method.getName().equals(test.method) && method.getParameterCount() == count) {
                StringJoiner names = new StringJoiner(",");
                for (Class<?> type : method.getParameterTypes()) {
                    names.add(type.getSimpleName());
                }
                found = found == null || names.toString().equals(test.parameters) ? method : found;
            }
        }
        if (found == null) {
            throw new NoSuchMethodException(test.method);
        }
        return found;
    }

    private static String key(MethodSource source) {
        return source.getClassName() + " " + source.getMethodName() + " " + source.getMethodParameterTypes();
    }

    @Override
    public void executionStarted(TestIdentifier started) {
        if (method == null && started.getSource().orElse(null) instanceof MethodSource) {
            method = started;
            hasRunATest = false;
        }
        if (started.isTest() && method != null) {
            hasRunATest = true;
            results.begin(key((MethodSource) method.getSource().get()));
        }
    }

    @Override
    public void executionSkipped(TestIdentifier skipped, String reason) {
        if (skipped.isTest() && method != null) {
            executionStarted(skipped);
            results.end(Outcome.REFUSED, Results.note(reason));
        } else {
            results.failAll(inside(skipped), Outcome.REFUSED, Results.note(reason));
        }
    }

    @Override
    public void executionFinished(TestIdentifier finished, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        Outcome outcome = Outcome.PASSED;
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            outcome = thrown == null ? Outcome.SKIPPED : Results.outcomeOf(thrown);
        }
        if (finished.isTest()) {
            results.end(outcome, thrown);
        } else if (outcome != Outcome.PASSED) {
            results.failAll(inside(finished), outcome, thrown);
        } else if (finished.equals(method) && !hasRunATest && finished.getUniqueId().contains("[test-factory:")) {
            results.failAll(inside(finished), Outcome.SKIPPED, Results.note("it made no tests"));
        }
        if (finished.equals(method)) {
            method = null;
        }
    }

    private Predicate<Wanted> inside(TestIdentifier container) {
        TestSource source = (method != null ? method : container).getSource().orElse(null);
        if (source instanceof MethodSource) {
            return test -> key((MethodSource) source).equals(test.key);
        }
        if (source instanceof ClassSource) {
            return test -> Arrays.asList(test.classes).contains(((ClassSource) source).getClassName());
        }
        return test -> true;
    }
}
