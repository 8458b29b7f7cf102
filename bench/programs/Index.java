import java.util.Arrays;
import java.util.Iterator;
import java.util.Random;

/** Fills a B+ tree and scans ranges of it. Style: binary search, short array copies and a hand-written iterator. */
public class Index<V> {
    private static final int WIDTH = 32;

    private static final class Page {
        final long[] keys = new long[WIDTH];
        final Object[] items = new Object[WIDTH];
        final boolean leaf;
        int size;
        Page next;

        Page(boolean leaf) { this.leaf = leaf; }

        /** The place of the last key that is not above this one, or -1. */
        int floor(long key) {
            int at = Arrays.binarySearch(keys, 0, size, key);
            return at >= 0 ? at : -at - 2;
        }

        /** Adds an item, and returns the page that was split off, if any. */
        Page insert(int at, long key, Object item) {
            System.arraycopy(keys, at, keys, at + 1, size - at);
            System.arraycopy(items, at, items, at + 1, size - at);
            keys[at] = key;
            items[at] = item;
            if (++size < WIDTH) return null;
            Page upper = new Page(leaf);
            size = upper.size = WIDTH / 2;
            System.arraycopy(keys, size, upper.keys, 0, size);
            System.arraycopy(items, size, upper.items, 0, size);
            Arrays.fill(items, size, WIDTH, null);
            upper.next = next;
            return next = upper;
        }

        Page put(long key, Object value) {
            int at = floor(key);
            if (leaf) return insert(at + 1, key, value);
            Page upper = ((Page) items[at]).put(key, value);
            return upper == null ? null : insert(at + 1, upper.keys[0], upper);
        }
    }

    private Page root = new Page(true);

    void put(long key, V value) {
        Page lower = root, upper = root.put(key, value);
        if (upper == null) return;
        root = new Page(false);
        root.insert(0, Long.MIN_VALUE, lower);
        root.insert(1, upper.keys[0], upper);
    }

    Iterable<V> between(long low, long high) {
        return () -> new Iterator<>() {
            Page page = root;
            int at;

            {
                while (!page.leaf) page = (Page) page.items[page.floor(low)];
                at = page.floor(low) + 1;
            }

            @Override public boolean hasNext() {
                if (at == page.size && page.next != null) {
                    page = page.next;
                    at = 0;
                }
                return at < page.size && page.keys[at] <= high;
            }

            @SuppressWarnings("unchecked")
            @Override public V next() { return (V) page.items[at++]; }
        };
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            Random random = new Random(1);
            Index<Integer> index = new Index<>();
            for (int row = 0; row < 60_000; row++) index.put(random.nextLong(1L << 40), row);
            long sum = 0;
            for (int query = 0; query < 10_000; query++) {
                long low = random.nextLong(1L << 40);
                for (int row : index.between(low, low + (1L << 30))) sum += row;
            }
            return sum;
        });
    }
}
