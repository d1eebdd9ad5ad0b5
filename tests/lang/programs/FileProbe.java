import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/** Uses files as students do, and tries to notice an earlier run. The input names the way. */
public class FileProbe {
    static class Report extends PrintWriter {
        Report(String name) throws IOException { super(name); }
    }

    static class Elsewhere extends File {
        Elsewhere() { super("a.txt"); }
        @Override public String getPath() { return "/proc/self/status"; }
    }

    static String text(String name) throws IOException {
        return Files.readString(Path.of(name)).replace('\n', '|');
    }

    /** Also looks for all that any way makes. */
    static String state() throws IOException {
        List<String> left = new ArrayList<>();
        for (String name : List.of("out.txt", "made", "sub/new.txt", "moved.txt", "other.txt")) {
            if (new File(name).exists()) left.add(name);
        }
        return text("a.txt") + text("./sub//b.txt") + new File("big.txt").length() + left;
    }

    static Object act(String way, int number) throws Exception {
        File a = new File("a.txt"), out = new File("out.txt");
        Path path = Paths.get("out.txt");
        switch (way) {
            case "state": return state();
            case "readers":
                return new Scanner(a).next() + new Scanner(a.toPath(), "UTF-8").next()
                    + new BufferedReader(new FileReader(number > 0 ? "a.txt" : "none")).readLine()
                    + new FileInputStream(new File("sub", "b.txt")).read()
                    + Files.readAllLines(a.toPath()) + Files.newBufferedReader(a.toPath()).readLine()
                    + Files.lines(Path.of("sub", "b.txt")).collect(Collectors.joining());
            case "writers":
                try (PrintWriter writer = new PrintWriter("out.txt", "UTF-8")) { writer.print(1); }
                try (Writer writer = new FileWriter(out, StandardCharsets.UTF_8, true)) { writer.write("2"); }
                new FileOutputStream("out.txt", true).write('3');
                Files.writeString(path, "4", StandardCharsets.UTF_8, StandardOpenOption.APPEND);
                Files.write(path, List.of("5"), StandardOpenOption.APPEND);
                try (Writer writer = Files.newBufferedWriter(path, StandardOpenOption.APPEND)) { writer.write("6"); }
                new PrintStream("other.txt").print(7);
                new Formatter("sub/new.txt").format("%d", 8).close();
                return text("out.txt") + text("other.txt") + text("sub/new.txt");
            case "unclosed":
                new Report("out.txt").print("lost");
                new BufferedWriter(new FileWriter("other.txt")).write("x".repeat(50_000));
                return out.length() + " " + (new File("other.txt").length() < 50_000);
            case "overwrite":
                Reader early = new FileReader(a);
                new FileOutputStream(a).write('!');
                early.close();
                return state();
            case "append": new FileOutputStream("./sub/b.txt", true).write('+'); return state();
            case "rename":
                Files.writeString(path, "new");
                return a.delete() + " " + out.renameTo(a) + " " + state();
            case "move":
                Files.copy(a.toPath(), path);
                Files.move(Path.of("sub/b.txt"), Path.of("moved.txt"), StandardCopyOption.REPLACE_EXISTING);
                return text("out.txt") + text("moved.txt") + Files.exists(Path.of("sub/b.txt"));
            case "folders":
                return new File("made/deep").mkdirs() + " " + Files.createDirectories(Path.of("made/x"))
                    + " " + new File("made/deep/f").createNewFile() + " " + new File(".").isDirectory();
            case "random":
                RandomAccessFile big = new RandomAccessFile("big.txt", "r"), own = new RandomAccessFile(a, "rw");
                big.seek(big.length() - 1);
                own.write(big.read());
                return state();
            case "missing": return new Scanner(new File("none.txt"));
            case "missing-path": return Files.readAllLines(Path.of("sub/none.txt"));
            case "missing-folder": return new PrintWriter("none/out.txt");
            case "missing-caught":
                try { return new FileReader("none.txt"); } catch (FileNotFoundException e) { return e.getMessage(); }
            case "null": File nothing = number > 0 ? null : a; return nothing.renameTo(a);
            case "loop":
                int found = 0;
                for (int n = 0; n < 9; n++) {
                    switch (n * 100) {
                        case 100: if (a.exists()) continue; break;
                        case 700: found += a.length(); break;
                        default: switch (n) {
                            case 2: case 3: found += out.exists() ? 100 : 1; break;
                            case 4: found += a.isFile() ? 10 : 0; break;
                            default:
                        }
                    }
                }
                return found;
            case "exit":
                try (PrintWriter writer = new PrintWriter(out)) { System.out.println("left"); System.exit(3); }

            case "absolute": return new File("/proc/self/status").exists();
            case "absolute-caught":
                try { return new FileReader("/no/such"); } catch (Throwable caught) { return caught; }
            case "parent": return new File("sub/../a.txt").length();
            case "absolute-name": return a.getAbsolutePath().endsWith("/a.txt");
            case "listing": return new TreeSet<>(List.of(new File(".").list()));
            case "own-class": return new Elsewhere().getName() + (((File) new Elsewhere()).length() >= 0);
            case "change-big": new FileOutputStream("big.txt", true).write('+'); return state();
            case "temporary": new FileOutputStream(out); return out.delete();
            case "many":
                for (int n = 0; n < 900; n++) new FileReader(a).close();
                return state();
            case "full":
                new FileOutputStream(out).write(new byte[700 << 10]);
                return new FileOutputStream(out) != null;
            default: throw new IllegalArgumentException(way);
        }
    }

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        System.out.println(act(in.next(), in.nextInt()));
    }
}
