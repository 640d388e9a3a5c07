package whose

import (
	"context"
	"slices"

	"mull/internal/system/parallel"
)

// Session is one whose folder is gone.
type Session struct {
	Dir string
	Clues
}

// Judge returns the repository of each session, or "" where it is unsure.
func Judge(ctx context.Context, sessions []Session, identities []string) []string {
	var commits []string
	for _, s := range sessions {
		commits = append(commits, s.Commits...)
	}
	repositories := parallel.Map(identities, func(identity string) *repository {
		return describe(ctx, identity, commits)
	})
	return judgeAll(sessions, repositories)
}

func judgeAll(sessions []Session, repositories []*repository) []string {
	own := make([]*repository, len(sessions))
	inFolder := map[string][]*repository{}
	for i, s := range sessions {
		own[i] = judge(s, repositories)
		if own[i] != nil && !slices.Contains(inFolder[s.Dir], own[i]) {
			inFolder[s.Dir] = append(inFolder[s.Dir], own[i])
		}
	}
	verdicts := make([]string, len(sessions))
	for i, s := range sessions {
		neighbours := inFolder[s.Dir]
		switch {
		case own[i] != nil:
			verdicts[i] = own[i].path
		case len(neighbours) == 1 && neighbours[0].mayTakeNeighbour(s, repositories):
			verdicts[i] = neighbours[0].path
		}
	}
	return verdicts
}

// test says whether a repository fits one kind of clue.
type test func(*repository, Session) bool

func passing(repositories []*repository, s Session, fits test) []*repository {
	return slices.DeleteFunc(slices.Clone(repositories), func(r *repository) bool { return !fits(r, s) })
}

// judge narrows the repositories down by each kind of clue that any of them fits. The name only breaks a tie.
func judge(s Session, repositories []*repository) *repository {
	if listing := passing(repositories, s, (*repository).listsWorktree); len(listing) == 1 {
		return listing[0]
	}
	left := passing(repositories, s, func(r *repository, s Session) bool { return !r.hasOtherRemotes(s) })
	isProven := false
	for _, proof := range []test{(*repository).hasCommit, (*repository).hasRemote} {
		if len(passing(repositories, s, proof)) > 0 {
			left = passing(left, s, proof)
			isProven = true
		}
	}
	rivals := left
	for _, sign := range []test{(*repository).hasBranch, (*repository).hasFiles} {
		if len(passing(rivals, s, sign)) > 0 {
			left = passing(left, s, sign)
		}
	}
	if len(left) > 1 {
		left = passing(left, s, (*repository).isNamedBy)
	}
	if len(left) == 1 && (isProven || left[0].hasEnoughSigns(s)) {
		return left[0]
	}
	return nil
}

func (r *repository) hasEnoughSigns(s Session) bool {
	signs := 0
	for _, holds := range []bool{r.hasBranch(s), r.hasFiles(s), r.isNamedBy(s)} {
		if holds {
			signs++
		}
	}
	return !r.lacksFiles(s) && (signs >= 2 || r.hasRareBranch(s) || r.hasManyFiles(s))
}

// mayTakeNeighbour is for a session in a folder whose other sessions are the repository's. That is one sign,
// since a folder may serve one repository after another, so it takes a second and nothing that speaks against it.
func (r *repository) mayTakeNeighbour(s Session, repositories []*repository) bool {
	for _, clue := range []test{(*repository).hasCommit, (*repository).hasRemote, (*repository).hasBranch, (*repository).hasFiles} {
		if !clue(r, s) && len(passing(repositories, s, clue)) > 0 {
			return false
		}
	}
	hasSign := r.isNamedBy(s) || r.hasBranch(s) || r.hasFiles(s)
	return hasSign && !r.lacksFiles(s) && !r.hasOtherRemotes(s)
}
