package grader.warm;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.TypeDescriptor;
import java.lang.runtime.ObjectMethods;

/** The part of {@link Hooks} that compiles only where there are records: JDK 16 and later. */
public final class RecordHooks {
    private RecordHooks() {}

    public static Object bootstrap(MethodHandles.Lookup caller, String name, TypeDescriptor type,
            Class<?> recordClass, String fields, MethodHandle... getters) throws Throwable {
        Hooks.excuse();
        try {
            return ObjectMethods.bootstrap(caller, name, type, recordClass, fields, getters);
        } finally {
            Hooks.resume();
        }
    }
}
