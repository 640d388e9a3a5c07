package tune

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	. "mull/internal/dev/testkit"
	"mull/internal/project"
	"mull/internal/project/config"
)

func replacing(old, fresh string) Edit { return Edit{Type: strengthen, OldText: old, NewText: fresh} }
func adding(after, fresh string) Edit  { return Edit{Type: add, AfterText: after, NewText: fresh} }
func removing(old string) Edit         { return Edit{Type: remove, OldText: old} }
func merging(fresh string, sources ...string) Edit {
	return Edit{Type: merge, MergeSources: sources, NewText: fresh}
}

func TestAnEditIsMadeOrSkippedWithItsReason(t *testing.T) {
	const block = "<!-- mull:begin -->\nours\n<!-- mull:end -->\n"
	for name, c := range map[string]struct {
		before         string
		edits          []Edit
		after, skipped string
	}{
		"dollars are literal":          {"a old z\n", []Edit{replacing("old", "$$ $' $& $` $1 \\1")}, "a $$ $' $& $` $1 \\1 z\n", ""},
		"add splits no line":           {"- one two\n- three\n", []Edit{adding("one", "- new")}, "- one two\n- new\n- three\n", ""},
		"add splits no item":           {"- one\n  two\n- three\n", []Edit{adding("one", "- new")}, "- one\n  two\n- new\n- three\n", ""},
		"add to an empty file":         {"", []Edit{adding("", "- new")}, "- new\n", ""},
		"add with no final newline":    {"- one", []Edit{adding("one", "- new")}, "- one\n- new", ""},
		"merge keeps its own output":   {"- aa\n- bb\n- cc\n", []Edit{merging("aa, then bb", "aa", "bb")}, "- aa, then bb\n- cc\n", ""},
		"an anchor spans CRLF":         {"a\r\nb\r\nc\r\n", []Edit{replacing("a\nb", "x\ny")}, "x\r\ny\r\nc\r\n", ""},
		"an anchor has CRLF":           {"a\nb\nc\n", []Edit{replacing("a\r\nb\r\n", "x\r\ny")}, "x\ny\nc\n", ""},
		"lines end in CR":              {"a\rb\r", []Edit{adding("a", "x")}, "a\rx\rb\r", ""},
		"remove takes the bullet":      {"- a\n- b\n- c\n", []Edit{removing("b")}, "- a\n- c\n", ""},
		"remove joins no lines":        {"a b\n" + block, []Edit{removing(" b\n")}, "a\n" + block, ""},
		"a missing anchor":             {"a\n", []Edit{removing("b")}, "", "not in the file"},
		"an anchor twice":              {"a a\n", []Edit{replacing("a", "b")}, "", "occurs 2 times"},
		"an anchor on itself":          {"aaa\n", []Edit{replacing("aa", "b")}, "", "occurs 2 times"},
		"a merge's anchor twice":       {"a b b\n", []Edit{merging("c", "a", "b")}, "", "occurs 2 times"},
		"a merge within itself":        {"a b c\n", []Edit{merging("d", "a b", "b c")}, "", "overlap"},
		"an anchor in another's text":  {"a\n", []Edit{adding("a", "new"), removing("new")}, "a\nnew\n", "not in the file"},
		"two edits of one text":        {"a b c\n", []Edit{replacing("a b", "x y"), removing("b c")}, "x y c\n", "an earlier edit"},
		"a rule that is there":         {"- Use pnpm\n", []Edit{adding("pnpm", "* use pnpm")}, "", "already says"},
		"a mask":                       {"a\n", []Edit{adding("a", "key [REDACTED]")}, "", "redaction mask"},
		"what the review would hide":   {"a\n", []Edit{adding("a", "b \u2066c")}, "", "control characters"},
		"an unknown type":              {"a\n", []Edit{{Type: "rewrite"}}, "", "no type of edit"},
		"in a block":                   {block, []Edit{adding("ours", "x")}, "", "managed block"},
		"after a block":                {block, []Edit{adding("mull:end", "x")}, block + "x\n", ""},
		"in another program's block":   {"<!-- BEGIN:next -->\nq\n<!-- END:next -->\n", []Edit{replacing("q", "r")}, "", "managed block"},
		"in a block below a remark":    {"<!-- start here -->\n" + block, []Edit{removing("ours")}, "", "managed block"},
		"in a block that never closes": {"<!-- mull:begin -->\nours\n", []Edit{removing("ours")}, "", "managed block"},
		"below a block of one line":    {"<!-- x:start -->1<!-- x:end -->\nq\n", []Edit{replacing("q", "r"), replacing("1", "2")}, "<!-- x:start -->1<!-- x:end -->\nr\n", "managed block"},
		"a new marker":                 {"a\n", []Edit{adding("a", "<!-- mull:end -->")}, "", "marker"},
		"a fence that hides a block":   {"a\n" + block, []Edit{adding("a", "```sh")}, "", "break a managed block"},
	} {
		d, _ := parse([]byte(c.before))
		p := Proposal{Document: d}
		Equal(t, name+": error", p.admit(c.edits, func(*Edit) error { return nil }), nil)
		Equal(t, name, d.with(p.Edits), cmp.Or(c.after, c.before))
		if (len(p.Skipped) == 1 && strings.Contains(p.Skipped[0].Reason, c.skipped)) != (c.skipped != "") {
			t.Errorf("%s: skipped %v, want %q", name, p.Skipped, c.skipped)
		}
	}
}

