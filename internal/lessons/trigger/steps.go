package trigger

import (
	"strings"
	"time"

	"mull/internal/history/cue"
	"mull/internal/host/transcript"
	"mull/internal/project"
)

// Step is a moment of a past session at which a hook would have run.
type Step struct {
	kind      stepKind
	act       Act
	isNewTask bool

	Time time.Time
	Line int
	// Record is the same in every copy of the step, such as a fork's.
	Record string
}

type stepKind int

const (
	prompted stepKind = iota
	// before is ahead of a call or a stop, and after is behind a call that has run or a stop that was made.
	before
	after
)

// StartsTask reports whether a person's prompt is a new request, and no mere go-ahead.
func StartsTask(words string) bool { return !cue.IsAcknowledgement(words) }

// StepReader turns one transcript's events into steps.
type StepReader struct {
	Locate Locator
	// Branch returns the one that the transcript has named last.
	Branch func() string
	// Agent is "" for a session's own transcript, and else names the subagent.
	Agent string
	Steps []Step

	running map[string]Act
	// reply is the agent's, if that is the last thing that happened. A prompt after it shows that it was a stop.
	reply *Step
}

// Read takes in the next event.
func (r *StepReader) Read(e transcript.Event) {
	step := Step{Time: e.Time, Line: e.Line, Record: e.Record + e.CallID}
	switch e.Kind {
	case transcript.Message:
		if e.Channel != transcript.MidTurn && !e.Subagent {
			r.End()
			step.isNewTask = !e.ByMachine && StartsTask(e.Text)
			r.Steps = append(r.Steps, step)
		}
	case transcript.Reply:
		if !e.Subagent {
			step.act = r.situated(Stopping(), e.Dir)
			step.act.reply = e.Text
			r.reply = &step
		}
	case transcript.Interrupt:
		r.reply = nil
	case transcript.Call:
		r.reply = nil
		r.readCall(step, e)
	case transcript.Result:
		if act, isRunning := r.running[e.CallID]; isRunning {
			delete(r.running, e.CallID)
			step.act = act.Ended(e.ToolCall)
			r.add(after, step)
		}
	}
}

func (r *StepReader) readCall(step Step, e transcript.Event) {
	if !Concerns(e.ToolCall) {
		return
	}
	if r.running == nil {
		r.running = map[string]Act{}
	}
	step.act = r.situated(ActOf(e.ToolCall, e.Dir, r.Locate), e.Dir)
	r.running[e.CallID] = step.act
	r.add(before, step)
}

// End is called at the end of a transcript whose last turn is over.
func (r *StepReader) End() {
	if r.reply != nil {
		r.add(before, *r.reply)
		r.add(after, *r.reply)
		r.reply = nil
	}
}

func (r *StepReader) add(kind stepKind, step Step) {
	step.kind = kind
	r.Steps = append(r.Steps, step)
}

// situated gives an act its agent and its branch. A transcript does not know the branch of another worktree.
func (r *StepReader) situated(act Act, workingDir string) Act {
	branch := r.Branch()
	act.BranchIn = func(dir string) string {
		dir = project.Resolve(workingDir, dir)
		isBelow := project.Within(workingDir, dir) && !strings.Contains(strings.TrimPrefix(dir, workingDir), "worktree")
		if isBelow || project.Within(dir, workingDir) {
			return branch
		}
		return ""
	}
	act.Agent = r.Agent
	return act
}

// CatchUp has a watch learn what a session did before the watch began. Nothing fires.
func (w *Watch) CatchUp(steps []Step) {
	for _, step := range steps {
		if step.kind != before {
			w.follow(step)
		}
	}
}

// follow does what the hook does at a step, and reports whether the trigger fired.
func (w *Watch) follow(step Step) bool {
	switch step.kind {
	case prompted:
		w.Prompted(step.isNewTask)
	case after:
		w.Happened(step.act)
	case before:
		return w.Fires(step.act)
	}
	return false
}
