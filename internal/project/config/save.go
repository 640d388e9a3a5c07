package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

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
	if !setting.shared {
		return c.saveOwn(setting.Name, typed)
	}
	if setting.Name == Model {
		c.rememberCustomModel()
	}
	if err := c.saveShared(setting.Name, typed); err != nil {
		return err
	}
	if setting.Name == SkipPermissions {
		return c.saveOwn(confirmedField, typed)
	}
	if setting.Name == Model && typed == defaultModel {
		return c.saveOwn(modelChosenField, true)
	}
	return nil
}

// rememberCustomModel keeps the model that is being left in the browser's cycle.
func (c Config) rememberCustomModel() {
	if current := Load(c.dirs).Get(Model); !slices.Contains(models, current) {
		_ = c.saveOwn(CustomModel, current) // It is a convenience, and must not stop the change that was asked for.
	}
}

// Own returns a field of mull's own file that is no simple setting, as it is on disk now, and that file's path.
func (c Config) Own(field string) (value gjson.Result, path string, err error) {
	doc, err := read(c.OwnPath())
	return doc.Get(field), c.OwnPath(), err
}

// ChangeOwn replaces a field of mull's own file, given its value on disk now.
func (c Config) ChangeOwn(field string, replace func(gjson.Result) any) error {
	return editFile(c.OwnPath(), func(doc jsondoc.Doc) ([]byte, error) {
		keys := doc.Get("keys")
		if strings.HasPrefix(field, KeyPrefix) && keys.Exists() && !keys.IsObject() {
			err := fmt.Errorf(`%s: "keys" is not an object`, c.OwnPath())
			return nil, hint.Add(err, "nothing was changed; fix or remove that field")
		}
		edited := doc.Set(field, replace(doc.Get(field)))
		return append(jsondoc.Indent(edited), '\n'), nil
	})
}

func (c Config) saveOwn(field string, value any) error {
	return c.ChangeOwn(field, func(gjson.Result) any { return value })
}

// saveShared writes the file as cc-reflection does, with no final newline.
func (c Config) saveShared(field string, value any) error {
	return editFile(c.sharedPath(), func(doc jsondoc.Doc) ([]byte, error) {
		return jsondoc.Indent(withSharedDefaults(doc).Set(field, value)), nil
	})
}

// editFile holds a lock from reading to writing, since the browser and a command may both be saving.
func editFile(path string, edit func(jsondoc.Doc) ([]byte, error)) error {
	return safefile.Locked(filepath.Join(filepath.Dir(path), ".config.lock"), func() error {
		doc, err := read(path)
		if err != nil {
			return hint.Add(err, "nothing was changed; fix or remove that file")
		}
		data, err := edit(doc)
		if err != nil {
			return err
		}
		return maxFileSize.Write(path, data)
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
