package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Reply is what the stand-in claude does for one call, as shell commands.
type Reply string

// Result prints a result event with these JSON fields, and a cost of one cent unless they give another.
func Result(fields string) Reply {
	if !strings.Contains(fields, `"total_cost_usd"`) {
		fields += `, "total_cost_usd": 0.01`
	}
	return Reply("cat <<'END'\n" + gjson.Get(`{"type": "result", `+fields+"}", "@ugly").Raw + "\nEND\n")
}

// Answer gives a JSON object as the structured output.
func Answer(object string) Reply {
	return Result(`"subtype": "success", "structured_output": ` + object)
}

// The ways in which a call fails, as Claude Code reports them.
var (
	SchemaNeverMet = Result(`"subtype": "success", "result": "I would rather not."`)
	APIError       = Result(`"subtype": "success", "is_error": true, "api_error_status": 529, `+
		`"result": "API Error: 529 Overloaded", "total_cost_usd": 0`) + "exit 1"
	OverBudget = Result(`"subtype": "error_max_budget_usd", "is_error": true`) + "exit 1"
)

// KillCaller ends mull with no warning, while it waits for the answer.
const KillCaller Reply = "kill -9 $PPID"

// Model is a stand-in claude, for calls with --json-schema.
type Model struct {
	home   *Home
	queued int
}

// ModelCall is what one call was given. Env has a line for each variable.
type ModelCall struct {
	Args                          []string
	Input, Instructions, Dir, Env string
}

// Flag returns the argument after name.
func (c ModelCall) Flag(name string) string {
	for i := 1; i < len(c.Args); i++ {
		if c.Args[i-1] == name {
			return c.Args[i]
		}
	}
	return ""
}

// Model puts a claude on the home's PATH that gives the replies in order. A call beyond them is recorded, and fails.
func (h *Home) Model(replies ...Reply) *Model {
	h.T.Helper()
	h.Must(os.MkdirAll(h.Path("model"), 0o700))
	h.Script("bin/claude", `[ ! -f "$HOME/model/aside" ] || . "$HOME/model/aside"
n=1
until mkdir "$HOME/model/call-$n" 2>/dev/null; do n=$((n + 1)); [ $n -lt 1000 ] || exit 1; done
call="$HOME/model/call-$n"
printf '%s\0' "$@" > "$call/args"; pwd > "$call/dir"; env > "$call/env"; cat > "$call/input"
while [ $# -gt 1 ]; do [ "$1" != --system-prompt-file ] || cp "$2" "$call/instructions"; shift; done
[ -f "$HOME/model/reply-$n" ] || { echo "the stand-in has no reply $n" >&2; exit 1; }
. "$HOME/model/reply-$n"`)
	m := &Model{home: h}
	m.Then(replies...)
	return m
}

// Then adds replies, for the calls that are still to come.
func (m *Model) Then(replies ...Reply) {
	m.home.T.Helper()
	m.queued = max(m.queued, len(m.Calls()))
	for _, reply := range replies {
		m.queued++
		m.home.Write(fmt.Sprint("model/reply-", m.queued), string(reply)+"\n")
	}
}

// Aside gives one reply to every call whose answer must have this field. Those calls are not recorded, and use up no reply.
func (m *Model) Aside(field string, reply Reply) *Model {
	m.home.Write("model/aside", fmt.Sprintf("case \"$*\" in *'%q:'*)\ncat >/dev/null\n%s\nexit\nesac\n", field, reply))
	return m
}

// Calls returns those so far, in order.
func (m *Model) Calls() (calls []ModelCall) {
	folders, _ := filepath.Glob(m.home.Path("model/call-*"))
	for i := range folders {
		read := func(name string) string { return m.home.Read(fmt.Sprintf("model/call-%d/%s", i+1, name)) }
		calls = append(calls, ModelCall{
			Args:         strings.Split(strings.TrimSuffix(read("args"), "\x00"), "\x00"),
			Input:        read("input"),
			Instructions: read("instructions"),
			Dir:          strings.TrimSpace(read("dir")),
			Env:          read("env"),
		})
	}
	return calls
}
