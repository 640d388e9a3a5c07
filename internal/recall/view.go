package recall

import (
	"math"
	"slices"
	"time"

	"mull/internal/history"
)

// view is a memory as one session has it at one moment. It shows nothing later.
type view struct {
	*Memory
	session string
	// now is in Unix milliseconds.
	now int64
	// muted has the ids that are never recalled, and declaredLater those of tasks whose outcomes were not declared yet.
	muted, declaredLater []string
}

// mayRecall reports whether a task edited files, is not muted, and is news to the asking session and its forks.
func (v *view) mayRecall(task pastTask) bool {
	if !task.hasEdits() || v.rootOf(task.session()) == v.rootOf(v.session) {
		return false
	}
	return len(v.muted) == 0 || !slices.Contains(v.muted, task.id())
}

// branch returns the one that the asking session was on, or "" if that is not known.
func (v *view) branch() string {
	branch := ""
	for _, task := range v.tasksOf(v.session) {
		if task.Started <= v.now {
			branch = task.Branch
		}
	}
	return branch
}

// hasWorkedOn reports whether the asking session has read or edited a file.
func (v *view) hasWorkedOn(file string) bool {
	return slices.ContainsFunc(v.tasksOf(v.session), func(task taskRecord) bool {
		return task.Ended <= v.now && (slices.Contains(task.Edited, file) || slices.Contains(task.Read, file))
	})
}

// Task is a past task, as it is recalled.
type Task struct {
	ID      string `json:"id,omitzero"`
	Session string `json:"session,omitzero"`
	// UUID is that of its prompt's record.
	UUID     string          `json:"uuid"`
	Time     time.Time       `json:"time,omitzero"`
	Prompt   string          `json:"prompt"`
	Outcome  history.Outcome `json:"outcome"`
	Verdict  string          `json:"verdict"`
	Strategy string          `json:"strategy"`
	Files    []string        `json:"files,omitzero"`
	Calls    int             `json:"calls,omitzero"`
	// Correction is what the user said was wrong, during the task or as the next message, at CorrectedAt.
	Correction  string    `json:"correction,omitempty"`
	CorrectedAt time.Time `json:"corrected_at,omitzero"`
	Score       float64   `json:"score,omitzero"`

	ended   time.Time
	took    Amount
	grounds grounds
}

// describe returns all that is known of some matches, without those whose details cannot be read.
func (v *view) describe(matches []match) []Task {
	var tasks []Task
	for _, m := range matches {
		records := v.onwardFrom(m.task)
		if len(records) == 0 {
			continue
		}
		task := v.taskAsKnown(m.task.session(), records)
		task.grounds = groundsForTask(m)
		task.Score = roundScore(m.score())
		// A long list is cut when it is told, so the named files go first.
		others := slices.DeleteFunc(m.task.files(), func(file string) bool { return slices.Contains(m.named, file) })
		task.Files = slices.Concat(m.named, others)
		tasks = append(tasks, task)
	}
	return tasks
}

// taskAsKnown returns the first of a session's remaining tasks.
// One that was corrected has the outcome of the work that followed the correction.
func (v *view) taskAsKnown(session string, records []taskRecord) Task {
	task := records[0].task(session)
	if task.CorrectedAt.UnixMilli() > v.now {
		task.Correction = ""
		task.CorrectedAt = time.Time{}
	}
	if slices.Contains(v.declaredLater, task.ID) {
		task.Outcome = history.Unknown
		task.Verdict = history.Task{}.Verdict()
		return task
	}
	if task.Correction == "" || len(records) == 1 {
		return task
	}
	next := records[1]
	if next.Started > task.CorrectedAt.UnixMilli() || len(next.Edited) == 0 || next.Ended >= v.now {
		return task
	}
	if redone := v.taskAsKnown(session, records[1:]); redone.Outcome != history.Unknown {
		task.Outcome = redone.Outcome
		task.Verdict = "after the correction, " + redone.Verdict
	}
	return task
}

// roundScore keeps three decimals.
func roundScore(score float64) float64 { return math.Round(1000*score) / 1000 }
