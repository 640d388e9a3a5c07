package setup

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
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

	// file is the record as it was read, and hostFields is what the host wants kept now.
	file       userfile.File
	hostFields jsondoc.Doc
}

func (m Machine) recordPath() string { return m.Dirs.Paths().SetupRecord(m.site().Dir) }

// IsSetUp reports whether setup has been run, and not undone.
func (m Machine) IsSetUp() bool {
	_, err := os.Stat(m.recordPath())
	return err == nil
}

// planFromRecord returns an empty plan that knows what the last setup did.
func (m Machine) planFromRecord() (*Plan, error) {
	file, err := userfile.Read(m.recordPath())
	if err != nil {
		return nil, err
	}
	p := m.emptyPlan()
	p.record = record{file: file, hostFields: jsondoc.Empty}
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
	file := p.record.file
	if !file.Exists {
		return nil
	}
	if err := json.Unmarshal([]byte(file.Bytes), into); err != nil {
		err = fmt.Errorf("cannot read %s: %w", file.Path, err)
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
	if saved, _ := userfile.Read(p.record.file.Path); saved.Bytes == string(data) {
		return nil
	}
	return safefile.Write(p.record.file.Path, data)
}

// otherFolders returns the host's folders, besides this one, that mull is set up in.
func (m Machine) otherFolders() []string {
	var folders []string
	for _, path := range m.Dirs.Paths().SetupRecords() {
		var other record
		if path != m.recordPath() && jsondoc.ReadFile(path, &other) == nil {
			folders = append(folders, other.Folder)
		}
	}
	return folders
}
