package state

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
)

// Places says where each project is, and which folders have moved or been joined to another.
func (f Folder) Places() string { return f.path("kept", "places.json") }

// PlacesLock is held while that file is changed, and while a project's belongings are carried.
func (f Folder) PlacesLock() string { return f.path("kept", "places.lock") }

// Settled says what lay at a project's path when Places was last checked against it.
func (f Folder) Settled(identity string) string {
	return f.path("cache", "places", project.Hash(identity))
}

// Clues holds, as hashes, what the sessions of folders that are gone tell of their repositories.
func (f Folder) Clues() string { return f.path("history", "derived", "clues") }

// CarryDecisions adds one project's decisions to another's.
// What is derived for either project is dropped. It can be repeated after a kill.
func (f Folder) CarryDecisions(from, to string) error {
	source := f.path("decisions", project.Hash(from))
	err := safefile.Locked(f.DecisionsLock(), func() error {
		for _, path := range pathsInside(source) {
			target := f.path("decisions", project.Hash(to), filepath.Base(path))
			if err := copyOrUnite(path, target); err != nil {
				return err
			}
		}
		return os.RemoveAll(source)
	})
	if err != nil {
		return err
	}
	for _, identity := range []string{from, to} {
		recalled, _ := filepath.Glob(f.RecallRecent(identity) + "*")
		for _, path := range append(recalled, f.Learned(identity), f.LastLook(identity), f.RepeatsWatch(identity)) {
			_ = os.Remove(path)
		}
	}
	// The rules that made the lessons go with them.
	if safefile.Exists(f.AppliedRules(from)) && !safefile.Exists(f.AppliedRules(to)) {
		return os.Rename(f.AppliedRules(from), f.AppliedRules(to))
	}
	return nil
}

func copyOrUnite(from, to string) error {
	if safefile.Exists(to) {
		return uniteJSON(from, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return safefile.Write(to, data)
}

// CarryRecords has the logs, and the record of mull's block in instruction files, name a project by its new path.
func (f Folder) CarryRecords(from, to string) error {
	field := func(value string) []byte { return append([]byte(`"project":`), jsondoc.Marshal(value)...) }
	for _, path := range slices.Concat(pathsInside(f.Costs()), pathsInside(f.GivenLog()), pathsInside(f.Journal())) {
		data, _ := os.ReadFile(path)
		renamed := bytes.ReplaceAll(data, field(from), field(to))
		renamed = bytes.ReplaceAll(renamed, field(project.Hash(from)), field(project.Hash(to)))
		if bytes.Equal(data, renamed) {
			continue
		}
		if err := safefile.Write(path, renamed); err != nil {
			return err
		}
	}
	if !safefile.Exists(f.WiredProject(from)) {
		return nil
	}
	if err := safefile.Write(f.WiredProject(to), []byte(to)); err != nil {
		return err
	}
	return os.Remove(f.WiredProject(from))
}
