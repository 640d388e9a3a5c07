package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"mull/internal/history"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c *cli) searchCommand() *cobra.Command {
	var phrase, lessonsOnly bool
	cmd := &cobra.Command{
		Use:   "search WORDS",
		Short: "Search lessons, seeds, sessions and commits",
		Args:  cobra.ArbitraryArgs,
		Long: `Search lessons, seeds, sessions and commits for any of the words.
What has more of them, and rarer ones, comes first.`,
		Example: `  mull search flaky timeout
  mull search --phrase connection refused
  mull search -- --no-verify`,
	}
	cmd.Flags().BoolVar(&phrase, "phrase", false, "find the words together and in order")
	cmd.Flags().BoolVar(&lessonsOnly, "lessons-only", false, "search only the lessons")
	limit := addLimit(cmd)
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, args []string) error {
		if len(args) == 0 {
			return misuse(hint.Add(errors.New("there is nothing to search for"), "usage: mull search WORDS"))
		}
		fresh, err := w.Refresh(ctx, c.all)
		if err != nil {
			return err
		}
		query := history.Query{
			Scope:  fresh.HistoryScope(c.all),
			Text:   strings.Join(args, " "),
			Phrase: phrase,
			Limit:  limit.rows(c),
		}
		if lessonsOnly {
			query.Kinds = []string{history.LessonHit}
		}
		hits, stale, err := w.Search(ctx, query)
		if err != nil {
			return err
		}
		if stale != nil {
			warn(fmt.Errorf("the seeds and lessons that were searched may be out of date: %w", stale))
		}
		printList(c, limit, hits, w.noHistory("matches"), func(hits []history.Hit) { w.printHits(hits, query) })
		return nil
	})
	return cmd
}

func (w workspace) printHits(hits []history.Hit, query history.Query) {
	for _, hit := range hits {
		id := text.ShortID(hit.ID)
		if hit.Kind == history.SeedHit || hit.Kind == history.LessonHit {
			id = hit.ID[strings.LastIndexByte(hit.ID, '-')+1:]
		}
		about := fmt.Sprintf("%-7s %-8s %s  ", hit.Kind, text.Line(id), hit.Time.Local().Format(time.DateOnly))
		title := text.Line(w.inProject(hit.Project, hit.Title))
		printCut(styled(ansi.Style{}.Faint(), about) + marked(title, query))

		snippet := text.Line(hit.Snippet)
		repeatsTitle := strings.HasPrefix(snippet, strings.TrimSuffix(text.Line(hit.Title), "…"))
		if snippet != "" && !repeatsTitle {
			printCut("    " + marked(snippet, query))
		}
	}
	if len(hits) == query.Limit {
		fmt.Printf("These are the best %d; --limit 0 shows all\n", len(hits))
	}
}

// marked highlights what the query found.
func marked(s string, query history.Query) string {
	var out strings.Builder
	from := 0
	for _, mark := range history.Marks(s, query.Terms()) {
		out.WriteString(s[from:mark.Start])
		out.WriteString(styled(ansi.Style{}.Bold().ForegroundColor(ansi.Green), s[mark.Start:mark.End]))
		from = mark.End
	}
	return out.String() + s[from:]
}
