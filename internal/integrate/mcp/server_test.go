package mcp

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/app"
	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/host/claude/scripted"
	"mull/internal/lessons"
	"mull/internal/system/clock"
	"mull/internal/text/hint"
)

func TestMain(m *testing.M) { os.Exit(RunIsolated(m)) }

var noon = time.Date(2025, time.March, 12, 12, 0, 0, 0, time.Local)

const (
	roundingPrompt = "the cart total in src/cart.ts is rounded twice, fix the rounding"
	roundingTask   = "> " + roundingPrompt + "\nread src/cart.ts\nedit src/cart.ts\n$ npm test\n| 3 passed\n< Fixed."
	askAgain       = `{"prompt": "` + roundingPrompt + ` again"}`
	centsLesson    = `{"rule": "Keep totals in whole cents", "why": "Floats drift.", "reuse": ["general", "recurs"], "cost": ["time"]}`
)

// agent is connected to a server in this process, in a project with one past task.
// The server's clock stands at noon until the test moves it.
type agent struct {
	Scratch
	client  *sdk.ClientSession
	meta    sdk.Meta
	elapsed atomic.Int64
}

func connect(t *testing.T) *agent {
	t.Helper()
	a := &agent{Scratch: NewScratch(t)}
	a.Session("past", noon.Add(-24*time.Hour), roundingTask)
	now := func() time.Time { return noon.Add(time.Duration(a.elapsed.Load())) }
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := newServer(Options{Dirs: a.Dirs, ProjectDir: a.Project, Clock: now, Log: io.Discard}).Connect(t.Context(), serverEnd, nil)
	a.Must(err)
	a.client, err = sdk.NewClient(&sdk.Implementation{Name: "any"}, nil).Connect(t.Context(), clientEnd, nil)
	a.Must(err)
	t.Cleanup(func() { a.Must(a.client.Close()) })
	return a
}

// call returns the reply, after "ok: " or "error: ".
func (a *agent) call(tool, arguments string) string {
	a.T.Helper()
	params := &sdk.CallToolParams{Meta: a.meta, Name: tool, Arguments: jsondoc.Doc(arguments)}
	result, err := a.client.CallTool(a.T.Context(), params)
	a.Must(err)
	return replyIn(result)
}

func replyIn(result *sdk.CallToolResult) string {
	reply := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "error: " + reply
	}
	return "ok: " + reply
}

func TestBadArgumentsAreRefused(t *testing.T) {
	t.Parallel()
	a := connect(t)
	for _, c := range []struct{ tool, arguments, want string }{
		{"recall", `{}`, "prompt"},
		{"recall", `{"prompt": " "}`, `"prompt" is empty`},
		{"search", `{"query": ""}`, `"query" is empty`},
		{"search", `{"query": 3}`, "string"},
		{"search", `{"query": "a", "limt": 3}`, "limt"},
		{"write_seed", `{"title": ""}`, "title"},
		{"list_seeds", `{"filter": "old"}`, "archived"},
		{"list_seeds", `{"project": "src"}`, `is not the absolute path of a folder; give the project's absolute path as "project"`},
		{"list_seeds", `{"project": "` + a.Project + `/src/cart.ts"}`, "is not the absolute path of a folder"},
		{"add_lesson", `{"rule": " ", "reuse": []}`, `"rule" is empty`},
		{"add_lesson", `{"rule": "a", "reuse": ["nice"]}`, "use any of general"},
		{"add_lesson", `{"rule": "a", "reuse": ["general"], "share": true}`, "share"},
		{"check_progress", `{"calls": -1}`, "calls"},
		{"choose_path", `{"strategy": "luck"}`, `"luck" is no strategy; use one of`},
		{"record_outcome", `{"outcome": "meh"}`, "pass, fail"},
		{"explain", `{"task": "zz"}`, "no such task"},
	} {
		Contains(t, a.call(c.tool, c.arguments), "error: ", c.want)
	}
}

