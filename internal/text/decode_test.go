package text

import "testing"

const (
	utf8Mark   = "\xef\xbb\xbf"
	littleMark = "\xff\xfe"
	bigMark    = "\xfe\xff"
)

var savedFiles = []struct{ name, saved, decoded, withLineEnds string }{
	{"empty", "", "", ""},
	{"one byte", "a", "a", "a"},
	{"every line end", "a\r\nb\rc\n", "a\nb\nc\n", "a\r\nb\rc\n"},
	{"marked", utf8Mark + "é\r\n", "é\n", "é\r\n"},
	{"only a mark", utf8Mark, "", ""},
	{"marked twice", utf8Mark + utf8Mark + "a", "a", "\ufeffa"},
	{"a mark further on", "a" + utf8Mark, "a\ufeff", "a\ufeff"},
	{"little-endian", littleMark + "\xe9\x00\r\x00\n\x00", "é\n", "é\r\n"},
	{"big-endian", bigMark + "\x00\xe9\xd8\x3d\xde\x00", "é😀", "é😀"},
	{"only a UTF-16 mark", littleMark, "", ""},
	{"UTF-16 marked twice", littleMark + littleMark + "a\x00", "a", "\ufeffa"},
}

func TestDecode(t *testing.T) {
	t.Parallel()
	for _, file := range savedFiles {
		if got, err := Decode([]byte(file.saved)); err != nil || string(got) != file.decoded {
			t.Errorf("%s: got %q, error %v", file.name, got, err)
		}
	}
}

func TestAnUneditedFileIsWrittenBackAsItWas(t *testing.T) {
	t.Parallel()
	for _, file := range savedFiles {
		got, err := DecodeKeepingLineEnds([]byte(file.saved))
		if err != nil || string(got) != file.withLineEnds {
			t.Errorf("%s: got %q, error %v", file.name, got, err)
		}
		if written := EncodeLike([]byte(file.saved), got); string(written) != file.saved {
			t.Errorf("%s: written as %q", file.name, written)
		}
	}
}

func TestBrokenUTF16IsReadAsFarAsItGoes(t *testing.T) {
	t.Parallel()
	for name, saved := range map[string]string{
		"an odd length":    littleMark + "a\x00b",
		"a lone surrogate": littleMark + "a\x00\x3d\xd8",
	} {
		if got, err := Decode([]byte(saved)); err != nil || string(got) != "a\ufffd" {
			t.Errorf("%s: got %q, error %v", name, got, err)
		}
	}
}

func TestDecodeGuessesNoEncoding(t *testing.T) {
	t.Parallel()
	const holdsNUL = "it holds NUL bytes, so it is not UTF-8 text"
	for saved, want := range map[string]string{
		"a\ncaf\xe9\n":                       "line 2 is not UTF-8; save the file as UTF-8",
		utf8Mark + "caf\xe9":                 "line 1 is not UTF-8; save the file as UTF-8",
		"a\x00b\x00":                         holdsNUL, // UTF-16 with no mark
		littleMark + "\x00\x00a\x00\x00\x00": holdsNUL, // UTF-32
	} {
		if _, err := Decode([]byte(saved)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %q", saved, err, want)
		}
	}
}

func TestEncodeLike(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ original, edited, want string }{
		{"", "é", "é"},
		{"a", "é", "é"},
		{utf8Mark + "a", "é", utf8Mark + "é"},
		{littleMark + "a\x00", "é", littleMark + "\xe9\x00"},
		{bigMark + "\x00a", "é", bigMark + "\x00\xe9"},
		{littleMark + "a\x00", "", littleMark},
	} {
		if got := EncodeLike([]byte(c.original), []byte(c.edited)); string(got) != c.want {
			t.Errorf("%q like %q: got %q, want %q", c.edited, c.original, got, c.want)
		}
	}
}
