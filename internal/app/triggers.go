package app

import (
	"context"
	"errors"
	"fmt"

	"mull/internal/app/triggers"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// Triggers returns the keeper of the project's triggers.
func (a *App) Triggers() triggers.Keeper {
	return triggers.Keeper{Project: a.Project, Paths: a.Dirs.Paths(), History: a.History, Lessons: a.Lessons, Clock: a.Clock}
}

// TriggerStanding says how a lesson's trigger acts for this user.
func (a *App) TriggerStanding(l lessons.Lesson) triggers.Standing {
	decided, err := a.Triggers().Decisions()
	a.Listener.Warn(err)
	return decided.Of(l)
}

// ReplayTriggers tries each on the project's past sessions, and changes nothing.
func (a *App) ReplayTriggers(ctx context.Context, all ...trigger.Trigger) ([]trigger.Replay, error) {
	fresh, err := a.Refresh(ctx, false)
	if err != nil {
		return nil, err
	}
	defer a.Listener.DoneReading()
	return fresh.Triggers().Replay(ctx, all, a.Listener.Reading)
}

// SetTrigger gives a lesson a trigger, or with nil removes it. What an agent asks for only waits for the user.
func (a *App) SetTrigger(l lessons.Lesson, wanted *trigger.Trigger) (lessons.Lesson, Undo, error) {
	if wanted != nil && !l.Open() {
		err := fmt.Errorf("%s is %s, and so can have no trigger", l.ID, l.Status)
		return l, nil, hint.Add(err, `"mull lesson promote %s" makes it active again`, l.ShortID())
	}
	if a.Actor.IsAgent {
		return l, nil, a.proposeTrigger(l, wanted)
	}
	restorePage, err := a.writeAsPerson(func(c *lessons.Change) (err error) {
		l, err = c.SetTrigger(l.ID, wanted)
		return err
	})
	if err != nil {
		return l, nil, err
	}
	restoreDecision, err := a.decideOnTrigger(l, func(d *triggers.Decision) { *d = triggers.Accepting(wanted) })
	return l, func() error { return errors.Join(restorePage(), restoreDecision()) }, err
}

func (a *App) proposeTrigger(l lessons.Lesson, wanted *trigger.Trigger) error {
	if wanted == nil && l.Trigger != nil {
		wanted = &trigger.Trigger{}
	}
	if _, err := a.decideOnTrigger(l, func(d *triggers.Decision) { d.Proposed = wanted }); err != nil {
		return err
	}
	return a.announce(func(an *announced) { an.Proposed = l.ID })
}

var errUsersChoice = hint.Add(errors.New("only the user can accept or silence a trigger"), "they can in the Lessons tab, behind Ctrl+G")

// AcceptTrigger agrees to what waits: an agent's proposal, or the trigger as it is written.
func (a *App) AcceptTrigger(l lessons.Lesson) (lessons.Lesson, Undo, error) {
	if a.Actor.IsAgent {
		return l, nil, errUsersChoice
	}
	wanted, waits := a.TriggerStanding(l).Waiting(l)
	if wanted == nil && !waits {
		return l, nil, fmt.Errorf("%s has no trigger to accept", l.ID)
	}
	return a.SetTrigger(l, wanted)
}

// SilenceTrigger stops a trigger, or starts it again, for this user alone. It also turns down what an agent has proposed.
func (a *App) SilenceTrigger(l lessons.Lesson, silent bool) (Undo, error) {
	if a.Actor.IsAgent {
		return nil, errUsersChoice
	}
	return a.decideOnTrigger(l, func(d *triggers.Decision) {
		d.Silenced = silent && l.Trigger != nil
		d.Proposed = nil
	})
}

func (a *App) decideOnTrigger(l lessons.Lesson, change func(*triggers.Decision)) (Undo, error) {
	before, err := a.Triggers().Decide(l.ID, change)
	undo := func() error {
		_, err := a.Triggers().Decide(l.ID, func(d *triggers.Decision) { *d = before })
		return err
	}
	return undo, err
}

// MayChangeSetting keeps an agent from turning the project's triggers off along with the rest of mull.
func (a *App) MayChangeSetting(name, value string) error {
	if a.Actor.IsAgent && (name == config.AllowCommands || name == config.AllowFolders) {
		return errors.New("only the user can change what the thought agent may do")
	}
	if !a.Actor.IsAgent || name != config.Enabled || a.Config.With(name, value).Bool(name) || len(a.Lessons.Triggered()) == 0 {
		return nil
	}
	return errors.New("only the user can turn mull off in a project that has triggers")
}
