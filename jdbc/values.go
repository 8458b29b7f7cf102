package jdbc

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"
)

// Values pass to and from Bridge.java as a tag and then some little-endian fields.
const (
	nullTag = iota
	falseTag
	trueTag
	integerTag // 64 bits
	floatTag   // 64 bits
	textTag    // a length of 32 bits, and UTF-8
	bytesTag   // a length of 32 bits, and the bytes
	instantTag // seconds since 1970 (64 bits), nanoseconds and the zone's offset in seconds (32 bits each)
	decimalTag // as text

	// A column's kind is the tag of its values, or this, or a later number for a sort of time.
	booleanKind
)

// Decimal is an argument that is an exact number, such as "19.99". The values of such columns come back as strings.
type Decimal string

// CheckNamedValue lets through the numbers that database/sql would change or refuse.
func (c *conn) CheckNamedValue(arg *driver.NamedValue) error {
	switch value := arg.Value.(type) {
	case nil, bool, int64, float64, string, []byte, time.Time, Decimal:
		return nil
	case int:
		arg.Value = int64(value)
		return nil
	case uint, uint64:
		if n := reflect.ValueOf(value).Uint(); n > math.MaxInt64 {
			arg.Value = Decimal(strconv.FormatUint(n, 10))
			return nil
		}
	case *big.Int:
		if arg.Value = nil; value != nil {
			arg.Value = Decimal(value.String())
		}
		return nil
	}
	return driver.ErrSkip
}

func encode(out []byte, args []driver.NamedValue) (_ []byte, err error) {
	for _, arg := range args {
		if arg.Name != "" {
			return nil, fmt.Errorf("jdbc: the argument %s has a name, and JDBC knows them only by their order", arg.Name)
		}
		if out, err = appendValue(out, arg.Value); err == nil && len(out) > math.MaxInt32 {
			err = errors.New("it takes the arguments past 2 GB")
		}
		if err != nil {
			return nil, fmt.Errorf("jdbc: argument %d: %w", arg.Ordinal, err)
		}
	}
	return out, nil
}

func appendValue(out []byte, value driver.Value) ([]byte, error) {
	le := binary.LittleEndian
	switch value := value.(type) {
	case nil:
		return append(out, nullTag), nil
	case bool:
		if value {
			return append(out, trueTag), nil
		}
		return append(out, falseTag), nil
	case int64:
		return le.AppendUint64(append(out, integerTag), uint64(value)), nil
	case float64:
		return le.AppendUint64(append(out, floatTag), math.Float64bits(value)), nil
	case string:
		if !utf8.ValidString(value) {
			return nil, errors.New("the string is not valid UTF-8; pass bytes as a []byte")
		}
		return appendCounted(out, textTag, value), nil
	case Decimal:
		return appendCounted(out, decimalTag, value), nil
	case []byte:
		if value == nil {
			return append(out, nullTag), nil
		}
		return appendCounted(out, bytesTag, value), nil
	case time.Time:
		_, offset := value.Zone()
		out = le.AppendUint64(append(out, instantTag), uint64(value.Unix()))
		return le.AppendUint32(le.AppendUint32(out, uint32(value.Nanosecond())), uint32(offset)), nil
	}
	return nil, fmt.Errorf("a %T cannot be passed", value)
}

func appendCounted[T ~string | []byte](out []byte, tag byte, content T) []byte {
	return append(binary.LittleEndian.AppendUint32(append(out, tag), uint32(len(content))), content...)
}

// decoder is what is left of a reply.
type decoder []byte

func (d *decoder) take(n uint32) (taken []byte) {
	taken, *d = (*d)[:n:n], (*d)[n:]
	return taken
}

func (d *decoder) uint32() uint32 { return binary.LittleEndian.Uint32(d.take(4)) }
func (d *decoder) uint64() uint64 { return binary.LittleEndian.Uint64(d.take(8)) }

func (d *decoder) integer() int64 {
	d.take(1)
	return int64(d.uint64())
}

// text takes null for "".
func (d *decoder) text() string {
	if d.take(1)[0] == nullTag {
		return ""
	}
	return string(d.take(d.uint32()))
}

// value leaves bytes in the reply, as database/sql allows.
func (d *decoder) value() driver.Value {
	switch tag := d.take(1)[0]; tag {
	case falseTag, trueTag:
		return tag == trueTag
	case integerTag:
		return int64(d.uint64())
	case floatTag:
		return math.Float64frombits(d.uint64())
	case textTag:
		return string(d.take(d.uint32()))
	case bytesTag:
		return d.take(d.uint32())
	case instantTag:
		instant := time.Unix(int64(d.uint64()), int64(d.uint32()))
		if offset := int32(d.uint32()); offset != 0 {
			return instant.In(time.FixedZone("", int(offset)))
		}
		return instant.UTC()
	}
	return nil
}
