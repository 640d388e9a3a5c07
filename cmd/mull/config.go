package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/files/jsondoc"
	"mull/internal/history"
	"mull/internal/integrate/setup"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/tui"
)

func (c *cli) configCommand() *cobra.Command {
	cmd := group("config", "Show and change settings", `  mull config set model sonnet
  mull config set editor "code --wait"
  mull config set keys.archive "ctrl+x"`)
	cmd.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "Show every setting",
		Args:  cobra.NoArgs,
		RunE:  c.with(c.listSettings),
	}, &cobra.Command{
		Use:   "get NAME",
		Short: "Print a setting",
		Args:  cobra.ExactArgs(1),
		RunE:  c.with(c.getSetting),
	}, &cobra.Command{
		Use:   "set NAME VALUE",
		Short: "Change a setting",
		Args:  cobra.ExactArgs(2),
		RunE:  c.with(c.setSetting),
	})
	cmd.AddCommand(c.settingAliases()...)
	return cmd
}

// typedValue returns a setting as its file would hold it.
func typedValue(settings config.Config, setting config.Setting) any {
	value, _ := setting.Parse(settings.Get(setting.Name)) // A snapshot holds only valid values.
	return value
}

func noteUnconfirmed(settings config.Config) {
	if !settings.SkipUnconfirmed {
		return
	}
	note := errors.New("cc-reflection left skip_permissions on; mull keeps checking until you confirm it")
	report("note", hint.Add(note, "run: mull config set skip_permissions true (or false)"))
}

// printSettingRow wraps the meaning, which a table would cut. A long value gets a line of its own.
func printSettingRow(name, value, meaning string) {
	const (
		nameWidth  = 27
		valueWidth = 11
	)
	value = text.Line(value)
	if len(value) > valueWidth {
		printText(fmt.Sprintf("%-*s%s", nameWidth, name, value))
		name = ""
		value = ""
	}
	printWrapped(fmt.Sprintf("%-*s%-*s ", nameWidth, name, valueWidth, value), meaning)
}

func (c *cli) listSettings(w workspace, _ []string) error {
	settings := slices.Clone(config.Settings)
	for _, action := range slices.Sorted(maps.Keys(w.Config.Keys())) {
		if setting, err := config.Lookup(config.KeyPrefix + action); err == nil {
			settings = append(settings, setting)
		}
	}
	if c.wantsJSON() {
		doc := jsondoc.Empty
		for _, setting := range settings {
			doc = doc.Set(setting.Name, typedValue(w.Config, setting))
		}
		printJSON(doc)
	} else {
		printSettingRow("NAME", "VALUE", "MEANING")
		for _, setting := range settings {
			printSettingRow(setting.Name, w.Config.Get(setting.Name), setting.About)
		}
	}
	noteUnconfirmed(w.Config)
	return nil
}

func (c *cli) printSetting(settings config.Config, setting config.Setting) {
	if c.json {
		printJSONLine(typedValue(settings, setting))
	} else {
		printText(settings.Get(setting.Name))
	}
}

func (c *cli) getSetting(w workspace, args []string) error {
	setting, err := config.Lookup(args[0])
	if err != nil {
		return misuse(err)
	}
	c.printSetting(w.Config, setting)
	if setting.Name == config.SkipPermissions {
		noteUnconfirmed(w.Config)
	}
	return nil
}

// checkSetting returns the setting of that name, if it can take the value.
func checkSetting(name, value string) (config.Setting, error) {
	setting, err := config.Lookup(name)
	if err != nil {
		return setting, err
	}
	if _, err := setting.Parse(value); err != nil {
		return setting, err
	}
	if action, isKey := strings.CutPrefix(name, config.KeyPrefix); isKey {
		return setting, tui.CheckKeys(action, value)
	}
	return setting, nil
}

