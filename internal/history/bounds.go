package history

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// bounds are the settings that limit what is kept.
type bounds struct {
	include, exclude []string
	days             int
	now              time.Time
}

// bounds refuses to guess: with the defaults in place of a damaged setting, an excluded project would be read.
func (s *Store) bounds() (bounds, error) {
	if name := s.settings.Doubtful(config.Include, config.Exclude, config.RetentionDays); name != "" {
		err := fmt.Errorf("the index is not updated while the setting %s cannot be read", name)
		return bounds{}, hint.Add(err, `"mull config list" names the fault`)
	}
	return bounds{
		include: s.folderPatterns(config.Include),
		exclude: s.folderPatterns(config.Exclude),
		days:    int(s.settings.Number(config.RetentionDays)),
		now:     s.clock.Now(),
	}, nil
}

// folderPatterns returns a setting's patterns, and each absolute one also with its links resolved.
func (s *Store) folderPatterns(setting string) (patterns []string) {
	for _, pattern := range s.settings.List(setting) {
		if pattern == "~" || strings.HasPrefix(pattern, "~/") {
			pattern = s.dirs.Home + pattern[1:]
		}
		pattern = path.Clean(pattern)
		patterns = append(patterns, pattern)
		if path.IsAbs(pattern) {
			patterns = append(patterns, project.RealPath(pattern))
		}
	}
	return patterns
}

func (b bounds) allows(p place) bool {
	included := len(b.include) == 0 || matchesPlace(b.include, p)
	return included && !b.excludes(p)
}

func (b bounds) excludes(p place) bool { return matchesPlace(b.exclude, p) }

func matchesPlace(patterns []string, p place) bool {
	for _, pattern := range patterns {
		for _, dir := range []string{p.Project, p.Root, p.Dir} {
			if dir != "" && matchesFolder(pattern, dir) {
				return true
			}
		}
	}
	return false
}

// matchesFolder takes a folder to stand for all below it too, and a relative pattern to fit at any depth.
func matchesFolder(pattern, dir string) bool {
	if !path.IsAbs(pattern) {
		return doublestar.MatchUnvalidated(path.Join("**", pattern, "**"), dir)
	}
	return strings.HasPrefix(dir+"/", pattern+"/") || doublestar.MatchUnvalidated(path.Join(pattern, "**"), dir)
}

// cutoff is in Unix milliseconds, and below every stored time if history is kept for good.
func (b bounds) cutoff() int64 {
	if b.days == 0 {
		return -1
	}
	return b.now.AddDate(0, 0, -b.days).UnixMilli()
}

func (b bounds) expired(t time.Time) bool { return millisOf(t) < b.cutoff() }

func (b bounds) fingerprint() string {
	if len(b.include) == 0 && len(b.exclude) == 0 && b.days == 0 {
		return ""
	}
	key := keyOf(listOf(b.include).String(), listOf(b.exclude).String(), strconv.Itoa(b.days))
	return strconv.FormatInt(key, 16)
}

// Bounds stands for the settings that the index was last pruned to.
func (ix *Index) Bounds() string { return ix.meta("bounds") }

// HasBounds reports whether those are still the settings.
func (s *Store) HasBounds(prunedTo string) bool {
	b, err := s.bounds()
	return err == nil && b.fingerprint() == prunedTo
}

func (u *update) haveBoundsChanged() bool { return u.Bounds() != u.bounds.fingerprint() }

func (u *update) isOutOfBounds() bool { return u.haveBoundsChanged() || u.hasExpired() }

var selectHasExpired = newQuery[bool](`
	SELECT EXISTS (SELECT 1 FROM sessions WHERE project = :scope AND ended < :cutoff)
		OR EXISTS (SELECT 1 FROM commits WHERE project = :scope AND time < :cutoff)`)

// hasExpired looks at every project, unless the update is narrow.
func (u *update) hasExpired() bool {
	if u.bounds.days == 0 {
		return false
	}
	scope := Scope{Project: u.Project, All: !u.narrow}
	return selectHasExpired.one(u.Index, params{"scope": scope.only(), "cutoff": u.bounds.cutoff()})
}

var deleteUnusedSources = newStatement(`
	DELETE FROM sources WHERE session = 0 OR (state = '' AND session NOT IN (SELECT key FROM sessions))`)

// reconsiderSources has those that were passed over looked at again, if the bounds have changed.
func (u *update) reconsiderSources() {
	if u.haveBoundsChanged() {
		deleteUnusedSources.run(u.Index, params{})
	}
}

type sessionExtent struct {
	Key, Ended int64
	place
}

var (
	selectSessionExtents = newQuery[sessionExtent]("SELECT key, ended, project, root, dir FROM sessions")
	selectLoggedProjects = newQuery[string]("SELECT DISTINCT project FROM commits")
)

// prune removes what the bounds do not allow.
func (u *update) prune() {
	if !u.isOutOfBounds() {
		return
	}
	var sessions []int64
	selectSessionExtents.each(u.Index, params{}, func(s sessionExtent) {
		if s.Ended < u.bounds.cutoff() || !u.bounds.allows(s.place) {
			sessions = append(sessions, s.Key)
		}
	})
	commits := 0
	u.transact(func() {
		u.removeSessions(sessions)
		for _, identity := range selectLoggedProjects.all(u.Index, params{}) {
			if !u.bounds.allows(place{Project: identity}) {
				commits += u.removeCommits(Scope{Project: identity}, endOfTime)
			}
		}
		commits += u.removeCommits(Scope{All: true}, u.bounds.cutoff())
		u.setMeta("bounds", u.bounds.fingerprint())
	})
	u.report.Removed = len(sessions)
	if len(sessions)+commits > 0 {
		u.store.scrub(u.Index)
	}
}
