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
	counted := tallyReplay(tasks, []gjson.Result{{}, first, first, first})
	testkit.Equal(t, "row", counted.cells(), "4\t3\t2\t1\t0.667\t0.500\t1.000\t1.000")
	testkit.Equal(t, "pooled", counted.plus(counted).cells(), "8\t6\t4\t2\t0.667\t0.500\t1.000\t1.000")
}
