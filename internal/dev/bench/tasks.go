package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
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

// readTasks returns those in a home, in order. What a fork repeats is read once, and the fork counts as its parent.
func readTasks(home string) ([]*replayTask, error) {
	var tasks []*replayTask
	sessionOf := map[string]string{} // by the uuid of a record
	for _, path := range transcriptsIn(home) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var own []gjson.Result
		var parent, root string
		for _, record := range conversationIn(string(data)) {
			root = cmp.Or(root, record.Get("cwd").Str)
			if earlier := sessionOf[record.Get("uuid").Str]; earlier != "" {
				parent = cmp.Or(parent, earlier)
			} else {
				own = append(own, record)
			}
		}
		session := cmp.Or(parent, strings.TrimSuffix(filepath.Base(path), ".jsonl"))
		for _, record := range own {
			if uuid := record.Get("uuid").Str; uuid != "" {
				sessionOf[uuid] = session
			}
		}
		tasks = append(tasks, tasksIn(own, session, root)...)
	}
	slices.SortStableFunc(tasks, func(a, b *replayTask) int { return a.start.Compare(b.start) })
	return tasks, nil
}

// conversationIn returns the records that passed between the person and the main agent.
func conversationIn(transcript string) []gjson.Result {
	var records []gjson.Result
	for line := range strings.Lines(transcript) {
		record := gjson.Parse(line)
		kind := record.Get("type").Str
		if gjson.Valid(line) && (kind == "user" || kind == "assistant") && !record.Get("isSidechain").Bool() {
			records = append(records, record)
		}
	}
	return records
}

var editTools = []string{"Edit", "Write", "MultiEdit"}

func tasksIn(records []gjson.Result, session, root string) []*replayTask {
	var tasks []*replayTask
	task := &replayTask{}
	fileOfEdit := map[string]string{} // by the id of the call
	for _, record := range records {
		if prompt, human := typed(record); human {
			task = &replayTask{
				session: session,
				uuid:    record.Get("uuid").Str,
				prompt:  prompt,
				root:    root,
				start:   record.Get("timestamp").Time(),
			}
			if len(strings.Fields(prompt)) >= 5 || strings.HasPrefix(prompt, "Implement the following plan") {
				tasks = append(tasks, task)
			}
		}
		for _, block := range record.Get("message.content").Array() {
			if slices.Contains(editTools, block.Get("name").Str) {
				fileOfEdit[block.Get("id").Str] = relative(block.Get("input.file_path").Str, root)
				continue
			}
			file := fileOfEdit[block.Get("tool_use_id").Str]
			if file != "" && !block.Get("is_error").Bool() && !slices.Contains(task.files, file) {
				task.files = append(task.files, file)
			}
		}
	}
	return tasks
}

// typed returns what a person wrote in a record, which is "" for a slash command.
func typed(record gjson.Result) (prompt string, human bool) {
	content := record.Get("message.content")
	isFromHost := record.Get("isMeta").Bool() || record.Get("isCompactSummary").Bool()
	isResult := content.IsArray() && content.Get(`#(type=="tool_result")`).Exists()
	if record.Get("type").Str != "user" || isFromHost || isResult {
		return "", false
	}
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, cmp.Or(block.Str, block.Get("text").Str))
	}
	prompt = strings.TrimSpace(strings.Join(texts, "\n"))
	if strings.HasPrefix(prompt, "<command-") {
		return "", true
	}
	return prompt, prompt != "" && !notHuman.MatchString(prompt)
}

// relative returns "" for a file that is not the project's. The paths may be those of Windows.
func relative(path, root string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	root = strings.TrimRight(strings.ReplaceAll(root, `\`, "/"), "/") + "/"
	isInside := len(path) >= len(root) && strings.EqualFold(path[:len(root)], root)
	if !isInside || strings.Contains(path, "REDACTED") {
		return ""
	}
	path = worktree.ReplaceAllString(path[len(root):], "")
	if strings.HasPrefix(path, ".git/") {
		return ""
	}
	return path
}
