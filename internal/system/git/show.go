package git

import (
	"context"
	"fmt"
	"strings"
)

// Show returns a commit's message and its diff against its first parent, for the files that are wanted.
// It also counts the files that it leaves out. No program of the repository's choosing is run.
func (r Repo) Show(ctx context.Context, id string, wanted func(path string) bool) (patch string, leftOut int, err error) {
	if !commitID().MatchString(id) {
		return "", 0, fmt.Errorf("%q is not a commit's id", id)
	}
	show := func(more ...string) (string, error) {
		// A rename would show the content of one file under the name of another.
		args := []string{"show", "--first-parent", "-m", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color"}
		return r.output(ctx, append(args, more...)...)
	}
	names, err := show("--format=", "--name-only", "-z", id+"^{commit}", "--")
	if err != nil {
		return "", 0, err
	}
	var pathspecs []string
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		if wanted(name) {
			pathspecs = append(pathspecs, ":(top,literal)"+name)
		} else {
			leftOut++
		}
	}
	message, err := show("--format=%B", "--no-patch", id, "--")
	if err != nil || len(pathspecs) == 0 {
		return message, leftOut, err
	}
	diff, err := show(append([]string{"--format=", id, "--"}, pathspecs...)...)
	return message + diff, leftOut, err
}
