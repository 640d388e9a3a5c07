// Package hookfile edits the "hooks" object that Claude Code and Codex both keep in a JSON file.
package hookfile

import (
	"regexp"
	"slices"
	"strconv"

	"mull/internal/files/jsondoc"
)

// IsMulls recognises mull's hook, whatever path it was installed at.
func IsMulls(command string) bool {
	return regexp.MustCompile(`(?:^|[/\s])(?:mull-hook['"]?|mull['"]? hook)(?:\s|$)`).MatchString(command)
}

// Entry is one command under one event. An event has a list of groups, each with a matcher and a list of commands.
type Entry struct {
	// Group and Index are its place, as parts of a path.
	Group, Index string
	Matcher      string
	Command      string
	JSON         string
}

// Find returns the event's entries whose command passes the test.
// The last comes first, so that removing one does not move those that follow.
func Find(settings jsondoc.Source, event string, test func(command string) bool) []Entry {
	var entries []Entry
	for groupIndex, group := range settings.Get("hooks", event).Array() {
		for index, value := range group.Get("hooks").Array() {
			entry := Entry{
				Group:   strconv.Itoa(groupIndex),
				Index:   strconv.Itoa(index),
				Matcher: group.Get("matcher").Str,
				Command: value.Get("command").Str,
				JSON:    value.Raw,
			}
			if test(entry.Command) {
				entries = append(entries, entry)
			}
		}
	}
	slices.Reverse(entries)
	return entries
}

// Remove takes a group away with its last entry.
func Remove(settings jsondoc.Source, event string, entries []Entry) jsondoc.Source {
	for _, entry := range entries {
		if len(settings.Get("hooks", event, entry.Group, "hooks").Array()) == 1 {
			settings = settings.Remove("hooks", event, entry.Group)
		} else {
			settings = settings.Remove("hooks", event, entry.Group, "hooks", entry.Index)
		}
	}
	return settings
}

// Add adds a group with one entry. With no matcher, it runs for every tool.
func Add(settings jsondoc.Source, event, matcher string, entry jsondoc.Doc) jsondoc.Source {
	group := jsondoc.Empty
	if matcher != "" {
		group = group.Set("matcher", matcher)
	}
	return settings.Append(group.Set("hooks", []jsondoc.Doc{entry}), "hooks", event)
}
