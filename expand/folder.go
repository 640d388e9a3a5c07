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
	"time"

	"mvdan.cc/sh/v3/syntax"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/text"
)

const keptRuns = 50

// folder is a run's folder: all that mull, claude and the run's hooks share.
type folder string

func (f folder) id() string           { return filepath.Base(string(f)) }
func (f folder) plan() string         { return filepath.Join(string(f), "plan.md") }
func (f folder) instructions() string { return filepath.Join(string(f), "instructions.md") }
func (f folder) settings() string     { return filepath.Join(string(f), "settings.json") }
func (f folder) manifest() string     { return filepath.Join(string(f), "run.json") }
func (f folder) journal() string      { return filepath.Join(string(f), "journal.jsonl") }

// manifest is what a hook needs to know about its run.
type manifest struct {
	Seed        string `json:"seed"`
	Root        string `json:"root"`
	Interactive bool   `json:"interactive"`
	// Original is the draft that is being enhanced, if one is.
	Original string `json:"original,omitempty"`
}

func prepareFolder(request Request) (folder, error) {
	runs := project.RealPath(request.Dirs.Paths().Runs())
	safefile.KeepNewest(runs, keptRuns-1)
	f := folder(filepath.Join(runs, time.Now().UTC().Format("20060102-150405-")+strings.ToLower(rand.Text()[:6])))

	instructions, err := writeInstructions(request, f.plan())
	if err != nil {
		return "", err
	}
	settings, err := f.claudeSettings(request)
	if err != nil {
		return "", err
	}
	files := map[string][]byte{
		f.instructions(): []byte(instructions),
		f.settings():     jsondoc.Indent(settings),
		f.manifest():     jsondoc.Indent(manifest{request.Seed.ID, request.Project.Root, request.Interactive, request.original()}),
	}
	for path, data := range files {
		if err := safefile.Write(path, data); err != nil {
			return "", err
		}
	}
	if request.Revise != nil {
		err = f.handOver(request.Revise.Text)
	}
	return f, err
}

// handOver puts in plan.md a plan that the user already has, which the hooks then leave alone.
func (f folder) handOver(plan string) error {
	if err := safefile.Write(f.plan(), []byte(plan+"\n")); err != nil {
		return err
	}
	return f.note(journalEntry{Kind: planAdopted, Plan: project.Hash(plan)})
}

// claudeSettings are added to the user's own for this run.
func (f folder) claudeSettings(request Request) (jsondoc.Doc, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find mull's own program for the run's hooks: %w", err)
	}
	quotedSelf, selfErr := syntax.Quote(self, syntax.LangBash)
	quotedFolder, folderErr := syntax.Quote(string(f), syntax.LangBash)
	if err := errors.Join(selfErr, folderErr); err != nil {
		return "", err
	}
	command := quotedSelf + " " + HookCommand + " " + quotedFolder
	run := func(command string) jsondoc.Doc {
		return jsondoc.Empty.Set("type", "command").Set("command", command)
	}
	hook := func(command string) jsondoc.Doc { return jsondoc.Empty.Set("hooks", []jsondoc.Doc{run(command)}) }

	settings := jsondoc.Empty.Set("disableAllHooks", false)
	for _, event := range []string{claude.UserPromptSubmit, claude.Stop, claude.StopFailure} {
		settings = settings.Set("hooks."+event, []jsondoc.Doc{hook(command)})
	}
	if request.Interactive {
		settings = settings.Set("hooks."+claude.PostToolUse, []jsondoc.Doc{hook(command).Set("matcher", askTool)})
		// The status line is the only place where an interactive claude tells its cost.
		settings = settings.Set("statusLine", run(command))
	}
	if request.Config.Bool(config.SkipPermissions) {
		return settings, nil
	}
	// Exit 2 refuses the call, so a guard that cannot run lets nothing through.
	return settings.Set("hooks."+claude.PreToolUse, []jsondoc.Doc{hook(command + " || exit 2")}).
		Set("permissions.allow", []string{"Edit(/" + f.plan() + ")"}).
		Set("permissions.deny", []string{"Read(.env*)", "Read(**/.env*)"}), nil
}

func (f folder) readManifest() (m manifest, err error) {
	data, err := os.ReadFile(f.manifest())
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

// readPlan returns "" if the agent has written none.
func (f folder) readPlan() (string, error) {
	data, err := safefile.Read(f.plan(), safefile.MB)
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read %s: %w", f.plan(), err)
	}
	return strings.TrimSpace(string(data)), nil
}

// PurgeRuns stops and removes the runs on the given seeds, since a run's folder quotes its seed.
func PurgeRuns(stateDir string, seedIDs []string) {
	for _, id := range seedIDs {
		_ = CancelJob(stateDir, id)
	}
	runs, _ := os.ReadDir(state.Folder(stateDir).Runs())
	for _, run := range runs {
		f := folder(filepath.Join(state.Folder(stateDir).Runs(), run.Name()))
		if m, err := f.readManifest(); err == nil && slices.Contains(seedIDs, m.Seed) {
			_ = os.RemoveAll(string(f))
		}
	}
}
