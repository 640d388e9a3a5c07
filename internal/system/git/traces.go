package git

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Ignored returns those of the paths that git ignores, as a file or as a folder. They need not exist.
func (r Repo) Ignored(ctx context.Context, paths []string) map[string]bool {
	ignored := map[string]bool{}
	for _, path := range paths {
		// Each is asked for alone, since git gives up at a path that lies in a submodule or behind a link.
		input := "./" + path + "\x00./" + path + "/\x00"
		_, err := r.outputFor(ctx, input, "check-ignore", "--no-index", "-z", "--stdin")
		ignored[path] = err == nil
	}
	return ignored
}

// WhenAdded returns when a commit last brought a line into a file. It is zero if that is not known,
// as for the first commit, which in a shallow clone has all that came before it.
func (r Repo) WhenAdded(ctx context.Context, path, line string) time.Time {
	out, _ := r.output(ctx, "log", "-1", "--no-textconv", "--no-show-signature", "--format=%at %p", "-S"+line, "--", path)
	stamp, parents, _ := strings.Cut(strings.TrimSpace(out), " ")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil || parents == "" {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// Deleted returns the files that recent commits have removed or moved away.
func (r Repo) Deleted(ctx context.Context) []string {
	out, _ := r.output(ctx, "log", "--max-count=200", "--diff-filter=D", "--no-renames", "--name-only", "--format=", "-z")
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 || r == '\n' })
}