func (c *cli) setSetting(w workspace, args []string) error {
	value := args[1]
	setting, err := checkSetting(args[0], value)
	if err != nil {
		return misuse(err)
	}
	if err := w.MayChangeSetting(setting.Name, value); err != nil {
		return err
	}
	forOneProject := c.project != ""
	switch {
	case forOneProject && config.PerProject(setting.Name):
		err = w.Config.SaveIn(w.Project.Identity, setting, value)
	case history.IsBounding(setting.Name):
		err = c.setBounds(w, setting.Name, value)
	default:
		err = w.Config.Save(setting.Name, value)
	}
	if err != nil {
		return err
	}

	everywhere := config.Load(w.Dirs)
	here := everywhere.In(w.Project.Identity)
	c.printSetting(here, setting)
	switch {
	case forOneProject && !config.PerProject(setting.Name):
		names := strings.Join(config.PerProjectNames, ", ")
		warn(fmt.Errorf("%s is set for every project; only %s can be set for one", setting.Name, names))
	case !forOneProject && here.Get(setting.Name) != everywhere.Get(setting.Name):
		warn(fmt.Errorf("this project has its own %s; --project . changes that", setting.Name))
	}
	if setting.Name == config.BudgetAlerts {
		return c.updateHooks()
	}
	return nil
}

func (c *cli) updateHooks() error {
	machine, err := c.machine()
	for _, each := range machine.Each(setup.Machine.IsSetUp) {
		if err == nil {
			err = each.UpdateHooks()
		}
	}
	if err != nil {
		err = fmt.Errorf("the setting is saved, but the hooks were not changed to match: %w", err)
		return hint.Add(err, "run: mull setup")
	}
	return nil
}

// settingAliases are cc-reflection's get-X, set-X and cycle-X, with its values and its exit code of 1.
func (c *cli) settingAliases() []*cobra.Command {
	var commands []*cobra.Command
	add := func(use string, args cobra.PositionalArgs, run func(workspace, []string) error) {
		commands = append(commands, &cobra.Command{Use: use, Hidden: true, Args: args, RunE: c.with(run)})
	}
	for suffix, alias := range map[string]settingAlias{
		"mode":          {config.Mode},
		"model":         {config.Model},
		"filter":        {config.Filter},
		"context-turns": {config.ContextTurns},
		"permissions":   {config.SkipPermissions},
	} {
		add("get-"+suffix, cobra.NoArgs, alias.get)
		add("set-"+suffix, cobra.MaximumNArgs(1), alias.set)
		if alias.name != config.SkipPermissions {
			add("cycle-"+suffix, cobra.NoArgs, alias.cycle)
		}
	}
	return commands
}

// settingAlias is one setting, as cc-reflection's commands show and take it.
type settingAlias struct{ name string }

func (s settingAlias) get(w workspace, _ []string) error {
	s.print(w.Config)
	return nil
}

func (s settingAlias) set(w workspace, args []string) error {
	value, err := s.translate(argument(args, 0))
	if err != nil {
		return err
	}
	return s.save(w, value)
}

func (s settingAlias) cycle(w workspace, _ []string) error { return s.save(w, w.Config.Next(s.name)) }

func (s settingAlias) save(w workspace, value string) error {
	if err := w.Config.Save(s.name, value); err != nil {
		return err
	}
	s.print(config.Load(w.Dirs))
	return nil
}

func (s settingAlias) print(settings config.Config) {
	value := settings.Get(s.name)
	if s.name == config.SkipPermissions {
		value = map[string]string{"true": "enabled", "false": "disabled"}[value]
		noteUnconfirmed(settings)
	}
	printText(value)
}

// translate turns one of cc-reflection's values into mull's.
func (s settingAlias) translate(value string) (string, error) {
	switch s.name {
	case config.SkipPermissions:
		skip, known := map[string]string{"enabled": "true", "disabled": "false"}[value]
		if !known {
			return "", fmt.Errorf("permissions cannot be %q: use enabled (checks are skipped) or disabled", value)
		}
		return skip, nil
	case config.Model:
		inName := func(part string) bool { return strings.Contains(value, part) }
		if !slices.ContainsFunc([]string{"opus", "sonnet", "haiku", "claude"}, inName) {
			err := fmt.Errorf("model cannot be %q: use opus, sonnet or haiku", value)
			return "", hint.Add(err, "for any other name: mull config set model NAME")
		}
	}
	return value, nil
}
