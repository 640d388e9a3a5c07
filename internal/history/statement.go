package history

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"github.com/jmoiron/sqlx"
	"github.com/jmoiron/sqlx/reflectx"

	"mull/internal/text"
)

// All SQL that is fixed is declared in package variables, with newStatement or newQuery, beside the
// code that runs it. A test prepares each against the schema, and checks its columns against its row type.
//
// Parameters have names, as in ":session", and take their values from params or from a struct's fields.
// Parameters and columns are matched to fields by name: cache_read is CacheRead.
//
// "project = :scope" limits a statement to one project. If scope is "", it takes in every project.

// params are the values of a statement's parameters.
type params map[string]any

// statement is SQL that returns no rows.
type statement struct{ sql string }

// query is SQL whose rows are each read into a Row, which is a struct or the type of the only column.
type query[Row any] struct{ sql string }

// declaredSQL has every statement and query, the latter with its row type.
var declaredSQL = map[string]reflect.Type{}

func newStatement(sql string) statement {
	declaredSQL[sql] = nil
	return statement{sql}
}

func newQuery[Row any](sql string) query[Row] {
	declaredSQL[sql] = reflect.TypeFor[Row]()
	return query[Row]{sql}
}

// run returns the number of rows that were changed.
func (s statement) run(ix *Index, args any) int {
	prepared := ix.prepare(withScope(s.sql, args))
	if prepared == nil {
		return 0
	}
	result, err := prepared.Exec(args)
	if err != nil {
		ix.fail(err)
		return 0
	}
	changed, _ := result.RowsAffected() // SQLite always knows.
	return int(changed)
}

// each visits the rows one by one. visit may run other statements, but not this one.
func (q query[Row]) each(ix *Index, args any, visit func(Row)) {
	prepared := ix.prepare(withScope(q.sql, args))
	if prepared == nil {
		return
	}
	rows, err := prepared.Queryx(args)
	if err != nil {
		ix.fail(err)
		return
	}
	defer rows.Close()

	isStruct := reflect.TypeFor[Row]().Kind() == reflect.Struct
	var row, blank Row
	for ix.err == nil && rows.Next() {
		row = blank
		if isStruct {
			err = rows.StructScan(&row)
		} else {
			err = rows.Scan(&row)
		}
		if err != nil {
			ix.fail(asDamage(err))
			return
		}
		visit(row)
	}
	ix.fail(rows.Err())
}

// asDamage takes a value that cannot be read for damage. A column with no field is a bug, and no reason for a repair.
func asDamage(scanErr error) error {
	if strings.HasPrefix(scanErr.Error(), "missing destination name") {
		return scanErr
	}
	return fmt.Errorf("%w: %w", errDamaged, scanErr)
}

func (q query[Row]) all(ix *Index, args any) (rows []Row) {
	q.each(ix, args, func(row Row) { rows = append(rows, row) })
	return rows
}

// find is for a query that has one row at most.
func (q query[Row]) find(ix *Index, args any) (row Row, found bool) {
	rows := q.all(ix, args)
	if len(rows) == 0 {
		return row, false
	}
	return rows[0], true
}

// one is like find, and returns the zero Row if there is none.
func (q query[Row]) one(ix *Index, args any) Row {
	row, _ := q.find(ix, args)
	return row
}

// withScope drops the test of the project if every project is wanted. One statement that
// served both cases would keep SQLite from using an index for either.
func withScope(sql string, args any) string {
	if values, isMap := args.(params); isMap && values["scope"] == "" {
		return strings.ReplaceAll(sql, "= :scope", "IS NOT NULL")
	}
	return sql
}

var (
	parameterName = text.Pattern(`:\w+`)
	indexChoice   = text.Pattern(` INDEXED BY \w+`)
	fieldMapper   = reflectx.NewMapperFunc("db", snakeCase)
)

// prepare returns nil after an error. Cancellation is noticed here, between statements,
// since a context that can end costs the driver a goroutine for each.
func (ix *Index) prepare(sql string) *sqlx.NamedStmt {
	ix.fail(ix.ctx.Err())
	if ix.err != nil {
		return nil
	}
	if ix.view.stamp != "" {
		sql = indexChoice().ReplaceAllString(sql, "") // The tables are views, which have no indexes to name.
	}
	if prepared := ix.prepared[sql]; prepared != nil {
		return prepared
	}
	// sqlx prepares named statements only for a pool, and the index needs to stay on one connection.
	named := &sqlx.NamedStmt{}
	named.QueryString = parameterName().ReplaceAllStringFunc(sql, func(name string) string {
		named.Params = append(named.Params, name[1:])
		return "?"
	})
	named.Stmt, ix.err = ix.conn.PreparexContext(ix.ctx, named.QueryString)
	if ix.err != nil {
		return nil
	}
	named.Stmt.Mapper = fieldMapper
	ix.prepared[sql] = named
	return named
}

func snakeCase(name string) string {
	var out strings.Builder
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r)
	}
	return out.String()
}
