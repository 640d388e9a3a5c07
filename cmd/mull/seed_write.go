package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/files/jsondoc"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// contentFlags are the flags that write and edit share.
type contentFlags struct {
	file, kind string
	anchors    []string
}

func (f *contentFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.file, "file", "", "read the whole seed from `FILE`, as JSON or Markdown; - is stdin")
	flags.StringVar(&f.kind, "kind", "", "one of "+strings.Join(seeds.Kinds(), ", "))
	flags.StringArrayVar(&f.anchors, "anchor", nil, "code that it is about, as `PATH[:FIRST[-LAST]]`; may be repeated")
	completeFlag(cmd, "kind", seeds.Kinds()...)
}

func (f *contentFlags) parsedAnchors() []seeds.Anchor {
	var anchors []seeds.Anchor
	for _, spec := range f.anchors {
		if spec != "" {
			anchors = append(anchors, seeds.ParseAnchor(spec))
		}
	}
	return anchors
}

func (c *cli) writeCommand() *cobra.Command {
	var flags contentFlags
	cmd := &cobra.Command{
		Use:   "write TITLE [WHY [PATH START END]...]",
		Short: "Write a seed",
		Long: `Write a seed. Each PATH START END is an anchor: a file, and the texts at which the
code of interest starts and ends. Put -- before an argument that looks like a flag.`,
		Example: `  mull seed write "Totals drift" "Use cents." cart.ts "function total" "return"
  mull seed write --file seed.json`,
		RunE: c.with(func(w workspace, args []string) error {
			if flags.file != "" && len(args) > 0 {
				return misuse(errors.New("give the seed in --file or as arguments, not both"))
			}
			seed, err := writeSeed(w, flags, args)
			return c.reportWritten("Wrote", seed, err)
		}),
	}
	flags.register(cmd)
	return cmd
}

func writeSeed(w workspace, flags contentFlags, args []string) (seeds.Seed, error) {
	if err := w.CheckEnabled(); err != nil {
		return seeds.Seed{}, err
	}
	content := contentOfArguments(args)
	if flags.file != "" {
		var err error
		content, err = parseInput(flags.file, seeds.ParseContent)
		if err != nil {
			return seeds.Seed{}, err
		}
	}
	content.Kind = cmp.Or(flags.kind, content.Kind)
	content.Anchors = append(content.Anchors, flags.parsedAnchors()...)
	seed, err := w.WriteSeed(w.scope, content)
	if err == nil {
		w.TakeFromInbox(flags.file)
	}
	listing, _ := w.Seeds.Known()
	warn(listing.Damaged...)
	return seed, err
}

func contentOfArguments(args []string) seeds.Content {
	content := seeds.Content{Title: argument(args, 0), Rationale: argument(args, 1)}
	triples := args[min(2, len(args)):]
	if len(triples) == 4 {
		// cc-reflection's callers may pass a priority here, which it ignores too.
		warn(fmt.Errorf("the sixth argument, %q, is ignored; "+
			"a further anchor needs PATH START END, or --anchor", triples[3]))
		triples = triples[:3]
	}
	for triple := range slices.Chunk(triples, 3) {
		content.Anchors = append(content.Anchors, seeds.AnchorOfArguments(triple))
	}
	return content
}

func (c *cli) reportWritten(done string, seed seeds.Seed, err error) error {
	result := jsondoc.Empty.Set("success", err == nil)
	switch {
	case c.wantsJSON() && err == nil:
		printJSON(result.Set("seed", seed))
	case c.wantsJSON():
		printJSON(result.Set("reason", reason(err)))
	case err == nil:
		fmt.Printf("%s: %s  %s\n", done, seed.ShortID(), text.Line(seed.Title))
	}
	return err
}

// reason keeps the values that cc-reflection's callers may compare with.
func reason(err error) string {
	switch {
	case errors.Is(err, seeds.ErrNoTitle):
		return "Title cannot be empty"
	case errors.Is(err, seeds.ErrDuplicate):
		return "Duplicate seed (same title + anchor)"
	case errors.Is(err, app.ErrDisabled):
		return "Reflections disabled"
	}
	return err.Error()
}

func (c *cli) editCommand() *cobra.Command {
	var flags contentFlags
	var title, rationale string
	cmd := &cobra.Command{
		Use:   "edit ID",
		Short: "Change a seed, in your editor or by flags",
		Args:  cobra.ExactArgs(1),
		Long:  "Change a seed. With no flags it opens in your editor. --anchor replaces all its anchors.",
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&title, "title", "", "the new title")
	cmd.Flags().StringVar(&rationale, "rationale", "", "the new rationale")
	given := cmd.Flags().Changed
	cmd.RunE = c.with(func(w workspace, args []string) error {
		seed, err := w.Seeds.Get(args[0])
		if err != nil {
			return c.reportWritten("Saved", seed, err)
		}
		if !slices.ContainsFunc([]string{"file", "kind", "anchor", "title", "rationale"}, given) {
			return c.editInEditor(w, seed)
		}
		content := seed.Content()
		if given("file") {
			content, err = parseInput(flags.file, seeds.ParseContent)
			if err != nil {
				return c.reportWritten("Saved", seed, err)
			}
		}
		if given("anchor") {
			content.Anchors = flags.parsedAnchors()
		}
		if given("title") {
			content.Title = title
		}
		if given("rationale") {
			content.Rationale = rationale
		}
		if given("kind") {
			content.Kind = flags.kind
		}
		seed, err = w.EditSeed(w.scope, seed.ID, content)
		return c.reportWritten("Saved", seed, err)
	})
	return cmd
}

func (c *cli) editInEditor(w workspace, seed seeds.Seed) error {
	if !isTerminal(os.Stdin) {
		err := errors.New("there is no terminal for an editor")
		return misuse(hint.Add(err, "give --title, --rationale, --kind, --anchor or --file"))
	}
	command, err := editor.Find(w.Config.Get(config.Editor), seed.Path)
	if err != nil {
		return err
	}
	seed, undo, err := w.ReviseSeed(command, w.scope, &seed.Entry)
	if undo == nil {
		return c.reportWritten("Unchanged", seed, err)
	}
	return c.reportWritten("Saved", seed, err)
}
