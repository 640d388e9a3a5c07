package cue

import (
	"strings"

	"mull/internal/text"
)

var sentence = text.Pattern(`(?s).+?(?:[.!?:]+(?:\s+|$)|[。！？]|\n+|$)`)

// Explanation is what an agent's reply says of the work just done: up to where it turns to its
// next step, and without the short sentences that only say that things work.
func Explanation(reply string) string {
	const short = 6
	var kept strings.Builder
	for _, s := range sentence().FindAllString(reply, -1) {
		r := read(withoutQuotations(s))
		if r.weight("onward") >= enough {
			break
		}
		onlyReportsStatus := len(r.tokens) <= short && r.weight("status") >= enough
		if !onlyReportsStatus {
			kept.WriteString(s)
		}
	}
	return strings.TrimSpace(kept.String())
}
