package pi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/text/hint"
)

// Site says where pi keeps its settings.
func (h Host) Site(string) host.Site {
	return host.Site{Name: "pi", Dir: h.Dir, DirVariable: dirVariable, ServerFile: filepath.Join(h.Dir, "mcp.json")}
}

// Install plans the editor in settings.json, the extension and the skills.
func (h Host) Install(plan host.Planner, mull host.Installation, options host.InstallOptions) ([]string, error) {
	setting, err := h.readEditorSetting(plan, mull)
	if err != nil {
		return nil, err
	}
	formerEditors := setting.install(options.Refresh)
	return formerEditors, plan.PutFiles(h.ownFiles(mull))
}

// UpdateHooks plans only the extension.
func (h Host) UpdateHooks(plan host.Planner, mull host.Installation) error {
	var record installRecord
	if err := plan.LastRecord(&record); err != nil {
		return err
	}
	plan.KeepRecord(record)
	bridge := h.bridgeFile(mull)
	if !safefile.Exists(bridge.Path) {
		return nil
	}
	return plan.PutFiles([]host.OwnFile{bridge})
}

// Uninstall plans to put the editor back, and to remove the extension and the skills.
func (h Host) Uninstall(plan host.Planner, mull host.Installation) error {
	setting, err := h.readEditorSetting(plan, mull)
	if err != nil {
		return err
	}
	setting.uninstall()
	return plan.RemoveFiles(h.ownFiles(mull))
}

func (h Host) bridgeFile(mull host.Installation) host.OwnFile {
	settings := jsondoc.Empty.Set("hook", mull.HookCommand+" pi").Set("everyTool", mull.EveryTool)
	return host.OwnFile{
		Name: "mull's extension",
		Part: host.HooksPart,
		Path: filepath.Join(h.Dir, "extensions", "mull.ts"),
		Text: extension(bridgeSource, settings),
	}
}

func (h Host) ownFiles(mull host.Installation) []host.OwnFile {
	files := []host.OwnFile{h.bridgeFile(mull)}
	for _, skill := range mull.Skills {
		// pi has no subagents.
		if !strings.HasPrefix(skill.File, "skills/") {
			continue
		}
		name := strings.Replace(skill.Name, "/", "/skill:", 1)
		files = append(files, host.OwnFile{Name: name, Path: filepath.Join(h.Dir, skill.File), Text: skill.PlainText()})
	}
	return files
}

// Checklist says what each installed part does.
func (Host) Checklist(mull host.Installation) []host.Check {
	editor := host.Check{Name: host.EditorPart, State: host.OK, Detail: "opens " + mull.Program}
	if _, err := editorCommand(mull.Program); err != nil {
		editor = host.Check{Name: host.EditorPart, State: host.Broken, Detail: err.Error(), Fix: hint.Of(err)}
	}
	return []host.Check{
		editor,
		{Name: host.HooksPart, State: host.OK, Detail: "the extension mull.ts runs " + mull.HookCommand + " pi"},
		{Name: host.SkillsPart, State: host.OK, Detail: "/skill:reflection, /skill:memory-capture and /skill:mull"},
	}
}

// Overrides finds a project's own editor, which wins once the project is trusted.
func (Host) Overrides(mull host.Installation, projectDirs []string) []host.Check {
	var checks []host.Check
	for _, dir := range projectDirs {
		path := filepath.Join(dir, ".pi", "settings.json")
		data, _ := os.ReadFile(path)
		settings, _ := jsondoc.Parse(data)
		if editor := settings.Get(editorKey).Str; editor != "" && !mull.IsMull(editor) {
			checks = append(checks, host.Check{
				Name:   host.EditorPart,
				State:  host.Broken,
				Detail: fmt.Sprintf("%s sets %s to %q, which wins here", path, editorKey, editor),
				Fix:    "remove " + editorKey + " from that file",
			})
		}
	}
	return checks
}

// LeavesSandbox is false, since pi has none.
func (Host) LeavesSandbox() bool { return false }
