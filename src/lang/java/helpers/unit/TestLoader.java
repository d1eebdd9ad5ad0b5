package grader.unit;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Loads the tests and the student's classes, but only after the framework's own. */
final class TestLoader extends URLClassLoader {
    /** How resources begin that change what a framework does. */
    private static final List<String> SETTINGS = List.of("junit-platform.properties",
            "META-INF/services/org.junit.", "META-INF/services/org.assertj.", "mockito-extensions/");

    static {
        registerAsParallelCapable();
    }

    TestLoader(List<URL> classPath) {
        super(classPath.toArray(new URL[0]), TestLoader.class.getClassLoader());
        // As under Maven and Gradle.
        setDefaultAssertionStatus(true);
    }

    @Override
    public URL findResource(String name) {
        URL found = super.findResource(name);
        return found != null && isSettingInAJar(name, found) ? null : found;
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        List<URL> found = Collections.list(super.findResources(name));
        found.removeIf(url -> isSettingInAJar(name, url));
        return Collections.enumeration(found);
    }

    /** A jar may be the student's. The loose settings are the instructor's alone. */
    private static boolean isSettingInAJar(String name, URL url) {
        return !url.getProtocol().equals("file") && SETTINGS.stream().anyMatch(name::startsWith);
    }
}
