package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project/state"
)

const hookRuns = 101

// turn is about 20 KB of transcript: a prompt, a tool call, its output and bookkeeping.
var turn = strings.Join([]string{
	`{"parentUuid":"a","type":"user","message":{"role":"user","content":"carry on"},"origin":{"kind":"human"}}`,
	`{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","name":"Bash","input":{"command":"make"}}]}}`,
	`{"type":"user","message":{"role":"user","content":[{"tool_use_id":"t","type":"tool_result","is_error":false,"content":"` + strings.Repeat("a line of output\\n", 500) + `"}]}}`,
	`{"type":"api-request-blob","messages":[{"role":"user","content":"` + strings.Repeat("repeated words ", 700) + `"}]}`,
}, "\n")

// A hookRow is an event that is timed.
type hookRow struct {
	name, event string
	// newSessions makes each call the first of its session.
	newSessions bool
	// command is that of a shell's call, and triggers says how many lessons have one.
	command  string
	triggers int
}

const usualCommand = "cd web && git status --short | head"

var hookRows = []hookRow{
	{name: "UserPromptSubmit", event: "UserPromptSubmit"},
	{name: "Stop", event: "Stop"},
	{name: "SessionStart", event: "SessionStart"},
	{name: "UserPromptSubmit, first in a session", event: "UserPromptSubmit", newSessions: true},
	{name: "PreToolUse, no triggers", event: "PreToolUse", command: usualCommand},
	{name: "PreToolUse, 50 triggers", event: "PreToolUse", command: usualCommand, triggers: 50},
	{name: "PreToolUse, 50 triggers, at the moment of one", event: "PreToolUse", command: "git add . && tool7 ship", triggers: 50},
	{name: "PostToolUse, 50 triggers", event: "PostToolUse", command: usualCommand, triggers: 50},
}

// benchHooks times the hooks beside an empty Go program, and then the briefing.
func benchHooks(b bench) error {
	if _, err := writeStore(b.home, 100, 1); err != nil {
		return err
	}
	empty, err := buildEmptyProgram(b.home)
	if err != nil {
		return err
	}
	fmt.Printf("mull-hook, exec to exit, medians of %d runs in ms; the target is 5x, and 3x for PreToolUse with no triggers\n\n", hookRuns)
	table := newTable()
	fmt.Fprintln(table, "event\ttranscript\tempty program\thook\tratio")
	for _, megabytes := range []int{1, 50} {
		transcript := filepath.Join(b.home, fmt.Sprint(megabytes, ".jsonl"))
		content := strings.Repeat(turn+"\n", megabytes*safefile.MB/len(turn))
		if err := os.WriteFile(transcript, []byte(content), 0o600); err != nil {
			return err
		}
		for _, row := range hookRows {
			samples, err := b.timeHook(row, empty, transcript)
			if err != nil {
				return err
			}
			floor, ours := median(samples, 0), median(samples, 1)
			fmt.Fprintf(table, "%s\t%d MB\t%.1f\t%.1f\t%.1fx\n", row.name, megabytes, floor, ours, ours/floor)
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if err := benchBriefing(b, briefedLessons); err != nil {
		return err
	}
	return benchBriefing(b, 10*briefedLessons)
}

func buildEmptyProgram(dir string) (string, error) {
	program := filepath.Join(dir, "empty")
	if err := safefile.Write(program+".go", []byte("package main\n\nfunc main() {}\n")); err != nil {
		return "", err
	}
	build := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w", "-o", program, program+".go")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build an empty program: %w\n%s", err, out)
	}
	return program, nil
}

// timeHook returns samples with the empty program's time and then the hook's.
// It adds a turn to the transcript before each call, and takes them all away again.
func (b bench) timeHook(row hookRow, empty, transcript string) ([]sample, error) {
	original, err := os.Stat(transcript)
	if err != nil {
		return nil, err
	}
	if err := writeTriggers(b.home, row.triggers); err != nil {
		return nil, err
	}
	defer os.RemoveAll(filepath.Join(b.home, ".mull"))
	samples := make([]sample, hookRuns)
	for i := range samples {
		session := transcript + row.name
		if row.newSessions {
			session += fmt.Sprint(i)
		}
		if err := safefile.Append(transcript, []byte(turn)); err != nil {
			return nil, err
		}
		payload := newPayload(row.event, session, b.home).Set("transcript_path", transcript)
		if row.command != "" {
			payload = payload.Set("tool_name", "Bash").Set("tool_input.command", row.command)
		}
		for _, program := range []string{empty, b.hookProgram()} {
			took, _, err := runHook(b.home, program, payload)
			if err != nil {
				return nil, err
			}
			samples[i].times = append(samples[i].times, took)
		}
	}
	return samples, os.Truncate(transcript, original.Size())
}

// writeTriggers shares so many lessons, with triggers of each moment in turn.
func writeTriggers(root string, count int) error {
	kinds := []string{
		`--edit 'gen%d/**' --text 'TODO\b'`, `--command 'tool%d ship' --after-edit 'src/**' --unless-ran 'npm test'`,
		`--stop --after-edit 'db%d/**' --unless-edited CHANGELOG.md`,
	}
	for i := range count {
		page := fmt.Sprintf("---\ntrigger: "+kinds[i%len(kinds)]+"\n---\n# Rule %[1]d\n", i)
		if err := safefile.Write(filepath.Join(root, ".mull/lessons/conventions", fmt.Sprint(i, ".md")), []byte(page)); err != nil {
			return err
		}
	}
	return nil
}

func newPayload(event, session, dir string) jsondoc.Doc {
	return jsondoc.Empty.Set("hook_event_name", event).Set("session_id", session).Set("cwd", dir)
}

// runHook times one call. It then waits for the updater that the hook may have started, which would slow the next.
func runHook(home, program string, payload jsondoc.Doc) (took time.Duration, reply []byte, err error) {
	// The updater inherits the pipe, which so stays open for as long as it lives.
	alive, held, err := os.Pipe()
	if err != nil {
		return 0, nil, err
	}
	defer alive.Close()
	cmd := exec.CommandContext(context.Background(), program)
	cmd.Env = environment(home)
	cmd.Stdin = strings.NewReader(string(payload))
	cmd.ExtraFiles = []*os.File{held}
	start := time.Now()
	reply, err = cmd.Output()
	took = time.Since(start)
	_ = held.Close()
	_, _ = io.Copy(io.Discard, alive)
	return took, reply, errors.Join(err, hookFailure(home))
}

// hookFailure returns what a hook has logged. A hook hides its failures, and a failing one would look quick.
func hookFailure(home string) error {
	// The second is where earlier releases keep the log, so that they can be measured too.
	for _, path := range []string{stateIn(home).HookLog(), filepath.Join(string(stateIn(home)), "hook.log")} {
		if log, err := os.ReadFile(path); err == nil {
			return fmt.Errorf("the hook failed: %s", log)
		}
	}
	return nil
}

func stateIn(home string) state.Folder {
	return state.Folder(filepath.Join(home, ".local/state/mull"))
}
