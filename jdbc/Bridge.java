package bromo.jdbc;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.sql.*;
import java.time.*;
import java.util.Arrays;
import java.util.Objects;
import java.util.Properties;

/**
 * A prepared statement, as the Go driver sees it. Its arguments and rows pass as bytes, many values at a time.
 * values.go describes the encoding.
 */
public final class Bridge {
    private static final byte NULL = 0, FALSE = 1, TRUE = 2, INTEGER = 3, FLOAT = 4, TEXT = 5, BYTES = 6, INSTANT = 7, DECIMAL = 8;
    // These are only ways to read a column.
    private static final byte BOOLEAN = 9, DATE = 10, CLOCK = 11, ZONED_CLOCK = 12, LOCAL_INSTANT = 13;
    // What follows a row, or the start of a batch.
    private static final byte ROW = 0, MORE = 1, END = 2, END_OF_ALL = 3;

    // A batch is small at first, since a caller may want only one row.
    private static final int FIRST_BATCH = 4, LARGEST_BATCH = 1024, BATCH_BYTES = 32 << 10;

    private final Connection connection;
    private final String sql;
    private final boolean inserts, hasOneResult;
    private volatile PreparedStatement statement;
    private volatile boolean wasCancelled;
    private boolean returnsKeys;
    // These say that the driver has refused a null of no type, and to read java.time's classes.
    private boolean needsTypedNulls, readsOldTimes;

    private ResultSet rows;
    private byte[] kinds = {};
    private String[] names = {}; // that Go has been told
    private int batch;
    private SQLException pending; // for after the rows that came before it
    private ByteBuffer out = allocate(256);

    public static Connection connect(String url, Properties properties) throws SQLException {
        Connection connection = DriverManager.getConnection(url, properties);
        try {
            connection.setAutoCommit(true); // whatever the URL says, since database/sql commits only its own transactions
        } catch (SQLException e) {
            try (connection) { throw e; }
        }
        return connection;
    }

    public static void abort(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }

    public Bridge(Connection connection, String sql, boolean inserts, boolean isUpdate) throws SQLException {
        this.connection = connection;
        this.sql = sql;
        DatabaseMetaData database = connection.getMetaData();
        this.inserts = inserts && database.supportsGetGeneratedKeys();
        hasOneResult = !database.supportsMultipleResultSets();
        prepare(isUpdate);
    }

