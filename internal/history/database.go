package history

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

var (
	//go:embed schema_1.sql
	schema1 string
	//go:embed schema_2.sql
	schema2 string
)

// migrations lead from no index to today's. One that has been released is never changed.
var migrations = []string{schema1, schema2}

var (
	errNotReady = errors.New("the index is not set up")
	errDamaged  = errors.New("it is damaged")
	errMissing  = fmt.Errorf("%w: %s", errDamaged, missing)
)

// Index is an open connection. Its first error sticks: later statements do nothing,
// and whoever lent the index returns that error.
type Index struct {
	store    *Store
	ctx      context.Context
	db       *sqlx.DB
	conn     *sqlx.Conn
	prepared map[string]*sqlx.NamedStmt
	err      error

	// declared is set for a writer that sums sessions up.
	declared map[string]Declaration
	// noted is what the open transaction has changed.
	noted map[change]bool
	// view is set during a Read, and listed is the stamp of the last one that hid anything.
	view   view
	listed string
}

// access says whether a connection is a reader's, or that of the process that holds the lock.
type access int

const (
	asReader access = iota
	asWriter
)

func (s *Store) connect(ctx context.Context, path string) (*Index, error) {
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(20000)&mode=rw"}
	db, err := sqlx.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	conn, err := db.Connx(ctx)
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return &Index{store: s, db: db, conn: conn, prepared: map[string]*sqlx.NamedStmt{}}, nil
}

// lend returns the index's own error before that of use, which may only be its consequence.
func (ix *Index) lend(ctx context.Context, use func(*Index) error) error {
	ix.ctx = ctx
	err := use(ix)
	if ix.err != nil {
		return ix.err
	}
	return err
}

func (ix *Index) close() {
	for _, prepared := range ix.prepared {
		_ = prepared.Close()
	}
	_ = ix.conn.Close()
	_ = ix.db.Close()
}

// connected lends a connection to use. A writer creates or migrates the index first; a reader gets errNotReady.
func (s *Store) connected(ctx context.Context, as access, use func(*Index) error) error {
	file, err := os.Stat(s.Path())
	switch {
	case err != nil && as == asReader:
		return errNotReady
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot use the index %s: %w", s.Path(), safefile.Cause(err))
	case err != nil && !isGone(s.paths.IndexCopy()):
		return errMissing
	case err != nil:
		if err := s.create(ctx); err != nil {
			return err
		}
	case file.Size() == 0:
		return fmt.Errorf("%w: the file is empty", errDamaged)
	}

	var ix *Index
	if as == asReader {
		ix = s.idle.take(file)
	}
	if ix == nil {
		ix, err = s.connect(ctx, s.Path())
		if err != nil {
			return err
		}
	}
	err = ix.lend(ctx, func(ix *Index) error {
		if err := ix.checkSchema(as); err != nil {
			return err
		}
		return use(ix)
	})
	if err == nil && as == asReader {
		s.idle.keep(ix, file)
	} else {
		ix.close()
	}
	return err
}

var selectSchemaVersion = newQuery[int]("PRAGMA user_version")

func (ix *Index) checkSchema(as access) error {
	version := selectSchemaVersion.one(ix, params{})
	switch {
	case ix.err != nil:
		return ix.err
	case version > len(migrations):
		err := fmt.Errorf("%s was written by a newer mull", ix.store.Path())
		return hint.Add(err, "it is left as it is; run: mull upgrade")
	case version <= 0:
		return fmt.Errorf("%w: it has no schema", errDamaged)
	case as == asWriter:
		ix.script("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -8000")
		ix.migrate(version)
	case version < len(migrations):
		return errNotReady
	}
	return nil
}

// create builds the index aside, so that an empty or half-made one always means damage.
func (s *Store) create(ctx context.Context) error {
	fresh := s.paths.NewIndex()
	removeDatabase(fresh)
	removeDatabase(s.Path())
	if err := os.WriteFile(fresh, nil, safefile.FileMode); err != nil {
		return fmt.Errorf("cannot write %s: %w", fresh, safefile.Cause(err))
	}
	ix, err := s.connect(ctx, fresh)
	if err != nil {
		return err
	}
	err = ix.lend(ctx, func(ix *Index) error {
		ix.migrate(0)
		ix.script("PRAGMA journal_mode = WAL")
		return nil
	})
	ix.close()
	if err != nil {
		return err
	}
	return os.Rename(fresh, s.Path())
}

func removeDatabase(path string) {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		_ = os.Remove(path + suffix)
	}
}

// migrate takes all the steps from a version to today's in one transaction.
func (ix *Index) migrate(from int) {
	if from == len(migrations) {
		return
	}
	steps := strings.Join(migrations[from:], ";\n")
	ix.script(fmt.Sprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; COMMIT", steps, len(migrations)))
}

func isDamage(err error) bool {
	cause, fromSQLite := errors.AsType[*sqlite.Error](err)
	if !fromSQLite {
		return errors.Is(err, errDamaged)
	}
	const primaryCode = 0xff // The higher bits only refine the code.
	switch cause.Code() & primaryCode {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return true
	}
	return strings.Contains(err.Error(), "no such table") || strings.Contains(err.Error(), "unsupported file format")
}

// fail keeps the first error.
func (ix *Index) fail(err error) {
	if ix.err == nil {
		ix.err = err
	}
}

// script runs statements that have no parameters and are not worth preparing.
func (ix *Index) script(statements string) {
	if ix.err == nil {
		_, ix.err = ix.conn.ExecContext(ix.ctx, statements)
	}
}

func (ix *Index) begin() { ix.script("BEGIN IMMEDIATE") }

// commit leaves the transaction open after an error, and closing the connection then rolls it back.
func (ix *Index) commit() {
	ix.saveChanges()
	ix.script("COMMIT")
}

// transact does work in one transaction.
func (ix *Index) transact(work func()) {
	ix.begin()
	work()
	ix.commit()
}

var (
	selectMeta  = newQuery[string]("SELECT value FROM meta WHERE name = :name")
	replaceMeta = newStatement("INSERT OR REPLACE INTO meta VALUES (:name, :value)")
)

func (ix *Index) meta(name string) string { return selectMeta.one(ix, params{"name": name}) }

func (ix *Index) setMeta(name, value string) {
	replaceMeta.run(ix, params{"name": name, "value": value})
}
