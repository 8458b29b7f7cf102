package jdbc

import (
	"context"
	"database/sql/driver"
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/bromo-vm/bromo/jdbc/internal/java"
)

// statement is a Bridge.
type statement struct {
	conn   *conn
	sql    string
	bridge java.Bridge
	names  []string // of the columns of its latest result
	// hasRows says that its rows are open, which running it again or closing it would spoil. It then closes with them if it is spent.
	hasRows, isSpent bool
}

func (c *conn) Prepare(sql string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), sql)
}

func (c *conn) PrepareContext(ctx context.Context, sql string) (driver.Stmt, error) {
	return c.prepare(ctx, sql, true)
}

func (c *conn) prepare(ctx context.Context, sql string, isUpdate bool) (*statement, error) {
	s := &statement{conn: c, sql: sql}
	return s, c.unstarted(c.watch(ctx, java.Bridge{}, func() (err error) {
		s.bridge, err = java.NewBridge(quietly(), c.vm, c.java, sql, inserts(sql), isUpdate)
		return err
	}))
}

// inserts reports whether a statement may generate keys. Some drivers rewrite any that they are asked for keys of.
func inserts(sql string) bool {
	for {
		switch sql = strings.TrimLeftFunc(sql, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }); {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			starts := func(word string) bool { return len(sql) > len(word) && strings.EqualFold(sql[:len(word)], word) }
			return starts("insert") || starts("merge") || starts("replace")
		}
	}
}

func (c *conn) ExecContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.prepare(ctx, sql, true)
	if err != nil {
		return nil, err
	}
	defer func() { _ = s.Close() }() // which cannot undo what it has done
	return s.ExecContext(ctx, args)
}

func (c *conn) QueryContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.prepare(ctx, sql, false)
	if err != nil {
		return nil, err
	}
	defer func() { _ = s.Close() }() // which waits for the rows, or else follows an error
	return s.QueryContext(ctx, args)
}

func (s *statement) Close() error {
	if s.isSpent = true; s.hasRows {
		return nil
	}
	defer s.bridge.Release()
	return s.conn.failed(s.bridge.Close(quietly()))
}

// NumInput leaves the count to the database, since to ask for it can take a round trip.
func (s *statement) NumInput() int { return -1 }

func (s *statement) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), numbered(args))
}

func (s *statement) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), numbered(args))
}

func numbered(args []driver.Value) (named []driver.NamedValue) {
	for i, value := range args {
		named = append(named, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	return named
}

// execute runs one of the bridge's methods that take arguments.
func (s *statement) execute(ctx context.Context, method func(java.Bridge, context.Context, []byte) ([]byte, error), args []driver.NamedValue) (reply decoder, err error) {
	encoded, err := encode(s.conn.encoded[:0], args)
	if err != nil {
		return nil, err
	}
	const mostKept = 64 << 10
	if cap(encoded) <= mostKept {
		s.conn.encoded = encoded
	}
	err = s.conn.watch(ctx, s.bridge, func() (err error) {
		reply, err = method(s.bridge, quietly(), encoded)
		return err
	})
	return reply, err
}

func (s *statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	if s.hasRows {
		return s.conn.ExecContext(ctx, s.sql, args)
	}
	reply, err := s.execute(ctx, java.Bridge.Update, args)
	if err != nil {
		return nil, err
	}
	return result{reply.integer(), reply.value()}, nil
}

func (s *statement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	if s.hasRows {
		return s.conn.QueryContext(ctx, s.sql, args)
	}
	reply, err := s.execute(ctx, java.Bridge.Query, args)
	if err != nil {
		return nil, err
	}
	r := &rows{ctx: ctx, statement: s}
	r.start(reply)
	s.hasRows = true
	return r, nil
}

type result struct {
	count int64
	key   driver.Value
}

func (r result) RowsAffected() (int64, error) { return r.count, nil }

func (r result) LastInsertId() (int64, error) {
	switch key := r.key.(type) {
	case int64:
		return key, nil
	case string:
		return strconv.ParseInt(key, 10, 64)
	}
	return 0, errors.New("jdbc: the statement generated no integer key")
}
