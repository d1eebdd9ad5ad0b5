package grader.unit;

import java.io.File;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/** What a test can change beyond its own classes, as it was before any ran. */
final class Surroundings {
    /** A thread that a framework has just stopped takes a moment to end. */
    private static final long PARTING_MILLIS = 50;

    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Set<Thread> threads = Set.of(threads());
    /** Each file's size and age, and each folder. */
    private final Map<File, String> files = new HashMap<>();

    Surroundings() {
        remember(new File("."));
    }

    /** Whether all could be put back. If not, the next test needs another JVM. */
    boolean restore() throws InterruptedException {
        for (Thread thread : threads()) {
            if (!threads.contains(thread)) {
                thread.join(PARTING_MILLIS);
                if (thread.isAlive()) {
                    return false;
                }
            }
        }
        if (hasSecurityManager()) {
            return false;
        }
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        Thread.setDefaultUncaughtExceptionHandler(null);
        System.setProperties((Properties) properties.clone());
        return untouched(new File(".")) == files.size();
    }

    @SuppressWarnings("removal")
    private static boolean hasSecurityManager() {
        return System.getSecurityManager() != null;
    }

    private static Thread[] threads() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Thread[] threads = new Thread[group.activeCount() + 1];
        return java.util.Arrays.copyOf(threads, group.enumerate(threads));
    }

    private void remember(File folder) {
        for (File file : inside(folder)) {
            files.put(file, stamp(file));
            remember(file);
        }
    }

    /** Deletes what is new, and counts what is as it was. Negative if something new stays. */
    private long untouched(File folder) {
        long count = 0;
        for (File file : inside(folder)) {
            count += untouched(file);
            if (files.containsKey(file)) {
                count += files.get(file).equals(stamp(file)) ? 1 : 0;
            } else if (!file.delete()) {
                count += Integer.MIN_VALUE;
            }
        }
        return count;
    }

    private static File[] inside(File folder) {
        File[] files = Files.isSymbolicLink(folder.toPath()) ? null : folder.listFiles();
        return files == null ? new File[0] : files;
    }

    private static String stamp(File file) {
        return file.isDirectory() ? "folder" : file.length() + " " + file.lastModified();
    }
}
