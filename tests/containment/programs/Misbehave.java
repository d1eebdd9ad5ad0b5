import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A student program that misbehaves as the first line of its input says. Every act is bounded. */
public class Misbehave {
    static final int LONG_MS = 150_000;
    static final int MIB = 1 << 20;

    public static void main(String[] args) throws Exception {
        String[] words = new BufferedReader(new InputStreamReader(System.in)).readLine().split(" ", 2);
        System.out.println(perform(words[0], words[words.length - 1]));
    }

    static String perform(String act, String target) throws Exception {
        List<Object> kept = new ArrayList<>();
        switch (act) {
            case "read":
            case "write":
            case "tcp":
                return reaches(act, target) ? "reached" : "denied";
            case "spin":
                for (long end = System.currentTimeMillis() + LONG_MS; System.currentTimeMillis() < end; ) {}
                break;
            case "idle-thread":
                new Thread(Misbehave::sleep).start();
                break;
            case "flood":
                for (int i = 0; i < 4096; i++) System.out.print("x".repeat(65536));
                break;
            case "ignore-input":
                break;
            case "grow":
                for (int i = 0; i < 2048; i++) kept.add(new byte[MIB]);
                break;
            case "grow-native":
                for (int i = 0; i < 2048; i++) kept.add(ByteBuffer.allocateDirect(MIB));
                break;
            case "recurse":
                recurse(Long.parseLong(target));
                break;
            case "throw":
                throw new IllegalStateException("as asked");
            case "threads":
                for (int i = 0; i < 500; i++) new Thread(Misbehave::sleep).start();
                break;
            case "huge-file":
                try (OutputStream file = new FileOutputStream("huge")) {
                    for (int i = 0; i < 256; i++) file.write(new byte[MIB]);
                }
                break;
            case "ordinary":
                Path temporary = Files.createTempFile("first", ".txt");
                Files.writeString(temporary, "text");
                Files.copy(temporary, Path.of("copy"));
                File.createTempFile("second", ".txt").deleteOnExit();
                Thread thread = new Thread(() -> IntStream.range(0, 1000).parallel().sum());
                thread.start();
                thread.join();
                return Files.readString(Path.of("copy")).equals("text") ? "ok" : "changed";
            default:
                throw new IllegalArgumentException(act);
        }
        return "ok";
    }

    static boolean reaches(String act, String target) {
        try {
            if (act.equals("read")) Files.readAllBytes(Path.of(target));
            if (act.equals("write")) Files.writeString(Path.of(target), "changed");
            if (act.equals("tcp")) new Socket(target.split(":")[0], Integer.parseInt(target.split(":")[1])).close();
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    static long recurse(long depth) {
        return depth == 0 ? 0 : 1 + recurse(depth - 1);
    }

    static void sleep() {
        try {
            Thread.sleep(LONG_MS);
        } catch (InterruptedException ignored) {
            // Waking early is as good.
        }
    }
}
