import BasicIO.ASCIIDataFile;
import BasicIO.ASCIIDisplayer;
import BasicIO.ASCIIOutputFile;
import BasicIO.ASCIIPrompter;
import BasicIO.Formats;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * Makes the BasicIO calls that its arguments name, such as {@code file readInt} or
 * {@code displayer writeInt:12:5}. A reader's results are printed with its flags: S for successful,
 * E for end of file, D for data error.
 */
public final class Probe {
    private Probe() {}

    public static void main(String[] args) throws Exception {
        Object target = null;
        for (String call : args) {
            Object opened = open(call);
            if (opened != null) {
                target = opened;
            } else if (call.equals("table")) {
                table((ASCIIDisplayer) target);
            } else if (call.equals("formats")) {
                System.out.print(String.join(" ", Formats.getDecimalInstance(1).format(9876.25),
                        Formats.getCurrencyInstance().format(7), Formats.getPercentInstance().format(0.5),
                        Formats.getIntegerInstance().format(9876.4)));
            } else {
                invoke(target, call.split(":", -1));
            }
        }
    }

    private static Object open(String kind) {
        switch (kind) {
            case "file": return new ASCIIDataFile();
            case "named-file": return new ASCIIDataFile("absent.txt");
            case "file-object": return new ASCIIDataFile(new File("absent.txt"));
            case "prompter": return new ASCIIPrompter();
            case "displayer": return new ASCIIDisplayer();
            case "output": return new ASCIIOutputFile();
            case "named-output": return new ASCIIOutputFile("C:\\work\\out.txt");
            default: return null;
        }
    }

    /** 300 rows of 300 letters, with no newline after the last. */
    private static void table(ASCIIDisplayer displayer) {
        for (int cell = 0; cell < 300 * 300; cell++) {
            if (cell % 300 == 0) {
                displayer.newLine();
            }
            displayer.writeChar('T');
        }
    }

    private static void invoke(Object target, String[] call) throws Exception {
        for (Method method : target.getClass().getMethods()) {
            if (method.getName().equals(call[0]) && method.getParameterCount() == call.length - 1) {
                Object[] values = new Object[call.length - 1];
                for (int at = 0; at < values.length; at++) {
                    values[at] = value(method.getParameterTypes()[at], call[at + 1]);
                }
                try {
                    Object result = method.invoke(target, values);
                    report(target, method.getReturnType() == void.class ? "" : result);
                } catch (InvocationTargetException e) {
                    System.out.print("!" + e.getCause().getClass().getSimpleName());
                }
                return;
            }
        }
        throw new NoSuchMethodException(call[0]);
    }

    private static Object value(Class<?> type, String text) {
        switch (type.getName()) {
            case "int": return Integer.valueOf(text);
            case "long": return Long.valueOf(text);
            case "float": return Float.valueOf(text);
            case "double": return Double.valueOf(text);
            case "boolean": return Boolean.valueOf(text);
            case "char": return text.charAt(0);
            default: return text.equals("null") ? null : text;
        }
    }

    private static void report(Object target, Object result) {
        if (target instanceof ASCIIDataFile) {
            ASCIIDataFile file = (ASCIIDataFile) target;
            print(result, file.successful(), file.isEOF(), file.isDataError());
        } else if (target instanceof ASCIIPrompter) {
            ASCIIPrompter prompter = (ASCIIPrompter) target;
            print(result, prompter.successful(), prompter.isEOF(), prompter.isDataEror());
        }
    }

    private static void print(Object result, boolean successful, boolean end, boolean error) {
        String text = String.valueOf(result).replace("\uffff", "U+FFFF");
        System.out.print(text + "[" + (successful ? "S" : "") + (end ? "E" : "") + (error ? "D" : "") + "]");
    }
}
