package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
)

const (
	roundingPrompt = "the cart total in src/cart.ts is rounded twice, fix the rounding"
	roundingTask   = "> " + roundingPrompt + "\nread src/cart.ts\nedit src/cart.ts\n$ npm test\n| 3 passed\n< Fixed."
)

// mcpAgent is an agent that has started "mull mcp".
type mcpAgent struct {
	*Home
	session *sdk.ClientSession
	meta    sdk.Meta
}

func connectMCP(h *Home, name string) mcpAgent {
	h.T.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: name}, nil).Connect(h.T.Context(), &sdk.CommandTransport{Command: h.Command(h.Mull, "mcp"), TerminateDuration: Patience}, nil)
	h.Must(err)
	h.T.Cleanup(func() { h.Must(session.Close()) }) // which closes its stdin, and fails unless it then exits 0
	return mcpAgent{Home: h, session: session}
}

// call returns the reply, after "error: " if it is one.
func (a mcpAgent) call(tool, arguments string) string {
	a.T.Helper()
	result, err := a.session.CallTool(a.T.Context(), &sdk.CallToolParams{Meta: a.meta, Name: tool, Arguments: jsondoc.Doc(arguments)})
	a.Must(err)
	reply := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "error: " + reply
	}
	return reply
}

func (a mcpAgent) recall() string {
	a.T.Helper()
	return a.call("recall", `{"prompt": "`+roundingPrompt+` again"}`)
}

func TestMCPToolsAreAPromise(t *testing.T) {
	t.Parallel()
	a := connectMCP(NewHome(t, binary), "any")
	listed, err := a.session.ListTools(t.Context(), nil)
	a.Must(err)
	manual, err := os.ReadFile("../../docs/mcp.md")
	a.Must(err)
	var signatures []string
	for _, tool := range listed.Tools {
		schema := gjson.ParseBytes(jsondoc.Marshal(tool.InputSchema))
		signatures = append(signatures, strings.ReplaceAll(tool.Name+schema.Get("required").Raw+schema.Get("properties.@keys").Raw, `"`, ""))
		Contains(t, string(manual), "| `"+tool.Name+"` |")
	}
	Equal(t, "required and all arguments", strings.Join(signatures, " "), "add_lesson[rule,reuse][cost,paths,project,reuse,rule,said,section,why] check_progress[calls,project] "+
		"choose_path[strategy][project,strategy] explain[project,task] list_seeds[filter,project] recall[prompt][project,prompt] "+
		"record_outcome[outcome][files,outcome,project] search[query][project,query] write_seed[title][anchors,project,rationale,title]")
}

func TestMCPWritesSeedsAndLessons(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Git("init")
	h.Run("init", "--yes")
	a := connectMCP(h, "any")
	const seed = `{"title": "Totals are rounded twice", "rationale": "Artifact: one Money type.", "anchors": ["src/cart.ts:2-4"]}`
	Contains(t, a.call("write_seed", seed), "Wrote seed")
	Contains(t, a.call("write_seed", seed), "error: ")
	Equal(t, "anchor", h.Run("seed", "list", "--json").Get("0.anchors.0.path").Str, "src/cart.ts")

	Contains(t, a.call("add_lesson", `{"rule": "Keep totals in whole cents", "reuse": ["general"]}`), "Memory capture: skipped")
	Contains(t, a.call("add_lesson", `{"rule": "Keep totals in whole cents", "why": "Floats drift.", "reuse": ["general", "recurs"], "cost": ["time"]}`), "Memory capture: done")
	Equal(t, "origin", h.Run("lesson", "list", "--json").Get("#.origin").Raw, `["agent"]`)
	Lacks(t, h.Everything("shop/.mull")+h.Run("lesson", "list", "--json").Get("0.sources").Raw, "whole cents", "mcp-")
	Contains(t, a.call("search", `{"query": "totals"}`), "- seed ", "- lesson ", "Floats drift")

	token := "ghp_" + strings.Repeat("a1B2", 9)
	for i := range 60 {
		h.PlantSeed(fmt.Sprint("s", i), `"`+token+strings.Repeat(" long", 2000)+`"`, time.Minute)
	}
	list := a.call("list_seeds", `{}`)
	Contains(t, list, "21 more")
	Lacks(t, list, token)

	h.Run("config", "set", "enabled", "false")
	Contains(t, a.call("write_seed", `{"title": "Another"}`), "error: ", "turned mull off")
	Contains(t, a.recall(), "turned mull off")
}

func TestMCPFindsTheProject(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Seed("Totals are rounded twice")
	elsewhere := h.WithEnv()
	elsewhere.Project = h.Dir
	a := connectMCP(elsewhere, "any")
	Contains(t, a.call("list_seeds", `{}`), "error: ", `as "project"`)
	Contains(t, a.call("list_seeds", `{"project": "`+h.Project+`/"}`), "rounded twice")
	Contains(t, connectMCP(elsewhere.WithEnv("CLAUDE_PROJECT_DIR="+h.Project), "any").call("list_seeds", `{}`), "rounded twice")
}

