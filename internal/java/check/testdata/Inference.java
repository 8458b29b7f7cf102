import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;
import static java.util.stream.Collectors.*;

class Inference {
    record Person(String name, int age, List<String> tags) {}
    interface Action<T, E extends Exception> { T run() throws E; }
    static <T, E extends Exception> T attempt(Action<T, E> action) throws E { return action.run(); }
    static <T extends Comparable<T>> T fresh() { return null; }
    static <T> T id(T value) { return value; }
    static <T> T pick(T a, T b) { return a; }
    static <A, B, C> Function<A, C> compose(Function<A, B> f, Function<B, C> g) { return f.andThen(g); }
    static <A, B> B later(Function<A, B> f, Supplier<A> s) { return f.apply(s.get()); }
    static int over(ToIntFunction<String> f) { return 0; }
    static String over(Function<String, Integer> f) { return ""; }
    static int run(Runnable r) { return 0; }
    static String run(Callable<String> c) { return ""; }
    static int wide(long x) { return 0; }
    static String wide(Integer x) { return ""; }
    static char wide(int... x) { return 0; }

    void types(List<Person> people, List<? extends Number> numbers, List raw, Map<String, ? super Integer> sink) throws IOException {
        var a = List.of(1, 2); // TYPE List<Integer>
        var b = new ArrayList<>(people); // TYPE ArrayList<Person>
        var c = people.stream().collect(groupingBy(Person::age, TreeMap::new, mapping(Person::name, toSet()))); // TYPE TreeMap<Integer,Set<String>>
        var d = people.stream().flatMap(p -> p.tags().stream().map(t -> Map.entry(t, p))).toList(); // TYPE List<Entry<String,Person>>
        var e = numbers.get(0); // TYPE Number
        var f = numbers.subList(0, 1); // TYPE List<? extends Number>
        var g = Collections.unmodifiableList(raw); // TYPE List
        var h = pick(new ArrayList<String>(), new HashSet<String>()).iterator(); // TYPE Iterator<String>
        var i = over((String s) -> s.length()); // TYPE int
        var j = over((String s) -> Integer.valueOf(s)); // TYPE String
        var k = run(() -> ""); // TYPE String
        var l = run(() -> {}); // TYPE int
        var m = wide(1); // TYPE int
        var n = wide(); // TYPE char
        var o = later(s -> s.length(), () -> "x"); // TYPE Integer
        var p = attempt(() -> 1.0); // TYPE Double
        var q = attempt(() -> new FileReader("")); // TYPE FileReader
        var r = compose(String::trim, s -> s.isEmpty()); // TYPE Function<String,Boolean>
        var s = people.getClass(); // TYPE Class<? extends List>
        var t = people.isEmpty() ? 'a' : 0; // TYPE char
        var u = people.isEmpty() ? null : 0; // TYPE Integer
        var v = switch (people.size()) { case 0 -> 1; case 1 -> 2L; default -> 'c'; }; // TYPE long
        var w = Optional.of(people).map(List::stream).map(x -> x.mapToInt(Person::age)); // TYPE Optional<IntStream>
        var x = sink.values(); // TYPE Collection<? super Integer>
        var y = new int[0][].clone(); // TYPE int[][]
        var z = CompletableFuture.supplyAsync(() -> "").thenCompose(text -> CompletableFuture.completedFuture(text.length())); // TYPE CompletableFuture<Integer>
    }

    <T> List<T> widened(Optional<? extends T> value) { return value.map(List::of).get(); }

    <T> T either(List<? extends T> a, List<? extends T> b) { return pick(a, b).get(0); }

