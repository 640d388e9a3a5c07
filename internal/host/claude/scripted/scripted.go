// Package scripted writes Claude Code transcripts from short scripts, for the demo and for tests.
//
// Each line is one step, and "\n" in it is a line break:
//
//	> TEXT          the person's prompt         < TEXT      the agent's reply
//	>> TEXT         typed while the agent works  read PATH   also edit, search and fetch
//	$ COMMAND       a command that succeeds     | OUTPUT    what that command printed
//	! OUTPUT        the same, but it failed     reject WHY  the person refused the last call
//	interrupt       the person pressed Esc      todo TEXT   the agent's one open work item
//	wait DURATION   time passes                 branch NAME
package scripted

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text"
)

// Session is a made-up conversation. The same steps always give the same records,
// so a longer script continues a shorter one.
type Session struct {
	// ID is the session's, and Dir its project's folder.
	ID, Dir string
	Start   time.Time
}

// IDFor makes a session id out of a name.
func IDFor(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%x-%x-4%03x-8%03x-%x", sum[:4], sum[4:6], sum[6], sum[7], sum[8:14])
}

var unsafeInFolder = text.Pattern(`[^A-Za-z0-9]`)

// Path is where Claude Code, with its files in claudeDir, keeps the transcript.
func (s Session) Path(claudeDir string) string {
	return filepath.Join(claudeDir, "projects", unsafeInFolder().ReplaceAllString(s.Dir, "-"), s.ID+".jsonl")
}

// Write saves the script's transcript at Path.
func (s Session) Write(claudeDir, script string) error {
	data, err := s.Transcript(script)
	if err != nil {
		return err
	}
	return safefile.WriteUnsynced(s.Path(claudeDir), data)
}

// Transcript returns the script's records.
func (s Session) Transcript(script string) ([]byte, error) {
	w := writer{Session: s, now: s.Start, branch: "main"}
	for line := range strings.Lines(script) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := w.step(verb, strings.ReplaceAll(rest, `\n`, "\n")); err != nil {
			return nil, err
		}
	}
	w.endCall()
	return w.out.Bytes(), nil
}

type object = map[string]any

type writer struct {
	Session
	out     bytes.Buffer
	now     time.Time
	branch  string
	records int
	// call is the one that waits for its result.
	call pendingCall
}

type pendingCall struct {
	id     string
	output []string
	failed bool
}

// tools are the steps that call a tool with one argument.
var tools = map[string]struct{ name, argument string }{
	"$":      {"Bash", "command"},
	"read":   {"Read", "file_path"},
	"edit":   {"Edit", "file_path"},
	"search": {"Grep", "pattern"},
	"fetch":  {"WebFetch", "url"},
}

func (w *writer) step(verb, rest string) error {
	// These steps belong to the pending call.
	switch verb {
	case "":
		return nil
	case "|", "!":
		w.call.output = append(w.call.output, rest)
		w.call.failed = w.call.failed || verb == "!"
		return nil
	case "reject":
		denial := object{"toolDenialKind": "user-rejected", "userFeedback": rest}
		w.result("The user doesn't want to proceed with this tool use.", true, denial)
		return nil
	}
	w.endCall()
	switch verb {
	case ">":
		w.say(rest, nil)
	case ">>":
		w.record("attachment", object{"attachment": object{"type": "queued_command", "prompt": rest}})
	case "interrupt":
		w.say("[Request interrupted by user]", nil)
	case "<":
		w.reply(object{"type": "text", "text": rest})
	case "todo":
		w.begin("TodoWrite", "todos", []object{{"content": rest, "status": "pending"}})
	case "branch":
		w.branch = rest
	case "wait":
		pause, err := time.ParseDuration(rest)
		w.now = w.now.Add(pause)
		return err
	default:
		tool, ok := tools[verb]
		if !ok {
			return fmt.Errorf("a script has no step %q", verb)
		}
		if tool.argument == "file_path" && !filepath.IsAbs(rest) {
			rest = filepath.Join(w.Dir, rest)
		}
		w.begin(tool.name, tool.argument, rest)
	}
	return nil
}

func (w *writer) record(kind string, fields object) {
	const pace = 9 * time.Second
	w.records++
	w.now = w.now.Add(pace)
	fields["type"] = kind
	fields["sessionId"] = w.ID
	fields["cwd"] = w.Dir
	fields["gitBranch"] = w.branch
	fields["uuid"] = IDFor(fmt.Sprint(w.ID, w.records))
	fields["timestamp"] = w.now.UTC().Format("2006-01-02T15:04:05.000Z")
	w.out.Write(append(jsondoc.Marshal(fields), '\n'))
}

func (w *writer) say(content any, fields object) {
	if fields == nil {
		fields = object{}
	}
	fields["message"] = object{"role": "user", "content": content}
	w.record("user", fields)
}

func (w *writer) reply(block object) {
	usage := object{
		"input_tokens":                40,
		"output_tokens":               150,
		"cache_read_input_tokens":     9000,
		"cache_creation_input_tokens": 700,
	}
	id := fmt.Sprint("msg_", w.records)
	message := object{"id": id, "role": "assistant", "content": []object{block}, "usage": usage}
	w.record("assistant", object{"message": message})
}

func (w *writer) begin(tool, argument string, value any) {
	w.call.id = "toolu_" + IDFor(fmt.Sprint(w.ID, w.records))[:8]
	w.reply(object{"type": "tool_use", "id": w.call.id, "name": tool, "input": object{argument: value}})
}

// endCall writes the result of the pending call, if there is one.
func (w *writer) endCall() {
	output := strings.Join(w.call.output, "\n")
	switch {
	case w.call.failed:
		w.result("Exit code 1\n"+output, true, nil)
	case w.call.id != "":
		w.result(output, false, nil)
	}
}

func (w *writer) result(output string, failed bool, fields object) {
	w.say([]object{{"type": "tool_result", "tool_use_id": w.call.id, "content": output, "is_error": failed}}, fields)
	w.call = pendingCall{}
}
