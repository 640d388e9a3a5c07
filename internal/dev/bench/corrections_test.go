package main

import (
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	var labels []label
	for line, name := range strings.Fields("correction other failure unsure correction correction other") {
		labels = append(labels, label{message{"a", line}, name})
	}
	got := score(labels, []message{{"a", 0}, {"a", 1}, {"a", 2}, {"a", 3}, {"b", 4}})
	for _, want := range []string{"5 labelled messages: 1 found, 2 missed, 1 false", "precision 0.50, recall 0.33, F1 0.40"} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