    void accepted(List<Person> people, Map<String, List<Integer>> map, Class raw) {
        long widened = id(1);
        Object self = fresh();
        try { attempt(() -> attempt(() -> new FileReader(""))); } catch (FileNotFoundException e) {}
        people.sort(Comparator.comparing(Person::name).thenComparingInt(Person::age).reversed());
        people.sort(Comparator.comparing(p -> p.name(), Comparator.nullsFirst(Comparator.naturalOrder())));
        map.computeIfAbsent("", key -> new ArrayList<>()).add(1);
        map.entrySet().stream().sorted(Map.Entry.comparingByKey(Comparator.reverseOrder()))
            .collect(toMap(Map.Entry::getKey, e -> e.getValue().size(), (x, y) -> x, LinkedHashMap::new)).keySet().forEach(String::length);
        Supplier<Supplier<List<String>>> nested = id(() -> () -> people.isEmpty() ? List.of() : new ArrayList<>());
        Function<Integer, int[]> array = int[]::new;
        Comparator<? super String> wild = (CharSequence x, CharSequence y) -> 0;
        Runnable both = (Runnable & Serializable) () -> {};
        Enum<?> constant = Enum.valueOf(raw, "");
        List<? extends List<? extends Number>> lists = List.of(List.of(1), List.of(2.0));
        Comparable<String> anonymous = new Comparable<>() { public int compareTo(String other) { return 0; } };
        String joined = people.stream().collect(teeing(counting(), averagingInt(Person::age), (n, mean) -> n + " " + mean));
        Map<Boolean, Optional<Person>> oldest = people.stream().collect(partitioningBy(p -> p.age() > 1, maxBy(Comparator.comparingInt(Person::age))));
        List<String> frozen = people.stream().map(Person::name).collect(collectingAndThen(toList(), Collections::unmodifiableList));
        Stream.of(1, 2).reduce(new ArrayList<Integer>(), (list, x) -> { list.add(x); return list; }, (x, y) -> x).trimToSize();
        Stream.of("").collect(StringBuilder::new, StringBuilder::append, StringBuilder::append).reverse();
        Stream.of(1).gather(Gatherers.fold(() -> "", (text, x) -> text + x)).findFirst().orElseThrow(IllegalStateException::new).length();
    }

    void rejected(List<String> words) {
        List<Integer> a = new ArrayList<>(words); // ERROR incompatible types: cannot infer type arguments for ArrayList<>
        List<Integer> b = List.of(""); // ERROR incompatible types: inference variable E has incompatible bounds
        String c = List.of(); // ERROR incompatible types: no instance(s) of type variable(s) E exist so that List<E> conforms to String
        over(s -> 1); // ERROR reference to over is ambiguous
        Object d = () -> {}; // ERROR incompatible types: Object is not a functional interface
        Supplier<String> e = () -> 1; // ERROR incompatible types: bad return type in lambda expression
        Runnable f = x -> {}; // ERROR incompatible types: incompatible parameter types in lambda expression
        Function<Integer, String> g = Integer::toString; // ERROR incompatible types: invalid method reference
        Runnable h = this::missing; // ERROR invalid method reference
        Consumer<Reader> close = Reader::close; // ERROR incompatible thrown types IOException in functional expression
        words.stream().map(Missing::size).findAny().get().anything(); // ERROR cannot find symbol
        words.add(1); // ERROR incompatible types: int cannot be converted to String
        words.forEach(word -> word.size()); // ERROR cannot find symbol
        var i = () -> {}; // ERROR cannot infer type for local variable i
        "".substring(); // ERROR no suitable method found for substring(no arguments)
        words.size(1); // ERROR method size in interface List<E> cannot be applied to given types;
        List<Integer> j = words.stream().map(w -> w.trim()).collect(toList()); // ERROR incompatible types: inference variable T has incompatible bounds
        List<Integer> k = words.stream().map(w -> w.trim()).toList(); // ERROR incompatible types: List<String> cannot be converted to List<Integer>
    }
}

// A type with a wildcard is not below the type with a capture of that wildcard: two rows may have different keys.
class OwnCaptureAsBound {
    <K, Row extends Set<K>> void merge(Map<String, Row> table) { }
    <Row extends Set<?>> void count(Map<String, Row> table) { }

    void m(Map<String, Set<?>> loose, Map<String, Set<? extends Number>> bounded, Map<String, Set<Integer>> exact) {
        merge(loose); // ERROR incompatible types: inferred type does not conform to upper bound(s)
        merge(bounded); // ERROR incompatible types: inferred type does not conform to upper bound(s)
        merge(exact);
        count(loose);
    }
}
