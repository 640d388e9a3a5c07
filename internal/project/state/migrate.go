package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// The migration from format 1 keeps no record of its progress. Each step is a rename, or a merge
// that can be repeated, and whatever still lies in an old place is what is left to do.
// So it can be killed at any point, and it also takes in what an older mull that is still
// running writes afterwards.

// move takes a file or a folder from its place in format 1 to today's.
type move struct {
	from, to string
	// merge settles a file that is in both places. It is nil for what is simply dropped.
	merge merger
}

// oldLedgers are the decisions that format 1 kept among a project's private lessons.
var oldLedgers = []string{"from-history", "with-model", "written"}

// Open returns the state folder at dir, and migrates it if it can.
// It is for the top-level packages, which a program may use without app.
func Open(dir string) Folder {
	folder := Folder(dir)
	_ = folder.Migrate("") // Whatever reads a decision tries again, and reports the failure.
	return folder
}

// Migrate moves the files of format 1 to today's places. With nothing to move, it writes nothing.
// It looks for such files at the top of the folder and, unless identity is "", in that project.
func (f Folder) Migrate(identity string) error {
	if !f.hasOldFiles(identity) {
		return nil
	}
	err := safefile.Locked(f.path("activity", "migration.lock"), f.moveAll)
	if err != nil {
		err = fmt.Errorf("cannot bring %s up to date for this version of mull: %w", f, err)
		return hint.Add(err, "nothing is lost; once that is mended, the next command goes on from there")
	}
	return nil
}

func (f Folder) hasOldFiles(identity string) bool {
	if f == "" {
		return false
	}
	moves := append(f.fixedMoves(), move{from: f.oldJobs()}, move{from: f.oldMuted()})
	if identity != "" {
		moves = append(moves, f.ledgerMoves(project.Hash(identity))...)
	}
	return slices.ContainsFunc(moves, func(m move) bool { return safefile.Exists(m.from) })
}

// fixedMoves are those that are the same in every state folder.
func (f Folder) fixedMoves() []move {
	return []move{
		{f.path("history", "forgotten.json"), f.Decision("forgotten"), uniteJSON},
		{f.path("history", "declared.json"), f.Decision("declared"), uniteJSON},
		{f.path("suggested.json"), f.Decision("dismissed"), uniteJSON},

		{f.path("backups"), f.Backups(), keepBoth},
		{f.path("drafts"), f.Drafts(), keepBoth},
		{f.path("trash"), f.path("kept", "trash"), keepNewer},
		{f.oldTuneBackups(), f.TuneBackups(), keepBoth},
		{f.oldTuneRuns(), f.TuneRuns(), uniteJSON},
		{f.path("tune"), filepath.Dir(f.TuneRuns()), keepNewer},

		{f.path("costs"), f.Costs(), uniteLines},
		{f.path("given"), f.GivenLog(), uniteLines},
		{f.path("journal"), f.Journal(), uniteLines},
		{f.path("hook.log"), f.HookLog(), uniteLines},
		{f.path("hook.log.1"), f.OlderHookLog(), keepNewer},
		{f.path("sessions"), f.Sessions(), keepNewer},
		{f.path("seen"), f.path("activity", "seen"), keepNewer},

		{f.path("servers.json"), f.ServersRecord(), uniteJSON},
		{f.path("wired"), f.Wired(), keepNewer},
		{f.path("install"), f.Installer(), keepNewer},

		// The cache quotes lessons, which forgetting would no longer find there.
		{from: f.path("cache", "lessons-3")},
		{from: f.path("cache", "learned")},
		{from: f.path("sessions.lock")},
		{from: f.path("setup.lock")},
		{from: f.path("background.lock")},
		{from: f.path("auto-ingest.lock")},
	}
}

func (f Folder) oldMuted() string       { return f.path("muted") }
func (f Folder) oldTuneRuns() string    { return f.path("tune", "runs.json") }
func (f Folder) oldTuneBackups() string { return f.path("tune", "backups") }

func (f Folder) ledgerMoves(projectHash string) []move {
	var moves []move
	for _, name := range oldLedgers {
		from := f.path("lessons", projectHash, name+".json")
		moves = append(moves, move{from, f.projectDecision(projectHash, name), uniteJSON})
	}
	return moves
}

// projectMoves are those of the decisions that were kept by project.
func (f Folder) projectMoves() []move {
	var moves []move
	projects, _ := os.ReadDir(f.Lessons())
	for _, entry := range projects {
		if entry.IsDir() {
			moves = append(moves, f.ledgerMoves(entry.Name())...)
		}
	}
	lists, _ := os.ReadDir(f.oldMuted())
	for _, entry := range lists {
		from := filepath.Join(f.oldMuted(), entry.Name())
		if projectHash, isList := strings.CutSuffix(entry.Name(), ".json"); isList {
			moves = append(moves, move{from, f.projectDecision(projectHash, "muted"), uniteJSON})
		}
	}
	return append(moves, move{from: f.oldMuted()})
}

// moveAll stops at the first failure, since a later step may drop a folder that an earlier one empties.
func (f Folder) moveAll() error {
	if err := f.repointTuneBackups(); err != nil {
		return err
	}
	for _, m := range slices.Concat(f.projectMoves(), f.fixedMoves()) {
		if err := m.carryOut(); err != nil {
			return err
		}
	}
	return safefile.Locked(f.JobsLock(), f.moveIdleJobs)
}

// moveIdleJobs waits for a later call while a background run lives, since its worker knows only the old place.
func (f Folder) moveIdleJobs() error {
	entries, _ := os.ReadDir(f.oldJobs())
	for _, entry := range entries {
		if safefile.Held(filepath.Join(f.oldJobs(), entry.Name())) {
			return nil
		}
	}
	return move{f.oldJobs(), f.newJobs(), keepNewer}.carryOut()
}

// repointTuneBackups corrects the paths by which tune's runs name their backups.
func (f Folder) repointTuneBackups() error {
	data, err := os.ReadFile(f.oldTuneRuns())
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	runs := string(data)
	for i, run := range gjson.Parse(runs).Array() {
		dir, name := filepath.Split(run.Get("backup").Str)
		if project.RealPath(dir) != project.RealPath(f.oldTuneBackups()) {
			continue
		}
		moved := filepath.Join(f.TuneBackups(), name)
		if runs, err = sjson.Set(runs, fmt.Sprint(i, ".backup"), moved); err != nil {
			return err
		}
	}
	if runs == string(data) {
		return nil
	}
	return safefile.Write(f.oldTuneRuns(), []byte(runs))
}
