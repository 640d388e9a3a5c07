package history

import (
	"strings"
	"testing"

	"mull/internal/history/shell"
)

// curesIn reads each script as a session, and returns the known fixes.
func curesIn(t *testing.T, scripts ...string) string {
	t.Helper()
	var fixes []Signal
	for i, script := range scripts {
		for _, fix := range indexed(t, "> Add tax / "+script).allSignals(t, Fix) {
			fix.Session = strings.Repeat("s", i+1)
			fix.Key = int64(i + 1)
			fixes = append(fixes, fix)
		}
	}
	var cures []string
	for _, fix := range WithCures(fixes) {
		if fix.Cure != "" {
			cures = append(cures, fix.Cure)
		}
	}
	return strings.Join(cures, "; ")
}

func TestACureHasWorkedInTwoSessions(t *testing.T) {
	t.Parallel()
	const locked = "Error: the database is locked"
	for name, c := range map[string]struct{ printed, first, second, want string }{
		"the same command":         {locked, "$ make db", "$ make db 2>&1 | tail -3", "running `make db`"},
		"with its folder":          {locked, "$ cd db && make up", "$ cd db; make up", "running `cd db && make up`"},
		"in other folders":         {locked, "$ cd db && make up", "$ cd web && make up", ""},
		"once among other things":  {locked, "$ make db", "edit a.go / $ npm install / $ make db", "running `make db`"},
		"always among edits":       {locked, "edit a.go / $ make db", "edit b.go / $ make db", ""},
		"other commands":           {locked, "$ make db", "$ make reset", ""},
		"beside what cures none":   {locked, "$ rm -rf /tmp/x && make db", "$ git stash / $ make db", "running `make db`"},
		"a scratch folder":         {locked, "$ rm -rf /tmp/x", "$ rm -rf /tmp/x", ""},
		"a cache":                  {locked, "$ rm -rf .next", "$ rm -rf .next", "running `rm -rf .next`"},
		"a stash":                  {locked, "$ git stash", "$ git stash", ""},
		"an auto-fixer for a test": {locked, "$ npm run lint:fix", "$ npm run lint:fix", ""},
		"a script of the moment":   {locked, "$ python3 -c 'go()'", "$ python3 -c 'go()'", ""},
		"an override":              {locked, "$ npm install --force", "$ npm install --force", ""},
		"one file":                 {locked, "edit db.env", "edit db.env", "editing db.env"},
		"other files":              {locked, "edit a.go", "edit b.go", ""},
		"the file that it names":   {"Error: bad key in db.env", "edit db.env", "edit db.env", ""},
		"what the error says":      {"go: updates to go.mod needed; to update it: go mod tidy", "$ go mod tidy", "$ go mod tidy", ""},
		"what its output says":     {locked + `\nRun "make db" first.`, "$ make db", "$ make db", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			around := func(change string) string { return "$ npm test / ! " + c.printed + " / " + change + " / $ npm test" }
			equal(t, "in one session", curesIn(t, around(c.first)), "")
			equal(t, "in two", curesIn(t, around(c.first), around(c.second)), c.want)
		})
	}
}

func TestACommandPutRightIsACureAtOnce(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		wrong, printed, right string
		isCure                bool
	}{
		{"pytest", "bash: pytest: command not found", "uv run pytest", true},
		{"npm test", `npm error Missing script: "test"`, "cd web && npm test", true},
		{"./up.sh", "Error: no region", "REGION=eu ./up.sh", true},
		{"gh pr merge 7 --squash", "Error: squash merges are not allowed", "gh pr merge 7 --rebase", true},
		{"gh pr merge 7", "Error: the policy prohibits it", "gh pr merge 7 --admin", false},
		{"gh pr merge 7", `Error: not mergeable\nTo merge later, add the --auto flag.`, "gh pr merge 7 --auto", false},
		{"gh pr merge 7", "Error: not mergeable", "gh pr merge 8 --rebase", false},
		{"gh pr merge 7", "Error: not mergeable", "gh pr merge 7 --rebase | tail", false},
		{"gh pr diff 7 --stat", "unknown flag: --stat", "gh pr diff 7", false},
		{"go test ./...", "Error: timed out", "go test ./... -short", false},
		{"go test ./...", "Error: timed out", "timeout 90 go test ./...", false},
		{"pytest", "AssertionError: 1 != 2", "uv run pytest", false},
	} {
		want := ""
		if c.isCure {
			want = "running `" + c.right + "` instead of `" + c.wrong + "`"
		}
		equal(t, c.right, curesIn(t, "$ "+c.wrong+" / ! "+c.printed+" / $ "+c.right), want)
	}
}

func TestALineThatPassingRunsPrintIsNotTheError(t *testing.T) {
	t.Parallel()
	const (
		passes = ` / $ npm test / | Error: no telemetry after 12 ms\n3 passed`
		fails  = ` / $ npm test / ! Error: no telemetry after 7 ms\nError: the database is locked`
	)
	for name, c := range map[string]struct{ script, want string }{
		"a pass before": {passes + fails, "Error: the database is locked"},
		"a pass after":  {fails + " / $ make db" + passes, "npm test failed"},
	} {
		for _, s := range indexed(t, "> Add tax"+c.script).allSignals(t, Error, Fix) {
			equal(t, name, s.Text, c.want)
			equal(t, name+", has a signature", s.Signature == shell.Signature(s.Text), !strings.HasSuffix(c.want, failedSuffix))
		}
	}
}
