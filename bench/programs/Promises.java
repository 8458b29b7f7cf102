import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;

/** Answers requests in stages on an event loop. Style: futures, atomics and concurrent collections on one thread. */
public class Promises implements Executor {
    record Quote(String product, int cents) {}

    private final Queue<Runnable> ready = new ConcurrentLinkedQueue<>();
    private final Map<String, LongAdder> sales = new ConcurrentHashMap<>();

    @Override public void execute(Runnable task) { ready.add(task); }

    CompletableFuture<Integer> order(int number) {
        var price = CompletableFuture.supplyAsync(() -> new Quote("product-" + number % 97, 100 + number % 900), this);
        var stock = CompletableFuture.supplyAsync(() -> number % 13, this);
        return price.thenCombine(stock, (quote, left) -> left > 0 ? quote : null)
            .thenComposeAsync(quote -> quote == null ? CompletableFuture.completedFuture(0) : charge(quote), this)
            .handle((cents, failure) -> failure == null ? cents : -1);
    }

    CompletableFuture<Integer> charge(Quote quote) {
        return CompletableFuture.supplyAsync(quote::cents, this)
            .whenComplete((cents, failure) -> sales.computeIfAbsent(quote.product, product -> new LongAdder()).add(cents));
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            Promises loop = new Promises();
            long sum = 0;
            for (int batch = 0; batch < 200; batch++) {
                List<CompletableFuture<Integer>> orders = new ArrayList<>();
                for (int i = 0; i < 100; i++) orders.add(loop.order(batch * 100 + i));
                var all = CompletableFuture.allOf(orders.toArray(CompletableFuture[]::new));
                while (!all.isDone()) loop.ready.remove().run();
                for (var order : orders) sum += order.join();
            }
            return sum + loop.sales.get("product-5").sum();
        });
    }
}
