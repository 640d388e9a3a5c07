package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/files/jsondoc"
	"mull/internal/integrate/setup"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/tui"
)

func (a *cli) configCommand() *cobra.Command {
	cmd := group("config", "Show and change settings", `  mull config set model sonnet
  mull config set editor "code --wait"
  mull config set keys.archive "ctrl+x"`)
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "Show every setting", Args: cobra.NoArgs, RunE: a.with(a.listSettings)},
		&cobra.Command{Use: "get NAME", Short: "Print a setting", Args: cobra.ExactArgs(1), RunE: a.with(a.getSetting)},
		&cobra.Command{Use: "set NAME VALUE", Short: "Change a setting", Args: cobra.ExactArgs(2), RunE: a.with(a.setSetting)},
	)
	cmd.AddCommand(a.settingAliases()...)
	return cmd
}

func typedValue(settings config.Config, setting config.Setting) any {
	value, _ := setting.Parse(settings.Get(setting.Name))
	return value
}

func noteUnconfirmed(settings config.Config) {
	if settings.SkipUnconfirmed {
		report("note", hint.Add(errors.New("cc-reflection left skip_permissions on; mull keeps checking until you confirm it"),
			"run: mull config set skip_permissions true (or false)"))
	}
}

// printSettings wraps the meanings, which a table would cut.
func printSettings(rows [][]string) {
	const longValue = 11
	for _, row := range rows {
		if value := text.Line(row[1]); len(value) > longValue {
			printText(fmt.Sprintf("%-27s%s", row[0], value))
			row[0], row[1] = "", ""
		}
		printWrapped(fmt.Sprintf("%-27s%-*s ", row[0], longValue, text.Line(row[1])), row[2])
	}
}

func (a *cli) listSettings(w workspace, _ []string) error {
	doc, rows := jsondoc.Empty, [][]string{{"NAME", "VALUE", "MEANING"}}
	settings := slices.Clone(config.Settings)
	for _, action := range slices.Sorted(maps.Keys(w.Config.Keys())) {
		if setting, err := config.Lookup(config.KeyPrefix + action); err == nil {
			settings = append(settings, setting)
		}
	}
	for _, setting := range settings {
		doc = doc.Set(setting.Name, typedValue(w.Config, setting))
		rows = append(rows, []string{setting.Name, w.Config.Get(setting.Name), setting.About})
	}
	if a.wantsJSON() {
		printJSON(doc)
	} else {
		printSettings(rows)
	}
	noteUnconfirmed(w.Config)
	return nil
}

func (a *cli) printSetting(settings config.Config, setting config.Setting) {
	if a.json {
		printJSONLine(typedValue(settings, setting))
	} else {
		printText(settings.Get(setting.Name))
	}
}

func (a *cli) getSetting(w workspace, args []string) error {
	setting, err := config.Lookup(args[0])
	if err != nil {
		return misuse(err)
	}
	if a.printSetting(w.Config, setting); setting.Name == config.SkipPermissions {
		noteUnconfirmed(w.Config)
	}
	return nil
}

func (a *cli) setSetting(w workspace, args []string) error {
	setting, err := config.Lookup(args[0])
	if err == nil {
		_, err = setting.Parse(args[1])
	}
	if action, isKey := strings.CutPrefix(args[0], config.KeyPrefix); err == nil && isKey {
		err = tui.CheckKeys(action, args[1])
	}
	if err != nil {
		return misuse(err)
	}
	if a.project != "" && config.PerProject(setting.Name) {
		err = w.Config.SaveIn(w.Project.Identity, setting, args[1])
	} else {
		err = w.Config.Save(setting.Name, args[1])
	}
	if err != nil {
		return err
	}
	saved := config.Load(w.Dirs)
	if a.printSetting(saved.In(w.Project.Identity), setting); a.project != "" && !config.PerProject(setting.Name) {
		warn(fmt.Errorf("%s is set for every project; only %s can be set for one", setting.Name, config.Recall))
	} else if a.project == "" && saved.In(w.Project.Identity).Get(setting.Name) != saved.Get(setting.Name) {
		warn(fmt.Errorf("this project has its own %s; --project . changes that", setting.Name))
	}
	if setting.Name == config.BudgetAlerts {
		return a.rehook()
	}
	return nil
}

func (a *cli) rehook() error {
	machine, err := a.machine()
	var plan *setup.Plan
	if err == nil {
		plan, err = machine.Rehook()
	}
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		return hint.Add(fmt.Errorf("the setting is saved, but Claude Code's hooks were not changed to match: %w", err), "run: mull setup")
	}
	return nil
}

// settingAliases are cc-reflection's get-X, set-X and cycle-X, with its values and its exit code of 1.
func (a *cli) settingAliases() []*cobra.Command {
	var commands []*cobra.Command
	for alias, name := range map[string]string{
		"mode": config.Mode, "model": config.Model, "filter": config.Filter,
		"context-turns": config.ContextTurns, "permissions": config.SkipPermissions,
	} {
		add := func(verb string, args cobra.PositionalArgs, value func(config.Config, []string) (string, error)) {
			commands = append(commands, &cobra.Command{Use: verb + "-" + alias, Hidden: true, Args: args, RunE: a.with(func(w workspace, args []string) error {
				return runAlias(w, name, args, value)
			})})
		}
		add("get", cobra.NoArgs, nil)
		add("set", cobra.MaximumNArgs(1), func(_ config.Config, args []string) (string, error) { return aliasValue(name, argument(args, 0)) })
		if name != config.SkipPermissions {
			add("cycle", cobra.NoArgs, func(settings config.Config, _ []string) (string, error) { return settings.Next(name), nil })
		}
	}
	return commands
}

// runAlias saves what newValue returns, unless that is nil, and prints the setting.
func runAlias(w workspace, name string, args []string, newValue func(config.Config, []string) (string, error)) error {
	if newValue != nil {
		value, err := newValue(w.Config, args)
		if err == nil {
			err = w.Config.Save(name, value)
		}
		if err != nil {
			return err
		}
		w.Config = config.Load(w.Dirs)
	}
	value := w.Config.Get(name)
	if name == config.SkipPermissions {
		value = map[string]string{"true": "enabled", "false": "disabled"}[value]
		noteUnconfirmed(w.Config)
	}
	printText(value)
	return nil
}

func aliasValue(name, value string) (string, error) {
	switch name {
	case config.SkipPermissions:
		if skip, ok := map[string]string{"enabled": "true", "disabled": "false"}[value]; ok {
			return skip, nil
		}
		return "", fmt.Errorf("permissions cannot be %q: use enabled (checks are skipped) or disabled", value)
	case config.Model:
		inName := func(part string) bool { return strings.Contains(value, part) }
		if !slices.ContainsFunc([]string{"opus", "sonnet", "haiku", "claude"}, inName) {
			return "", hint.Add(fmt.Errorf("model cannot be %q: use opus, sonnet or haiku", value), "for any other name: mull config set model NAME")
		}
	}
	return value, nil
}
