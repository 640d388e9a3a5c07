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
