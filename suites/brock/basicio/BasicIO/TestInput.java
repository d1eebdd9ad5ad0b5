package BasicIO;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** A position in the test's input or in one of its files. Each reader starts from the top. */
final class TestInput {
    /** What a dialog or a prompt answers when asked for a file. */
    static final String FILE_NAME = "input.txt";

    private static String cached;

    private final String text;
    private int at;

    private TestInput(String text) {
        this.text = text;
    }

    static TestInput standard() {
        if (cached == null) {
            try {
                cached = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new TestInput(cached);
    }

    /**
     * The file at this path within the working folder; or else the one there with its last name,
     * since the folders of its author's computer are not here; or else the test's input.
     */
    static TestInput named(String name) {
        String path = name.replace('\\', '/');
        boolean isWithin = !path.startsWith("/") && !path.contains(":") && !path.contains("../");
        File file = new File(path);
        if (!isWithin || !file.isFile()) {
            file = inWorkingFolder(name);
            // An empty one is more likely the program's output, made for another folder.
            if (!file.isFile() || file.length() == 0) {
                return standard();
            }
        }
        try (InputStream stream = new FileInputStream(file)) {
            return new TestInput(new String(stream.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static File inWorkingFolder(String name) {
        return new File(name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1));
    }

    boolean atEnd() {
        return at == text.length();
    }

    char raw() {
        return text.charAt(at++);
    }

    /** The next character, with CRLF and LFCR read as one LF. */
    char character() {
        char c = raw();
        if (!atEnd() && (c == '\r' && text.charAt(at) == '\n' || c == '\n' && text.charAt(at) == '\r')) {
            at++;
            return '\n';
        }
        return c;
    }

    /** The text up to a tab or a line end, which is consumed; null at the end. */
    String field() {
        if (atEnd()) {
            return null;
        }
        int start = at;
        while (!atEnd()) {
            int end = at;
            char c = character();
            if (c == '\n' || c == '\r' || c == '\t') {
                return text.substring(start, end);
            }
        }
        return text.substring(start);
    }

    /**
     * The text up to an LF, CR or CRLF, which is consumed; null at the end. LFCR is no pair here,
     * or the LF of a blank CRLF line would take the next line's CR with it.
     */
    String line() {
        if (atEnd()) {
            return null;
        }
        int start = at;
        while (!atEnd() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
            at++;
        }
        String line = text.substring(start, at);
        at = Math.min(text.length(), at + (text.startsWith("\r\n", at) ? 2 : 1));
        return line;
    }
}
