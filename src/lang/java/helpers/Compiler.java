package grader.compiler;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * The resident compiler: sources in, class bytes out, nothing on disk. Each request gets a new
 * compiler context; only the view of the JDK's own classes is shared. Its arguments are javac's
 * options, to which a request may add, and last the folder that holds test frameworks' jars.
 */
public final class Compiler {
    private Compiler() {}

    public static void main(String[] options) throws IOException, URISyntaxException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager jdk = javac.getStandardFileManager(null, null, null);
        jdk.setLocation(StandardLocation.CLASS_PATH, List.of());
        while (in.read() > 0) {
            String folder = new String(read(in), StandardCharsets.UTF_8);
            List<Held> roots = readFiles(in, folder, Kind.SOURCE);
            Files files = new Files(
                    jdk, readFiles(in, folder, Kind.SOURCE), readFiles(in, "", Kind.CLASS));
            for (int left = in.readInt(); left > 0; left--) {
                files.jars.add(Jar.at(new String(read(in), StandardCharsets.UTF_8)));
            }
            List<String> all = new ArrayList<>(List.of(options).subList(0, options.length - 1));
            for (int left = in.readInt(); left > 0; left--) {
                all.add(new String(read(in), StandardCharsets.UTF_8));
            }
            StringWriter messages = new StringWriter();
            boolean compiled = javac.getTask(messages, files, null, all, null, roots).call();
            out.writeInt(compiled ? 1 : 0);
            write(out, messages.toString().getBytes(StandardCharsets.UTF_8));
            out.writeInt(files.written.size());
            for (Held file : files.written) {
                write(out, file.path.getBytes(StandardCharsets.UTF_8));
                write(out, file.bytes.toByteArray());
            }
            out.flush();
        }
    }

    private static List<Held> readFiles(DataInputStream in, String folder, Kind kind)
            throws IOException, URISyntaxException {
        List<Held> files = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            Held file = new Held(folder, new String(read(in), StandardCharsets.UTF_8), kind);
            file.bytes.write(read(in));
            files.add(file);
        }
        return files;
    }

    private static byte[] read(DataInputStream in) throws IOException {
        return in.readNBytes(in.readInt());
    }

    private static void write(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    /** A file in memory. */
    private static final class Held extends SimpleJavaFileObject {
        final String folder;
        final String path;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Held(String folder, String path, Kind kind) throws URISyntaxException {
            super(new URI("held", null, "/".concat(path), null), kind);
            this.folder = folder;
            this.path = path;
        }

        @Override
        public String getName() {
            return new File(folder, path).getPath();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return bytes.toString(StandardCharsets.UTF_8);
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(bytes.toByteArray());
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }
    }

    /** A test framework's jar, which is too large to send with every request. */
    private static final class Jar {
        private static final Map<String, Jar> OPENED = new HashMap<>();

        private final ZipFile zip;
        private final Map<String, List<ZipEntry>> entries = new HashMap<>();
        private final Map<String, List<Held>> read = new HashMap<>();

        private Jar(String path) throws IOException {
            zip = new ZipFile(path);
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                if (name.endsWith(Kind.CLASS.extension) && !name.endsWith("module-info.class")) {
                    String folder = name.substring(0, name.lastIndexOf('/') + 1);
                    entries.computeIfAbsent(folder, key -> new ArrayList<>()).add(entry);
                }
            }
        }

        static Jar at(String path) throws IOException {
            if (!OPENED.containsKey(path)) {
                OPENED.put(path, new Jar(path));
            }
            return OPENED.get(path);
        }

        List<Held> classesIn(String folder) throws IOException {
            for (ZipEntry entry : entries.getOrDefault(folder, List.of())) {
                try (InputStream stream = zip.getInputStream(entry)) {
                    Held file = new Held("", entry.getName(), Kind.CLASS);
                    stream.transferTo(file.bytes);
                    read.computeIfAbsent(folder, key -> new ArrayList<>()).add(file);
                } catch (URISyntaxException cause) {
                    throw new IOException(cause);
                }
            }
            entries.remove(folder);
            return read.getOrDefault(folder, List.of());
        }
    }

    /** One request's source path, class path and output, in front of the JDK. */
    private static final class Files extends ForwardingJavaFileManager<StandardJavaFileManager> {
        /** The JDK's packages never change, and listing them is a good part of a compile. */
        private static final Map<List<?>, Iterable<JavaFileObject>> LISTED = new HashMap<>();
        private static final Map<JavaFileObject, String> NAMES = new IdentityHashMap<>();

        final List<Held> written = new ArrayList<>();
        /** They come before the classes. */
        final List<Jar> jars = new ArrayList<>();
        private final List<Held> sources;
        private final List<Held> classes;

        Files(StandardJavaFileManager jdk, List<Held> sources, List<Held> classes) {
            super(jdk);
            this.sources = sources;
            this.classes = classes;
        }

        @Override
        public boolean hasLocation(Location location) {
            return location == StandardLocation.SOURCE_PATH || super.hasLocation(location);
        }

        @Override
        public Iterable<JavaFileObject> list(
                Location location, String packageName, Set<Kind> kinds, boolean recurse)
                throws IOException {
            boolean isSourcePath = location == StandardLocation.SOURCE_PATH;
            if (!isSourcePath && location != StandardLocation.CLASS_PATH) {
                return listJdk(location, packageName, kinds, recurse);
            }
            String folder = packageName.isEmpty() ? "" : packageName.replace('.', '/').concat("/");
            List<JavaFileObject> found = new ArrayList<>();
            if (!isSourcePath && kinds.contains(Kind.CLASS)) {
                for (Jar jar : jars) {
                    found.addAll(jar.classesIn(folder));
                }
            }
            for (Held file : isSourcePath ? sources : classes) {
                boolean isInside = file.path.startsWith(folder)
                        && (recurse || file.path.indexOf('/', folder.length()) < 0);
                if (isInside && kinds.contains(file.getKind())) {
                    found.add(file);
                }
            }
            return found;
        }

        private Iterable<JavaFileObject> listJdk(
                Location location, String packageName, Set<Kind> kinds, boolean recurse)
                throws IOException {
            List<?> key = List.of(location, packageName, Set.copyOf(kinds), recurse);
            Iterable<JavaFileObject> files = LISTED.get(key);
            if (files == null) {
                files = super.list(location, packageName, kinds, recurse);
                for (JavaFileObject file : files) {
                    NAMES.put(file, super.inferBinaryName(location, file));
                }
                // Only the JDK's own packages are kept, not the names that a program tried.
                if (files.iterator().hasNext()) {
                    LISTED.put(key, files);
                }
            }
            return files;
        }

        @Override
        public String inferBinaryName(Location location, JavaFileObject file) {
            if (!(file instanceof Held)) {
                String name = NAMES.get(file);
                return name != null ? name : super.inferBinaryName(location, file);
            }
            String path = ((Held) file).path;
            return path.substring(0, path.lastIndexOf('.')).replace('/', '.');
        }

        @Override
        public boolean isSameFile(FileObject one, FileObject other) {
            return one.toUri().equals(other.toUri());
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, Kind kind, FileObject sibling)
                throws IOException {
            try {
                Held file = new Held("", className.replace('.', '/').concat(kind.extension), kind);
                written.add(file);
                return file;
            } catch (URISyntaxException cause) {
                throw new IOException(cause);
            }
        }
    }
}
