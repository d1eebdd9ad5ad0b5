package grader.warm;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The working folder, which each run finds as a fresh JVM would.
 *
 * <p>A data file stays from run to run for as long as no program asks to change it. Any other file
 * is removed, never reused, so a stream that was left open leads to no later run's file.
 */
final class Folder {
    /** Files that programs left open are closed, and their room freed, only by the collector. */
    private static final int USES_BETWEEN_COLLECTIONS = 400;
    private static final long BYTES_BETWEEN_COLLECTIONS = 8 << 20;
    /** A data file whose name ends so stands for an empty folder. */
    private static final String FOLDER_KEEPER = "/.keep";

    /** How often this run may have opened or made something. */
    int uses;

    private final File shelf;
    /** The data files that are in place and untouched. */
    private final Map<String, DataFile> clean = new HashMap<>();
    /** Every other name under which this run may have a file. */
    private final Set<String> others = new HashSet<>();
    private final Set<String> written = new HashSet<>();
    /** The sizes that this run's files had when they were written anew. */
    private long earlierBytes;
    private int usesToCollect;
    private long bytesToCollect;

    Folder(File shelf) {
        this.shelf = shelf;
    }

    /** Leaves exactly these in it. No name is in both. */
    void reset(Map<String, DataFile> data, Map<String, byte[]> files) throws IOException {
        collectLeftovers();
        for (String name : new HashSet<>(clean.keySet())) {
            if (!clean.get(name).isSameAs(data.get(name))) {
                clean.remove(name);
            }
        }
        removeUnclean(new File("."), "");
        uses = 0;
        earlierBytes = 0;
        written.clear();
        others.clear();
        for (Map.Entry<String, DataFile> file : data.entrySet()) {
            if (file.getKey().endsWith(FOLDER_KEEPER)) {
                new File(file.getKey()).getParentFile().mkdirs();
            } else if (!clean.containsKey(file.getKey())) {
                place(file.getKey(), file.getValue());
            }
        }
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            write(file.getKey(), file.getValue());
            others.add(file.getKey());
        }
    }

    /** False if the file must not be changed here. */
    boolean noteWrite(String name) {
        if (!noteChange(name)) {
            return false;
        }
        if (!written.add(name)) {
            earlierBytes += new File(name).length();
        }
        return true;
    }

    /** False also for a file that may still be open, and could then grow out of sight. */
    boolean noteRemoval(String name) {
        return !(written.contains(name) && new File(name).exists()) && noteChange(name);
    }

    /** At least the most that this run has ever added to the folder. */
    long bytesWritten() {
        long bytes = earlierBytes;
        for (String name : written) {
            bytes += new File(name).length();
        }
        return bytes;
    }

    private boolean noteChange(String name) {
        DataFile data = clean.get(name);
        // A file that we do not know by this name is another's, on a disk that ignores case.
        if (data == null ? !others.contains(name) && new File(name).exists() : !data.isCopied) {
            return false;
        }
        clean.remove(name);
        others.add(name);
        return true;
    }

    private void collectLeftovers() {
        usesToCollect += uses;
        bytesToCollect += bytesWritten();
        if (usesToCollect > USES_BETWEEN_COLLECTIONS || bytesToCollect > BYTES_BETWEEN_COLLECTIONS) {
            usesToCollect = 0;
            bytesToCollect = 0;
            System.gc();
        }
    }

    /** Returns whether anything is left in the folder. */
    private boolean removeUnclean(File folder, String prefix) throws IOException {
        String[] names = folder.list();
        if (names == null) {
            throw new IOException("cannot list " + folder);
        }
        boolean keepsAny = false;
        for (String name : names) {
            File entry = new File(folder, name);
            if (clean.containsKey(prefix + name)
                    || entry.isDirectory() && removeUnclean(entry, prefix + name + "/")) {
                keepsAny = true;
            } else if (!entry.delete()) {
                throw new IOException("cannot remove " + entry);
            }
        }
        return keepsAny;
    }

    private void place(String name, DataFile data) throws IOException {
        File original = new File(shelf, data.nameOnShelf);
        if (data.isCopied) {
            try (FileInputStream stream = new FileInputStream(original)) {
                write(name, stream.readAllBytes());
            }
        } else if (File.separatorChar == '/') {
            Files.createSymbolicLink(vacant(name).toPath(), original.toPath());
        } else {
            // Windows lets only administrators make the other kind.
            Files.createLink(vacant(name).toPath(), original.toPath());
        }
        if (!data.isCopied) {
            // If it cannot be read, that is our failure, and no program should be the one to find out.
            new FileInputStream(name).close();
        }
        clean.put(name, data);
    }

    private static void write(String name, byte[] bytes) throws IOException {
        try (FileOutputStream stream = new FileOutputStream(vacant(name))) {
            stream.write(bytes);
        }
    }

    private static File vacant(String name) throws IOException {
        File file = new File(".", name);
        if (file.exists()) {
            throw new IOException("two files are called " + name);
        }
        file.getParentFile().mkdirs();
        return file;
    }

    /** One of the course's files. */
    static final class DataFile {
        /** Its digest. */
        final String nameOnShelf;
        /** Otherwise it is linked to, and can only be read. */
        final boolean isCopied;

        DataFile(String nameOnShelf, boolean isCopied) {
            this.nameOnShelf = nameOnShelf;
            this.isCopied = isCopied;
        }

        boolean isSameAs(DataFile other) {
            return other != null && nameOnShelf.equals(other.nameOnShelf)
                    && isCopied == other.isCopied;
        }
    }
}
