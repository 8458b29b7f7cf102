package jdk.internal.loader;

import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.Path;
import java.security.*;
import java.util.*;
import jdk.internal.misc.MethodFinder;
import jdk.internal.module.Resources;

/** Loads a program that is run from source. Its own classes and files hide those of the class path. */
final class SourceLoader extends ClassLoader {
    private final String root;
    private final ProtectionDomain domain;

    @SuppressWarnings("deprecation") // the path is already escaped
    private SourceLoader(ClassLoader parent, String root, String urlPath) throws MalformedURLException {
        super(parent);
        this.root = root;
        domain = new ProtectionDomain(new CodeSource(new URL("file", "", urlPath), (CodeSigner[]) null), null, this, null);
    }

    /** Returns a class file by its name in internal form, compiling it first if there is a source for it. */
    private static native byte[] compile(String name);

    /** Returns a class file that has been made. */
    static native byte[] compiled(String name);

    static native String[] compiledNames();

    /** Returns the main method of the file's first class, or else of the class that is named after the file. */
    static Method findMain(String file, String urlPath, String root, String first, String namesake, boolean declared)
            throws Exception {
        System.setProperty("jdk.launcher.sourcefile", file);
        SourceLoader loader;
        if (compiled("module-info") == null) {
            loader = new SourceLoader(getSystemClassLoader(), root, urlPath);
        } else {
            SourceModule module = new SourceModule(Path.of(root));
            loader = new SourceLoader(module.parentLoader(), root, urlPath);
            module.defineTo(loader);
        }
        Thread.currentThread().setContextClassLoader(loader);

        Method main = MethodFinder.findMainMethod(Class.forName(first, false, loader));
        if (main == null && !declared) {
            refuse("can't find class: " + namesake);
        } else if (main == null) {
            main = MethodFinder.findMainMethod(Class.forName(namesake, false, loader));
        }
        if (main == null) {
            refuse("can't find main(String[]) or main() method in class: " + namesake);
        } else if (!Modifier.isStatic(main.getModifiers())) {
            checkInstantiable(main.getDeclaringClass());
        }
        return main;
    }

    private static void checkInstantiable(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            refuse("abstract class: " + type.getName() + " can not be instantiated");
        }
        try {
            type.getDeclaredConstructor();
        } catch (NoSuchMethodException e) {
            refuse("can't find no argument constructor in class: " + type.getName());
        }
    }

    private static void refuse(String reason) {
        System.err.println("error: " + reason);
        System.exit(1);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("java.")) { // which no program can define
            synchronized (getClassLoadingLock(name)) {
                Class<?> own = findLoadedClass(name);
                if (own != null || (own = findClass(null, name)) != null) {
                    return own;
                }
            }
        }
        return getParent().loadClass(name);
    }

    @Override
    protected Class<?> findClass(String module, String name) {
        byte[] bytes = name.indexOf('/') < 0 ? compile(name.replace('.', '/')) : null;
        return bytes == null ? null : defineClass(name, bytes, 0, bytes.length, domain);
    }

    @Override
    public URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : getParent().getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> all = Collections.list(findResources(name));
        all.addAll(Collections.list(getParent().getResources(name)));
        return Collections.enumeration(all);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        URL own = findResource(name);
        return Collections.enumeration(own == null ? List.of() : List.of(own));
    }

    @Override
    protected URL findResource(String module, String name) {
        return getResource(name);
    }

    @Override
    protected URL findResource(String name) {
        try {
            if (classFile(name) != null) {
                return URL.of(new URI("sourcelauncher", name, null), new ClassFiles());
            }
            Path file = Resources.toFilePath(Path.of(root), name);
            return file == null ? null : file.toUri().toURL();
        } catch (URISyntaxException e) {
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] classFile(String resource) {
        return resource.endsWith(".class") ? compiled(resource.substring(0, resource.lastIndexOf('.'))) : null;
    }

    private static final class ClassFiles extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL url) throws IOException {
            byte[] bytes = classFile(URI.create(url.toString()).getSchemeSpecificPart());
            if (bytes == null) {
                throw new FileNotFoundException(url.getPath());
            }
            return new URLConnection(url) {
                @Override public void connect() {}
                @Override public InputStream getInputStream() { return new ByteArrayInputStream(bytes); }
                @Override public long getContentLengthLong() { return bytes.length; }
                @Override public String getContentType() { return "application/octet-stream"; }
            };
        }
    }
}
