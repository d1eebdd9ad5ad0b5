package grader.unit;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Standard output, which carries both what programs print and our messages. Each message starts
 * with a token that the grader made up for this JVM, so nothing that is printed passes for one.
 */
final class Channel {
    private static final int LONGEST_TEXT = 1 << 16;
    private static final int MOST_FRAMES = 200;
    private static final int MILLIS_A_TICK = 10;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final byte[] token;

    Channel(byte[] token) {
        this.token = token;
    }

    /** Programs find no input, and cannot close the channel through their own streams. */
    void connectStreams() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(printer());
        System.setErr(printer());
    }

    private PrintStream printer() {
        OutputStream unclosed = new BufferedOutputStream(out) {
            @Override
            public void close() throws IOException {
                flush();
            }
        };
        return new PrintStream(unclosed, true, StandardCharsets.UTF_8);
    }

    void begin(int index) {
        send(new Message('B').number(index));
    }

    void end(Wanted test, String unbuilt, Throwable thrown) {
        Message message = new Message('E').number(test.index).number(test.outcome.ordinal());
        List<Throwable> chain = Account.chain(thrown);
        message.number(test.cpuMillis).text(unbuilt).number(chain.size());
        for (Throwable link : chain) {
            List<String> values = Account.values(link);
            message.text(link.getClass().getName()).text(Account.message(link)).number(values.size());
            values.forEach(message::text);
            StackTraceElement[] frames = link.getStackTrace();
            int count = Math.min(frames.length, MOST_FRAMES);
            message.number(count);
            for (int at = 0; at < count; at++) {
                message.text(frames[at].getClassName()).text(frames[at].getMethodName());
                message.text(String.valueOf(frames[at].getFileName()));
                message.number(Math.max(frames[at].getLineNumber(), 0));
            }
        }
        send(message);
    }

    /** @param isClean whether the JVM is as it was before any test */
    void done(boolean isClean) {
        send(new Message('D').number(isClean ? 1 : 0).number(peakMemoryKib()));
    }

    private void send(Message message) {
        byte[] body = message.toByteArray();
        try {
            out.write(ByteBuffer.allocate(token.length + body.length).put(token).put(body).array());
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Of every thread. Where Linux cannot be asked, the wall clock stands in. */
    static long cpuMillis() {
        try {
            String stat = read("/proc/self/stat");
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
            return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) * MILLIS_A_TICK;
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException unavailable) {
            return System.nanoTime() / 1_000_000;
        }
    }

    private static long peakMemoryKib() {
        try {
            String status = read("/proc/self/status");
            int peak = status.indexOf("VmHWM:") + "VmHWM:".length();
            return Long.parseLong(status.substring(peak, status.indexOf('k', peak)).trim());
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException unavailable) {
            return Runtime.getRuntime().totalMemory() >> 10;
        }
    }

    private static String read(String path) throws IOException {
        try (FileInputStream stream = new FileInputStream(path)) {
            return new String(stream.readNBytes(2048), StandardCharsets.ISO_8859_1);
        }
    }

    private static final class Message extends ByteArrayOutputStream {
        Message(char kind) {
            number(kind);
        }

        Message number(long number) {
            writeBytes(ByteBuffer.allocate(4).putInt((int) number).array());
            return this;
        }

        Message text(String text) {
            byte[] bytes = text.substring(0, Math.min(text.length(), LONGEST_TEXT))
                    .getBytes(StandardCharsets.UTF_8);
            number(bytes.length).writeBytes(bytes);
            return this;
        }
    }
}
