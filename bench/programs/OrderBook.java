import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Matches buyers with sellers. Style: mutable objects in sorted maps and queues, enums with bodies, and a listener. */
public class OrderBook {
    enum Side {
        BUY { boolean accepts(int limit, int price) { return price <= limit; } },
        SELL { boolean accepts(int limit, int price) { return price >= limit; } };

        abstract boolean accepts(int limit, int price);
        Side opposite() { return this == BUY ? SELL : BUY; }
    }

    static final class Order {
        final long id;
        int unfilled;

        Order(long id, int quantity) {
            this.id = id;
            unfilled = quantity;
        }
    }

    interface Listener { void traded(Order taker, Order maker, int price, int quantity); }

    private final Map<Side, NavigableMap<Integer, Deque<Order>>> waiting = new EnumMap<>(Side.class);
    private final Listener listener;

    OrderBook(Listener listener) {
        this.listener = listener;
        waiting.put(Side.BUY, new TreeMap<>(Comparator.reverseOrder()));
        waiting.put(Side.SELL, new TreeMap<>());
    }

    void submit(Side side, int limit, Order order) {
        var offers = waiting.get(side.opposite());
        while (order.unfilled > 0 && !offers.isEmpty() && side.accepts(limit, offers.firstKey())) {
            var level = offers.firstEntry();
            Order maker = level.getValue().getFirst();
            int quantity = Math.min(order.unfilled, maker.unfilled);
            listener.traded(order, maker, level.getKey(), quantity);
            order.unfilled -= quantity;
            if ((maker.unfilled -= quantity) == 0) level.getValue().removeFirst();
            if (level.getValue().isEmpty()) offers.pollFirstEntry();
        }
        if (order.unfilled > 0) waiting.get(side).computeIfAbsent(limit, price -> new ArrayDeque<>()).addLast(order);
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            long[] turnover = {0};
            OrderBook book = new OrderBook((taker, maker, price, quantity) -> turnover[0] += (long) price * quantity + (taker.id ^ maker.id));
            SplittableRandom random = new SplittableRandom(5);
            for (int id = 0, mood = 10_000; id < 100_000; id++, mood += random.nextInt(-1, 2)) {
                book.submit(random.nextBoolean() ? Side.BUY : Side.SELL, mood + random.nextInt(-60, 61), new Order(id, random.nextInt(1, 500)));
            }
            return turnover[0];
        });
    }
}
