package jdbc_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/jdbc"
)

const h2 = "/usr/share/java/h2.jar"

var (
	// vm is nil without H2. Its zone is west of Greenwich and has summer time, where careless dates go wrong.
	vm        *bromo.VM
	ctx       = context.Background()
	databases atomic.Int64
)

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "bromo-jdbc"))
	check(os.Setenv("BROMO_CACHE", cache))
	if _, err := os.Stat(h2); err == nil {
		vm = must(bromo.New(ctx, bromo.Config{ClassPath: []string{h2}, Properties: map[string]string{"user.timezone": "America/New_York"}}))
	}
	status := m.Run()
	check(os.RemoveAll(cache))
	os.Exit(status)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func failure[T any](_ T, err error) error { return err }

func needH2(t testing.TB) {
	if vm == nil {
		t.Skip("install Debian's libh2-java: there is no " + h2)
	}
}

// open makes a database, which lasts as long as it has a connection.
func open(t testing.TB, statements ...string) *sql.DB {
	needH2(t)
	db := jdbc.Open(vm, fmt.Sprint("jdbc:h2:mem:test", databases.Add(1)), map[string]string{"user": "sa", "password": "sésame"})
	t.Cleanup(func() { check(db.Close()) })
	for _, statement := range statements {
		must(db.Exec(statement))
	}
	return db
}

type querier interface {
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

func gives[T any](t *testing.T, db querier, want T, query string, args ...any) {
	t.Helper()
	var got T
	if err := db.QueryRowContext(ctx, query, args...).Scan(&got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s gave %#v, %v; want %#v", query, got, err, want)
	}
}

func refused(t *testing.T, err error, state string) *jdbc.Error {
	t.Helper()
	e, ok := errors.AsType[*jdbc.Error](err)
	if !ok || e.SQLState() != state {
		t.Fatalf("got %v, want SQLSTATE %s", err, state)
	}
	return e
}

func TestValuesComeBack(t *testing.T) {
	db, large := open(t), bytes.Repeat([]byte{0, 0xff, 7}, 100_000)
	for i, test := range []struct {
		column    string
		give, get any
	}{
		{"boolean", true, true}, {"boolean", false, false},
		{"tinyint", int8(-128), int64(-128)}, {"int", 0, int64(0)}, {"bigint", int64(math.MinInt64), int64(math.MinInt64)},
		{"double precision", math.Inf(-1), math.Inf(-1)}, {"double precision", 0.1, 0.1}, {"real", float32(1.5), 1.5},
		{"varchar", "", ""}, {"varchar", "a\x00é🌋'; --", "a\x00é🌋'; --"}, {"clob", strings.Repeat("é", 70_000), strings.Repeat("é", 70_000)},
		{"varbinary", []byte{}, []byte{}}, {"varbinary", []byte(nil), nil}, {"blob", large, large},
		{"numeric(40,20)", jdbc.Decimal("1e-20"), "0.00000000000000000001"}, {"numeric(9,2)", "19.90", "19.90"},
		{"numeric(20)", uint64(math.MaxUint64), "18446744073709551615"}, {"numeric(40)", new(big.Int).Lsh(big.NewInt(1), 100), "1267650600228229401496703205376"},
		{"numeric(20)", uint(1 << 63), "9223372036854775808"},
		{"uuid", "123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000"},
		{"int", sql.NullInt32{Int32: 4, Valid: true}, int64(4)}, {"varchar", (*string)(nil), nil},
	} {
		must(db.Exec(fmt.Sprintf("create table t%d (id int, v %s)", i, test.column)))
		must(db.Exec(fmt.Sprintf("insert into t%d values (1, ?), (2, ?)", i), test.give, nil))
		gives(t, db, test.get, fmt.Sprintf("select v from t%d where id = 1", i))
		gives[any](t, db, nil, fmt.Sprintf("select v from t%d where id = 2", i))
	}
}

func TestTimes(t *testing.T) {
	db, java := open(t), time.FixedZone("", 7*3600)
	for i, test := range []struct {
		column string
		give   time.Time
		get    string
	}{
		{"timestamp(9) with time zone", time.Date(2024, 2, 29, 1, 2, 3, 456789012, java), "2024-02-29T01:02:03.456789012+07:00"},
		{"timestamp with time zone", time.Time{}, "0001-01-01T00:00:00Z"},
		{"timestamp", time.Date(2024, 7, 1, 12, 0, 0, 0, time.UTC), "2024-07-01T08:00:00-04:00"},
		{"timestamp", time.Date(1960, 1, 1, 12, 0, 0, 5e8, java), "1960-01-01T00:00:00.5-05:00"},
		{"date", time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC), "2024-01-02T00:00:00Z"},
		{"date", time.Date(1500, 3, 1, 1, 0, 0, 0, java), "1500-03-01T00:00:00Z"},
		{"time", time.Date(2024, 1, 2, 23, 59, 1, 0, java), "0000-01-01T23:59:01Z"},
		{"time with time zone", time.Date(2024, 1, 2, 23, 59, 1, 0, java), "0000-01-01T23:59:01+07:00"},
	} {
		must(db.Exec(fmt.Sprintf("create table t%d (v %s)", i, test.column)))
		must(db.Exec(fmt.Sprintf("insert into t%d values (?), (null)", i), test.give))
		gives(t, db, test.get, fmt.Sprintf("select v from t%d where v = ?", i), test.give)
		gives(t, db, sql.NullTime{}, fmt.Sprintf("select v from t%d where v is null", i))
	}
}

