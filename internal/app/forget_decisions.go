package app

import (
	"cmp"
	"fmt"

	"mull/internal/lessons/ingest"
	"mull/internal/project/decisions"
)

// amendDecisions does to each kind of decision in a project what forgetting asks of it.
// lessonKeys are those of the lessons that have just been removed there.
func (f *forgetting) amendDecisions(in *App, lessonKeys []string) error {
	var problems []error
	for _, kind := range decisions.Kinds {
		problems = append(problems, f.amend(kind, in, lessonKeys))
	}
	return cmp.Or(problems...)
}

func (f *forgetting) amend(kind decisions.Kind, in *App, lessonKeys []string) error {
	switch kind {
	case decisions.Declared:
		return in.History.DropDeclarations(f.tasks)
	case decisions.Muted:
		return in.Recall().Unmute(f.tasks)
	case decisions.IngestedFree:
		// This amends both ledgers. The model's may hold drafts that quote the session.
		return ingest.Forget(in.Lessons, f.target.Session, lessonKeys)
	case decisions.RepeatsRead:
		return in.Repeats().Forget(f.target.Session)
	case decisions.IngestedByModel, decisions.Retention, decisions.Triggers:
		return nil
	case decisions.Forgotten:
		// History adds to this itself.
		return nil
	case decisions.Dismissed, decisions.Written, decisions.RepeatsOffered:
		// They hold only hashes, and without them what the user turned down would come back.
		return nil
	}
	return fmt.Errorf("mull does not know how to forget the decisions of kind %q", kind.Name)
}
