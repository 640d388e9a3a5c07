package plancheck

import (
	"context"
	"strings"
)

// explainsAbsence reports whether the project itself accounts for a path that is not there: git ignores
// it, or the source writes its name. Nothing accounts for lines, since nobody can have read them.
func (t *tree) explainsAbsence(ctx context.Context, ref reference) bool {
	if len(ref.ranges) > 0 {
		return false
	}
	name := t.relative(ref.path)
	if t.repo().Ignored(ctx, []string{name})[name] {
		return true
	}
	// A folder's bare name is too common a word to count outside quotes.
	if strings.ContainsAny(name, "./") && t.writes(ctx, name) {
		return true
	}
	return t.joinsFromStrings(ctx, name)
}

// joinsFromStrings reports whether each part of a path is a string in the source, as in Join("logs", "a.txt").
// That does not count below one of the project's own folders, where it would excuse a misplaced file.
func (t *tree) joinsFromStrings(ctx context.Context, name string) bool {
	folder, _ := firstFolder(name)
	if t.isFolder(folder) && !strings.HasPrefix(folder, ".") {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if !t.writesString(ctx, part) {
			return false
		}
	}
	return true
}

func (t *tree) writesString(ctx context.Context, s string) bool {
	return t.writes(ctx, `"`+s+`"`, `'`+s+`'`)
}

func (t *tree) writes(ctx context.Context, spellings ...string) bool {
	found, _ := t.repo().SourceHas(ctx, spellings...)
	return found
}
