package BasicIO;

import java.util.Objects;

/** Writes to standard output what the original shows in its window. Nothing waits for a user. */
public class ASCIIDisplayer extends FieldWriter {
    private final Screen screen = new Screen();
    private boolean separatorPending;
    private boolean closed;

    public ASCIIDisplayer() {}

    /** The size never limits the text. */
    public ASCIIDisplayer(int rows, int columns) {}

    @Override
    public void writeString(String value) {
        write(value, !value.endsWith("\n"));
    }

    public void writeObject(Object value) {
        writeString(Objects.requireNonNull(value).toString());
    }

    public void writeC(char value) {
        write(String.valueOf(value), false);
    }

    public void writeLine(String value) {
        write(value + "\n", false);
    }

    @Override
    public void newLine() {
        write("\n", false);
    }

    public void writeByte(byte value, int width) {
        writeLong(value, width);
    }

    public void writeShort(short value, int width) {
        writeLong(value, width);
    }

    public void writeInt(int value, int width) {
        writeLong(value, width);
    }

    public void writeLong(long value, int width) {
        writeAligned(String.valueOf(value), width);
    }

    public void writeFloat(float value, int width, int decimals) {
        writeDouble(value, width, decimals);
    }

    public void writeDouble(double value, int width, int decimals) {
        writeAligned(Formats.getDecimalInstance(decimals).format(value), width);
    }

    /** The label is not part of the text. */
    public void setLabel(String label) {}

    public void show() {}

    public void hide() {}

    public void waitForUser() {}

    public void close() {
        requireOpen();
        closed = true;
        System.out.flush();
    }

    @Override
    void writeValue(String text) {
        write(text, true);
    }

    private void writeAligned(String text, int width) {
        int room = Math.max(width, 0);
        writeValue(text.length() > room ? "*".repeat(room) : " ".repeat(room - text.length()) + text);
    }

    private void write(String text, boolean separatorFollows) {
        requireOpen();
        screen.show(separatorPending ? " " + text : text);
        separatorPending = separatorFollows;
    }

    private void requireOpen() {
        if (closed) {
            // The original's exception, with a message that it lacks.
            throw new NullPointerException("this ASCIIDisplayer has been closed");
        }
    }
}
