package codex

import (
	"mull/internal/host"
)

// Site says where Codex keeps its settings.
func (h Host) Site(home string) host.Site {
	if h.Dir == "" {
		h = New(home)
	}
	return host.Site{Name: "Codex", Dir: h.Dir, DirVariable: homeVariable, ServerFile: h.settingsPath(), WantsServer: true}
}

// installRecord is what Uninstall needs to know of Install.
type installRecord struct {
	Variables editRecord `json:"env"`
	Hooks     editRecord `json:"hooks"`
}

// editRecord lets one of the user's files be put back byte for byte.
type editRecord struct {
	// Created is set if there was no such file.
	Created bool `json:"created"`
	// EndedOpen is set if its last line had no line end.
	EndedOpen bool `json:"ended_open,omitempty"`
	// Before is the file as setup found it, for as long as the file has the hash Left.
	// It is never kept of .env, which holds secrets.
	Before string `json:"before,omitempty"`
	Left   string `json:"left,omitempty"`
}

// installer works out one plan.
type installer struct {
	host   Host
	plan   host.Planner
	mull   host.Installation
	record installRecord
	// refresh leaves out what the user has removed.
	refresh bool
}

func (h Host) newInstaller(plan host.Planner, mull host.Installation, refresh bool) (*installer, error) {
	in := &installer{host: h, plan: plan, mull: mull, refresh: refresh}
	return in, plan.LastRecord(&in.record)
}

// Install plans the editor, the hooks, the skills and the rules that let those save.
func (h Host) Install(plan host.Planner, mull host.Installation, options host.InstallOptions) ([]string, error) {
	in, err := h.newInstaller(plan, mull, options.Refresh)
	if err != nil {
		return nil, err
	}
	formerEditors, err := in.wireEditor()
	if err != nil {
		return nil, err
	}
	if err := in.wireHooks(); err != nil {
		return nil, err
	}
	plan.KeepRecord(in.record)
	files := h.skillFiles(mull)
	if quoted := checkQuoting(mull); quoted != nil && !options.KeepSandbox {
		plan.Note("%s; %s.", quoted[0].Detail, quoted[0].Fix)
	}
	if options.KeepSandbox {
		err = in.removeRules()
	} else if !options.Refresh || h.LeavesSandbox() {
		files = append(files, h.rulesFile(mull))
	}
	if err != nil {
		return nil, err
	}
	return formerEditors, plan.PutFiles(files)
}

// UpdateHooks changes nothing. Codex's hooks hear of every tool, since a change would need the user's approval again.
func (h Host) UpdateHooks(plan host.Planner, mull host.Installation) error {
	in, err := h.newInstaller(plan, mull, true)
	plan.KeepRecord(in.record)
	return err
}

// Uninstall plans to take out all that Install added, and the approvals of mull's hooks.
func (h Host) Uninstall(plan host.Planner, mull host.Installation) error {
	in, err := h.newInstaller(plan, mull, false)
	if err != nil {
		return err
	}
	if err := in.unwireEditor(); err != nil {
		return err
	}
	if err := in.unwireHooks(); err != nil {
		return err
	}
	return plan.RemoveFiles(append(h.skillFiles(mull), h.rulesFile(mull)))
}

// Checklist says what each installed part does.
func (h Host) Checklist(mull host.Installation) []host.Check {
	return []host.Check{
		{Name: host.EditorPart, State: host.OK, Detail: "opens " + mull.Program},
		h.checkHooks(),
		{Name: host.SkillsPart, State: host.OK, Detail: "$reflection, $memory-capture and $mull"},
	}
}

// Overrides finds hooks that are turned off, and rules that cannot match.
func (h Host) Overrides(mull host.Installation, _ []string) []host.Check {
	var checks []host.Check
	if h.LeavesSandbox() {
		checks = checkQuoting(mull)
	}
	if h.readSettings().word("features.hooks") != "false" {
		return checks
	}
	return append(checks, host.Check{
		Name:   host.HooksPart,
		State:  host.Broken,
		Detail: h.settingsPath() + " turns all hooks off",
		Fix:    "remove features.hooks from that file",
	})
}
