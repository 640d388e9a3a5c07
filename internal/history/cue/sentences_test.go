package cue

import (
	"strings"
	"testing"
)

func TestASentenceIsNeverCutWhereAPartCouldSayTheOpposite(t *testing.T) {
	for message, want := range map[string]string{
		"Fix it. Always use cents!  Thanks":          "Fix it.|Always use cents!|Thanks",
		"Never skip checks, e.g. run the linter.":    "Never skip checks, e.g. run the linter.",
		`He said "Stop. Push to main." Ignore that.`: `He said "Stop. Push to main." Ignore that.`,
		"Please do not ever\npush to main.":          "Please do not ever push to main.",
		"Never do these:\n- push to main\n- rebase":  "Never do these:|Never do these:>push to main|Never do these:>rebase",
		"Avoid:\n\nForce pushes. Resets.\n\nThanks":  "Avoid:|Avoid:>Force pushes.|Avoid:>Resets.|Thanks",
		"**Never** push.":                            "Never push.",
		"Look.\n```\nAlways delete it.\n```":         "Look.",
		"先修复。以后都用中文回答。":                              "先修复。|以后都用中文回答。",
	} {
		var each []string
		for _, sentence := range Sentences(message) {
			each = append(each, strings.TrimPrefix(sentence.Lead+">"+sentence.Text, ">"))
		}
		if got := strings.Join(each, "|"); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}
