import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.reducing;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sums invoices into a monthly report. Style: business code, mostly in the library: decimals, dates, streams, formats. */
public class Invoices {
    record Line(BigDecimal price, int quantity, BigDecimal taxRate) {
        BigDecimal gross() {
            return price.multiply(BigDecimal.valueOf(quantity)).multiply(BigDecimal.ONE.add(taxRate)).setScale(2, RoundingMode.HALF_EVEN);
        }
    }

    record Invoice(String customer, LocalDate issued, List<Line> lines) {
        static Invoice parse(String row) {
            String[] cells = row.split(";");
            return new Invoice(cells[0].strip().toUpperCase(Locale.ROOT), LocalDate.parse(cells[1]), Stream.of(cells).skip(2)
                    .map(cell -> cell.split(" "))
                    .map(words -> new Line(new BigDecimal(words[0]), Integer.parseInt(words[1]), new BigDecimal(words[2])))
                    .toList());
        }

        LocalDate due() {
            LocalDate day = issued.plusDays(30);
            while (day.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0) day = day.plusDays(1);
            return day;
        }

        BigDecimal total() { return lines.stream().map(Line::gross).reduce(BigDecimal.ZERO, BigDecimal::add); }
    }

    static String report(List<String> rows) {
        var totals = rows.stream().map(Invoice::parse).collect(groupingBy(Invoice::customer, TreeMap::new,
                groupingBy(invoice -> YearMonth.from(invoice.due()), TreeMap::new, reducing(BigDecimal.ZERO, Invoice::total, BigDecimal::add))));
        return totals.entrySet().stream()
                .flatMap(customer -> customer.getValue().entrySet().stream()
                        .map(month -> String.format(Locale.ROOT, "%-14s %s %,14.2f", customer.getKey(), month.getKey(), month.getValue())))
                .collect(joining("\n"));
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        List<String> rows = Stream.generate(() -> " customer " + random.nextInt(60) + ";" + LocalDate.of(2024, 1, 1).plusDays(random.nextInt(700))
                + Stream.generate(() -> ";" + BigDecimal.valueOf(random.nextInt(50_000), 2) + " " + random.nextInt(1, 20) + " 0.0" + random.nextInt(10))
                        .limit(random.nextInt(1, 7)).collect(joining())).limit(6000).toList();
        Steady.measure(() -> report(rows).hashCode());
    }
}
