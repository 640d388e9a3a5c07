package history

import (
	"crypto/sha256"
	"database/sql/driver"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
)

// keyOf hashes what identifies a row.
func keyOf(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// list is a column that holds a list: as JSON, or as "" if it is empty.
type list[T any] []T

func listOf[T any](values []T) list[T] { return values }

func (l list[T]) String() string {
	if len(l) == 0 {
		return ""
	}
	return string(jsondoc.Marshal([]T(l)))
}

func (l list[T]) Value() (driver.Value, error) { return l.String(), nil }

func (l *list[T]) Scan(column any) error {
	*l = nil
	return scanJSON(column, (*[]T)(l))
}

// asJSON is a column that holds one value as JSON. An empty column is the zero value.
type asJSON[T any] struct{ value T }

func (j asJSON[T]) Value() (driver.Value, error) { return string(jsondoc.Marshal(j.value)), nil }

func (j *asJSON[T]) Scan(column any) error { return scanJSON(column, &j.value) }

func scanJSON(column, into any) error {
	data, _ := column.(string)
	if data == "" {
		return nil
	}
	return json.Unmarshal([]byte(data), into)
}

// millisOf returns a time as it is stored. A record with no time, or an absurd one, is put in 1970.
func millisOf(t time.Time) int64 {
	if t.Year() > 9000 {
		return 0
	}
	return max(0, t.UnixMilli())
}

func timeOf(millis int64) time.Time { return time.UnixMilli(millis).UTC() }

// put sets a key of a map that may still be nil.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// appendNew adds the values that are not there yet, up to a length of most.
func appendNew[T comparable](values []T, most int, more ...T) []T {
	for _, value := range more {
		if len(values) < most && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// firstOf returns the start of a list, with most values at most.
func firstOf[T any](values []T, most int) []T { return values[:min(len(values), most)] }

// lastOf returns the end of a list, with most values at most.
func lastOf[T any](values []T, most int) []T { return values[max(0, len(values)-most):] }
