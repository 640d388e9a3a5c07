// Package decisions keeps what the user has decided about their history: what is forgotten,
// declared, muted, dismissed and ingested. None of it can be worked out again, so it lies
// outside the index, where neither a rebuild nor better rules can undo it.
//
// The package that acts on a kind of decision gives its file a shape. A new kind goes in Kinds,
// and tests then fail until app.Forget and app.ApplyNewRules each have a rule for it.
package decisions

import (
	"fmt"
	"os"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project/state"
	"mull/internal/text/hint"
)

// Kind is a kind of decision.
type Kind struct {
	// Name is the name of its file.
	Name       string
	perProject bool
	// ifDamaged tells the user what to do about a file that cannot be read.
	ifDamaged string
}

const readAgain = "restore that file, or remove it to have all history read again"

var (
	// Forgotten has the hashes of the sessions and records that are never read again.
	Forgotten = Kind{
		Name:      "forgotten",
		ifDamaged: "the index is not updated until you restore that file; removing it lets forgotten sessions return",
	}
	// Retention has the period after which history may be deleted unasked.
	Retention = Kind{Name: "retention", ifDamaged: "remove that file"}
	// Declared has the outcomes and strategies that were declared for tasks.
	Declared = Kind{Name: "declared", ifDamaged: "restore or remove that file"}
	// Dismissed has the marks of every seed that was suggested, so that a dismissed one stays away.
	Dismissed = Kind{
		Name:      "dismissed",
		ifDamaged: "nothing is suggested until you restore that file; removing it lets dismissed suggestions return",
	}
	// Muted has the ids of the tasks, fixes and lessons that are never recalled.
	Muted = Kind{Name: "muted", perProject: true, ifDamaged: "restore or remove that file"}
	// IngestedFree has the findings that have become lessons, so that a removed lesson stays away.
	IngestedFree = Kind{Name: "from-history", perProject: true, ifDamaged: readAgain}
	// IngestedByModel has how far a model has read, so that nothing is paid for twice.
	IngestedByModel = Kind{Name: "with-model", perProject: true, ifDamaged: readAgain}
	// Written has the hashes of the lessons that an agent or a model wrote, by which a person's edit shows.
	Written = Kind{Name: "written", perProject: true, ifDamaged: readAgain}
	// RepeatsOffered has the marks of the repeats that became seeds, so that none is offered or announced twice.
	RepeatsOffered = Kind{
		Name:       "repeats-offered",
		perProject: true,
		ifDamaged:  "no repeat is suggested until you restore that file; removing it lets dismissed ones return",
	}
	// RepeatsRead has the repeats that a model found and how far it has read, or that the user has declined that.
	RepeatsRead = Kind{Name: "repeats-read", perProject: true, ifDamaged: readAgain}
	// Triggers has those that the user has accepted or silenced, and what an agent has proposed.
	Triggers = Kind{Name: "triggers", perProject: true, ifDamaged: "restore or remove that file"}
)

// Kinds lists every kind.
var Kinds = []Kind{
	Forgotten, Retention, Declared, Dismissed, Muted, IngestedFree, IngestedByModel, Written, RepeatsOffered, RepeatsRead,
	Triggers,
}

// Store is the user's decisions as seen from one project.
type Store struct {
	folder   state.Folder
	identity string
}

// Open touches no file. The identity may be "" if only kinds that hold for all projects are used.
func Open(folder state.Folder, identity string) Store {
	return Store{folder: folder, identity: identity}
}

// Path returns the file that holds a kind.
func (s Store) Path(kind Kind) string {
	if kind.perProject {
		return s.folder.ProjectDecision(s.identity, kind.Name)
	}
	return s.folder.Decision(kind.Name)
}

// Read decodes a kind's file. If there is none, into stays as it is.
func (s Store) Read(kind Kind, into any) error {
	// A decision that still lay in its old place would look like none at all.
	if err := s.folder.Migrate(s.identity); err != nil {
		return err
	}
	if err := jsondoc.ReadFile(s.Path(kind), into); err != nil {
		return hint.Add(err, "%s", kind.ifDamaged)
	}
	return nil
}

// Stamp changes whenever a kind's file does.
func (s Store) Stamp(kind Kind) string {
	info, err := os.Stat(s.Path(kind))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// Write replaces a kind's file. It is for a caller that has held a lock of its own since it read the file.
func (s Store) Write(kind Kind, from any) error {
	return jsondoc.MaxFileSize.Write(s.Path(kind), jsondoc.Marshal(from))
}

// Change reads a kind's file into value, calls change, and writes value back, all under a lock.
func (s Store) Change(kind Kind, value any, change func() error) error {
	return safefile.Locked(s.folder.DecisionsLock(), func() error {
		if err := s.Read(kind, value); err != nil {
			return err
		}
		if err := change(); err != nil {
			return err
		}
		return s.Write(kind, value)
	})
}
