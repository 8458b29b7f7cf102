package jdbc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/jdbc/internal/java"
)

// conn is a java.sql.Connection. database/sql lets one goroutine at a time use it, with its statements and rows.
type conn struct {
	vm   *bromo.VM
	java java.Connection
	// broken says that it must not go back into the pool.
	broken bool
	// encoded is room for the arguments of a statement.
	encoded []byte
}

func (c *conn) Close() error {
	defer c.java.Release()
	if err := c.java.Close(quietly()); !errors.Is(err, bromo.ErrClosed) {
		return translate(err)
	}
	return nil
}

// failed translates an error, if there is one, and finds out whether the connection has outlived it.
func (c *conn) failed(err error) error {
	if err == nil {
		return nil
	}
	err = translate(err)
	const connectionException = "08"
	if refusal, ok := errors.AsType[*Error](err); ok && strings.HasPrefix(refusal.State, connectionException) || c.isClosed() {
		c.broken = true
	}
	return err
}

func (c *conn) isClosed() bool {
	isClosed, err := c.java.IsClosed(quietly())
	return isClosed || err != nil
}

// unstarted is for the error of a step that changes nothing, which database/sql can try again on another connection.
func (c *conn) unstarted(err error) error {
	if err != nil && c.broken {
		return fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	}
	return err
}

func (c *conn) IsValid() bool { return !c.broken }

func (c *conn) ResetSession(context.Context) error {
	if c.broken {
		return driver.ErrBadConn
	}
	return nil
}

func (c *conn) Ping(ctx context.Context) error {
	var seconds int32 // of which none means no limit
	if deadline, ok := ctx.Deadline(); ok {
		seconds = int32(min(max(time.Until(deadline)/time.Second, 0)+1, math.MaxInt32))
	}
	return c.unstarted(c.watch(ctx, java.Bridge{}, func() error {
		isValid, err := c.java.IsValid(quietly(), seconds)
		if !isValid && err == nil {
			c.broken = true
			return errors.New("jdbc: the connection is not valid")
		}
		return err
	}))
}

const (
	// firstRetry is how soon a statement is cancelled again, since that has no effect until it has started.
	firstRetry = 10 * time.Millisecond
	abortAfter = time.Second
)

// watch makes a call, and stops it if the context ends. The statement may be null. A call that succeeds all the same has had
// its effect, and so gives no error.
func (c *conn) watch(ctx context.Context, statement java.Bridge, call func() error) error {
	if ctx.Done() == nil {
		return c.failed(call())
	} else if err := ctx.Err(); err != nil {
		return err
	}
	returned := make(chan struct{})
	forget := context.AfterFunc(ctx, func() { c.stop(statement, returned) })
	err := call()
	if forget() {
		return c.failed(err)
	}
	returned <- struct{}{} // after which nothing can cancel the next statement in its place
	if c.failed(err) != nil {
		return ctx.Err()
	}
	c.broken = c.broken || c.isClosed()
	return nil
}

// stop ignores errors, since the call's own tells the outcome.
func (c *conn) stop(statement java.Bridge, returned <-chan struct{}) {
	for start, wait := time.Now(), firstRetry; time.Since(start) < abortAfter; wait *= 2 {
		if statement.Object != nil {
			_ = statement.Cancel(quietly())
		}
		select {
		case <-returned:
			return
		case <-time.After(wait):
		}
	}
	_ = java.BridgeAbort(quietly(), c.vm, c.java)
	<-returned
}

// tx holds what is to be put back when a transaction ends.
type tx struct {
	*conn
	isolation   int32 // or unchanged
	wasWritable bool  // and has been made read-only
}

// The values of java.sql.Connection's constants.
const (
	unchanged       = 0
	readUncommitted = 1
	readCommitted   = 2
	repeatableRead  = 4
	serializable    = 8
)

func isolationOf(level sql.IsolationLevel) (int32, error) {
	switch level {
	case sql.LevelDefault:
		return unchanged, nil
	case sql.LevelReadUncommitted:
		return readUncommitted, nil
	case sql.LevelReadCommitted:
		return readCommitted, nil
	case sql.LevelRepeatableRead:
		return repeatableRead, nil
	case sql.LevelSerializable:
		return serializable, nil
	}
	return 0, fmt.Errorf("jdbc: JDBC has no isolation level %s", level)
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	isolation, err := isolationOf(sql.IsolationLevel(options.Isolation))
	if err != nil {
		return nil, err
	}
	t := &tx{conn: c}
	if err := c.watch(ctx, java.Bridge{}, func() error { return t.begin(isolation, options.ReadOnly) }); err != nil {
		t.restore()
		return nil, c.unstarted(err)
	}
	return t, nil
}

func (t *tx) begin(isolation int32, readOnly bool) (err error) {
	if isolation != unchanged {
		if t.isolation, err = t.java.GetTransactionIsolation(quietly()); err == nil {
			err = t.java.SetTransactionIsolation(quietly(), isolation)
		}
	}
	if readOnly && err == nil {
		err = t.makeReadOnly()
	}
	if err != nil {
		return err
	}
	return t.java.SetAutoCommit(quietly(), false)
}

func (t *tx) makeReadOnly() error {
	already, err := t.java.IsReadOnly(quietly())
	if !already && err == nil {
		err = t.java.SetReadOnly(quietly(), true)
		t.wasWritable = err == nil
	}
	return err
}

func (t *tx) Commit() error {
	err := t.failed(t.java.Commit(quietly()))
	if err != nil {
		_ = t.Rollback() // the first error says more
	} else {
		t.restore()
	}
	return err
}

func (t *tx) Rollback() error {
	err := t.failed(t.java.Rollback(quietly()))
	if err != nil {
		t.broken = true // since to restore it would commit
	} else {
		t.restore()
	}
	return err
}

// restore gives up the connection if it fails, which is no fault of the transaction's.
func (t *tx) restore() {
	err := t.java.SetAutoCommit(quietly(), true)
	if t.wasWritable && err == nil {
		err = t.java.SetReadOnly(quietly(), false)
	}
	if t.isolation != unchanged && err == nil {
		err = t.java.SetTransactionIsolation(quietly(), t.isolation)
	}
	if err != nil {
		t.broken = true
	}
}
