package setup

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/host/hosts"
	"mull/internal/text/hint"
)

// record is what setup remembers about one configuration folder of a host.
// The host's own fields lie beside these, in the same JSON object.
type record struct {
	Folder string `json:"folder"`
	// Installed maps each file that is wholly mull's to the hash of what was written.
	Installed map[string]string `json:"skills"`
	// Displaced maps such a file to where the user's own earlier one was moved.
	Displaced map[string]string `json:"displaced"`
	// KeepOldTool is set once the user has declined to unhook cc-reflection.
	KeepOldTool bool `json:"keep_cc_reflection"`

	// hostFields is what the host wants kept now.
	hostFields jsondoc.Doc
}

func (m Machine) recordPath() string { return m.Dirs.Paths().SetupRecord(m.site().Dir) }

// IsSetUp reports whether setup has been run, and not undone.
func (m Machine) IsSetUp() bool { return hosts.IsSetUp(m.Dirs, m.host()) }

// planFromRecord returns an empty plan that knows what the last setup did.
func (m Machine) planFromRecord() (*Plan, error) {
	p := m.emptyPlan()
	p.record = record{hostFields: jsondoc.Empty}
	if err := p.LastRecord(&p.record); err != nil {
		return nil, err
	}
	if p.record.Installed == nil {
		p.record.Installed = map[string]string{}
	}
	if p.record.Displaced == nil {
		p.record.Displaced = map[string]string{}
	}
	return p, nil
}

// LastRecord decodes the record that the last setup saved, if there is one.
func (p *Plan) LastRecord(into any) error {
	if err := jsondoc.ReadFile(p.machine.recordPath(), into); err != nil {
		return hint.Add(err, "remove it; earlier settings are in %s", p.machine.BackupsDir())
	}
	return nil
}

// KeepRecord takes the host's fields of the record.
func (p *Plan) KeepRecord(fields any) { p.record.hostFields = jsondoc.Doc(jsondoc.Marshal(fields)) }

func (p *Plan) saveRecord() error {
	whole := p.record.hostFields
	ownFields := gjson.ParseBytes(jsondoc.Marshal(p.record))
	for name, value := range ownFields.ForEach {
		whole = whole.SetField(name.Str, jsondoc.Doc(value.Raw))
	}
	data := jsondoc.Indent(whole)
	path := p.machine.recordPath()
	if saved, _ := jsondoc.MaxFileSize.Read(path); bytes.Equal(saved, data) {
		return nil
	}
	return jsondoc.MaxFileSize.Write(path, data)
}

// otherFolders returns the host's folders, besides this one, that mull is set up in.
func (m Machine) otherFolders() []string {
	var folders []string
	for _, path := range m.Dirs.Paths().SetupRecords() {
		var other record
		isAHosts := slices.ContainsFunc(hosts.Names(), func(name string) bool { return path == m.In(name).recordPath() })
		if !isAHosts && jsondoc.ReadFile(path, &other) == nil {
			folders = append(folders, other.Folder)
		}
	}
	return folders
}
