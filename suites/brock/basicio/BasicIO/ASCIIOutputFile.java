package BasicIO;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * Writes tab-separated fields. The file chosen in the dialog is standard output. A named file is
 * made in the working folder, since the folders of its author's computer are not here.
 */
public class ASCIIOutputFile extends FieldWriter {
    private final File file;
    /** Null if the file could not be made, or has been closed. */
    private OutputStream out;
    private boolean succeeded;
    private boolean separatorPending;

    public ASCIIOutputFile() {
        file = new File("output.txt");
        out = System.out;
        succeeded = true;
    }

    public ASCIIOutputFile(String name) {
        file = TestInput.inWorkingFolder(name);
        try {
            out = new FileOutputStream(file);
            succeeded = true;
        } catch (IOException e) {
            succeeded = false;
        }
    }

    public ASCIIOutputFile(File file) {
        this(file.getPath());
    }

    @Override
    public void writeString(String value) {
        writeValue(value);
    }

    public void writeC(char value) {
        write(String.valueOf(value), false);
    }

    public void writeLine(String value) {
        write(value + "\n", false);
    }

    @Override
    public void newLine() {
        write(System.lineSeparator(), false);
    }

    public boolean successful() {
        return succeeded;
    }

    public File getFile() {
        return file;
    }

    public void close() {
        try {
            if (out instanceof FileOutputStream) {
                out.close();
            }
            succeeded = out != null;
        } catch (IOException e) {
            succeeded = false;
        }
        out = null;
    }

    @Override
    void writeValue(String text) {
        write(separatorPending ? "\t" + text : String.valueOf(text), true);
    }

    private void write(String text, boolean separatorFollows) {
        separatorPending = separatorFollows;
        succeeded = false;
        if (out == null) {
            return;
        }
        try {
            out.write(text.getBytes(StandardCharsets.UTF_8));
            out.flush();
            succeeded = true;
        } catch (IOException e) {
            // As in the original, a failure shows only in successful().
        }
    }
}
