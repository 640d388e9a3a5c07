package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/history"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/seeds"
)

// addCompletions gives each command whose first argument is an ID, a session, a filter or a setting its candidates.
func (a *cli) addCompletions(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		a.addCompletions(child)
	}
	switch first := strings.Trim(argument(strings.Fields(cmd.Use), 1), "[]"); {
	case first == "ID":
		cmd.ValidArgsFunction = a.completeID
	case first == "SESSION":
		cmd.ValidArgsFunction = a.completeSession
	case strings.HasPrefix(first, "LESSON"):
		cmd.ValidArgsFunction = a.completeLesson
	case first == "NAME":
		cmd.ValidArgsFunction = completeSetting
	case strings.HasPrefix(cmd.Name(), "list") && first != "":
		filter, _ := config.Lookup(config.Filter)
		cmd.ValidArgs = filter.Choices
	}
}

func (a *cli) completeID(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	w, err := a.open("")
	if err != nil || len(args) > 0 {
		return nil, directive
	}
	listing, _, _ := w.Seeds.Glance()
	if cmd.Name() == "restore" {
		listing, _ = w.Seeds.Trash()
	}
	var completions []cobra.Completion
	for _, entry := range listing.Select(w.scope, seeds.FilterAll, time.Now()) {
		for _, id := range []string{entry.ID, entry.ShortID()} {
			if strings.HasPrefix(id, typed) {
				completions = append(completions, cobra.CompletionWithDesc(id, text.Line(entry.Title)))
				break
			}
		}
	}
	return completions, directive
}

// completeSession offers what the index has. An update could keep the shell waiting.
func (a *cli) completeSession(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	w, err := a.open("")
	if err != nil || len(args) > 0 || !w.History.Exists() {
		return nil, directive
	}
	defer w.History.Close()
	ctx := history.WithPatience(cmd.Context(), time.Second)
	scope := w.History.Resolve(ctx, w.historyScope())
	var sessions []history.Session
	_ = w.History.Read(ctx, func(ix *history.Index) error { sessions = ix.Sessions(scope, time.Time{}); return nil })
	var completions []cobra.Completion
	for _, session := range sessions {
		for _, id := range []string{text.ShortID(session.ID), session.ID} {
			if strings.HasPrefix(id, typed) {
				completions = append(completions, cobra.CompletionWithDesc(text.Line(id), text.Line(session.Title)))
				break
			}
		}
	}
	return completions, directive
}

func (a *cli) completeLesson(_ *cobra.Command, _ []string, typed string) (completions []cobra.Completion, _ cobra.ShellCompDirective) {
	if w, err := a.open(""); err == nil {
		for _, l := range w.Lessons.Scan().Lessons {
			names := []string{l.ID, l.Slug(), l.ShortID()}
			if at := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, typed) }); at >= 0 {
				completions = append(completions, cobra.CompletionWithDesc(text.Line(names[at]), l.Title))
			}
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func completeSetting(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	for _, setting := range config.Settings {
		if len(args) == 0 {
			completions = append(completions, cobra.CompletionWithDesc(setting.Name, setting.About))
		} else if len(args) == 1 && cmd.Name() == "set" && args[0] == setting.Name {
			completions = setting.Choices
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}
