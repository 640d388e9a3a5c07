package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

func (run launch) settingsFile() string { return filepath.Join(run.Folder, "settings.json") }

func (run launch) writeSettings() error {
	settings, err := run.settings()
	if err != nil {
		return err
	}
	return safefile.Write(run.settingsFile(), jsondoc.Indent(settings))
}

// settings returns what is added to the user's own settings for one run.
func (run launch) settings() (jsondoc.Doc, error) {
	command, err := runHookLine(run.HookCommand)
	if err != nil {
		return "", err
	}
	settings := runSettings(run.Run, command)
	if run.layers.hasGatewayElsewhere() {
		settings = run.layers.withGateway(settings)
	}
	if deny := run.denyRules(); len(deny) > 0 {
		settings = settings.Set("permissions.deny", deny)
	}
	for _, name := range run.servers {
		settings = settings.Set("deniedMcpServers.-1", jsondoc.Empty.Set("serverName", name))
	}
	if run.Unguarded {
		return settings, nil
	}

	// Hooks can be turned off in more ways than mull can see. So calls wait for a yes, which only the guard gives.
	held := run.layers.heldBack()
	if run.Terminal == nil {
		// In a pane each question shows for a moment, so there only the commands that a rule allows are held.
		held = append(held, rule{tool: "Bash"})
	} else {
		settings = settings.Set("hooks."+PermissionRequest, answeringHooks(held, command))
	}
	settings = settings.Set("permissions.ask", ruleTexts(held))
	settings = settings.Set("permissions.disableBypassPermissionsMode", "disable")
	return settings.Set("sandbox.autoAllowBashIfSandboxed", false), nil
}

// answeringHooks answer the questions that the held rules raise. Any other, as from the user's own hook, is the user's.
func answeringHooks(held []rule, command string) []jsondoc.Doc {
	// A rule for Read holds a search of its folder too, which no condition matches.
	answered := slices.Concat(held, []rule{{tool: "Grep"}, {tool: "Glob"}})
	var groups []jsondoc.Doc
	for _, written := range ruleTexts(answered) {
		groups = append(groups, runHookGroup(command).Set("hooks.0.if", written))
	}
	return groups
}

// runSettings returns the part of them that is the same for every user.
func runSettings(run host.Run, command string) jsondoc.Doc {
	settings := jsondoc.Empty.Set("disableAllHooks", false)
	for _, event := range []string{UserPromptSubmit, Stop, StopFailure} {
		settings = settings.Set("hooks."+event, []jsondoc.Doc{runHookGroup(command)})
	}
	if run.MayAskUser {
		afterQuestion := runHookGroup(command).Set("matcher", askTool)
		settings = settings.Set("hooks."+PostToolUse, []jsondoc.Doc{afterQuestion})
	}
	if run.Terminal != nil {
		// The status line is the only place where an interactive claude tells its cost.
		settings = settings.Set("statusLine", runHookEntry(command))
	}
	if run.Unguarded {
		return settings
	}

	// Exit 2 refuses the call, so a guard that cannot run lets nothing through.
	guard := runHookGroup(command + " || exit 2")
	settings = settings.Set("hooks."+PreToolUse, []jsondoc.Doc{guard})
	return settings.Set("permissions.allow", []string{"Edit(/" + run.PlanFile + ")"})
}

// denyRules repeats the rules that claude would leave out, or would read from another folder than the user's.
func (run launch) denyRules() []string {
	rules := run.layers.rules("deny", run.layers.all())
	for _, asked := range run.layers.rules("ask", run.layers.all()) {
		if asked.tool == "Read" && asked.namesFiles() && !run.Unguarded {
			rules = append(rules, asked)
		}
	}
	if !run.Unguarded {
		rules = append(rules, rule{tool: "Read", subject: ".env*"}, rule{tool: "Read", subject: "**/.env*"})
	}
	return ruleTexts(rules)
}

// runHookLine quotes a command for the shell in which Claude Code runs a hook.
func runHookLine(words []string) (string, error) {
	var quoted []string
	for _, word := range words {
		quotedWord, err := syntax.Quote(word, syntax.LangBash)
		if err != nil {
			return "", err
		}
		quoted = append(quoted, quotedWord)
	}
	return strings.Join(quoted, " "), nil
}

func runHookEntry(command string) jsondoc.Doc {
	return jsondoc.Empty.Set("type", "command").Set("command", command)
}

func runHookGroup(command string) jsondoc.Doc {
	return jsondoc.Empty.Set("hooks", []jsondoc.Doc{runHookEntry(command)})
}
