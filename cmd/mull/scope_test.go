package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	. "mull/internal/dev/testkit"
)

func TestEveryCommandSaysWhatItMakesOfAllAndProject(t *testing.T) {
	var paths []string
	var walk func(cmd *cobra.Command)
	walk = func(cmd *cobra.Command) {
		path := pathAfterMull(cmd)
		paths = append(paths, path)
		onlyHoldsVerbs := !cmd.Runnable() || strings.HasSuffix(cmd.Use, " VERB")
		if all, project, _ := scopeUseOf(path); !onlyHoldsVerbs && (all == 0 || project == 0) {
			t.Errorf("%q needs a row in scopeUses", cmd.CommandPath())
		}
		if cmd.HasParent() && (cmd.PersistentPreRunE != nil || cmd.PersistentPreRun != nil) {
			t.Errorf("%q replaces the root's check of the flags", cmd.CommandPath())
		}
		for _, name := range []string{"all", "project", "yes", "json"} {
			if cmd.Flag(name) != cmd.Root().Flag(name) {
				t.Errorf("%q does not take the common --%s", cmd.CommandPath(), name)
			}
		}
		for _, child := range cmd.Commands() {
			walk(child)
		}
	}
	walk(new(cli).rootCommand())

	for _, row := range scopeUses {
		for _, name := range row.commands {
			if !slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, name) }) {
				t.Errorf("scopeUses names %q, which is no command", name)
			}
		}
	}
}

func TestAllReachesAnotherProject(t *testing.T) {
	shop := withCouponTask(t)
	shop.Run("lesson", "add", "Keep money in whole cents", "Floats drift by a cent.")
	task := shop.preview(couponPrompt).Get("tasks.0.id").Str
	blog := agentSession{past{shop.WithEnv()}, "new"}
	blog.Project = shop.Path("blog")
	blog.Write("blog/README.md", "A blog")

	Equal(t, "here", blog.preview(couponPrompt).Get("tasks.#").Int(), 0)
	everywhere := blog.preview("--all", couponPrompt).Get("[tasks.0.id,projects.#.project]").Raw
	Equal(t, "everywhere", everywhere, fmt.Sprintf("[%q,[%q]]", task, shop.Project))
	Equal(t, "the last task", blog.Run("task", "trace", "--all", "--json").Get("id").Str, task)
	Contains(t, blog.printed("lesson", "show", "whole-cents"), "no lesson")
	Contains(t, blog.printed("lesson", "show", "whole-cents", "--all"), "Floats drift")
	blog.Run("recall", "--all", "--mute", task)
	Equal(t, "muted", shop.preview(couponPrompt).Get("tasks.#").Int(), 0)

	Contains(t, blog.Run("context", "--all", "--json").Get("text").Str, "In ~/shop:", "whole cents")

	Contains(t, blog.printed("lesson", "add", "--all", "Be brief", "Always."), `error: "mull lesson add" cannot take --all`)
	Contains(t, blog.printed("uninstall", "--project", "."), `error: "mull uninstall" cannot take --project`)
	Contains(t, blog.printed("history", "forget", "--all", "--project", ".", "--yes"), "either --project or --all")
	Contains(t, blog.printed("config", "get", "recall", "--all"), "warning: --all changes nothing")
}
