import java.util.ArrayList;
import java.util.List;

/** Renders mirrored balls over a floor. Style: immutable vectors of doubles that seldom outlive an expression. */
public class RayTracer {
    record Vec(double x, double y, double z) {
        Vec plus(Vec v) { return new Vec(x + v.x, y + v.y, z + v.z); }
        Vec minus(Vec v) { return new Vec(x - v.x, y - v.y, z - v.z); }
        Vec times(double k) { return new Vec(x * k, y * k, z * k); }
        double dot(Vec v) { return x * v.x + y * v.y + z * v.z; }
        Vec unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vec from, Vec direction) {
        Vec at(double distance) { return from.plus(direction.times(distance)); }
    }

    interface Surface {
        /** Is negative if the ray misses. */
        double distance(Ray ray);
        Vec normal(Vec point);
        Vec colour(Vec point);
    }

    record Ball(Vec centre, double radius, Vec paint) implements Surface {
        public double distance(Ray ray) {
            Vec offset = centre.minus(ray.from);
            double along = offset.dot(ray.direction), chord = radius * radius - offset.dot(offset) + along * along;
            return chord < 0 ? -1 : along - Math.sqrt(chord);
        }
        public Vec normal(Vec point) { return point.minus(centre).unit(); }
        public Vec colour(Vec point) { return paint; }
    }

    record Floor() implements Surface {
        public double distance(Ray ray) { return ray.direction.y < 0 ? -ray.from.y / ray.direction.y : -1; }
        public Vec normal(Vec point) { return new Vec(0, 1, 0); }
        public Vec colour(Vec point) {
            boolean dark = ((long) (Math.floor(point.x) + Math.floor(point.z)) & 1) == 0;
            return dark ? new Vec(0.1, 0.1, 0.1) : new Vec(0.9, 0.9, 0.8);
        }
    }

    record Hit(Surface surface, double distance) {}

    private final List<Surface> scene = new ArrayList<>(List.of(new Floor()));
    private final Vec sun = new Vec(-1, 2, -1).unit();

    RayTracer() {
        for (int i = 0; i < 12; i++) {
            scene.add(new Ball(new Vec(i % 4 * 1.5 - 2.25, 0.6, 4 + i / 4 * 1.7), 0.6, new Vec(i / 12.0, 0.5, 1 - i / 12.0)));
        }
    }

    Hit nearest(Ray ray) {
        Hit best = null;
        for (Surface surface : scene) {
            double distance = surface.distance(ray);
            if (distance > 1e-6 && (best == null || distance < best.distance)) best = new Hit(surface, distance);
        }
        return best;
    }

    Vec trace(Ray ray, int bounces) {
        Hit hit = nearest(ray);
        if (hit == null) return new Vec(0.4, 0.6, 0.9);
        Vec point = ray.at(hit.distance), normal = hit.surface.normal(point);
        double light = nearest(new Ray(point, sun)) == null ? Math.max(0.1, normal.dot(sun)) : 0.1;
        Vec colour = hit.surface.colour(point).times(light);
        if (bounces == 0) return colour;
        Vec mirrored = ray.direction.minus(normal.times(2 * ray.direction.dot(normal)));
        return colour.times(0.7).plus(trace(new Ray(point, mirrored), bounces - 1).times(0.3));
    }

    long render(int size) {
        long sum = 0;
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                Vec direction = new Vec((double) x / size - 0.5, 0.25 - (double) y / size, 1).unit();
                Vec colour = trace(new Ray(new Vec(0, 2, -1), direction), 3);
                sum = sum * 31 + ((int) (colour.x * 255) << 16 | (int) (colour.y * 255) << 8 | (int) (colour.z * 255));
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        RayTracer tracer = new RayTracer();
        Steady.measure(() -> tracer.render(160));
    }
}
