package tune

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// maxTargetSize is more than a model can be given.
const maxTargetSize safefile.Limit = safefile.MB

// Document is a target as it was read.
type Document struct {
	// Path is the file's real path, with links resolved.
	Path string
	// raw is the file's bytes, content is its text, and text is that with LF line ends. Edits are placed in text.
	raw           []byte
	content, text string
	// droppedCRs are the places in text before which content has a carriage return.
	droppedCRs []int
	// newline is the line end that new lines get.
	newline   string
	protected []managed.Span
}

// Read reads a target.
func Read(path string) (*Document, error) {
	raw, err := maxTargetSize.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	d, err := parse(raw)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	d.Path = project.RealPath(path)
	if git.IsLinkAsText(context.Background(), d.Path) {
		err := fmt.Errorf("cannot tune %s: %w", path, git.ErrLinkAsText)
		return nil, hint.Add(err, "tune the file that it names")
	}
	return d, nil
}

func parse(raw []byte) (*Document, error) {
	decoded, err := text.DecodeKeepingLineEnds(raw)
	if err != nil {
		return nil, err
	}
	// Decoding replaces a broken character, so such a file could not be written back as it was.
	if !bytes.Equal(text.EncodeLike(raw, decoded), raw) {
		return nil, errors.New("it is not valid UTF-16")
	}
	content := string(decoded)
	d := &Document{raw: raw, content: content, newline: managed.LineEnd(content)}
	if strings.Contains(content, "\r") && !strings.Contains(content, "\n") {
		d.newline = "\r"
	}
	d.text = d.plain(content)
	d.droppedCRs = placesOfCRs(content)
	d.protected = managed.Blocks(d.text)
	return d, nil
}

// placesOfCRs returns where each CRLF of a content is once all of them are LF.
func placesOfCRs(content string) (places []int) {
	end := 0
	for line := range strings.Lines(content) {
		end += len(line)
		if strings.HasSuffix(line, "\r\n") {
			end--
			places = append(places, end-1)
		}
	}
	return places
}

// Name is the file's name, without its folder.
func (d *Document) Name() string { return filepath.Base(d.Path) }

// plain returns a version of the content with LF line ends.
func (d *Document) plain(content string) string {
	if d.newline == "\r" {
		return strings.ReplaceAll(content, "\r", "\n")
	}
	return unixLines(content)
}

func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// inContent turns a place in text into the same place in content.
func (d *Document) inContent(at int) int {
	droppedBefore, _ := slices.BinarySearch(d.droppedCRs, at)
	return at + droppedBefore
}

// with returns the content after edits that do not clash. Every byte outside them stays.
func (d *Document) with(edits []Edit) string {
	var splices []splice
	for _, edit := range edits {
		splices = append(splices, edit.splices...)
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out strings.Builder
	from := 0
	for _, s := range splices {
		out.WriteString(d.content[from:d.inContent(s.Start)])
		out.WriteString(strings.ReplaceAll(s.text, "\n", d.newline))
		from = d.inContent(s.End)
	}
	return out.String() + d.content[from:]
}

// keepsBlocks reports whether their programs would still find the managed blocks after the edits.
// A stray code fence is enough to hide one.
func (d *Document) keepsBlocks(edits []Edit) bool {
	if len(d.protected) == 0 {
		return true
	}
	after := d.plain(d.with(edits))
	return slices.EqualFunc(d.protected, managed.Blocks(after), func(a, b managed.Span) bool {
		return blockText(d.text, a) == blockText(after, b)
	})
}

func blockText(source string, at managed.Span) string {
	return strings.TrimSuffix(source[at.Start:min(at.End, len(source))], "\n")
}

// result returns the file's new bytes, unless the edits would break a managed block, gut the file or make it too large.
func (d *Document) result(edits []Edit) ([]byte, error) {
	if !d.keepsBlocks(edits) {
		return nil, fmt.Errorf("the edits are refused, since together they would break a managed block in %s", d.Name())
	}
	content := d.with(edits)
	if 2*len(content) < len(d.content) {
		return nil, fmt.Errorf("the edits are refused, since they would cut %s from %d bytes to %d, which is under half",
			d.Name(), len(d.content), len(content))
	}
	result := text.EncodeLike(d.raw, []byte(content))
	return result, maxTargetSize.Check(d.Path, len(result))
}

// Diff shows one edit, as the hunks of a unified diff.
func (d *Document) Diff(edit Edit) string {
	before := strings.TrimRight(d.text, "\n") + "\n"
	after := strings.TrimRight(d.plain(d.with([]Edit{edit})), "\n") + "\n"
	_, hunks, _ := strings.Cut(text.Diff(d.Name(), before, after), "\n@@")
	return "@@" + hunks
}
