package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mull/internal/text/hint"
)

func (c *cli) rootCommand() *cobra.Command {
	var check bool
	root := &cobra.Command{
		Use:     "mull [FILE]",
		Short:   "Turn what a coding agent noticed into a checked plan",
		Version: version(),
		Args:    cobra.MaximumNArgs(1),
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if check {
				return c.applyScope("doctor", args)
			}
			return cmp.Or(c.applyScope(pathAfterMull(cmd), args), c.confine(cmd))
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if check {
				return c.doctor(cmd)
			}
			return c.browse(argument(args, 0))
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&c.project, "project", "", "work on the project in `DIR`, which need not exist any more")
	flags.BoolVar(&c.all, "all", false, "work on every project")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.StringVar(&c.baseDir, "base-dir", "", "use the seed store in `DIR`")
	flags.StringVar(&c.host, "host", "", "use the agent `NAME` for a model: claude, codex or pi")
	flags.BoolVar(&c.yes, "yes", false, "answer yes to any question")
	root.Flags().BoolVar(&check, "check", false, `the same as "mull doctor"`)

	cobra.EnableCommandSorting = false
	root.AddCommand(
		c.demoCommand(), c.seedCommand(), c.expandCommand(), c.enhanceCommand(),
		c.historyCommand(), c.lessonCommand(), c.contextCommand(), c.recallCommand(), c.taskCommand(),
		c.initCommand(), c.tuneCommand(), c.searchCommand(), c.statsCommand(), c.statusCommand(), c.configCommand(),
		c.auditCommand(),
		c.joinCommand(),
		c.setupCommand(), c.doctorCommand(), c.upgradeCommand(), c.uninstallCommand(), c.mcpCommand(),
		hookCommand(), runHookCommand(), runWorkerCommand(),
	)
	c.addCompletions(root)
	root.SetFlagErrorFunc(flagError)
	useOverview(root)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	markArgumentErrors(root)
	return root
}

// flagValues say what each type of flag takes.
var flagValues = map[string]string{"uint": "a whole number from 0", "float64": "a number", "bool": "no value"}

func flagError(cmd *cobra.Command, err error) error {
	invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
	isUnparsable := errors.Is(err, strconv.ErrSyntax) || errors.Is(err, strconv.ErrRange)
	_, isUnknown := errors.AsType[*pflag.NotExistError](err)
	takesText := len(strings.Fields(cmd.Use)) > 1 && !cmd.HasSubCommands()
	switch {
	case isInvalid && isUnparsable:
		flag := invalid.GetFlag()
		err = fmt.Errorf("--%s takes %s, not %q", flag.Name, flagValues[flag.Value.Type()], invalid.GetValue())
	case isUnknown && takesText:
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
	cmd := &cobra.Command{Use: name + " VERB", Short: short, Example: example}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return unknownCommand(cmd, args[0], fmt.Sprintf(`"%s --help" lists the verbs`, cmd.CommandPath()))
		}
		cmd.SetOut(os.Stderr)
		_ = cmd.Help()
		return misuse(fmt.Errorf("%s needs a verb", cmd.CommandPath()))
	}
	return cmd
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

// verb returns a command that has no flags of its own.
func verb(use, short string, args cobra.PositionalArgs, run runFunc) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: run}
}

// argument returns "" for one that was left out.
func argument(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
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
