// Package jdbc is a database/sql driver over any JDBC 4.2 driver on the class path of a VM.
//
//	vm, err := bromo.New(ctx, bromo.Config{ClassPath: []string{"h2.jar"}})
//	...
//	defer vm.Close()
//	db := jdbc.Open(vm, "jdbc:h2:./shop", map[string]string{"user": "sa"})
//	defer db.Close()
//
// Placeholders are question marks. What the database refuses is an [*Error].
//
// A context that ends cancels the statement, and if that has no effect for a second, aborts the connection. Java's thread is
// never interrupted, since that closes the files of an embedded database for all of its connections.
package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	_ "embed"
	"maps"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/jdbc/internal/java"
)

//go:generate go run ../cmd/bromo compile -g:source,lines -d . Bridge.java
//go:generate go run ../cmd/bromo bind -o internal/java/java.go -cp . bromo.jdbc.Bridge java.sql.SQLException#getSQLState,getErrorCode java.sql.Connection#close,commit,rollback,isClosed,isValid,setAutoCommit,isReadOnly,setReadOnly,getTransactionIsolation,setTransactionIsolation

//go:embed bromo/jdbc/Bridge.class
var bridgeClass []byte

// Open returns a pool of connections to a JDBC URL. The properties, such as "user" and "password", may be nil.
// As with [sql.Open], nothing is connected until it is used. Close the pool before the VM.
func Open(vm *bromo.VM, url string, properties map[string]string) *sql.DB {
	return sql.OpenDB(Connector{vm, url, maps.Clone(properties)})
}

// Driver is for [sql.Register], where a library wants a driver's name. The names of its data sources are JDBC URLs.
type Driver struct{ VM *bromo.VM }

// Open implements [driver.Driver].
func (d Driver) Open(url string) (driver.Conn, error) {
	return Connector{VM: d.VM, URL: url}.Connect(context.Background())
}

// OpenConnector implements [driver.DriverContext].
func (d Driver) OpenConnector(url string) (driver.Connector, error) {
	return Connector{VM: d.VM, URL: url}, nil
}

// Connector is for [sql.OpenDB]. Its fields are the arguments of [Open].
type Connector struct {
	VM         *bromo.VM
	URL        string
	Properties map[string]string
}

// Driver implements [driver.Connector].
func (c Connector) Driver() driver.Driver { return Driver{c.VM} }

// Connect implements [driver.Connector]. JDBC cannot cancel that, so a connection that comes too late is closed when it does.
func (c Connector) Connect(ctx context.Context) (driver.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var made *conn
	ended := make(chan error)
	go func() {
		var err error
		made, err = c.connect()
		select {
		case ended <- err:
		case <-ctx.Done():
			if err == nil {
				_ = made.Close() // nobody is left to tell
			}
		}
	}()
	select {
	case err := <-ended:
		if err != nil {
			return nil, err
		}
		return made, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c Connector) connect() (*conn, error) {
	if err := defineBridge(c.VM); err != nil {
		return nil, err
	}
	connection, err := java.BridgeConnect(quietly(), c.VM, c.URL, c.Properties)
	if err != nil {
		return nil, translate(err)
	}
	return &conn{vm: c.VM, java: connection}, nil
}

// defineBridge is harmless if the VM has the class, or another goroutine is defining it.
func defineBridge(vm *bromo.VM) error {
	const name = "bromo.jdbc.Bridge"
	if _, err := vm.Class(quietly(), name); err == nil {
		return nil
	}
	_, err := vm.DefineClass(quietly(), bridgeClass)
	if _, missing := vm.Class(quietly(), name); missing != nil {
		return cmp.Or(err, missing)
	}
	return nil
}

// quietly returns the context of calls to Java, which are cancelled only in JDBC's own ways.
func quietly() context.Context { return context.Background() }
