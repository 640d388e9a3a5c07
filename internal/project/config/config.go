// Package config reads and changes mull's settings, hiding that they live in two
// files. A file that cannot be read is reported and never overwritten.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

// confirmedField, in mull's own file, records that skip_permissions was turned on
// through mull. cc-reflection writes true by default, so that alone is no choice.
const confirmedField = "skip_permissions_confirmed"

// Config is a snapshot of the settings in force.
type Config struct {
	dirs   Dirs
	values map[string]string // valid values found in the files
	faulty map[string]bool
	// projects has, by a project's identity, the settings that differ there.
	projects gjson.Result
	// unreadable is set if mull's own file is.
	unreadable bool
	// Problems name the files and values that were passed over.
	Problems []error
	// SkipUnconfirmed is set when the store says to skip permissions and mull was never told to.
	SkipUnconfirmed bool
}

// Load reads both files. Whatever is missing or damaged takes its default.
func Load(dirs Dirs) Config {
	c := Config{dirs: dirs, values: map[string]string{}, faulty: map[string]bool{}}
	docs := map[bool]jsondoc.Doc{}
	for _, shared := range []bool{true, false} {
		doc, err := read(c.file(shared))
		if err != nil {
			c.Problems = append(c.Problems, hint.Add(err, "defaults apply until you fix or remove that file"))
			c.unreadable = c.unreadable || !shared
		}
		docs[shared] = doc
	}
	for _, setting := range Settings {
		c.take(setting, docs[setting.shared].Get(setting.Name))
	}
	for action, keys := range docs[false].Get("keys").Map() {
		c.take(Setting{Name: KeyPrefix + action, parse: oneLine}, keys)
	}
	if c.projects = docs[false].Get(projectsField); c.Bool(SkipPermissions) && docs[false].Get(confirmedField).Type != gjson.True {
		c.values[SkipPermissions], c.SkipUnconfirmed = "false", true
	}
	return c
}

func (c *Config) take(setting Setting, stored gjson.Result) {
	if stored.Type == gjson.Null {
		return
	}
	value := stored.String()
	if stored.IsArray() && strings.HasPrefix(setting.Name, KeyPrefix) {
		value = ""
		for _, key := range stored.Array() {
			value += key.String() + " "
		}
	}
	typed, err := setting.Parse(value)
	if err != nil {
		c.faulty[setting.Name] = true
		c.Problems = append(c.Problems, hint.Add(fmt.Errorf("%s: %w", c.file(setting.shared), err),
			"the default applies until you run: mull config set %s VALUE", setting.Name))
		return
	}
	c.values[setting.Name] = fmt.Sprint(typed)
	if number, ok := typed.(float64); ok {
		c.values[setting.Name] = strconv.FormatFloat(number, 'f', -1, 64)
	}
}

func (c Config) file(shared bool) string {
	if shared {
		return filepath.Join(c.dirs.Store, "config.json")
	}
	return filepath.Join(c.dirs.Config, "config.json")
}

func read(path string) (jsondoc.Doc, error) {
	data, err := safefile.Read(path, safefile.MB)
	var doc jsondoc.Doc
	if err == nil {
		doc, err = jsondoc.Parse(data)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, jsondoc.ErrBlank):
		return jsondoc.Empty, nil
	case err != nil:
		return jsondoc.Empty, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return doc, nil
}

// Get returns a setting's value as text.
func (c Config) Get(name string) string {
	if value, ok := c.values[name]; ok {
		return value
	}
	setting, _ := Lookup(name)
	return setting.Default
}

// Bool returns a true-or-false setting.
func (c Config) Bool(name string) bool { return c.Get(name) == "true" }

// Number returns a numeric setting.
func (c Config) Number(name string) float64 {
	n, _ := strconv.ParseFloat(c.Get(name), 64)
	return n
}

// List returns a setting that holds folders.
func (c Config) List(name string) []string {
	parsed, _ := folders(c.Get(name))
	paths, _ := parsed.(pathList)
	return paths
}

// ASCII reports whether screens keep to it. Where no locale is set, as in most containers, Unicode is assumed.
func (c Config) ASCII() bool {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "utf"))
	return c.Get(Icons) == "ascii" || c.Get(Icons) == "auto" && (os.Getenv("TERM") == "linux" || !strings.Contains(locale, "utf"))
}

