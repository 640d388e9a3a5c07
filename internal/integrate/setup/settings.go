package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"mull/editor"
	"mull/internal/files/jsondoc"
	"mull/internal/host/claude"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/skill"
)

var (
	hookEvents = []string{claude.SessionStart, claude.UserPromptSubmit, claude.PostToolUse, claude.PostToolUseFailure, claude.Stop, claude.SessionEnd}
	visualPath = []string{"env", "VISUAL"}
	allowPath  = []string{"permissions", "allow"}

	// These know mull's entries whatever path it was installed at.
	ourHook = text.Pattern(`(?:^|[/\s])(?:mull-hook['"]?|mull['"]? hook)(?:\s|$)`)
	ourRule = text.Pattern(`^Bash\(['"]?/.*/mull['"]? \w+(?: [\w-]+)?:\*\)$|^Edit\(//.*/mull/inbox/\*\*\)$`)
)

// readSettings returns the file's bytes, nil if there is none, and the same ready to edit.
func readSettings(path string) (*string, jsondoc.Source, error) {
	raw, err := readOptional(path)
	if err != nil || raw == nil {
		return nil, "{}\n", err
	}
	source, err := jsondoc.ParseSource([]byte(*raw))
	if err == nil {
		err = checkShape(source)
	}
	if err != nil {
		return nil, "", hint.Add(fmt.Errorf("cannot edit %s: %w", path, err),
			"nothing was changed; fix that file (JSON allows no comments or trailing commas) and try again")
	}
	return raw, source, nil
}

func checkShape(s jsondoc.Source) error {
	for _, name := range []string{"env", "hooks", "permissions"} {
		if value := s.Get(name); value.Type != gjson.Null && !value.IsObject() {
			return fmt.Errorf("%q is not an object", name)
		}
	}
	for _, path := range listPaths() {
		if value := s.Get(path...); value.Type != gjson.Null && !value.IsArray() {
			return fmt.Errorf("%q is not a list", strings.Join(path, "."))
		}
	}
	return nil
}

func listPaths() [][]string {
	paths := [][]string{allowPath}
	for _, event := range hookEvents {
		paths = append(paths, []string{"hooks", event})
	}
	return paths
}

// shellWord quotes only when it must, since permission rules match the text of a command.
func shellWord(s string) string {
	quoted, err := syntax.Quote(s, syntax.LangPOSIX)
	if err != nil {
		return strconv.Quote(s)
	}
	return quoted
}

func (m Machine) hookProgram() string { return filepath.Join(filepath.Dir(m.Program), "mull-hook") }

func (m Machine) hookCommand() string {
	if _, err := os.Stat(m.hookProgram()); err != nil {
		return shellWord(m.Program) + " hook"
	}
	return shellWord(m.hookProgram())
}

func (m Machine) inbox() string { return project.RealPath(m.Dirs.Inbox()) }

func (m Machine) skills() []skill.Skill {
	return skill.All(shellWord(m.Program), m.inbox(), shellWord(m.inbox()))
}

func (m Machine) rules() []string {
	parentheses := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace
	globs := strings.NewReplacer("[", `\[`, "]", `\]`, "*", `\*`, "?", `\?`).Replace
	var rules []string
	for _, s := range m.skills() {
		for _, verb := range s.Verbs {
			rules = append(rules, fmt.Sprintf("Bash(%s %s:*)", parentheses(shellWord(m.Program)), verb))
		}
	}
	// A plan too long for the prompt box is given as a path into results.
	results := filepath.Join(project.RealPath(m.Dirs.Store), "results")
	return append(rules, "Edit(/"+parentheses(globs(m.inbox()))+"/**)", "Read(/"+parentheses(globs(results))+"/**)")
}

// hookEntry is one command under one event.
type hookEntry struct {
	group, index string
	value        gjson.Result
}

func (e hookEntry) command() string { return e.value.Get("command").Str }

// findHooks returns the event's entries whose command passes the test, last first, which is the order to remove them in.
func findHooks(s jsondoc.Source, event string, test func(command string) bool) []hookEntry {
	var entries []hookEntry
	for g, group := range s.Get("hooks", event).Array() {
		for i, value := range group.Get("hooks").Array() {
			if entry := (hookEntry{strconv.Itoa(g), strconv.Itoa(i), value}); test(entry.command()) {
				entries = append(entries, entry)
			}
		}
	}
	slices.Reverse(entries)
	return entries
}

func removeHook(s jsondoc.Source, event string, entry hookEntry) jsondoc.Source {
	if len(s.Get("hooks", event, entry.group, "hooks").Array()) == 1 {
		return s.Remove("hooks", event, entry.group)
	}
	return s.Remove("hooks", event, entry.group, "hooks", entry.index)
}

// addHook takes "" for a hook that runs for every tool.
func addHook(s jsondoc.Source, event, matcher string, entry jsondoc.Doc) jsondoc.Source {
	group := jsondoc.Empty
	if matcher != "" {
		group = group.Set("matcher", matcher)
	}
	return s.Append(group.Set("hooks", []jsondoc.Doc{entry}), "hooks", event)
}

func removeRule(s jsondoc.Source, rule string) jsondoc.Source {
	if at := ruleIndex(s, rule); at >= 0 {
		return s.Remove("permissions", "allow", strconv.Itoa(at))
	}
	return s
}

