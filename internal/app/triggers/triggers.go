// Package triggers puts a project's triggers to work: it knows which the user has accepted or silenced,
// follows them through running sessions, replays them on past ones, and logs what they did.
package triggers

import (
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/project/decisions"
	"mull/internal/project/state"
	"mull/internal/system/clock"
)

// Keeper has the triggers of one project.
type Keeper struct {
	Project project.Project
	Paths   state.Folder
	History *history.Store
	Lessons *lessons.Store
	Clock   clock.Clock
}

// Decision is what the user has decided on one lesson's trigger, and what waits for them.
type Decision struct {
	// Accepted is the hash of the trigger that the user has seen and agreed to.
	Accepted string `json:"accepted,omitempty"`
	Silenced bool   `json:"silenced,omitempty"`
	// Proposed is what an agent or a model has asked for. The zero Trigger asks for removal.
	Proposed *trigger.Trigger `json:"proposed,omitempty"`
}

// Decisions are by the hash of the lesson's id, which holds words of its title.
type Decisions map[string]Decision

// Decisions reads them. If they cannot be read there are none, so that a repository's triggers only remind.
func (k Keeper) Decisions() (all Decisions, err error) {
	if err := k.Lessons.Decisions().Read(decisions.Triggers, &all); err != nil {
		return nil, err
	}
	return all, nil
}

// Decide changes the decision on a lesson, and returns the one that it had.
func (k Keeper) Decide(lessonID string, change func(*Decision)) (before Decision, err error) {
	all := Decisions{}
	key := project.Hash(lessonID)
	err = k.Lessons.Decisions().Change(decisions.Triggers, &all, func() error {
		before = all[key]
		after := before
		change(&after)
		all[key] = after
		if after == (Decision{}) {
			delete(all, key)
		}
		return nil
	})
	return before, err
}

// Accepting returns the decision of a user who has agreed to a trigger, or to none.
func Accepting(t *trigger.Trigger) Decision {
	if t == nil {
		return Decision{}
	}
	return Decision{Accepted: project.Hash(t.Flags())}
}

// Standing is how a lesson's trigger acts for this user.
type Standing struct {
	// Acts is "" if it does nothing.
	Acts     trigger.Action `json:"acts,omitempty"`
	Silenced bool           `json:"silenced"`
	// Unaccepted is set if a repository asks for more than this user has agreed to.
	Unaccepted bool             `json:"unaccepted"`
	Proposed   *trigger.Trigger `json:"proposed,omitempty"`
}

// Of returns the standing of a lesson's trigger.
func (all Decisions) Of(l lessons.Lesson) Standing {
	decided := all[project.Hash(l.ID)]
	s := Standing{Proposed: decided.Proposed}
	if l.Trigger == nil {
		return s
	}
	s.Silenced = decided.Silenced
	s.Unaccepted = l.Shared && l.Trigger.Action != trigger.Remind && decided.Accepted != Accepting(l.Trigger).Accepted
	switch {
	case s.Silenced || l.Status != lessons.Active:
	case s.Unaccepted:
		s.Acts = trigger.Remind
	default:
		s.Acts = l.Trigger.Action
	}
	return s
}

// Waiting returns the trigger that the user is asked to agree to, which is nil for a removal, and whether there is any question.
func (s Standing) Waiting(l lessons.Lesson) (*trigger.Trigger, bool) {
	switch {
	case s.Proposed == nil:
		return l.Trigger, s.Unaccepted || s.Silenced
	case *s.Proposed == trigger.Trigger{}:
		return nil, true
	}
	return s.Proposed, true
}

// Describe says in a few sentences what a lesson's trigger does, and what waits. It is empty if there is nothing to say.
func (s Standing) Describe(l lessons.Lesson) (said []string) {
	if l.Trigger != nil {
		said = append(said, l.Trigger.String()+".")
	}
	switch {
	case l.TriggerFault != "":
		said = append(said, "Its trigger is ignored: "+l.TriggerFault+".")
	case s.Silenced:
		said = append(said, "You have silenced it.")
	case s.Unaccepted:
		said = append(said, "It comes from the repository, and only reminds until you accept it.")
	}
	if s.Proposed == nil {
		return said
	}
	if wanted, _ := s.Waiting(l); wanted != nil {
		return append(said, "Proposed: "+wanted.String()+".")
	}
	return append(said, "An agent proposes to remove the trigger.")
}
