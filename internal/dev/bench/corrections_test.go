package main

import (
	"strings"
	"testing"

	"mull/internal/dev/testkit"
)

func TestCorrectionsAreScoredByLine(t *testing.T) {
	var labels []label
	for line, name := range strings.Fields("correction other failure unsure correction correction other") {
		labels = append(labels, label{message{Session: "a", Line: line}, name})
	}
	signals := []message{{"u0", "a", 0}, {"u1", "a", 1}, {"u2", "a", 2}, {"u3", "a", 3}, {"u4", "b", 4}}
	testkit.Equal(t, "row", tallyCorrections(labels, signals).cells(), "5\t1\t2\t1\t0.50\t0.33\t0.40")
}

func TestAProjectsOwnLabelsAreScoredByUUID(t *testing.T) {
	h := testkit.NewHome(t, "mull")
	h.Write("shop/labels.json", `{"messages": {"correction": ["a", "b"], "other": ["c"], "unsure": ["d"]}}`)
	labels, err := bench{corpus: h.Path("shop")}.readLabels()
	h.Must(err)
	counted := tallyCorrections(labels, []message{{"a", "s", 1}, {"d", "s", 2}})
	testkit.Equal(t, "tally", counted, correctionTally{messages: 3, found: 1, missed: 1})
	testkit.Equal(t, "pooled", counted.plus(counted), correctionTally{messages: 6, found: 2, missed: 2})
}
