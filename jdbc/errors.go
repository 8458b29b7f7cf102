package jdbc

import (
	"errors"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/jdbc/internal/java"
)

// Error is a java.sql.SQLException.
type Error struct {
	// State is the standard's code of five characters, such as "23505", or "".
	State string
	// Code is the database's own.
	Code int
	// Exception has the message, the class and the stack.
	Exception *bromo.Exception
}

func (e *Error) Error() string {
	if e.State == "" {
		return "jdbc: " + e.Exception.Message
	}
	return "jdbc: " + e.Exception.Message + " (SQLSTATE " + e.State + ")"
}

// SQLState returns State, under the name by which libraries ask any driver's errors for it.
func (e *Error) SQLState() string { return e.State }

// Unwrap returns Exception.
func (e *Error) Unwrap() error { return e.Exception }

// translate leaves alone what is no SQLException.
func translate(err error) error {
	thrown, _ := errors.AsType[*bromo.Exception](err)
	if !thrown.InstanceOf("java.sql.SQLException") {
		return err
	}
	// Either may fail, as the first does for null, and the rest is still worth having.
	exception := java.SQLException{Object: thrown.Object}
	state, _ := exception.GetSQLState(quietly())
	code, _ := exception.GetErrorCode(quietly())
	return &Error{state, int(code), thrown}
}
