package BasicIO;

import java.io.File;

/** Reads tab-separated fields from a named file if it is there, or else from the test's input. */
public class ASCIIDataFile extends FieldReader {
    private final TestInput input;
    private final File file;
    private boolean closed;

    /** The file chosen in the dialog is always the test's input. */
    public ASCIIDataFile() {
        input = TestInput.standard();
        file = new File(TestInput.FILE_NAME);
    }

    public ASCIIDataFile(String name) {
        file = new File(name);
        input = TestInput.named(name);
    }

    /** As in the original, {@link #getFile} is null after this constructor. */
    public ASCIIDataFile(File named) {
        file = null;
        input = named == null ? TestInput.standard() : TestInput.named(named.getPath());
    }

    /** The next character, tabs included. It leaves an earlier data error standing. */
    public char readC() {
        if (canRead()) {
            return input.character();
        }
        dataError |= closed;
        return ' ';
    }

    /**
     * The rest of the line. Like the original it takes one character before looking for the line's
     * end, so a blank line merges with the next, and a last line of one character gains "null".
     */
    public String readLine() {
        dataError = false;
        if (!canRead()) {
            return null;
        }
        char first = input.raw();
        return String.valueOf(first) + input.line();
    }

    /** Discards through the next LF: a whole line, if the last field of one was just read. */
    public void nextLine() {
        dataError = false;
        succeeded = true;
        boolean done = input.atEnd();
        while (!done && canRead()) {
            done = input.raw() == '\n';
        }
    }

    /** The older name of {@link #nextLine}. */
    public void skipToEOL() {
        nextLine();
    }

    public boolean isDataError() {
        return dataError;
    }

    public File getFile() {
        return file;
    }

    public void close() {
        closed = true;
        succeeded = true;
        endOfFile = false;
        dataError = false;
    }

    @Override
    String nextField() {
        dataError = false;
        return canRead() ? input.field() : null;
    }

    @Override
    void nothingToParse() {
        badData();
    }

    @Override
    char noCharacter() {
        return ' ';
    }

    private boolean canRead() {
        endOfFile |= input.atEnd();
        succeeded = !closed && !input.atEnd();
        return succeeded;
    }
}
