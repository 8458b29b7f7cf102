import java.util.*;

/** Builds a minimum spanning tree. Style: comparable objects, sorting, and union-find over int arrays. */
public class Networks {
    static final class Link implements Comparable<Link> {
        final int from, to;
        final double cost;

        Link(int from, int to, double cost) {
            this.from = from;
            this.to = to;
            this.cost = cost;
        }

        @Override
        public int compareTo(Link other) { return Double.compare(cost, other.cost); }
    }

    static int find(int[] parents, int x) { return parents[x] == x ? x : (parents[x] = find(parents, parents[x])); }

    public static void main(String[] args) {
        Random random = new Random(12);
        List<Link> links = new LinkedList<>();
        for (int i = 0; i < 40_000; i++) links.add(new Link(random.nextInt(8000), random.nextInt(8000), random.nextDouble()));
        Steady.measure(() -> {
            List<Link> sorted = new ArrayList<>(links);
            Collections.sort(sorted);
            int[] parents = new int[8000];
            Arrays.setAll(parents, i -> i);
            double total = 0;
            for (Link link : sorted) {
                int a = find(parents, link.from), b = find(parents, link.to);
                if (a != b) {
                    parents[a] = b;
                    total += link.cost;
                }
            }
            return Math.round(total * 1000);
        });
    }
}
