package ingest

import (
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// These say how many characters of each kind of text the model is given.
const (
	requestLength = 700
	replyLength   = 700
	signalLength  = 300
)

// mostFilesShown is how many files an exhibit names.
const mostFilesShown = 8

// mostTurnsBefore is how many of the turns before a cited task the writer is shown.
const mostTurnsBefore = 2

// exhibit is a piece of evidence that can be cited.
type exhibit struct {
	source lessons.Source
	time   time.Time
	text   string
	files  []string
	// task is set for an exhibit from a session, and isRevert for a commit that takes another back.
	task     *history.Task
	isRevert bool
	// turnsBefore are those that led up to a task. Without them, "no, the other way" can be read as anything.
	turnsBefore []exhibit
}

func oldestFirst(a, b exhibit) int { return a.time.Compare(b.time) }

// citation is the exhibit's label, and all that the model may cite it by.
func (e exhibit) citation() string {
	short := e.source
	short.Ref = text.ShortID(short.Ref)
	return short.String()
}

// add puts a labelled line in the exhibit, unless there are no words for it.
func (e *exhibit) add(label, words string, limit int) {
	words = strings.TrimSpace(words)
	if words != "" {
		e.text += label + ": " + text.Line(redact.Clip(words, limit)) + "\n"
	}
}

func commitExhibit(c history.Commit, reverts []history.Signal) exhibit {
	e := exhibit{
		source:   lessons.Source{Kind: lessons.Commit, Ref: c.ID},
		time:     c.Time,
		files:    c.Files,
		isRevert: slices.ContainsFunc(reverts, func(s history.Signal) bool { return s.Commit == c.ID }),
	}
	e.add("subject", c.Subject, signalLength)
	e.add("message", c.Body, replyLength)
	e.add("files", text.Some(c.Files, mostFilesShown), replyLength)
	return e
}

// sessionExhibits covers what happened between two times in milliseconds, oldest first.
func sessionExhibits(story history.Story, replies []transcript.Said, after, until int64) (exhibits []exhibit) {
	tasks := tasksOf(story)
	for i, task := range tasks {
		if task.Ended.UnixMilli() <= after || task.Started.UnixMilli() > until {
			continue
		}
		outside := func(t time.Time) bool {
			inNextTask := i+1 < len(tasks) && !t.Before(tasks[i+1].Started)
			return t.Before(task.Started) || t.UnixMilli() <= after || inNextTask
		}
		signals := slices.Clone(story.Signals)
		signals = slices.DeleteFunc(signals, func(s history.Signal) bool { return outside(s.Time) })
		said := slices.DeleteFunc(slices.Clone(replies), func(r transcript.Said) bool { return outside(r.Time) })
		e := taskExhibit(task, signals, said)
		for before := max(0, i-mostTurnsBefore); before < i; before++ {
			e.turnsBefore = append(e.turnsBefore, turnExhibit(tasks[before], replies, tasks[before+1].Started))
		}
		exhibits = append(exhibits, e)
	}
	for _, c := range story.Checkpoints {
		if c.Summary.Intent != "" && c.Time.UnixMilli() > after {
			exhibits = append(exhibits, checkpointExhibit(c))
		}
	}
	slices.SortStableFunc(exhibits, oldestFirst)
	return exhibits
}

func checkpointExhibit(c history.Checkpoint) exhibit {
	e := exhibit{source: lessons.Source{Kind: lessons.Checkpoint, Ref: c.ID}, time: c.Time}
	e.add("intent", c.Summary.Intent, signalLength)
	e.add("outcome", c.Summary.Outcome, signalLength)
	e.add("learned", strings.Join(c.Summary.Learnings, " | "), 2*replyLength)
	e.add("friction", strings.Join(c.Summary.Friction, " | "), replyLength)
	e.add("open", strings.Join(c.Summary.OpenItems, " | "), replyLength)
	return e
}

func taskExhibit(task history.Task, signals []history.Signal, replies []transcript.Said) exhibit {
	const mostSignals = 8
	e := exhibit{
		source: lessons.Source{Kind: lessons.Session, Ref: task.Session, Line: task.Line},
		time:   task.Ended,
		files:  task.Files,
		task:   &task,
	}
	e.add("user", task.Typed(), requestLength)
	if task.Typed() != task.Prompt {
		e.add("sent with the request, and not the user's own words", task.Prompt, signalLength)
	}
	for _, aside := range asidesOf(replies) {
		e.add("agent", aside.Text, signalLength)
	}
	signals = slices.CompactFunc(signals, func(a, b history.Signal) bool {
		return a.Text == b.Text && a.Kind == b.Kind
	})
	for _, s := range first(signals, mostSignals) {
		if s.Text == task.Typed() {
			s.Text = "the user's message above"
		}
		e.add(string(s.Kind), s.Summary(), signalLength)
	}
	if len(task.Files) > 0 {
		e.add("edited", text.Some(task.Files, mostFilesShown), replyLength)
		e.add("outcome", string(task.Outcome)+" "+task.Check, signalLength)
	}
	if len(replies) > 0 {
		e.add("agent, at the end", replies[len(replies)-1].Text, replyLength)
	}
	return e
}

// turnExhibit has only a task's request, and the agent's last words before the next one began.
func turnExhibit(task history.Task, replies []transcript.Said, next time.Time) exhibit {
	e := exhibit{source: lessons.Source{Kind: lessons.Session, Ref: task.Session, Line: task.Line}}
	e.add("earlier, user", task.Typed(), signalLength)
	for _, reply := range slices.Backward(replies) {
		if reply.Time.Before(next) && !reply.Time.Before(task.Started) {
			e.add("earlier, agent", reply.Text, replyLength)
			break
		}
	}
	return e
}

// asidesOf returns the longest replies before the last, in order. Those explain a choice or a change of course.
func asidesOf(replies []transcript.Said) []transcript.Said {
	const mostAsides = 2
	if len(replies) == 0 {
		return nil
	}
	asides := slices.Clone(replies[:len(replies)-1])
	slices.SortStableFunc(asides, func(a, b transcript.Said) int { return len(b.Text) - len(a.Text) })
	asides = first(asides, mostAsides)
	slices.SortStableFunc(asides, func(a, b transcript.Said) int { return a.Time.Compare(b.Time) })
	return asides
}

// cited returns the exhibits that the citations name, or the first citation that names none.
func cited(exhibits []exhibit, citations []string) (found []exhibit, invented string) {
	for _, citation := range citations {
		wanted := lessons.ParseSource(strings.Trim(citation, "[] "))
		before := len(found)
		for _, e := range exhibits {
			if e.isNamedBy(wanted) {
				found = append(found, e)
			}
		}
		if len(found) == before {
			return nil, citation
		}
	}
	return found, ""
}

// isNamedBy allows a citation to shorten the id, and to leave out the line.
func (e exhibit) isNamedBy(citation lessons.Source) bool {
	const shortestPrefix = 7
	id := e.source.Ref
	isPrefix := len(citation.Ref) >= shortestPrefix && strings.HasPrefix(id, citation.Ref)
	sameID := citation.Ref == id || citation.Ref == text.ShortID(id) || isPrefix
	sameLine := citation.Line == 0 || citation.Line == e.source.Line
	return citation.Kind == e.source.Kind && sameID && sameLine
}

// citedBy returns the exhibits that any of the choices cites, in their own order.
func citedBy(choices []choice, exhibits []exhibit) []exhibit {
	needed := map[lessons.Source]bool{}
	for _, c := range choices {
		evidence, _ := cited(exhibits, c.Citations)
		for _, e := range evidence {
			needed[e.source] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(exhibits), func(e exhibit) bool { return !needed[e.source] })
}
