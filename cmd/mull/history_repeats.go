package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/app/repeats"
	"mull/internal/text"
)

func (c *cli) repeatsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repeats",
		Short: "List what you keep telling the agent",
		Args:  cobra.NoArgs,
		Long: `List the rules and routines that recur in your own messages, or that you stated as lasting, the best first.
It calls no model, and includes what "mull lesson ingest --repeats" has found with one. --json has the quotes.`,
	}
	limit := addLimit(cmd)
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		items, err := w.ListRepeats(ctx, c.all)
		if err != nil {
			return err
		}
		printList(c, limit, items, w.noHistory("repeats"), func(items []repeats.Item) {
			printRepeats(items, w.inProject)
		})
		return nil
	})
	return cmd
}

func printRepeats(items []repeats.Item, inProject func(project, words string) string) {
	rows := [][]string{{"SESSIONS", "KIND", "TEXT"}}
	for _, item := range items {
		rows = append(rows, []string{strconv.Itoa(item.Sessions), string(item.Kind), inProject(item.Project, item.Text)})
		if notes := notesOn(item); notes != "" {
			rows = append(rows, []string{"", "", "(" + notes + ")"})
		}
	}
	printTable(rows)
}

func notesOn(item repeats.Item) string {
	var notes []string
	if item.KeptAs != "" {
		notes = append(notes, "kept as "+item.KeptAs)
	} else if item.WrittenIn != "" {
		notes = append(notes, "written in "+item.WrittenIn+", and said anyway")
	}
	if item.Trigger != nil {
		notes = append(notes, "proposed trigger: "+item.Trigger.Flags()+". "+strings.TrimSuffix(item.Tried, "."))
	}
	if item.Loose {
		notes = append(notes, "only loosely alike")
	}
	if item.PassedOver {
		notes = append(notes, "the model saw no rule in this")
	}
	if item.OtherProjects > 0 {
		notes = append(notes, "also in "+text.Count(item.OtherProjects, "other project"))
	}
	if item.ReversedBy != nil {
		notes = append(notes, fmt.Sprintf("reversed later: %q", item.ReversedBy.Quote))
	}
	if item.ReversedBy != nil && item.KeptAs != "" {
		notes = append(notes, `"mull lesson resolve `+item.KeptAs+`" ends the rule`)
	}
	return strings.Join(notes, "; ")
}

func printReading(r repeats.Report) {
	if r.Read == 0 {
		fmt.Println("You have typed nothing new since the last reading.")
		return
	}
	if len(r.Found) > 0 {
		printRepeats(r.Found, func(_, words string) string { return words })
	}
	for _, why := range r.Refused {
		printWrapped("Refused ", why)
	}
	fmt.Printf("The model read %s and found %s, for %s.\n",
		text.Count(r.Read, "message"), text.Count(len(r.Found), "repeat"), text.Spent(r.CostUSD, r.Tokens))
	if len(r.Found) > 0 {
		fmt.Println("Ctrl+G lists those that are not kept yet, and Ctrl+L there keeps one.")
	}
	if r.Unread > 0 {
		fmt.Printf("The cost cap left %d older messages for the next run.\n", r.Unread)
	}
}

// offerReading asks whether a model should look for repeats: in this project, or else in the one that was last active.
// It costs money, so only a person at a terminal can accept.
func (c *cli) offerReading(w workspace, _ []string) error {
	in := w.App
	offer, isOpen := in.OfferReading()
	if found, _ := w.History.Survey(); !isOpen && len(found) > 0 {
		in = w.In(found[0].Identity)
		offer, isOpen = in.OfferReading()
	}
	if !isOpen {
		return nil
	}
	what := describeOffer(offer, in)
	if !c.canAsk() || w.Actor.IsAgent {
		printProse(what + ` "mull lesson ingest --repeats" does that.`)
		return nil
	}
	fmt.Fprintln(os.Stderr, "\n"+what)
	if !askDefaultNo("Do that now, in the background?") {
		fmt.Println(`"mull lesson ingest --repeats" does that later.`)
		return in.DeclineReading()
	}
	if _, err := in.StartReading(); err != nil {
		return err
	}
	fmt.Println("It is reading. Ctrl+G in that project will list what it finds.")
	return nil
}

func describeOffer(offer app.ReadingOffer, in *app.App) string {
	return text.Line(fmt.Sprintf("mull can have %s read your %s in %s for the rules that you keep repeating, for about %s.",
		offer.Reader, text.Count(offer.Messages, "message"),
		in.Dirs.Tilde(in.Project.Identity), offer.Estimate))
}
