package main

import (
	"testing"

	"github.com/tidwall/gjson"

	"mull/internal/dev/testkit"
)

func TestTheReplayIgnoresTheMostEditedFiles(t *testing.T) {
	h := testkit.NewHome(t, "mull")
	const hot = "edit a.go\nedit b.go\nedit c.go\n"
	h.Session("one", 0, "> one two three four five\n"+hot+"edit d.go\nedit e.go\n! not found\n> too short\nedit e.go\n"+
		"> the same file is edited\n"+hot+"edit d.go\n> only hot files are shared\n"+hot+"edit e.go\n> nothing is edited for this")
	tasks, err := readTasks(h.Dir)
	h.Must(err)
	first := gjson.Parse(`{"uuid": "` + tasks[0].uuid + `", "files": ["d.go", "e.go"]}`)
	testkit.Contains(t, scoreReplay(tasks, []gjson.Result{{}, first, first, first}), "4 tasks, 3 with edits", "coverage 0.667, precision 0.500 (1.000 by", "spoke on 1.000")
}
