package expand

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/text"
)

const keptRuns = 50

// folder is a run's folder, which holds all that mull, the agent and the run's hooks share.
//
// A run can outlive an upgrade, and its hooks are then answered by a newer mull than the one that
// follows it. So the files keep their names and formats, and any new field must be optional.
type folder string

func (f folder) id() string           { return filepath.Base(string(f)) }
func (f folder) plan() string         { return filepath.Join(string(f), "plan.md") }
func (f folder) instructions() string { return filepath.Join(string(f), "instructions.md") }
func (f folder) manifest() string     { return filepath.Join(string(f), "run.json") }
func (f folder) journal() string      { return filepath.Join(string(f), "journal.jsonl") }

// manifest is what a hook needs to know about its run.
type manifest struct {
	Seed        string `json:"seed"`
	Root        string `json:"root"`
	Interactive bool   `json:"interactive"`
	// Original is the draft that is being enhanced, if one is.
	Original string `json:"original,omitempty"`
	// Host is the name of the one that runs it. A run of format 1 has none, and is Claude Code's.
	Host string `json:"host,omitempty"`
	// Denied is what the user's rules forbid.
	Denied host.Denied `json:"denied,omitzero"`
	// Allowed is what the user's settings add.
	Allowed allowance `json:"allowed,omitzero"`
}

// prepareFolder makes the folder for a new run, and removes the oldest ones.
func prepareFolder(request Request) (folder, error) {
	runs := project.RealPath(request.Dirs.Paths().Runs())
	safefile.KeepNewest(runs, keptRuns-1)
	f := folder(filepath.Join(runs, newRunID()))

	denied := request.policy().Denied
	instructions, err := composeInstructions(request, f.plan(), denied)
	if err != nil {
		return "", err
	}
	if err := safefile.Write(f.instructions(), []byte(instructions)); err != nil {
		return "", err
	}
	run := manifest{
		Seed:        request.Seed.ID,
		Root:        request.Project.Root,
		Interactive: request.Interactive,
		Original:    request.original(),
		Host:        request.Dirs.Host,
		Denied:      denied,
		Allowed:     request.allowance(),
	}
	if err := safefile.Write(f.manifest(), jsondoc.Indent(run)); err != nil {
		return "", err
	}
	if request.Revise != nil {
		return f, f.adopt(request.Revise.Text)
	}
	return f, nil
}

// newRunID starts with the time, so that the folders sort by age.
func newRunID() string {
	return systemClock().Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
}

const maxPlanSize safefile.Limit = safefile.MB

// adopt puts in plan.md a plan that the user already has, which the hooks then leave alone.
func (f folder) adopt(plan string) error {
	if err := maxPlanSize.Write(f.plan(), []byte(plan+"\n")); err != nil {
		return err
	}
	return f.note(journalEntry{Kind: planAdopted, Plan: project.Hash(plan)})
}

func (f folder) readManifest() (manifest, error) {
	var run manifest
	data, err := os.ReadFile(f.manifest())
	if err != nil {
		return run, err
	}
	err = json.Unmarshal(data, &run)
	return run, err
}

// readPlan returns "" if the agent has written none.
func (f folder) readPlan() (string, error) {
	data, err := maxPlanSize.Read(f.plan())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", f.plan(), err)
	}
	return strings.TrimSpace(string(data)), nil
}

// PurgeRuns stops and removes the runs on the given seeds, since a run's folder quotes its seed.
func PurgeRuns(stateDir string, seedIDs []string) {
	for _, id := range seedIDs {
		_ = CancelJob(stateDir, id)
	}
	runs := state.Folder(stateDir).Runs()
	entries, _ := os.ReadDir(runs)
	for _, entry := range entries {
		f := folder(filepath.Join(runs, entry.Name()))
		run, err := f.readManifest()
		if err == nil && slices.Contains(seedIDs, run.Seed) {
			_ = os.RemoveAll(string(f))
		}
	}
}
