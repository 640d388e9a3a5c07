package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mull/internal/lessons"
	"mull/internal/text"
)

// formatDraft is a format whose Source is being improved, with the reason for each change.
type formatDraft struct {
	format  lessons.Format
	reasons []string
}

// resize makes room for the active lessons that a section's limits keep out.
func (d *formatDraft) resize(section lessons.Section, active []lessons.Lesson, now time.Time) {
	const mostBullets, longestDays, month = 12, 180, 30
	var current, agedOut, oldest int
	for _, l := range active {
		age := int(now.Sub(l.Evidenced().Time()).Hours()/24) + 1
		if !section.Stale(l, now) {
			current++
		} else if age <= longestDays {
			agedOut++
			oldest = max(oldest, age)
		}
	}
	bullets := min(current, mostBullets)
	if bullets > section.MaxBullets && section.MaxBullets > 0 {
		reason := fmt.Sprintf("%s has %d current lessons, and briefs %d.", section.Name, current, section.MaxBullets)
		d.set(section.BulletsLine, strconv.Itoa(bullets), reason)
	}
	hasRoom := current < section.MaxBullets
	if hasRoom && agedOut > current && !section.Plays(lessons.OpenWork) {
		months := (oldest + month - 1) / month
		reason := fmt.Sprintf("%s has room, but %s aged out of it.", section.Name, text.Count(agedOut, "lesson"))
		d.set(section.RecencyLine, fmt.Sprint(months*month, "d"), reason)
	}
}

var settingValue = text.Pattern(`(?i)((?:max.bullets|recency)["']?: *)[^#\n]*?( +#.*)?\n?$`)

// set replaces the value of the setting on a line, and keeps its comment. The line is 0 if there is no such setting.
func (d *formatDraft) set(line int, value, reason string) {
	lines := slices.Collect(strings.Lines(d.format.Source))
	// A section on one line, in braces, has no line to itself for a setting.
	if line == 0 || strings.Contains(lines[line-1], "{") {
		return
	}
	lines[line-1] = settingValue().ReplaceAllString(lines[line-1], "${1}"+value+"${2}\n")
	d.format.Source = strings.Join(lines, "")
	d.reasons = append(d.reasons, reason)
}