func TestBadArguments(t *testing.T) {
	db := open(t)
	statement := must(db.Prepare("select cast(? as int) + cast(? as int)"))
	check(statement.QueryRow(1, 2).Scan(new(int)))
	for words, args := range map[string][]any{
		"is not set": {1}, "parameterIndex": {1, 2, 3}, "has a name": {sql.Named("a", 1)}, "argument 2: the string is not valid": {1, "\xff"},
		"NumberFormatException": {jdbc.Decimal("one"), 1}, "unsupported type": {struct{}{}, 1},
	} {
		if err := statement.QueryRow(args...).Err(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%v gave %v, want %q", args, err, words)
		}
	}
}

func TestResults(t *testing.T) {
	db := open(t, "create table t (made timestamp default now(), id bigint generated by default as identity (start with 41) primary key, n int)",
		"create table keyless (n int)")
	for _, test := range []struct{ statement, want string }{
		{"insert into t (n) values (1)", "1 41"}, {"/* two */ -- rows\n INSERT into t (n) values (2), (3)", "2 43"},
		{"update t set n = 0", "3 none"}, {"insert into keyless values (1)", "1 none"}, {"select * from t", "0 none"}, {"drop table t", "0 none"},
	} {
		result := must(db.Exec(test.statement))
		key, err := result.LastInsertId()
		got := fmt.Sprint(must(result.RowsAffected()), key)
		if err != nil {
			got = fmt.Sprint(must(result.RowsAffected()), " none")
		}
		if got != test.want {
			t.Errorf("%s gave %s, want %s", test.statement, got, test.want)
		}
	}
	if err := db.QueryRow("insert into keyless values (2)").Scan(); !errors.Is(err, sql.ErrNoRows) {
		t.Errorf("a query with no result set gave %v", err)
	}
	gives(t, db, 2, "select count(*) from keyless")
}

func TestEveryRowComesOnce(t *testing.T) {
	statement := must(open(t).Prepare("select x, repeat('é', mod(x, 90)) from system_range(1, ?)"))
	for _, count := range []int{0, 1, 3, 4, 5, 20, 21, 5000} {
		rows, seen := must(statement.Query(count)), 0
		for rows.Next() {
			var n int
			var text string
			if check(rows.Scan(&n, &text)); n != seen+1 || text != strings.Repeat("é", n%90) {
				t.Fatalf("row %d is %d, %q", seen+1, n, text)
			}
			seen++
		}
		if seen != count || rows.Err() != nil || rows.NextResultSet() {
			t.Errorf("got %d rows of %d, %v", seen, count, rows.Err())
		}
	}
}

func TestRowsBeforeAnErrorArrive(t *testing.T) {
	rows, seen := must(open(t, "set lazy_query_execution true").Query("select 1 / (10 - x) from system_range(1, 20)")), 0
	for rows.Next() {
		seen++
	}
	if _ = refused(t, rows.Err(), "22012"); seen != 9 {
		t.Errorf("got %d rows", seen)
	}
}

func TestAStatementRunsWhileItsRowsAreOpen(t *testing.T) {
	tx := must(open(t).Begin())
	statement, sum := must(tx.Prepare("select x from system_range(?, 30)")), 0
	rows := must(statement.Query(1))
	for rows.Next() {
		var outer, inner int
		check(rows.Scan(&outer))
		check(statement.QueryRow(outer).Scan(&inner))
		sum += inner
	}
	if check(errors.Join(rows.Err(), tx.Commit())); sum != 465 {
		t.Errorf("the sum is %d", sum)
	}
}

