package userfile_test

import (
	"fmt"
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/files/userfile"
)

func TestAnEditIsSavedLikeTheOriginal(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, saved, lines, refusal string }{
		{"plain", "café\n", "café\n", "<nil>"},
		{"from Windows", "\ufeffcafé\r\n", "café\r\n", "<nil>"},
		{"only a mark", "\ufeff", "", "<nil>"},
		{"Latin-1", "a\ncaf\xe9\n", "a\ncaf\xe9\n", "line 2 is not UTF-8"},
		{"a mark before Latin-1", "\ufeffcaf\xe9\n", "\ufeffcaf\xe9\n", "line 1 is not UTF-8"},
		{"UTF-16", "\xff\xfea\x00", "\xff\xfea\x00", "UTF-16"},
		{"empty UTF-16", "\xff\xfe", "\xff\xfe", "UTF-16"},
	} {
		file := userfile.File{Exists: true, Bytes: c.saved}
		_, err := file.Text()
		Contains(t, fmt.Sprint(err), c.refusal)
		Equal(t, c.name+": lines", file.Lines(), c.lines)
		Equal(t, c.name+": edited", file.WithText(file.Lines()+"more").Bytes, c.saved+"more")
	}
}
