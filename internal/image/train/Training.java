import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.math.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.jar.*;
import java.util.regex.*;
import java.util.stream.*;

/** Uses the parts of the class library that most programs do, so that the cache knows what to compile. It runs from a jar. */
public class Training {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Label { String value(); int[] sizes() default {1}; Class<?> type() default Object.class; }

    enum Colour { RED, GREEN, BLUE }

    record Item(String name, int count, double share, Colour colour) {}

    @Label("bean")
    public static class Bean {
        @Label("field") public List<String> names = List.of("a");
        @Label("method") public int twice(int n) { return 2 * n; }
    }

    static final PrintStream SINK = new PrintStream(OutputStream.nullOutputStream());

    public static void main(String[] args) throws Throwable {
        Path folder = Path.of(args[0]);
        for (int round = 0; round < 40; round++) {
            List<String> words = IntStream.range(0, 100).mapToObj(n -> "word" + n * 7919 % 61).toList();
            text(words);
            collections(words);
            streams(words);
            numbers(round);
            files(folder, words);
            concurrency(words);
            if (round % 4 == 0) {
                time(round);
                loading(folder);
            }
        }
    }

    static void text(List<String> words) {
        StringBuilder all = new StringBuilder();
        Pattern pattern = Pattern.compile("(?<letters>[a-z]+)(\\d{1,3})\\s*(?:,|$)");
        for (String word : words) {
            all.append(word).append(',').append(word.length()).append(' ');
            String path = (" " + word + ".").trim().replace('.', '/').replace("or", "and").toUpperCase(Locale.ROOT).toLowerCase();
            SINK.println(path.substring(1, path.lastIndexOf('/')).concat(word).startsWith("a") || path.endsWith("/") && path.contains("d"));
            SINK.print(word.compareTo(path) + word.indexOf('d') + word.hashCode() + (word.equalsIgnoreCase(path) ? word.strip() : word.intern()));
            SINK.print(new String(word.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8) + String.valueOf(word.toCharArray()));
            for (char c : word.toCharArray()) all.append(Character.isLetter(c) || Character.isDigit(c) && !Character.isWhitespace(c) ? "" : "?");
            Matcher match = pattern.matcher(word);
            if (match.find()) SINK.print(Integer.parseInt(match.group(2)) + match.group("letters"));
        }
        String text = all.toString();
        SINK.println(String.join(";", text.split(",")) + text.replaceAll("\\s+", " ").matches(".*word.*") + "ab".repeat(3) + text.lines().count());
        SINK.printf("%s %5d %-8s %.2f %x%n", words.get(0), words.size(), "left", 1.0 / 3, 255);
        SINK.println(MessageFormat.format("{0} has {1}", "it", 3) + new StringBuffer("x").append(1L).reverse() + new StringTokenizer(text).nextToken());
        try (Scanner scanner = new Scanner("12 apples\n3.5 pears\n")) {
            SINK.println(scanner.nextInt() + scanner.next() + scanner.nextLine());
        }
    }