func TestColumnTypes(t *testing.T) {
	db := open(t, `create table t (id int not null, name varchar(20), price numeric(9,2) not null, data varbinary(5), at timestamp, ok boolean)`)
	rows := must(db.Query(`select id, name as "é", price, data, at, ok from t`))
	defer func() { check(rows.Close()) }()
	var got []string
	for _, c := range must(rows.ColumnTypes()) {
		nullable, _ := c.Nullable()
		length, _ := c.Length()
		precision, scale, _ := c.DecimalSize()
		got = append(got, fmt.Sprint(c.Name(), " ", c.DatabaseTypeName(), " ", c.ScanType(), nullable, length, precision, scale))
	}
	if want := []string{
		"ID INTEGER int64 false 0 0 0", "é CHARACTER VARYING sql.NullString true 20 0 0", "PRICE NUMERIC string false 0 9 2",
		"DATA BINARY VARYING []uint8 true 5 0 0", "AT TIMESTAMP sql.NullTime true 0 0 0", "OK BOOLEAN sql.NullBool true 0 0 0",
	}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAStatementFollowsItsTable(t *testing.T) {
	db := open(t, "create table t (a int, b int)")
	statement := must(db.Prepare("select * from t"))
	for _, step := range [][2]string{{"commit", "[A B]"}, {"commit", "[A B]"}, {"alter table t rename column b to c", "[A C]"}, {"alter table t drop a", "[C]"}} {
		must(db.Exec(step[0]))
		rows := must(statement.Query())
		names := must(rows.Columns())
		if check(rows.Close()); fmt.Sprint(names) != step[1] {
			t.Errorf("after %s the columns are %v", step[0], names)
		}
		clear(names) // which are the caller's
	}
}

func TestErrors(t *testing.T) {
	db := open(t, "create table t (id int primary key)", "insert into t values (1)")
	e := refused(t, failure(db.Exec("insert into t values (?)", 1)), "23505")
	if e.Code != 23505 || !e.Exception.InstanceOf("java.sql.SQLIntegrityConstraintViolationException") {
		t.Errorf("got %d, %s", e.Code, e.Exception.Class)
	}
	_ = refused(t, failure(db.Prepare("selec 1")), "42001")
	_ = refused(t, db.QueryRow("select '🌋' || char(55296)").Scan(new(string)), "22021")
	_ = refused(t, jdbc.Open(vm, "jdbc:nothing:", nil).Ping(), "08001")
	_ = refused(t, jdbc.Open(vm, fmt.Sprint("jdbc:h2:mem:test", databases.Load()), map[string]string{"user": "sa"}).Ping(), "28000")
	if err := jdbc.Open(nil, "jdbc:h2:mem:", nil).Ping(); err == nil {
		t.Error("no VM was needed")
	}
	if gives(t, db, 1, "select count(*) from t"); db.Stats().OpenConnections != 1 {
		t.Errorf("the pool is %+v", db.Stats())
	}
}

func TestTransactions(t *testing.T) {
	db := open(t, "create table t (n int)")
	const count, level = "select count(*) from t", "select isolation_level from information_schema.sessions where session_id = session_id()"
	tx := must(db.Begin())
	must(tx.Exec("insert into t values (1)"))
	gives(t, db, 0, count)
	check(tx.Rollback())
	gives(t, db, 0, count)

	conn := must(db.Conn(ctx))
	defer func() { check(conn.Close()) }()
	for _, isolation := range []sql.IsolationLevel{sql.LevelReadUncommitted, sql.LevelReadCommitted, sql.LevelRepeatableRead, sql.LevelSerializable} {
		tx := must(conn.BeginTx(ctx, &sql.TxOptions{Isolation: isolation}))
		gives(t, tx, strings.ToUpper(isolation.String()), level)
		must(tx.Exec("insert into t values (1)"))
		check(tx.Commit())
		gives(t, conn, "READ COMMITTED", level)
	}
	tx = must(conn.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}))
	gives(t, tx, 4, count)
	must(db.Exec("insert into t values (1)"))
	gives(t, tx, 4, count)
	check(tx.Commit())
	must(conn.ExecContext(ctx, "insert into t values (1)")) // which commits by itself again
	gives(t, db, 6, count)
	if _, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelLinearizable}); err == nil {
		t.Error("an unknown level was taken")
	}
}

