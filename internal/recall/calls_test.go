package recall

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"mull/internal/dev/testkit"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
)

func TestWhichCallsAreUneventful(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name string
		call host.ToolCall
		want bool
	}{
		{"a check that passes", ran("go test ./...", "ok"), true},
		{"a read", host.ToolCall{Category: transcript.Read}, true},
		{"a search that finds nothing", failing("grep -r x .", ""), true},
		{"a check that fails", failing("go test ./...", "FAIL"), false},
		{"a failure behind a pipe", ran("go test ./... | tail", "--- FAIL: TestX\nFAIL"), false},
		{"a command that changes things", ran("npm install", ""), false},
		{"an edit", host.ToolCall{Category: transcript.Edit}, false},
	} {
		testkit.Equal(t, c.name, IsUneventful(c.call), c.want)
	}
}

func TestWhichErrorsBringAKnownFix(t *testing.T) {
	t.Parallel()
	const refused, slip = "Error: connect ECONNREFUSED 127.0.0.1:5432", "src/cart.go:12:3: undefined: rate"
	s := newShop(t)
	cure := func(check, failure, change string) string {
		return fmt.Sprintf("> Get the suite to pass\n$ %s\n! %s\n%s\n$ %[1]s\n| 3 passed", check, failure, change)
	}
	s.past("older", 96*time.Hour, cure("npm test", refused, "$ cd db && docker compose up -d"))
	s.past("newer", 72*time.Hour, cure("npm test", refused, "$ cd db && docker compose up -d 2>&1 | tail"))
	s.past("once", 48*time.Hour, cure("npm test", refused, "edit db.env"))
	s.past("slip", 24*time.Hour, cure("go build ./...", slip, "edit src/cart.go"))
	s.past("slip again", 23*time.Hour, cure("go build ./...", slip, "edit src/cart.go"))
	s.past("tool", time.Hour, toolTask)
	s.update()
	for _, c := range []struct{ name, session, failure, want string }{
		{"what worked twice", "a", refused, "by running `cd db && docker compose up -d`; then `npm test` passed."},
		{"the same fix again", "a", refused, ""},
		{"another port", "b", strings.Replace(refused, "5432", "5433", 1), "docker compose up"},
		{"not the session's own", "newer", refused, ""},
		{"a slip", "c", slip, ""},
		{"a command put right", "d", toolError, "by running `uv run pytest` instead of `pytest`."},
		{"an unknown error", "e", "Error: no space left", ""},
	} {
		told := s.call(c.session, failing("make", c.failure)).ToModel
		if !strings.Contains(told, c.want) || c.want == "" && told != "" {
			t.Errorf("%s: got %q, want %q", c.name, told, c.want)
		}
	}
}

func TestWhatBreaksALoop(t *testing.T) {
	t.Parallel()
	calls := func(call host.ToolCall) func(*shop) {
		return func(s *shop) { s.call("new", call) }
	}
	for _, c := range []struct {
		name    string
		between func(*shop)
		alerts  string
	}{
		{"nothing", func(*shop) {}, "[3]"},
		{"a command that only looks", calls(ran("git status", "")), "[3]"},
		{"another call's failure", calls(host.ToolCall{Tool: "read", Category: transcript.Read, Failed: true}), "[3]"},
		{"an edit", calls(host.ToolCall{Category: transcript.Edit}), "[]"},
		{"a command that changes things", calls(ran("npm install", "")), "[]"},
		{"a pass", calls(ran("npm test", "12 passed")), "[]"},
		{"another error", calls(failing("npm test", "Error: no database")), "[]"},
		{"a new request", func(s *shop) { s.prompt("new", unrelated) }, "[]"},
		{"a file that the user saves", func(s *shop) {
			saved := s.now.Add(time.Millisecond)
			s.Must(os.Chtimes(s.Write("src/cart.ts", ""), saved, saved))
		}, "[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			alerts := []int{}
			for try := 1; try <= 4; try++ {
				remark := s.call("new", failing("npm test", fmt.Sprintf("Error: timed out after 5.%ds", try)))
				if strings.Contains(remark.ToModel, "three times") {
					alerts = append(alerts, try)
				}
				c.between(s)
			}
			testkit.Equal(t, "alerts", fmt.Sprint(alerts), c.alerts)
		})
	}
}

func TestBudgetsComeFromSimilarTasks(t *testing.T) {
	t.Parallel()
	took := func(calls ...int) (tasks []Task) {
		for _, count := range calls {
			minutes := int64(count) * time.Minute.Milliseconds()
			tasks = append(tasks, taskRecord{Calls: count, Tokens: 1000 * count, Ended: minutes}.task(""))
		}
		return tasks
	}
	usual := newShop(t).recaller.Config
	capped := usual.With(config.BudgetCalls, "12")
	for _, c := range []struct {
		name     string
		similar  []Task
		novel    bool
		settings config.Config
		want     Amount
	}{
		{"none", nil, false, usual, Amount{Calls: 30, Minutes: 20, Tokens: 30_000}},
		{"small ones", took(2, 3), false, usual, Amount{Calls: 30, Minutes: 20, Tokens: 30_000}},
		{"twice the median", took(90, 25, 1), false, usual, Amount{Calls: 50, Minutes: 50, Tokens: 50_000}},
		{"a novel task", nil, true, usual, Amount{Calls: 45, Minutes: 30, Tokens: 45_000}},
		{"a cap", took(25), false, capped, Amount{Calls: 12, Minutes: 50, Tokens: 50_000}},
	} {
		testkit.Equal(t, c.name, budgetFor(c.similar, c.novel, c.settings), c.want)
	}
}

func TestBudgetAlertsCountOnlyTheTimeAtWork(t *testing.T) {
	t.Parallel()
	s := newShop(t, config.BudgetAlerts, "true")
	s.prompt("new", unrelated)
	for _, step := range []struct {
		waited, worked time.Duration
		want           string
	}{
		{worked: 19 * time.Minute},
		{waited: 5 * time.Hour},
		{worked: time.Minute, want: "mull: 100% of the task's budget is used (20 of 20 minutes)."},
		{worked: 5 * time.Minute},
		{worked: 20 * time.Minute, want: "mull: 200% of the task's budget is used (45 of 20 minutes)."},
		{worked: time.Hour},
	} {
		if step.waited > 0 {
			_, err := s.running("new").Stopped()
			s.Must(err)
			s.now = s.now.Add(step.waited)
			s.prompt("new", "yes, go ahead")
		}
		s.now = s.now.Add(step.worked)
		testkit.Equal(t, "at "+s.now.Format(time.TimeOnly), s.call("new", ran("ls", "")).ToUser, step.want)
	}
}
