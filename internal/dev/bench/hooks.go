package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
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

// benchHooks times the hooks beside an empty Go program.
func benchHooks(b bench) error {
	home, hook := b.home, b.mull+"-hook"
	empty := filepath.Join(home, "empty")
	_, storeErr := writeStore(home, 100, 1)
	if err := errors.Join(storeErr, safefile.Write(empty+".go", []byte("package main\n\nfunc main() {}\n"))); err != nil {
		return err
	}
	if out, err := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w", "-o", empty, empty+".go").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build an empty program: %w\n%s", err, out)
	}
	fmt.Printf("mull-hook, exec to exit, medians of %d runs in ms; the target is 5x\n\n", hookRuns)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "event\ttranscript\tempty program\thook\tratio")
	for _, megabytes := range []int{1, 50} {
		transcript := filepath.Join(home, fmt.Sprint(megabytes, ".jsonl"))
		if err := os.WriteFile(transcript, []byte(strings.Repeat(turn+"\n", megabytes*safefile.MB/len(turn))), 0o600); err != nil {
			return err
		}
		for _, event := range []string{"UserPromptSubmit", "Stop", "SessionStart", "UserPromptSubmit, first in a session"} {
			floor, ours, err := timeHook(home, empty, hook, transcript, event)
			if err != nil {
				return err
			}
			fmt.Fprintf(table, "%s\t%d MB\t%.1f\t%.1f\t%.1fx\n", event, megabytes, floor, ours, ours/floor)
		}
	}
	return cmp.Or(table.Flush(), benchBriefing(b, briefedLessons), benchBriefing(b, 10*briefedLessons))
}

// timeHook adds a turn to the transcript before each call, and takes them away again.
func timeHook(home, empty, hook, transcript, event string) (floor, ours float64, err error) {
	info, err := os.Stat(transcript)
	if err != nil {
		return 0, 0, err
	}
	name, _, firstSight := strings.Cut(event, ",")
	samples := make([]sample, hookRuns)
	for i := range samples {
		session := transcript + event
		if firstSight {
			session += fmt.Sprint(i)
		}
		payload := jsondoc.Empty.Set("hook_event_name", name).Set("session_id", session).Set("transcript_path", transcript).Set("cwd", home)
		err = errors.Join(err, safefile.Append(transcript, []byte(turn)))
		for _, program := range []string{empty, hook} {
			took, _, runErr := runHook(home, program, payload)
			samples[i].times, err = append(samples[i].times, took), errors.Join(err, runErr)
		}
	}
	return median(samples, 0), median(samples, 1), errors.Join(err, os.Truncate(transcript, info.Size()))
}

// runHook times one call. It then waits for the updater that the hook may have started, which would slow the next.
func runHook(home, program string, payload jsondoc.Doc) (took time.Duration, reply []byte, err error) {
	alive, held, err := os.Pipe()
	if err != nil {
		return 0, nil, err
	}
	defer alive.Close()
	cmd := exec.CommandContext(context.Background(), program)
	cmd.Env, cmd.Stdin, cmd.ExtraFiles = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, strings.NewReader(string(payload)), []*os.File{held}
	start := time.Now()
	reply, err = cmd.Output()
	took, _ = time.Since(start), held.Close()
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
