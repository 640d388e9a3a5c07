package claude

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/text/hint"
)

func (h Host) userSettingsPath() string { return filepath.Join(h.Dir, "settings.json") }

// readUserSettings returns the file and its text, which is an empty object if there is no file.
func readUserSettings(path string) (userfile.File, jsondoc.Source, error) {
	file, err := userfile.Read(path)
	if err != nil {
		return file, "", err
	}
	settings, err := jsondoc.SourceOf(file)
	if err == nil {
		err = checkShape(settings, editedObjects, editedLists())
	}
	if err != nil {
		return file, "", hint.Add(fmt.Errorf("cannot edit %s: %w", path, err),
			"nothing was changed; fix that file (JSON allows no comments or trailing commas) and try again")
	}
	return file, settings, nil
}

// editedObjects are the objects in the settings that mull adds to.
var editedObjects = []string{"env", "hooks", "permissions"}

// editedLists returns the paths of the lists that mull adds to.
func editedLists() [][]string {
	paths := [][]string{allowPath}
	for _, event := range installedEvents {
		paths = append(paths, []string{"hooks", event})
	}
	return paths
}

func checkShape(settings jsondoc.Source, objects []string, lists [][]string) error {
	for _, name := range objects {
		if value := settings.Get(name); value.Type != gjson.Null && !value.IsObject() {
			return fmt.Errorf("%q is not an object", name)
		}
	}
	for _, path := range lists {
		if value := settings.Get(path...); value.Type != gjson.Null && !value.IsArray() {
			return fmt.Errorf("%q is not a list", strings.Join(path, "."))
		}
	}
	return nil
}

// listAt returns the texts in one of the settings' lists.
func listAt(settings jsondoc.Source, path ...string) []string {
	var entries []string
	for _, entry := range settings.Get(path...).Array() {
		entries = append(entries, entry.Str)
	}
	return entries
}

func removeFromList(settings jsondoc.Source, entry string, path ...string) jsondoc.Source {
	at := slices.Index(listAt(settings, path...), entry)
	if at < 0 {
		return settings
	}
	return settings.Remove(append(slices.Clip(path), strconv.Itoa(at))...)
}

// entryMatches compiles its pattern at each call. Every hook starts this package, and only setup comes here.
func entryMatches(pattern, entry string) bool { return regexp.MustCompile(pattern).MatchString(entry) }

// isMullHook recognises mull's hook, whatever path it was installed at.
func isMullHook(command string) bool {
	return entryMatches(`(?:^|[/\s])(?:mull-hook['"]?|mull['"]? hook)(?:\s|$)`, command)
}

// hookEntry is one command under one event. An event has a list of groups, each with a matcher and a list of commands.
type hookEntry struct {
	// group and index are its place, as parts of a path.
	group, index string
	matcher      string
	command      string
	json         string
}

// findHookEntries returns the event's entries whose command passes the test.
// The last comes first, so that removing one does not move those that follow.
func findHookEntries(settings jsondoc.Source, event string, test func(command string) bool) []hookEntry {
	var entries []hookEntry
	for groupIndex, group := range settings.Get("hooks", event).Array() {
		for index, value := range group.Get("hooks").Array() {
			entry := hookEntry{
				group:   strconv.Itoa(groupIndex),
				index:   strconv.Itoa(index),
				matcher: group.Get("matcher").Str,
				command: value.Get("command").Str,
				json:    value.Raw,
			}
			if test(entry.command) {
				entries = append(entries, entry)
			}
		}
	}
	slices.Reverse(entries)
	return entries
}

// removeHookEntries takes a group away with its last entry.
func removeHookEntries(settings jsondoc.Source, event string, entries []hookEntry) jsondoc.Source {
	for _, entry := range entries {
		if len(settings.Get("hooks", event, entry.group, "hooks").Array()) == 1 {
			settings = settings.Remove("hooks", event, entry.group)
		} else {
			settings = settings.Remove("hooks", event, entry.group, "hooks", entry.index)
		}
	}
	return settings
}

// addHookEntry adds a group with one entry. With no matcher, it runs for every tool.
func addHookEntry(settings jsondoc.Source, event, matcher string, entry jsondoc.Doc) jsondoc.Source {
	group := jsondoc.Empty
	if matcher != "" {
		group = group.Set("matcher", matcher)
	}
	return settings.Append(group.Set("hooks", []jsondoc.Doc{entry}), "hooks", event)
}
