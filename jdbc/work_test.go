package jdbc_test

import (
	"database/sql"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/bromo-vm/bromo"
)

// BenchmarkWork prints what testdata/Work.java does. Run it with -benchtime 1x.
func BenchmarkWork(b *testing.B) {
	needH2(b)
	config := bromo.Config{ClassPath: []string{h2}}
	check(bromo.Precompile(config))
	vm = must(bromo.New(ctx, config))
	for b.Loop() {
		for _, rows := range []int{1_000, 100_000, 100_000, 100_000, 100_000, 100_000} {
			work(b, rows)
		}
	}
}

func work(b *testing.B, rows int) {
	db := open(b, "create table t (id bigint primary key, name varchar, price double precision, stock int)")
	defer func() { check(db.Close()) }()
	start, sum := time.Now(), int64(0)
	tx := must(db.Begin())
	insert := must(tx.Prepare("insert into t values (?, ?, ?, ?)"))
	for i := range rows {
		must(insert.Exec(i, "item "+strconv.Itoa(i), float64(i)/4, i%1000))
	}
	check(tx.Commit())
	inserted := time.Now()
	one := must(db.Prepare("select * from t where id = ?"))
	for i := range rows {
		sum += read(must(one.Query(i)))
	}
	found := time.Now()
	for i := range 10 {
		sum += read(must(db.Query("select * from t where stock > " + strconv.Itoa(^i))))
	}
	each := time.Duration(rows)
	fmt.Printf("%d rows: insert %d, find %d, scan %d (sum %d)\n", rows, inserted.Sub(start)/each, found.Sub(inserted)/each, time.Since(found)/each/10, sum)
}

func read(rows *sql.Rows) (sum int64) {
	var row struct {
		id, stock int64
		name      string
		price     float64
	}
	for rows.Next() {
		check(rows.Scan(&row.id, &row.name, &row.price, &row.stock))
		sum += row.id + int64(len(row.name)) + int64(row.price) + row.stock
	}
	check(rows.Err())
	return sum
}
