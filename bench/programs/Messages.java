import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes and reads a tagged wire format. Style: builders, varints and relative ByteBuffer calls. */
public class Messages {
    record Reading(long time, int change, double level, String place, List<Integer> flags) {}

    static final class Builder {
        long time;
        int change;
        double level;
        String place;
        final List<Integer> flags = new ArrayList<>();

        Reading build() { return new Reading(time, change, level, place, List.copyOf(flags)); }
    }

    static void putVarint(ByteBuffer out, long value) {
        for (; (value & ~0x7fL) != 0; value >>>= 7) out.put((byte) (value | 0x80));
        out.put((byte) value);
    }

    static long getVarint(ByteBuffer in) {
        long value = 0;
        int shift = 0;
        byte next;
        do {
            next = in.get();
            value |= (next & 0x7fL) << shift;
            shift += 7;
        } while (next < 0);
        return value;
    }

    static void write(ByteBuffer out, Reading reading) {
        putVarint(out.put((byte) 1), reading.time);
        putVarint(out.put((byte) 2), reading.change << 1 ^ reading.change >> 31);
        out.put((byte) 3).putDouble(reading.level);
        byte[] place = reading.place.getBytes(StandardCharsets.UTF_8);
        putVarint(out.put((byte) 4), place.length);
        out.put(place);
        for (int flag : reading.flags) putVarint(out.put((byte) 5), flag);
        out.put((byte) 0);
    }

    static Reading read(ByteBuffer in) {
        Builder builder = new Builder();
        for (byte tag; (tag = in.get()) != 0; ) {
            switch (tag) {
                case 1 -> builder.time = getVarint(in);
                case 2 -> {
                    int folded = (int) getVarint(in);
                    builder.change = folded >>> 1 ^ -(folded & 1);
                }
                case 3 -> builder.level = in.getDouble();
                case 4 -> {
                    byte[] place = new byte[(int) getVarint(in)];
                    in.get(place);
                    builder.place = new String(place, StandardCharsets.UTF_8);
                }
                case 5 -> builder.flags.add((int) getVarint(in));
                default -> throw new IllegalArgumentException("tag " + tag);
            }
        }
        return builder.build();
    }

    public static void main(String[] args) {
        Random random = new Random(4);
        String[] places = {"Oslo", "Zürich", "São Paulo", "東京", "Cape Town"};
        List<Reading> readings = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) {
            readings.add(new Reading(1_700_000_000_000L + i * 977L, random.nextInt(2000) - 1000, random.nextDouble(),
                places[random.nextInt(places.length)], random.ints(random.nextInt(4), 0, 400).boxed().toList()));
        }
        ByteBuffer wire = ByteBuffer.allocate(2 << 20).order(ByteOrder.LITTLE_ENDIAN);
        Steady.measure(() -> {
            wire.clear();
            for (Reading reading : readings) write(wire, reading);
            wire.flip();
            long same = 0;
            for (Reading reading : readings) same += read(wire).equals(reading) ? 1 : 0;
            return same * wire.limit();
        });
    }
}
