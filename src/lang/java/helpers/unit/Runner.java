package grader.unit;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A JVM that runs one student's unit tests. The framework is on its class path. The tests and the
 * student's classes get a new loader for each request, so no static field outlives one.
 */
public final class Runner {
    private final DataInputStream in =
            new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));

    private Runner() {}

    /** With any argument, it only runs all of the samples, so that their classes are archived. */
    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length > 0) {
            Samples.runAll(new Channel(new byte[0]));
        } else {
            new Runner().serve();
        }
    }

    private void serve() throws IOException, InterruptedException {
        in.readByte();
        Channel channel = new Channel(readBytes());
        long stackBytes = (long) in.readInt() << 20;
        List<URL> classPath = new ArrayList<>();
        for (String entry : readTexts()) {
            classPath.add(new File(entry).toURI().toURL());
        }
        Surroundings surroundings = new Surroundings();
        channel.done(true);
        while (in.read() > 0) {
            String engineToStart = new String(readBytes(), StandardCharsets.UTF_8);
            if (engineToStart.isEmpty()) {
                channel.done(runTests(channel, classPath, stackBytes) && surroundings.restore());
            } else {
                Samples.start(channel, engineToStart);
                surroundings = new Surroundings();
                channel.done(true);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Whether the JVM's own classes are as fit for use as before. */
    private boolean runTests(Channel channel, List<URL> classPath, long stackBytes)
            throws IOException, InterruptedException {
        List<Wanted> wanted = new ArrayList<>();
        for (String selector : readTexts()) {
            wanted.add(new Wanted(wanted.size(), selector));
        }
        Results results = new Results(channel, wanted);
        try (TestLoader loader = new TestLoader(classPath)) {
            Thread thread = new Thread(null, () -> run(results, loader), "main", stackBytes);
            thread.setContextClassLoader(loader);
            channel.connectStreams();
            thread.start();
            thread.join();
        }
        return !results.mayHaveDoneHarm;
    }

    static void run(Results results, ClassLoader loader) {
        try {
            String engine = results.wanted.get(0).engine;
            if (engine.equals("plain")) {
                Plain.run(results, loader);
            } else if (engine.equals("jupiter")) {
                Jupiter.run(results, loader);
            } else {
                JUnit4.run(results, loader);
            }
        } catch (ReflectiveOperationException notTheStudents) {
            results.failAll(test -> true, Wanted.Outcome.REFUSED, notTheStudents);
        } catch (RuntimeException | Error thrown) {
            results.failAll(test -> true, Results.outcomeOf(thrown), thrown);
        }
        results.close();
    }

    private byte[] readBytes() throws IOException {
        return in.readNBytes(in.readInt());
    }

    private List<String> readTexts() throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            texts.add(new String(readBytes(), StandardCharsets.UTF_8));
        }
        return texts;
    }
}
