import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Finds the shortest edit between two texts. Style: lists of strings, equals, and copies of small arrays. */
public class Differences {
    record Edit(boolean insert, String line) {}

    static List<Edit> between(List<String> before, List<String> after) {
        int most = before.size() + after.size();
        List<int[]> trail = new ArrayList<>();
        int[] furthest = new int[2 * most + 2];
        for (int edits = 0; ; edits++) {
            trail.add(furthest.clone());
            for (int diagonal = -edits; diagonal <= edits; diagonal += 2) {
                int x = down(furthest, most, diagonal, edits) ? furthest[most + diagonal + 1] : furthest[most + diagonal - 1] + 1;
                int y = x - diagonal;
                while (x < before.size() && y < after.size() && before.get(x).equals(after.get(y))) {
                    x++;
                    y++;
                }
                furthest[most + diagonal] = x;
                if (x >= before.size() && y >= after.size()) return retrace(trail, before, after);
            }
        }
    }

    private static boolean down(int[] furthest, int most, int diagonal, int edits) {
        return diagonal == -edits || diagonal != edits && furthest[most + diagonal - 1] < furthest[most + diagonal + 1];
    }

    private static List<Edit> retrace(List<int[]> trail, List<String> before, List<String> after) {
        List<Edit> script = new ArrayList<>();
        int most = before.size() + after.size(), diagonal = before.size() - after.size();
        for (int edits = trail.size() - 1; edits > 0; edits--) {
            boolean insert = down(trail.get(edits), most, diagonal, edits);
            diagonal += insert ? 1 : -1;
            int x = trail.get(edits)[most + diagonal];
            script.add(new Edit(insert, insert ? after.get(x - diagonal) : before.get(x)));
        }
        Collections.reverse(script);
        return script;
    }

    public static void main(String[] args) {
        Random random = new Random(11);
        List<String> before = new ArrayList<>(), after = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            int value = random.nextInt(300);
            if (random.nextInt(5) > 0) before.add("    total += item" + value + ".price();");
            if (random.nextInt(5) > 0) after.add("    total += item" + value + ".price();");
        }
        Steady.measure(() -> {
            long sum = 0;
            for (Edit edit : between(before, after)) sum = sum * 31 + edit.line.hashCode() + (edit.insert ? 1 : 0);
            return sum;
        });
    }
}
