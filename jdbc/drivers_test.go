package jdbc_test

import (
	"database/sql"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/jdbc"
)

// vmWith takes the name of a driver's jar, as Debian's package lib*-java has it.
func vmWith(t *testing.T, driver string) *bromo.VM {
	jar := "/usr/share/java/" + driver + ".jar"
	if _, err := os.Stat(jar); err != nil {
		t.Skipf("install Debian's lib%s-java: %v", driver, err)
	}
	properties := map[string]string{"user.timezone": "America/New_York", "derby.system.home": t.TempDir()}
	own := must(bromo.New(ctx, bromo.Config{ClassPath: []string{jar}, Properties: properties}))
	t.Cleanup(func() { check(own.Close()) })
	return own
}

// Derby refuses nulls of no type and java.time's classes. HSQLDB drops the offset of a timestamp.
func TestOtherDrivers(t *testing.T) {
	at := time.Date(2024, 7, 1, 2, 0, 1, 0, time.FixedZone("", 7*3600))
	for driver, url := range map[string]string{"derby": "jdbc:derby:memory:test;create=true", "hsqldb": "jdbc:hsqldb:mem:test"} {
		t.Run(driver, func(t *testing.T) {
			db := jdbc.Open(vmWith(t, driver), url, nil)
			defer func() { check(db.Close()) }()
			for i, test := range []struct {
				column string
				give   any
				get    string
			}{
				{"int", 7, "7"}, {"varchar(9)", "é🌋", "é🌋"}, {"decimal(9,2)", jdbc.Decimal("19.9"), "19.90"}, {"blob", []byte("ash"), "ash"},
				{"date", at, "2024-07-01T00:00:00Z"}, {"time", at, "0000-01-01T02:00:01Z"}, {"timestamp", at, "2024-06-30T15:00:01-04:00"},
			} {
				if driver == "hsqldb" && test.column == "time" {
					continue // it shifts a LocalTime by the VM's zone, as it does for a Java program
				}
				must(db.Exec(fmt.Sprintf("create table t%d (id int, v %s)", i, test.column)))
				must(db.Exec(fmt.Sprintf("insert into t%d values (1, ?), (2, ?)", i), test.give, nil))
				gives(t, db, test.get, fmt.Sprintf("select v from t%d where id = 1", i))
				gives[any](t, db, nil, fmt.Sprintf("select v from t%d where id = 2", i))
			}
		})
	}
}

func TestReadOnlyIsPutBackAsItWas(t *testing.T) {
	db := jdbc.Open(vmWith(t, "hsqldb"), "jdbc:hsqldb:mem:test", nil)
	defer func() { check(db.Close()) }()
	db.SetMaxOpenConns(1)
	for _, was := range []struct {
		mode     string
		readOnly bool
	}{{"read write", false}, {"read only", true}} {
		must(db.Exec("set session characteristics as transaction " + was.mode))
		tx := must(db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true}))
		gives(t, tx, true, "values (is_readonly_session())")
		check(tx.Commit())
		gives(t, db, was.readOnly, "values (is_readonly_session())")
	}
}
