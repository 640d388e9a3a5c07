package config

import (
	"fmt"
	"slices"

	"mull/internal/text/hint"
)

// otherFields are those in mull's own file that are no settings.
var otherFields = []string{"keys", projectsField, TuneTargets, confirmedField, modelChosenField}

// Unread returns an error for each field in mull's own file that has no effect, such as one with a typing slip.
// Load says nothing of these, since a newer mull may have written them.
func (c Config) Unread() []error {
	doc, _ := read(c.OwnPath())
	var unread []error
	for _, field := range doc.Get("@keys").Array() {
		name := field.Str
		setting, err := Lookup(name)
		if slices.Contains(otherFields, name) || (setting.Name == name && !setting.shared) {
			continue
		}
		next := hint.Of(err)
		if err == nil {
			next = fmt.Sprintf("remove it, and run: mull config set %s VALUE", setting.Name)
		}
		unread = append(unread, hint.Add(fmt.Errorf("%s has %q, which mull does not read", c.OwnPath(), name), "%s", next))
	}
	return unread
}
