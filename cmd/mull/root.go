package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mull/internal/app"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/text/hint"
	"mull/seeds"
)

// cli holds the flags that every command takes.
type cli struct {
	project, baseDir string
	all, json, yes   bool
	check, short     bool
}

// workspace is what a command works on.
type workspace struct {
	*app.App
	scope seeds.Scope
}

func (a *cli) dirs() (config.Dirs, error) { return config.Locate(a.baseDir) }

// open finds the project and its store. conversation is the session behind Ctrl+G, if any.
func (a *cli) open(conversation string) (workspace, error) {
	dirs, err := a.dirs()
	if err != nil {
		return workspace{}, err
	}
	w, err := openWorkspace(dirs, a.project, conversation)
	w.scope.All = a.all
	return w, err
}

func openWorkspace(dirs config.Dirs, projectDir, conversation string) (workspace, error) {
	found, err := project.Find(projectDir)
	if err != nil {
		return workspace{}, hint.Add(err, "name the project with --project DIR")
	}
	a := app.New(dirs, found, clock.System())
	return workspace{a, a.Seeds.Scope(found, conversation)}, nil
}

// with adapts a function of a workspace to cobra, warning of damaged settings first.
func (a *cli) with(run func(w workspace, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		w, err := a.open("")
		if err != nil {
			return err
		}
		defer w.History.Close()
		warn(w.Config.Problems...)
		return run(w, args)
	}
}

func (a *cli) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     "mull [FILE]",
		Short:   "Turn what a coding agent noticed into a checked plan",
		Version: version(),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.check {
				return a.doctor(cmd)
			}
			return a.browse(argument(args, 0))
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.project, "project", "", "work on the project in `DIR`, which need not exist any more")
	flags.BoolVar(&a.all, "all", false, "work on every project")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.StringVar(&a.baseDir, "base-dir", "", "use the seed store in `DIR`")
	flags.BoolVar(&a.yes, "yes", false, "answer yes to any question")
	root.Flags().BoolVar(&a.check, "check", false, `the same as "mull doctor"`)

	cobra.EnableCommandSorting = false
	root.AddCommand(a.demoCommand(), a.seedCommand(), a.expandCommand(), a.enhanceCommand(),
		a.historyCommand(), a.lessonCommand(), a.contextCommand(), a.recallCommand(), a.taskCommand(), a.initCommand(), a.tuneCommand(), a.searchCommand(), a.statsCommand(), a.statusCommand(), a.configCommand(),
		a.setupCommand(), a.doctorCommand(), a.upgradeCommand(), a.uninstallCommand(), a.mcpCommand(), hookCommand(), runHookCommand(), workerCommand())
	a.addCompletions(root)
	root.SetFlagErrorFunc(flagError)
	useOverview(root)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	markArgumentErrors(root)
	return root
}

func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && (errors.Is(err, strconv.ErrSyntax) || errors.Is(err, strconv.ErrRange)) {
		wanted := map[string]string{"uint": "a whole number from 0", "float64": "a number", "bool": "no value"}[invalid.GetFlag().Value.Type()]
		err = fmt.Errorf("--%s takes %s, not %q", invalid.GetFlag().Name, wanted, invalid.GetValue())
	} else if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown && len(strings.Fields(cmd.Use)) > 1 && !cmd.HasSubCommands() {
		err = fmt.Errorf("%w (to give it as text, put -- before it)", err)
	}
	return usageError(cmd, err)
}

func usageError(cmd *cobra.Command, err error) error {
	return misuse(hint.Add(err, `usage: %s; see "%s --help"`, cmd.UseLine(), cmd.CommandPath()))
}

func markArgumentErrors(cmd *cobra.Command) {
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return usageError(cmd, check(cmd, args)) }
	}
	for _, child := range cmd.Commands() {
		markArgumentErrors(child)
	}
}

// group returns a command that only holds verbs.
func group(name, short, example string) *cobra.Command {
	return &cobra.Command{Use: name + " VERB", Short: short, Example: example, RunE: func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			cmd.SetOut(os.Stderr)
			_ = cmd.Help()
			return misuse(fmt.Errorf("%s needs a verb", cmd.CommandPath()))
		}
		return unknownCommand(cmd, args[0], fmt.Sprintf(`"%s --help" lists the verbs`, cmd.CommandPath()))
	}}
}

func unknownCommand(parent *cobra.Command, name, otherwise string) error {
	err := fmt.Errorf("%s has no command %q", parent.CommandPath(), name)
	for distance := range 3 {
		parent.SuggestionsMinimumDistance = distance
		if similar := parent.SuggestionsFor(name); len(similar) > 0 {
			return misuse(hint.Add(err, `did you mean "%s %s"?`, parent.CommandPath(), similar[0]))
		}
	}
	return misuse(hint.Add(err, "%s", otherwise))
}

// release is set by the build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "development"
}
