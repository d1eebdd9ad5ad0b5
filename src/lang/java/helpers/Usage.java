package grader.warm;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** What one attempt cost. Where Linux cannot be asked, wall time and the heap stand in. */
final class Usage {
    int cpuMicros;
    int wallMicros;
    int waitedMicros;
    int peakMemoryKib;

    private final long start = System.nanoTime();

    /** Called on the attempt's own thread. */
    void measure() {
        wallMicros = (int) ((System.nanoTime() - start) / 1000);
        try {
            String[] nanos = read("/proc/thread-self/schedstat").split(" ");
            cpuMicros = (int) (Long.parseLong(nanos[0]) / 1000);
            waitedMicros = (int) (Long.parseLong(nanos[1]) / 1000);
            String status = read("/proc/self/status");
            int peak = status.indexOf("VmHWM:") + "VmHWM:".length();
            peakMemoryKib = Integer.parseInt(status.substring(peak, status.indexOf('k', peak)).trim());
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException unavailable) {
            cpuMicros = wallMicros;
            peakMemoryKib = (int) (Runtime.getRuntime().totalMemory() >> 10);
        }
    }

    private static String read(String path) throws IOException {
        byte[] bytes = new byte[2048];
        try (FileInputStream stream = new FileInputStream(path)) {
            return new String(bytes, 0, stream.read(bytes), StandardCharsets.ISO_8859_1);
        }
    }
}
