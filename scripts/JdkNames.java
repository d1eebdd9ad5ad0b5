import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Prints the public classes of the packages that courses import whole.
 *
 * <pre>java scripts/JdkNames.java > src/lang/java/jdk_names.txt</pre>
 */
public class JdkNames {
    static final List<String> PACKAGES = List.of(
            "io", "lang", "lang.annotation", "lang.reflect", "math", "net", "nio", "nio.charset",
            "nio.file", "text", "time", "time.format", "time.temporal", "util", "util.concurrent",
            "util.concurrent.atomic", "util.concurrent.locks", "util.function", "util.regex",
            "util.stream");

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        System.out.println("# Written by scripts/JdkNames.java. Each line is a package and its classes.");
        Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules/java.base/java");
        for (String name : PACKAGES) {
            StringBuilder line = new StringBuilder("java." + name);
            try (Stream<Path> files = Files.list(base.resolve(name.replace('.', '/')))) {
                for (String file : files.map(it -> it.getFileName().toString()).sorted().toList()) {
                    String type = file.replace(".class", "");
                    if (file.matches("\\w+\\.class") && isPublic("java." + name + "." + type)) {
                        line.append(' ').append(type);
                    }
                }
            }
            System.out.println(line);
        }
    }

    static boolean isPublic(String name) throws ClassNotFoundException {
        return Modifier.isPublic(Class.forName(name, false, null).getModifiers());
    }
}
