// Package setup wires mull into Claude Code and other agents, checks that wiring, and takes it out again.
//
// Install and Uninstall only work out a Plan; nothing changes until it is applied.
// What was there before is kept in a record, so that it can be put back.
package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// Machine is what setup works on.
type Machine struct {
	Dirs config.Dirs
	// Program is the absolute path of mull.
	Program string
	// WithServer makes Install register the MCP server in Claude Code too.
	WithServer bool
}

func (m Machine) settingsPath() string { return filepath.Join(m.Dirs.Claude, "settings.json") }

// Links of the chain from a key press to a plan.
const (
	linkEditor      = "Ctrl+G"
	linkHooks       = "hooks"
	linkPermissions = "permissions"
	linkSkills      = "skills"
	linkOwnEditor   = "your editor"
	linkLessons     = "lessons"
	linkAgents      = "other agents"
	linkServer      = "MCP"
	linkOldTool     = "cc-reflection"
)

// Change is one thing that a plan does.
type Change struct {
	Link string `json:"link"`
	File string `json:"file"`
	What string `json:"what"`
	Diff string `json:"diff,omitempty"`
}

// Plan is a list of changes that have not been made yet.
type Plan struct {
	Changes []Change `json:"changes"`
	// Notes are what the user should know or do themselves.
	Notes []string `json:"notes"`

	machine Machine
	record  record
	steps   []func() error
	// refresh leaves out what setup once installed and the user has since taken away.
	refresh bool
	// inRepository is set for a plan whose new files are for others to read too.
	inRepository bool
	// unlinking are the links that the plan removes.
	unlinking []string
}

func (m Machine) emptyPlan() *Plan { return &Plan{Changes: []Change{}, Notes: []string{}, machine: m} }

// newPlan returns an empty plan, and the settings as readSettings does.
func (m Machine) newPlan() (*Plan, *string, jsondoc.Source, error) {
	r, recordErr := m.readRecord()
	raw, settings, settingsErr := readSettings(m.settingsPath())
	if err := cmp.Or(recordErr, settingsErr); err != nil {
		return nil, nil, "", err
	}
	p := m.emptyPlan()
	p.record = r
	p.adoptUnrecorded(settings)
	return p, raw, settings, nil
}

func (p *Plan) describe(link, file, format string, args ...any) {
	p.Changes = append(p.Changes, Change{Link: link, File: p.machine.Dirs.Tilde(file), What: fmt.Sprintf(format, args...)})
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, p.machine.Dirs.Tilde(fmt.Sprintf(format, args...)))
}

func (p *Plan) then(step func() error) { p.steps = append(p.steps, step) }

// Apply makes the changes. If it stops halfway, running the command again finishes the job.
func (p *Plan) Apply() error {
	if len(p.steps) == 0 {
		return nil
	}
	return safefile.Locked(p.machine.Dirs.Paths().SetupLock(), func() error {
		for _, step := range p.steps {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
}

// rewrite plans to replace a file of the user's, after a backup, unless it changes meanwhile.
// A nil before or after means no file.
func (p *Plan) rewrite(path string, before, after *string) {
	p.then(func() error {
		if now, err := readOptional(path); err != nil || (now == nil) != (before == nil) || now != nil && *now != *before {
			return hint.Add(fmt.Errorf("%s changed while mull was waiting", path), "it was left alone; run the command again")
		}
		return p.replace(path, before, after)
	})
}

func (p *Plan) replace(path string, before, after *string) error {
	if before != nil {
		if err := safefile.Backup(p.machine.BackupsDir(), path, []byte(*before)); err != nil {
			return err
		}
	}
	if after == nil {
		return os.Remove(project.RealPath(path))
	}
	if p.inRepository {
		return safefile.WriteShared(path, []byte(*after))
	}
	return safefile.Write(path, []byte(*after))
}

// BackupsDir holds a copy of each file from before mull changed it.
func (m Machine) BackupsDir() string { return m.Dirs.Paths().Backups() }

// readOptional returns nil for a file that is not there.
func readOptional(path string) (*string, error) {
	data, err := safefile.Read(path, 16*safefile.MB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return new(string(data)), nil
}

// record is what setup remembers about one Claude Code folder.
type record struct {
	// Before is the settings file as it would be without mull, and Left the hash of
	// what setup made of it. While the file still has that hash, Before is put back whole.
	Before *string `json:"settings_before"`
	Left   string  `json:"settings_left"`
	// Folder is Claude Code's folder, Events the hooks that setup registered, and Rules the permission rules that it added.
	Folder string   `json:"folder"`
	Events []string `json:"events"`
	Rules  []string `json:"rules"`
	// Skills maps each installed file to the hash of what was written, and Displaced
	// maps it to where the user's own earlier file was moved.
	Skills    map[string]string `json:"skills"`
	Displaced map[string]string `json:"displaced"`
	Unhooked  unhooked          `json:"cc_reflection"`
	// KeepOldTool is set once the user has declined to unhook cc-reflection.
	KeepOldTool bool `json:"keep_cc_reflection"`
}

func (m Machine) recordPath() string {
	return m.Dirs.Paths().SetupRecord(m.Dirs.Claude)
}

// IsSetUp reports whether setup has been run, and not undone.
func (m Machine) IsSetUp() bool {
	_, err := os.Stat(m.recordPath())
	return err == nil
}

func (m Machine) readRecord() (record, error) {
	var r record
	data, err := readOptional(m.recordPath())
	if err == nil && data != nil {
		if err = json.Unmarshal([]byte(*data), &r); err != nil {
			err = hint.Add(fmt.Errorf("cannot read %s: %w", m.recordPath(), err), "remove it; earlier settings are in %s", m.BackupsDir())
		}
	}
	for _, table := range []*map[string]string{&r.Skills, &r.Displaced, &r.Unhooked.Links} {
		if *table == nil {
			*table = map[string]string{}
		}
	}
	return r, err
}

func (p *Plan) saveRecord() error {
	data := jsondoc.Indent(p.record)
	if saved, _ := os.ReadFile(p.machine.recordPath()); bytes.Equal(saved, data) {
		return nil
	}
	return safefile.Write(p.machine.recordPath(), data)
}

// otherFolders returns the Claude Code folders, besides this one, that mull is set up in.
func (m Machine) otherFolders() []string {
	var folders []string
	dir := filepath.Dir(m.recordPath())
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		var r record
		data, _ := os.ReadFile(filepath.Join(dir, file.Name()))
		if file.Name() != filepath.Base(m.recordPath()) && json.Unmarshal(data, &r) == nil {
			folders = append(folders, r.Folder)
		}
	}
	return folders
}
