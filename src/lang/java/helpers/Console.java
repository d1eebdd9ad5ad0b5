package grader.warm;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * Stands for standard input's descriptor, and echoes each line where the program asks for it. It
 * must do just what exec/platform/linux/console.rs does, which explains the two numbers.
 */
public class Console extends InputStream {
    private static final int PIECE_BYTES = 4096;
    private static final int ASKS_OF_A_WAITING_PROGRAM = 8;

    private final byte[] input;
    private final OutputStream screen;
    /** How much of the input has been read, made ready to read, and echoed. */
    private int taken;
    private int typed;
    private int echoed;
    private int asksSinceARead;

    Console(byte[] input, OutputStream screen) {
        this.input = input;
        this.screen = screen;
    }

    /** As an agent, it serves a fresh JVM where the sandbox cannot echo. */
    public static void premain(String options) throws IOException {
        OutputStream screen = new FileOutputStream(FileDescriptor.out);
        System.setIn(new BufferedInputStream(new Console(System.in.readAllBytes(), screen)));
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        typeIfEmpty();
        if (echoed < typed) {
            int end = endOfLine(echoed, input.length);
            echo(echoed, end);
            echoed = end;
        }
        asksSinceARead = 0;
        int count = Math.min(length, typed - taken);
        System.arraycopy(input, taken, bytes, offset, count);
        taken += count;
        return count == 0 ? -1 : count;
    }

    @Override
    public synchronized int available() {
        if (++asksSinceARead >= ASKS_OF_A_WAITING_PROGRAM) {
            typeIfEmpty();
        }
        return typed - taken;
    }

    void echo(int start, int end) {
        try {
            screen.write(input, start, end - start);
            if (input[end - 1] != '\n') {
                screen.write('\n');
            }
        } catch (IOException closed) {
            // A program that has closed its output can still read.
        }
    }

    private void typeIfEmpty() {
        if (taken == typed) {
            typed = endOfLine(typed, Math.min(input.length, typed + PIECE_BYTES));
        }
    }

    private int endOfLine(int start, int limit) {
        int end = start;
        while (end < limit && input[end] != '\n') {
            end++;
        }
        return Math.min(end + 1, limit);
    }
}
