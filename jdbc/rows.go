package jdbc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"
)

// What follows a row, or the start of a batch.
const (
	anotherRow = iota
	anotherBatch
	noMoreRows
	noMoreResults
)

// rows reads the result sets of a statement, a batch of rows at a time.
type rows struct {
	ctx       context.Context
	statement *statement
	batch     decoder
	columns   []column // once they have been asked for

	// sought says that Java has moved on to the next result set. That has then given following, or nil, or failure.
	sought    bool
	following decoder
	failure   error
}

// start takes the reply that opens a result set.
func (r *rows) start(reply decoder) {
	s := r.statement
	if count := int(reply.integer()); count != len(s.names) {
		s.names = make([]string, count)
	}
	for i := range s.names {
		if name, isNew := reply.value().(string); isNew {
			s.names[i] = name
		}
	}
	*r = rows{ctx: r.ctx, statement: s, batch: reply}
}

func (r *rows) fetch(method func(context.Context) ([]byte, error)) (reply decoder, err error) {
	err = r.statement.conn.watch(r.ctx, r.statement.bridge, func() (err error) {
		reply, err = method(quietly())
		return err
	})
	return reply, err
}

func (r *rows) Columns() []string { return slices.Clone(r.statement.names) }

func (r *rows) Next(into []driver.Value) error {
	for r.batch[0] == anotherBatch {
		batch, err := r.fetch(r.statement.bridge.NextBatch)
		if err != nil {
			return err
		}
		r.batch = batch
	}
	if r.batch[0] != anotherRow {
		return io.EOF
	}
	r.batch.take(1)
	for i := range into {
		into[i] = r.batch.value()
	}
	return nil
}

// HasNextResultSet is true after a failure, so that NextResultSet can tell of it.
func (r *rows) HasNextResultSet() bool {
	if !r.sought && r.batch[0] != noMoreResults {
		r.following, r.failure = r.fetch(r.statement.bridge.NextResult)
		r.sought = true
	}
	return r.following != nil || r.failure != nil
}

func (r *rows) NextResultSet() error {
	if !r.HasNextResultSet() {
		return io.EOF
	} else if r.failure != nil {
		return r.failure
	}
	r.start(r.following)
	return nil
}

func (r *rows) Close() error {
	s := r.statement
	if r.following != nil { // whose names Java takes for known
		r.start(r.following)
	}
	if s.hasRows = false; s.isSpent {
		return errors.Join(r.failure, s.Close())
	}
	return errors.Join(r.failure, s.conn.failed(s.bridge.CloseRows(quietly())))
}

// column is what Bridge.describe tells of one.
type column struct {
	typeName                                      string
	kind, jdbcType, nullability, precision, scale int64
}

// The values of some constants of java.sql.ResultSetMetaData and java.sql.Types.
const (
	columnNoNulls, columnNullableUnknown = 0, 2

	typeNumeric, typeDecimal                   = 2, 3
	typeVarchar, typeLongVarchar, typeClob     = 12, -1, 2005
	typeNVarchar, typeLongNVarchar, typeNClob  = -9, -16, 2011
	typeVarbinary, typeLongVarbinary, typeBlob = -3, -4, 2004
)

// column knows nothing if the driver does not tell: database/sql has no room for an error.
func (r *rows) column(i int) column {
	if r.columns == nil && !r.sought {
		for reply, _ := r.fetch(r.statement.bridge.Describe); len(reply) > 0; {
			r.columns = append(r.columns, column{reply.text(), reply.integer(), reply.integer(), reply.integer(), reply.integer(), reply.integer()})
		}
	}
	if r.columns == nil {
		return column{nullability: columnNullableUnknown}
	}
	return r.columns[i]
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string { return strings.ToUpper(r.column(i).typeName) }

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) {
	c := r.column(i)
	return c.nullability != columnNoNulls, c.nullability != columnNullableUnknown
}

func (r *rows) ColumnTypeLength(i int) (length int64, ok bool) {
	switch c := r.column(i); c.jdbcType {
	case typeVarchar, typeLongVarchar, typeClob, typeNVarchar, typeLongNVarchar, typeNClob, typeVarbinary, typeLongVarbinary, typeBlob:
		return c.precision, true
	}
	return 0, false
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	if c := r.column(i); c.jdbcType == typeNumeric || c.jdbcType == typeDecimal {
		return c.precision, c.scale, true
	}
	return 0, 0, false
}

// ColumnTypeScanType returns a type that can hold every value of the column.
func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	switch c := r.column(i); c.kind {
	case nullTag:
		return reflect.TypeFor[any]()
	case bytesTag:
		return reflect.TypeFor[[]byte]()
	case booleanKind:
		return scanType[bool, sql.NullBool](c)
	case integerTag:
		return scanType[int64, sql.NullInt64](c)
	case floatTag:
		return scanType[float64, sql.NullFloat64](c)
	case textTag:
		return scanType[string, sql.NullString](c)
	default:
		return scanType[time.Time, sql.NullTime](c)
	}
}

func scanType[Plain, Nullable any](c column) reflect.Type {
	if c.nullability == columnNoNulls {
		return reflect.TypeFor[Plain]()
	}
	return reflect.TypeFor[Nullable]()
}
