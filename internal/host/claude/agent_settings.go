package claude

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

func runSettingsFile(run host.Run) string { return filepath.Join(run.Folder, "settings.json") }

func writeRunSettings(run host.Run) error {
	settings, err := runSettings(run)
	if err != nil {
		return err
	}
	return safefile.Write(runSettingsFile(run), jsondoc.Indent(settings))
}

// runSettings returns what is added to the user's own settings for one run.
func runSettings(run host.Run) (jsondoc.Doc, error) {
	command, err := runHookLine(run.HookCommand)
	if err != nil {
		return "", err
	}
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
		return settings, nil
	}

	// Exit 2 refuses the call, so a guard that cannot run lets nothing through.
	guard := runHookGroup(command + " || exit 2")
	settings = settings.Set("hooks."+PreToolUse, []jsondoc.Doc{guard})
	settings = settings.Set("permissions.allow", []string{"Edit(/" + run.PlanFile + ")"})
	settings = settings.Set("permissions.deny", []string{"Read(.env*)", "Read(**/.env*)"})
	return settings, nil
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
