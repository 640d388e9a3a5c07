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
func (c *cli) addCompletions(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		c.addCompletions(child)
	}
	first := strings.Trim(argument(strings.Fields(cmd.Use), 1), "[]")
	switch {
	case first == "ID":
		cmd.ValidArgsFunction = c.completeWith(seedCandidates, firstArgument)
	case first == "SESSION":
		cmd.ValidArgsFunction = c.completeWith(sessionCandidates, firstArgument)
	case strings.HasPrefix(first, "LESSON"):
		cmd.ValidArgsFunction = c.completeWith(lessonCandidates, everyArgument)
	case first == "NAME":
		cmd.ValidArgsFunction = completeSetting
	case strings.HasPrefix(cmd.Name(), "list") && first != "":
		filter, _ := config.Lookup(config.Filter)
		cmd.ValidArgs = filter.Choices
	}
}

// candidate is something that an argument can name. The first name that fits what was typed is offered.
type candidate struct {
	names []string
	title string
}

// Which arguments are completed.
const (
	firstArgument = false
	everyArgument = true
)

func (c *cli) completeWith(list func(*cobra.Command, workspace) []candidate, repeats bool) cobra.CompletionFunc {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		w, err := c.open("")
		if err != nil || len(args) > 0 && !repeats {
			return nil, directive
		}
		defer w.Close()
		var completions []cobra.Completion
		for _, item := range list(cmd, w) {
			at := slices.IndexFunc(item.names, func(name string) bool { return strings.HasPrefix(name, typed) })
			if at >= 0 {
				completions = append(completions, cobra.CompletionWithDesc(text.Line(item.names[at]), text.Line(item.title)))
			}
		}
		return completions, directive
	}
}

func seedCandidates(cmd *cobra.Command, w workspace) []candidate {
	listing, _, _ := w.Seeds.Glance()
	if cmd.Name() == "restore" {
		listing, _ = w.Seeds.Trash()
	}
	var candidates []candidate
	for _, entry := range listing.Select(w.scope, seeds.FilterAll, w.Clock.Now()) {
		candidates = append(candidates, candidate{[]string{entry.ID, entry.ShortID()}, entry.Title})
	}
	return candidates
}

// sessionCandidates offers what the index has. An update could keep the shell waiting.
func sessionCandidates(cmd *cobra.Command, w workspace) []candidate {
	if !w.History.Exists() {
		return nil
	}
	ctx := history.WithPatience(cmd.Context(), time.Second)
	scope := w.History.Resolve(ctx, w.HistoryScope(w.scope.All))
	var sessions []history.Session
	_ = w.History.Read(ctx, func(ix *history.Index) error {
		sessions = ix.Sessions(scope, time.Time{})
		return nil
	})
	var candidates []candidate
	for _, session := range sessions {
		candidates = append(candidates, candidate{[]string{text.ShortID(session.ID), session.ID}, session.Title})
	}
	return candidates
}

func lessonCandidates(_ *cobra.Command, w workspace) []candidate {
	var candidates []candidate
	for _, lesson := range w.Lessons.Scan().Lessons {
		candidates = append(candidates, candidate{[]string{lesson.ID, lesson.Slug(), lesson.ShortID()}, lesson.Title})
	}
	return candidates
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
