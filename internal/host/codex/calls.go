package codex

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// calls follows the calls whose results are still to come.
type calls struct {
	Open []openCall `json:"open,omitempty"`
	// Seen is set once the model has called a tool. From then on, the screen's record of an
	// ended command only repeats a call that is already known.
	Seen bool `json:"seen,omitempty"`
	// Declined is the call that was last denied approval, by the person or by a rule.
	Declined string `json:"declined,omitempty"`
}

type openCall struct {
	ID string `json:"id"`
	// Process is set for a command that outlived its call, and Polls for a call that looks after one.
	Process string `json:"process,omitempty"`
	Polls   string `json:"polls,omitempty"`
}

func (c *calls) open(call openCall) {
	const kept = 32
	c.Open = append(c.Open[max(0, len(c.Open)+1-kept):], call)
}

// take removes and returns the first open call that matches.
func (c *calls) take(matches func(openCall) bool) (call openCall, found bool) {
	i := slices.IndexFunc(c.Open, matches)
	if i < 0 {
		return openCall{}, false
	}
	call = c.Open[i]
	c.Open = slices.Delete(c.Open, i, i+1)
	return call, true
}

func (d *decoder) call(r record, itemType string) {
	id := cmp.Or(r.payload.Text("call_id"), r.base.UUID)
	tool := cmp.Or(r.payload.Text("name"), strings.TrimSuffix(itemType, "_call"))
	arguments := argumentsOf(r.payload)
	d.Calls.Seen = true
	d.Working = true
	d.Stopped = false
	if tool == "write_stdin" {
		process := transcript.KeptName(arguments.Get("session_id").ID())
		d.Calls.open(openCall{ID: transcript.KeptName(id), Polls: cmp.Or(process, "unknown")})
		return
	}
	event := d.trailEvent(r, transcript.Call, id)
	event.CallID = id
	event.Tool = tool
	event.Category = toolCategory(tool, r.payload.Text("namespace"))
	event.Dir = workingDir(event.Dir, cmp.Or(arguments.Text("workdir"), arguments.Text("working_directory")))
	switch event.Category {
	case transcript.Shell:
		command := cmp.Or(arguments.Text("cmd"), commandLine(arguments.Get("command")))
		if strings.HasPrefix(command, "apply_patch") {
			event.Category = transcript.Edit
			describePatch(&event.ToolCall, command)
		} else {
			event.Command = command
		}
	case transcript.Edit:
		describePatch(&event.ToolCall, cmp.Or(r.payload.Text("input"), arguments.Text("input"), arguments.Text("patch")))
	case transcript.Read:
		if file := cmp.Or(arguments.Text("path"), arguments.Text("file_path")); file != "" {
			event.Paths = []string{file}
		}
	case transcript.Plan:
		event.Todos = todosOf(arguments.Get("plan"))
	}
	r.emit(event)
}

// argumentsOf reads a call's arguments, which are an object, or one written into a string.
func argumentsOf(call rawjson.Object) rawjson.Object {
	arguments := call.Get("arguments")
	return cmp.Or(rawjson.Parse(arguments.Text()), arguments, call.Get("action")).Object()
}

func todosOf(plan rawjson.Value) []transcript.Todo {
	var todos []transcript.Todo
	for step := range plan.Items() {
		done := step.Get("status").Text() == "completed"
		todos = append(todos, transcript.Todo{Text: step.Get("step").Text(), Done: done})
	}
	return todos
}

func toolCategory(tool, namespace string) transcript.Category {
	if strings.HasPrefix(namespace, "mcp__") || strings.Contains(tool, "__") {
		return transcript.MCP
	}
	switch tool {
	case "exec_command", "shell", "shell_command", "local_shell", "container.exec":
		return transcript.Shell
	case "apply_patch":
		return transcript.Edit
	case "read_file", "view_image":
		return transcript.Read
	case "grep_files", "list_dir":
		return transcript.Search
	case "web_search":
		return transcript.Web
	case "spawn_agent":
		return transcript.Delegate
	case "update_plan":
		return transcript.Plan
	case "request_user_input":
		return transcript.Ask
	}
	return transcript.Other
}

