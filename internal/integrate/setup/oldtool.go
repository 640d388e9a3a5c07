package setup

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/host/claude"
	"mull/internal/text"
)

// unhooked is what setup took away from cc-reflection, so that uninstall can give it back.
type unhooked struct {
	Hooks []removedHook `json:"hooks"`
	// Editor is the env.EDITOR that was removed, and DiceSlot the JSON of its cc-dice slot.
	Editor   string `json:"editor"`
	DiceSlot string `json:"dice_slot"`
	// Links maps each removed link to its target.
	Links map[string]string `json:"links"`
}

type removedHook struct {
	Event string `json:"event"`
	Entry string `json:"entry"`
}

var oldHook = text.Pattern(`(?:^|[/\s'"])reflection-(?:session-start|stop)\b`)

func isOldHook(command string) bool { return oldHook().MatchString(command) }

// isOldSkill tells cc-reflection's skill from a link to the user's own of the same name.
func (p *Plan) isOldSkill(link, target string) bool {
	content, err := os.ReadFile(filepath.Join(link, "SKILL.md"))
	_, toolErr := os.Lstat(filepath.Join(p.machine.Dirs.Store, "reflection-state.ts"))
	return err != nil || toolErr == nil || len(p.OldToolChanges()) > 0 ||
		strings.Contains(target+string(content), "cc-reflect") || strings.Contains(string(content), "reflection-state")
}

func (m Machine) diceSlots() string { return filepath.Join(m.Dirs.Claude, "dice", "slots.json") }

// OldToolChanges returns the part of a plan that unhooks cc-reflection.
func (p *Plan) OldToolChanges() []Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return c.Link != linkOldTool })
}

// unhookOldTool stops cc-reflection from acting inside Claude Code. Its seeds, its
// checkout and its commands stay; a shell profile may still name one as the editor.
func (p *Plan) unhookOldTool(s jsondoc.Source) jsondoc.Source {
	m, taken := p.machine, &p.record.Unhooked
	for _, event := range []string{claude.SessionStart, claude.Stop} {
		for _, entry := range findHooks(s, event, isOldHook) {
			p.describe(linkOldTool, m.settingsPath(), "remove cc-reflection's %s hook", event)
			s, taken.Hooks = removeHook(s, event, entry), append(taken.Hooks, removedHook{event, entry.value.Raw})
		}
	}
	modules := filepath.Join(m.Dirs.Claude, "hall", "modules")
	others, _ := os.ReadDir(modules)
	others = slices.DeleteFunc(others, func(module os.DirEntry) bool { return module.Name() == "reflection" })
	// cc-hall may be there for other modules.
	if value := s.Get("env", "EDITOR").Str; filepath.Base(value) == "cc-reflect" || filepath.Base(value) == "cc-hall" && len(others) == 0 {
		p.describe(linkOldTool, m.settingsPath(), "remove env.EDITOR, which is %s", value)
		s, taken.Editor = s.Remove("env", "EDITOR"), value
	}
	for _, link := range []string{filepath.Join(m.Dirs.Claude, "hooks", "reflection-session-start.ts"), filepath.Join(modules, "reflection"), m.skillDir("reflection")} {
		if target, err := os.Readlink(link); err == nil && (link != m.skillDir("reflection") || p.isOldSkill(link, target)) {
			p.describe(linkOldTool, link, "remove this link; %s stays", m.Dirs.Tilde(target))
			taken.Links[link], p.unlinking = target, append(p.unlinking, link)
			p.then(func() error { return os.Remove(link) })
		}
	}
	p.editDice(func(slots jsondoc.Source) jsondoc.Source {
		if slot := slots.Get("reflection"); slot.Exists() {
			p.describe(linkOldTool, m.diceSlots(), "remove the reflection slot, which mull's nudge replaces")
			taken.DiceSlot = slot.Raw
		}
		return slots.Remove("reflection")
	})
	for _, profile := range []string{".bashrc", ".bash_profile", ".zshrc", ".profile", ".config/fish/config.fish"} {
		if content, _ := readOptional(filepath.Join(m.Dirs.Home, profile)); content != nil && strings.Contains(*content, "cc-reflect") {
			p.note("~/%s mentions cc-reflection. mull edits no shell file and does not mind; remove those lines when you like.", profile)
		}
	}
	return s
}

func (p *Plan) editDice(edit func(jsondoc.Source) jsondoc.Source) {
	path := p.machine.diceSlots()
	raw, err := readOptional(path)
	var slots jsondoc.Source
	if err == nil && raw != nil {
		slots, err = jsondoc.ParseSource([]byte(*raw))
	}
	if err != nil {
		p.note("%s was left alone: %v.", path, err)
	} else if raw != nil {
		if edited := edit(slots); edited != slots {
			p.rewrite(path, raw, new(string(edited)))
		}
	}
}

func (u unhooked) restoreSettings(s jsondoc.Source) jsondoc.Source {
	for _, hook := range u.Hooks {
		if len(findHooks(s, hook.Event, isOldHook)) == 0 {
			s = addHook(s, hook.Event, "", jsondoc.Doc(hook.Entry))
		}
	}
	if u.Editor != "" && !s.Get("env", "EDITOR").Exists() {
		s = s.Put(u.Editor, "env", "EDITOR")
	}
	return s
}

func (p *Plan) rehookOldTool() {
	taken := p.record.Unhooked
	for _, link := range slices.Sorted(maps.Keys(taken.Links)) {
		p.describe(linkOldTool, link, "link it to %s again, unless something else is there", p.machine.Dirs.Tilde(taken.Links[link]))
		p.then(func() error {
			_ = os.Symlink(taken.Links[link], link)
			return nil
		})
	}
	if taken.DiceSlot == "" {
		return
	}
	p.editDice(func(slots jsondoc.Source) jsondoc.Source {
		if slots.Get("reflection").Exists() {
			return slots
		}
		p.describe(linkOldTool, p.machine.diceSlots(), "put the reflection slot back")
		return slots.Put(jsondoc.Doc(taken.DiceSlot), "reflection")
	})
}