// Doubtful returns the first of mull's own settings that the user may have set to something that could not be read.
func (c Config) Doubtful(names ...string) string {
	for _, name := range names {
		if c.unreadable || c.faulty[name] {
			return name
		}
	}
	return ""
}

// Keys returns the remapped actions, each with its keys separated by spaces.
func (c Config) Keys() map[string]string {
	keys := map[string]string{}
	for name, value := range c.values {
		if action, ok := strings.CutPrefix(name, KeyPrefix); ok && value != "" {
			keys[action] = value
		}
	}
	return keys
}

// Next returns the value that follows the current one in the setting's cycle.
// A value outside the cycle is followed by the default.
func (c Config) Next(name string) string {
	setting, _ := Lookup(name)
	choices := setting.Choices
	if custom := c.Get(CustomModel); name == Model && custom != "" && !slices.Contains(choices, custom) {
		choices = append(slices.Clone(choices), custom)
	}
	at := slices.Index(choices, c.Get(name))
	if at < 0 || c.faulty[name] {
		return setting.Default
	}
	return choices[(at+1)%len(choices)]
}

// With returns a snapshot in which one setting differs. Nothing is saved.
func (c Config) With(name, value string) Config {
	previousModel := c.Get(Model)
	c.values, c.faulty = maps.Clone(c.values), maps.Clone(c.faulty)
	c.values[name] = value
	delete(c.faulty, name)
	if name == Model && !slices.Contains(models, previousModel) {
		c.values[CustomModel] = previousModel
	}
	if name == SkipPermissions {
		c.SkipUnconfirmed = false
	}
	return c
}

// Save checks one value and writes it, leaving the rest of its file as it is on disk now.
func (c Config) Save(name, value string) error {
	setting, err := Lookup(name)
	if err != nil {
		return err
	}
	typed, err := setting.Parse(value)
	if err != nil {
		return err
	}
	if previous := Load(c.dirs).Get(Model); setting.Name == Model && !slices.Contains(models, previous) {
		// A convenience only: it must not stop the change that was asked for.
		_ = c.write(false, CustomModel, previous)
	}
	if err := c.write(setting.shared, setting.Name, typed); err != nil || setting.Name != SkipPermissions {
		return err
	}
	return c.write(false, confirmedField, typed)
}

func (c Config) write(shared bool, field string, value any) error {
	return c.change(shared, field, func(gjson.Result) any { return value })
}

// Own returns a field of mull's own file that is no simple setting, as it is on disk now, and that file's path.
func (c Config) Own(field string) (value gjson.Result, path string, err error) {
	doc, err := read(c.file(false))
	return doc.Get(field), c.file(false), err
}

// ChangeOwn replaces such a field.
func (c Config) ChangeOwn(field string, replace func(gjson.Result) any) error {
	return c.change(false, field, replace)
}

func (c Config) change(shared bool, field string, replace func(gjson.Result) any) error {
	path := c.file(shared)
	return safefile.Locked(filepath.Join(filepath.Dir(path), ".config.lock"), func() error {
		doc, err := read(path)
		if err != nil {
			return hint.Add(err, "nothing was changed; fix or remove that file")
		}
		if keys := doc.Get("keys"); strings.HasPrefix(field, KeyPrefix) && keys.Exists() && !keys.IsObject() {
			return hint.Add(fmt.Errorf(`%s: "keys" is not an object`, path), "nothing was changed; fix or remove that field")
		}
		value := replace(doc.Get(field))
		if !shared {
			return safefile.Write(path, append(jsondoc.Indent(doc.Set(field, value)), '\n'))
		}
		return safefile.Write(path, jsondoc.Indent(withSharedDefaults(doc).Set(field, value)))
	})
}

// withSharedDefaults spells out what is absent, because cc-reflection's defaults
// differ: to it, no skip_permissions means true.
func withSharedDefaults(doc jsondoc.Doc) jsondoc.Doc {
	for _, setting := range Settings {
		if setting.shared && !doc.Get(setting.Name).Exists() {
			typed, _ := setting.Parse(setting.Default)
			doc = doc.Set(setting.Name, typed)
		}
	}
	return doc
}

// HooksDisabled reports whether MULL_DISABLE silences the hooks.
func HooksDisabled() bool {
	return !slices.Contains([]string{"", "0", "false"}, os.Getenv("MULL_DISABLE"))
}
