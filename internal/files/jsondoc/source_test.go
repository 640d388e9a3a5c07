package jsondoc

import (
	"strings"
	"testing"

	"mull/internal/files/userfile"
)

func TestEditsFollowTheFileAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	for original, want := range map[string]string{
		"\ufeff{\r\n\t\"a\": [\r\n\t\t1.50\r\n\t]\r\n}\r\n": "\ufeff{\r\n\t\"a\": [\r\n\t\t1.50,\r\n\t\t\"<x>\"\r\n\t],\r\n\t\"b.c\": {\r\n\t\t\"d\": true\r\n\t}\r\n}\r\n",
		` {"z":"}","a":[ 1 ] }`:                             ` {"z":"}","a":[ 1, "<x>" ], "b.c": {"d": true} }`,
	} {
		file := userfile.File{Bytes: original}
		source, err := SourceOf(file)
		if err != nil {
			t.Fatal(err)
		}
		edited := source.Append("<x>", "a").Put(true, "b.c", "d")
		if saved := file.WithText(string(edited)).Bytes; saved != want {
			t.Errorf("got %q\nwant %q", saved, want)
		}
		if _, err := Parse([]byte(edited)); err != nil || !edited.Get("b.c", "d").Bool() {
			t.Errorf("%q: %v", edited, err)
		}
		if back := edited.Remove("b.c").Remove("a", "1"); back != source {
			t.Errorf("got %q\nwant %q", back, source)
		}
	}
}

func TestRepeatedKeysAreRefused(t *testing.T) {
	t.Parallel()
	_, err := SourceOf(userfile.File{Bytes: `{"hooks": {"Stop": [], "Stop": []}}`})
	if err == nil || !strings.Contains(err.Error(), `"Stop" appears twice`) {
		t.Errorf("got %v", err)
	}
}
