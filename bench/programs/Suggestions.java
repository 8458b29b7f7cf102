import java.util.*;

/** Completes prefixes from a trie. Style: small maps keyed by characters, and recursion with a shared builder. */
public class Suggestions {
    final Map<Character, Suggestions> children = new TreeMap<>();
    int uses;

    void add(String word) {
        Suggestions node = this;
        for (char c : word.toCharArray()) node = node.children.computeIfAbsent(c, _ -> new Suggestions());
        node.uses++;
    }

    void collect(StringBuilder prefix, List<String> found) {
        if (uses > 0) found.add(prefix.toString());
        children.forEach((c, child) -> {
            child.collect(prefix.append(c), found);
            prefix.setLength(prefix.length() - 1);
        });
    }

    public static void main(String[] args) {
        List<String> words = new Random(6).ints(15_000, 0, 1 << 24).mapToObj(n -> Integer.toString(n, 19)).toList();
        Steady.measure(() -> {
            Suggestions root = new Suggestions();
            words.forEach(root::add);
            List<String> found = new ArrayList<>();
            root.collect(new StringBuilder(), found);
            return found.hashCode();
        });
    }
}
