package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// replayTask is a prompt of five words or more, with the files edited before the next prompt.
// It is read without mull's own reader, so that mull does not mark its own work.
type replayTask struct {
	session, uuid, prompt, root string
	start                       time.Time
	files                       []string
}

var (
	notHuman = regexp.MustCompile(`^(?:<[a-z][a-z_-]+|\[Request interrupted|This session is being continued)`)
	worktree = regexp.MustCompile(`^\.(?:claude/)?worktrees/[^/]+/`)
)

// readTasks returns those in a home, in order. What a fork repeats is read once, and it counts as its parent.
func readTasks(home string) (tasks []*replayTask, err error) {
	paths, _ := filepath.Glob(filepath.Join(home, ".claude/projects/*/*.jsonl"))
	owners := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var records []gjson.Result
		var session, root string
		for line := range strings.Lines(string(data)) {
			if r := gjson.Parse(line); gjson.Valid(line) && slices.Contains([]string{"user", "assistant"}, r.Get("type").Str) && !r.Get("isSidechain").Bool() {
				uuid := r.Get("uuid").Str
				if session, root = cmp.Or(session, owners[uuid]), cmp.Or(root, r.Get("cwd").Str); owners[uuid] == "" {
					records = append(records, r)
				}
			}
		}
		session = cmp.Or(session, strings.TrimSuffix(filepath.Base(path), ".jsonl"))
		for _, r := range records {
			owners[r.Get("uuid").Str] = session
		}
		delete(owners, "")
		tasks = append(tasks, tasksIn(records, session, root)...)
	}
	slices.SortStableFunc(tasks, func(a, b *replayTask) int { return a.start.Compare(b.start) })
	return tasks, nil
}

func tasksIn(records []gjson.Result, session, root string) (tasks []*replayTask) {
	task, edits := &replayTask{}, map[string]string{}
	for _, r := range records {
		if prompt, human := typed(r); human {
			task = &replayTask{session: session, uuid: r.Get("uuid").Str, prompt: prompt, root: root, start: r.Get("timestamp").Time()}
			if len(strings.Fields(prompt)) >= 5 || strings.HasPrefix(prompt, "Implement the following plan") {
				tasks = append(tasks, task)
			}
		}
		for _, block := range r.Get("message.content").Array() {
			if slices.Contains([]string{"Edit", "Write", "MultiEdit"}, block.Get("name").Str) {
				edits[block.Get("id").Str] = relative(block.Get("input.file_path").Str, root)
			} else if file := edits[block.Get("tool_use_id").Str]; file != "" && !block.Get("is_error").Bool() && !slices.Contains(task.files, file) {
				task.files = append(task.files, file)
			}
		}
	}
	return tasks
}

// typed returns what a person wrote in a record, which is "" for a slash command.
func typed(r gjson.Result) (prompt string, human bool) {
	content := r.Get("message.content")
	if r.Get("type").Str != "user" || r.Get("isMeta").Bool() || r.Get("isCompactSummary").Bool() || content.IsArray() && content.Get(`#(type=="tool_result")`).Exists() {
		return "", false
	}
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, cmp.Or(block.Str, block.Get("text").Str))
	}
	if prompt = strings.TrimSpace(strings.Join(texts, "\n")); strings.HasPrefix(prompt, "<command-") {
		return "", true
	}
	return prompt, prompt != "" && !notHuman.MatchString(prompt)
}

// relative returns "" for a file that is not the project's.
func relative(path, root string) string {
	path, root = strings.ReplaceAll(path, `\`, "/"), strings.TrimRight(strings.ReplaceAll(root, `\`, "/"), "/")+"/"
	if len(path) < len(root) || !strings.EqualFold(path[:len(root)], root) || strings.Contains(path, "REDACTED") {
		return ""
	}
	if path = worktree.ReplaceAllString(path[len(root):], ""); strings.HasPrefix(path, ".git/") {
		return ""
	}
	return path
}

func commonest(counts map[string]int, n int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })[:min(n, len(counts))]
}

// replay asks mull about each task as of its start, and returns the best past task of each answer.
func (b bench) replay(root string, tasks []*replayTask) ([]gjson.Result, error) {
	const longestArgument = 100_000
	answers, failures, workers := make([]gjson.Result, len(tasks)), make([]error, len(tasks)), runtime.NumCPU()
	var group sync.WaitGroup
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(tasks); i += workers {
				var out bytes.Buffer
				prompt := strings.ReplaceAll(tasks[i].prompt, "\x00", "")
				_, failures[i] = timeProcess(b.home, &out, b.mull, "recall", "--project", root, "--json", "--session", tasks[i].session,
					"--as-of", tasks[i].start.Format(time.RFC3339Nano), "--", prompt[:min(len(prompt), longestArgument)])
				answers[i] = gjson.GetBytes(out.Bytes(), "tasks.0")
			}
		})
	}
	group.Wait()
	return answers, cmp.Or(failures...)
}

// scoreReplay counts an answer right if it shares an edited file with the task, other than the three most edited.
func scoreReplay(tasks []*replayTask, answers []gjson.Result) string {
	edits, filesOf := map[string]int{}, map[string][]string{}
	for _, task := range tasks {
		filesOf[task.uuid] = task.files
		for _, file := range task.files {
			edits[file]++
		}
	}
	ignored := commonest(edits, 3)
	var edited, spoken, right, rightAsListed, wasted float64
	for i, task := range tasks {
		shared := func(file string) bool { return slices.Contains(task.files, file) && !slices.Contains(ignored, file) }
		if len(task.files) > 0 {
			edited++
		}
		switch {
		case !answers[i].Exists():
		case len(task.files) == 0:
			wasted++
		default:
			if spoken++; slices.ContainsFunc(filesOf[answers[i].Get("uuid").Str], shared) {
				right++
			}
			if slices.ContainsFunc(answers[i].Get("files").Array(), func(file gjson.Result) bool { return shared(file.Str) }) {
				rightAsListed++
			}
		}
	}
	return fmt.Sprintf("Replay of %d tasks, %.0f with edits; the targets are coverage 0.20, precision 0.55 and at most 0.15 without edits\n"+
		"coverage %.3f, precision %.3f (%.3f by the files that mull lists), spoke on %.3f of the tasks without edits",
		len(tasks), edited, spoken/max(1, edited), right/max(1, spoken), rightAsListed/max(1, spoken), wasted/max(1, float64(len(tasks))-edited))
}
