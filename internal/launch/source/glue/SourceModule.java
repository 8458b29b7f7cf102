package jdk.internal.loader;

import java.io.*;
import java.lang.module.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import jdk.internal.misc.VM;
import jdk.internal.module.Checks;
import jdk.internal.module.Resources;

/** A source tree with a module declaration. It gets a layer of its own, above one with the module path. */
final class SourceModule extends ModuleReference implements ModuleFinder {
    private final Path root;
    private ModuleLayer parent = ModuleLayer.boot();
    private SourceLoader loader;

    SourceModule(Path root) throws IOException {
        Set<String> packages = new HashSet<>();
        for (String name : files(root)) {
            String pkg = Resources.toPackageName(name);
            if (Checks.isPackageName(pkg) && !name.contains("/.")) {
                packages.add(pkg);
            }
        }
        ModuleDescriptor descriptor = ModuleDescriptor.read(ByteBuffer.wrap(SourceLoader.compiled("module-info")), () -> packages);
        super(descriptor, URI.create("memory:///" + descriptor.toNameAndVersion()));
        this.root = root;

        String path = System.getProperty("jdk.module.path");
        if (path != null) {
            ModuleFinder finder = ModuleFinder.of(Stream.of(path.split(File.pathSeparator)).map(Path::of).toArray(Path[]::new));
            List<String> names = finder.findAll().stream().map(module -> module.descriptor().name()).toList();
            Configuration resolved = parent.configuration().resolveAndBind(finder, ModuleFinder.of(), names);
            enter(ModuleLayer.defineModulesWithOneLoader(resolved, List.of(parent), ClassLoader.getSystemClassLoader()));
        }
    }

    private static List<String> files(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            return tree.map(file -> Resources.toResourceName(root, file)).filter(name -> !name.isEmpty()).toList();
        }
    }

    ClassLoader parentLoader() {
        if (parent == ModuleLayer.boot() || parent.modules().isEmpty()) {
            return ClassLoader.getSystemClassLoader();
        }
        return parent.modules().iterator().next().getClassLoader();
    }

    void defineTo(SourceLoader loader) {
        this.loader = loader;
        Configuration resolved = parent.configuration().resolveAndBind(this, ModuleFinder.of(), Set.of(descriptor().name()));
        enter(ModuleLayer.defineModules(resolved, List.of(parent), name -> loader));
    }

    /** Puts a layer on top. Booting could not give its modules native access, since they did not exist. */
    @SuppressWarnings("restricted")
    private void enter(ModuleLayer.Controller controller) {
        parent = controller.layer();
        for (String argument : VM.getRuntimeArguments()) {
            if (argument.startsWith("--enable-native-access=")) {
                List<String> names = List.of(argument.substring(argument.indexOf('=') + 1).split(","));
                parent.modules().stream().filter(module -> names.contains(module.getName())).forEach(controller::enableNativeAccess);
            }
        }
    }

    @Override
    public Set<ModuleReference> findAll() {
        return Set.of(this);
    }

    @Override
    public Optional<ModuleReference> find(String name) {
        return name.equals(descriptor().name()) ? Optional.of(this) : Optional.empty();
    }

    @Override
    public ModuleReader open() {
        return new ModuleReader() {
            @Override
            public Optional<URI> find(String name) {
                return Optional.ofNullable(loader.findResource(name)).map(url -> URI.create(url.toString()));
            }

            @Override
            public Optional<InputStream> open(String name) throws IOException {
                URL url = loader.findResource(name);
                return url == null ? Optional.empty() : Optional.of(url.openStream());
            }

            @Override
            public Stream<String> list() throws IOException {
                return Stream.concat(Stream.of(SourceLoader.compiledNames()).map(name -> name + ".class"), files(root).stream()).sorted();
            }

            @Override
            public void close() {}
        };
    }
}