// line is one of a drawn file, with the lines that edits should put below it.
type line struct {
	words, end string
	below      []string
	changed    bool
}

// drawEdits also changes the lines as the edits should, with no help from the code that places them.
func drawEdits(t *rapid.T, lines []line) (edits []Edit) {
	anyLine := rapid.IntRange(0, len(lines)-1)
	for n := range rapid.IntRange(1, 8).Draw(t, "edits") {
		i, j := anyLine.Draw(t, "line"), anyLine.Draw(t, "other")
		a, b, anchor, other := &lines[i], &lines[j], fmt.Sprintf("<%d>", i), fmt.Sprintf("<%d>", j)
		fresh := fmt.Sprint("new", n, rapid.SampledFrom([]string{"", "$&$'$$", " 日本 👩‍💻", other}).Draw(t, "text"))
		switch kind := rapid.SampledFrom([]string{add, strengthen, remove, merge, "ambiguous", "absent"}).Draw(t, "kind"); {
		case kind == add:
			edits, a.below = append(edits, adding(anchor, fresh)), append(a.below, fresh)
		case kind == "ambiguous":
			edits = append(edits, replacing("rule", fresh))
		case kind == "absent":
			edits = append(edits, removing("new0"))
		case a.changed:
			edits = append(edits, replacing(anchor, fresh))
		case kind == strengthen:
			edits, a.words, a.changed = append(edits, replacing(anchor, fresh)), strings.Replace(a.words, anchor, fresh, 1), true
		case kind == remove && a.end != "":
			edits, a.words, a.end, a.changed = append(edits, removing(a.words)), "", "", true
		case i == j || b.changed:
			edits = append(edits, merging(fresh, anchor, other))
		default:
			edits, a.changed, b.changed = append(edits, merging(fresh, anchor, other)), true, true
			a.words, b.words = strings.Replace(a.words, anchor, fresh, 1), strings.Replace(b.words, other, "", 1)
		}
	}
	return edits
}

func render(lines []line, newline string) (s string) {
	for _, l := range lines {
		s += l.words + l.end
		for _, added := range l.below {
			if l.end == "" && l.words != "" {
				s += newline + added
			} else {
				s += added + newline
			}
		}
	}
	return s
}

func TestEditsChangeOnlyTheirAnchorsAndUndoRestoresTheBytes(t *testing.T) {
	dir := project.RealPath(t.TempDir())
	s, path := Tuner{Dirs: config.Dirs{State: dir + "/state"}}, filepath.Join(dir, "AGENTS.md")
	rapid.Check(t, func(t *rapid.T) {
		ends := rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}).Draw(t, "line ends")
		lines := make([]line, rapid.IntRange(2, 6).Draw(t, "lines"))
		for i := range lines {
			lines[i] = line{words: fmt.Sprintf("- rule é <%d> 😀.", i), end: rapid.SampledFrom(ends).Draw(t, "end")}
		}
		if rapid.Bool().Draw(t, "no final newline") {
			lines[len(lines)-1].end = ""
		}
		form := rapid.SampledFrom([]string{"plain", "BOM", "UTF-16LE", "UTF-16BE"}).Draw(t, "form")
		encode := func(s string) string {
			if order, wide := map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian}[form]; wide {
				s, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(s)
			}
			return s
		}
		mark := map[bool]string{true: "\ufeff"}[form != "plain"]
		before, newline := mark+render(lines, ""), "\n"
		if 2*strings.Count(before, "\r") > strings.Count(before, "\n") {
			newline = "\r\n"
		}
		edits := drawEdits(t, lines)
		after := mark + render(lines, newline)
		expect := func(err error, want string) {
			if got, _ := os.ReadFile(path); err != nil || string(got) != encode(want) {
				t.Fatalf("error %v\n got %q\nwant %q", err, got, encode(want))
			}
		}
		expect(cmp.Or(os.RemoveAll(s.Dirs.State), os.WriteFile(path, []byte(encode(before)), 0o600)), before)

		p, err := FromEdits(Target{Path: path}, slices.Clone(edits))
		if (err != nil) != (2*(len(after)-len(mark)) < len(before)-len(mark)) {
			t.Fatalf("%q to %q: %v", before, after, err)
		} else if err != nil {
			return
		}
		_, err = p.Apply(t.Context(), s, p.Edits, false)
		expect(err, after)
		_, err = s.Undo(t.Context(), path, false, false)
		expect(err, before)
	})
}

func TestAFileThatCannotBeWrittenBackIsRefused(t *testing.T) {
	for name, raw := range map[string]string{"an odd length": "\xff\xfea\x00b", "half a pair": "\xff\xfe\x00\xd8a\x00"} {
		_, err := parse([]byte(raw))
		Equal(t, name, fmt.Sprint(err), "it is not valid UTF-16")
	}
}
