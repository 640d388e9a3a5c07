package tune

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
)

// maxTargetSize is more than a model can be given.
const maxTargetSize = safefile.MB

// Document is a target as it was read.
type Document struct {
	// Path is the real one.
	Path string
	raw  []byte
	// content is raw as UTF-8, and text is that with plain line ends and no byte order mark. Edits are placed in text.
	content, text string
	encoding      encoding.Encoding
	// dropped are the places in text before which content has a byte more, once for each byte.
	dropped   []int
	newline   string
	protected []managed.Span
}

// Read reads a target.
func Read(path string) (*Document, error) {
	raw, err := safefile.Read(path, maxTargetSize)
	var d *Document
	if err == nil {
		d, err = parse(raw)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	d.Path = project.RealPath(path)
	return d, nil
}

func parse(raw []byte) (*Document, error) {
	if _, err := text.Decode(raw); err != nil {
		return nil, err
	}
	d := &Document{raw: raw, encoding: encoding.Nop}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(raw, []byte(mark)) {
			d.encoding = unicode.UTF16(order, unicode.IgnoreBOM)
		}
	}
	d.content, _ = d.encoding.NewDecoder().String(string(raw))
	if back, _ := d.encoding.NewEncoder().String(d.content); back != string(raw) {
		return nil, errors.New("it is not valid UTF-16")
	}
	body := strings.TrimPrefix(d.content, "\ufeff")
	d.dropped = slices.Repeat([]int{-1}, len(d.content)-len(body))
	var plain strings.Builder
	for line := range strings.Lines(body) {
		if rest, windows := strings.CutSuffix(line, "\r\n"); windows {
			line, d.dropped = rest+"\n", append(d.dropped, plain.Len()+len(rest))
		}
		plain.WriteString(line)
	}
	d.text, d.newline = plain.String(), managed.LineEnd(d.content)
	if strings.Contains(body, "\r") && !strings.Contains(body, "\n") {
		d.text, d.newline = strings.ReplaceAll(body, "\r", "\n"), "\r"
	}
	d.protected = managed.Blocks(d.text)
	return d, nil
}

// Name is the file's, without its folder.
func (d *Document) Name() string { return filepath.Base(d.Path) }

func (d *Document) find(anchor string) (managed.Span, error) {
	at := strings.Index(d.text, anchor)
	switch {
	case strings.TrimSpace(anchor) == "":
		return managed.Span{}, errors.New("it has no anchor")
	case at < 0:
		return managed.Span{}, fmt.Errorf("its anchor is not in the file: %q", text.Clip(anchor, 60))
	case at != strings.LastIndex(d.text, anchor):
		return managed.Span{}, fmt.Errorf("its anchor occurs %d times: %q", max(2, strings.Count(d.text, anchor)), text.Clip(anchor, 60))
	}
	return managed.Span{Start: at, End: at + len(anchor)}, nil
}

