package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/text/hint"
)

// ownLineMark ends the one line that setup adds to .env. That line comes last and so wins,
// which lets the user's own VISUAL stay where it is.
const ownLineMark = " # added by mull setup"

// readVariables returns the .env file that Codex loads at its start, and its text.
func (h Host) readVariables() (userfile.File, string, error) {
	file, err := userfile.Read(filepath.Join(h.Dir, ".env"))
	if err != nil {
		return file, "", err
	}
	content, err := file.Text()
	if err != nil {
		return file, "", hint.Add(fmt.Errorf("cannot edit %s: %w", file.Path, err), "nothing was changed")
	}
	return file, content, nil
}

// wireEditor returns the editors that Codex would have tried, if it takes their place.
func (in *installer) wireEditor() ([]string, error) {
	file, content, err := in.host.readVariables()
	if err != nil {
		return nil, err
	}
	visual := lastValue(content, "VISUAL")
	userChoseAnother := in.refresh && !in.mull.IsMull(visual)
	if visual == in.mull.Command || userChoseAnother {
		return nil, nil
	}
	rest := withoutOwnLine(content)
	endsOpen := rest != "" && !strings.HasSuffix(rest, "\n")
	if rest == content {
		in.record.Variables = editRecord{Created: !file.Exists, EndedOpen: endsOpen}
	}
	lineEnd := "\n"
	if strings.Contains(content, "\r\n") {
		lineEnd = "\r\n"
	}
	if endsOpen {
		rest += lineEnd
	}
	in.plan.Describe(host.EditorPart, file.Path, "set VISUAL to %s", in.mull.Command)
	in.plan.Rewrite(file, file.WithText(rest+"VISUAL="+quoteValue(in.mull.Command)+ownLineMark+lineEnd))
	if in.mull.IsMull(visual) {
		return nil, nil
	}
	return []string{visual, os.Getenv("VISUAL"), lastValue(content, "EDITOR"), os.Getenv("EDITOR")}, nil
}

func (in *installer) unwireEditor() error {
	file, err := userfile.Read(filepath.Join(in.host.Dir, ".env"))
	content := file.Lines()
	rest := withoutOwnLine(content)
	if err != nil || rest == content {
		return err
	}
	wasLast := strings.HasSuffix(strings.TrimSpace(content), ownLineMark)
	if in.record.Variables.EndedOpen && wasLast {
		rest = strings.TrimSuffix(strings.TrimSuffix(rest, "\n"), "\r")
	}
	restored := file.WithText(rest)
	if rest == "" && in.record.Variables.Created {
		restored = file.Removed()
	}
	in.plan.Describe(host.EditorPart, file.Path, "take out mull as the editor")
	in.plan.Rewrite(file, restored)
	return nil
}

func withoutOwnLine(content string) string {
	var rest strings.Builder
	for line := range strings.Lines(content) {
		if !strings.HasSuffix(strings.TrimSpace(line), ownLineMark) {
			rest.WriteString(line)
		}
	}
	return rest.String()
}

// lastValue returns what a variable is set to in the end.
func lastValue(content, name string) (value string) {
	for line := range strings.Lines(content) {
		key, written, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if strings.TrimSpace(key) == name {
			value = unquoteValue(strings.TrimSpace(written))
		}
	}
	return value
}

// quoteValue always quotes, since Codex silently drops a line with a bare space.
func quoteValue(value string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(value) + `"`
}

func unquoteValue(written string) string {
	if strings.HasPrefix(written, `"`) {
		inner := written[1:max(1, strings.LastIndex(written, `"`))]
		return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`).Replace(inner)
	}
	end := " #"
	if strings.HasPrefix(written, "'") {
		end = "'"
	}
	value, _, _ := strings.Cut(strings.TrimPrefix(written, "'"), end)
	return value
}
