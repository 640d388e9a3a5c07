package jsondoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// Explain words a decoder's complaint about a value's type for the person who wrote it.
func Explain(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := map[reflect.Kind]string{
		reflect.String:  "a text",
		reflect.Int:     "a whole number",
		reflect.Float64: "a number",
		reflect.Bool:    "true or false",
		reflect.Slice:   "a list",
		reflect.Struct:  "an object",
	}[wrong.Type.Kind()]
	if wrong.Field == "" {
		return fmt.Errorf("it must be %s", wanted)
	}
	return fmt.Errorf("%s must be %s", wrong.Field, wanted)
}
