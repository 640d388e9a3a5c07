package history

import (
	"reflect"
	"regexp"
	"testing"
)

// nulls gives each parameter of a statement a value that any of them accepts.
func nulls(sql, scope string) params {
	values := params{}
	for _, name := range parameterName().FindAllString(sql, -1) {
		values[name[1:]] = nil
	}
	values["scope"] = scope
	values["limit"] = 1
	values["most"] = 1
	values["wanted"] = "word"
	return values
}

func TestAllSQLFitsTheSchemaAndItsRowType(t *testing.T) {
	t.Parallel()
	must(t, newStore(t).write(t.Context(), func(ix *Index) error {
		for sql, row := range declaredSQL {
			for _, scope := range []string{"", "/a/project"} {
				checkSQL(t, ix, sql, nulls(sql, scope), row)
			}
		}
		return nil
	}))
}

func checkSQL(t *testing.T, ix *Index, sql string, args params, row reflect.Type) {
	t.Helper()
	if row == nil {
		sql = "EXPLAIN " + sql
	}
	prepared := ix.prepare(withScope(sql, args))
	if prepared == nil {
		t.Fatalf("%s: %v", sql, ix.err)
	}
	rows, err := prepared.Queryx(args)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	defer rows.Close()
	columns, err := rows.Columns()
	must(t, err)
	switch {
	case row == nil:
	case row.Kind() != reflect.Struct:
		equal(t, "the number of columns of "+sql, len(columns), 1)
	default:
		for _, column := range columns {
			if fieldMapper.TypeMap(row).GetByPath(column) == nil {
				t.Errorf("%s has no field for the column %s of %s", row, column, sql)
			}
		}
	}
}

func TestWhatATurnAsksReadsNoWholeTable(t *testing.T) {
	t.Parallel()
	type planStep struct {
		ID, Parent, Notused int
		Detail              string
	}
	scan := regexp.MustCompile(`^SCAN (sessions|messages|calls|usage|tasks|signals|commits|sources|changes|documents)\b`)
	must(t, newStore(t).Read(t.Context(), func(ix *Index) error {
		for _, sql := range []string{
			selectRevision.sql, selectChanges.sql, selectHasOldRules.sql, selectLastActive.sql,
			selectSessionsBetween.sql, selectCommitsBetween.sql, selectSessionsAt.sql,
			selectSessionsSince.sql, selectTasksOf.sql, selectReadsOf.sql, selectSignalsOf.sql, selectSignalsSince.sql,
			selectSignalsBySignature.sql, selectSignatures.sql, selectCommitsSince.sql, selectCourseRows.sql,
			selectForksLast.sql, selectFixesSince.sql, selectDelegatedEdits.sql, updateTotals.sql, setParent.sql,
		} {
			for _, step := range (query[planStep]{"EXPLAIN QUERY PLAN " + sql}).all(ix, nulls(sql, "/a/project")) {
				if scan.MatchString(step.Detail) {
					t.Errorf("%s in %s", step.Detail, sql)
				}
			}
		}
		return nil
	}))
}