func (d *Document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd is after the line end of the line that has the byte before at.
func (d *Document) lineEnd(at int) int {
	if at == 0 || d.text[at-1] == '\n' {
		return at
	} else if distance := strings.IndexByte(d.text[at:], '\n'); distance >= 0 {
		return at + distance + 1
	}
	return len(d.text)
}

var (
	bareMark = text.Pattern(`^[ \t]*(?:[-*+]|\d+[.)])?[ \t]*$`)
	listItem = text.Pattern(`^([ \t]*)(?:[-*+]|\d+[.)])[ \t]+`)
)

// withItsLine widens a removal that would leave nothing of its lines but a bullet, and narrows one that would join two lines.
func (d *Document) withItsLine(at managed.Span) managed.Span {
	whole := managed.Span{Start: d.lineStart(at.Start), End: d.lineEnd(at.End)}
	if bareMark().MatchString(d.text[whole.Start:at.Start]) && strings.TrimSpace(d.text[at.End:whole.End]) == "" {
		return whole
	} else if whole.Start < at.Start && d.text[at.End-1] == '\n' {
		at.End--
	}
	return at
}

// insertAfter adds whole lines after the anchor's, and after those that continue its list item.
func (d *Document) insertAfter(anchor managed.Span, lines string) splice {
	at := d.lineEnd(anchor.End)
	if item := listItem().FindStringSubmatch(d.text[d.lineStart(max(0, at-1)):at]); item != nil {
		for line := range strings.Lines(d.text[at:]) {
			body := strings.TrimLeft(line, " \t")
			// A new item of the nested list goes right under its parent.
			if strings.TrimSpace(body) == "" || len(line)-len(body) <= len(item[1]) || listItem().MatchString(line) && strings.HasPrefix(lines, " ") {
				break
			}
			at += len(line)
		}
	}
	if lines = strings.TrimRight(lines, "\n"); at > 0 && d.text[at-1] != '\n' {
		return splice{managed.Span{Start: at, End: at}, "\n" + lines}
	}
	return splice{managed.Span{Start: at, End: at}, lines + "\n"}
}

// hasLines reports whether the file has these lines, whatever their bullets and case.
func (d *Document) hasLines(lines string) bool {
	bare := func(s string) string {
		var joined strings.Builder
		for line := range strings.Lines(s) {
			if line = gist(listItem().ReplaceAllString(line, "")); line != "" {
				joined.WriteString("\n" + line)
			}
		}
		return joined.String() + "\n"
	}
	return strings.Contains(bare(d.text), bare(lines))
}

// with returns the content after edits that do not clash. Every byte outside them stays.
func (d *Document) with(edits []Edit) string {
	var splices []splice
	for _, edit := range edits {
		splices = append(splices, edit.splices...)
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	inContent := func(at int) int {
		before, _ := slices.BinarySearch(d.dropped, at)
		return at + before
	}
	var out strings.Builder
	from := 0
	for _, s := range splices {
		out.WriteString(d.content[from:inContent(s.Start)] + strings.ReplaceAll(s.text, "\n", d.newline))
		from = inContent(s.End)
	}
	return out.String() + d.content[from:]
}

// plain is a content with plain line ends and no byte order mark.
func (d *Document) plain(content string) string {
	if content = strings.TrimPrefix(content, "\ufeff"); d.newline == "\r" {
		return strings.ReplaceAll(content, "\r", "\n")
	}
	return unixLines(content)
}

// keepsBlocks reports whether their programs would still find the managed blocks, which a stray code fence is enough to hide.
func (d *Document) keepsBlocks(edits []Edit) bool {
	if len(d.protected) == 0 {
		return true
	}
	after := d.plain(d.with(edits))
	block := func(s string, at managed.Span) string {
		return strings.TrimSuffix(s[at.Start:min(at.End, len(s))], "\n")
	}
	return slices.EqualFunc(d.protected, managed.Blocks(after), func(a, b managed.Span) bool { return block(d.text, a) == block(after, b) })
}

// result is the file's new bytes.
func (d *Document) result(edits []Edit) ([]byte, error) {
	content := d.with(edits)
	if !d.keepsBlocks(edits) {
		return nil, fmt.Errorf("the edits are refused, since together they would break a managed block in %s", d.Name())
	}
	if 2*len(content) < len(d.content) {
		return nil, fmt.Errorf("the edits are refused, since they would cut %s from %d bytes to %d, which is under half", d.Name(), len(d.content), len(content))
	}
	return d.encoding.NewEncoder().Bytes([]byte(content))
}

// Diff shows one edit, as the hunks of a unified diff.
func (d *Document) Diff(edit Edit) string {
	plain := func(content string) string { return strings.TrimRight(d.plain(content), "\n") + "\n" }
	_, hunks, _ := strings.Cut(text.Diff(d.Name(), plain(d.content), plain(d.with([]Edit{edit}))), "\n@@")
	return "@@" + hunks
}
