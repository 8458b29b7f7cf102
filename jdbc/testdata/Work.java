import java.sql.*;

/** Does in Java what BenchmarkWork does through database/sql, and prints the nanoseconds that a row takes in each round. */
public class Work {
    public static void main(String[] args) throws SQLException {
        for (int rows : new int[] {1_000, 100_000}) {
            for (int round = 0; round < (rows > 1_000 ? 5 : 1); round++) work(rows);
        }
    }

    static void work(int rows) throws SQLException {
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:")) {
            db.createStatement().execute("create table t (id bigint primary key, name varchar, price double precision, stock int)");
            long start = System.nanoTime(), sum = 0;
            db.setAutoCommit(false);
            PreparedStatement insert = db.prepareStatement("insert into t values (?, ?, ?, ?)");
            for (int i = 0; i < rows; i++) {
                insert.setLong(1, i);
                insert.setString(2, "item " + i);
                insert.setDouble(3, i / 4.0);
                insert.setLong(4, i % 1000);
                insert.executeUpdate();
            }
            db.commit();
            db.setAutoCommit(true);
            long inserted = System.nanoTime();
            PreparedStatement one = db.prepareStatement("select * from t where id = ?");
            for (int i = 0; i < rows; i++) {
                one.setLong(1, i);
                sum += read(one);
            }
            long found = System.nanoTime();
            for (int i = 0; i < 10; i++) sum += read(db.prepareStatement("select * from t where stock > " + ~i));
            long scanned = System.nanoTime();
            System.out.printf("%d rows: insert %d, find %d, scan %d (sum %d)%n", rows,
                    (inserted - start) / rows, (found - inserted) / rows, (scanned - found) / rows / 10, sum);
        }
    }

    static long read(PreparedStatement query) throws SQLException {
        long sum = 0;
        try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) sum += rows.getLong(1) + rows.getString(2).length() + (long) rows.getDouble(3) + rows.getLong(4);
        }
        return sum;
    }
}
