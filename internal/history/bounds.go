package history

import (
	"fmt"
	"path"
	"slices"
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
		return bounds{}, hint.Add(fmt.Errorf("the index is not updated while the setting %s cannot be read", name), `"mull config list" names the fault`)
	}
	patterns := func(name string) (expanded []string) {
		for _, pattern := range s.settings.List(name) {
			if pattern == "~" || strings.HasPrefix(pattern, "~/") {
				pattern = s.dirs.Home + pattern[1:]
			}
			if expanded = append(expanded, path.Clean(pattern)); path.IsAbs(pattern) {
				expanded = append(expanded, project.RealPath(path.Clean(pattern)))
			}
		}
		return expanded
	}
	return bounds{patterns(config.Include), patterns(config.Exclude), int(s.settings.Number(config.RetentionDays)), s.clock.Now()}, nil
}

func (b bounds) allows(p place) bool {
	return (len(b.include) == 0 || matches(b.include, p)) && !b.excludes(p)
}

func (b bounds) excludes(p place) bool { return matches(b.exclude, p) }

// matches takes a folder to stand for all below it too, and a relative pattern to fit at any depth.
func matches(patterns []string, p place) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc([]string{p.Project, p.Root, p.Dir}, func(dir string) bool {
			if path.IsAbs(pattern) {
				return dir != "" && (strings.HasPrefix(dir+"/", pattern+"/") || doublestar.MatchUnvalidated(path.Join(pattern, "**"), dir))
			}
			return dir != "" && doublestar.MatchUnvalidated(path.Join("**", pattern, "**"), dir)
		})
	})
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
	if len(b.include)+len(b.exclude)+b.days == 0 {
		return ""
	}
	return strconv.FormatInt(keyOf(list(b.include), list(b.exclude), strconv.Itoa(b.days)), 16)
}

// Bounds stands for the settings that the index was last pruned to.
func (ix *Index) Bounds() string { return ix.meta("bounds") }

// HasBounds reports whether those are still the settings.
func (s *Store) HasBounds(prunedTo string) bool {
	b, err := s.bounds()
	return err == nil && b.fingerprint() == prunedTo
}

func (u *update) outOfBounds() bool {
	return u.meta("bounds") != u.bounds.fingerprint() || u.bounds.days > 0 && u.hasExpired()
}

func (u *update) hasExpired() bool {
	return u.number("SELECT EXISTS (SELECT 1 FROM sessions WHERE ended < ?1) OR EXISTS (SELECT 1 FROM commits WHERE time < ?1)", u.bounds.cutoff()) > 0
}

// followSettings has the sources that were passed over looked at again, if the bounds have changed.
func (u *update) followSettings() {
	if u.meta("bounds") != u.bounds.fingerprint() {
		u.exec("DELETE FROM sources WHERE session = 0 OR state = '' AND session NOT IN (SELECT key FROM sessions)")
		u.on(u.Index)
	}
}

// prune removes what the bounds do not allow.
func (u *update) prune() {
	if !u.outOfBounds() {
		return
	}
	var sessions []int64
	var key, ended int64
	var at place
	u.each("SELECT key, ended, project, root, dir FROM sessions", nil, of(&key, &ended, &at.Project, &at.Root, &at.Dir), func() {
		if ended < u.bounds.cutoff() || !u.bounds.allows(at) {
			sessions = append(sessions, key)
		}
	})
	removed := len(sessions)
	u.change(func() {
		u.removeSessions(sessions)
		for _, identity := range column[string](u.Index, "SELECT DISTINCT project FROM commits") {
			if !u.bounds.allows(place{Project: identity}) {
				removed += u.removeCommits(identity, endOfTime)
			}
		}
		removed += u.removeCommits("", u.bounds.cutoff())
		u.setMeta("bounds", u.bounds.fingerprint())
	})
	if u.report.Removed = len(sessions); removed > 0 {
		u.store.scrub(u.Index)
	}
}