    static void collections(List<String> words) {
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>(),
                new Hashtable<>(), new WeakHashMap<>(), new IdentityHashMap<>())) {
            for (String word : words) {
                if (!map.containsKey(word)) map.put(word, map.getOrDefault(word, 0));
                map.merge(word, 1, Integer::sum);
                map.computeIfAbsent(word, String::length);
                map.putIfAbsent(word, map.get(word));
            }
            for (Map.Entry<String, Integer> entry : map.entrySet()) SINK.print(entry.getKey().length() + entry.getValue());
            map.forEach((key, value) -> {});
            map.remove(words.get(0));
            SINK.print(new ArrayList<>(map.values()).size() + new HashMap<>(map).keySet().toString());
        }
        for (Collection<String> collection : List.<Collection<String>>of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(), new HashSet<>(),
                new LinkedHashSet<>(), new TreeSet<>(), new PriorityQueue<>(), new Vector<>())) {
            for (String word : words) collection.add(word);
            for (String word : Collections.unmodifiableCollection(collection)) SINK.print(word.isEmpty());
            SINK.print(collection.contains("word3") && collection.remove("word4") && collection.toArray(new String[0]).length > 0);
            if (collection instanceof Queue<String> queue) while (!queue.isEmpty()) queue.poll();
            collection.clear();
        }
        List<String> sorted = new ArrayList<>(Arrays.asList(words.toArray(String[]::new)));
        Collections.sort(sorted);
        sorted.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        int[] numbers = new Random(1).ints(200).toArray();
        Arrays.sort(numbers);
        BitSet bits = new BitSet();
        for (int n : numbers) bits.set(n & 255);
        SINK.print(Set.copyOf(sorted).contains("x") + Arrays.toString(numbers) + bits.nextSetBit(3) + EnumSet.allOf(Colour.class) + Map.of(1, 2).get(1)
            + new EnumMap<>(Map.of(Colour.valueOf("RED"), 1)) + Objects.hash(1, "a") + sorted.subList(1, 3).equals(words));
    }

    static void streams(List<String> words) {
        List<Item> items = words.stream().filter(word -> !word.isEmpty()).map(word -> new Item(word, word.length(), 0.5, Colour.BLUE)).distinct()
            .sorted(Comparator.comparingInt(Item::count).reversed()).collect(Collectors.toList());
        SINK.println(items.stream().collect(Collectors.groupingBy(Item::count, TreeMap::new, Collectors.counting())));
        SINK.println(items.stream().flatMap(item -> Stream.of(item.name(), item.toString())).limit(20).collect(Collectors.joining(", ")));
        SINK.println(items.stream().mapToInt(Item::count).sum() + items.stream().mapToDouble(Item::share).average().orElse(0)
            + items.stream().collect(Collectors.toMap(Item::name, Function.identity())).size());
        SINK.println(items.stream().anyMatch(item -> item.count() > 9) + items.stream().findFirst().map(Item::name).orElseThrow());
    }

    static void numbers(int round) {
        for (int i = 0; i < 20; i++) {
            SINK.print(Long.toString(round * 1000003L + i) + Double.toString(i / 7.0) + Integer.toHexString(i) + Long.parseLong("12345") + Double.parseDouble("2.5"));
        }
        SINK.print(new BigDecimal("1234.56").multiply(BigDecimal.valueOf(round)).setScale(1, RoundingMode.HALF_UP) + BigInteger.valueOf(round).pow(20).toString());
    }

    static void time(int round) {
        ZonedDateTime time = Instant.parse("2025-03-30T01:30:15Z").plus(Duration.ofDays(round)).atZone(ZoneId.of("America/New_York"));
        SINK.println(DateTimeFormatter.ofPattern("EEE d MMM uuuu HH:mm", Locale.US).format(time) + LocalDate.parse("2024-02-29") + LocalDateTime.now());
        SINK.println(new SimpleDateFormat("yyyy-MM-dd HH:mm:ss").format(new Date()) + NumberFormat.getInstance().format(round));
    }

    static void files(Path folder, List<String> words) throws IOException {
        Path file = Files.createDirectories(folder.resolve("a/../b").normalize()).resolve("words.txt");
        Files.write(file, words);
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(new FileInputStream(file.toFile()), StandardCharsets.UTF_8));
                PrintWriter writer = new PrintWriter(new BufferedWriter(new FileWriter(new File(folder.toFile(), "copy.txt"))))) {
            for (String line; (line = reader.readLine()) != null; ) writer.println(line);
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            SINK.print(paths.filter(Files::isRegularFile).map(folder::relativize).toList() + Files.readString(file) + Files.readAllLines(file) + file.toUri());
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes))) {
            for (String word : words) {
                out.writeUTF(word);
                out.writeInt(1);
            }
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(bytes.toByteArray())))) {
            while (in.available() > 0) SINK.print(in.readUTF() + in.readInt());
        }
        Properties properties = new Properties();
        properties.load(new StringReader("# note\nkey = value\nother.key=1\n"));
        SINK.print(properties.getProperty("key") + ByteBuffer.allocate(16).putInt(1).flip().getInt() + file.toFile().getCanonicalFile().exists());
    }

    static void concurrency(List<String> words) throws Exception {
        AtomicInteger count = new AtomicInteger();
        AtomicReference<String> last = new AtomicReference<>();
        ThreadLocal<StringBuilder> local = ThreadLocal.withInitial(StringBuilder::new);
        Lock lock = new ReentrantLock();
        for (String word : words) {
            lock.lock();
            last.compareAndSet(last.get(), word + count.incrementAndGet() + local.get());
            lock.unlock();
        }
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            SINK.print(pool.submit(count::get).get() + CompletableFuture.supplyAsync(last::get, pool).thenApply(String::length).join());
        }
        try {
            Integer.parseInt("none");
        } catch (NumberFormatException e) {
            new IllegalStateException(e).printStackTrace(SINK);
        }
    }

    /** Loads this program again, from its jar and from a folder, and reflects on the copy. */
    static void loading(Path folder) throws Throwable {
        URL jar = Training.class.getProtectionDomain().getCodeSource().getLocation();
        List<String> names = new ArrayList<>();
        try (JarFile file = new JarFile(new File(jar.toURI()))) {
            for (JarEntry entry : Collections.list(file.entries())) {
                if (!entry.getName().endsWith(".class")) continue;
                names.add(entry.getName().replace(".class", ""));
                try (InputStream in = file.getInputStream(entry)) {
                    Files.write(folder.resolve(entry.getName()), in.readAllBytes());
                }
            }
        }
        for (URL place : List.of(jar, folder.toUri().toURL())) {
            try (URLClassLoader loader = new URLClassLoader(new URL[] {place}, ClassLoader.getPlatformClassLoader())) {
                for (String name : names) Class.forName(name, false, loader);
                SINK.print(loader.getResource("missing") + "" + ServiceLoader.load(Runnable.class, loader).findFirst());
                reflect(loader.loadClass("Training$Bean"));
            }
        }
        for (String name : names) Class.forName(name);
        for (int i = 0; i < 20; i++) SINK.print(Training.class.getResource("Training.class") + "" + Training.class.getResource("missing"));
    }

    static void reflect(Class<?> type) throws Throwable {
        Object bean = type.getConstructor().newInstance();
        for (Field field : type.getDeclaredFields()) SINK.print(field.get(bean) + field.getGenericType().getTypeName() + Arrays.toString(field.getAnnotations()));
        for (Method method : type.getMethods()) SINK.print(method.getName() + method.getAnnotations().length + method.getParameterTypes().length);
        SINK.print(type.getMethod("twice", int.class).invoke(bean, 2) + type.getSimpleName() + type.getAnnotations().length);
        MethodHandle twice = MethodHandles.publicLookup().findVirtual(type, "twice", MethodType.methodType(int.class, int.class)).bindTo(bean);
        SINK.print(MethodHandles.filterReturnValue(twice, twice).invokeWithArguments(3));
    }
}
