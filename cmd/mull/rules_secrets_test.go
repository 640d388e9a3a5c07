package main

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

// leakyTurns puts a secret wherever history keeps words.
const leakyTurns = `> Deploy with keytool -storepass SECRET please
	todo Run keytool -storepass SECRET again
	edit cart.go
	$ pytest cart --db-password SECRET
	! Error: no login for app:SECRET@unix(db)/shop
	$ echo SECRET | sudo -S make install
	edit cart.go
	$ pytest cart --db-password SECRET
	< It needed <password>SECRET</password> there.
	> No, that's wrong, use sqlplus app/SECRET@db
	$ go vet ./...
	! Error: curl -b sid=SECRET gave 403
	$ gh secret set DB --body SECRET`

func TestNoSecretOfACommandIsStored(t *testing.T) {
	p := newPast(t)
	p.Session("a", time.Hour, strings.ReplaceAll(leakyTurns, "SECRET", "swordfish"))
	p.Run("history", "index")
	Equal(t, "the fix", p.signals("fix").Get("0.commands|@ugly").Raw, `["echo [redacted] | sudo -S make install"]`)
	p.keepsNo("swordfish")
}

func TestNewRulesMaskTheSecretsThatOldOnesStored(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	// A placeholder is stored as it is, and then stands in for what older rules let through.
	turns := strings.ReplaceAll(leakyTurns, "SECRET", "xxxxxxxxx")
	p.commit("a", "Sign with -storepass xxxxxxxxx")
	p.Git("revert", "--no-edit", "HEAD")
	p.Session("kept", time.Hour, turns)
	cut := p.file(p.Session("cut", time.Hour, turns))
	gone := p.file(p.Session("gone", time.Hour, turns))
	p.Run("history", "index")
	p.Must(os.Remove(gone))
	p.Run("history", "index")
	p.replaceInIndex("xxxxxxxxx", "swordfish")
	p.Write(stateDir+"/history/index.copy", p.Read(indexFile))
	_, rest, _ := strings.Cut(p.Read(cut), "\n")
	p.Write(cut, strings.ReplaceAll(rest, "xxxxxxxxx", "swordfish"))
	Equal(t, "found before", p.Run("search", "swordfish").Get("#").Int() > 0, true)

	p.Run("history", "index")
	p.keepsNo("swordfish")
	Equal(t, "found after", p.Run("search", "swordfish").Get("#").Int(), 0)
	Equal(t, "sessions that are still found", p.Run("search", "sqlplus").Get(`#(kind=="session")#|#`).Int(), 3)
}

// replaceInIndex changes a word in every column that has it, and makes all count as judged by older rules.
func (p past) replaceInIndex(old, word string) {
	p.T.Helper()
	index, err := sql.Open("sqlite", p.Path(indexFile))
	p.Must(err)
	var script string
	p.Must(index.QueryRowContext(p.T.Context(), `
		SELECT group_concat(format('UPDATE %s SET "%s" = replace("%s", %Q, %Q) WHERE instr("%s", %Q);',
			t.name, c.name, c.name, ?1, ?2, c.name, ?1), '')
		FROM pragma_table_list AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' AND c.type = 'TEXT'
			AND t.name NOT LIKE 'sqlite%'`, old, word).Scan(&script))
	_, err = index.ExecContext(p.T.Context(), fmt.Sprint(script, `
		INSERT INTO words (words) VALUES ('delete-all');
		INSERT INTO words (rowid, title, text, parts) SELECT id, title, text, '' FROM documents;
		UPDATE sessions SET rules = 0; UPDATE commits SET rules = 0`))
	p.Must(err)
	p.Must(index.Close())
}
