package BasicIO;

/** The typed writes that displayers and output files share. */
abstract class FieldWriter {
    /** Writes one field, separated from the one before. */
    public abstract void writeString(String value);

    public abstract void newLine();

    /** The older name of {@link #newLine}. */
    public void writeEOL() {
        newLine();
    }

    public void writeByte(byte value) {
        writeValue(String.valueOf(value));
    }

    public void writeShort(short value) {
        writeValue(String.valueOf(value));
    }

    public void writeInt(int value) {
        writeValue(String.valueOf(value));
    }

    public void writeLong(long value) {
        writeValue(String.valueOf(value));
    }

    public void writeFloat(float value) {
        writeValue(String.valueOf(value));
    }

    public void writeDouble(double value) {
        writeValue(String.valueOf(value));
    }

    public void writeBoolean(boolean value) {
        writeValue(String.valueOf(value));
    }

    public void writeChar(char value) {
        writeValue(String.valueOf(value));
    }

    /** Writes a field that is not a string. */
    abstract void writeValue(String text);
}
