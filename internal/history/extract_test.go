package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// describe takes signals newest first, and writes them oldest first.
func describe(signals []Signal) string {
	var parts []string
	for _, s := range slices.Backward(signals) {
		parts = append(parts, fmt.Sprintf("%s: %s", s.Kind, s.Summary()))
	}
	return strings.Join(parts, "; ")
}

// indexed takes a script whose steps are parted by " / ".
func indexed(t *testing.T, script string) *Store {
	t.Helper()
	s := newStore(t)
	s.index(t, scriptedSession(t, strings.ReplaceAll(script, " / ", "\n")))
	return s
}

const (
	failingTest = " / $ go test ./... / ! a.go:1:1: undefined: x"
	passingTest = " / $ go test ./..."
)

func TestTasksAreMadeOfMessagesAndCalls(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, want string }{
		"a question":                {"> Explain the cart / read a.go", "build inspect-first unknown [] 1"},
		"a check after the edit":    {"> Fix the crash / edit a.go" + passingTest, "debug inspect-first pass [a.go] 2"},
		"a failing check":           {"> Add tax / edit a.go" + failingTest, "build inspect-first fail [a.go] 2"},
		"a failure that is the job": {"> Fix the crash" + failingTest + " / edit a.go" + failingTest, "debug test-first fail [a.go] 3"},
		"a check before it":         {"> Add tax" + passingTest + " / edit a.go", "build test-first unknown [a.go] 2"},
		"a check of another kind": {
			"> Add tax / edit a.go" + failingTest + " / edit b.go / $ golangci-lint run",
			"build inspect-first unknown [a.go b.go] 4",
		},
		"three rounds":          {"> Add tax" + strings.Repeat(" / edit a.go"+passingTest, 3), "build incremental pass [a.go] 6"},
		"a go-ahead":            {"> Add tax / < Shall I? / > yes / edit a.go", "build inspect-first unknown [a.go] 1"},
		"words during the turn": {"> Add tax / edit a.go / >> and gifts / edit b.go", "build inspect-first unknown [a.go b.go] 2"},
		"an edit by the shell":  {"> Add tax / $ sed -i s/a/b/ a.go", "build inspect-first unknown [a.go] 1"},
		"files of no project":   {"> Add tax / $ echo x > /etc/a / edit .git/config", "build inspect-first unknown [] 2"},
		"a file in a worktree":  {"> Add tax / edit .worktrees/tax/a.go", "build inspect-first unknown [a.go] 1"},
		"two requests": {
			"> Add tax / edit a.go / > Refactor the cart / edit b.go",
			"build inspect-first unknown [a.go] 1; refactor inspect-first unknown [b.go] 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, task := range indexed(t, c.script).tasksOf(t, "a") {
				got = append(got, fmt.Sprintf("%s %s %s %v %d", task.Class, task.Strategy, task.Outcome, task.Files, task.Calls))
			}
			equal(t, "class, strategy, outcome, files and calls", strings.Join(got, "; "), c.want)
		})
	}
}

func TestSignalsAreFoundInASession(t *testing.T) {
	t.Parallel()
	const (
		failure = "error: a.go:1:1: undefined: x"
		fix     = "; fix: a.go:1:1: undefined: x => "
	)
	for name, c := range map[string]struct{ script, want string }{
		"nothing":                {" / edit a.go" + passingTest, ""},
		"a correction":           {" / edit a.go / > No, that's wrong", "correction: No, that's wrong"},
		"an answer":              {" / < Shall I round? / > no", ""},
		"a bare rejection":       {" / edit a.go / reject", "rejection: Rejected Edit a.go"},
		"a rejection's reason":   {" / edit a.go / reject Use cents", "rejection: Use cents; correction: Use cents"},
		"a fix by an edit":       {failingTest + " / edit b.go" + passingTest, failure + fix + "edited b.go"},
		"a fix by a command":     {failingTest + " / $ go generate ./..." + passingTest, failure + fix + "ran go generate ./..."},
		"a pass by luck":         {failingTest + passingTest, failure},
		"a fix in the next turn": {failingTest + " / > Fix it / edit b.go" + passingTest, failure + fix + "edited b.go"},
		"a pass much later":      {failingTest + strings.Repeat(" / > Add gifts", 4) + " / edit b.go" + passingTest, failure},
		"discarded edits":        {" / edit a.go / $ git checkout -- a.go", "revert: Discarded the edits to a.go"},
		"committed edits":        {" / edit a.go / $ git commit -am Tax / $ git checkout -- a.go", ""},
		"a failing end":          {" / edit a.go" + failingTest, failure + "; unfinished: Still failing: go test ./..."},
		"an open work item":      {" / todo Round it", "unfinished: Left to do: Round it"},
		"an interrupted end": {
			" / edit a.go / < Now the tests. / interrupt",
			"interrupt: Interrupted the agent; unfinished: Interrupted after editing a.go",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			equal(t, "the signals", describe(indexed(t, "> Add tax"+c.script).allSignals(t, Kinds...)), c.want)
		})
	}
}

func TestAFixHasItsErrorsAndTheAgentsWords(t *testing.T) {
	t.Parallel()
	s := indexed(t, "> Add tax"+failingTest+failingTest+" / edit b.go"+passingTest+" / < The import was missing.")
	fix := s.allSignals(t, Fix)[0]
	equal(t, "the reply", fix.Reply, "The import was missing.")
	var links []int64
	for _, failure := range s.allSignals(t, Error) {
		links = append(links, failure.FixedBy)
	}
	equal(t, "the fixes of the errors", links, []int64{fix.Key, fix.Key})
}

func TestCommandsAreStoredWithoutFileContents(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"cd /home/dev/shop && go vet /home/dev/shop/cart": "go vet cart",
		"cat > a.go <<'EOF'\npackage a\nEOF\ngo test":     "cat > a.go <<'EOF'\ngo test",
		"echo 'the content' > a.txt":                      "echo … > a.txt",
		"echo done":                                       "echo done",
	} {
		equal(t, line, plainPlace(shop.Project).command(line), want)
	}
}
