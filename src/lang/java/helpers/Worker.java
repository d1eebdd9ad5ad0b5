package grader.warm;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A JVM that runs one owner's programs many times, each time in a new class loader. It gives a
 * result only where a JVM of the program's own would have given the same.
 */
public final class Worker implements Runnable {
    /** A program's stack here is a small part of a fresh JVM's, so what fits here fits there. */
    private static final long STACK_BYTES = 4 << 20;

    private final DataInputStream in = new DataInputStream(
            new BufferedInputStream(new FileInputStream(FileDescriptor.in), 1 << 16));
    private final DataOutputStream out = new DataOutputStream(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
    private final List<Map<String, byte[]>> programs = new ArrayList<>();
    private final Folder folder;

    private Worker(File shelf) {
        folder = new Folder(shelf);
        FileGuards.watch(folder);
    }

    /** The argument is the folder in which the grader puts data files. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Worker worker = new Worker(new File(args[0]));
        worker.getReady();
        Thread thread = new Thread(null, worker, "main", STACK_BYTES);
        thread.start();
        thread.join();
    }

    private void getReady() throws IOException {
        boolean canCountHashes = Hooks.canCountHashes();
        // A JVM that was started early may have time for this, before it is told that it is needed.
        WarmUp warmUp = new WarmUp();
        Usage usage = new Usage();
        for (int step = 0; step < WarmUp.STEPS && in.available() == 0 && hasACore(usage); step++) {
            warmUp.step(step);
        }
        in.read();
        out.writeInt(canCountHashes ? 1 : 0);
        out.flush();
    }

    /** One thread serves every test: no program here can reach its thread, or leave it changed. */
    @Override
    public void run() {
        Usage usage = new Usage();
        try {
            while (in.read() > 0) {
                Request request = readRequest();
                Attempt attempt = attempt(request, usage);
                // The JDK draws identity hashes of its own when a feature is first used. A second
                // attempt tells those from the program's.
                if (attempt.drewHashes) {
                    attempt = attempt(request, usage);
                }
                reply(attempt);
            }
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** Otherwise warming up would take time from other work, for classes that may not be used. */
    private static boolean hasACore(Usage usage) {
        usage.measure();
        return usage.waitedMicros < usage.cpuMicros / 4;
    }

    private Request readRequest() throws IOException {
        Request request = new Request();
        int program = in.readInt();
        if (program == programs.size()) {
            programs.add(readFiles());
        }
        request.classes = programs.get(program);
        request.mainClass = readText();
        request.mainDeclarer = readText();
        request.mainTakesArguments = in.readInt() != 0;
        request.args = readTexts();
        request.stdin = readBytes();
        request.echoes = in.readInt() != 0;
        request.needsFolder = in.readInt() != 0;
        request.data = readData();
        request.files = readFiles();
        request.collect = readTexts();
        request.outputLimit = in.readInt();
        request.diskLimit = in.readInt();
        return request;
    }

    private Attempt attempt(Request request, Usage usage) throws IOException {
        if (request.needsFolder) {
            folder.reset(request.data, request.files);
        }
        Attempt attempt = new Attempt(request, folder, usage);
        attempt.run();
        return attempt;
    }

    private void reply(Attempt attempt) throws IOException {
        boolean isSettled = attempt.isSettled && !attempt.drewHashes;
        out.writeInt(isSettled ? 1 : 0);
        if (isSettled) {
            out.writeInt(attempt.exitCode);
            out.writeInt(attempt.usage.cpuMicros);
            out.writeInt(attempt.usage.wallMicros);
            out.writeInt(attempt.usage.waitedMicros);
            out.writeInt(attempt.usage.peakMemoryKib);
            out.writeInt(attempt.stdout.writes + attempt.stderr.writes);
            writeBytes(attempt.stdout.toByteArray());
            writeBytes(attempt.stderr.toByteArray());
            out.writeInt(attempt.collected.size());
            for (Map.Entry<String, byte[]> file : attempt.collected.entrySet()) {
                writeBytes(file.getKey().getBytes(StandardCharsets.UTF_8));
                writeBytes(file.getValue());
            }
        }
        out.flush();
    }

    private byte[] readBytes() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private String readText() throws IOException {
        return new String(readBytes(), StandardCharsets.UTF_8);
    }

    private String[] readTexts() throws IOException {
        String[] texts = new String[in.readInt()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = readText();
        }
        return texts;
    }

    private Map<String, byte[]> readFiles() throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            files.put(readText(), readBytes());
        }
        return files;
    }

    private Map<String, Folder.DataFile> readData() throws IOException {
        Map<String, Folder.DataFile> data = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            data.put(readText(), new Folder.DataFile(readText(), in.readInt() != 0));
        }
        return data;
    }

    private void writeBytes(byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    /** One run of one program. */
    static final class Request {
        /** By binary name. */
        Map<String, byte[]> classes;
        String mainClass;
        /** The main class, or the one that it inherits its main from. */
        String mainDeclarer;
        boolean mainTakesArguments;
        String[] args;
        byte[] stdin;
        boolean echoes;
        /** Otherwise nothing looks at the working folder. */
        boolean needsFolder;
        Map<String, Folder.DataFile> data;
        Map<String, byte[]> files;
        String[] collect;
        int outputLimit;
        int diskLimit;
    }
}
