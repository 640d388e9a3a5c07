package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"mull/internal/host"
)

const askTool = "AskUserQuestion"

// Tools returns Claude Code's names for the tools of a run.
func (Host) Tools() host.ToolNames {
	return host.ToolNames{Read: "Read", Search: "Grep", List: "Glob", Shell: "Bash", Write: "Write"}
}

func (run launch) tools() []string {
	tools := []string{"Read", "Grep", "Glob", "Bash", "Write", "Edit"}
	// Only the run's deny rules keep Grep out of the secret files in a folder, and this setting voids them.
	if onlyManaged, _ := run.layers.managedValue("allowManagedPermissionRulesOnly"); onlyManaged.Bool() && !run.Unguarded {
		tools = slices.DeleteFunc(tools, func(tool string) bool { return tool == "Grep" })
	}
	if run.MayAskUser {
		tools = append(tools, askTool)
	}
	return tools
}

// guardedArguments are those that say what a tool acts on.
type guardedArguments struct {
	FilePath string `json:"file_path"`
	Path     string `json:"path"`
	Pattern  string `json:"pattern"`
	Glob     string `json:"glob"`
	Command  string `json:"command"`
}

// VetCall goes by a tool's name, since others of its category, such as PowerShell, take
// arguments that the guard would misread. It also reads the arguments a second time, strictly:
// ReadHook takes one of a wrong type for an empty one, which the guard might allow.
func (Host) VetCall(call host.ToolCall) error {
	var args guardedArguments
	err := json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &args)

	var want host.ToolCall
	switch call.Tool {
	case "Read", "Write", "Edit", "MultiEdit":
		want = host.ToolCall{Paths: []string{args.FilePath}}
	case "Grep":
		want = host.ToolCall{Paths: []string{args.Path}, Pattern: args.Glob}
	case "Glob":
		want = host.ToolCall{Paths: []string{args.Path}, Pattern: args.Pattern}
	case "Bash":
		want = host.ToolCall{Command: args.Command}
	case askTool:
		// A question acts on nothing.
	default:
		return fmt.Errorf("%s is not available while planning", call.Tool)
	}
	if err != nil || !sameTarget(call, want) {
		return fmt.Errorf("the arguments of %s could not be read", call.Tool)
	}
	return nil
}

func sameTarget(a, b host.ToolCall) bool {
	return slices.Equal(a.Paths, b.Paths) && a.Pattern == b.Pattern && a.Command == b.Command
}