func TestAStatementCommitsWhateverTheURLSays(t *testing.T) {
	db := open(t, "create table t (n int)")
	other := jdbc.Open(vm, fmt.Sprint("jdbc:h2:mem:test", databases.Load(), ";AUTOCOMMIT=OFF"), map[string]string{"user": "sa", "password": "sésame"})
	must(other.Exec("insert into t values (1)"))
	check(other.Close())
	gives(t, db, 1, "select count(*) from t")
}

func TestCancelling(t *testing.T) {
	needH2(t)
	db := jdbc.Open(vm, "jdbc:h2:"+t.TempDir()+"/on disk", nil) // whose file an interrupt would close
	defer func() { check(db.Close()) }()
	conn := must(db.Conn(ctx))
	defer func() { check(conn.Close()) }()
	must(conn.ExecContext(ctx, "create table t (n bigint)"))
	endless := must(conn.PrepareContext(ctx, "insert into t select sum(mod(x, 7)) from system_range(1, 1e15)"))
	for _, patience := range []time.Duration{0, 10 * time.Microsecond, 100 * time.Microsecond, time.Millisecond, 30 * time.Millisecond} {
		brief, cancel := context.WithTimeout(ctx, patience)
		if _, err := endless.ExecContext(brief); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("after %v: %v", patience, err)
		}
		cancel()
		gives(t, conn, 3001, "select sum(mod(x, 7)) - 2 from system_range(1, 1000)")
	}
	brief, cancel := context.WithCancel(ctx)
	tx := must(db.BeginTx(brief, nil))
	must(tx.Exec("insert into t values (1)"))
	if cancel(); tx.Commit() == nil {
		t.Error("a cancelled transaction was committed")
	}
	must(conn.ExecContext(ctx, "insert into t values (2)"))
	gives(t, conn, 2, "select sum(n) from t")
}

func TestALateCancellationSparesTheNextRun(t *testing.T) {
	db := open(t, "create alias sleep for 'java.lang.Thread.sleep(long)'")
	db.SetMaxOpenConns(1)
	const query = "select max(x), sleep(?) from system_range(1, ?) where x > 0" // H2 looks for a cancellation only every so many rows
	prepared := must(db.Prepare(query))
	for _, run := range []func(context.Context, ...any) (sql.Result, error){
		prepared.ExecContext, func(ctx context.Context, args ...any) (sql.Result, error) {
			return db.ExecContext(ctx, query+" ", args...)
		},
	} {
		brief, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		_, _ = run(brief, 50, 1) // which may end either way
		cancel()
		if _, err := run(ctx, 0, 10_000); err != nil {
			t.Error(err)
		}
	}
}

func TestAPoolLeavesNothingBehind(t *testing.T) {
	db := open(t, "create table t (worker int, n int)")
	db.SetMaxOpenConns(6)
	insert, before := must(db.Prepare("insert into t values (?, ?)")), runtime.NumGoroutine()
	var workers sync.WaitGroup
	for worker := range 20 {
		workers.Go(func() {
			for n := range 20 {
				tx := must(db.BeginTx(t.Context(), nil))
				must(tx.Stmt(insert).ExecContext(t.Context(), worker, n))
				gives(t, tx, n+1, "select count(*) from t where worker = ?", worker)
				check(tx.Commit())
			}
		})
	}
	workers.Wait()
	gives(t, db, db.Stats().OpenConnections, "select count(*) from information_schema.sessions")
	for start := time.Now(); runtime.NumGoroutine() > before+4; time.Sleep(time.Millisecond) { // some may be the VM's own
		if time.Since(start) > time.Minute {
			t.Fatalf("%d goroutines have become %d", before, runtime.NumGoroutine())
		}
	}
}

func TestAClosedConnectionIsReplaced(t *testing.T) {
	db := open(t)
	keeper := must(db.Conn(ctx))
	defer func() { check(keeper.Close()) }()
	var session int
	check(db.QueryRow("select session_id()").Scan(&session))
	gives(t, keeper, true, "select abort_session(?)", session)
	gives(t, db, true, "select session_id() <> ?", session)
}

func TestARegisteredDriverAndItsVM(t *testing.T) {
	needH2(t)
	own, name := must(bromo.New(ctx, bromo.Config{ClassPath: []string{h2}})), fmt.Sprint("h2-", databases.Add(1))
	sql.Register(name, jdbc.Driver{VM: own})
	db := must(sql.Open(name, "jdbc:h2:mem:"))
	gives(t, db, 2, "select 1 + 1")
	check(own.Close())
	if err := db.Ping(); !errors.Is(err, bromo.ErrClosed) {
		t.Errorf("got %v", err)
	}
	check(db.Close())
}
