package BasicIO;

/** The typed reads that data files and prompters share. */
abstract class FieldReader {
    boolean succeeded = true;
    boolean endOfFile;
    boolean dataError;

    /** The next field, or null if there is none. Sets the flags as a string read does. */
    abstract String nextField();

    /** Records that a typed read found no field at all. */
    abstract void nothingToParse();

    /** What {@link #readChar} gives when it has no character. */
    abstract char noCharacter();

    public String readString() {
        String field = nextField();
        return field == null ? "" : field;
    }

    public char readChar() {
        String value = nextValue();
        return value == null ? noCharacter() : value.charAt(0);
    }

    public boolean readBoolean() {
        return Boolean.parseBoolean(nextValue());
    }

    public byte readByte() {
        return (byte) readWhole(Byte.MIN_VALUE, Byte.MAX_VALUE);
    }

    public short readShort() {
        return (short) readWhole(Short.MIN_VALUE, Short.MAX_VALUE);
    }

    public int readInt() {
        return (int) readWhole(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public long readLong() {
        return readWhole(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public float readFloat() {
        String value = nextValue();
        try {
            return value == null ? 0 : Float.parseFloat(value);
        } catch (NumberFormatException e) {
            return badData();
        }
    }

    public double readDouble() {
        String value = nextValue();
        try {
            return value == null ? 0 : Double.parseDouble(value);
        } catch (NumberFormatException e) {
            return badData();
        }
    }

    /** Whether the latest operation worked. */
    public boolean successful() {
        return succeeded;
    }

    /** True only after a read has found nothing left. */
    public boolean isEOF() {
        return endOfFile;
    }

    private long readWhole(long least, long most) {
        String value = nextValue();
        try {
            long number = value == null ? 0 : Long.parseLong(value);
            return number < least || number > most ? badData() : number;
        } catch (NumberFormatException e) {
            return badData();
        }
    }

    /** The next field, trimmed, or null if that leaves nothing. */
    private String nextValue() {
        String field = nextField();
        if (field == null) {
            nothingToParse();
            return null;
        }
        String value = field.trim();
        if (value.isEmpty()) {
            badData();
            return null;
        }
        return value;
    }

    /** Flags a data error, and returns the zero that a bad number reads as. */
    final int badData() {
        succeeded = false;
        dataError = true;
        return 0;
    }
}