func TestConversations(t *testing.T) {
	t.Parallel()
	// A step is a call, made so long after the last, and a part of its reply.
	type step struct {
		after                 time.Duration
		tool, arguments, want string
	}
	for name, c := range map[string]struct {
		// session is the name of the session that the agent says it is, if it says so.
		session string
		steps   []step
	}{
		"no task before a recall": {steps: []step{
			{0, "check_progress", `{}`, "ok: No task is under way"},
			{0, "explain", `{}`, "ok: Nothing has been recalled"},
			{0, "choose_path", `{"strategy": "incremental"}`, "error: nothing was recorded"},
			{0, "record_outcome", `{"outcome": "pass"}`, "error: nothing was recorded"},
		}},
		"each recall of an unnamed agent is a new chat": {steps: []step{
			{0, "recall", askAgain, "Past task"},
			{0, "recall", askAgain, "Past task"},
			{0, "explain", `{}`, "Task: the cart total"},
			{0, "recall", `{"prompt": "translate the privacy policy into Welsh"}`, "ok: Nothing is recalled: "},
		}},
		"a named session is told nothing twice": {session: "new", steps: []step{
			{0, "recall", askAgain, "Past task"},
			{0, "recall", askAgain, "ok: Nothing is recalled beyond what this session has been given"},
		}},
		"a named session declares its own task": {session: "past", steps: []step{
			{0, "choose_path", `{"strategy": " Test-First "}`, "ok: Recorded test-first for task"},
			{0, "record_outcome", `{"outcome": "fail"}`, "is rounded twice"},
		}},
		"a named session never declares another's task": {session: "new", steps: []step{
			{0, "record_outcome", `{"outcome": "fail"}`, "error: nothing was recorded"},
		}},
		"what an unnamed agent declares is recalled": {steps: []step{
			{0, "recall", `{"prompt": "Throttle the webhook receiver with a token bucket"}`, "Nothing is recalled"},
			{time.Minute, "choose_path", `{"strategy": "incremental"}`, "ok: Recorded incremental"},
			{time.Minute, "record_outcome", `{"outcome": "fail", "files": ["src/hook.ts"]}`, "ok: Recorded fail"},
			{time.Minute, "recall", `{"prompt": "Throttle the webhook receiver with a token bucket"}`, "editing src/hook.ts. Outcome: declared fail"},
		}},
		"a budget runs out by calls and by the clock": {steps: []step{
			{0, "recall", askAgain, "Past task"},
			{0, "check_progress", `{"calls": 15}`, "50% of its budget: 15 of 30 tool calls, 0 of"},
			{7 * time.Minute, "check_progress", `{}`, "15 of 30 tool calls, 7 of"},
			{0, "check_progress", `{"calls": 45}`, "Check that the approach is working"},
		}},
		"seeds are written once, and found": {steps: []step{
			{0, "list_seeds", `{}`, "ok: There are none."},
			{0, "write_seed", `{"title": "Stock goes below zero", "rationale": "Two orders at once."}`, "ok: Wrote seed"},
			{0, "write_seed", `{"title": "Stock goes below zero"}`, "error: "},
			{0, "list_seeds", `{"filter": "all"}`, ": Stock goes below zero"},
			{0, "list_seeds", `{"filter": "archived"}`, "ok: There are none."},
			{0, "search", `{"query": "stock"}`, "Stock goes below zero\n  Two orders at once."},
		}},
		"search reads new history first": {steps: []step{
			{0, "search", `{"query": "rounding"}`, "2025-03-11: the cart total"},
			{0, "search", `{"query": "zebra"}`, "ok: Nothing matches."},
		}},
		"lessons pass the gate": {steps: []step{
			{0, "add_lesson", `{"rule": "Keep totals in whole cents", "reuse": ["general"]}`, "Memory capture: skipped"},
			{0, "search", `{"query": "cents"}`, "ok: Nothing matches."},
			{0, "add_lesson", centsLesson, "ok: Added lesson"},
			{0, "add_lesson", centsLesson, "ok: Added its evidence to the near-duplicate"},
			{0, "search", `{"query": "cents"}`, "Floats drift."},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := connect(t)
			if c.session != "" {
				a.meta = sdk.Meta{"threadId": scripted.IDFor(c.session)}
			}
			for _, s := range c.steps {
				a.elapsed.Add(int64(s.after))
				Contains(t, a.call(s.tool, s.arguments), s.want)
			}
		})
	}
}

func TestALessonIsAnAgentsAndPrivate(t *testing.T) {
	t.Parallel()
	a := connect(t)
	a.call("add_lesson", centsLesson)
	opened, err := app.Open(a.Dirs, a.Project, clock.At(noon))
	a.Must(err)
	defer opened.Close()
	saved := opened.Lessons.Scan().Lessons
	if len(saved) != 1 {
		t.Fatalf("%d lessons were saved", len(saved))
	}
	Equal(t, "origin", saved[0].Origin, lessons.ByAgent)
	Equal(t, "shared", saved[0].Shared, false)
}

func TestResult(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("a1B2", 9)
	for name, c := range map[string]struct {
		reply      string
		err        error
		has, lacks string
	}{
		"an error replaces the reply": {"half", errors.New("it broke"), "error: it broke", "half"},
		"a hint follows its error":    {"", hint.Add(errors.New("it broke"), "try again"), "it broke; try again", "ok: "},
		"secrets are left out":        {"use " + token, nil, "ok: use ", token},
		"so are control codes":        {"a\x1b[2Jb", nil, "ok: a", "\x1b"},
		"a long reply is cut":         {strings.Repeat("word ", maxReply), nil, "ok: word", strings.Repeat("word ", maxReply/5+1)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := replyIn(result(c.reply, c.err))
			Contains(t, got, c.has)
			Lacks(t, got, c.lacks)
		})
	}
}

func TestRunAnswersWhatIsPipedIn(t *testing.T) {
	t.Parallel()
	const (
		greeting = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
			`"capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}` + "\n"
		ping = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
		pong = `"id":2,"result"`
	)
	for name, c := range map[string]struct{ in, out, err string }{
		"a last line with no end":     {in: ping, out: pong},
		"blank lines and CRLF":        {in: "\r\n\n" + ping + "\r\n", out: pong},
		"a line that is not JSON":     {in: "oops\n" + ping, out: notJSONReply},
		"going on after such a line":  {in: "oops\n" + ping, out: pong},
		"a message that is too large": {in: strings.Repeat("x", maxMessageSize+1), err: "larger than the limit of 16 MB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var out strings.Builder
			err := Run(t.Context(), Options{Dirs: NewScratch(t).Dirs}, strings.NewReader(greeting+c.in), &out)
			Contains(t, out.String(), `"id":1,"result"`, c.out)
			Equal(t, "it failed", err != nil, c.err != "")
			if err != nil {
				Contains(t, err.Error(), c.err)
			}
		})
	}
}
