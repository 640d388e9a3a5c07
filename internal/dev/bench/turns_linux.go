package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/dev/bench/workload"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
)

const (
	usualSessions = 273
	timedTurns    = 21
	crowdSessions = 8
	crowdRounds   = 5
)

// A turnKind is a row of the table. Its prepare does what happens before the hook of its event.
type turnKind struct {
	name, target, event string
	prepare             func(workplace, *workload.Live) error
}

var turnKinds = []turnKind{
	{"an ordinary turn", "100 ms, 2x", "Stop", workplace.ordinaryTurn},
	{"an error, its fix and a correction", "100 ms, 2x", "Stop", workplace.roughTurn},
	{"a turn with a commit", "100 ms, 2x", "Stop", workplace.turnWithCommit},
	{"nothing new", "30 ms", "Stop", func(workplace, *workload.Live) error { return nil }},
	{"the end of a session", "none", "SessionEnd", workplace.ordinaryTurn},
}

// turnCosts is what was measured with one size of history.
type turnCosts struct {
	sessions int
	// cpu has a median for each of turnKinds.
	cpu   []time.Duration
	crowd crowd
}

// benchTurns measures what the end of a turn costs, with the usual history and with ten times as much.
func benchTurns(b bench) error {
	undo, err := adoptOrphans()
	if err != nil {
		return err
	}
	defer undo()
	usual, err := measureTurns(b, 1)
	if err != nil {
		return err
	}
	large, err := measureTurns(b, 10)
	if err != nil {
		return err
	}

	fmt.Printf("CPU of a hook and of all that it leaves behind, medians of %d turns\n\n", timedTurns)
	table := newTable()
	fmt.Fprintf(table, "what\t%d sessions\t%d sessions\tratio\ttarget\n", usual.sessions, large.sessions)
	for i, kind := range turnKinds {
		ratio := float64(large.cpu[i]) / float64(usual.cpu[i])
		fmt.Fprintf(table, "%s\t%d ms\t%d ms\t%.1fx\t%s\n",
			kind.name, usual.cpu[i].Milliseconds(), large.cpu[i].Milliseconds(), ratio, kind.target)
	}
	fmt.Fprintf(table, "most updaters alive, %d sessions at once\t%d\t%d\t\t2\n",
		crowdSessions, usual.crowd.updaters, large.crowd.updaters)
	fmt.Fprintf(table, "most memory that they held\t%.0f MB\t%.0f MB\n", usual.crowd.memoryMB, large.crowd.memoryMB)
	return table.Flush()
}

func measureTurns(b bench, scale int) (turnCosts, error) {
	b.home = filepath.Join(project.RealPath(b.home), fmt.Sprint(scale))
	w := workplace{bench: b, root: filepath.Join(b.home, "shop")}
	var costs turnCosts
	if err := w.fill(scale); err != nil {
		return costs, err
	}
	costs.sessions = len(transcriptsIn(w.home))
	for _, kind := range turnKinds {
		cpu, err := w.timeTurns(kind)
		if err != nil {
			return costs, fmt.Errorf("%s: %w", kind.name, err)
		}
		costs.cpu = append(costs.cpu, cpu)
	}
	var err error
	costs.crowd, err = w.stopAtOnce()
	return costs, err
}

// A workplace is a home with one repository, in which sessions go on.
type workplace struct {
	bench
	root string
}

// fill gives the project an indexed history of sessions, and the commits that came of them.
func (w workplace) fill(scale int) error {
	if err := w.writeSessions(scale); err != nil {
		return err
	}
	tasks, err := readTasks(w.home)
	if err != nil {
		return err
	}
	if err := importRepository(w.home, w.root, commitsOf(tasks)); err != nil {
		return err
	}
	_, err = timeProcess(w.home, nil, w.mull, "history", "index", "--project", w.root)
	return err
}

func (w workplace) writeSessions(scale int) error {
	if w.corpus == "" {
		return workload.WriteSessions(claudeIn(w.home), w.root, scale*usualSessions)
	}
	corpus, err := workload.ReadCorpus(transcriptsOf(w.corpus))
	if err != nil {
		return fmt.Errorf("%s: %w", w.corpus, err)
	}
	return corpus.Write(claudeIn(w.home), w.root, scale)
}

// commitsOf returns a stream for git fast-import, with a commit for each task that edited files.
func commitsOf(tasks []*replayTask) string {
	const subjectWords = 10
	var stream strings.Builder
	for _, task := range tasks {
		if len(task.files) == 0 {
			continue
		}
		words := strings.Fields(task.prompt)
		subject := strings.Join(words[:min(len(words), subjectWords)], " ")
		stream.WriteString(importedCommit(task.start.Add(10*time.Minute), subject, task.files, task.uuid))
	}
	return stream.String()
}