func TestMCPLeavesOtherAgentsTasksAlone(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	past := h.Session("past", time.Hour, roundingTask)
	for _, a := range []mcpAgent{connectMCP(h, "any"), connectMCP(h.WithEnv("CLAUDE_CODE_SESSION_ID="+past.ID), "cursor-vscode")} {
		Contains(t, a.call("check_progress", `{}`), "No task")
		Contains(t, a.call("explain", `{}`), "Nothing has been recalled")
		Contains(t, a.call("record_outcome", `{"outcome": "fail"}`), "error: nothing was recorded")
		Contains(t, a.recall(), "Past task")
		Contains(t, a.recall(), "Past task") // for the next chat
		Contains(t, a.call("explain", `{}`), "Task: the cart total", "Strategy: ", "Score: ")
		Contains(t, a.call("check_progress", `{"calls": 45}`), "150%", "45 of 30 tool calls")
	}
	cursor, request := connectMCP(h, "cursor"), `{"prompt": "Throttle the webhook receiver with a token bucket, API_KEY=hunter2hunter2"}`
	cursor.call("recall", request)
	Contains(t, cursor.call("choose_path", `{"strategy": "incremental"}`), "Recorded incremental")
	Contains(t, cursor.call("record_outcome", `{"outcome": "fail", "files": ["src/hook.ts", "/etc/hosts"]}`), "Recorded fail")
	Contains(t, cursor.call("recall", request), "Approach: incremental, editing src/hook.ts. Outcome: declared fail")
	Equal(t, "the agents", h.Run("history", "sessions").Get("#.agent|@ugly").Raw, `["mcp","claude"]`)
	Lacks(t, h.Everything(stateDir), "hunter2")
	Equal(t, "the past task", h.Run("task", "trace", "--json", "--session", past.ID).Get("[strategy,outcome]").Raw, `["inspect-first","pass"]`)

	// Codex names its session in each call.
	codex := connectMCP(h, "codex")
	codex.meta = sdk.Meta{"threadId": "not-written-yet"}
	Contains(t, codex.call("record_outcome", `{"outcome": "fail"}`), "nothing was recorded")
	codex.meta = sdk.Meta{"threadId": past.ID}
	Contains(t, codex.call("record_outcome", `{"outcome": "fail"}`), "Recorded fail")
}

func TestMCPSharesATaskWithTheHooks(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Session("past", time.Hour, roundingTask)
	now := h.Session("now", time.Second, "> speed up the checkout page\nread README.md")
	h.Run("history", "index")
	_, err := h.Hook(string(jsondoc.Empty.Set("hook_event_name", "UserPromptSubmit").Set("session_id", now.ID).Set("cwd", h.Project).Set("prompt", "speed up the checkout page")))
	h.Must(err)
	journal := h.Everything(".local/state/mull/activity/journal")

	a := connectMCP(h.WithEnv("CLAUDE_CODE_SESSION_ID="+now.ID), "claude-code")
	a.call("check_progress", `{"calls": 7}`)
	Contains(t, a.recall(), "Past task")
	Contains(t, a.recall(), "Nothing is recalled beyond")
	Contains(t, a.call("check_progress", `{}`), "7 of ")
	Equal(t, "journal", h.Everything(".local/state/mull/activity/journal"), journal)

	h.Session("other", 0, "> rename the coupon module\nedit src/coupon.ts")
	Contains(t, a.call("choose_path", `{"strategy": "Test-First"}`), "Recorded test-first", "speed up")
	Contains(t, a.call("record_outcome", `{"outcome": "success"}`), "Recorded pass", "speed up")
	Equal(t, "task", h.Run("task", "trace", "--session", now.ID, "--json").Get("[strategy,outcome]").Raw, `["test-first","pass"]`)
}

func TestTheHookLinksNoMCP(t *testing.T) {
	t.Parallel()
	info, err := buildinfo.ReadFile(filepath.Join(filepath.Dir(binary), "mull-hook"))
	if err != nil {
		t.Fatal(err)
	}
	Lacks(t, info.String(), "modelcontextprotocol", "go-toml")
}

func TestMCPAnswersPipedRequestsInOrder(t *testing.T) {
	t.Parallel()
	cmd := NewHome(t, binary).Command(binary, "mcp")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
oops
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"write_seed","arguments":{"title":"Piped in"}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"list_seeds","arguments":{}}}`)
	out, err := cmd.Output()
	Equal(t, "error", err, nil)
	Contains(t, string(out), `"code":-32700`)
	Contains(t, gjson.GetBytes(out, "..#(id=3).result").Raw, "Piped in")
}