func ruleIndex(s jsondoc.Source, rule string) int {
	return slices.IndexFunc(s.Get(allowPath...).Array(), func(value gjson.Result) bool { return value.Str == rule })
}

func (p *Plan) wireEditor(s jsondoc.Source) jsondoc.Source {
	m := p.machine
	if s.Get(visualPath...).Str == shellWord(m.Program) || p.refresh && !editor.IsMull(s.Get(visualPath...).Str) {
		return s
	}
	p.describe(linkEditor, m.settingsPath(), "set env.VISUAL to %s", shellWord(m.Program))
	return s.Put(shellWord(m.Program), visualPath...)
}

func (p *Plan) wireHooks(s jsondoc.Source) jsondoc.Source {
	const timeoutSeconds = 5
	command := p.machine.hookCommand()
	var changed []string
	for _, event := range hookEvents {
		entries, matcher := findHooks(s, event, ourHook().MatchString), ""
		// Only budgets need to hear of every call; a piped check can fail only in a shell.
		if event == claude.PostToolUse && !config.Load(p.machine.Dirs).Bool(config.BudgetAlerts) {
			matcher = "Bash"
		}
		// The user may have wrapped the command, in a variable or a redirection.
		if len(entries) == 1 && strings.Contains(entries[0].command(), command) && (event != claude.PostToolUse || s.Get("hooks", event, entries[0].group, "matcher").Str == matcher) || len(entries) == 0 && p.refresh && slices.Contains(p.record.Events, event) {
			continue
		}
		for _, entry := range entries {
			s = removeHook(s, event, entry)
		}
		s = addHook(s, event, matcher, jsondoc.Empty.Set("type", "command").Set("command", command).Set("timeout", timeoutSeconds))
		changed = append(changed, event)
	}
	p.record.Events = hookEvents
	if len(changed) > 0 {
		p.describe(linkHooks, p.machine.settingsPath(), "run %s at %s", command, strings.Join(changed, ", "))
	}
	return s
}

func (p *Plan) wireRules(s jsondoc.Source) jsondoc.Source {
	wanted, path := p.machine.rules(), p.machine.settingsPath()
	if p.machine.WithServer || p.allowsServer() {
		wanted = append(wanted, serverRule)
	}
	var added []string
	for _, rule := range p.record.Rules {
		if slices.Contains(wanted, rule) {
			added = append(added, rule)
		} else if ruleIndex(s, rule) >= 0 {
			p.describe(linkPermissions, path, "no longer allow %s", rule)
			s = removeRule(s, rule)
		}
	}
	for _, rule := range wanted {
		if ruleIndex(s, rule) < 0 && (!p.refresh || !slices.Contains(added, rule)) {
			p.describe(linkPermissions, path, "allow %s", rule)
			s, added = s.Append(rule, allowPath...), append(added, rule)
		}
	}
	slices.Sort(added)
	p.record.Rules = slices.Compact(added)
	return s
}

// adoptUnrecorded recognises mull's rules in settings that it has no record of, as with dotfiles on a new machine.
func (p *Plan) adoptUnrecorded(s jsondoc.Source) {
	if p.record.Left != "" || !slices.ContainsFunc(hookEvents, func(event string) bool { return len(findHooks(s, event, ourHook().MatchString)) > 0 }) {
		return
	}
	server, _ := p.machine.registered(p.machine.ClaudeCode())
	for _, rule := range s.Get(allowPath...).Array() {
		if ourRule().MatchString(rule.Str) || rule.Str == serverRule && server != "" || slices.Contains(p.machine.rules(), rule.Str) {
			p.record.Rules = append(p.record.Rules, rule.Str)
		}
	}
}

// withoutMull returns the settings as they would be had setup never run, keeping
// what the user has changed since. Nil means no file.
func (r record) withoutMull(raw *string, s jsondoc.Source) *string {
	if raw == nil {
		return nil
	} else if project.Hash(*raw) == r.Left {
		return r.Before
	}
	before, untouched := jsondoc.Source("{}"), s
	if r.Before != nil {
		before, _ = jsondoc.ParseSource([]byte(*r.Before))
	}
	if editor.IsMull(s.Get(visualPath...).Str) {
		if earlier := before.Get(visualPath...); earlier.Exists() {
			s = s.Put(earlier.Value(), visualPath...)
		} else {
			s = s.Remove(visualPath...)
		}
	}
	for _, event := range hookEvents {
		for _, entry := range findHooks(s, event, ourHook().MatchString) {
			s = removeHook(s, event, entry)
		}
	}
	for _, rule := range r.Rules {
		s = removeRule(s, rule)
	}
	s = r.Unhooked.restoreSettings(s)
	for _, path := range append(listPaths(), []string{"hooks"}, []string{"permissions"}, []string{"env"}) {
		if isEmpty(s.Get(path...)) && !isEmpty(untouched.Get(path...)) && !before.Get(path...).Exists() {
			s = s.Remove(path...)
		}
	}
	if s == untouched {
		return raw
	}
	return new(string(s))
}

func isEmpty(container gjson.Result) bool { return container.Raw == "{}" || container.Raw == "[]" }
