package grader.warm;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;

/**
 * What the thread that made it has cost since it began, or since {@link #restart}. Where Linux
 * cannot be asked, wall time and the heap stand in.
 */
final class Usage {
    int cpuMicros;
    int wallMicros;
    int waitedMicros;
    int peakMemoryKib;

    /** Opening these would take longer than many a test. */
    private final RandomAccessFile times = open("/proc/thread-self/schedstat");
    private final RandomAccessFile status = open("/proc/self/status");
    private final byte[] buffer = new byte[2048];

    private long start = System.nanoTime();
    private long cpuAtStart;
    private long waitedAtStart;

    void restart() {
        start = System.nanoTime();
        String nanos = read(times);
        cpuAtStart = numberAt(nanos, 0);
        waitedAtStart = numberAt(nanos, nanos.indexOf(' '));
    }

    void measure() {
        wallMicros = (int) ((System.nanoTime() - start) / 1000);
        String nanos = read(times);
        cpuMicros = nanos.isEmpty() ? wallMicros : (int) ((numberAt(nanos, 0) - cpuAtStart) / 1000);
        waitedMicros = (int) ((numberAt(nanos, nanos.indexOf(' ')) - waitedAtStart) / 1000);
        String facts = read(status);
        int peak = facts.indexOf("VmHWM:");
        peakMemoryKib =
                (int) (peak < 0 ? Runtime.getRuntime().totalMemory() >> 10 : numberAt(facts, peak));
    }

    /** The first from that place on, or 0. */
    private static long numberAt(String text, int place) {
        long number = 0;
        boolean hasBegun = false;
        for (int at = Math.max(place, 0); at < text.length(); at++) {
            int digit = text.charAt(at) - '0';
            if (digit >= 0 && digit <= 9) {
                number = number * 10 + digit;
                hasBegun = true;
            } else if (hasBegun) {
                break;
            }
        }
        return number;
    }

    private static RandomAccessFile open(String path) {
        try {
            return new RandomAccessFile(path, "r");
        } catch (IOException unavailable) {
            return null;
        }
    }

    private String read(RandomAccessFile file) {
        if (file == null) {
            return "";
        }
        try {
            file.seek(0);
            return new String(buffer, 0, Math.max(file.read(buffer), 0), StandardCharsets.ISO_8859_1);
        } catch (IOException unavailable) {
            return "";
        }
    }
}
