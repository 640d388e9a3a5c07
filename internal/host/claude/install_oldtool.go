package claude

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/host/hookfile"
)

// The old tool is cc-reflection, which mull replaces. It may use two helpers of its author's:
// cc-hall, a menu of modules behind Ctrl+G, and cc-dice, which has a slot for each random reminder.

// oldToolRecord is what setup took away from cc-reflection, so that uninstall can give it back.
type oldToolRecord struct {
	Hooks []removedHook `json:"hooks"`
	// Editor is the env.EDITOR that was removed.
	Editor string `json:"editor"`
	// DiceSlot is the JSON of its slot in cc-dice.
	DiceSlot string `json:"dice_slot"`
	// Links maps each removed link to its target.
	Links map[string]string `json:"links"`
}

type removedHook struct {
	Event string `json:"event"`
	Entry string `json:"entry"`
}

func isOldToolHook(command string) bool {
	return entryMatches(`(?:^|[/\s'"])reflection-(?:session-start|stop)\b`, command)
}

// reflectionSkillDir is the folder that both tools install their skill as.
func reflectionSkillDir(dir string) string { return filepath.Join(dir, "skills", "reflection") }

func (in *installer) hallModules() string { return filepath.Join(in.dir, "hall", "modules") }
func (in *installer) diceSlots() string   { return filepath.Join(in.dir, "dice", "slots.json") }

// unhookOldTool stops cc-reflection from acting inside Claude Code. Its seeds, its
// checkout and its commands stay, since a shell profile may still name one as the editor.
func (in *installer) unhookOldTool() {
	before := in.settings
	in.removeOldHooks()
	in.removeOldEditor()
	wasInSettings := in.settings != before

	hadHookLink := in.removeOldLink(filepath.Join(in.dir, "hooks", "reflection-session-start.ts"))
	hadModuleLink := in.removeOldLink(filepath.Join(in.hallModules(), "reflection"))
	skillDir := reflectionSkillDir(in.dir)
	if wasInSettings || hadHookLink || hadModuleLink || in.looksLikeOldSkill(skillDir) {
		in.removeOldLink(skillDir)
	}
	in.removeDiceSlot()
	in.noteShellProfiles()
}

func (in *installer) removeOldHooks() {
	taken := &in.record.Unhooked
	for _, event := range []string{SessionStart, Stop} {
		entries := hookfile.Find(in.settings, event, isOldToolHook)
		for _, entry := range entries {
			in.plan.Describe(host.OldToolPart, in.file.Path, "remove cc-reflection's %s hook", event)
			taken.Hooks = append(taken.Hooks, removedHook{Event: event, Entry: entry.JSON})
		}
		in.settings = hookfile.Remove(in.settings, event, entries)
	}
}

func (in *installer) removeOldEditor() {
	editor := in.settings.Get("env", "EDITOR").Str
	program := filepath.Base(editor)
	servesOnlyOldTool := program == "cc-reflect" || program == "cc-hall" && !in.hallHasOtherModules()
	if !servesOnlyOldTool {
		return
	}
	in.plan.Describe(host.OldToolPart, in.file.Path, "remove env.EDITOR, which is %s", editor)
	in.settings = in.settings.Remove("env", "EDITOR")
	in.record.Unhooked.Editor = editor
}

func (in *installer) hallHasOtherModules() bool {
	modules, _ := os.ReadDir(in.hallModules())
	return slices.ContainsFunc(modules, func(module os.DirEntry) bool { return module.Name() != "reflection" })
}

// removeOldLink reports whether there is a link at path.
func (in *installer) removeOldLink(path string) bool {
	target, err := os.Readlink(path)
	if err != nil {
		return false
	}
	in.plan.Describe(host.OldToolPart, path, "remove this link; %s stays", in.mull.Dirs.Tilde(target))
	in.plan.Unlink(path)
	if in.record.Unhooked.Links == nil {
		in.record.Unhooked.Links = map[string]string{}
	}
	in.record.Unhooked.Links[path] = target
	return true
}

// looksLikeOldSkill tells cc-reflection's skill from a link to the user's own of the same name.
func (in *installer) looksLikeOldSkill(link string) bool {
	content, err := os.ReadFile(filepath.Join(link, "SKILL.md"))
	if err != nil {
		return true // A link that leads to no skill is of use to nobody.
	}
	target, _ := os.Readlink(link)
	toolIsInstalled := safefile.Exists(filepath.Join(in.mull.Dirs.Store, "reflection-state.ts"))
	return toolIsInstalled ||
		strings.Contains(target, "cc-reflect") ||
		strings.Contains(string(content), "cc-reflect") ||
		strings.Contains(string(content), "reflection-state")
}

// readDiceSlots reports false if cc-dice has no file, or one that cannot be edited.
func (in *installer) readDiceSlots() (userfile.File, jsondoc.Source, bool) {
	file, err := userfile.Read(in.diceSlots())
	var slots jsondoc.Source
	if err == nil {
		slots, err = jsondoc.SourceOf(file)
	}
	if err != nil {
		in.plan.Note("%s was left alone: %v.", file.Path, err)
	}
	return file, slots, err == nil && file.Exists
}

func (in *installer) removeDiceSlot() {
	file, slots, ok := in.readDiceSlots()
	if !ok || !slots.Get("reflection").Exists() {
		return
	}
	in.plan.Describe(host.OldToolPart, file.Path, "remove the reflection slot, which mull's nudge replaces")
	in.plan.Rewrite(file, file.WithText(string(slots.Remove("reflection"))))
	in.record.Unhooked.DiceSlot = slots.Get("reflection").Raw
}

func (in *installer) noteShellProfiles() {
	for _, name := range []string{".bashrc", ".bash_profile", ".zshrc", ".profile", ".config/fish/config.fish"} {
		profile, _ := userfile.Read(filepath.Join(in.mull.Dirs.Home, name))
		if strings.Contains(profile.Bytes, "cc-reflect") {
			in.plan.Note("~/%s mentions cc-reflection. mull edits no shell file and does not mind; remove those lines when you like.", name)
		}
	}
}

// restoreSettings puts back cc-reflection's entries, unless the user has filled their places since.
func (r oldToolRecord) restoreSettings(settings jsondoc.Source) jsondoc.Source {
	for _, hook := range r.Hooks {
		if len(hookfile.Find(settings, hook.Event, isOldToolHook)) == 0 {
			settings = hookfile.Add(settings, hook.Event, "", jsondoc.Doc(hook.Entry))
		}
	}
	if r.Editor != "" && !settings.Get("env", "EDITOR").Exists() {
		settings = settings.Put(r.Editor, "env", "EDITOR")
	}
	return settings
}

// rehookOldTool puts back what lies outside settings.json.
func (in *installer) rehookOldTool() {
	taken := in.record.Unhooked
	for _, link := range slices.Sorted(maps.Keys(taken.Links)) {
		target := taken.Links[link]
		shown := in.mull.Dirs.Tilde(target)
		in.plan.Describe(host.OldToolPart, link, "link it to %s again, unless something else is there", shown)
		in.plan.Link(link, target)
	}
	if taken.DiceSlot == "" {
		return
	}
	file, slots, ok := in.readDiceSlots()
	if !ok || slots.Get("reflection").Exists() {
		return
	}
	in.plan.Describe(host.OldToolPart, file.Path, "put the reflection slot back")
	in.plan.Rewrite(file, file.WithText(string(slots.Put(jsondoc.Doc(taken.DiceSlot), "reflection"))))
}
