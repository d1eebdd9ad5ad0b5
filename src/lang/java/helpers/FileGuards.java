package grader.warm;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What a program's rewritten classes call just before they hand a path to the JDK. Each guard
 * returns only if the JDK will do here what it would do in a fresh JVM, and otherwise gives the run
 * up before the file is touched. allowed.txt says which guard goes with which method.
 *
 * <p>An operand that is no path, such as null or a stream, is left for the JDK to deal with.
 */
public final class FileGuards {
    /** Of the 1,024 descriptors and 4,096 files that a fresh JVM may have. */
    private static final int MOST_USES = 800;
    private static final int LONGEST_PATH = 200;

    private static final List<String> PLAIN_OPTIONS = List.of("APPEND", "CREATE", "CREATE_NEW",
            "READ", "REPLACE_EXISTING", "TRUNCATE_EXISTING", "WRITE");

    private static final String SOME_FILE = System.getProperty("java.class.path");

    private static Folder folder;
    private static Object lastRead;

    private FileGuards() {}

    static void watch(Folder watched) {
        folder = watched;
    }

    /** Asks whether something is there. */
    public static void look(Object operand) {
        nameOf(operand);
    }

    /** Reads a file or its size. */
    public static void read(Object operand) {
        fileNameOf(operand);
        lastRead = operand;
    }

    /** Follows {@link #read} for a RandomAccessFile. */
    public static void mode(Object mode) {
        if (!"r".equals(mode)) {
            write(lastRead);
        }
    }

    public static void write(Object operand) {
        String name = fileNameOf(operand);
        Hooks.require(name == null || folder.noteWrite(name));
    }

    public static void remove(Object operand) {
        String name = fileNameOf(operand);
        Hooks.require(name == null || folder.noteRemoval(name));
    }

    public static void replace(Object operand) {
        remove(operand);
        write(operand);
    }

    public static void makeFolder(Object operand) {
        String name = nameOf(operand);
        if (name != null) {
            folder.uses += name.split("/").length;
            Hooks.require(folder.uses <= MOST_USES);
        }
    }

    /** Where a parent is missing, Files.createDirectories goes on with an absolute path. */
    public static void makeLastFolder(Object operand) {
        makeFolder(operand);
        String name = nameOf(operand);
        Hooks.require(name == null || new File("./" + name).getParentFile().isDirectory());
    }

    /** Asks for what differs from run to run, such as an absolute path or the order of a folder. */
    public static void refuse(Object operand) {
        Hooks.require(false);
    }

    public static void options(Object options) {
        for (Object option : options == null ? new Object[0] : (Object[]) options) {
            Hooks.require(option instanceof Enum
                    && PLAIN_OPTIONS.contains(((Enum<?>) option).name()));
        }
    }

    /** As {@link #nameOf}, for a call that may open it. A folder's size depends on its past. */
    private static String fileNameOf(Object operand) {
        String name = nameOf(operand);
        Hooks.require(name == null
                || !new File("./" + name).isDirectory() && ++folder.uses <= MOST_USES && canOpen());
        return name;
    }

    /** Earlier runs may have left files open, until the collector closes them. A copy needs two. */
    private static boolean canOpen() {
        try (FileInputStream first = new FileInputStream(SOME_FILE)) {
            new FileInputStream(SOME_FILE).close();
            return first.getFD().valid();
        } catch (IOException exhausted) {
            return false;
        }
    }

    /** The path within the working folder, with `/` between its parts and no `.` among them. */
    private static String nameOf(Object operand) {
        Hooks.require(true);
        if (!(operand instanceof String || operand instanceof File || operand instanceof Path)) {
            return null;
        }
        // A class of the program's own could say one thing to us and another to the JDK.
        Hooks.require(operand.getClass().getClassLoader() == null);
        String path = operand.toString().replace(File.separatorChar, '/');
        Hooks.require(!path.startsWith("/") && path.length() <= LONGEST_PATH
                && path.indexOf(':') < 0 && path.indexOf('\0') < 0);
        StringBuilder name = new StringBuilder();
        for (String part : path.split("/")) {
            if (!part.isEmpty() && !part.equals(".")) {
                // Beside `..`, this covers the endings that Windows drops.
                Hooks.require(!part.endsWith(".") && (File.separatorChar == '/' || !part.endsWith(" ")));
                name.append(name.length() == 0 ? "" : "/").append(part);
            }
        }
        return name.toString();
    }
}
