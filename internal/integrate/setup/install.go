package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"mull/editor"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project/config"
)

// Mode says what Install does about cc-reflection, and about what the user has taken out of the setup.
type Mode int

// The modes.
const (
	// AsBefore unhooks cc-reflection, unless the user has once declined that.
	AsBefore Mode = iota
	// Unhook unhooks it, and Keep leaves it. The choice is remembered.
	Unhook
	Keep
	// Refresh is for an upgrade. It leaves cc-reflection alone, and brings back nothing that the user has removed.
	Refresh
)

// Install plans what is missing for mull to work in its host. Once that is applied, it plans nothing.
func (m Machine) Install(mode Mode) (*Plan, error) {
	p, err := m.planFromRecord()
	if err != nil {
		return nil, err
	}
	p.refresh = mode == Refresh
	p.record.Folder = m.site().Dir
	if mode == Keep || mode == Unhook {
		p.record.KeepOldTool = mode == Keep
	}
	// The record is saved first, so that an interrupted setup can still be undone.
	p.then(p.saveRecord)
	p.then(func() error { return os.MkdirAll(m.Dirs.Inbox(), safefile.DirMode) })

	formerEditors, err := m.host().Install(p, m.installation(), host.InstallOptions{
		Refresh:       p.refresh,
		WithServer:    m.WithServer,
		KeepSandbox:   m.KeepSandbox,
		UnhookOldTool: !p.record.KeepOldTool && !p.refresh,
	})
	if err := cmp.Or(err, p.refusal); err != nil {
		return nil, err
	}
	if err := p.installServers(); err != nil {
		return nil, err
	}
	p.rememberEditor(formerEditors)
	if p.refresh {
		p.refreshBlocks()
	}
	if _, err := m.host().Find(); err != nil {
		p.Note("%s is not on PATH yet. It will find mull when you install it.", m.site().Name)
	}
	return p, nil
}

// installServers registers the MCP server in the host if that was asked for, and keeps the other registrations current.
func (p *Plan) installServers() error {
	m := p.machine
	isUsual := m.site().WantsServer && !p.refresh
	if !m.WithServer && !isUsual {
		p.refreshServers(m.agents())
		return nil
	}
	if err := p.register(m.hostAgent()); err != nil {
		return err
	}
	p.refreshServers(m.otherAgents())
	return nil
}

// rememberEditor saves the user's own editor, which mull could not find once it has taken that place in the host.
func (p *Plan) rememberEditor(candidates []string) {
	settings := config.Load(p.machine.Dirs)
	at := slices.IndexFunc(candidates, editor.IsReal)
	if at < 0 || settings.Get(config.Editor) != "" {
		return
	}
	command := candidates[at]
	p.Describe(ownEditorPart, settings.OwnPath(), "remember %s as your editor", command)
	// This goes before the step that overwrites it, or a failure in between would lose it.
	p.steps = slices.Insert(p.steps, 0, func() error {
		if config.Load(p.machine.Dirs).Get(config.Editor) != "" {
			return nil // Another host's plan has come first.
		}
		return settings.Save(config.Editor, command)
	})
}

// Uninstall plans to undo setup. Seeds, plans and mull's own settings stay.
func (m Machine) Uninstall() (*Plan, error) {
	p, err := m.planFromRecord()
	if err != nil {
		return nil, err
	}
	if err := m.host().Uninstall(p, m.installation()); err != nil {
		return nil, err
	}
	p.unregister()
	if m.IsSetUp() {
		if len(p.Changes) == 0 {
			p.Describe(host.EditorPart, m.recordPath(), "forget the setup")
		}
		p.then(func() error { return os.Remove(m.recordPath()) })
		// This comes last, since the steps before it may put a skill back.
		p.then(func() error {
			_ = syscall.Rmdir(filepath.Join(m.site().Dir, "skills")) // It succeeds only if the folder is empty.
			return nil
		})
	}
	for _, folder := range m.otherFolders() {
		p.Note("mull is also set up in %s. To undo that, run this again with %s set to it.",
			folder, m.site().DirVariable)
	}
	p.Note("Your seeds and plans stay in %s, and mull's own files in %s and %s.",
		m.Dirs.Store, m.Dirs.Config, m.Dirs.State)
	return p, nil
}

// UpdateHooks changes the hooks to match mull's settings, unasked, if mull is set up.
func (m Machine) UpdateHooks() error {
	p, err := m.planFromRecord()
	if err != nil {
		return err
	}
	p.then(p.saveRecord)
	if err := m.host().UpdateHooks(p, m.installation()); err != nil {
		return err
	}
	if !m.IsSetUp() || len(p.Changes) == 0 {
		return nil
	}
	return p.Apply()
}
