package history

import (
	"context"
	"crypto/sha256"
	"database/sql"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

//go:embed schema_1.sql
var firstSchema string

// migrations lead from no index to today's. One that has been released is never changed.
var migrations = []string{firstSchema}

var (
	errNotReady = errors.New("the index is not set up")
	errDamaged  = errors.New("it is damaged")
)

// Index is an open connection. Its first error sticks: later statements do nothing,
// and whoever lent the index returns that error.
type Index struct {
	ctx        context.Context
	db         *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	// declared is set for a writer that sums sessions up.
	declared map[string]Declaration
	err      error
}

func connect(ctx context.Context, path string) (*Index, error) {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(20000)&mode=rw"}).String())
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return &Index{db: db, conn: conn, statements: map[string]*sql.Stmt{}}, nil
}

func (ix *Index) lend(ctx context.Context, use func(*Index) error) error {
	ix.ctx = ctx
	if err := use(ix); ix.err == nil {
		return err
	}
	return ix.err
}

func (ix *Index) close() {
	for _, statement := range ix.statements {
		_ = statement.Close()
	}
	_, _ = ix.conn.Close(), ix.db.Close()
}

func (s *Store) connected(ctx context.Context, locked bool, use func(*Index) error) error {
	file, err := os.Stat(s.Path())
	switch {
	case err != nil && !locked:
		return errNotReady
	case err != nil:
		if err := s.create(ctx); err != nil {
			return err
		}
	case file.Size() == 0:
		return fmt.Errorf("%w: the file is empty", errDamaged)
	}
	var ix *Index
	if !locked {
		ix = s.idle.take(file)
	}
	if ix == nil {
		if ix, err = connect(ctx, s.Path()); err != nil {
			return err
		}
	}
	err = ix.lend(ctx, func(ix *Index) error {
		switch version := ix.number("PRAGMA user_version"); {
		case ix.err != nil:
			return ix.err
		case version > len(migrations):
			return hint.Add(fmt.Errorf("%s was written by a newer mull", s.Path()), "it is left as it is; run: mull upgrade")
		case version <= 0:
			return fmt.Errorf("%w: it has no schema", errDamaged)
		case locked:
			ix.script("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -8000")
			ix.migrate(version)
		case version < len(migrations):
			return errNotReady
		}
		return use(ix)
	})
	if err == nil && !locked {
		s.idle.keep(ix, file)
	} else {
		ix.close()
	}
	return err
}

// create builds the index aside, so that an empty or half-made one always means damage.
func (s *Store) create(ctx context.Context) error {
	fresh := s.paths.NewIndex()
	removeDatabase(fresh)
	removeDatabase(s.Path())
	if err := os.WriteFile(fresh, nil, safefile.FileMode); err != nil {
		return fmt.Errorf("cannot write %s: %w", fresh, safefile.Cause(err))
	}
	ix, err := connect(ctx, fresh)
	if err != nil {
		return err
	}
	err = ix.lend(ctx, func(ix *Index) error {
		ix.migrate(0)
		ix.script("PRAGMA journal_mode = WAL")
		return nil
	})
	if ix.close(); err != nil {
		return err
	}
	return os.Rename(fresh, s.Path())
}

func removeDatabase(path string) {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		_ = os.Remove(path + suffix)
	}
}

func (ix *Index) migrate(from int) {
	for version := from; version < len(migrations); version++ {
		ix.script(fmt.Sprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; COMMIT", migrations[version], version+1))
	}
}

func isDamage(err error) bool {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		const primaryCode = 0xff
		code := cause.Code() & primaryCode
		return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB ||
			strings.Contains(err.Error(), "no such table") || strings.Contains(err.Error(), "unsupported file format")
	}
	return errors.Is(err, errDamaged)
}

func (ix *Index) fail(err error) {
	if ix.err == nil {
		ix.err = err
	}
}

// transact leaves a failed transaction open: closing the connection rolls it back.
func (ix *Index) transact(begin string, work func() error) error {
	ix.script(begin)
	err := work()
	if err == nil {
		ix.script("COMMIT")
	}
	return err
}

func (ix *Index) change(work func()) {
	_ = ix.transact("BEGIN IMMEDIATE", func() error { work(); return nil })
}

func (ix *Index) script(statements string) {
	if ix.err == nil {
		_, ix.err = ix.conn.ExecContext(ix.ctx, statements)
	}
}

// prepare returns nil after an error. Cancellation is noticed here, between statements,
// since a context that can end costs the driver a goroutine for each.
func (ix *Index) prepare(query string) *sql.Stmt {
	if ix.fail(ix.ctx.Err()); ix.err != nil {
		return nil
	}
	if ix.statements[query] == nil {
		statement, err := ix.conn.PrepareContext(ix.ctx, query)
		if ix.fail(err); err != nil {
			return nil
		}
		ix.statements[query] = statement
	}
	return ix.statements[query]
}

// exec returns the number of rows changed.
func (ix *Index) exec(query string, args ...any) int {
	statement := ix.prepare(query)
	if statement == nil {
		return 0
	}
	result, err := statement.ExecContext(context.Background(), args...)
	if ix.fail(err); err != nil {
		return 0
	}
	changed, _ := result.RowsAffected()
	return int(changed)
}

// each scans every row into columns, and then calls visit.
func (ix *Index) each(query string, args, columns []any, visit func()) {
	statement := ix.prepare(query)
	if statement == nil {
		return
	}
	rows, err := statement.QueryContext(context.Background(), args...)
	if ix.fail(err); err != nil {
		return
	}
	defer rows.Close()
	for ix.err == nil && rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			ix.fail(fmt.Errorf("%w: %w", errDamaged, err))
			return
		}
		visit()
	}
	ix.fail(rows.Err())
}

// of spells a list of arguments or columns.
func of(values ...any) []any { return values }

func column[T any](ix *Index, query string, args ...any) (values []T) {
	var value T
	ix.each(query, args, of(&value), func() { values = append(values, value) })
	return values
}

func (ix *Index) number(query string, args ...any) int {
	return append(column[int](ix, query, args...), 0)[0]
}

func (ix *Index) text(query string, args ...any) string {
	return append(column[string](ix, query, args...), "")[0]
}

func (ix *Index) meta(name string) string {
	return ix.text("SELECT value FROM meta WHERE name = ?", name)
}

func (ix *Index) setMeta(name, value string) {
	ix.exec("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)
}

// keyOf hashes what identifies a row.
func keyOf(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// list is a list as it is stored: JSON, or "" if it is empty.
func list[T any](values []T) string {
	if len(values) == 0 {
		return ""
	}
	return string(jsondoc.Marshal(values))
}

// fromJSON scans a JSON column.
type fromJSON[T any] struct{ target *T }

func stored[T any](target *T) fromJSON[T] { return fromJSON[T]{target} }

func (f fromJSON[T]) Scan(value any) error {
	*f.target = *new(T)
	if data, _ := value.(string); data != "" {
		return json.Unmarshal([]byte(data), f.target)
	}
	return nil
}

// millis scans a time column.
type millis struct{ target *time.Time }

func (m millis) Scan(value any) error {
	number, _ := value.(int64)
	*m.target = time.UnixMilli(number).UTC()
	return nil
}

// millisOf puts a record with no time, or an absurd one, in 1970.
func millisOf(t time.Time) int64 {
	if t.Year() > 9000 {
		return 0
	}
	return max(0, t.UnixMilli())
}
