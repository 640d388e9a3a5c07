package triggers

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/system/git"
)

// Firing is a trigger that holds the agent. Action is the one in force.
type Firing struct {
	Lesson lessons.Lesson
	Action trigger.Action
}

// watched is a lesson with the watch of its trigger.
type watched struct {
	*trigger.Watch
	lesson lessons.Lesson
}

// key changes with the trigger, whose memory then no longer fits.
func (w watched) key() string { return project.Hash(w.lesson.ID + w.lesson.Trigger.Flags()) }

// Follow moves the project's triggers on by one event of a running session, and returns those that fire.
func (k Keeper) Follow(event host.HookEvent) (fired []Firing, err error) {
	var all []watched
	for _, l := range k.Lessons.Triggered() {
		all = append(all, watched{Watch: trigger.NewWatch(*l.Trigger), lesson: l})
	}
	if len(all) == 0 {
		return nil, nil
	}
	locate := k.History.Locator(k.Project, event.ProjectDir)
	act := actOf(event, locate)
	if event.Moment == host.BeforeTool {
		// Nearly every call ends here, with no lock taken and nothing written.
		all = slices.DeleteFunc(all, func(w watched) bool { return !w.IsOccasion(act) })
	}
	all, decisionsErr := k.inForce(all)
	if len(all) == 0 {
		return nil, decisionsErr
	}

	var happenings []Entry
	err = k.withMemories(event, all, locate, func() {
		for _, w := range all {
			outcomes := w.step(event, act)
			if slices.Contains(outcomes, Fired) {
				fired = append(fired, Firing{Lesson: w.lesson, Action: w.Action})
			}
			for _, outcome := range outcomes {
				happenings = append(happenings, k.entryOf(w.lesson, event.Session, outcome))
			}
		}
	})
	if err != nil {
		// A firing that is not remembered would come again for good.
		return nil, err
	}
	return fired, errors.Join(decisionsErr, k.log(happenings))
}

func actOf(event host.HookEvent, locate trigger.Locator) trigger.Act {
	act := trigger.Stopping()
	if event.Moment != host.Stopped {
		act = trigger.ActOf(event.Call, event.Dir, locate)
	}
	act.Agent = event.Subagent
	act.BranchIn = func(dir string) string {
		if worktree, found := git.FindWorktree(project.Resolve(event.Dir, dir)); found {
			return worktree.Branch()
		}
		return ""
	}
	return act
}

// inForce leaves out the silenced, and gives each of the others the action that the user has agreed to.
func (k Keeper) inForce(all []watched) ([]watched, error) {
	if len(all) == 0 {
		return nil, nil
	}
	decided, err := k.Decisions()
	for _, w := range all {
		w.Action = decided.Of(w.lesson).Acts
	}
	return slices.DeleteFunc(all, func(w watched) bool { return w.Action == "" }), err
}

// step is what trigger.Watch does for a step of a replay.
func (w watched) step(event host.HookEvent, act trigger.Act) []Outcome {
	switch event.Moment {
	case host.Prompted:
		w.Prompted(event.Prompt.Kind != host.Notification && trigger.StartsTask(event.Prompt.Words))
		return nil
	case host.BeforeTool, host.Stopped:
		triesAgain := w.Awaiting
		// A stop that some hook has put off already is let through.
		fires := !event.ForcedReply && w.Fires(act)
		if fires && triesAgain {
			return []Outcome{Ignored, Fired}
		}
		if fires {
			return []Outcome{Fired}
		}
	}
	if event.Moment != host.BeforeTool && w.Happened(act) {
		return []Outcome{Ignored}
	}
	return nil
}

// withMemories gives the watches what they know of the session, and saves what they know after work.
func (k Keeper) withMemories(event host.HookEvent, all []watched, locate trigger.Locator, work func()) error {
	path := k.Paths.SessionTriggers(event.Session)
	return safefile.Locked(k.Paths.SessionsLock(), func() error {
		memories := map[string]trigger.Memory{}
		if jsondoc.ReadFile(path, &memories) != nil || memories == nil {
			memories = map[string]trigger.Memory{}
		}
		before := jsondoc.Marshal(memories)
		past := sync.OnceValue(func() []trigger.Step { return k.recentSteps(event.Transcript, locate) })
		for _, w := range all {
			memory, isKnown := memories[w.key()]
			w.Memory = memory
			if !isKnown && w.HasMemory() {
				w.CatchUp(past())
			}
		}
		work()
		for _, w := range all {
			memories[w.key()] = w.Memory
		}
		after := jsondoc.Marshal(memories)
		if bytes.Equal(before, after) {
			return nil
		}
		return safefile.WriteUnsynced(path, after)
	})
}

// recentSteps is for a trigger that is new to a session, as after a fork. It reads only the transcript's end, to be quick.
func (k Keeper) recentSteps(path string, locate trigger.Locator) []trigger.Step {
	const tail = 4 * safefile.MB
	reader := trigger.StepReader{Locate: locate, Branch: func() string { return "" }}
	_ = k.History.Transcripts().Follow(path, &transcript.Cursor{}, tail, reader.Read) // Without it, the trigger starts from here.
	return reader.Steps
}
