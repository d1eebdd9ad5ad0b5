package grader.unit;

import grader.unit.Wanted.Outcome;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Makes the calls that JUnit 5 would make for a test that {@code unit/plain.rs} found plain. */
final class Plain {
    private final Class<?> testClass;
    private Throwable firstFailure;

    private Plain(Class<?> testClass) {
        this.testClass = testClass;
    }

    static void run(Results results, ClassLoader loader) throws ReflectiveOperationException {
        Wanted test = results.wanted.get(0);
        test.key = test.method;
        results.begin(test.key);
        Plain plain = new Plain(Class.forName(test.testClass(), false, loader));
        plain.runAround(test.method, test.callsAround.split(",", -1));
        Throwable thrown = plain.firstFailure;
        results.end(thrown == null ? Outcome.PASSED : Results.outcomeOf(thrown), thrown);
    }

    /** Whatever was set up is torn down, even if setting it up failed. */
    private void runAround(String test, String[] around) throws ReflectiveOperationException {
        if (call(null, around[0])) {
            Constructor<?> constructor = testClass.getDeclaredConstructor();
            constructor.setAccessible(true);
            try {
                Object instance = constructor.newInstance();
                if (call(instance, around[1])) {
                    call(instance, test);
                }
                call(instance, around[2]);
            } catch (InvocationTargetException | LinkageError thrown) {
                fail(thrown);
            }
        }
        call(null, around[3]);
    }

    private boolean call(Object instance, String name) throws ReflectiveOperationException {
        if (!name.isEmpty()) {
            Method method = testClass.getDeclaredMethod(name);
            method.setAccessible(true);
            try {
                method.invoke(instance);
            } catch (InvocationTargetException | LinkageError thrown) {
                fail(thrown);
            }
        }
        return firstFailure == null;
    }

    private void fail(Throwable thrown) {
        if (firstFailure == null) {
            firstFailure = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        }
    }
}
