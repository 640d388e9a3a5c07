package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/app/triggers"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// triggerFlags are those of "mull lesson trigger".
type triggerFlags struct {
	written                      trigger.Trigger
	off, accept, silence, dryRun bool
}

func (c *cli) triggerCommand() *cobra.Command {
	var f triggerFlags
	cmd := &cobra.Command{
		Use:   "trigger LESSON",
		Short: "Give a lesson just before a command, an edit or a stop",
		Args:  cobra.MaximumNArgs(1),
		Long: `Set when a lesson is given: one of --command, --edit and --stop, with any conditions. With no flag, show it.
remind holds the call once a task, ask leaves it to you, and block refuses it. It is a habit, not a sandbox.
What an agent asks for waits until you accept it. --dry-run tries a trigger on your past sessions, and needs no lesson.`,
		Example: `  mull lesson trigger --dry-run --command "git commit" --unless-ran "npm test"
  mull lesson trigger no-force --command "git push --force" --action block`,
	}
	flags := cmd.Flags()
	for _, field := range f.written.Fields() {
		flags.StringVar(field.Value, field.Name, "", field.Usage)
	}
	flags.BoolVar(&f.written.Stop, "stop", false, "before the agent ends a turn in which it edited")
	flags.BoolVar(&f.off, "off", false, "remove the trigger")
	flags.BoolVar(&f.accept, "accept", false, "agree to an agent's proposal or a repository's action, or end a silence")
	flags.BoolVar(&f.silence, "silence", false, "stop it for you alone, and leave the page as it is")
	flags.BoolVar(&f.dryRun, "dry-run", false, "replay it on past sessions, and change nothing")
	completeFlag(cmd, "action", string(trigger.Remind), string(trigger.Ask), string(trigger.Block))
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, args []string) (err error) {
		if err := f.check(cmd, args); err != nil {
			return misuse(err)
		}
		var lesson lessons.Lesson
		if len(args) > 0 {
			if lesson, err = w.Lessons.Scan().Get(args[0]); err != nil {
				return err
			}
		}
		wanted, err := f.wanted(w, lesson)
		if err != nil {
			return misuse(err)
		}
		if f.dryRun && !f.off && !f.silence {
			return c.replayTrigger(ctx, w, wanted)
		}
		return c.changeTrigger(w, lesson, wanted, f)
	})
	return cmd
}

func (f triggerFlags) isWritten() bool { return f.written != trigger.Trigger{} }

func (f triggerFlags) check(cmd *cobra.Command, args []string) error {
	for _, field := range f.written.Fields() {
		if cmd.Flags().Changed(field.Name) && *field.Value == "" {
			return fmt.Errorf("--%s needs a value", field.Name)
		}
	}
	given := slices.DeleteFunc([]bool{f.isWritten(), f.off, f.accept, f.silence}, func(isGiven bool) bool { return !isGiven })
	switch {
	case len(given) > 1:
		return errors.New("give only one of a trigger's flags, --off, --accept and --silence")
	case len(args) == 0 && (!f.dryRun || !f.isWritten()):
		return hint.Add(errors.New("name the lesson"), `"mull lesson list" shows them`)
	}
	return nil
}

// wanted returns the trigger that the flags mean, if any. --action alone changes that of the lesson's trigger.
func (f triggerFlags) wanted(w workspace, lesson lessons.Lesson) (*trigger.Trigger, error) {
	if !f.isWritten() {
		waiting, _ := w.TriggerStanding(lesson).Waiting(lesson)
		return waiting, nil
	}
	written := f.written
	if lesson.Trigger != nil && written == (trigger.Trigger{Action: written.Action}) {
		written = *lesson.Trigger
		written.Action = f.written.Action
	}
	for _, glob := range []*string{&written.Edit, &written.AfterEdit, &written.UnlessEdited} {
		// A shell completes a path from the top, and a glob starts from the project's root.
		if below, isInside := strings.CutPrefix(*glob, w.Project.Root+"/"); isInside {
			*glob = "/" + below
		}
	}
	checked, err := written.Checked()
	return &checked, err
}

func (c *cli) changeTrigger(w workspace, lesson lessons.Lesson, wanted *trigger.Trigger, f triggerFlags) (err error) {
	before := lesson
	switch {
	case f.dryRun:
	case f.off:
		lesson, _, err = w.SetTrigger(lesson, nil)
	case f.accept:
		lesson, _, err = w.AcceptTrigger(lesson)
	case f.silence:
		_, err = w.SilenceTrigger(lesson, true)
	case f.isWritten():
		lesson, _, err = w.SetTrigger(lesson, wanted)
	}
	if err != nil {
		return err
	}
	standing := w.TriggerStanding(lesson)
	if c.json {
		printJSON(triggeredLesson{Lesson: lesson, Standing: standing})
		return nil
	}
	if lesson.Version == before.Version {
		printText(lesson.ID + ": " + forReader(lesson.Title))
	} else {
		c.reportLessons(w, "Changed", lesson)
	}
	printStanding(lesson, standing)
	if lesson.Trigger != nil && !standing.Silenced {
		c.warnOfIdleHooks()
	}
	return nil
}

// warnOfIdleHooks keeps the user from trusting a trigger that their agent never hears of.
func (c *cli) warnOfIdleHooks() {
	machine, err := c.machine()
	if err != nil {
		warn(err)
		return
	}
	warn(machine.HookProblems()...)
}

// triggeredLesson is a lesson with how its trigger acts for this user.
type triggeredLesson struct {
	Lesson lessons.Lesson `json:"lesson"`
	triggers.Standing
}

func printStanding(lesson lessons.Lesson, standing triggers.Standing) {
	said := standing.Describe(lesson)
	if len(said) == 0 {
		said = []string{"It has no trigger."}
	}
	accept := fmt.Sprintf(`"mull lesson trigger %s --accept"`, lesson.ShortID())
	switch {
	case standing.Proposed != nil || standing.Unaccepted:
		said = append(said, "It waits for a person to review it in the Lessons tab, or to run "+accept+".")
	case standing.Silenced:
		said = append(said, accept+" lets it fire again.")
	}
	for _, sentence := range said {
		printWrapped("", redact.Text(sentence))
	}
}

func (c *cli) replayTrigger(ctx context.Context, w workspace, wanted *trigger.Trigger) error {
	if wanted == nil {
		return misuse(hint.Add(errors.New("the lesson has no trigger to try"), "give one of --command, --edit and --stop"))
	}
	replays, err := w.ReplayTriggers(ctx, *wanted)
	if err != nil {
		return err
	}
	replay := replays[0]
	if c.json {
		printJSON(replay)
		return nil
	}
	printWrapped("", wanted.String()+".")
	printWrapped("", replay.Verdict())
	if len(replay.Examples) == 0 {
		return nil
	}
	rows := [][]string{{"DAY", "SESSION", "HELD"}}
	for _, e := range replay.Examples {
		rows = append(rows, []string{e.Time.Local().Format(time.DateOnly), fmt.Sprint(text.ShortID(e.Session), ":", e.Line), e.What})
	}
	fmt.Println()
	printTable(rows)
	return nil
}
