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

var boundingSettings = []string{config.Include, config.Exclude, config.RetentionDays}

// IsBounding reports whether a setting limits what history is kept.
func IsBounding(setting string) bool { return slices.Contains(boundingSettings, setting) }

// bounds reads the settings anew, since a browser may stay open for days. It refuses to guess: with the
// defaults in place of a damaged setting, an excluded project would be read.
func (s *Store) bounds() (bounds, error) {
	settings := config.Load(s.dirs)
	if name := settings.Doubtful(boundingSettings...); name != "" {
		err := fmt.Errorf("the index is not updated while the setting %s cannot be read", name)
		return bounds{}, hint.Add(err, `"mull config list" names the fault`)
	}
	return s.boundsOf(settings), nil
}

func (s *Store) boundsOf(settings config.Config) bounds {
	return bounds{
		include: s.folderPatterns(settings.List(config.Include)),
		exclude: s.folderPatterns(settings.List(config.Exclude)),
		days:    int(settings.Number(config.RetentionDays)),
		now:     s.clock.Now(),
	}
}

// only returns the bounds that one of the settings makes.
func (b bounds) only(setting string) bounds {
	switch setting {
	case config.Include:
		return bounds{include: b.include}
	case config.Exclude:
		return bounds{exclude: b.exclude}
	}
	return bounds{days: b.days, now: b.now}
}

// folderPatterns returns a setting's patterns, and each absolute one also with its links resolved.
func (s *Store) folderPatterns(folders []string) (patterns []string) {
	for _, pattern := range folders {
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

// Bounds stands for the settings by which this read hides history.
func (ix *Index) Bounds() string { return ix.view.bounds.fingerprint() }

// HasBounds reports whether those are still the settings.
func (s *Store) HasBounds(readWithin string) bool {
	b, err := s.bounds()
	return err == nil && b.fingerprint() == readWithin
}

func (u *update) haveBoundsChanged() bool { return u.meta("bounds") != u.bounds.fingerprint() }

var deleteUnusedSources = newStatement(`
	DELETE FROM sources WHERE session = 0 OR (state = '' AND session NOT IN (SELECT key FROM sessions))`)

// followBounds has the sources that were passed over looked at again, if the bounds have changed.
func (u *update) followBounds() {
	if !u.haveBoundsChanged() {
		return
	}
	u.transact(func() {
		deleteUnusedSources.run(u.Index, params{})
		u.reviseRetention()
		u.noteHidden()
		u.setMeta("bounds", u.bounds.fingerprint())
	})
}
