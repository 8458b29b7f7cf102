import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Moves birds that follow their neighbours. Style: mutable float fields, and a grid of lists that is refilled. */
public class Flock {
    static final int CELLS = 24;
    static final float REACH = 10, SIDE = CELLS * REACH;

    static final class Bird {
        float x, y, dx, dy;
    }

    final List<Bird> birds = new ArrayList<>();
    final List<List<Bird>> grid = new ArrayList<>();

    Flock(int count) {
        var random = new SplittableRandom(9);
        for (int i = 0; i < CELLS * CELLS; i++) grid.add(new ArrayList<>());
        while (birds.size() < count) {
            Bird bird = new Bird();
            bird.x = random.nextFloat() * SIDE;
            bird.y = random.nextFloat() * SIDE;
            bird.dx = random.nextFloat() - 0.5f;
            bird.dy = random.nextFloat() - 0.5f;
            birds.add(bird);
        }
    }

    List<Bird> cell(Bird bird, int across, int down) {
        return grid.get(Math.floorMod((int) (bird.y / REACH) + down, CELLS) * CELLS + Math.floorMod((int) (bird.x / REACH) + across, CELLS));
    }

    void steer(Bird bird) {
        float pullX = 0, pullY = 0;
        for (int down = -1; down <= 1; down++) {
            for (int across = -1; across <= 1; across++) {
                for (Bird other : cell(bird, across, down)) {
                    float x = other.x - bird.x, y = other.y - bird.y, square = x * x + y * y;
                    if (other == bird || square > REACH * REACH) continue;
                    float attraction = square < 16 ? -0.2f : 0.002f;
                    pullX += x * attraction + other.dx * 0.05f;
                    pullY += y * attraction + other.dy * 0.05f;
                }
            }
        }
        bird.dx += pullX;
        bird.dy += pullY;
        float speed = Math.max(1, (float) Math.sqrt(bird.dx * bird.dx + bird.dy * bird.dy));
        bird.dx /= speed;
        bird.dy /= speed;
    }

    void step() {
        grid.forEach(List::clear);
        for (Bird bird : birds) cell(bird, 0, 0).add(bird);
        birds.forEach(this::steer);
        for (Bird bird : birds) {
            bird.x = (bird.x + bird.dx + SIDE) % SIDE;
            bird.y = (bird.y + bird.dy + SIDE) % SIDE;
        }
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            Flock flock = new Flock(2000);
            for (int i = 0; i < 20; i++) flock.step();
            long sum = 0;
            for (Bird bird : flock.birds) sum = sum * 31 + Float.floatToIntBits(bird.x + bird.y);
            return sum;
        });
    }
}
