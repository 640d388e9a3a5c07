package config

import (
	"slices"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
)

const projectsField = "projects"

// PerProjectNames are the settings of which a project may have its own value.
var PerProjectNames = []string{Recall, AllowCommands, AllowFolders}

// PerProject reports whether a setting is one of them.
func PerProject(name string) bool { return slices.Contains(PerProjectNames, name) }

// In returns the settings as they are in one project.
func (c Config) In(identity string) Config {
	for _, name := range PerProjectNames {
		stored := c.projects.Get(gjson.Escape(identity) + "." + name)
		if stored.Exists() && !c.faulty[name] {
			setting, _ := Lookup(name)
			c = c.clone()
			c.take(setting, stored)
		}
	}
	return c
}

// SaveIn is Save for one project.
func (c Config) SaveIn(identity string, setting Setting, value string) error {
	typed, err := setting.Parse(value)
	if err != nil {
		return err
	}
	return c.ChangeOwn(projectsField, func(projects gjson.Result) any {
		all := jsondoc.Empty
		if projects.IsObject() {
			all = jsondoc.Doc(projects.Raw)
		}
		return all.Set(gjson.Escape(identity)+"."+setting.Name, typed)
	})
}
