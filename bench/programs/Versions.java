import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;

/** Keeps old versions of a sorted map. Style: a generic immutable tree, with recursion and objects of all ages. */
public class Versions {
    /** An AVL tree; null is the empty one. */
    record Tree<K extends Comparable<K>, V>(Tree<K, V> left, K key, V value, Tree<K, V> right, int height) {
        static int heightOf(Tree<?, ?> tree) { return tree == null ? 0 : tree.height; }

        Tree<K, V> over(Tree<K, V> left, Tree<K, V> right) {
            return new Tree<>(left, key, value, right, 1 + Math.max(heightOf(left), heightOf(right)));
        }

        Tree<K, V> balanced(Tree<K, V> l, Tree<K, V> r) {
            if (heightOf(l) > heightOf(r) + 1) {
                return heightOf(l.left) >= heightOf(l.right) ? l.over(l.left, over(l.right, r))
                        : l.right.over(l.over(l.left, l.right.left), over(l.right.right, r));
            }
            if (heightOf(r) > heightOf(l) + 1) {
                return heightOf(r.right) >= heightOf(r.left) ? r.over(over(l, r.left), r.right)
                        : r.left.over(over(l, r.left.left), r.over(r.left.right, r.right));
            }
            return over(l, r);
        }

        static <K extends Comparable<K>, V> Tree<K, V> put(Tree<K, V> tree, K key, V value) {
            if (tree == null) return new Tree<>(null, key, value, null, 1);
            int order = key.compareTo(tree.key);
            if (order == 0) return new Tree<>(tree.left, key, value, tree.right, tree.height);
            return order < 0 ? tree.balanced(put(tree.left, key, value), tree.right) : tree.balanced(tree.left, put(tree.right, key, value));
        }

        static <K extends Comparable<K>, V, R> R fold(Tree<K, V> tree, R start, BiFunction<R, V, R> step) {
            return tree == null ? start : fold(tree.right, step.apply(fold(tree.left, start, step), tree.value), step);
        }
    }

    public static void main(String[] args) {
        List<String> names = new Random(6).ints(40_000, 0, 20_000).mapToObj(n -> Integer.toString(n * 7919, 36)).toList();
        Steady.measure(() -> {
            List<Tree<String, Integer>> kept = new ArrayList<>();
            Tree<String, Integer> latest = null;
            for (int i = 0; i < names.size(); i++) {
                latest = Tree.put(latest, names.get(i), i);
                if (i % 4000 == 0) kept.add(latest);
            }
            long sum = 0;
            for (var version : kept) sum = Tree.fold(version, sum, (total, value) -> total * 31 + value);
            return sum;
        });
    }
}
