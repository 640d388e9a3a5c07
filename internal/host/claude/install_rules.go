package claude

import (
	"fmt"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/host/hookfile"
)

// serverRule allows all the tools of mull's MCP server.
const serverRule = "mcp__" + host.ServerName

// skillRules returns the permission rules that let the skills work unasked.
func skillRules(mull host.Installation) []string {
	escapeRule := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace
	escapeGlob := strings.NewReplacer("[", `\[`, "]", `\]`, "*", `\*`, "?", `\?`).Replace
	var rules []string
	for _, skill := range mull.Skills {
		for _, verb := range skill.Verbs {
			rules = append(rules, fmt.Sprintf("Bash(%s %s:*)", escapeRule(mull.Command), verb))
		}
	}
	// In a rule, an absolute path starts with two slashes.
	return append(rules,
		fmt.Sprintf("Edit(/%s/**)", escapeRule(escapeGlob(mull.Inbox))),
		fmt.Sprintf("Read(/%s/**)", escapeRule(escapeGlob(mull.Plans))))
}

// looksLikeMullRule recognises mull's rules, whatever path it was installed at.
func looksLikeMullRule(rule string) bool {
	return entryMatches(`^Bash\(['"]?/.*/mull['"]? \w+(?: [\w-]+)?:\*\)$|^Edit\(//.*/mull/inbox/\*\*\)$`, rule)
}

func (in *installer) wantedRules() []string {
	rules := skillRules(in.mull)
	// The rule must go if another program's server has taken the name.
	stillServed := slices.Contains(in.record.Rules, serverRule) && in.mull.Server != host.ServerAbsent
	if in.options.WithServer || stillServed {
		rules = append(rules, serverRule)
	}
	return rules
}

// wireRules records only the rules that it adds, so that one which the user had already stays theirs.
func (in *installer) wireRules() {
	wanted := in.wantedRules()
	var ours []string
	for _, rule := range in.record.Rules {
		if slices.Contains(wanted, rule) {
			ours = append(ours, rule)
		} else if slices.Contains(allowRules(in.settings), rule) {
			in.plan.Describe(host.PermissionsPart, in.file.Path, "no longer allow %s", rule)
			in.settings = removeFromList(in.settings, rule, allowPath...)
		}
	}
	for _, rule := range wanted {
		isPresent := slices.Contains(allowRules(in.settings), rule)
		mayStayRemoved := in.options.Refresh && slices.Contains(ours, rule)
		if isPresent || mayStayRemoved {
			continue
		}
		in.plan.Describe(host.PermissionsPart, in.file.Path, "allow %s", rule)
		in.settings = in.settings.Append(rule, allowPath...)
		ours = append(ours, rule)
	}
	slices.Sort(ours)
	in.record.Rules = slices.Compact(ours)
}

// adoptUnrecordedRules claims mull's rules in settings that have its hooks but no record,
// as when dotfiles are copied to a new machine.
func (in *installer) adoptUnrecordedRules() {
	hasMullHook := func(event string) bool { return len(hookfile.Find(in.found, event, hookfile.IsMulls)) > 0 }
	if in.record.Left != "" || !slices.ContainsFunc(installedEvents, hasMullHook) {
		return
	}
	current := skillRules(in.mull)
	if in.mull.Server == host.ServerRegistered {
		current = append(current, serverRule)
	}
	for _, rule := range allowRules(in.found) {
		if slices.Contains(current, rule) || looksLikeMullRule(rule) {
			in.record.Rules = append(in.record.Rules, rule)
		}
	}
	for _, entry := range listAt(in.found, exceptionsPath...) {
		if looksLikeMullException(entry) {
			in.record.Exceptions = append(in.record.Exceptions, entry)
		}
	}
}

var allowPath = []string{"permissions", "allow"}

func allowRules(settings jsondoc.Source) []string { return listAt(settings, allowPath...) }
