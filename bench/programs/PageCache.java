import java.util.*;

/** Serves skewed requests through a cache. Style: a subclassed LinkedHashMap with boxed long keys and byte arrays. */
public class PageCache extends LinkedHashMap<Long, byte[]> {
    PageCache() { super(16, 0.75f, true); }

    @Override
    protected boolean removeEldestEntry(Map.Entry<Long, byte[]> eldest) { return size() > 2000; }

    byte[] read(long page) {
        byte[] data = get(page);
        if (data == null) {
            data = new byte[128];
            Arrays.fill(data, (byte) page);
            put(page, data);
        }
        return data;
    }

    public static void main(String[] args) {
        long[] requests = new Random(8).doubles(200_000).mapToLong(d -> (long) (20_000 * d * d * d)).toArray();
        Steady.measure(() -> {
            PageCache cache = new PageCache();
            long sum = 0;
            for (long page : requests) sum += cache.read(page)[(int) page & 127];
            return sum + cache.keySet().iterator().next();
        });
    }
}
