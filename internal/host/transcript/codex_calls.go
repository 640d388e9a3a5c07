package transcript

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// codexCalls follows the calls whose results are still to come.
type codexCalls struct {
	Open []codexCall `json:"open,omitempty"`
	// Seen is set once the model has called a tool. From then on, an ended command is no news of a call.
	Seen bool `json:"seen,omitempty"`
	// Declined is the call that was last denied approval, by the person or by a rule.
	Declined string `json:"declined,omitempty"`
}

type codexCall struct {
	ID string `json:"id"`
	// Process is set for a command that outlived its call, and Polls for a call that looks after one.
	Process string `json:"process,omitempty"`
	Polls   string `json:"polls,omitempty"`
}

func (c *codexCalls) open(call codexCall) {
	const kept = 32
	c.Open = append(c.Open[max(0, len(c.Open)+1-kept):], call)
}

func (c *codexCalls) take(match func(codexCall) bool) (call codexCall, ok bool) {
	i := slices.IndexFunc(c.Open, match)
	if i < 0 {
		return call, false
	}
	call = c.Open[i]
	c.Open = slices.Delete(c.Open, i, i+1)
	return call, true
}

func (f *codexFormat) call(l codexLine, kind string) {
	id, tool := cmp.Or(l.fields.text("call_id"), l.base.UUID), cmp.Or(l.fields.text("name"), strings.TrimSuffix(kind, "_call"))
	arguments := gjson.Parse(cmp.Or(l.fields.text("arguments"), string(l.fields.raw("arguments")), string(l.fields.raw("action"))))
	f.Calls.Seen, f.Working, f.Stopped = true, true, false
	if tool == "write_stdin" {
		f.Calls.open(codexCall{ID: keptName(id), Polls: cmp.Or(keptName(arguments.Get("session_id").String()), "unknown")})
		return
	}
	event := f.step(l, Call, id)
	event.CallID, event.Tool, event.Category = id, tool, codexCategory(tool, l.fields.text("namespace"))
	event.Dir = codexDir(event.Dir, cmp.Or(arguments.Get("workdir").Str, arguments.Get("working_directory").Str))
	switch event.Category {
	case Shell:
		event.Command = cmp.Or(arguments.Get("cmd").Str, codexCommand(arguments.Get("command")))
		if strings.HasPrefix(event.Command, "apply_patch") {
			event.Category, event.Paths, event.Command = Edit, codexPatched(event.Command), ""
		}
	case Edit:
		event.Paths = codexPatched(cmp.Or(l.fields.text("input"), arguments.Get("input").Str, arguments.Get("patch").Str))
	case Read:
		if file := cmp.Or(arguments.Get("path").Str, arguments.Get("file_path").Str); file != "" {
			event.Paths = []string{file}
		}
	case Plan:
		for _, step := range arguments.Get("plan").Array() {
			event.Todos = append(event.Todos, Todo{Text: step.Get("step").Str, Done: step.Get("status").Str == "completed"})
		}
	}
	l.emit(event)
}

func codexCategory(tool, namespace string) Category {
	if strings.HasPrefix(namespace, "mcp__") || strings.Contains(tool, "__") {
		return MCP
	}
	switch tool {
	case "exec_command", "shell", "shell_command", "local_shell", "container.exec":
		return Shell
	case "apply_patch":
		return Edit
	case "read_file", "view_image":
		return Read
	case "grep_files", "list_dir":
		return Search
	case "web_search":
		return Web
	case "spawn_agent":
		return Delegate
	case "update_plan":
		return Plan
	case "request_user_input":
		return Ask
	}
	return Other
}

func codexDir(current, workdir string) string {
	if address, err := url.Parse(workdir); err == nil && address.Scheme == "file" {
		workdir = address.Path
	}
	if workdir == "" || path.IsAbs(workdir) {
		return cmp.Or(workdir, current)
	}
	return path.Join(current, workdir)
}

// codexCommand writes a list of arguments as a shell would read it. Of bash -lc it keeps only the script.
func codexCommand(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	arguments := command.Array()
	if len(arguments) == 3 && slices.Contains([]string{"bash", "sh", "zsh", "dash", "fish"}, path.Base(arguments[0].Str)) &&
		(arguments[1].Str == "-lc" || arguments[1].Str == "-c") {
		return arguments[2].Str
	}
	words := make([]string, len(arguments))
	for i, argument := range arguments {
		if words[i] = argument.Str; words[i] == "" || strings.ContainsAny(words[i], " \t\n'\"\\$`|&;<>()*?[#~") {
			words[i] = "'" + strings.ReplaceAll(words[i], "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func codexPatched(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, heading := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, ok := strings.CutPrefix(line, heading); ok {
				paths = append(paths, strings.TrimSpace(file))
			}
		}
	}
	return paths
}

// ended takes the screen's record of a command or a patch. The model's own output
// says the same, unless the command outlived its call or a script made the call.
func (f *codexFormat) ended(l codexLine, id string) {
	if source := l.fields.text("source"); source == "user_shell" || source == "unified_exec_interaction" {
		return
	}
	status := l.fields.text("status")
	if status == "declined" {
		f.Calls.Declined = keptName(id)
	}
	if _, outlived := f.Calls.take(func(c codexCall) bool { return c.ID == id && c.Process != "" }); !outlived {
		if f.Calls.Seen && !isScriptedCall(id) {
			return
		}
		l.emit(f.endedCall(l, id))
	}
	if status == "declined" {
		return
	}
	event := f.aside(l, Result, id)
	event.CallID = id
	event.Failed = status == "failed" || l.fields.raw("success") == "false" || gjson.Parse(string(l.fields.raw("exit_code"))).Int() != 0
	event.Output = func() string {
		return strings.TrimSpace(cmp.Or(l.fields.text("aggregated_output"), l.fields.text("stdout")+l.fields.text("stderr")))
	}
	l.emit(event)
}

// isScriptedCall tells a call that a script of the exec tool made, of which the model has no record.
func isScriptedCall(id string) bool { return strings.HasPrefix(id, "exec-") }

// endedCall has the Record of the Result on its line.
func (f *codexFormat) endedCall(l codexLine, id string) Event {
	event := f.aside(l, Result, id)
	event.Kind, event.CallID, f.Working = Call, id, true
	changes := l.fields.raw("changes")
	if changes == "" {
		event.Tool, event.Category, event.Dir = "exec_command", Shell, codexDir(event.Dir, l.fields.text("cwd"))
		event.Command = codexCommand(gjson.Parse(string(l.fields.raw("command"))))
		return event
	}
	event.Tool, event.Category = "apply_patch", Edit
	event.Paths = slices.Sorted(maps.Keys(gjson.Parse(string(changes)).Map()))
	return event
}
