package codex

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/host/process"
)

const longestReport = 400

// unwantedFeatures act outside the sandbox, keep something of a run, or retry for ever.
var unwantedFeatures = []string{
	"hooks", "apps", "plugins", "multi_agent", "computer_use", "browser_use", "image_generation",
	"view_image", "goals", "memories", "shell_snapshot", "unbounded_connection_retries",
}

// turn is one "codex exec", which answers one prompt and leaves no session.
type turn struct {
	runID, dir string
	model      string
	// instructionsFile takes the place of Codex's own instructions.
	instructionsFile string
	prompt           string
	// flags set the sandbox, and whatever else is particular to the turn.
	flags []string
	// report is told each step. It may be nil.
	report func(host.AgentEvent)
}

// turnResult is what a turn came to.
type turnResult struct {
	lastMessage string
	usage       host.Usage
	completed   bool
	failure     string
}

// take runs a turn to its end, or to that of ctx. No process is left when it returns.
func (h Host) take(ctx context.Context, t turn) (turnResult, error) {
	path, err := h.Find()
	if err != nil {
		return turnResult{}, err
	}
	arguments, err := t.arguments(ctx, path)
	if err != nil {
		return turnResult{}, cmp.Or(context.Cause(ctx), err)
	}
	p := process.New(t.runID, t.dir, path, arguments...)
	p.DropVariables("CODEX_THREAD_ID=")
	input, output, err := p.StartPiped()
	if err != nil {
		return turnResult{}, err
	}
	go func() {
		defer input.Close()
		// Writing fails only once codex has ended, and then its exit says why.
		_, _ = io.WriteString(input, t.prompt)
	}()
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	result := readTurn(output, t.report)
	_ = output.Close()
	p.Stop()

	switch {
	case result.failure != "":
		return result, h.ExplainFailure(result.failure)
	case result.completed:
		return result, nil
	}
	return result, cmp.Or(context.Cause(ctx), p.Crash(), errors.New("codex ended without an answer"))
}

func (t turn) arguments(ctx context.Context, path string) ([]string, error) {
	var features []string
	for _, name := range unwantedFeatures {
		features = append(features, "--disable", name)
	}
	noServers, err := withoutServers(ctx, process.Query{Path: path, Dir: t.dir}, features)
	if err != nil {
		return nil, err
	}
	// A command that one of the user's rules allows would run outside the sandbox.
	arguments := []string{"exec", "--json", "--ephemeral", "--ignore-rules", "--skip-git-repo-check"}
	arguments = append(arguments,
		"-c", `approval_policy="never"`,
		"-c", `web_search="disabled"`,
		"-c", "notify=[]",
		"-c", "model_instructions_file="+tomlString(t.instructionsFile),
	)
	return slices.Concat(arguments, features, noServers, modelFlags(t.model), t.flags, []string{"-"}), nil
}

// withoutServers returns the flags that turn off every MCP server, since no sandbox holds those.
// Codex is asked for their names, because it gathers them from several layers of settings.
func withoutServers(ctx context.Context, codex process.Query, features []string) ([]string, error) {
	list, err := codex.Output(ctx, append([]string{"mcp", "list", "--json"}, features...)...)
	if err == nil && !gjson.Parse(list).IsArray() {
		err = errors.New("its answer is not a list")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot learn which MCP servers to keep from the model: %w", err)
	}
	var entries []string
	for _, name := range gjson.Get(list, "#.name").Array() {
		entries = append(entries, tomlString(name.Str)+"={enabled=false}")
	}
	if len(entries) == 0 {
		return nil, nil
	}
	return []string{"-c", "mcp_servers={" + strings.Join(entries, ",") + "}"}, nil
}

// tomlString quotes a text. TOML reads a JSON string as the same text.
func tomlString(s string) string { return string(jsondoc.Marshal(s)) }

func readTurn(output io.Reader, report func(host.AgentEvent)) turnResult {
	result := turnResult{usage: host.Usage{Started: true}}
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		step := result.add(gjson.Parse(line))
		if report != nil && step != (host.AgentEvent{}) {
			report(step)
		}
		if err != nil {
			return result
		}
	}
}

// add takes in one line of the output, and returns what a person should see of it.
func (r *turnResult) add(event gjson.Result) host.AgentEvent {
	item := event.Get("item")
	switch event.Get("type").Str + " " + item.Get("type").Str {
	case "item.started command_execution":
		return host.AgentEvent{Tool: "Shell", Target: withoutShell(item.Get("command").Str)}
	case "item.completed agent_message":
		r.lastMessage = item.Get("text").Str
	case "item.completed error":
		return host.AgentEvent{Trouble: item.Get("message").Str}
	case "error ":
		return host.AgentEvent{Trouble: event.Get("message").Str}
	case "turn.failed ":
		r.failure = cmp.Or(event.Get("error.message").Str, "the request to the API failed")
	case "turn.completed ":
		r.completed = true
		r.usage.Tokens = event.Get("usage.input_tokens").Int() + event.Get("usage.output_tokens").Int()
	}
	return host.AgentEvent{}
}

// withoutShell takes off the login shell that Codex wraps a command in.
func withoutShell(command string) string {
	_, script, wrapped := strings.Cut(command, "sh -lc ")
	if !wrapped {
		return command
	}
	return strings.TrimSuffix(strings.TrimPrefix(script, "'"), "'")
}
