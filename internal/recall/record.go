package recall

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/text"
)

// sessionRecord is all that recall keeps of one session. It depends on no other session,
// so a session that has changed can be read again alone.
type sessionRecord struct {
	ID         string
	ForkedFrom string
	// Gone marks the empty record of a session that the project no longer has. It hides the settled one.
	Gone bool
	// Tasks are in the order of their starts, and Details in the same.
	Tasks   []taskRecord
	Details []taskDetail
	Fixes   []Fix
}

// taskRecord is what a prompt is compared with.
type taskRecord struct {
	// Started and Ended are Unix milliseconds.
	Started, Ended int64
	Branch         string
	Calls, Tokens  int
	Edited, Read   []string
	// Direct counts the first edited files, which the prompt itself led to. The rest followed a go-ahead.
	Direct int
	// Words are the sorted keywords of the prompt and of the edited files' names.
	// There are none if the prompt says too little to be compared.
	Words []string
}

// taskDetail is what is told of a task once it has been chosen.
// It is empty for a task that edited nothing, since that is never recalled.
type taskDetail struct {
	UUID, Prompt      string
	Outcome           history.Outcome
	Verdict, Strategy string
	Correction        string
	CorrectedAt       time.Time
}

// readSession makes a session's record from the index.
func readSession(ix *history.Index, session history.Session) sessionRecord {
	record := sessionRecord{ID: session.ID, ForkedFrom: session.ForkedFrom}
	tasks := ix.TasksOf(session.ID)

	corrections := make([]history.Signal, len(tasks))
	for _, signal := range ix.SignalsOf(session.ID, history.Correction, history.Fix) {
		if signal.Kind == history.Fix {
			if fix, ok := fixIn(signal); ok {
				record.Fixes = append(record.Fixes, fix)
			}
		} else if at, ok := taskAt(tasks, signal.Time); ok {
			// The signals come newest first, so each task ends up with its first correction.
			corrections[at] = signal
		}
	}

	for i, task := range tasks {
		record.Tasks = append(record.Tasks, newTaskRecord(task))
		record.Details = append(record.Details, newTaskDetail(task, corrections[i]))
	}
	ix.EachReadOf(session.ID, func(_, file string, when time.Time) {
		at, ok := taskAt(tasks, when)
		if ok && !slices.Contains(record.Tasks[at].Read, file) {
			record.Tasks[at].Read = append(record.Tasks[at].Read, file)
		}
	})
	return record
}

// taskAt returns the last of a session's tasks that began before a moment.
func taskAt(tasks []history.Task, moment time.Time) (int, bool) {
	next, _ := slices.BinarySearchFunc(tasks, moment, func(task history.Task, moment time.Time) int {
		return cmp.Compare(task.Started.UnixMilli(), moment.UnixMilli())
	})
	return next - 1, next > 0
}

// newTaskDetail takes the zero Signal for a task that was not corrected.
func newTaskDetail(task history.Task, correction history.Signal) taskDetail {
	const promptLength, correctionLength = 140, 160
	if len(task.Files) == 0 {
		return taskDetail{}
	}
	return taskDetail{
		UUID:        task.UUID,
		Prompt:      text.Clip(history.Headline(task.Prompt), promptLength),
		Outcome:     task.Outcome,
		Verdict:     task.Verdict(),
		Strategy:    task.Strategy,
		Correction:  text.Clip(history.Headline(correction.Text), correctionLength),
		CorrectedAt: correction.Time,
	}
}

func newTaskRecord(task history.Task) taskRecord {
	return taskRecord{
		Started: task.Started.UnixMilli(),
		Ended:   task.Ended.UnixMilli(),
		Branch:  task.Branch,
		Calls:   task.Calls,
		Tokens:  int(task.OutputTokens),
		Edited:  task.Files,
		Direct:  task.Direct,
		Words:   wordsOfTask(task),
	}
}

func wordsOfTask(task history.Task) []string {
	if !saysEnough(task.Prompt) || strings.HasPrefix(task.Prompt, "/") {
		return nil
	}
	keywords := cue.Keywords(task.Prompt)
	for _, file := range task.Files {
		keywords = append(keywords, wordsOfFile(file)...)
	}
	slices.Sort(keywords)
	return slices.Compact(keywords)
}

// saysEnough reports whether a prompt can be compared with others.
func saysEnough(prompt string) bool {
	const fewestWords, fewestUnspacedBytes = 5, 18
	if len(strings.Fields(prompt)) >= fewestWords {
		return true
	}
	// Chinese and Japanese have no spaces, and take three bytes a character.
	isUnspaced := len(prompt) > 2*utf8.RuneCountInString(prompt)
	return isUnspaced && len(prompt) >= fewestUnspacedBytes
}

// wordsOfFile returns the keywords of a file's name.
func wordsOfFile(file string) []string {
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	return cue.Keywords(strings.ReplaceAll(stem, "_", " "))
}
