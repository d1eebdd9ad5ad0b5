package grader.warm;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Runs a program's main once, with streams and classes of its own, as the launcher would. */
final class Attempt {
    /** The JVM cuts a stack trace off here. */
    private static final int LONGEST_TRACE = 1024;

    /** The methods of a throwable that are called in reporting it. */
    private static final List<String> REPORTING = List.of("getCause", "getLocalizedMessage",
            "getMessage", "getStackTrace", "printStackTrace", "setStackTrace", "toString");

    final Output stdout = new Output();
    final Output stderr = new Output();
    final Map<String, byte[]> collected = new HashMap<>();
    final Usage usage;
    int exitCode;
    boolean isSettled;
    boolean drewHashes;
    boolean hasEnded;

    private final Worker.Request request;
    private final Folder folder;
    private final Buffer stdoutBuffer = new Buffer(stdout);
    private final Buffer stderrBuffer = new Buffer(stderr);
    private boolean isInDoubt;

    Attempt(Worker.Request request, Folder folder, Usage usage) {
        this.request = request;
        this.folder = folder;
        this.usage = usage;
    }

    void run() {
        usage.restart();
        System.setIn(new BufferedInputStream(request.echoes ? new TypedInput() : new Input()));
        System.setOut(new PrintStream(stdoutBuffer, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(stderrBuffer, true, StandardCharsets.UTF_8));
        try {
            Class<?> mainClass = Class.forName(request.mainClass, false, new Loader());
            Class<?> declarer =
                    Class.forName(request.mainDeclarer, false, mainClass.getClassLoader());
            Method main = request.mainTakesArguments
                    ? declarer.getDeclaredMethod("main", String[].class)
                    : declarer.getDeclaredMethod("main");
            main.setAccessible(true);
            Hooks.begin(this);
            // Apart from the call, because launchers differ in how they report a failure here.
            Class.forName(request.mainClass, true, mainClass.getClassLoader());
            Object instance = Modifier.isStatic(main.getModifiers()) ? null : make(mainClass);
            Object[] args = request.mainTakesArguments ? new Object[] {request.args.clone()} : null;
            try {
                main.invoke(instance, args);
                end(0);
            } catch (InvocationTargetException thrown) {
                if (!hasEnded && !(thrown.getCause() instanceof LinkageError)) {
                    report(thrown.getCause());
                    end(1);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException | Error unlikeTheLauncher) {
            // Unless the program had already exited, the run stays unsettled.
            hasEnded = true;
        }
    }

    private static Object make(Class<?> mainClass) throws ReflectiveOperationException {
        Constructor<?> constructor = mainClass.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** Fixes the result. Whatever the program does afterwards is lost, as after a real exit. */
    void end(int code) {
        if (hasEnded) {
            return;
        }
        hasEnded = true;
        drewHashes = Hooks.programDrewHashes();
        exitCode = code;
        try {
            // How much of an unflushed tail is lost depends on the JDK's buffer size.
            stdoutBuffer.flush();
            stderrBuffer.flush();
            collect();
            isInDoubt |= request.needsFolder && folder.bytesWritten() > request.diskLimit;
            usage.measure();
            isSettled = !isInDoubt;
        } catch (IOException unreadable) {
            isSettled = false;
        }
    }

    private void collect() throws IOException {
        for (String name : request.collect) {
            File file = new File(name);
            if (file.length() >= request.outputLimit) {
                isInDoubt = true;
            } else if (file.isFile()) {
                try (FileInputStream stream = new FileInputStream(file)) {
                    collected.put(name, stream.readAllBytes());
                }
            }
        }
    }

    private void report(Throwable uncaught) {
        Hooks.excuse();
        dropOurFrames(uncaught, new IdentityHashMap<>());
        Hooks.resume();
        if (isInDoubt) {
            return;
        }
        System.err.print("Exception in thread \"main\" ");
        uncaught.printStackTrace(System.err);
    }

    private void dropOurFrames(Throwable thrown, Map<Throwable, Throwable> seen) {
        if (thrown == null || seen.put(thrown, thrown) != null) {
            return;
        }
        if (changesItsReport(thrown.getClass())) {
            isInDoubt = true;
            return;
        }
        StackTraceElement[] frames = thrown.getStackTrace();
        int kept = frames.length;
        isInDoubt |= kept >= LONGEST_TRACE;
        while (kept > 0 && !request.classes.containsKey(frames[kept - 1].getClassName())) {
            kept--;
        }
        thrown.setStackTrace(Arrays.copyOf(frames, kept));
        dropOurFrames(thrown.getCause(), seen);
        for (Throwable suppressed : thrown.getSuppressed()) {
            dropOurFrames(suppressed, seen);
        }
    }

    /** Its own code would run while hashes are excused, or could read one that was. */
    private static boolean changesItsReport(Class<?> type) {
        for (; type.getClassLoader() instanceof Loader; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (REPORTING.contains(method.getName())) {
                    return true;
                }
            }
        }
        return false;
    }

    private final class Input extends ByteArrayInputStream {
        Input() {
            super(request.stdin);
        }

        /** A real file can be skipped past its end. */
        @Override
        public synchronized long skip(long count) {
            isInDoubt = true;
            return super.skip(count);
        }
    }

    /** What the JDK does to skip in a pipe, or to copy from one, depends on its release. */
    private final class TypedInput extends Console {
        TypedInput() {
            super(request.stdin, stdout);
        }

        @Override
        void echo(int start, int end) {
            // Whether bytes that wait in System.out come before it depends on the buffer's size.
            isInDoubt |= !stdoutBuffer.isEmpty();
            super.echo(start, end);
        }

        @Override
        public long skip(long count) throws IOException {
            isInDoubt = true;
            return super.skip(count);
        }

        @Override
        public long transferTo(OutputStream target) throws IOException {
            isInDoubt = true;
            return super.transferTo(target);
        }
    }

    private static final class Buffer extends BufferedOutputStream {
        Buffer(Output output) {
            super(output, 128);
        }

        boolean isEmpty() {
            return count == 0;
        }
    }

    /** Stands for a file descriptor. */
    final class Output extends ByteArrayOutputStream {
        /** Each would have been a system call. */
        int writes;

        @Override
        public synchronized void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            if (hasEnded) {
                isInDoubt = true;
            } else if (length >= request.outputLimit - count) {
                Runtime.getRuntime().halt(1);
            } else {
                writes++;
                super.write(bytes, offset, length);
            }
        }
    }

    private final class Loader extends ClassLoader {
        Loader() {
            super(null);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Hooks.excuse();
            try {
                byte[] bytes = request.classes.get(name);
                return bytes == null ? Class.forName(name) : define(name, bytes);
            } catch (ClassNotFoundException | LinkageError failure) {
                isInDoubt = true;
                throw failure;
            } finally {
                Hooks.resume();
            }
        }

        private Class<?> define(String name, byte[] bytes) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            loaded = defineClass(name, bytes, 0, bytes.length);
            // Linking a lambda hashes the types that it mentions: draw those hashes here.
            Class<?> type = loaded;
            for (int dimensions = 0; dimensions < 3; dimensions++) {
                System.identityHashCode(type);
                type = Array.newInstance(type, 0).getClass();
            }
            return loaded;
        }
    }
}
