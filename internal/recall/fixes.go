package recall

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/shell"
	"mull/internal/project"
	"mull/internal/text"
)

// Fix is what made an error go away before.
type Fix struct {
	// ID is the same for fixes of one error that did the same, so that muting one does not hide a newer cure.
	ID      string    `json:"id"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	// Error is the whole diagnostic, and Check the command that then passed.
	Error    string   `json:"error"`
	Check    string   `json:"check"`
	Files    []string `json:"files,omitempty"`
	Commands []string `json:"commands,omitempty"`
	Words    string   `json:"words,omitempty"`
}

func fixesBySignature(newestFirst []history.Signal) map[string]string {
	const most = 12
	fixes, encoded := map[string][]Fix{}, map[string]string{}
	for _, s := range newestFirst {
		if s.Signature == "" || len(s.Files)+len(s.Commands) == 0 || len(fixes[s.Signature]) == most {
			continue
		}
		fix := Fix{Session: s.Session, Time: s.Time, Error: s.Text, Check: shell.Essence(s.Command), Files: s.Files, Words: cue.Explanation(s.Reply)}
		for _, command := range s.Commands {
			fix.Commands = append(fix.Commands, shell.Essence(command))
		}
		fix.ID = project.Hash(fmt.Sprint(s.Signature, slices.Sorted(slices.Values(fix.Files)), fix.Commands))[:8]
		fixes[s.Signature] = append(fixes[s.Signature], fix)
	}
	for signature, all := range fixes {
		encoded[signature] = string(jsondoc.Marshal(all))
	}
	return encoded
}

var lineNumbers = text.Pattern(`(?::\d+){1,2}|\(\d+,\d+\)`)

// KnownFix returns the last fix of an error in another session. An everyday slip, or a lint finding, is cured
// where it stands, so its fix is of use only for the very same message about the same file.
func (m *Memory) KnownFix(root, diagnostic, session string) (Fix, bool) {
	words, signature := history.ErrorOf(root, diagnostic)
	var fixes []Fix
	if encoded := lookUp(m.fixes, []string{signature})[0]; encoded == "" || json.Unmarshal([]byte(encoded), &fixes) != nil {
		return Fix{}, false
	}
	_, isLint := shell.LintRule(signature)
	local := isLint || shell.IsRoutine(words)
	at := slices.IndexFunc(fixes, func(fix Fix) bool {
		return fix.Session != session && (!local || lineNumbers().ReplaceAllString(fix.Error, "") == lineNumbers().ReplaceAllString(words, ""))
	})
	if at < 0 {
		return Fix{}, false
	}
	return fixes[at], true
}

// Line tells an agent of the fix.
func (f Fix) Line(now time.Time) string {
	const commandLength = 160
	var steps []string
	for _, command := range f.Commands[:min(len(f.Commands), 3)] {
		steps = append(steps, "running "+text.Code(text.Clip(text.Line(command), commandLength)))
	}
	if len(f.Files) > 0 {
		steps = append(steps, "editing "+text.Clip(text.Some(f.Files, 4), 240))
	}
	outcome := "; then " + text.Code(text.Clip(text.Line(f.Check), commandLength)) + " passed."
	if len(f.Files) == 0 && slices.Equal(f.Commands, []string{f.Check}) {
		outcome = " instead."
	}
	line := fmt.Sprintf("mull (advisory): this error was fixed here %s by %s%s", text.Ago(now.Sub(f.Time)), strings.Join(steps, " and "), outcome)
	if f.Words != "" {
		line += ` The agent said: "` + f.Words + `"`
	}
	return text.Line(fmt.Sprintf("%s (session %s, fix %s)", line, text.ShortID(f.Session), f.ID))
}
