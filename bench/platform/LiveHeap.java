/** Times a full collection. The argument is how many megabytes are live: trees of small nodes, with garbage among them. */
public class LiveHeap {
    record Node(Node left, Node right, long value) {} // 24 bytes

    static Node tree(int depth) { return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1), depth); }

    static long sum(Node node) { return node == null ? 0 : node.value + sum(node.left) + sum(node.right); }

    public static void main(String[] args) {
        Node[] forest = new Node[(int) ((Long.parseLong(args[0]) << 20) / (24 << 10))];
        for (int i = 0; i < forest.length; i++) forest[i] = tree(10);
        long best = Long.MAX_VALUE, sum = 0;
        for (int round = 0; round < 2; round++) {
            for (int i = round; i < forest.length; i += 16) forest[i] = tree(10);
            long start = System.nanoTime();
            System.gc();
            best = Math.min(best, System.nanoTime() - start);
        }
        for (Node tree : forest) sum += sum(tree);
        System.out.println(sum);
        System.err.println("steady_ns=" + best);
    }
}
