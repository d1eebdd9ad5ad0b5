import java.io.IOException;
import java.lang.classfile.*;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Stream;

/**
 * Prints what differs between releases of Java, from the running JDK's record of them for
 * `javac --release`. With JDK 25 or later:
 *
 * <pre>java scripts/JdkHistory.java > src/lang/java/jdk_history.txt</pre>
 */
public class JdkHistory {
    static final int OLDEST_GRADING_JDK = 11;
    static final int NEWEST = Runtime.version().feature();
    static final int USABLE = ClassFile.ACC_PUBLIC | ClassFile.ACC_PROTECTED;
    /** Every enum has it, and no student calls it. */
    static final String NOISE = "describeConstable";

    /** A member's full signature tells overloads apart; the table has only its label. */
    record Member(String label, String signature) {}

    static final Map<String, TreeSet<Integer>> packages = new TreeMap<>();
    static final Map<String, TreeSet<Integer>> classes = new TreeMap<>();
    static final Map<String, Map<Member, TreeSet<Integer>>> members = new HashMap<>();

    public static void main(String[] args) throws IOException {
        readReleases().forEach(JdkHistory::note);
        System.out.println("# Written by scripts/JdkHistory.java. Each line is a package or class, the");
        System.out.println("# releases that have it, and its members if the line is only about those.");
        System.out.println("# A method is followed by its number of parameters, or by * if that varies.");
        packages.forEach((name, releases) -> System.out.println(name + " " + range(releases)));
        classes.forEach(JdkHistory::print);
    }

    static Map<Integer, Map<String, ClassModel>> readReleases() throws IOException {
        Map<Integer, Map<String, ClassModel>> releases = new TreeMap<>();
        Path record = Path.of(System.getProperty("java.home"), "lib", "ct.sym");
        try (FileSystem zip = FileSystems.newFileSystem(record);
                Stream<Path> paths = Files.walk(zip.getPath("/"))) {
            for (Path path : paths.filter(it -> it.toString().endsWith(".sig")).toList()) {
                ClassModel model = ClassFile.of().parse(Files.readAllBytes(path));
                // The first folder has a digit, in base 36, for each release that it serves.
                for (char digit : path.getName(0).toString().toCharArray()) {
                    releases.computeIfAbsent(Character.digit(digit, 36), it -> new HashMap<>())
                            .put(model.thisClass().asInternalName(), model);
                }
            }
        }
        return releases;
    }

    static void note(int release, Map<String, ClassModel> all) {
        all.forEach((internal, model) -> {
            if (!internal.matches("javax?/.*") || !isUsable(model, model.flags())) {
                return;
            }
            String name = internal.replace('/', '.').replace('$', '.');
            packages.computeIfAbsent(packageOf(name), it -> new TreeSet<>()).add(release);
            classes.computeIfAbsent(name, it -> new TreeSet<>()).add(release);
            for (Member member : membersOf(model, all, false)) {
                members.computeIfAbsent(name, it -> new HashMap<>())
                        .computeIfAbsent(member, it -> new TreeSet<>()).add(release);
            }
        });
    }

    static Set<Member> membersOf(ClassModel model, Map<String, ClassModel> all, boolean asParent) {
        Set<Member> found = new HashSet<>();
        boolean isInterface = (model.flags().flagsMask() & ClassFile.ACC_INTERFACE) != 0;
        model.fields().stream().filter(field -> isUsable(field, field.flags()))
                .forEach(field -> found.add(new Member(field.fieldName().stringValue(), "")));
        for (MethodModel method : model.methods()) {
            int flags = method.flags().flagsMask();
            String name = method.methodName().stringValue();
            boolean staysBehind =
                    name.equals("<init>") || (isInterface && (flags & ClassFile.ACC_STATIC) != 0);
            boolean isSeen = isUsable(method, method.flags()) && !(asParent && staysBehind);
            if (isSeen && !name.equals(NOISE)) {
                var parameters = method.methodTypeSymbol().parameterList();
                Object count = (flags & ClassFile.ACC_VARARGS) != 0 ? "*" : parameters.size();
                found.add(new Member(name + "/" + count, parameters.toString()));
            }
        }
        Stream.concat(model.superclass().stream(), model.interfaces().stream())
                .map(parent -> all.get(parent.asInternalName())).filter(Objects::nonNull)
                .forEach(parent -> found.addAll(membersOf(parent, all, true)));
        return found;
    }

    /** A preview does not count, since no program is compiled with previews. */
    static boolean isUsable(AttributedElement element, AccessFlags flags) {
        boolean isPreview = element.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .anyMatch(it -> it.className().stringValue().contains("PreviewFeature"));
        return (flags.flagsMask() & USABLE) != 0 && !isPreview;
    }

    static void print(String name, TreeSet<Integer> releases) {
        if (differs(releases, packages.get(packageOf(name)))) {
            System.out.println(name + " " + range(releases));
        }
        Map<String, Set<String>> labels = new TreeMap<>();
        members.getOrDefault(name, Map.of()).forEach((member, own) -> {
            if (differs(own, releases)) {
                labels.computeIfAbsent(range(own), it -> new TreeSet<>()).add(member.label());
            }
        });
        labels.forEach((range, all) ->
                System.out.println(name + " " + range + " " + String.join(" ", all)));
    }

    /** Whether a JDK that we may grade with has the whole but not the part. */
    static boolean differs(TreeSet<Integer> part, TreeSet<Integer> whole) {
        return !part.containsAll(whole.tailSet(OLDEST_GRADING_JDK));
    }

    static String packageOf(String name) {
        return name.replaceFirst("\\.[A-Z].*", "");
    }

    static String range(TreeSet<Integer> releases) {
        return releases.first() + "-" + (releases.last() == NEWEST ? "" : releases.last());
    }
}