// begin starts a session, and takes a first turn in it so that nothing is left to catch up on.
func (w workplace) begin(name string) (*workload.Live, error) {
	session := workload.NewLive(claudeIn(w.home), w.root, name)
	defer waitForOrphans()
	if err := w.hook(session, "SessionStart", jsondoc.Empty.Set("source", "startup")); err != nil {
		return nil, err
	}
	waitForOrphans()
	if err := w.ordinaryTurn(session); err != nil {
		return nil, err
	}
	return session, w.stop(session)
}

func (w workplace) ordinaryTurn(session *workload.Live) error {
	return w.turn(session, session.OrdinaryTurn)
}

func (w workplace) roughTurn(session *workload.Live) error {
	return w.turn(session, session.RoughTurn)
}

func (w workplace) turn(session *workload.Live, write func() (string, error)) error {
	prompt, err := write()
	if err != nil {
		return err
	}
	return w.hook(session, "UserPromptSubmit", jsondoc.Empty.Set("prompt", prompt))
}

func (w workplace) turnWithCommit(session *workload.Live) error {
	if err := w.ordinaryTurn(session); err != nil {
		return err
	}
	subject := fmt.Sprint("Take step ", session.Messages)
	if err := safefile.WriteUnsynced(filepath.Join(w.root, "steps.txt"), []byte(subject)); err != nil {
		return err
	}
	git := gitIn(w.home, w.root)
	if _, err := git("", "add", "steps.txt"); err != nil {
		return err
	}
	_, err := git("", "commit", "-m", subject)
	return err
}

func (w workplace) stop(session *workload.Live) error {
	return w.hook(session, "Stop", jsondoc.Empty)
}

// hook returns as soon as the hook has ended, whatever it left running.
func (w workplace) hook(session *workload.Live, event string, payload jsondoc.Doc) error {
	payload = payload.Set("hook_event_name", event).Set("cwd", w.root).
		Set("session_id", session.ID).Set("transcript_path", session.Transcript)
	cmd := exec.CommandContext(context.Background(), w.hookProgram())
	cmd.Dir = w.root
	cmd.Env = environment(w.home)
	cmd.Stdin = strings.NewReader(string(payload))
	return cmd.Run()
}

func (w workplace) timeTurns(kind turnKind) (time.Duration, error) {
	session, err := w.begin(kind.name)
	if err != nil {
		return 0, err
	}
	times := make([]time.Duration, timedTurns)
	for i := range times {
		if err := kind.prepare(w, session); err != nil {
			return 0, err
		}
		times[i], err = cpuOf(func() error { return w.hook(session, kind.event, jsondoc.Empty) })
		if err != nil {
			return 0, err
		}
	}
	slices.Sort(times)
	return times[len(times)/2], w.checkIndexed(session)
}

// stopAtOnce has several sessions end their turns together. A round does not wait for the updaters of the last.
func (w workplace) stopAtOnce() (crowd, error) {
	sessions := make([]*workload.Live, crowdSessions)
	for i := range sessions {
		sessions[i] = workload.NewLive(claudeIn(w.home), w.root, fmt.Sprint("crowd ", i))
	}
	stopWatching := watchUpdaters(project.RealPath(w.hookProgram()), w.home)
	var failures []error
	for range crowdRounds {
		failures = append(failures, w.stopTogether(sessions))
	}
	waitForOrphans()
	most := stopWatching()
	if most.updaters == 0 {
		failures = append(failures, errors.New("no updater was seen"))
	}
	return most, errors.Join(append(failures, w.checkIndexed(sessions...))...)
}

func (w workplace) stopTogether(sessions []*workload.Live) error {
	for _, session := range sessions {
		if _, err := session.OrdinaryTurn(); err != nil {
			return err
		}
	}
	failures := make([]error, len(sessions))
	var group sync.WaitGroup
	for i, session := range sessions {
		group.Go(func() { failures[i] = w.stop(session) })
	}
	group.Wait()
	return errors.Join(failures...)
}

// checkIndexed fails unless the hooks brought every turn into the index, since skipping the work would look cheap.
// It first deletes the transcripts, so that the command that lists the sessions cannot read them itself.
func (w workplace) checkIndexed(sessions ...*workload.Live) error {
	if err := hookFailure(w.home); err != nil {
		return err
	}
	for _, session := range sessions {
		if err := os.Remove(session.Transcript); err != nil {
			return err
		}
	}
	var listing bytes.Buffer
	_, err := timeProcess(w.home, &listing, w.mull, "history", "sessions", "--project", w.root, "--json")
	if err != nil {
		return err
	}
	for _, session := range sessions {
		indexed := gjson.GetBytes(listing.Bytes(), fmt.Sprintf("#(id==%q).messages", session.ID)).Int()
		if indexed != int64(session.Messages) {
			return fmt.Errorf("the index has %d of a session's %d messages", indexed, session.Messages)
		}
	}
	return nil
}
