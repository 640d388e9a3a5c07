package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// screenful is how many rows a person is shown unless they ask for more. JSON is whole.
const screenful = 20

// rowLimit is the --limit flag.
type rowLimit struct {
	cmd *cobra.Command
	n   uint
}

func addLimit(cmd *cobra.Command) *rowLimit {
	limit := &rowLimit{cmd: cmd}
	usage := fmt.Sprintf("show at most `N`, or all for 0 (default %d on a terminal)", screenful)
	cmd.Flags().UintVar(&limit.n, "limit", 0, usage)
	return limit
}

// rows is 0 for all.
func (l *rowLimit) rows(c *cli) int {
	if !l.cmd.Flags().Changed("limit") && !c.wantsJSON() {
		return screenful
	}
	return boundedInt(l.n)
}

// printList prints the first items as JSON or with printRows, and says if there are none or more.
func printList[T any](c *cli, limit *rowLimit, items []T, none string, printRows func([]T)) {
	shown := items
	if rows := limit.rows(c); rows > 0 && len(items) > rows {
		shown = items[:rows]
	}
	switch {
	case c.wantsJSON():
		printJSON(append([]T{}, shown...))
	case len(items) == 0:
		printProse(none)
	default:
		printRows(shown)
		if len(shown) < len(items) {
			fmt.Printf("and %d more; --limit 0 shows all\n", len(items)-len(shown))
		}
	}
}

// boundedInt returns a flag's count as a number that no arithmetic on it will overflow.
func boundedInt(n uint) int { return int(min(n, 1<<30)) }

// boundedDays does the same for a number of days, which is subtracted from a date.
func boundedDays(days uint) int { return int(min(days, 100_000)) }
