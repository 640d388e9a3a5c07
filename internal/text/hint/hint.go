// Package hint attaches the user's next step to an error.
package hint

import (
	"errors"
	"fmt"
)

type hintedError struct {
	error
	next string
}

func (e hintedError) Unwrap() error { return e.error }

// Add returns err with a next step that Of can find. The error's own text is unchanged.
func Add(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return hintedError{error: err, next: fmt.Sprintf(format, args...)}
}

// Of returns the outermost next step attached to err, or "".
func Of(err error) string {
	if hinted, ok := errors.AsType[hintedError](err); ok {
		return hinted.next
	}
	return ""
}
