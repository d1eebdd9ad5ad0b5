package BasicIO;

import java.util.Locale;

/**
 * Answers each prompt with the next line of the test's input, and presses Cancel when there is none.
 * A request for text under a label that mentions a file or a path gets a file name instead, which
 * {@link ASCIIDataFile} opens as the test's input. Prompts are not printed.
 */
public class ASCIIPrompter extends FieldReader {
    /** One person answers every prompter, so they share a position. */
    private static TestInput answers;

    private boolean asksForFile;

    public ASCIIPrompter() {}

    /** No log is kept. */
    public ASCIIPrompter(boolean log) {}

    public void setLabel(String label) {
        String text = String.valueOf(label).toLowerCase(Locale.ROOT);
        asksForFile = text.matches("(?s).*\\b(file|path)(name)?\\b.*");
        endOfFile = false;
    }

    @Override
    public String readString() {
        if (!asksForFile) {
            return super.readString();
        }
        succeeded = true;
        dataError = false;
        return TestInput.FILE_NAME;
    }

    /** The answer's first character, untrimmed. */
    public char readC() {
        String answer = nextField();
        if (answer != null && answer.isEmpty()) {
            badData();
        }
        return answer == null || answer.isEmpty() ? noCharacter() : answer.charAt(0);
    }

    /** Spelled as in the original. */
    public boolean isDataEror() {
        return dataError;
    }

    public void close() {
        succeeded = true;
    }

    @Override
    String nextField() {
        if (answers == null) {
            answers = TestInput.standard();
        }
        String answer = answers.line();
        endOfFile |= answer == null;
        succeeded = !endOfFile;
        dataError = false;
        return answer;
    }

    @Override
    void nothingToParse() {
        // Cancel is not a data error.
    }

    @Override
    char noCharacter() {
        return Character.MAX_VALUE;
    }
}