    /**
     * Some drivers take the rows of INSERT ... RETURNING for keys, so a query must not ask for those. And H2 keeps a cancellation
     * that came too late for the next run of the same text, unless that is prepared again while the old statement is open.
     */
    private void prepare(boolean isUpdate) throws SQLException {
        boolean wantsKeys = inserts && isUpdate;
        PreparedStatement old = statement;
        if (old == null || wasCancelled || returnsKeys != wantsKeys) {
            statement = wantsKeys ? connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS) : connection.prepareStatement(sql);
            returnsKeys = wantsKeys;
            wasCancelled = false;
            if (old != null) old.close();
        }
    }

    public void cancel() throws SQLException {
        wasCancelled = true;
        statement.cancel();
    }

    public void close() throws SQLException {
        try {
            prepare(returnsKeys);
        } catch (SQLException invalid) {
            // Then nobody can run it again.
        }
        statement.close();
    }

    /** Returns the count of rows, and the last key or null. */
    public byte[] update(byte[] arguments) throws SQLException {
        prepare(true);
        bind(arguments);
        out.clear();
        if (statement.execute()) {
            rows = statement.getResultSet();
            closeRows();
            putInteger(0);
        } else {
            putInteger(Math.max(statement.getUpdateCount(), 0));
        }
        if (returnsKeys) putLastKey(); else put(NULL);
        return take();
    }

    private void putLastKey() throws SQLException {
        try (ResultSet keys = statement.getGeneratedKeys()) {
            Object last = null;
            if (keys != null && keys.next()) {
                int column = keyColumn(keys.getMetaData());
                do last = column == 0 ? null : keys.getObject(column); while (keys.next());
            }
            if (last instanceof Long || last instanceof Integer || last instanceof Short || last instanceof Byte) {
                putInteger(((Number) last).longValue());
            } else if (last instanceof Number) { // which Go takes if it is an int64
                putText(last.toString());
            } else {
                put(NULL);
            }
        }
    }

    private static int keyColumn(ResultSetMetaData columns) throws SQLException {
        int count = columns.getColumnCount();
        for (int i = 1; i <= count && count > 1; i++) {
            if (columns.isAutoIncrement(i)) return i;
        }
        return count == 1 ? 1 : 0;
    }

    /** Returns the count of the columns, the name of each or null if that is as before, and the first batch. */
    public byte[] query(byte[] arguments) throws SQLException {
        prepare(false);
        bind(arguments);
        seekRows(statement.execute());
        return firstBatch();
    }

    /** Is query for the next result set, or returns null. */
    public byte[] nextResult() throws SQLException {
        return rows != null && seekRows(statement.getMoreResults()) ? firstBatch() : null;
    }

    private boolean seekRows(boolean hasRows) throws SQLException {
        while (!hasRows && statement.getUpdateCount() != -1) hasRows = statement.getMoreResults();
        rows = hasRows ? statement.getResultSet() : null;
        return rows != null;
    }

    private byte[] firstBatch() throws SQLException {
        ResultSetMetaData columns = rows == null ? null : rows.getMetaData();
        String[] before = names, now = new String[rows == null ? 0 : columns.getColumnCount()];
        names = new String[0]; // in case this fails
        kinds = new byte[now.length];
        out.clear();
        putInteger(now.length);
        for (int i = 0; i < now.length; i++) {
            kinds[i] = kindOf(columns, i + 1);
            now[i] = Objects.requireNonNullElse(columns.getColumnLabel(i + 1), "");
            putText(now.length == before.length && now[i].equals(before[i]) ? null : now[i]);
        }
        batch = FIRST_BATCH;
        pending = null;
        byte[] reply = putRows();
        names = now;
        return reply;
    }

    public byte[] nextBatch() throws SQLException {
        if (pending != null) throw pending;
        out.clear();
        batch = Math.min(batch * 4, LARGEST_BATCH);
        return putRows();
    }

    private byte[] putRows() {
        int whole = out.position();
        try {
            for (int n = 0; n < batch && (n == 0 || whole < BATCH_BYTES); n++, whole = out.position()) {
                if (rows == null || !rows.next()) {
                    put(hasOneResult ? END_OF_ALL : END);
                    return take();
                }
                put(ROW);
                for (int i = 0; i < kinds.length; i++) putValue(kinds[i], i + 1);
            }
        } catch (SQLException e) {
            pending = e;
            out.position(whole);
        }
        put(MORE);
        return take();
    }

    public void closeRows() throws SQLException {
        ResultSet open = rows;
        rows = null;
        if (open != null) open.close();
    }

    /** Returns for each column its type's name, kind, JDBC type, nullability, precision and scale. */
    public byte[] describe() throws SQLException {
        out.clear();
        for (int i = 1; i <= kinds.length; i++) {
            ResultSetMetaData columns = rows.getMetaData();
            putText(columns.getColumnTypeName(i));
            putInteger(kinds[i - 1]);
            putInteger(columns.getColumnType(i));
            putInteger(columns.isNullable(i));
            putInteger(columns.getPrecision(i));
            putInteger(columns.getScale(i));
        }
        return take();
    }

    private static byte kindOf(ResultSetMetaData columns, int i) throws SQLException {
        return switch (columns.getColumnType(i)) {
            case Types.BOOLEAN -> BOOLEAN;
            case Types.BIT -> columns.getPrecision(i) <= 1 ? BOOLEAN : TEXT;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> INTEGER;
            case Types.BIGINT -> columns.isSigned(i) ? INTEGER : TEXT;
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> FLOAT;
            case Types.BINARY -> "UUID".equalsIgnoreCase(columns.getColumnTypeName(i)) ? TEXT : BYTES;
            case Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB, Types.JAVA_OBJECT -> BYTES;
            case Types.DATE -> DATE;
            case Types.TIME -> CLOCK;
            case Types.TIME_WITH_TIMEZONE -> ZONED_CLOCK;
            case Types.TIMESTAMP -> LOCAL_INSTANT;
            case Types.TIMESTAMP_WITH_TIMEZONE -> INSTANT;
            default -> TEXT;
        };
    }

    private void putValue(byte kind, int i) throws SQLException {
        switch (kind) {
            case INTEGER -> {
                long n = rows.getLong(i);
                if (n == 0 && rows.wasNull()) put(NULL); else putInteger(n);
            }
            case FLOAT -> {
                double x = rows.getDouble(i);
                if (x == 0 && rows.wasNull()) put(NULL); else room(9).put(FLOAT).putDouble(x);
            }
            case BOOLEAN -> put(rows.getBoolean(i) ? TRUE : rows.wasNull() ? NULL : FALSE);
            case TEXT -> putText(rows.getString(i));
            case BYTES -> putBytes(BYTES, rows.getBytes(i));
            default -> putInstant(readTime(kind, i));
        }
    }

    private OffsetDateTime readTime(byte kind, int i) throws SQLException {
        return switch (kind) {
            case ZONED_CLOCK -> rows.getObject(i, OffsetTime.class) instanceof OffsetTime t ? t.atDate(dayZero()) : null;
            case INSTANT -> rows.getObject(i, OffsetDateTime.class);
            default -> {
                Object time = readLocalTime(kind, i);
                if (time instanceof LocalDate d) yield d.atStartOfDay().atOffset(ZoneOffset.UTC);
                if (time instanceof LocalTime t) yield t.atOffset(ZoneOffset.UTC).atDate(dayZero());
                yield time instanceof LocalDateTime t ? t.atOffset(ZoneId.systemDefault().getRules().getOffset(t)) : null;
            }
        };
    }

    private Object readLocalTime(byte kind, int i) throws SQLException {
        if (!readsOldTimes) {
            try {
                if (kind == DATE) return rows.getObject(i, LocalDate.class);
                return kind == CLOCK ? rows.getObject(i, LocalTime.class) : rows.getObject(i, LocalDateTime.class);
            } catch (SQLException refused) {
                readsOldTimes = true;
            }
        }
        return switch (kind) {
            case DATE -> rows.getDate(i) instanceof Date d ? d.toLocalDate() : null;
            case CLOCK -> rows.getTime(i) instanceof Time t ? t.toLocalTime() : null;
            default -> rows.getTimestamp(i) instanceof Timestamp t ? t.toLocalDateTime() : null;
        };
    }

    /** Is the day that Go gives a time which it has parsed with no date. */
    private static LocalDate dayZero() {
        return LocalDate.of(0, 1, 1);
    }

    private void bind(byte[] arguments) throws SQLException {
        PreparedStatement s = statement;
        s.clearParameters();
        ByteBuffer in = ByteBuffer.wrap(arguments).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 1; in.hasRemaining(); i++) {
            switch (in.get()) {
                case NULL -> setNull(i);
                case FALSE -> s.setBoolean(i, false);
                case TRUE -> s.setBoolean(i, true);
                case INTEGER -> s.setLong(i, in.getLong());
                case FLOAT -> s.setDouble(i, in.getDouble());
                case TEXT -> s.setString(i, getText(in));
                case DECIMAL -> s.setBigDecimal(i, new BigDecimal(getText(in)));
                case BYTES -> {
                    byte[] bytes = new byte[in.getInt()];
                    in.get(bytes);
                    s.setBytes(i, bytes);
                }
                default -> {
                    Instant instant = Instant.ofEpochSecond(in.getLong(), in.getInt());
                    setTime(i, instant.atOffset(ZoneOffset.ofTotalSeconds(in.getInt())));
                }
            }
        }
    }

    /** Asks for the parameter's type only if it must, since that can take a round trip. */
    private void setNull(int i) throws SQLException {
        if (!needsTypedNulls) {
            try {
                statement.setNull(i, Types.NULL);
                return;
            } catch (SQLException refused) {
                needsTypedNulls = true;
            }
        }
        statement.setNull(i, typeOfParameter(i));
    }

    /**
     * Keeps the date or the clock of a time where only that is wanted, as converting between zones would not. A timestamp goes
     * in the zone that it is read in, since some drivers drop its offset.
     */
    private void setTime(int i, OffsetDateTime time) throws SQLException {
        Object fitted = switch (typeOfParameter(i)) {
            case Types.DATE -> time.toLocalDate();
            case Types.TIME -> time.toLocalTime();
            case Types.TIME_WITH_TIMEZONE -> time.toOffsetTime();
            case Types.TIMESTAMP -> time.atZoneSameInstant(ZoneId.systemDefault()).toOffsetDateTime();
            default -> time;
        };
        try {
            statement.setObject(i, fitted);
        } catch (SQLException refused) { // as by a driver that does not know java.time
            if (fitted instanceof LocalDate d) statement.setDate(i, Date.valueOf(d));
            else if (fitted instanceof LocalTime t) statement.setTime(i, Time.valueOf(t));
            else statement.setTimestamp(i, Timestamp.valueOf(LocalDateTime.ofInstant(time.toInstant(), ZoneId.systemDefault())));
        }
    }

    /** Returns Types.NULL if the driver does not tell. */
    private int typeOfParameter(int i) {
        try {
            return statement.getParameterMetaData().getParameterType(i);
        } catch (SQLException untold) {
            return Types.NULL;
        }
    }

    private static String getText(ByteBuffer in) {
        int length = in.getInt(), start = in.position();
        in.position(start + length);
        return new String(in.array(), start, length, StandardCharsets.UTF_8);
    }

    private static ByteBuffer allocate(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer room(int size) {
        if (out.remaining() < size) out = allocate(Math.max(Math.addExact(out.position(), size), out.capacity() * 2)).put(out.flip());
        return out;
    }

    private byte[] take() {
        byte[] taken = Arrays.copyOf(out.array(), out.position());
        if (out.capacity() > 4 * BATCH_BYTES) out = allocate(256);
        return taken;
    }

    private void put(byte tag) {
        room(1).put(tag);
    }

    private void putInteger(long n) {
        room(9).put(INTEGER).putLong(n);
    }

    private void putText(String text) throws SQLException {
        for (int i = 0; text != null && i < text.length(); i++) { // or getBytes would put a question mark
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new SQLDataException("the text has half of a surrogate pair", "22021");
            }
        }
        putBytes(TEXT, text == null ? null : text.getBytes(StandardCharsets.UTF_8));
    }

    private void putBytes(byte tag, byte[] bytes) {
        if (bytes == null) put(NULL); else room(5 + bytes.length).put(tag).putInt(bytes.length).put(bytes);
    }

    private void putInstant(OffsetDateTime time) {
        if (time == null) put(NULL);
        else room(17).put(INSTANT).putLong(time.toEpochSecond()).putInt(time.getNano()).putInt(time.getOffset().getTotalSeconds());
    }
}
