package setup

import (
	"os"
	"path/filepath"
	"slices"

	"mull/editor"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/project/config"
)

// Manner says what to do about cc-reflection.
type Manner int

// The choices.
const (
	// AsBefore unhooks it unless the user has once declined.
	AsBefore Manner = iota
	Unhook
	Keep
	// Refresh is for an upgrade: it leaves cc-reflection alone, and also whatever the user has taken out of the setup.
	Refresh
)

// Install plans what is missing for mull to work in Claude Code. Once that is applied, it plans nothing.
func (m Machine) Install(manner Manner) (*Plan, error) {
	p, raw, found, err := m.newPlan()
	if err != nil {
		return nil, err
	}
	p.record.Before, p.record.Folder, p.refresh = p.record.withoutMull(raw, found), m.Dirs.Claude, manner == Refresh
	if manner == Keep || manner == Unhook {
		p.record.KeepOldTool = manner == Keep
	}
	// First, so that an interrupted setup can still be undone.
	p.then(p.saveRecord)
	p.then(func() error { return os.MkdirAll(m.Dirs.Inbox(), safefile.DirMode) })

	settings := p.wireRules(p.wireHooks(p.wireEditor(found)))
	if !p.record.KeepOldTool && !p.refresh {
		settings = p.unhookOldTool(settings)
	}
	p.record.Left = project.Hash(string(settings))
	if settings != found {
		p.rewrite(m.settingsPath(), raw, new(string(settings)))
	}
	if err := p.installSkills(); err != nil {
		return nil, err
	}
	if !m.WithServer {
		p.refreshServers(m.ClaudeCode())
	} else if err := p.register(m.ClaudeCode()); err != nil {
		return nil, err
	}
	p.refreshServers(m.Codex(), m.Cursor())
	p.rememberEditor(found)
	if p.refresh {
		p.refreshBlocks()
	}
	if _, err := hosts.Default(m.Dirs).Find(); err != nil {
		p.note("Claude Code is not on PATH yet. It will find mull when you install it.")
	}
	return p, nil
}

// rememberEditor matters because the VISUAL that setup sets hides the user's own from mull.
func (p *Plan) rememberEditor(settings jsondoc.Source) {
	own := config.Load(p.machine.Dirs)
	candidates := []string{settings.Get(visualPath...).Str, os.Getenv("VISUAL"), settings.Get("env", "EDITOR").Str, os.Getenv("EDITOR")}
	at := slices.IndexFunc(candidates, editor.IsReal)
	// Only while VISUAL is being taken over: later, an empty setting is the user's choice.
	if at < 0 || own.Get(config.Editor) != "" || editor.IsMull(candidates[0]) || p.refresh {
		return
	}
	p.describe(linkOwnEditor, filepath.Join(p.machine.Dirs.Config, "config.json"), "remember %s as your editor", candidates[at])
	// Before VISUAL is overwritten, or a failure in between would forget it.
	p.steps = slices.Insert(p.steps, 0, func() error { return own.Save(config.Editor, candidates[at]) })
}

// Uninstall plans to undo setup. Seeds, plans and mull's own settings stay.
func (m Machine) Uninstall() (*Plan, error) {
	p, raw, found, err := m.newPlan()
	if err != nil {
		return nil, err
	}
	switch restored := p.record.withoutMull(raw, found); {
	case raw != nil && restored == nil:
		p.describe(linkEditor, m.settingsPath(), "remove it; setup made it, and it holds nothing else")
		p.rewrite(m.settingsPath(), raw, nil)
	case raw != nil && *restored != *raw:
		p.describe(linkEditor, m.settingsPath(), "take out mull's editor, hooks and permissions, and put back what they replaced")
		p.rewrite(m.settingsPath(), raw, restored)
	}
	if err := p.removeSkills(); err != nil {
		return nil, err
	}
	p.rehookOldTool()
	p.unregister()
	if m.IsSetUp() {
		if len(p.Changes) == 0 {
			p.describe(linkEditor, m.recordPath(), "forget the setup")
		}
		p.then(func() error { return os.Remove(m.recordPath()) })
	}
	for _, folder := range m.otherFolders() {
		p.note("mull is also set up in %s. To undo that, run this again with CLAUDE_CONFIG_DIR set to it.", folder)
	}
	p.note("Your seeds and plans stay in %s, and mull's own files in %s and %s.", m.Dirs.Store, m.Dirs.Config, m.Dirs.State)
	return p, nil
}

// Rehook plans only the hooks that a changed setting needs, where mull is set up.
func (m Machine) Rehook() (*Plan, error) {
	p, raw, found, err := m.newPlan()
	if err != nil || !m.IsSetUp() {
		return p, err
	}
	p.record.Before, p.refresh = p.record.withoutMull(raw, found), true
	if settings := p.wireHooks(found); settings != found {
		p.record.Left = project.Hash(string(settings))
		p.then(p.saveRecord)
		p.rewrite(m.settingsPath(), raw, new(string(settings)))
	}
	return p, nil
}
