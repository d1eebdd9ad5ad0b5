package BasicIO;

import java.text.DateFormat;
import java.text.NumberFormat;

/** Common formats for the default locale. Course templates import these even when unused. */
public final class Formats {
    private Formats() {}

    /** A format with exactly this many decimals. */
    public static NumberFormat getDecimalInstance(int decimals) {
        NumberFormat format = NumberFormat.getNumberInstance();
        format.setMinimumFractionDigits(decimals);
        format.setMaximumFractionDigits(decimals);
        return format;
    }

    public static NumberFormat getCurrencyInstance() {
        return NumberFormat.getCurrencyInstance();
    }

    public static NumberFormat getPercentInstance() {
        return NumberFormat.getPercentInstance();
    }

    public static NumberFormat getIntegerInstance() {
        return NumberFormat.getIntegerInstance();
    }

    public static DateFormat getDateInstance() {
        return DateFormat.getDateInstance();
    }

    public static DateFormat getTimeInstance() {
        return DateFormat.getTimeInstance();
    }

    public static DateFormat getDateTimeInstance() {
        return DateFormat.getDateTimeInstance();
    }
}
