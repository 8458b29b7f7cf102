import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Reads a settings file and fills in its references. Style: split, trim, substring and case-blind sorted maps. */
public class Settings {
    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Settings(String text) {
        String section = "";
        for (String line : text.split("\n")) {
            line = line.strip();
            if (line.isEmpty() || line.startsWith("#")) continue;
            if (line.startsWith("[") && line.endsWith("]")) {
                section = line.substring(1, line.length() - 1).toLowerCase(Locale.ROOT);
            } else {
                String[] parts = line.split("=", 2);
                values.put(section + "." + parts[0].trim().replace('_', '-'), parts[1].trim());
            }
        }
    }

    String get(String key) {
        String value = values.getOrDefault(key, "");
        for (int at; (at = value.indexOf("${")) >= 0; ) {
            int end = value.indexOf('}', at);
            value = value.substring(0, at) + get(value.substring(at + 2, end)) + value.substring(end + 1);
        }
        return value;
    }

    public static void main(String[] args) {
        Random random = new Random(8);
        StringBuilder text = new StringBuilder();
        for (int section = 0; section < 600; section++) {
            text.append("# About the next service\n[Service").append(section).append("]\n");
            text.append("  Host_Name = node").append(random.nextInt(50)).append("\n  port= ").append(random.nextInt(9000));
            text.append("\n  load = ").append(random.nextInt(1000) / 8.0).append("\n  peer = ${service").append(random.nextInt(600));
            text.append(".host-name}:${SERVICE").append(random.nextInt(600)).append(".port}\n\n");
        }
        Steady.measure(() -> {
            Settings settings = new Settings(text.toString());
            StringJoiner report = new StringJoiner("; ");
            double load = 0;
            for (String key : settings.values.keySet()) {
                if (key.endsWith("load")) load += Double.parseDouble(settings.get(key));
                else if (key.contains("port")) load += Integer.parseInt(settings.get(key)) % 7;
                else report.add(key.toUpperCase(Locale.ROOT) + " is " + settings.get(key));
            }
            return report.toString().hashCode() + (long) load;
        });
    }
}
