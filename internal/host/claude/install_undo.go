package claude

import (
	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/host/hookfile"
	"mull/internal/project"
)

// Uninstall plans to put settings.json back, remove the skills and hook cc-reflection in again.
func (h Host) Uninstall(plan host.Planner, mull host.Installation) error {
	in, err := h.newInstaller(plan, mull, host.InstallOptions{})
	if err != nil {
		return err
	}
	if restored := in.settingsWithoutMull(); restored != in.file {
		what := "take out mull's editor, hooks and permissions, and put back what they replaced"
		if len(in.record.Exceptions) > 0 {
			plan.Describe(host.SandboxPart, in.file.Path, "take out mull's exceptions to the sandbox")
		}
		if !restored.Exists {
			what = "remove it; setup made it, and it holds nothing else"
		}
		plan.Describe(host.EditorPart, in.file.Path, "%s", what)
		plan.Rewrite(in.file, restored)
	}
	// The skills go first, since cc-reflection's link takes the place of one.
	if err := plan.RemoveFiles(in.skillFiles()); err != nil {
		return err
	}
	in.rehookOldTool()
	return nil
}

// recordSettingsWithoutMull must come before any edit, since it reads what the last setup recorded.
func (in *installer) recordSettingsWithoutMull() {
	file := in.settingsWithoutMull()
	in.record.Before = nil
	if file.Exists {
		in.record.Before = &file.Bytes
	}
}

// settingsWithoutMull returns the file as it would be had setup never run, with what the user has changed since.
func (in *installer) settingsWithoutMull() userfile.File {
	if !in.file.Exists {
		return in.file
	}
	original := in.file.Removed()
	if in.record.Before != nil {
		original = in.file.WithBytes(*in.record.Before)
	}
	if project.Hash(in.file.Bytes) == in.record.Left {
		return original
	}
	originalSettings, err := jsondoc.SourceOf(original)
	if err != nil {
		originalSettings = jsondoc.EmptySource
	}
	settings := in.takeOutEntries(originalSettings)
	if settings == in.found {
		return in.file
	}
	return in.file.WithText(string(settings))
}

// takeOutEntries undoes mull's edits one by one, in settings that the user has edited too.
func (in *installer) takeOutEntries(original jsondoc.Source) jsondoc.Source {
	settings := in.found
	if in.mull.IsMull(settings.Get("env", "VISUAL").Str) {
		if earlier := original.Get("env", "VISUAL"); earlier.Exists() {
			settings = settings.Put(earlier.Value(), "env", "VISUAL")
		} else {
			settings = settings.Remove("env", "VISUAL")
		}
	}
	for _, event := range installedEvents {
		settings = hookfile.Remove(settings, event, hookfile.Find(settings, event, hookfile.IsMulls))
	}
	for _, rule := range in.record.Rules {
		settings = removeFromList(settings, rule, allowPath...)
	}
	for _, entry := range in.record.Exceptions {
		settings = removeFromList(settings, entry, exceptionsPath...)
	}
	settings = in.record.Unhooked.restoreSettings(settings)

	// The lists come first, since removing one may empty the object around it.
	containers := append(editedLists(), exceptionsPath, exceptionsPath[:1])
	for _, name := range editedObjects {
		containers = append(containers, []string{name})
	}
	for _, path := range containers {
		emptiedNow := settings.IsEmpty(path...) && !in.found.IsEmpty(path...)
		madeBySetup := !original.Get(path...).Exists()
		if emptiedNow && madeBySetup {
			settings = settings.Remove(path...)
		}
	}
	return settings
}
