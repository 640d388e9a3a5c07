package plancheck

import (
	"context"
	"slices"
	"strings"

	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
)

// labelReach is how many words may come after a label, or after the last id of its list, before it no longer holds.
const labelReach = 4

var (
	// idOrLabel matches a word with all that binds it to others, so that no part of a UUID or a URL stands alone.
	idOrLabel = text.Pattern(`[\w#@=/-]+(?:\.[\w#@=/-]+)*`)
	hexID     = text.Pattern(`^(?:[0-9a-f]{7,12}|[0-9a-f]{40})$`)

	commitLabel = text.Pattern(`(?i)^(?:commit|revert|merge|git)(?:s|d|ed|ted)?$`)
	otherLabel  = text.Pattern(`(?i)^(?:session|task|lesson|seed|run|checkpoint|id|key|checksum|digest|value|blob|tree)s?$`)
	// sessionLine matches what follows a session's id in a citation.
	sessionLine = text.Pattern(`^` + emphasis + `(?::\d|,? \(?(?:at )?lines? \d)`)
)

// checkCommits verifies the commits that the plan names. Outside a repository there is nothing to ask.
func (r *Report) checkCommits(ctx context.Context, prose []string, files *tree) {
	ids := findCommits(prose)
	if len(ids) == 0 {
		return
	}
	worktree, inRepository := git.FindWorktree(project.RealPath(files.root))
	missing := map[string]bool{}
	held := map[string]bool{}
	if inRepository {
		held, _ = files.repo().Held(ctx, ids)
		found, err := worktree.MissingCommits(ctx, ids)
		if err == nil {
			missing = found
		}
	}
	for _, id := range ids {
		switch {
		case held[id]:
			r.count(&r.Commits, "")
		case missing[id] && !files.writes(ctx, id):
			r.count(&r.Commits, "commit "+id+" does not exist")
		default:
			r.Unchecked++
		}
	}
}

// findCommits returns the hexadecimal ids, but for those that the plan anywhere calls something else or marks.
func findCommits(prose []string) []string {
	var ids []string
	others := map[string]bool{}
	for _, line := range prose {
		// reach counts the words for which a label such as "session" still holds. Any other id is a commit.
		reach := 0
		previous := ""
		for _, at := range idOrLabel().FindAllStringIndex(line, -1) {
			found := line[at[0]:at[1]]
			_, after := surroundings(line, at)
			switch {
			case commitLabel().MatchString(found):
				reach = 0
			case otherLabel().MatchString(found):
				reach = labelReach
			case !looksLikeID(found, previous):
				reach--
			case reach > 0 || sessionLine().MatchString(after) || markAfter().MatchString(after):
				others[found] = true
				reach = labelReach
			case !slices.Contains(ids, found):
				ids = append(ids, found)
			}
			previous = found
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return others[id] })
}

// looksLikeID takes a plain number, or a word such as "defaced", only right after "commit".
func looksLikeID(found, previous string) bool {
	isMixed := strings.ContainsAny(found, "abcdef") && strings.ContainsAny(found, "0123456789")
	return hexID().MatchString(found) && (isMixed || strings.EqualFold(previous, "commit"))
}