// workingDir resolves the folder that a call names, as a path or as a file URL.
func workingDir(current, named string) string {
	if address, err := url.Parse(named); err == nil && address.Scheme == "file" {
		named = address.Path
	}
	switch {
	case named == "":
		return current
	case path.IsAbs(named):
		return named
	}
	return path.Join(current, named)
}

// commandLine writes a list of arguments as a shell would read it. Of bash -lc it keeps only the script.
func commandLine(command rawjson.Value) string {
	if !command.IsList() {
		return command.Text()
	}
	var words []string
	for argument := range command.Items() {
		words = append(words, argument.Text())
	}
	if len(words) == 3 && isShell(words[0]) && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	for i, word := range words {
		words[i] = shellQuoted(word)
	}
	return strings.Join(words, " ")
}

func isShell(program string) bool {
	return slices.Contains([]string{"bash", "sh", "zsh", "dash", "fish"}, path.Base(program))
}

func shellQuoted(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"\\$`|&;<>()*?[#~") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

var patchHeadings = []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}

func patchedFiles(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, heading := range patchHeadings {
			if file, ok := strings.CutPrefix(line, heading); ok {
				paths = append(paths, strings.TrimSpace(file))
			}
		}
	}
	return paths
}

// callEnded takes the screen's record of a command or a patch. The model's own output
// says the same, unless the command outlived its call or a script made the call.
func (d *decoder) callEnded(r record, id string) {
	if source := r.payload.Text("source"); source == "user_shell" || source == "unified_exec_interaction" {
		return
	}
	status := r.payload.Text("status")
	if status == "declined" {
		d.Calls.Declined = transcript.KeptName(id)
	}
	_, outlived := d.Calls.take(func(call openCall) bool { return call.ID == id && call.Process != "" })
	if !outlived {
		if d.Calls.Seen && !isScriptedCall(id) {
			return
		}
		d.Working = true
		r.emit(d.callOfResult(r, id))
	}
	if status == "declined" {
		return
	}
	event := d.sideEvent(r, transcript.Result, id)
	event.CallID = id
	event.Failed = status == "failed" || r.payload.Get("success") == "false" || r.payload.Get("exit_code").Int() != 0
	event.Output = func() string {
		output := cmp.Or(r.payload.Text("aggregated_output"), r.payload.Text("stdout")+r.payload.Text("stderr"))
		return strings.TrimSpace(output)
	}
	r.emit(event)
}

// isScriptedCall tells a call that a script of the exec tool made, of which the model has no record.
func isScriptedCall(id string) bool { return strings.HasPrefix(id, "exec-") }

// callOfResult makes up a call that is known only from its end. It shares the Record of that Result.
func (d *decoder) callOfResult(r record, id string) transcript.Event {
	event := d.sideEvent(r, transcript.Result, id)
	event.Kind = transcript.Call
	event.CallID = id
	changes := r.payload.Get("changes")
	if !changes.Exists() {
		event.Tool = "exec_command"
		event.Category = transcript.Shell
		event.Dir = workingDir(event.Dir, r.payload.Text("cwd"))
		event.Command = commandLine(r.payload.Get("command"))
		return event
	}
	event.Tool = "apply_patch"
	event.Category = transcript.Edit
	for file := range changes.Members() {
		event.Paths = append(event.Paths, file)
	}
	slices.Sort(event.Paths)
	return event
}

// describePatch gives a call the files of its patch, and the lines that the patch adds.
func describePatch(call *transcript.ToolCall, patch string) {
	call.Paths = patchedFiles(patch)
	call.Added = func() string {
		var added strings.Builder
		for line := range strings.Lines(patch) {
			if rest, isAdded := strings.CutPrefix(line, "+"); isAdded {
				added.WriteString(rest)
			}
		}
		return added.String()
	}
}
