package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
)

// Checklist says what each installed part does.
func (h Host) Checklist(mull host.Installation) []host.Check {
	skills := host.Check{
		Name:   host.SkillsPart,
		State:  host.OK,
		Detail: "/reflection, /memory-capture, /mull and the history subagent",
	}
	if safefile.IsLink(reflectionSkillDir(h.Dir)) {
		skills.State = host.Warning
		skills.Detail = "/reflection is a link to another tool's skill"
		skills.Fix = "remove that link, then run: mull setup"
	}
	return []host.Check{
		{Name: host.EditorPart, State: host.OK, Detail: "opens " + mull.Program},
		{Name: host.HooksPart, State: host.OK, Detail: strings.Join(installedEvents, ", ")},
		{Name: host.PermissionsPart, State: host.OK, Detail: "the agent can write seeds unasked"},
		skills,
	}
}

// Overrides looks in the user's settings, and then in each project folder's shared and local ones.
func (h Host) Overrides(mull host.Installation, projectDirs []string) []host.Check {
	userPath := h.userSettingsPath()
	checks := blockingSettings(userPath, settingsOrNone(userPath))
	checks = append(checks, h.checkSandbox(mull)...)
	for _, dir := range projectDirs {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			path := filepath.Join(dir, ".claude", name)
			if project.RealPath(path) == project.RealPath(userPath) {
				continue // The project is the home folder.
			}
			settings := settingsOrNone(path)
			if visual := settings.Get("env.VISUAL"); visual.Exists() && !mull.IsMull(visual.Str) {
				checks = append(checks, host.Check{
					Name:   host.EditorPart,
					State:  host.Broken,
					Detail: fmt.Sprintf("%s sets VISUAL to %q, which wins here", path, visual.Str),
					Fix:    "remove env.VISUAL from that file",
				})
			}
			checks = append(checks, blockingSettings(path, settings)...)
		}
	}
	return checks
}

// settingsOrNone takes a file that cannot be read as one that overrides nothing.
func settingsOrNone(path string) jsondoc.Doc {
	data, _ := os.ReadFile(path)
	settings, _ := jsondoc.Parse(data)
	return settings
}

// blockingSettings finds the settings that beat mull's in whichever file they stand.
func blockingSettings(path string, settings jsondoc.Doc) []host.Check {
	var checks []host.Check
	wholeTools := []string{"Bash", "Bash(*)", "Edit", "Write", "Skill"}
	rules := slices.Concat(settings.Get("permissions.deny").Array(), settings.Get("permissions.ask").Array())
	for _, rule := range rules {
		if slices.Contains(wholeTools, rule.Str) || strings.Contains(rule.Str, "mull") {
			checks = append(checks, host.Check{
				Name:   host.PermissionsPart,
				State:  host.Warning,
				Detail: fmt.Sprintf("%s denies or asks for %s, which beats mull's rules", path, rule.Str),
				Fix:    "narrow that rule",
			})
		}
	}
	if settings.Get("disableAllHooks").Bool() {
		checks = append(checks, host.Check{
			Name:   host.HooksPart,
			State:  host.Broken,
			Detail: path + " turns all hooks off",
			Fix:    "remove disableAllHooks from that file",
		})
	}
	return checks
}
