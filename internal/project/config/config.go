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

// modelChosenField, in the same file, records that the agent's model was set to its default through mull.
// The shared file spells out every default, so that alone is no choice either.
const modelChosenField = "model_chosen"

// Config is a snapshot of the settings in force.
type Config struct {
	dirs Dirs
	// values has the valid values that were found in the files, and faulty the names of the others.
	values map[string]string
	faulty map[string]bool
	// projects has, by a project's identity, the settings that differ there.
	projects gjson.Result
	// unreadable is set if mull's own file cannot be read.
	unreadable bool
	// Problems name the files and values that were passed over.
	Problems []error
	// SkipUnconfirmed is set when the store says to skip permissions and mull was never told to.
	SkipUnconfirmed bool
}

// Load reads both files. Whatever is missing or damaged takes its default.
func Load(dirs Dirs) Config {
	c := Config{dirs: dirs, values: map[string]string{}, faulty: map[string]bool{}}
	sharedDoc, sharedErr := read(c.sharedPath())
	ownDoc, ownErr := read(c.OwnPath())
	for _, err := range []error{sharedErr, ownErr} {
		if err != nil {
			c.Problems = append(c.Problems, hint.Add(err, "defaults apply until you fix or remove that file"))
		}
	}
	c.unreadable = ownErr != nil

	for _, setting := range Settings {
		if setting.shared {
			c.take(setting, sharedDoc.Get(setting.Name))
		} else {
			c.take(setting, ownDoc.Get(setting.Name))
		}
	}
	for action, keys := range ownDoc.Get("keys").Map() {
		c.take(Setting{Name: KeyPrefix + action, parse: oneLine}, keys)
	}
	c.projects = ownDoc.Get(projectsField)
	if c.Bool(SkipPermissions) && ownDoc.Get(confirmedField).Type != gjson.True {
		c.values[SkipPermissions] = "false"
		c.SkipUnconfirmed = true
	}
	if c.values[Model] == defaultModel && ownDoc.Get(modelChosenField).Type != gjson.True {
		delete(c.values, Model)
	}
	return c
}

// take checks a value from a file, and keeps either it or the problem with it.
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
	if stored.IsObject() {
		err = fmt.Errorf("%s cannot be an object", setting.Name)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", c.pathOf(setting), err)
		err = hint.Add(err, "the default applies until you run: mull config set %s VALUE", setting.Name)
		c.Problems = append(c.Problems, err)
		c.faulty[setting.Name] = true
		return
	}
	if number, ok := typed.(float64); ok {
		c.values[setting.Name] = strconv.FormatFloat(number, 'f', -1, 64) // Sprint would write 1e+06.
	} else {
		c.values[setting.Name] = fmt.Sprint(typed)
	}
}

// clone returns a snapshot that can be changed without touching this one.
func (c Config) clone() Config {
	c.values = maps.Clone(c.values)
	c.faulty = maps.Clone(c.faulty)
	c.Problems = slices.Clone(c.Problems)
	return c
}

// OwnPath is the file of the settings that cc-reflection does not share.
func (c Config) OwnPath() string { return filepath.Join(c.dirs.Config, "config.json") }

func (c Config) sharedPath() string { return filepath.Join(c.dirs.Store, "config.json") }

func (c Config) pathOf(setting Setting) string {
	if setting.shared {
		return c.sharedPath()
	}
	return c.OwnPath()
}

const maxFileSize safefile.Limit = safefile.MB

// read takes a blank or missing file as an empty object.
func read(path string) (jsondoc.Doc, error) {
	data, err := maxFileSize.Read(path)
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

// Chosen reports whether the user has set a setting, as opposed to leaving it at its default.
func (c Config) Chosen(name string) bool {
	_, isSet := c.values[name]
	return isSet
}

// Bool returns a true-or-false setting.
func (c Config) Bool(name string) bool { return c.Get(name) == "true" }

// Number returns a numeric setting.
func (c Config) Number(name string) float64 {
	n, _ := strconv.ParseFloat(c.Get(name), 64)
	return n
}

// List returns a setting that holds folders or commands.
func (c Config) List(name string) []string {
	setting, _ := Lookup(name)
	parsed, _ := setting.Parse(c.Get(name))
	paths, _ := parsed.(pathList)
	return paths
}

// ASCII reports whether screens keep to it. Where no locale is set, as in most containers, Unicode is assumed.
func (c Config) ASCII() bool {
	if icons := c.Get(Icons); icons != "auto" {
		return icons == "ascii"
	}
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "utf")
	return os.Getenv("TERM") == "linux" || !strings.Contains(strings.ToLower(locale), "utf")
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
	c = c.clone()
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

// HooksDisabled reports whether MULL_DISABLE silences the hooks.
func HooksDisabled() bool {
	return !slices.Contains([]string{"", "0", "false"}, os.Getenv("MULL_DISABLE"))
}
